//! Turns source files into programs. All that is specific to a language sits behind this module.

mod reply;
mod rust;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use reply::{Panic, Reply, frame_inputs, parse_replies};
pub use rust::{Compiler, clues, editor_project, for_editor, lexemes, mutants, starter};

use crate::disk::cache::CacheError;
use crate::model::interface::{Interface, Part, Source};
use crate::model::limits::Limits;
use crate::model::report::Mark;
use crate::sandbox::{self, Isolation, Launch, Session};

pub const EXTENSION: &str = "rs";

#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub part: Part,
    pub interface: &'a Interface,
    pub limits: Limits,
    /// Builds more slowly, so that a panic inside the standard library can be traced to the caller's line.
    pub trace_panics: bool,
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

#[derive(Debug, Clone)]
pub struct CompileError {
    pub message: String,
    pub marks: Vec<Mark>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Toolchain(String),
    #[error(transparent)]
    Cache(#[from] CacheError),
    #[error(transparent)]
    Sandbox(#[from] sandbox::Error),
}

/// What every program of one toolchain needs in order to run.
#[derive(Debug)]
struct Host {
    launcher: PathBuf,
    library_path: PathBuf,
    preload: Vec<PathBuf>,
    scratch: PathBuf,
    isolation: Isolation,
}

#[derive(Debug, Clone)]
pub struct Program {
    library: PathBuf,
    host: Arc<Host>,
}

impl Program {
    pub fn start(&self, stack_bytes: u64, time: Duration) -> Result<Session, sandbox::Error> {
        let Host { launcher, library_path, preload, scratch, isolation } = &*self.host;
        Session::start(&Launch {
            launcher,
            library_path,
            preload,
            scratch,
            solution: &self.library,
            isolation: *isolation,
            stack_bytes,
            time,
        })
    }
}
