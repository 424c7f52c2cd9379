//! Toolchains that a machine may lack.

use std::io::Write;
use std::process::Command;

/// Whether a test can run. If not, it says so, and in CI it fails.
#[track_caller]
pub fn has_tools(tools: &[&str]) -> bool {
    let works = |tool: &&str| Command::new(tool).arg("--version").output().is_ok_and(|output| output.status.success());
    let missing: Vec<_> = tools.iter().copied().filter(|tool| !works(tool)).collect();
    if missing.is_empty() {
        return true;
    }
    let missing = missing.join(", ");
    assert!(std::env::var_os("CI").is_none(), "CI must install {missing}");
    // Written directly, because the harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("left out {test}: it needs {missing}\n").as_bytes()).unwrap();
    false
}
