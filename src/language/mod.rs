//! Turns source files into programs. All that is specific to a language sits behind this module.

mod additions;
mod builder;
mod commands;
mod complaints;
mod installation;
mod layout;
mod packed;
mod precompiled;
mod program;
mod python;
mod registry;
mod reply;
mod rust;
mod tools;
mod words;

pub use additions::{Additions, Include};
pub use builder::Builder;
pub use program::Program;
pub use registry::{FILE as LANGUAGES_FILE, Language, Languages, RUST};
pub use reply::{Panic, Reply, frame_inputs, parse_replies};
pub use rust::cargo::{CrateTest, Fate, Place, TestProgram, public_names, test_modules};
pub use rust::{OwnTest, crate_mutants, editor_project, mutants, own_tests, starter as rust_starter};
pub use tools::check_machine;
pub use words::java_classes;

use crate::disk::cache::CacheError;
use crate::model::interface::{Form, Part, Source};
pub use crate::model::judgement::CompileError;
use crate::model::limits::Limits;
use crate::sandbox;

#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    /// Files that are built with it, such as a checker's headers.
    pub siblings: &'a [Source],
    /// The source answers other problems too, whose code need not compile.
    pub answers_several: bool,
    pub part: Part,
    pub form: Form<'a>,
    pub limits: Limits,
    pub additions: &'a Additions,
    /// How many compilers may run at once.
    pub lanes: usize,
    pub profile: Profile,
}

/// How a Rust function is built. Only the usual build is ever graded or timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Usual,
    /// With line tables, so that a panic inside the standard library can be traced to the caller's line.
    Traced,
    /// Whichever is sooner at hand: the usual build from the cache, or an unoptimised one.
    Quick,
}

/// The files that let an editor understand solutions. Paths start at the folder that holds the solutions.
pub struct EditorProject {
    pub manifest: (&'static str, String),
    /// How a manifest that we wrote begins.
    pub signature: &'static str,
    pub files: Vec<(String, String)>,
    /// All that we and the editor's tools put in the folder.
    pub generated: &'static [&'static str],
}

/// A build that fails by the file's own fault is a result, not an [`Error`].
pub type Built = Result<Program, CompileError>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Toolchain(String),
    /// The problem's own fault.
    #[error("{0}")]
    Rules(String),
    /// The fault of a problem's Cargo project.
    #[error("{0}")]
    Project(String),
    #[error(transparent)]
    Cache(#[from] CacheError),
    #[error(transparent)]
    Sandbox(#[from] sandbox::Error),
}

/// The line of the file `name` that a compiler's or a runtime's message points at: `name:12`, or `name", line 12`.
pub fn line_named_in(message: &str, name: &str) -> Option<usize> {
    let after = message.split_once(name)?.1;
    let digits = after.strip_prefix(':').or(after.strip_prefix("\", line "))?;
    digits.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok().filter(|line| *line > 0)
}
