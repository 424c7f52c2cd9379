//! Problems with a signature: a solution is a function, or a type with methods.

mod several;

use super::files::Depth;
use super::format::{self, Manifest, Placed, Written};
use super::generate::{self, Generate, Generator};
use super::reader::{Reader, Visibility};
use super::{Sample, Test, rules};
use crate::model::check::check;
use crate::model::constraints::Constraints;
use crate::model::diagnostic::Span;
use crate::model::interface::{Comparison, Interface, RustOptions, Source};
use crate::model::limits::MAX_INPUT_SIZE;
use crate::model::signature::{PANIC_BYTES, Signature, is_panic};
use crate::model::value::{Input, Value, size_of_all};
use crate::model::{names, notation};

const FOR_STREAMS: (&str, &str) = ("is for stdin/stdout problems", "remove it, or the `signature`");

#[derive(Debug)]
pub struct FunctionTask {
    pub interface: Interface,
    pub constraints: Constraints,
    pub comparison: Comparison,
    /// The examples come first. Values take many times more memory than these bytes.
    pub tests: Vec<Test<Sample, Vec<u8>>>,
    pub generate: Vec<Generate>,
    pub checker: Option<Source>,
    pub validator: Option<Source>,
    pub generator: Option<Generator>,
}

pub fn trait_name(slug: &str, written: Option<String>) -> String {
    let derived = names::camel_case(slug);
    // A folder such as `3sum` must still give a name.
    written.unwrap_or_else(|| if names::is_identifier(&derived) { derived } else { format!("Problem{derived}") })
}

impl FunctionTask {
    pub fn signature(&self) -> &Signature {
        &self.interface.signature
    }

    pub fn sample(&self, input: &[Value]) -> Sample {
        Sample { bytes: self.signature().encode_input(input), size: size_of_all(input) }
    }

    /// Whether a written test has this input, and expects a panic. Such an input is meant to break the rules.
    pub fn expects_panic(&self, input: &[u8]) -> bool {
        self.tests.iter().any(|test| test.output.as_deref() == Some(PANIC_BYTES) && test.input.bytes == input)
    }

    pub(super) fn read(
        manifest: &Manifest,
        signature: &Placed<String>,
        rust: RustOptions,
        reader: &mut Reader,
    ) -> Option<Self> {
        reader.refuse("flags", manifest.compare.flags.as_ref(), FOR_STREAMS);
        reader.refuse("checker_files", Some(&manifest.compare.checker_files), FOR_STREAMS);
        super::streams::refuse_program_keys(manifest, FOR_STREAMS, reader);
        let validator = reader.optional_source("validator.rs");
        let generator = reader.optional_source("generator.rs").map(Generator::plain);
        let usual_checker = reader.optional_source("checker.rs");
        let checker = reader.named_source(&manifest.compare.checker).or(usual_checker);
        let trait_name = read_trait_name(&manifest.trait_name, reader);
        let parsed = signature.parse::<Signature>().map_err(|cause| {
            let help = "write it like \"fn sum(xs: Vec<i32>) -> i64\"";
            reader.faults.add(signature.span(), format!("in the signature, {cause}"), help);
        });
        let signature = parsed.ok()?;
        let comparison = read_comparison(&manifest.compare, &signature, reader);
        several::give_groups(&signature, manifest, reader);

        let faults_before = reader.faults.0.len();
        let constraints =
            rules::read(manifest.constraints.as_ref(), &Constraints::default(), &signature, reader.faults);
        let has_sound_constraints = reader.faults.0.len() == faults_before;
        let free_order = if checker.is_some() { usize::MAX } else { comparison.unordered };
        let interface = Interface { trait_name, signature, rust, free_order };
        let (tests, generate) = Default::default();
        let mut task = Self { interface, constraints, comparison, tests, generate, checker, validator, generator };
        // Before any of them is read.
        if !manifest
            .examples
            .iter()
            .chain(&manifest.tests)
            .all(|test| reader.can_hold(reader.file_bytes(test), test.span()))
        {
            return None;
        }
        reader.held_bytes = 0;
        for (tests, visibility) in [(&*manifest.examples, Visibility::Example), (&manifest.tests, Visibility::Hidden)] {
            for (index, test) in tests.iter().enumerate() {
                let read = task.read_test(test, visibility, index, reader);
                let bytes =
                    read.as_ref().map_or(0, |read| read.input.bytes.len() + read.output.as_ref().map_or(0, Vec::len));
                if !reader.can_hold(bytes as u64, test.span()) {
                    return None;
                }
                task.tests.extend(read);
            }
        }
        for written in &manifest.generate {
            let block = task.read_block(written, has_sound_constraints, reader);
            let blocks = several::blocks(&task, block, written, reader);
            task.generate.extend(blocks);
        }
        several::check(&task, manifest, reader);
        if *manifest.sweep && has_sound_constraints && task.makers() == [None] {
            task.require_bounds(&task.constraints, manifest.sweep.span(), reader);
        }
        Some(task)
    }

