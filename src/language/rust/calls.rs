//! The entry point: it reads an input, calls the file's function, and writes the answer.

use std::ops::Range;

use super::entry::{Entry, generated_type, helper_params};
use super::own_tests;
use super::supplied::{node_sources, used_declarations};
use crate::language::{BuildRequest, CompileError, Profile};
use crate::model::interface::{Interface, Part};
use crate::model::signature::{Closure, Declaration, Function, Holder, Node, Param, Passing, Several, Unbuilt};
use crate::model::types::{Record, Type};

const READ: &str = "::gauntlet_runtime::Wire::read(__in)";

/// A function that tests call. Only one of several can be lost without failing the build.
pub enum Target<'a> {
    Found(Entry<'a>),
    Lost(CompileError),
}

impl<'a> Target<'a> {
    pub fn entry(&self) -> Option<&Entry<'a>> {
        if let Self::Found(entry) = self { Some(entry) } else { None }
    }
}

pub struct Calls<'a> {
    pub request: &'a BuildRequest<'a>,
    pub interface: &'a Interface,
    /// The first that was found. The entry point goes in its module.
    pub entry: &'a Entry<'a>,
    pub targets: &'a [Target<'a>],
}

/// The function that the launcher looks for. `body` reads `__in` and writes `__out`.
pub fn entry_point(body: &str, profile: Profile) -> String {
    let tracer = if profile == Profile::Traced { "Some(::gauntlet_runtime::traced_line)" } else { "None" };
    format!(
        "#[unsafe(no_mangle)]\nfn gauntlet_entry(__inputs: &[u8], __replies: &mut ::std::fs::File) {{\n\
         ::gauntlet_runtime::serve(__inputs, __replies, ::std::option::Option::{tracer}, |__in, __out| {{\n{body}\n}});\n}}\n"
    )
}

