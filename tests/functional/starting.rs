//! `start`: the starter, whose it is, and the project that an editor reads.

pub mod projects;
mod tracks;

use std::fs;

use crate::support::{DOUBLE, Outcome, Verdict, Workspace, assert_has, assert_verdict, double};

fn read(workspace: &Workspace, path: &str) -> String {
    fs::read_to_string(workspace.root.join(path)).unwrap()
}

fn cargo(workspace: &Workspace, folder: &str, arguments: &[&str]) -> Outcome {
    let mut command = workspace.launch("cargo");
    command.current_dir(workspace.root.join(folder)).env_remove("CARGO_TARGET_DIR").arg("--offline").args(arguments);
    Outcome::of(&mut command)
}

#[test]
fn a_starter_builds_and_is_never_written_over_work() {
    let workspace = Workspace::double();
    assert_has(&workspace.run(&["start", "dou"]).exits(0).stdout, &["Wrote submissions/ada/double.rs"]);
    let untouched = workspace.run(&["test", "--format=json"]).exits(1).only_result();
    assert_verdict(&untouched, Verdict::RuntimeError, &["unfinished code"]);
    assert_eq!(workspace.grade(&[]).unmatched.len(), 0, "the editor's project is nobody's submission");
    for work in ["", "half a thought"] {
        workspace.submit("double", work);
        assert_has(&workspace.run(&["start", "double"]).exits(0).stdout, &["Kept"]);
        assert_eq!(read(&workspace, "submissions/ada/double.rs"), work);
    }
}

#[test]
fn work_under_another_name_is_found() {
    let workspace = Workspace::double();
    workspace.submit("week 1/first", double("n * 2"));
    assert_has(&workspace.run(&["start", "double"]).exits(0).stdout, &["Kept submissions/ada/week 1/first.rs"]);
    assert!(!workspace.root.join("submissions/ada/double.rs").exists());
}

#[test]
fn the_author_is_the_flag_then_the_setting_then_the_login() {
    let workspace = Workspace::double();
    let path = |flags: &[&str]| {
        workspace.run(&[&["start", "double", "--format=json"], flags].concat()).json()["files"][0]["path"].clone()
    };
    assert_eq!(path(&[]), "submissions/ada/double.rs");
    workspace.write(".gauntlet/settings.toml", "author = 'set'");
    assert_eq!(path(&[]), "submissions/set/double.rs");
    assert_eq!(path(&["--author=flag"]), "submissions/flag/double.rs");
    assert_has(&workspace.run(&["start", "double", "--author=../up"]).exits(2).stderr, &["cannot be an author"]);
}

#[test]
fn a_typo_gets_a_suggestion_and_a_shared_prefix_is_not_guessed() {
    let workspace = Workspace::double();
    workspace.problem("doubt", DOUBLE);
    assert_has(&workspace.run(&["start", "duoble"]).exits(2).stderr, &["double"]);
    assert_has(&workspace.run(&["start", "doub"]).exits(2).stderr, &["double", "doubt"]);
    assert!(!workspace.root.join("submissions").exists());
}

#[test]
fn cargo_accepts_every_kind_of_starter_and_finds_a_real_error() {
    let workspace = Workspace::new();
    workspace.run(&["init"]).exits(0);
    workspace.problem("old", &format!("{}[rust]\nedition = 2021", DOUBLE.replace("double", "old")));
    workspace
        .write("problems/old/starter.rs", "//! Old.\n#![allow(unused)]\nfn old(n: i32) -> i32 { let gen = n; gen }");
    workspace
        .submit("pasted", "impl Solution { pub fn minimum_health(_: Vec<i32>, _: i32) -> i64 { 1 } }\nfn main() {}");
    let kinds = ["dungeon-game", "dew-drops", "garden-fountain", "bakery-shelf", "canal-queue", "shelf-labels", "old"];
    workspace.run(&[&["start"], &kinds[..]].concat()).exits(0);
    assert_eq!(read(&workspace, "submissions/Cargo.toml").matches("[[bin]]").count(), kinds.len() + 1);
    cargo(&workspace, "submissions", &["check"]).exits(0);

    let broken = read(&workspace, "submissions/ada/dew-drops.rs").replace("todo!()", "7");
    workspace.submit("dew-drops", broken);
    assert_has(&cargo(&workspace, "submissions", &["check"]).exits(101).stderr, &["mismatched types", "dew-drops.rs"]);
}

#[test]
fn a_students_own_project_is_left_alone() {
    let workspace = Workspace::double();
    workspace.write("submissions/ada/own/Cargo.toml", "[package]\nname = 'own'\nedition = '2024'");
    workspace.write("submissions/ada/own/src/lib.rs", "");
    workspace.run(&["start", "double"]).exits(0);
    cargo(&workspace, "submissions/ada/own", &["metadata", "--format-version=1"]).exits(0);

    workspace.write("submissions/Cargo.toml", "# Mine.");
    workspace.run(&["start", "double"]).exits(0);
    assert_eq!(read(&workspace, "submissions/Cargo.toml"), "# Mine.");
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Workspace::new().run(&["completions", shell]).exits(0).stdout, &["history", "stress"]);
    }
}

#[test]
fn a_pasted_statement_becomes_a_problem_that_examples_alone_do_not_solve() {
    let workspace = Workspace::new();
    let pasted = "1. Total\nAdd them up.\nExample 1:\nInput: xs = [1,2]\nOutput: 3\nConstraints:\n1 <= xs.length <= 9\n\
        0 <= xs[i] <= 109\nThe sum is even.\nimpl Solution {\n    pub fn total(xs: Vec<i32>) -> i64 {\n\n    }\n}\n";
    workspace.write("pasted.txt", pasted);
    let made = workspace.run(&["new", "total", "--from-statement", "pasted.txt"]).exits(0).stdout;
    assert_has(&made, &["did not understand `The sum is even`", "109 as 10^9"]);
    workspace.run(&["start", "total"]).exits(0);
    workspace.submit("total", "impl Solution { pub fn total(xs: Vec<i32>) -> i64 { xs.iter().sum::<i32>().into() } }");
    let result = workspace.run(&["test", "--stress", "--format=json"]).exits(0).only_result();
    assert_eq!((result.score, result.counterexample.map(|found| found.verdict)), (None, Some(Verdict::RuntimeError)));
    assert_eq!(workspace.run(&["list", "--format=json"]).json()["problems"][0]["solved"], false);
}
