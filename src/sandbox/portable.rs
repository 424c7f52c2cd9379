//! Systems other than Linux: limits only.

use std::io;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::{Access, Error, Isolation, Protection, Sample};

pub const MAX_RESIDENT_PER_KIB: u64 = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
pub const LIBRARY_PATH: &str = if cfg!(target_vendor = "apple") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

pub fn protections() -> Vec<Protection> {
    ["Landlock", "seccomp"].map(|name| Protection::new(name, Err("only Linux has it".into()))).into()
}

pub fn check_files(_scratch: &Path, _compiler: &Path, _isolation: Isolation) -> Result<(), Error> {
    Ok(())
}

/// Only a tool's own end is seen here.
pub mod trace {
    pub const WAIT_FLAGS: i32 = 0;

    pub fn awaited(tool: super::Pid) -> i32 {
        tool.as_raw_pid()
    }

    pub fn trace_me() {}

    pub fn resume(_pid: super::Pid, _signal: i32, _is_first: bool) {}
}

pub enum Confinement {}

impl Confinement {
    pub fn for_tool(_access: &Access) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn for_test(_readable: &[PathBuf], _writable: Option<&std::path::Path>, _is_library: bool) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn for_launcher(&self) -> (RawFd, String) {
        match *self {}
    }

    pub fn apply(&self) -> io::Result<()> {
        match *self {}
    }
}

pub fn drop_privileges() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// There is no such call here. An orphan ends at its CPU limit.
pub fn die_with(_parent: Pid) -> io::Result<()> {
    Ok(())
}

pub fn die_when_closed(_pipe: RawFd) -> io::Result<()> {
    Ok(())
}

pub(super) fn waits_on_pipe(_pid: Pid) -> Option<bool> {
    None
}

/// Without samples, the watch falls back on the wall clock and on the figures at the end of the run.
pub(super) fn sample(_pid: Pid) -> Option<Sample> {
    None
}
