//! Runs untrusted code: the compiler on a submission, and the submission on a test.
//!
//! ```text
//! grader ── spawns ──▶ compiler or linker       Landlock + seccomp; stderr comes back on a pipe
//!    │
//!    └───── spawns ──▶ launcher                 trusted and small; never loads the submission
//!                         └── forks ──▶ test    seccomp; loads the submission and calls it
//!
//! grader ──▶ test       stdin: a file that holds this test's input and nothing else
//! test ──▶ grader       one pipe for prints, one for the reply
//! launcher ◀─▶ grader   a control socket: "fork", then the pid, then the exit status, time and memory
//! ```
//!
//! The grader watches each process and kills it at a limit. Each process has a session of its own, so that
//! Ctrl-C reaches only the grader, and the kernel kills each one when its parent dies.
#![allow(unsafe_code)]

mod capture;
mod dialogue;
mod inherited;
#[cfg(test)]
#[expect(dead_code, reason = "a program of its own, included here to be formatted and linted")]
mod launcher;
mod pinned;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod relay;
mod session;
mod spawn;
mod tool;
mod watch;
#[cfg(all(test, target_os = "linux"))]
#[expect(dead_code, reason = "a library of its own, included here to be formatted and linted")]
mod witness;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use capture::Capture;
pub use dialogue::converse;
pub use inherited::check_limits;
pub use pinned::Pinned;
pub use platform::{check_files, protections};
pub use relay::{Speaker, Transcript};
pub use session::{Launch, Session, Task};
pub use tool::{Access, Tool, run_tool};

/// The launcher's source. A language's toolchain builds it, once.
pub const LAUNCHER_SOURCE: &str = include_str!("launcher.rs");
pub const WITNESS_SOURCE: &str = include_str!("witness.rs");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Isolation {
    Full,
    /// Time, memory and output are limited, but files, the network and other processes are in reach.
    LimitsOnly,
}

/// One layer of the sandbox, and whether this machine has it.
#[derive(Debug, serde::Serialize)]
pub struct Protection {
    pub name: String,
    pub active: bool,
    pub detail: String,
}

impl Protection {
    pub fn new(name: &str, status: Result<String, String>) -> Self {
        Self { name: name.into(), active: status.is_ok(), detail: status.unwrap_or_else(|reason| reason) }
    }
}

/// Why full isolation is not to be had here, if it is not.
pub fn unavailable() -> Option<String> {
    let missing: Vec<_> = protections().into_iter().filter(|protection| !protection.active).collect();
    let reasons: Vec<_> = missing.iter().map(|missing| format!("{}: {}", missing.name, missing.detail)).collect();
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// CPU time. A process may also sleep for this long; waiting for a busy CPU counts as neither.
    pub time: Duration,
    /// More CPU time for it to finish in, so that its figure shows how far over it was. It has still exceeded `time`.
    pub overtime: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
    pub reply_bytes: u64,
}

impl Budget {
    /// Lines are limited too, because short ones take long to add up to `output_bytes`.
    pub fn output_lines(&self) -> u64 {
        self.output_bytes / 32
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exceeded {
    Cpu,
    Sleep,
    Memory,
    Output,
    Reply,
    Threads,
}

/// How a process ended. What verdict that earns is for the judge to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Exceeded(Exceeded),
}

#[derive(Debug)]
pub struct Run {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory_kib: u64,
    pub printed: Capture,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("cannot {action}: {source}. {}", remedy(source))]
    Io { action: String, source: io::Error },
    #[error("the test launcher failed: {0}. Run `gauntlet doctor`")]
    Launcher(String),
    #[error("the machine is too busy, or short of memory, to measure this run. Try again with fewer `--jobs`")]
    Overloaded,
    #[error(
        "a process was killed from outside (signal {0}), by a person or for lack of memory. Try again, with fewer \
         `--jobs` if memory is short"
    )]
    Killed(i32),
    #[error(
        "the grader inherited a limit of {allowed} {unit} (`ulimit -{flag}`), but a run may need {promised}. \
         Start it from a shell without that limit"
    )]
    Inherited { flag: char, allowed: u64, promised: u64, unit: &'static str },
    #[error(
        "programs cannot run from {}, because it is mounted `noexec`. Set GAUNTLET_CACHE to a folder elsewhere",
        .0.display()
    )]
    #[cfg(target_os = "linux")]
    NoExec(PathBuf),
    #[error(
        "Landlock cannot grant access to {}, as happens on eCryptfs and on WSL's Windows drives. Keep the toolchain \
         and GAUNTLET_CACHE on another file system, or pass --no-sandbox",
        .0.display()
    )]
    #[cfg(target_os = "linux")]
    Ungrantable(PathBuf),
    #[error("{} was deleted or replaced while it was in use. Try again", .0.display())]
    Vanished(PathBuf),
}

fn remedy(error: &io::Error) -> &'static str {
    match error.raw_os_error().unwrap_or_default() {
        libc::ENOSPC | libc::EDQUOT => "Free some disk space, or set GAUNTLET_CACHE to another folder",
        libc::EFBIG => "Raise the limit on the size of a file on disk (`ulimit -f`)",
        libc::EAGAIN => "Raise the limit on processes and threads (`ulimit -u`), or try fewer `--jobs`",
        libc::EMFILE => "Raise the limit on open files (`ulimit -n`), or try fewer `--jobs`",
        libc::ENOMEM => "Free some memory, or try fewer `--jobs`",
        _ => "Run `gauntlet doctor`",
    }
}

fn failed_to(action: impl Into<String>) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Io { action: action.into(), source }
}

/// Stops the work that shares it, within a few milliseconds.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    parent: Option<Arc<Cancel>>,
    deadline: Option<Instant>,
}

impl Cancel {
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }

    /// A flag for a part of the work. It is also cancelled with this one, and once `patience` has passed.
    pub fn part(&self, patience: Option<Duration>) -> Self {
        let deadline = patience.map(|patience| Instant::now() + patience);
        Self { flag: Arc::default(), parent: Some(Arc::new(self.clone())), deadline }
    }
}

/// A look at a running process.
struct Sample {
    cpu: Duration,
    memory_bytes: u64,
    threads: u64,
    is_asleep: bool,
}
