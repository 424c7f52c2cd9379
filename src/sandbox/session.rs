//! The grader's side of a launcher: runs one solution many times, each time in a fresh process.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufRead, PipeReader, Read, Seek, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{Pid, Resource};

use super::inherited::OPEN_FILES;
use super::platform::Confinement;
use super::spawn::{Setup, pipe, spawn};
use super::watch::{Exit, Watch};
use super::{Budget, Cancel, Error, Isolation, Pinned, Run, failed_to};

pub(super) const KEPT_PRINTS: usize = 4 << 10;
/// Reserved memory is free, but its page tables are not.
const ADDRESS_SPACE: u64 = 256 << 30;
const MAX_FILE_BYTES: u64 = 32 << 20;

// The launcher's records. It declares the same numbers.
const STARTED: i64 = 1;
const ENDED: i64 = 2;

/// What each test's process does.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// Loads a library and calls it. `preload` is trusted, loaded once, and supplies what the solution leaves undefined.
    Load { solution: &'a PathBuf, preload: &'a [PathBuf] },
    /// Runs a program, whose stdout is the reply.
    Execute { words: &'a [OsString], readable: &'a [PathBuf] },
    /// Goes on in the interpreter that loaded the launcher.
    Return { readable: &'a [PathBuf] },
}

pub struct Launch<'a> {
    pub task: Task<'a>,
    /// A file of the solution's. If it goes missing, a failure is not the solution's fault.
    pub own_file: &'a Path,
    /// The one folder, if any, in which a test may make files.
    pub writable: Option<&'a Path>,
    /// Where the launcher's own libraries are.
    pub library_path: &'a Path,
    pub scratch: &'a Path,
    pub isolation: Isolation,
    pub stack_bytes: u64,
    /// The most CPU time that any run will be given.
    pub time: Duration,
    /// A pipe to read from, in place of a stored input. Such a session is good for one run.
    pub live_input: Option<&'a PipeReader>,
}

/// A session must stay on the thread that started it: the launcher dies with that thread.
pub struct Session {
    launcher: Child,
    solution: Pinned,
    pub(super) control: UnixStream,
    input: File,
    /// Shares its offset with the tests' stdin.
    stdin: File,
    pub(super) prints: PipeReader,
    pub(super) replies: PipeReader,
    _same_thread: std::marker::PhantomData<*const ()>,
}

impl Session {
    /// `command` starts the launcher, or an interpreter that loads it.
    pub fn start(mut command: Command, launch: &Launch) -> Result<Self, Error> {
        let solution = Pinned::new(launch.own_file)?;
        let (name, readable, rest): (_, _, Vec<&OsStr>) = match launch.task {
            Task::Load { solution, preload } => {
                ("load", std::slice::from_ref(solution), preload.iter().map(AsRef::as_ref).collect())
            }
            Task::Execute { words, readable } => ("execute", readable, words.iter().map(AsRef::as_ref).collect()),
            Task::Return { readable } => ("return", readable, Vec::new()),
        };
        let is_library = matches!(launch.task, Task::Load { .. });
        let mut prepare = || -> io::Result<_> {
            let input = tempfile::NamedTempFile::new_in(launch.scratch)?;
            let stdin = File::open(input.path())?;
            let (prints, stdout) = pipe()?;
            match launch.live_input {
                Some(pipe) => command.stdin(pipe.try_clone()?),
                None => command.stdin(stdin.try_clone()?),
            };
            command.stdout(stdout.try_clone()?).stderr(stdout);
            // Programs may open their input by name, as `/dev/stdin`.
            let readable = [readable, &Vec::from_iter((!is_library).then(|| input.path().to_owned()))].concat();
            let confinement = (launch.isolation == Isolation::Full)
                .then(|| Confinement::for_test(&readable, launch.writable, is_library));
            Ok((input.into_file(), stdin, prints, pipe()?, UnixStream::pair()?, confinement.transpose()?))
        };
        let (input, stdin, prints, (replies, reply), (control, remote), confinement) =
            prepare().map_err(failed_to("prepare a test run"))?;

        let (ruleset, filter) = confinement.as_ref().map_or((-1, String::new()), Confinement::for_launcher);
        let descriptors = [remote.as_raw_fd(), reply.as_raw_fd(), ruleset];
        command.env(super::platform::LIBRARY_PATH, launch.library_path);
        command.arg("--launch").args(descriptors.map(|fd| fd.to_string())).arg(filter);
        command.args([launch.stack_bytes, launch.time.as_secs() + 2].map(|number| number.to_string()));
        command.arg(launch.own_file).arg(name).args(rest);

        // Without the sandbox, files are within reach anyway, and a write to one should not read as a crash.
        let file_bytes = launch.writable.map_or(0, |_| MAX_FILE_BYTES);
        let mut limits = Vec::from_iter(confinement.is_some().then_some((Resource::Fsize, file_bytes)));
        limits.extend(cfg!(target_os = "linux").then_some((Resource::As, ADDRESS_SPACE)));
        limits.push((Resource::Nofile, OPEN_FILES));
        // A library runs on a thread with a stack of its own.
        limits.extend((!is_library).then_some((Resource::Stack, launch.stack_bytes)));
        let kept = descriptors.into_iter().filter(|fd| *fd >= 0).collect();
        let drop_privileges = confinement.is_some();
        let setup = Setup { limits, kept, lifeline: None, confinement: None, drop_privileges, is_traced: false };
        let launcher = spawn(command, setup)?;
        Ok(Self { launcher, solution, control, input, stdin, prints, replies, _same_thread: std::marker::PhantomData })
    }

