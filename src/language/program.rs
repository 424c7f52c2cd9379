//! A built solution, and how to start it.

use std::ffi::OsString;
use std::io::PipeReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::registry::Language;
use super::rust::cargo::BuiltCrate;
use super::{Error, tools};
use crate::model::limits::{Limits, MIB};
use crate::sandbox::{self, Access, Budget, Isolation, Launch, Pinned, Session, Task, Tool};

/// What every program needs in order to run.
#[derive(Debug, Clone)]
pub struct Host {
    /// A program, or a library for an interpreter to load.
    pub launcher: PathBuf,
    pub library_path: PathBuf,
    pub preload: Vec<PathBuf>,
    pub scratch: PathBuf,
    pub isolation: Isolation,
}

#[derive(Debug, Clone)]
pub enum Start {
    Library(PathBuf),
    /// A whole program, or an interpreter that becomes the launcher and so starts only once.
    Command {
        words: Vec<OsString>,
        readable: Vec<PathBuf>,
        folder: Arc<TempDir>,
        is_forked: bool,
    },
    /// It is not started itself, but its programs of tests are.
    Crate(Arc<BuiltCrate>),
    /// One of those. It runs in `home`, and may write there.
    Tests {
        file: PathBuf,
        readable: Vec<PathBuf>,
        environment: Vec<(String, String)>,
        home: PathBuf,
        _folder: Arc<TempDir>,
    },
}

#[derive(Debug, Clone)]
pub struct Program {
    language: Arc<Language>,
    start: Start,
    /// What the source is called in the program's own error messages.
    pub file_name: String,
    /// What its author calls it.
    pub path: String,
    /// What its author should know of how it was built.
    pub notes: Vec<String>,
    host: Arc<Host>,
}

impl Language {
    /// A problem's limits, as they apply to this language.
    pub fn limits(&self, limits: Limits) -> Limits {
        let factor = self.time_factor.filter(|_| limits.time_factors).unwrap_or(1.0);
        Limits {
            time_ms: (limits.time_ms as f64 * factor).ceil() as u64,
            memory_mib: limits.memory_mib + u64::from(self.extra_memory_mib),
            ..limits
        }
    }
}

impl Program {
    pub(super) fn new(language: &Arc<Language>, start: Start, file_name: String, host: Arc<Host>) -> Self {
        Self { language: language.clone(), start, path: file_name.clone(), file_name, notes: Vec::new(), host }
    }

    /// The library that a Rust function is linked against.
    pub(super) fn runtime(&self) -> &Path {
        &self.host.preload[0]
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    pub fn is_library(&self) -> bool {
        matches!(self.start, Start::Library(_))
    }

    pub fn as_crate(&self) -> Option<&BuiltCrate> {
        if let Start::Crate(built) = &self.start { Some(built) } else { None }
    }

    /// A program of tests, with a folder to run in.
    pub fn at_home(&self, folder: &Path) -> Self {
        let mut program = self.clone();
        if let Start::Tests { home, .. } = &mut program.start {
            *home = folder.into();
        }
        program
    }

    /// A whole program, with more words on its command line.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = String>) -> Self {
        let mut program = self.clone();
        if let Start::Command { words, .. } = &mut program.start {
            words.extend(arguments.into_iter().map(Into::into));
        }
        program
    }

    /// With `live_input` it reads that pipe, in place of a stored input.
    pub fn start(
        &self,
        stack_bytes: u64,
        time: Duration,
        live_input: Option<&PipeReader>,
    ) -> Result<Session, sandbox::Error> {
        let Host { launcher, library_path, preload, scratch, isolation } = &*self.host;
        let mut command = Command::new(launcher);
        let test_words;
        let (task, home) = match &self.start {
            Start::Crate(_) => return Err(sandbox::Error::Launcher("a crate runs only test by test".into())),
            Start::Tests { file, readable, home, .. } => {
                // The witness puts each test's name first.
                let flags = ["", "--exact", "--include-ignored", "--nocapture", "--test-threads=1", "--color=never"];
                test_words = Vec::from_iter([file.into()].into_iter().chain(flags.map(OsString::from)));
                (Task::Execute { words: &test_words, readable }, home.as_path())
            }
            Start::Library(solution) => (Task::Load { solution, preload }, Path::new("/")),
            Start::Command { words, readable, folder, is_forked: false } => {
                (Task::Execute { words, readable }, folder.path())
            }
            Start::Command { words, readable, folder, is_forked: true } => {
                command = Command::new(&words[0]);
                command.args(&words[1..]).arg(launcher).arg(stack_bytes.to_string());
                (Task::Return { readable }, folder.path())
            }
        };
        command.env_clear().envs(&self.language.environment).current_dir(home);
        let (own_file, writable) = match &self.start {
            Start::Library(solution) => (solution.clone(), None),
            Start::Tests { file, environment, .. } => {
                command.envs(environment.iter().cloned()).env("TMPDIR", home);
                (file.clone(), Some(home))
            }
            _ => (home.join(&self.file_name), None),
        };
        Session::start(
            command,
            &Launch {
                task,
                own_file: &own_file,
                writable,
                library_path,
                scratch,
                isolation: *isolation,
                stack_bytes,
                time,
                live_input,
            },
        )
    }

    /// A whole program, with arguments and one folder that it may write to. The pin is on its own files.
    pub fn as_tool<'a>(
        &'a self,
        arguments: Vec<OsString>,
        writable: &'a Path,
        limits: Limits,
    ) -> Result<(Tool<'a>, Pinned), Error> {
        let Start::Command { words, readable, folder, .. } = &self.start else {
            return Err(Error::Toolchain("a function cannot be run as a program".into()));
        };
        let mut command = tools::command(Path::new(&words[0]), folder.path());
        command.args(&words[1..]).args(arguments).envs(&self.language.environment);
        let access = Access { isolation: self.host.isolation, readable, writable, may_spawn: false };
        let limits = self.language.limits(limits);
        let budget = Budget {
            time: limits.time(),
            memory_bytes: limits.memory_mib * MIB,
            output_bytes: limits.output_mib * MIB,
            ..tools::build_budget(limits)
        };
        Ok((Tool { command, access, budget }, Pinned::new(&folder.path().join(&self.file_name))?))
    }
}
