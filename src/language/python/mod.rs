//! Python. The interpreter starts once, and forks for each test.

mod types;

use serde_json::{Value, json};
use types::{changes_in_place, declarations, describe, describe_answer, hint, safe_name};

use super::{BuildRequest, words};
use crate::model::interface::{Clues, Form, Interface};
use crate::model::signature::{Function, Param, Passing, Role, Signature};
use crate::model::types::Type;

const DRIVER: &str = "gauntlet_driver.py";

/// The commands that check the file, and that serve its tests.
pub fn commands(interpreter: &str) -> (Vec<String>, Vec<String>) {
    let command = |action| [interpreter, "-B", "-s", "-X", "utf8", DRIVER, action].map(str::to_owned).into();
    (command("check"), command("serve"))
}

pub fn driver_files(request: &BuildRequest) -> [(String, String); 6] {
    let shape = match request.form {
        Form::Function(interface) => shape(interface, request.answers_several),
        Form::Program(_) | Form::Crate(_) => json!({ "class": null, "functions": [], "starter": "" }),
    };
    [
        (DRIVER.into(), include_str!("gauntlet_driver.py").into()),
        ("gauntlet_call.py".into(), include_str!("gauntlet_call.py").into()),
        ("gauntlet_entry.py".into(), include_str!("gauntlet_entry.py").into()),
        ("gauntlet_salvage.py".into(), include_str!("gauntlet_salvage.py").into()),
        ("gauntlet_wire.py".into(), include_str!("gauntlet_wire.py").into()),
        ("signature.json".into(), shape.to_string()),
    ]
}

fn shape(interface: &Interface, answers_several: bool) -> Value {
    let signature = &interface.signature;
    let describe_function = |function: &Function| {
        let params: Vec<_> = function.params.iter().map(|param| describe_param(param, function, interface)).collect();
        let returns = describe_answer(&function.returns, interface.free_order);
        json!({ "name": safe_name(&function.name), "params": params, "returns": returns })
    };
    json!({
        "class": signature.design().map(|design| &design.name),
        "answers_several": answers_several,
        "has_several": signature.several().is_some(),
        "functions": signature.instances().map(describe_function).collect::<Vec<_>>(),
        "declarations": declarations(signature),
        "starter": stubs(signature),
    })
}

fn describe_param(param: &Param, function: &Function, interface: &Interface) -> Value {
    let codes = param.closure().into_iter().flat_map(|closure| &closure.codes);
    let closures = codes.zip(param.ty.records()).map(|(code, variant)| {
        let captures: Vec<_> = variant.names().iter().zip(variant.types.iter().map(describe)).collect();
        let classes: Vec<_> = interface.signature.declarations.iter().map(|declaration| &declaration.name).collect();
        json!({ "code": code.python, "captures": captures, "classes": classes })
    });
    json!({
        "type": describe_answer(&param.ty, interface.free_order),
        "mutable": param.is_mutable(),
        "closures": closures.collect::<Vec<_>>(),
        "node_of": function.params.iter().position(|whole| Some(whole.name.as_str()) == param.node_of()),
    })
}

fn stubs(signature: &Signature) -> String {
    let header = signature.design().map(|design| format!("class {}:\n", design.name)).unwrap_or_default();
    let stubs: Vec<_> = signature.functions().iter().map(|function| stub(function, signature)).collect();
    header + &stubs.join(if signature.design().is_some() { "\n" } else { "\n\n" })
}

fn stub(function: &Function, signature: &Signature) -> String {
    let (indent, name) = match function.role {
        Role::Free => ("", safe_name(&function.name)),
        Role::Constructor => ("    ", "__init__".into()),
        Role::Method { .. } => ("    ", safe_name(&function.name)),
    };
    // What differs between the types of a generic function gets no hint.
    let annotation = |before: &str, position: usize| {
        let namesakes = signature.instances().filter(|instance| instance.name == function.name);
        let hints: Vec<_> = namesakes.filter_map(|instance| instance.types().nth(position)).map(hint).collect();
        if hints.iter().all(|other| *other == hints[0]) { format!("{before}{}", hints[0]) } else { String::new() }
    };
    let mut params = Vec::from_iter((function.role != Role::Free).then(|| "self".to_owned()));
    let mut notes = Vec::new();
    for (position, param) in function.params.iter().enumerate() {
        let name = safe_name(&param.name);
        let (annotation, note) = match &param.passing {
            Passing::Closure(closure) => (String::new(), Some(format!("{name} is a function: {}.", closure.call))),
            Passing::Node(node) => {
                let class = if node.is_in_tree { ": TreeNode" } else { ": ListNode" };
                (class.into(), Some(format!("{name} is a node of {}.", node.of)))
            }
            _ if !param.is_mutable() => (annotation(": ", position), None),
            _ if changes_in_place(&param.ty) => (annotation(": ", position), Some(format!("Change {name} in place."))),
            _ => {
                let note = format!("Python cannot change {name} in place: return its new value, after any result.");
                (annotation(": ", position), Some(note))
            }
        };
        params.push(name + &annotation);
        notes.extend(note.map(|note| format!("{indent}    # {note}\n")));
    }
    let header = format!("def {name}({}){}:", params.join(", "), annotation(" -> ", function.params.len()));
    format!("{indent}{header}\n{}{indent}    raise NotImplementedError\n", notes.concat())
}

pub fn starter(signature: &Signature) -> String {
    let mut text = declarations(signature);
    let nodes = [(Type::List, "ListNode", &["next"][..]), (Type::Tree, "TreeNode", &["left", "right"])];
    for (_, name, links) in nodes.iter().filter(|(ty, ..)| signature.uses(ty)) {
        let params: String = links.iter().map(|link| format!(", {link}: Optional[\"{name}\"] = None")).collect();
        text += &format!("class {name}:\n    def __init__(self, val: int = 0{params}) -> None:\n");
        text.extend(["val"].iter().chain(*links).map(|field| format!("        self.{field} = {field}\n")));
        text += "\n\n";
    }
    text + &stubs(signature)
}

pub fn clues(source: &str) -> Clues {
    let words = words::lexemes(source, true);
    let defined =
        words.windows(2).filter(|pair| ["def", "class"].contains(&pair[0].text) && pair[1].text != "Solution");
    Clues { definitions: defined.map(|pair| pair[1].text.into()).collect(), ..Clues::default() }
}
