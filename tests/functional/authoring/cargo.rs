//! An instructor's commands on a Cargo problem.

use std::fs;

use super::{lines, warnings_of};
use crate::support::{Verdict, Workspace, assert_has, assert_lacks};

const STARTER: &str = "pub mod sign;\npub fn next(n: i32) -> i32 { todo!(\"{n}\") }\n";
const SOLVED: &str = "pub mod sign;\npub fn next(n: i32) -> i32 { n + 1 }\n";
const MEMBER: &str = "[package]\nname = 'steps'\nedition.workspace = true\n[lints]\nworkspace = true\n";
const SIGN: &str = "pub fn is_debt(n: i32) -> bool {\n    n < 0\n}\npub fn name() -> String { \"debt\".into() }\n";

/// A crate to hand out, and a solved copy with one more test.
fn course() -> Workspace {
    let workspace = Workspace::new();
    for (folder, library) in [("handout", STARTER), ("solved", SOLVED)] {
        workspace.write(&format!("{folder}/Cargo.toml"), MEMBER);
        workspace.write(&format!("{folder}/src/lib.rs"), library);
        workspace.write(&format!("{folder}/tests/open.rs"), "#[test] fn steps_up() { assert_eq!(steps::next(1), 2); }");
        workspace.write(&format!("{folder}/target/debug/junk"), "built");
    }
    workspace.write("Cargo.toml", "[workspace]\npackage.edition = '2021'\nlints.rust.unused = 'allow'\n");
    workspace.write("handout/README.md", "\u{feff}Count \"up\".\r\n");
    workspace.write("handout/src/sign.rs", "");
    workspace.write(
        "solved/src/sign.rs",
        format!("{SIGN}#[cfg(test)] mod tests {{ #[test] fn inner() {{ assert!(!super::is_debt(777)); }} }}"),
    );
    workspace.write("solved/tests/secret.rs", "#[test] fn owes() { assert!(steps::sign::is_debt(-777)); }");
    workspace
}

#[test]
fn the_sample_works_as_it_stands_and_faults_are_found() {
    let workspace = Workspace::new();
    workspace.run(&["new", "2-words", "--cargo"]).exits(0);
    assert_eq!(warnings_of(&workspace), "");
    assert_has(&workspace.run(&["publish", "out"]).exits(2).stderr, &["draft"]);
    assert_has(&workspace.run(&["tests", "2-words"]).exits(0).stdout, &["2 open tests · 3 hidden tests", "longest"]);
    assert_has(&workspace.run(&["tests", "2-words", "1"]).exits(0).stdout, &["count(\"one two three\")"]);

    let solved = fs::read(workspace.root.join("problems/2-words/reference/src/lib.rs")).unwrap();
    workspace.write("problems/2-words/project/src/lib.rs", &solved);
    workspace.write("problems/2-words/mistakes/last-of-a-tie/src/lib.rs", &solved);
    let manifest = fs::read_to_string(workspace.root.join("problems/2-words/problem.toml")).unwrap();
    workspace.problem("2-words", &manifest.replace("[\"*longest*\"]", "[\"*longest*\", \"*shortest*\"]"));
    let report = workspace.run(&["verify", "--format=json"]).exits(1).json()["problems"][0].take();
    assert_has(&lines(&report["faults"]), &["the starter passes every test", "mistakes/last-of-a-tie gets accepted"]);
    assert_has(&lines(&report["warnings"]), &["`*shortest*`"]);
}

#[test]
fn a_crate_becomes_a_problem_that_is_hardened_and_published() {
    let workspace = course();
    workspace.run(&["new", "steps", "--cargo", "handout", "--solution", "solved"]).exits(0);
    assert!(!workspace.root.join("problems/steps/project/target").exists());
    assert_eq!(warnings_of(&workspace), "");
    assert_has(&workspace.run(&["show", "steps"]).exits(0).stdout, &["Count \"up\"."]);

    assert_has(&workspace.run(&["tests", "steps"]).exits(0).stdout, &["2 hidden tests", "sign::tests::inner"]);

    let hardened = workspace.run(&["harden", "steps"]).exits(0).stdout;
    assert_has(
        &hardened,
        &["reference/src/sign.rs:2:7: `<` becomes `<=`", "n < 0", "4:5: `name` returns a default value"],
    );
    assert_lacks(&hardened, &["`+` becomes", "`next` returns", "`<` becomes `>`"]);

    // A test that was open in an earlier copy must not stay there.
    let once_open = workspace.write("problems/steps/project/tests/early.rs", "#[test] fn early() { let _ = 777; }");
    workspace.run(&["publish", "out"]).exits(0);
    fs::rename(once_open, workspace.root.join("problems/steps/hidden/tests/early.rs")).unwrap();
    workspace.run(&["publish", "out"]).exits(0);
    let files = walkdir::WalkDir::new(workspace.root.join("out")).into_iter().flatten();
    let everything: String = files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    assert_has(&everything, &["steps_up", "todo!"]);
    assert_lacks(&everything, &["777", "owes", "n + 1", "n < 0"]);

    for (library, verdict) in [(SOLVED, Verdict::Accepted), (STARTER, Verdict::RuntimeError)] {
        workspace.write("out/submissions/ada/steps/src/lib.rs", library);
        let result = workspace.run(&["-C", "out", "test", "steps", "--format=json"]).only_result();
        assert_eq!((result.verdict, result.total, result.score), (verdict, 1, None), "{:?}", result.message);
    }
}

#[test]
fn what_is_no_crate_makes_no_problem() {
    let workspace = course();
    workspace.write("term/Cargo.toml", "[workspace]\nmembers = ['week1']\n");
    workspace.write("week2/Cargo.toml", "[package]\nname = 'week2'\n[dependencies]\nsteps.path = '../handout'\n");
    for (arguments, cause) in [
        (&["nowhere"][..], "cannot read nowhere"),
        (&["handout/src"], "Cargo.toml is missing"),
        (&["week2"], "`steps`, which lies outside"),
        (&["term"], "one of its crates"),
        (&["handout", "--solution", "term"], "none of the crate's files"),
        (&["--solution", "solved"], "after --cargo"),
    ] {
        assert_has(&workspace.run(&[&["new", "steps", "--cargo"], arguments].concat()).exits(2).stderr, &[cause]);
    }
    assert!(!workspace.root.join("problems").exists());
}
