//! What a package may hold, packed or not.

use super::error::{Error, refusal};
use crate::model::limits::MIB;
use crate::model::names;

const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: u64 = 50_000;
const MAX_BYTES: u64 = 2048 * MIB;

/// How much of the limits on a package has been used.
#[derive(Default)]
pub struct Allowance {
    entries: u64,
    bytes: u64,
}

impl Allowance {
    pub fn count(&mut self, path: &str, bytes: u64) -> Result<(), Error> {
        self.entries += 1;
        self.add_bytes(path, bytes)
    }

    pub fn add_bytes(&mut self, path: &str, bytes: u64) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(bytes);
        let limit = if self.entries > MAX_ENTRIES {
            format!("{} entries", names::grouped(MAX_ENTRIES.into()))
        } else if self.bytes > MAX_BYTES {
            format!("{} MiB", MAX_BYTES / MIB)
        } else {
            return Ok(());
        };
        let cause = format!("the package passes the limit of {limit} here");
        Err(refusal(path, cause, "Leave out what judging does not need"))
    }
}

pub fn check_depth(path: &str, depth: usize) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        let cause = format!("it lies deeper than the limit of {MAX_DEPTH} folders");
        return Err(refusal(format!("{path:.200}"), cause, "Move it up"));
    }
    Ok(())
}

/// What editors and archivers leave behind. A few hidden names have a meaning.
pub fn is_ignored(name: &std::ffi::OsStr) -> bool {
    crate::disk::is_litter(name) && [".timelimit", ".meta", ".docs"].iter().all(|meant| name != *meant)
}
