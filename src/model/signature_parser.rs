//! Parses the `signature` of a problem.

use std::str::FromStr;

use super::design::Design;
use super::names;
use super::scanner::Scanner;
use super::signature::{Function, Param, Passing, Role, Signature};
use super::types::{IntType, Type};

const MAX_FIELDS: usize = 12;
const SUPPORTED: &str = "integers, f64, bool, char, String, &str, Vec, slices, Option, tuples, \
    Option<Box<ListNode>> and Option<Rc<RefCell<TreeNode>>>";

impl FromStr for Signature {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let scanner = &mut Scanner::new(text);
        let (owner, functions) = if scanner.eat_word("impl") {
            let owner = identifier(scanner, "the type's name")?;
            scanner.expect("{")?;
            let mut functions = Vec::new();
            while !scanner.eat("}") {
                functions.push(function(scanner, owner)?);
            }
            (owner, functions)
        } else {
            ("Solution", vec![function(scanner, "Solution")?])
        };
        scanner.expect_end()?;
        match functions.as_slice() {
            [only] if only.role == Role::Free => plain(only.clone()),
            _ => design(owner, functions),
        }
    }
}

fn plain(function: Function) -> Result<Signature, String> {
    let signature = Signature::of_function(function);
    if signature.output.is_unit() {
        return Err("there is nothing to judge: give the function a return type or a `&mut` parameter".into());
    }
    Ok(signature)
}

fn design(name: &str, mut functions: Vec<Function>) -> Result<Signature, String> {
    functions.sort_by_key(|function| function.role != Role::Constructor);
    let is_method = |function: &Function| matches!(function.role, Role::Method { .. });
    if !matches!(functions.as_slice(), [first, rest @ ..]
        if first.role == Role::Constructor && !rest.is_empty() && rest.iter().all(is_method))
    {
        return Err("write one function without `self`, or `impl Name { fn new(..) -> Self; .. }` \
            with methods that take `&self` or `&mut self`"
            .into());
    }
    if let Some(name) = names::first_repeated(functions.iter().map(|function| names::fold(&function.name))) {
        return Err(format!("two methods are called `{name}`"));
    }
    let mut params = functions.iter().flat_map(|function| &function.params);
    if let Some(param) = params.find(|param| param.is_mutable() || param.name == "calls") {
        return Err(format!(
            "in a design problem no parameter can be `&mut` or be called `calls`; change `{}`",
            param.name
        ));
    }
    check_namesakes(&functions)?;
    Ok(Signature::of_design(Design { name: name.into(), functions }))
}

/// Parameters of one name share their constraints, so the same keys must apply to them.
fn check_namesakes(functions: &[Function]) -> Result<(), String> {
    let keys = |ty: &Type| (ty.levels(), ty.contains(&Type::is_number), ty.has_letters());
    let mut firsts = std::collections::HashMap::new();
    for Param { name, ty, .. } in functions.iter().flat_map(|function| &function.params) {
        let first = *firsts.entry(name).or_insert(ty);
        if keys(first) != keys(ty) {
            return Err(format!("`{name}` is both `{first}` and `{ty}`, which cannot share constraints; rename one"));
        }
    }
    Ok(())
}

fn identifier<'a>(scanner: &mut Scanner<'a>, what: &str) -> Result<&'a str, String> {
    let word = scanner.word(what)?;
    if names::is_identifier(word) {
        Ok(word)
    } else {
        Err(format!("`{word}` is reserved in Rust; choose another name"))
    }
}

fn function(scanner: &mut Scanner, owner: &str) -> Result<Function, String> {
    scanner.eat_word("pub");
    if !scanner.eat_word("fn") {
        return Err(scanner.unexpected("`fn`"));
    }
    let name = identifier(scanner, "the function's name")?.to_owned();
    scanner.expect("(")?;
    let mut role = Role::Free;
    if scanner.eat("&") {
        role = Role::Method { mutable: scanner.eat_word("mut") };
        scanner.expect("self")?;
        scanner.eat(",");
    }
    let params = scanner.list(")", param)?;
    if let Some(name) = names::first_repeated(params.iter().map(|param| &param.name)) {
        return Err(format!("two parameters are called `{name}`"));
    }
    if params.len() > MAX_FIELDS {
        return Err(format!("`{name}` has more than the limit of {MAX_FIELDS} parameters"));
    }
    let mut returns = Type::UNIT;
    if scanner.eat("->") {
        if role == Role::Free && (scanner.eat_word("Self") || scanner.eat_word(owner)) {
            role = Role::Constructor;
        } else if !scanner.eat("()") {
            returns = ty(scanner)?;
        }
    }
    if returns.contains(&|part| *part == Type::Str) {
        return Err("a function cannot return `&str`; return a `String`".into());
    }
    // A pasted starter has empty bodies.
    if scanner.eat("{") {
        scanner.expect("}")?;
    }
    scanner.eat(";");
    Ok(Function { name, role, params, returns })
}

