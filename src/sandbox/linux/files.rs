//! Which files a process may touch, enforced by Landlock.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, path_beneath_rules};

/// Later versions add rights over the network and signals, which the seccomp filter denies anyway.
const WANTED: ABI = ABI::V3;

pub fn status() -> Result<String, String> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    match unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) } {
        version @ 1.. => Ok(format!("version {version}; a build reads only the toolchain, a test only itself")),
        _ => {
            Err(format!("this kernel does not offer it ({}); it needs Linux 5.13 or later", io::Error::last_os_error()))
        }
    }
}

pub fn ruleset(readable: &[PathBuf], writable: Option<&Path>) -> io::Result<OwnedFd> {
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let write = AccessFs::from_all(WANTED) & !AccessFs::Execute;
        let ruleset = Ruleset::default().handle_access(AccessFs::from_all(WANTED))?.create()?;
        let ruleset = ruleset.add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?;
        Ok(ruleset.add_rules(path_beneath_rules(writable, write))?.into())
    };
    // Where the kernel lacks Landlock, the crate gives no descriptor rather than an error.
    build().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("Landlock is not available"))
}
