//! Fingerprints of source code that survive renaming, reformatting and reordering.
//!
//! A fingerprint is a hash of a run of tokens, in which a name is replaced by how far back in the run it last stood.
//! That ignores what things are called but keeps which of them are the same. Short runs stay inside one statement,
//! so moving statements loses none of them; long runs cross statements, and tell a copy from a common idiom.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::model::interface::Lexeme;

const SHORT_RUN: usize = 9;
const LONG_RUN: usize = 18;
/// A shorter statement says too little.
const SHORTEST_STATEMENT: usize = 5;

/// Those of one submission, sorted by hash.
pub struct Prints(Vec<Print>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Print {
    hash: u64,
    file: u32,
    first_line: u32,
    last_line: u32,
}

impl Prints {
    /// The files are numbered in order.
    pub fn of<'a>(files: impl IntoIterator<Item = Vec<Lexeme<'a>>>) -> Self {
        let mut prints: Vec<_> =
            files.into_iter().zip(0..).flat_map(|(lexemes, file)| Self::of_file(&lexemes, file)).collect();
        prints.sort_unstable();
        Self(prints)
    }

    fn of_file(lexemes: &[Lexeme], file: u32) -> Vec<Print> {
        let marks = marks(lexemes);
        let statements =
            marks.split(|mark| mark.ends_statement).filter(|statement| statement.len() >= SHORTEST_STATEMENT);
        let short_runs = statements.flat_map(|statement| statement.windows(SHORT_RUN.min(statement.len())));
        let print =
            |run: &[Mark]| Print { hash: hash(run), file, first_line: run[0].line, last_line: run[run.len() - 1].line };
        short_runs.chain(marks.windows(LONG_RUN)).map(print).collect()
    }

    /// Each once.
    pub fn hashes(&self) -> impl Iterator<Item = u64> {
        self.0.chunk_by(|a, b| a.hash == b.hash).map(|same| same[0].hash)
    }

    pub fn has(&self, hash: u64) -> bool {
        self.0.binary_search_by_key(&hash, |print| print.hash).is_ok()
    }

    pub fn lines(&self, file: usize, is_wanted: impl Fn(u64) -> bool) -> BTreeSet<usize> {
        self.0
            .iter()
            .filter(|print| print.file as usize == file && is_wanted(print.hash))
            .flat_map(|print| print.first_line as usize..=print.last_line as usize)
            .collect()
    }
}

/// A token, with what hashing needs worked out once rather than for every run that it is in.
struct Mark {
    /// The hash of its text; or, for a name, how far back that name last stood.
    value: Result<u64, usize>,
    ends_statement: bool,
    line: u32,
}

fn marks(lexemes: &[Lexeme]) -> Vec<Mark> {
    let (mut last_seen, hasher) = (HashMap::new(), BuildHasherDefault::<DefaultHasher>::default());
    let mark = |(at, lexeme): (usize, &Lexeme)| Mark {
        value: match lexeme.is_name {
            true => Err(last_seen.insert(hasher.hash_one(lexeme.text), at).map_or(usize::MAX, |before| at - before)),
            false => Ok(hasher.hash_one(lexeme.text)),
        },
        ends_statement: [";", "{", "}"].contains(&lexeme.text),
        line: lexeme.line as u32,
    };
    lexemes.iter().enumerate().map(mark).collect()
}

fn hash(run: &[Mark]) -> u64 {
    run.iter().enumerate().fold(1, |hash: u64, (at, mark)| {
        let value = mark.value.unwrap_or_else(|distance| if distance <= at { distance as u64 } else { 0 });
        (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