fn param(scanner: &mut Scanner) -> Result<Param, String> {
    scanner.eat_word("mut");
    let name = identifier(scanner, "a parameter's name")?.to_owned();
    scanner.expect(":")?;
    if !scanner.eat("&") {
        return Ok(Param::owned(&name, ty(scanner)?));
    }
    let mutable = scanner.eat_word("mut");
    if !mutable && scanner.eat_word("str") {
        return Ok(Param::owned(&name, Type::Str));
    }
    let as_slice = scanner.eat("[");
    let mut ty = ty(scanner)?;
    if as_slice {
        scanner.expect("]")?;
        ty = Type::vec(ty);
    }
    Ok(Param { name, ty, passing: Passing::Borrowed { mutable, as_slice } })
}

fn ty(scanner: &mut Scanner) -> Result<Type, String> {
    if scanner.eat("&") {
        return if scanner.eat_word("str") {
            Ok(Type::Str)
        } else {
            Err(scanner.unexpected("`str` after an inner `&`"))
        };
    }
    if scanner.eat("(") {
        let fields = scanner.list(")", ty)?;
        return match fields.len() {
            2..=MAX_FIELDS => Ok(Type::Tuple(fields)),
            _ => Err(format!("a tuple must have from 2 to {MAX_FIELDS} fields")),
        };
    }
    match scanner.word(&format!("a type (they are {SUPPORTED})"))? {
        "bool" => Ok(Type::Bool),
        "char" => Ok(Type::Char),
        "f64" => Ok(Type::F64),
        "String" => Ok(Type::String),
        "Vec" => in_angles(scanner, ty).map(Type::vec),
        "Option" => in_angles(scanner, option),
        name => IntType::named(name)
            .map(Type::Int)
            .ok_or_else(|| format!("the type `{name}` is not supported; the types are {SUPPORTED}")),
    }
}

fn option(scanner: &mut Scanner) -> Result<Type, String> {
    let nodes: [(&[&str], Type); 2] = [
        (&["Box", "<", "ListNode", ">"], Type::List),
        (&["Rc", "<", "RefCell", "<", "TreeNode", ">", ">"], Type::Tree),
    ];
    if let Some((tokens, node)) = nodes.into_iter().find(|(tokens, _)| scanner.peek_word() == tokens[0]) {
        return tokens.iter().try_for_each(|token| scanner.expect(token)).map(|()| node);
    }
    match ty(scanner)? {
        Type::Option(_) | Type::List | Type::Tree => {
            Err("an `Option` cannot hold another: both would be written null".into())
        }
        inner => Ok(Type::option(inner)),
    }
}

fn in_angles(scanner: &mut Scanner, inner: fn(&mut Scanner) -> Result<Type, String>) -> Result<Type, String> {
    scanner.expect("<")?;
    let ty = scanner.nested(inner)?;
    scanner.expect(">").map(|()| ty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_what_it_parsed() {
        for text in [
            "fn f(grid: Vec<Vec<i32>>, k: u128) -> Option<(char, f64)>",
            "fn f(text: &str, words: &[&str], xs: &mut [bool], row: &mut Vec<String>)",
            "fn f(lists: Vec<Option<Box<ListNode>>>) -> Option<Rc<RefCell<TreeNode>>>",
            "impl Queue {\n    fn new(k: usize) -> Self;\n    fn pop(&mut self) -> i32;\n}",
        ] {
            assert_eq!(text.parse::<Signature>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn takes_a_pasted_starter() {
        let signature: Signature = "impl Solution {\n pub fn f(mut n: i32) -> i64 {\n\n }\n}".parse().unwrap();
        assert_eq!(signature.to_string(), "fn f(n: i32) -> i64");
    }

    #[test]
    fn names_what_is_wrong() {
        for (text, cause) in [
            ("fn f(x: f32) -> i32", "`f32` is not supported"),
            ("fn f(x: i32)", "nothing to judge"),
            ("fn f(x: i32, x: i32) -> i32", "two parameters"),
            ("fn f(type: i32) -> i32", "reserved"),
            ("fn f(&self) -> i32", "without `self`"),
            ("impl A { fn new(key: i32) -> Self; fn get(&self, key: &str) -> i32; }", "rename one"),
        ] {
            assert!(text.parse::<Signature>().unwrap_err().contains(cause), "{text}");
        }
    }
}