impl Calls<'_> {
    /// `built` is the request's source without what was left out. Also gives the bytes that call each of several functions.
    pub fn source(&self, built: &str) -> (String, Vec<Range<usize>>) {
        let (signature, part) = (&self.interface.signature, self.request.part);
        let mut text = String::from("use crate::__gauntlet::*;\n");
        for (name, _) in node_sources(signature) {
            text +=
                &format!("::gauntlet_runtime::{}_shape!({});\n", name[..4].to_lowercase(), self.entry.qualify(name));
        }
        text.extend(used_declarations(signature).map(|declaration| self.wire_impl(declaration)));
        let call = self.entry.call_from(self.entry);
        let mut arms = Vec::new();
        let body = match part {
            Part::Solution if let Some(several) = signature.several() => {
                arms = self.arms(several);
                format!("let __index: u32 = {READ}; match __index {{\n{}_ => {{}} }}", arms.concat())
            }
            Part::Solution if signature.design().is_some() => self.design_body(signature.functions()),
            Part::Solution if signature.can_repeat() => self.repeating_body(&signature.functions()[0], &call),
            Part::Solution => self.call_body(&signature.functions()[0], &call),
            Part::OwnTests => own_tests::dispatch(&self.request.source.text, built),
            Part::Generator(arguments) => {
                let generated = generated_type(signature, &|name| self.entry.qualify(name));
                let more = format!(", ::gauntlet_runtime::argument({READ})").repeat(arguments);
                let arguments = format!("&mut ::gauntlet_runtime::Rng::new({READ}), {READ}{more}");
                format!("let __made: {generated} = {call}{arguments}); {}", write("__made"))
            }
            Part::Checker | Part::Validator => {
                let (reads, arguments) = self.arguments(&helper_params(part, signature));
                format!("{reads} {}", write(&format!("::gauntlet_runtime::Ruling::objection({call}{arguments}))")))
            }
        };
        text += &entry_point(&body, self.request.profile);
        let places = arms.iter().filter_map(|arm| text.find(arm).map(|start| start..start + arm.len())).collect();
        (text, places)
    }

    fn arms(&self, several: &Several) -> Vec<String> {
        let mut arms = Vec::new();
        for (index, (part, target)) in several.parts.iter().zip(self.targets).enumerate() {
            let body = match target {
                Target::Found(entry) => {
                    write("__index") + &self.call_body(&part.signature.functions()[0], &entry.call_from(self.entry))
                }
                Target::Lost(error) => {
                    let unbuilt =
                        Unbuilt { line: error.marks.first().map(|mark| mark.line), message: error.message.clone() };
                    format!("__out.extend_from_slice(b\"{}\");", unbuilt.to_bytes().escape_ascii())
                }
            };
            arms.push(format!("/* {} */ {index} => {{ {body} }}\n", part.name()));
        }
        arms
    }

    fn spell(&self, ty: &Type) -> String {
        ty.spell(&|name| self.entry.qualify(name))
    }

    fn wire_impl(&self, declaration: &Declaration) -> String {
        let fields = |record: &Record| {
            let fields = record.field_names().into_iter().zip(&record.types).enumerate();
            let fields = fields.map(|(at, (name, ty))| format!("{name}: __{at}: {}", self.spell(ty)));
            format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
        };
        let name = self.entry.qualify(&declaration.name) + &declaration.with_lifetimes("'_");
        if let Type::Struct(record) = &declaration.ty {
            return format!("::gauntlet_runtime::wire_struct!({name} {});\n", fields(record));
        }
        let variants = declaration.ty.records().iter().enumerate();
        let variants = variants.map(|(index, variant)| format!("{index} => {} {}", variant.name, fields(variant)));
        format!("::gauntlet_runtime::wire_enum!({name} {{ {} }});\n", variants.collect::<Vec<_>>().join(", "))
    }

    /// Statements that read the parameters, and the argument list that passes them on.
    fn arguments(&self, params: &[Param]) -> (String, String) {
        let mut reads = String::new();
        // A node is found once its tree has been read, and before that is moved.
        let mut finds = String::new();
        let mut passed = String::new();
        for (at, param) in params.iter().enumerate() {
            reads += &match param.closure() {
                Some(closure) => format!("let mut __{at}: {};\n", self.closure(closure, &param.ty)),
                None => format!("let mut __{at}: {} = {READ};\n", self.spell(&param.ty)),
            };
            let borrow = match &param.passing {
                Passing::Owned => "",
                Passing::Borrowed { mutable: false } => "&",
                Passing::Borrowed { mutable: true } => "&mut ",
                Passing::Closure(closure) => match closure.holder {
                    Holder::Value | Holder::Box | Holder::Pointer => "",
                    Holder::Shared | Holder::Ref => "&*::std::boxed::Box::leak",
                    Holder::MutableRef => "&mut ",
                },
                Passing::Node(node) => {
                    finds += &find_node(node, at, params);
                    if node.is_borrowed { "&" } else { "" }
                }
            };
            passed += &format!("{borrow}(__{at}), ");
        }
        (reads + &finds, passed)
    }

    /// Its type, and after `=` the expression that reads which closure it is and what that captures.
    fn closure(&self, closure: &Closure, ty: &Type) -> String {
        let is_pointer = closure.holder == Holder::Pointer;
        let mut arms = String::new();
        for (index, (variant, code)) in ty.records().iter().zip(&closure.codes).enumerate() {
            let captures = variant.names().iter().zip(&variant.types);
            let captures: String =
                captures.map(|(name, ty)| format!("let {name}: {} = {READ}; ", self.spell(ty))).collect();
            let code = if code.rust.starts_with('|') { format!("move {}", code.rust) } else { code.rust.clone() };
            let made = if is_pointer { code } else { format!("::std::boxed::Box::new({code})") };
            arms += &format!("{index} => {{ {captures}{made} }}\n");
        }
        let boxed = format!("::std::boxed::Box<dyn {} + ::std::marker::Send + ::std::marker::Sync>", closure.call);
        let held = if is_pointer { &closure.call } else { &boxed };
        format!("{held} = match ::gauntlet_runtime::read_length(__in) {{\n{arms}_ => ::std::unreachable!() }}")
    }

    fn call_body(&self, function: &Function, call: &str) -> String {
        let (reads, arguments) = self.arguments(&function.params);
        let changed = function.params.iter().enumerate().filter(|(_, param)| param.is_mutable());
        let writes: String = changed.map(|(at, _)| write(&format!("__{at}"))).collect();
        let returns = self.spell(&function.returns);
        format!("{reads}let __returned: {returns} = unsafe {{ {call}{arguments}) }};\n{}{writes}", write("__returned"))
    }

    /// The first call gives the answer. `black_box` keeps the optimiser from folding the others into it.
    fn repeating_body(&self, function: &Function, call: &str) -> String {
        let (reads, arguments) = self.arguments(&function.params);
        let hidden: String = (0..function.params.len()).map(|at| format!("&mut __{at}, ")).collect();
        format!(
            "{reads}let __calls: u32 = if __in.is_empty() {{ 1 }} else {{ {READ} }};\n\
             let mut __call = 0;\nwhile __call < __calls {{\n::std::hint::black_box(({hidden}));\n\
             let __returned: {} = unsafe {{ {call}{arguments}) }};\n\
             if __call == 0 {{ {} }} else {{ ::std::hint::black_box(&__returned); }}\n__call += 1; }}",
            self.spell(&function.returns),
            write("__returned")
        )
    }

    fn design_body(&self, functions: &[Function]) -> String {
        let (reads, arguments) = self.arguments(&functions[0].params);
        let construct = self.entry.method(&functions[0].name);
        let arms = functions.iter().enumerate().skip(1).map(|(index, method)| {
            let call = format!("{}&mut __object, ", self.entry.method(&method.name));
            format!("{index} => {{ {} }}\n", self.call_body(method, &call))
        });
        // Each reply starts as its call did, with the count of calls or the method's index.
        format!(
            "let __echo = |__in: &mut &[u8], __out: &mut _| {{ let __n: u32 = {READ}; {} __n }};\n\
             let __count = __echo(__in, __out);\n__echo(__in, __out);\n\
             {reads}let mut __object = {construct}{arguments});\n\
             for _ in 1..__count {{ match __echo(__in, __out) {{\n{}_ => {{}} }} }}",
            write("__n"),
            arms.collect::<String>()
        )
    }
}

fn find_node(node: &Node, at: usize, params: &[Param]) -> String {
    let whole = params.iter().position(|param| param.name == node.of).unwrap_or_default();
    let find = if node.is_in_tree { "tree_node" } else { "list_node" };
    let wrap = if node.is_optional { "::std::option::Option::Some" } else { "" };
    format!("let __{at} = {wrap}(::gauntlet_runtime::{find}(&__{whole}, __{at}));\n")
}

fn write(value: &str) -> String {
    format!("::gauntlet_runtime::Wire::write(&{value}, __out);\n")
}
