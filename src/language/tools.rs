//! What every build shares: its command, its limits, and telling the machine's faults from the file's.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::Error;
use crate::disk::cache::Cache;
use crate::model::limits::{Limits, MIB};
use crate::sandbox::{Budget, Ending, Exceeded, Run};

const MEMORY_MIB: u64 = 2048;
pub const BINARY_MIB: u64 = 32;

pub fn command(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().env("TMPDIR", folder);
    command
}

pub fn write_files<'a>(
    folder: &Path,
    mut files: impl Iterator<Item = (&'a str, &'a str)>,
    cache: &Cache,
) -> Result<(), Error> {
    Ok(files.try_for_each(|(name, text)| fs::write(folder.join(name), text)).map_err(|error| cache.error(error))?)
}

pub fn build_budget(limits: Limits) -> Budget {
    let time = Duration::from_millis(limits.compile_ms);
    Budget {
        time,
        overtime: Duration::ZERO,
        memory_bytes: MEMORY_MIB * MIB,
        output_bytes: 16 * MIB,
        reply_bytes: BINARY_MIB * MIB,
    }
}

/// The limit that stopped a build, in words.
pub fn limit_passed(failure: &Run, limits: Limits) -> Option<String> {
    let size_limit = || format!("size limit of {BINARY_MIB} MiB");
    match failure.ending {
        Ending::Exceeded(Exceeded::Cpu | Exceeded::Sleep) => Some(format!("time limit of {} ms", limits.compile_ms)),
        Ending::Exceeded(Exceeded::Memory) => Some(format!("memory limit of {MEMORY_MIB} MiB")),
        Ending::Signalled(libc::SIGXFSZ) => Some(size_limit()),
        // A compiler's driver reports this of the program that it started.
        _ => failure.printed.text().contains("File size limit exceeded").then(size_limit),
    }
}

pub fn is_disk_full(output: &str) -> bool {
    ["No space left on device", "Disk quota exceeded"].iter().any(|cause| output.contains(cause))
}

pub fn cannot_work(output: &str, cache: &Cache) -> Error {
    let (output, cache) = (output.trim(), cache.root().display());
    Error::Toolchain(format!(
        "the compiler cannot work here: {output:.1000}. Check that there is disk space in {cache}, then run `gauntlet doctor`"
    ))
}
