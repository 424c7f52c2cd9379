//! Fingerprints of source code that survive renaming, reformatting and reordering.
//!
//! A fingerprint is a hash of a run of tokens, in which a name is replaced by how far back in the run it last stood.
//! That ignores what things are called but keeps which of them are the same. Short runs stay inside one statement,
//! so moving statements loses none of them; long runs cross statements, and tell a copy from a common idiom.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use crate::language;
use crate::model::interface::Lexeme;

const SHORT_RUN: usize = 9;
const LONG_RUN: usize = 18;
/// A shorter statement says too little.
const SHORTEST_STATEMENT: usize = 5;

/// Each with the lines of the places where it is found.
#[derive(Default)]
pub struct Prints(BTreeMap<u64, Vec<RangeInclusive<usize>>>);

impl Prints {
    pub fn of(source: &str) -> Self {
        let lexemes = language::lexemes(source);
        let statements = lexemes
            .split(|lexeme| [";", "{", "}"].contains(&lexeme.text))
            .filter(|statement| statement.len() >= SHORTEST_STATEMENT);
        let short_runs = statements.flat_map(|statement| statement.windows(SHORT_RUN.min(statement.len())));
        let mut prints = Self::default();
        for run in short_runs.chain(lexemes.windows(LONG_RUN)) {
            prints.0.entry(hash(run)).or_default().push(run[0].line..=run[run.len() - 1].line);
        }
        prints
    }

    pub fn hashes(&self) -> impl Iterator<Item = u64> {
        self.0.keys().copied()
    }

    pub fn has(&self, hash: u64) -> bool {
        self.0.contains_key(&hash)
    }

    pub fn lines(&self, is_wanted: impl Fn(u64) -> bool) -> BTreeSet<usize> {
        self.0
            .iter()
            .filter(|(hash, _)| is_wanted(**hash))
            .flat_map(|(_, places)| places.iter().cloned().flatten())
            .collect()
    }
}

fn hash(run: &[Lexeme]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (at, lexeme) in run.iter().enumerate() {
        match lexeme.is_name {
            true => run[..at]
                .iter()
                .rev()
                .position(|earlier| earlier.is_name && earlier.text == lexeme.text)
                .hash(&mut hasher),
            false => lexeme.text.hash(&mut hasher),
        }
    }
    hasher.finish()
}
