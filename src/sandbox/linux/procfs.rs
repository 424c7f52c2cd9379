//! Samples a running process from `/proc`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::sandbox::Sample;

pub fn status() -> Result<String, String> {
    match sample(getpid()) {
        Some(_) => Ok("a process is killed within milliseconds of passing its limit".into()),
        None => Err("/proc cannot be read; mount it".into()),
    }
}

pub(in crate::sandbox) fn sample(pid: Pid) -> Option<Sample> {
    let folder = Path::new("/proc").join(pid.as_raw_pid().to_string());
    let mut stat = Stat::read(&folder)?;
    let ticks = stat.number(14)? + stat.number(15)?;
    let threads = stat.number(20)?;
    // A process that has ended is only waiting for its parent to get a CPU.
    let has_ended = threads <= 1 && stat.0.starts_with(['Z', 'X']);
    let mut is_asleep = stat.is_asleep() && !has_ended;
    if is_asleep && threads > 1 {
        let tasks = fs::read_dir(folder.join("task")).ok()?.filter_map(|task| Stat::read(&task.ok()?.path()));
        for task in tasks {
            // A main thread that has exited reports no memory, while the other threads still do.
            (is_asleep, stat) = (task.is_asleep(), task);
            if !is_asleep {
                break;
            }
        }
    }
    Some(Sample {
        cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        memory_bytes: stat.number(24)? * page_size() as u64,
        threads,
        is_asleep,
    })
}

/// The fields of a `stat` file that follow the process's name, which may hold anything.
struct Stat(String);

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.to_owned()))
    }

    /// `field` counts as `proc_pid_stat(5)` does.
    fn number(&self, field: usize) -> Option<u64> {
        self.0.split(' ').nth(field - 3)?.parse().ok()
    }

    /// Waiting for a CPU or for the disk is the machine's doing, so neither counts.
    fn is_asleep(&self) -> bool {
        !self.0.starts_with(['R', 'D'])
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use rustix::process::{WaitId, WaitIdOptions, waitid};

    use super::*;

    #[test]
    fn a_process_that_has_ended_is_not_asleep() {
        let mut child = Command::new("true").spawn().unwrap();
        let pid = Pid::from_child(&child);
        waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        assert!(!sample(pid).unwrap().is_asleep);
        child.wait().unwrap();
    }
}
