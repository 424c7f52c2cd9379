//! Writes values, inputs and tests as TOML.

use toml_edit::DocumentMut;

use super::Error;
use crate::judge;
use crate::model::notation::to_toml;
pub use crate::model::notation::toml_string as string;
use crate::model::signature::Signature;
use crate::model::value::Value;
use crate::problem::{Kind, MANIFEST, Problem};

/// `{ xs = [1], k = 2 }`
pub fn arguments(named: &[(String, Value)], signature: &Signature) -> String {
    let called = signature.called_by(named);
    let field = |(name, written): &(String, Value)| format!("{name} = {}", to_toml(written, called.type_of(name)));
    let fields: Vec<_> = named.iter().map(field).collect();
    if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", fields.join(", ")) }
}

/// The lines `input = …` and `output = …` of a test.
pub fn test(input: &[u8], answer: &[u8], problem: &Problem) -> Option<String> {
    let (named, answer) = judge::values_of(input, answer, problem)?;
    let (input, output) = match &problem.kind {
        Kind::Function(task) => {
            (arguments(&named, task.signature()), to_toml(&answer, Some(&task.signature().called_by(&named).output)))
        }
        Kind::Streams(_) => (string(named.first()?.1.text()), string(answer.text())),
        Kind::Cargo(_) => return None,
    };
    Some(format!("input = {input}\noutput = {output}\n"))
}

pub fn parse(text: &str, problem: &Problem) -> Result<DocumentMut, Error> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let path = problem.files.shown(MANIFEST);
        Error::Usage(format!("{path} cannot be rewritten: {}. Write numbers past 64 bits in quotes", error.message()))
    })
}
