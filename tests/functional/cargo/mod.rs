//! Problems that are Cargo projects, graded by their tests.

mod cheats;
mod credit;
mod faults;
mod folders;
mod layouts;
mod shapes;

use crate::support::{Report, SubmissionResult, Verdict, Workspace};

pub const HEAD: &str = "title = 'Clock'\nstatement = 'Tell the time.'\n[cargo]\n";

pub const STARTER: &str = "\
pub fn hours(minutes: i32) -> i32 {
    todo!()
}

pub fn show(minutes: i32) -> String {
    todo!()
}
";

pub const HOURS: &str = "pub fn hours(minutes: i32) -> i32 {\n    minutes.div_euclid(60).rem_euclid(24)\n}\n";
pub const SHOW: &str = "pub fn show(minutes: i32) -> String {\n    format!(\"{:02}:{:02}\", minutes.div_euclid(60).rem_euclid(24), minutes.rem_euclid(60))\n}\n";

const OPEN: &str = r#"use clock::{hours, show};

#[test]
fn noon() {
    assert_eq!(hours(720), 12);
}

#[test]
#[ignore]
fn displays_noon() {
    assert_eq!(show(720), "12:00");
}
"#;

const HIDDEN: &str = r#"use clock::*;

#[test]
fn yesterday() {
    assert_eq!(hours(-31337), 5, "SECRET");
}

#[test]
fn displays_yesterday() {
    assert_eq!(show(-31337), "05:43", "SECRET");
}
"#;

/// Two functions, each with an open and a hidden test. Those of `show` are worth 30 of the 100 points.
pub fn clock() -> Workspace {
    let groups =
        "[[groups]]\nname = 'hours'\nweight = 70\n[[groups]]\nname = 'display'\nweight = 30\ntests = ['*display*']\n";
    let reference = format!("{HOURS}\n{SHOW}");
    with_files(
        groups,
        &[
            ("project/src/lib.rs", STARTER),
            ("project/tests/open.rs", OPEN),
            ("hidden/tests/hidden.rs", HIDDEN),
            ("reference/src/lib.rs", &reference),
        ],
    )
}

/// A problem called `clock`. `keys` go on from its `[cargo]`.
pub fn with_files(keys: &str, files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::with_problem("clock", &format!("{HEAD}{keys}"));
    for (path, text) in files {
        workspace.write(&format!("problems/clock/{path}"), text);
    }
    workspace
}

/// Grades one `clock.rs` for each author.
pub fn grade_each(workspace: &Workspace, solutions: &[(&str, &str)]) -> Report {
    for (author, code) in solutions {
        workspace.write(&format!("submissions/{author}/clock.rs"), code);
    }
    workspace.grade(&[])
}

pub fn of<'a>(report: &'a Report, author: &str) -> &'a SubmissionResult {
    report.results.iter().find(|result| result.author == author).unwrap_or_else(|| panic!("no {author} in {report:#?}"))
}

/// The names of the tests that it fails, with their verdicts.
pub fn failures(result: &SubmissionResult) -> Vec<(&str, Verdict)> {
    assert!(!result.tests.is_empty(), "{result:#?}");
    let failed = result.tests.iter().filter(|test| test.verdict != Verdict::Accepted);
    failed.map(|test| (test.name.as_str(), test.verdict)).collect()
}
