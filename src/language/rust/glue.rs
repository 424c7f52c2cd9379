//! The few typed lines that join a file to the runtime.
//!
//! The student's file stays the crate's root, line for line, so that every error and panic has the right place.
//! It gains two `include!` calls: the names that the grader supplies, and the entry point.

use std::ops::Range;

use super::calls::{Calls, Target, entry_point};
use super::own_tests;
use super::supplied::supplied;
use super::tokens::blanked;
use crate::language::{BuildRequest, Profile};
use crate::model::interface::{Interface, Part};

pub const SOLUTION_FILE: &str = "solution.rs";
pub const ENTRY_FILE: &str = "entry.rs";
const ENTRY_INCLUDE: &str = "\t::std::include!(\"entry.rs\");";
const SUPPLIED_INCLUDE: &str = "\n::std::include!(\"supplied.rs\");";

pub struct Glue {
    /// Names and contents.
    pub files: Vec<(&'static str, String)>,
    /// The bytes of the solution's file that were inserted, not written by its author.
    pub inserted: Range<usize>,
    /// Of several functions, the bytes of the entry point's file that call each.
    pub arms: Vec<Range<usize>>,
}

impl Glue {
    /// The file on its own, for the compiler to say what is wrong with its syntax.
    pub fn none(source: &str) -> Self {
        Self { files: vec![(SOLUTION_FILE, source.into())], inserted: source.len()..source.len(), arms: Vec::new() }
    }

    /// A whole program, to run its tests. It needs no names from the grader.
    pub fn for_tests(source: &str) -> Self {
        let inserted = ENTRY_INCLUDE.replace('\t', "\n");
        let entry = entry_point(&own_tests::dispatch(source, source), Profile::Usual);
        let files = vec![(SOLUTION_FILE, own_tests::exposed(source) + &inserted), (ENTRY_FILE, entry)];
        Self { files, inserted: source.len()..source.len() + inserted.len(), arms: Vec::new() }
    }

    /// `text` is the request's source, with any parts that are left out blanked. `None` if no target is there to call.
    pub fn new(text: &str, request: &BuildRequest, interface: &Interface, targets: &[Target]) -> Option<Self> {
        let entries = targets.iter().filter_map(Target::entry);
        let entry = entries.clone().next()?;
        let outgrown_traits = entries.filter_map(|entry| entry.outgrown_trait());
        let mut solution =
            blanked(text, &entry.outline.foreign.iter().cloned().chain(outgrown_traits).collect::<Vec<_>>());
        if request.part == Part::OwnTests {
            solution = own_tests::exposed(&solution);
        }
        let at = entry.module().end;
        // At the end of the file, a last line that is a comment must not swallow the call.
        let inserted = if at == solution.len() { ENTRY_INCLUDE.replace('\t', "\n") } else { ENTRY_INCLUDE.into() };
        solution.insert_str(at, &inserted);
        solution.push_str(SUPPLIED_INCLUDE);
        let (calls, arms) = Calls { request, interface, entry, targets }.source(text);
        let supplied = supplied(text, request.part, interface, entry);
        let files = vec![(SOLUTION_FILE, solution), ("supplied.rs", supplied), (ENTRY_FILE, calls)];
        Some(Self { files, inserted: at..at + inserted.len(), arms })
    }
}
