//! Projects with several crates, and test code that leans on the student's files.

use super::{failures, grade_each, of, with_files};
use crate::support::Verdict::{Accepted, CompileError, WrongAnswer};
use crate::support::{Workspace, assert_has, assert_verdict};

fn judged(workspace: &Workspace, files: &[(&str, &str)]) -> crate::support::SubmissionResult {
    for (path, text) in files {
        workspace.write(&format!("submissions/ada/clock/{path}"), text);
    }
    workspace.run(&["test", "submissions/ada/clock", "--format", "json"]).only_result()
}

#[test]
fn each_member_of_a_workspace_earns_its_points_apart() {
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2015'\n");
    let starter =
        |name: &str| format!("/// ```\n/// assert_eq!({name}::one(), 1);\n/// ```\npub fn one() -> i32 {{ 0 }}");
    let reads = "extern crate day; #[test] fn reads() { assert_eq!(std::fs::read_to_string(\"one.txt\").unwrap(), day::one().to_string()); }";
    let right = "pub fn one() -> i32 { 1 }";
    let workspace = with_files(
        "editable = ['*/src/**']",
        &[
            ("project/Cargo.toml", "[workspace]\nmembers = ['day', 'night']"),
            ("project/day/Cargo.toml", &manifest("day")),
            ("project/day/src/lib.rs", &starter("day")),
            ("project/day/tests/it.rs", reads),
            ("project/day/one.txt", "1"),
            ("project/night/Cargo.toml", &manifest("night")),
            ("project/night/src/lib.rs", &starter("night")),
            ("reference/day/src/lib.rs", right),
            ("reference/night/src/lib.rs", right),
        ],
    );
    let result =
        judged(&workspace, &[("day/src/lib.rs", right), ("night/src/lib.rs", "pub fn one() -> i32 { \"1\" }")]);
    assert_eq!((failures(&result), result.total), (vec![("night::doc::one", CompileError)], 3));
    assert_has(&result.notes[0], &["submissions/ada/clock/night/src/lib.rs:1: mismatched types"]);
}

#[test]
fn tests_keep_what_they_need_of_the_starter_and_the_student_keeps_what_they_need() {
    let starter = "use std::collections::{HashMap, HashSet};
        #[cfg(test)] #[macro_use] mod checks;
        pub mod face;
        pub fn count() -> usize { todo!() }
        #[cfg(test)] mod tests { use super::*; #[test] fn counts() { same!(count(), HashSet::from([1]).len()); } }";
    let files = [
        ("project/src/lib.rs", starter),
        ("project/src/checks.rs", "macro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) } }"),
        ("project/src/face.rs", "#[test] fn counts() { same!(crate::count(), 1); }"),
        ("reference.rs", "pub mod face; use std::collections::HashSet; pub fn count() -> usize { 1 }"),
    ];
    let traces = "//! Mine.\npub mod face; use std::collections::BTreeMap as HashMap;
        #[cfg(test)] fn trace() { println!(\"counting\") }
        #[cfg(not(test))] fn trace() {}
        pub fn count() -> usize { trace(); HashMap::from([(1, 1)]).len() }";
    let report = grade_each(&with_files("", &files), &[("traces", traces)]);
    assert_verdict(of(&report, "traces"), Accepted, &[]);
    assert_eq!(of(&report, "traces").total, 2);
}

#[test]
fn a_hidden_version_of_an_open_test_counts_and_a_missing_module_costs_only_its_own() {
    let week = |number: i32| {
        format!(
            "use clock::a::*; use clock::b::*;
        #[test] fn doubles() {{ let triple = {number}; assert_eq!(double(triple), 2 * triple); }}
        #[test] fn triples() {{ assert_eq!(triple(1), 3); }}"
        )
    };
    let a = |body: &str| format!("pub mod a {{ pub fn double(n: i32) -> i32 {{ {body} }} }}");
    let reference = a("n + n") + "pub mod b { pub fn triple(n: i32) -> i32 { 3 * n } }";
    let files = [
        ("project/src/lib.rs", ""),
        ("project/tests/it/main.rs", "#[path = \"week_one.rs\"] mod first;"),
        ("project/tests/it/week_one.rs", &week(2)),
        ("hidden/tests/it/week_one.rs", &week(9)),
        ("reference.rs", &reference),
    ];
    let report = grade_each(&with_files("", &files), &[("ada", &a("n * n"))]);
    let lost = vec![("it::first::triples", CompileError), ("it::first::doubles", WrongAnswer)];
    assert_eq!((failures(of(&report, "ada")), of(&report, "ada").total), (lost, 3));
}

#[test]
fn examples_are_read_as_rustdoc_reads_them() {
    let starter = r#"#![doc = include_str!("../README.md")]
///     Prose, evenly indented.
///     ```
///     drop(String::from("fn main() {}"));
///     ```
pub fn drop() {}

/// ```
/// clock::extra();
/// ```
#[cfg(feature = "extra")]
pub fn extra() {}

/// ```compile_fail
/// clock::Door::new().close();
/// ```
/// ```compile_fail
/// #![deny(unused_must_use)]
/// clock::Door;
/// ```
pub struct Door;
"#;
    let right = "#[must_use] pub struct Door; impl Door { pub fn new() -> Self { Door } }";
    let files = [
        ("project/src/lib.rs", starter),
        ("project/README.md", "```\nlet _ = clock::Door;\n```"),
        ("reference.rs", right),
    ];
    let report = grade_each(&with_files("", &files), &[("bare", "pub struct Door;")]);
    let tests: Vec<_> = of(&report, "bare").tests.iter().map(|test| (test.name.as_str(), test.verdict)).collect();
    assert_eq!(
        tests,
        [("doc::lib", Accepted), ("doc::drop", Accepted), ("doc::Door", CompileError), ("doc::Door_2", WrongAnswer)]
    );
}
