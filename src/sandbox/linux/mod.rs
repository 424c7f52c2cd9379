//! Isolation on Linux: Landlock for files, seccomp for everything else, and no capabilities.

mod files;
mod procfs;
mod syscalls;
pub mod trace;

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal, getppid, set_parent_process_death_signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

use super::{Access, Protection};

pub use files::check_files;
pub(super) use procfs::{sample, waits_on_pipe};

pub const MAX_RESIDENT_PER_KIB: u64 = 1;
pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

pub fn protections() -> Vec<Protection> {
    vec![
        Protection::new("Landlock", files::status()),
        Protection::new("seccomp", syscalls::status()),
        Protection::new("memory watch", procfs::status()),
    ]
}

pub struct Confinement {
    ruleset: OwnedFd,
    filter: BpfProgram,
}

impl Confinement {
    pub fn for_tool(access: &Access) -> io::Result<Self> {
        let ruleset = files::ruleset(access.readable, Some(access.writable))?;
        Ok(Self { ruleset, filter: syscalls::for_tool(access.may_spawn)? })
    }

    /// A library can read only itself. A program also reads its language's files, which takes more calls.
    pub fn for_test(readable: &[PathBuf], writable: Option<&Path>, is_library: bool) -> io::Result<Self> {
        let filter = if is_library { syscalls::for_library() } else { syscalls::for_program(writable.is_some()) }?;
        Ok(Self { ruleset: files::ruleset(readable, writable)?, filter })
    }

    /// The ruleset's descriptor and the filter's instructions, for the launcher to apply.
    pub fn for_launcher(&self) -> (RawFd, String) {
        let packed = self.filter.iter().map(|step| {
            let word =
                u64::from(step.code) | u64::from(step.jt) << 16 | u64::from(step.jf) << 24 | u64::from(step.k) << 32;
            format!("{word},")
        });
        (self.ruleset.as_raw_fd(), packed.collect())
    }

    /// Confines the calling process. It is safe between fork and exec.
    pub fn apply(&self) -> io::Result<()> {
        files::restrict_thread(&self.ruleset)?;
        seccompiler::apply_filter(&self.filter).map_err(|_| io::Error::last_os_error())
    }
}

/// Gives up capabilities for good, and any descriptor that the grader itself inherited.
pub fn drop_privileges() -> io::Result<()> {
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // Without this, root would regain its capabilities at exec.
    set_no_new_privs(true)?;
    // SAFETY: this call takes only integers, and closes nothing before exec.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

pub fn die_with(parent: Pid) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

/// The parent-death signal does not reach grandchildren, but a pipe can signal a whole group.
pub fn die_when_closed(pipe: RawFd) -> io::Result<()> {
    const F_SETSIG: libc::c_int = 10;
    let own_group = -rustix::process::getpid().as_raw_pid();
    for (command, value) in [(libc::F_SETOWN, own_group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)] {
        // SAFETY: these commands take only integers.
        if unsafe { libc::fcntl(pipe, command, value) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}
