//! A Cargo problem, as a student meets it in the terminal.

use super::{cargo, read};
use crate::cargo::with_files;
use crate::support::{Outcome, Verdict, Workspace, assert_has, assert_lacks};

pub const FOLDER: &str = "submissions/ada/clock";
pub const FACE: &str = "submissions/ada/clock/src/face.rs";
pub const STARTER: &str = "pub fn hours(minutes: i32) -> i32 {\n    todo!(\"{minutes}\")\n}\n";

pub fn face(body: &str) -> String {
    format!("pub fn hours(minutes: i32) -> i32 {{\n    {body}\n}}\n")
}

/// The work is in a module, and not in the main file.
pub fn clock() -> Workspace {
    let files = [
        ("project/src/lib.rs", "pub mod face;\n"),
        ("project/src/face.rs", STARTER),
        ("project/tests/open.rs", "#[test]\nfn noon() {\n    assert_eq!(clock::face::hours(720), 12);\n}\n"),
        ("hidden/tests/hidden.rs", "#[test]\nfn late() { assert_eq!(clock::face::hours(1500), 1, \"SECRET\") }\n"),
        ("reference/src/face.rs", &face("minutes / 60 % 24")),
    ];
    with_files("", &files)
}

#[test]
fn start_writes_a_project_that_cargo_and_the_grader_both_test() {
    let workspace = clock();
    let shown = workspace.run(&["show", "clock"]).exits(0).stdout;
    assert_has(&shown, &["src/face.rs", "tests/open.rs"]);
    assert_lacks(&shown, &["hidden.rs"]);
    // The editor's project for other problems lies above this one.
    workspace.problem("double", crate::support::DOUBLE);
    assert_has(&workspace.run(&["start", "clock", "double"]).exits(0).stdout, &["Wrote submissions/ada/clock\n"]);
    assert!(!workspace.root.join(FOLDER).join("tests/hidden.rs").exists());
    workspace.write(FACE, face("minutes / (minutes - 720)"));
    let failed = workspace.run(&["test", "clock"]).exits(1).stdout;
    assert_has(&failed, &["src/face.rs:2", "line 2    minutes / (minutes - 720)"]);

    workspace.write(FACE, face("minutes / 60 % 24"));
    assert_has(&workspace.run(&["start", "clock"]).exits(0).stdout, &["Kept"]);
    assert_has(&cargo(&workspace, FOLDER, &["test"]).exits(0).stdout, &["test noon ... ok"]);
    std::fs::rename(workspace.root.join(FOLDER), workspace.root.join("my clone")).unwrap();
    for (place, target) in [("my clone/src", None), ("", Some("my clone")), ("my clone", Some("tests/open.rs"))] {
        let mut command = workspace.command(&["test", "--format=json"]);
        let result = Outcome::of(command.args(target).current_dir(workspace.root.join(place))).only_result();
        assert_eq!((result.verdict, result.total), (Verdict::Accepted, 2), "{place} {target:?}");
    }
    let first = workspace.run(&["history", "--source=1", "--file=src/face.rs"]).exits(0).stdout;
    assert_eq!(first, face("minutes / (minutes - 720)"));
    assert_has(&workspace.run(&["history", "--source=1"]).exits(0).stdout, &["src/face.rs", "pub mod face;", "720"]);
}

#[test]
fn a_timed_test_sets_aside_each_changed_file_and_keeps_the_students_tests() {
    let workspace = clock();
    workspace.run(&["start", "clock"]).exits(0);
    let work = [("src/face.rs", "mod more;"), ("src/face/more.rs", "// More.")];
    for (name, text) in work.into_iter().chain([("tests/mine.rs", "// Mine.")]) {
        workspace.write(&format!("{FOLDER}/{name}"), text);
    }
    let started = workspace.run(&["start", "clock", "--timed", "--minutes=9", "--format=json"]).exits(0).json();
    let kept = started["set_aside"].as_array().unwrap().iter().map(|one| read(&workspace, one["to"].as_str().unwrap()));
    assert_eq!(Vec::from_iter(kept), ["// More.", "mod more;"]);
    assert_eq!(read(&workspace, FACE), STARTER);
    assert_eq!(read(&workspace, &format!("{FOLDER}/tests/mine.rs")), "// Mine.");
    assert!(!workspace.root.join(FOLDER).join("src/face/more.rs").exists());
}
