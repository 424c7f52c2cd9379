//! The file that a student starts from.

use super::glue::node_sources;
use crate::model::interface::Interface;
use crate::model::types::Type;

pub fn starter(interface: &Interface) -> String {
    let signature = &interface.signature;
    let mut text = String::new();
    for (_, source) in node_sources(signature) {
        let fields = source.lines().skip(1).take_while(|line| !line.is_empty());
        text.push_str("// The grader supplies this type, with `new(val)`:\n");
        text.extend(fields.map(|line| format!("// {}\n", line.replace("std::rc::", "").replace("std::cell::", ""))));
        text.push('\n');
    }
    if signature.uses(&Type::Tree) {
        text.push_str("use std::cell::RefCell;\nuse std::rc::Rc;\n\n");
    }
    let (header, visibility) = match signature.design() {
        Some(design) => (format!("pub struct {0} {{}}\n\nimpl {0}", design.name), "pub "),
        None => (format!("impl {} for Solution", interface.trait_name), ""),
    };
    let functions = signature
        .functions()
        .iter()
        .map(|function| format!("    {visibility}{} {{\n        todo!()\n    }}\n", function.spell(&str::to_owned)));
    format!("{text}{header} {{\n{}}}\n", functions.collect::<Vec<_>>().join("\n"))
}