    fn read_test(
        &self,
        test: &Placed<format::Test>,
        visibility: Visibility,
        index: usize,
        reader: &mut Reader,
    ) -> Option<Test<Sample, Vec<u8>>> {
        reader.refuse("folder", test.folder.as_ref(), FOR_STREAMS);
        reader.refuse("flags", test.flags.as_ref(), FOR_STREAMS);
        let mut label = reader.label(test, visibility, index);
        if label.hidden && reader.files.depth == Depth::Outline && reader.file_bytes(test) > 0 {
            let has_output = test.output.is_some() || test.output_file.is_some();
            return Some(Test { label, input: Sample::default(), output: has_output.then(Vec::new) });
        }
        let faults_before = reader.faults.0.len();
        let input = self.read_input(test, reader);
        let output = input.as_ref().and_then(|input| self.read_output(test, input, reader));
        if let Some(input) = &input {
            if !output.as_ref().is_some_and(is_panic)
                && let Err(cause) = check(input, self.signature(), &self.constraints)
            {
                reader.faults.add(input_span(test), cause, "correct the input, or widen its entry under [constraints]");
            }
            if let (Some(functions), None) = (self.signature().several(), &test.group) {
                label.group = several::group_of(functions.open(&input[0]).0.name(), reader);
            }
        }
        reader.faults.0[faults_before..].iter_mut().for_each(|fault| fault.quotes_hidden = label.hidden);
        let output = output.map(|output| self.signature().encode_output(&output));
        Some(Test { label, input: self.sample(&input?), output })
    }

    fn read_input(&self, test: &Placed<format::Test>, reader: &mut Reader) -> Option<Input> {
        let signature = self.signature();
        let span = input_span(test);
        let written = match (&test.input_file, test.input.as_deref()) {
            (Some(_), Some(_)) => Err("`input` and `input_file` are both given".into()),
            (Some(name), None) => reader.files.needed(name).and_then(notation::parse_arguments),
            (None, Some(Written::Table(entries))) => {
                entries.iter().map(|(name, value)| Ok((Some(name.clone()), value.to_value()?))).collect()
            }
            (None, Some(Written::Plain(Value::Text(text)))) => notation::parse_arguments(text),
            (None, _) => Err("this test needs an `input` that names its values".into()),
        };
        let input = written.and_then(|written| signature.read_input(written)).map_err(|cause| {
            let mut fields: Vec<_> = signature.input_names().iter().map(|name| format!("{name} = ...")).collect();
            fields.extend(signature.several().map(|_| "...".into()));
            reader.faults.add(
                span.clone(),
                cause,
                format!("write `input = {{ {} }}`, to fit\n{}", fields.join(", "), signature.plain()),
            );
        });
        let input = input.ok()?;
        if size_of_all(&input) > MAX_INPUT_SIZE {
            let limit = names::grouped(MAX_INPUT_SIZE as i128);
            reader.faults.add(span, format!("this input has more than the limit of {limit} values"), "make it smaller");
            return None;
        }
        Some(input)
    }

