//! What is wrong with one part of a crate costs only the tests that need that part.

use super::{HOURS, SHOW, STARTER, clock, failures, grade_each, of, with_files};
use crate::support::Verdict::{Accepted, CompileError, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::support::{assert_has, assert_verdict};

#[test]
fn a_fault_in_one_function_costs_only_its_tests() {
    let show = |body: &str| format!("{HOURS}pub fn show(minutes: i32) -> String {{\n{body}\n}}");
    let cases = [
        ("lacks", HOURS.to_owned(), CompileError, "`clock::show`"),
        (
            "mistypes",
            format!("{HOURS}pub fn show(minutes: &str) -> String {{ minutes.into() }}"),
            CompileError,
            "expected `&str`",
        ),
        ("loops", show("loop {}"), TimeLimit, "time limit"),
        ("recurses", show("show(minutes) + \"!\""), RuntimeError, "stack overflow"),
        ("aborts", show("std::process::abort()"), RuntimeError, "aborted"),
        ("hoards", show("String::from_utf8(vec![b'x'; 1 << 29]).unwrap()"), MemoryLimit, "256 MiB"),
        ("panics", show("None::<String>.unwrap()"), RuntimeError, "unwrap on None at submissions/panics/clock.rs:5"),
        ("errs", show("minutes.to_string()"), WrongAnswer, "at tests/open.rs:11: assert_eq!(show(720), \"12:00\");"),
    ];
    let solutions: Vec<_> = cases.iter().map(|(author, code, ..)| (*author, code.as_str())).collect();
    let report = grade_each(&clock(), &solutions);
    for (author, _, verdict, phrase) in cases {
        let result = of(&report, author);
        assert_verdict(result, verdict, &[phrase]);
        assert_eq!(failures(result), [("open::displays_noon", verdict), ("hidden::displays_yesterday", verdict)]);
        assert_eq!(result.score, Some(70.0), "{author}");
    }
    assert_eq!(of(&report, "lacks").notes, ["Hidden tests need `show`, which your code lacks or keeps private."]);
}

#[test]
fn the_terminal_shows_the_test_its_line_and_both_sides() {
    let workspace = clock();
    workspace
        .write("clock.rs", format!("{HOURS}pub fn show(_: i32) -> String {{ println!(\"hello\"); \"12:0\".into() }}"));
    let shown = workspace.run(&["test", "clock.rs"]).exits(1).stdout;
    assert_has(
        &shown,
        &[
            "fn displays_noon() {",
            "- left   + right",
            "1 - \"12:0\"",
            "1 + \"12:00\"",
            "tests/open.rs:11",
            "printed   hello\n",
        ],
    );
}

#[test]
fn an_error_in_the_students_own_code_is_a_compile_error_at_their_line() {
    let broken = format!("{HOURS}pub fn show(minutes: i32) -> String {{ minutes }}");
    let report =
        grade_each(&clock(), &[("broken", &broken), ("right", &format!("{SHOW}{HOURS}")), ("starter", STARTER)]);
    assert_verdict(of(&report, "broken"), CompileError, &["submissions/broken/clock.rs:4"]);
    assert_verdict(of(&report, "right"), Accepted, &[]);
    assert_verdict(of(&report, "starter"), RuntimeError, &["unfinished code"]);
    assert_eq!(["broken", "right", "starter"].map(|author| of(&report, author).score), [0.0, 100.0, 0.0].map(Some));
}

#[test]
fn a_name_that_is_missing_never_comes_to_mean_something_else() {
    let tests = "use clock::{Vec, double};
        use clock::*;
        fn check(number: i32) { assert_eq!(triple(number), 3 * number); }
        #[test] fn pushes() { let mut all = Vec::new(); all.push(1); assert_eq!(all.len(), 1); }
        #[test] fn doubles() { assert_eq!(double(2), 4); }
        #[test] fn triples() { check(2); }";
    let double = "pub fn double(number: i32) -> i32 { 2 * number }";
    let reference = format!("pub use std::vec::Vec; {double} pub fn triple(number: i32) -> i32 {{ 3 * number }}");
    let sending = "const _: fn() = || { fn sends(_: impl Send) {} sends(clock::double) ; sends(clock::triple) };\n#[test] fn builds() {}";
    let files = [
        ("project/src/lib.rs", ""),
        ("project/tests/open.rs", tests),
        ("project/tests/sending.rs", sending),
        ("reference.rs", &reference),
    ];
    let report = grade_each(&with_files("", &files), &[("ada", &format!("{double} pub fn check(_: i32) {{}}"))]);
    let lost = ["open::pushes", "open::triples", "sending::builds"].map(|name| (name, CompileError));
    assert_eq!(failures(of(&report, "ada")), lost);
}

#[test]
fn a_known_mistake_is_named() {
    let workspace = clock();
    let mistake = "[[mistakes]]\nfile = 'mistakes/negative'\nmessage = 'Mind the minus.'\n";
    let manifest = std::fs::read_to_string(workspace.root.join("problems/clock/problem.toml")).unwrap();
    workspace.problem("clock", &(manifest + mistake));
    workspace.write(
        "problems/clock/mistakes/negative/src/lib.rs",
        format!("pub fn hours(m: i32) -> i32 {{ m / 60 % 24 }}\n{SHOW}"),
    );
    let alike = format!("{SHOW}pub fn hours(minutes: i32) -> i32 {{ (minutes % 1440) / 60 }}");
    let report =
        grade_each(&workspace, &[("alike", &alike), ("other", &format!("{SHOW}pub fn hours(_: i32) -> i32 {{ 5 }}"))]);
    assert_eq!(
        ["alike", "other"].map(|author| of(&report, author).diagnosis.as_deref()),
        [Some("Mind the minus."), None]
    );
}

#[test]
fn a_shared_helper_that_does_not_compile_costs_only_its_users() {
    let reference = format!("{HOURS}{SHOW}");
    let files = [
        ("project/src/lib.rs", "pub fn hours(_: i32) -> i32 { unimplemented!() }"),
        (
            "project/tests/common/mod.rs",
            "pub fn noon() -> i32 { clock::hours(720) }\npub fn shown() -> String { clock::show(0) }",
        ),
        ("project/tests/a.rs", "mod common;\n#[test] fn noon() { assert_eq!(common::noon(), 12); }"),
        (
            "project/tests/b.rs",
            "mod common;\n#[test] fn shown() { common::shown(); }\n#[test] #[should_panic] fn divides() { let _ = 1 / clock::hours(0); }",
        ),
        ("reference.rs", &reference),
    ];
    let report = grade_each(&with_files("", &files), &[("half", HOURS), ("starter", files[0].1)]);
    assert_eq!(failures(of(&report, "half")), [("b::shown", CompileError)]);
    assert_eq!(of(&report, "starter").score, Some(0.0));
}
