//! What the bytes of a test mean, in each kind of problem.

use crate::judge::{self, Fault};
use crate::model::notation;
use crate::model::stream::{Stdin, Stream};
use crate::problem::{Kind, Problem};

/// An input as a file holds it.
pub fn input_text(input: &[u8], problem: &Problem) -> Option<Stream> {
    match problem.kind {
        Kind::Function(_) => {
            Some(Stream::Text(notation::arguments_text(&judge::show_input(input, problem)?.named()) + "\n"))
        }
        Kind::Streams(_) => Some(stdin(input)?.stream),
        Kind::Cargo(_) => {
            Some(Stream::Text(format!("{}\n", judge::show_input(input, problem)?.named().pop()?.1.text())))
        }
    }
}

/// A whole program's input, with how its output is compared.
pub fn stdin(input: &[u8]) -> Option<Stdin> {
    serde_json::from_slice(input).ok()
}

/// For bytes that mean nothing.
pub fn damaged() -> Fault {
    Fault::Machine("a stored test is damaged; run again with --fresh".into())
}

/// An answer as a file holds it.
pub fn answer_text(answer: &[u8], problem: &Problem) -> Option<Stream> {
    match problem.kind {
        Kind::Function(_) => Some(Stream::Text(format!("{}\n", judge::show_output(answer, problem)?.as_str()))),
        Kind::Streams(_) => serde_json::from_slice(answer).ok(),
        Kind::Cargo(_) => None,
    }
}

/// The answer of a program that prints this.
pub fn printed(text: String) -> Vec<u8> {
    serde_json::to_vec(&Stream::Text(text)).unwrap_or_default()
}

/// The start of an input, for a message.
pub fn brief_input(input: &[u8], problem: &Problem) -> String {
    let named = judge::show_input(input, problem).map(|input| input.named()).unwrap_or_default();
    crate::render::style::cut(&notation::arguments_text(&named), 300)
}

/// The start of an answer, for a message.
pub fn brief_answer(answer: &[u8], problem: &Problem) -> String {
    judge::show_output(answer, problem).map(|answer| answer.value().brief()).unwrap_or_default()
}