    fn read_output(&self, test: &format::Test, input: &[Value], reader: &mut Reader) -> Option<Value> {
        let (written, span) = match (&test.output_file, &test.output) {
            (Some(name), Some(_)) => (Err("`output` and `output_file` are both given".into()), name.span()),
            (Some(name), None) => (reader.files.needed(name).and_then(notation::parse), name.span()),
            (None, Some(output)) => (output.to_value(), output.span()),
            (None, None) => return None,
        };
        let output = written.and_then(|written| self.signature().read_output(written, input));
        output
            .map_err(|cause| reader.faults.add(span, cause, format!("correct it to fit\n{}", self.signature().plain())))
            .ok()
    }

    fn read_block(
        &self,
        written: &Placed<format::Generate>,
        has_sound_constraints: bool,
        reader: &mut Reader,
    ) -> Generate {
        let block = Generate::read(written, self.generator.as_ref(), reader);
        if !self.signature().can_repeat() {
            let cause = "needs one function that borrows its large input, since a copy for each call would cost O(n)";
            let help = "take it as `&[T]` or `&str`, beside plain numbers; or make this a design problem";
            reader.refuse("calls", written.calls.as_ref(), (cause, help));
        }
        let faults_before = reader.faults.0.len();
        let constraints = rules::read(written.constraints.as_ref(), &self.constraints, self.signature(), reader.faults);
        // A faulty constraint would otherwise be reported again as a missing one.
        let is_sound = faults_before == reader.faults.0.len() && has_sound_constraints;
        if is_sound && written.generator.is_none() && self.generator.is_none() {
            self.require_bounds(&constraints, written.span(), reader);
        }
        Generate { constraints: (constraints != self.constraints).then_some(constraints), ..block }
    }

    fn require_bounds(&self, constraints: &Constraints, span: Span, reader: &mut Reader) {
        if let Some((param, key)) = constraints.lack(self.signature()) {
            let help = format!("under [constraints], give it one: `{param} = {{ {key} = \"1..=100\" }}`");
            reader.faults.add(span, format!("tests cannot be generated, because `{param}` has no `{key}`"), help);
        }
    }

    pub fn makers(&self) -> Vec<Option<&Generator>> {
        generate::makers(&self.generate, self.generator.as_ref())
    }

    /// A generator keeps promises that only a validator could check. Without one, only its own inputs are known to be valid.
    pub fn can_check_inputs(&self) -> bool {
        self.validator.is_some() || self.makers().iter().all(Option::is_none)
    }
}

fn input_span(test: &Placed<format::Test>) -> Span {
    test.input_file.as_ref().map(Placed::span).or(test.input.as_ref().map(Placed::span)).unwrap_or(test.span())
}

fn read_trait_name(written: &Option<Placed<String>>, reader: &mut Reader) -> String {
    let name = trait_name(&reader.files.slug, written.as_deref().cloned());
    if !names::is_identifier(&name) || ["Solution", "ListNode", "TreeNode"].contains(&name.as_str()) {
        let span = written.as_ref().and_then(Placed::span);
        reader.faults.add(span, format!("`{name}` cannot be the trait's name"), "set `trait` to a name in CamelCase");
    }
    name
}

fn read_comparison(compare: &format::Compare, signature: &Signature, reader: &mut Reader) -> Comparison {
    let plain = Comparison { tolerance: compare.tolerance.unwrap_or(0.0), unordered: 0, any_err: *compare.any_err };
    let Some(unordered) = &compare.unordered else { return plain };
    // A design problem's replies are one more level, whose order always counts.
    if unordered.number() > signature.output.sortable_levels() - usize::from(signature.design().is_some()) {
        let message = format!("the answer has fewer than {} of vectors", names::count(unordered.number(), "level"));
        reader.faults.add(unordered.span(), message, "lower or remove `unordered`");
    }
    Comparison { unordered: unordered.number(), ..plain }
}
