//! Toolchains that a machine may lack.

use std::io::Write;
use std::process::Command;

/// Whether a test can run.
#[track_caller]
pub fn has_tools(tools: &[&str]) -> bool {
    let works = |tool: &&str| Command::new(tool).arg("--version").output().is_ok_and(|output| output.status.success());
    let missing: Vec<_> = tools.iter().copied().filter(|tool| !works(tool)).collect();
    if !missing.is_empty() {
        leave_out(&missing.join(", "));
    }
    missing.is_empty()
}

/// Says that this test cannot run here. In CI that is a failure.
#[track_caller]
pub fn leave_out(needs: &str) {
    assert!(std::env::var_os("CI").is_none_or(|set| set.is_empty()), "CI needs {needs}");
    // Written directly, because the harness hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("LEFT OUT: {test} needs {needs}\n").as_bytes()).unwrap();
}
