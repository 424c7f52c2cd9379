//! The messages between the grader and a running solution.
//!
//! In: each input behind its `u32` length. Out, for each input: a kind byte, then the payload behind its length.
//! A test is one input; a search sends many, to save starting a process for each.

use crate::model::wire::Reader;

const RETURNED: u8 = 1;
const PANICKED: u8 = 2;
const WRONG_TYPE: u8 = 3;

#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    Returned(Vec<u8>),
    Panicked(Panic),
    /// In a language without types, what was returned is not of the signature's.
    WrongType(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Panic {
    pub message: String,
    /// In the solution's own file.
    pub line: Option<usize>,
}

pub fn frame_inputs<'a>(inputs: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut framed = Vec::new();
    for input in inputs {
        framed.extend((input.len() as u32).to_le_bytes());
        framed.extend_from_slice(input);
    }
    framed
}

/// The whole replies at the start of untrusted bytes.
pub fn parse_replies(bytes: &[u8]) -> impl Iterator<Item = Reply> {
    let mut reader = Reader(bytes);
    std::iter::from_fn(move || match (reader.take(1)?[0], reader.block()?) {
        (RETURNED, payload) => Some(Reply::Returned(payload.to_vec())),
        (WRONG_TYPE, payload) => Some(Reply::WrongType(String::from_utf8_lossy(payload).chars().take(1000).collect())),
        (PANICKED, payload) => {
            let mut fields = Reader(payload);
            let line = Some(fields.length()?).filter(|line| *line > 0);
            let message = String::from_utf8_lossy(fields.0).chars().take(1000).collect();
            Some(Reply::Panicked(Panic { message, line }))
        }
        _ => None,
    })
    .fuse()
}