    /// After an error the session is of no further use.
    pub fn run(&mut self, mut input: &[u8], budget: Budget, cancel: &Cancel) -> Result<(Run, Vec<u8>), Error> {
        let mut reply = Vec::new();
        Ok((self.stream(&mut input, &mut reply, budget, cancel)?, reply))
    }

    pub fn stream(
        &mut self,
        input: &mut dyn BufRead,
        reply: &mut dyn Write,
        budget: Budget,
        cancel: &Cancel,
    ) -> Result<Run, Error> {
        self.store(input).map_err(failed_to("store a test's input"))?;
        let pid = self.fork()?;
        let mut watch = Watch::new(budget, KEPT_PRINTS, &self.prints, Some((&self.replies, reply)));
        watch.until_end(pid, self.control.as_fd(), cancel)?;
        self.collect(watch)
    }

    pub(super) fn fork(&self) -> Result<Pid, Error> {
        (&self.control).write_all(&[1]).map_err(|_| self.failure())?;
        let [pid, ..] = self.receive(STARTED)?;
        i32::try_from(pid).ok().and_then(Pid::from_raw).ok_or_else(|| self.failure())
    }

    /// Waits for the end of the test that was forked.
    pub(super) fn collect(&self, watch: Watch) -> Result<Run, Error> {
        let [status, user, system, max_resident] = self.receive(ENDED)?;
        let micros = |count: i64| Duration::from_micros(count as u64);
        let run = watch.finish(&Exit {
            status: status as i32,
            user: micros(user),
            system: micros(system),
            max_resident: max_resident as u64,
        })?;
        // A program may load more of its files at any time.
        self.solution.check()?;
        Ok(run)
    }

    /// The file is overwritten rather than emptied first, which keeps its pages.
    fn store(&mut self, input: &mut dyn BufRead) -> io::Result<()> {
        let mut length = 0;
        while let piece @ [_, ..] = input.fill_buf()? {
            self.input.write_all_at(piece, length)?;
            let count = piece.len();
            input.consume(count);
            length += count as u64;
        }
        self.input.set_len(length).and_then(|()| self.stdin.rewind())
    }

    fn receive(&self, kind: i64) -> Result<[i64; 4], Error> {
        let mut record = [[0; 8]; 5];
        (&self.control).read_exact(record.as_flattened_mut()).map_err(|_| self.failure())?;
        match record.map(i64::from_ne_bytes) {
            [received, fields @ ..] if received == kind => Ok(fields),
            _ => Err(self.failure()),
        }
    }

    /// The launcher explains itself on the prints pipe, on a line with this prefix. Other text there could be a test's.
    fn failure(&self) -> Error {
        let mut printed = Vec::new();
        let _ = (&self.prints).take(1 << 16).read_to_end(&mut printed); // An empty pipe ends the read with an error.
        let printed = String::from_utf8_lossy(&printed);
        let explains = |line: &&str| {
            line.starts_with("launcher: ")
                || line.starts_with("ModuleNotFoundError")
                || line.contains("error while loading shared libraries")
        };
        let cause = printed.lines().find(explains).unwrap_or("it was killed");
        Error::Launcher(cause.trim_start_matches("launcher: ").into())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.launcher.kill().and_then(|()| self.launcher.wait()); // It may have ended already.
    }
}
