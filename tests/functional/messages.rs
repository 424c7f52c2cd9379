//! Compile errors and panics name their cause, at the student's own line.

use crate::support::{SubmissionResult, Verdict, Workspace, assert_lacks, assert_verdict, double, message};

const EXPECTED: &str = "fn double(n: i32) -> i32";
const GENERATED: [&str; 7] = ["solution.rs", "entry.rs", "supplied.rs", "gauntlet_", "__", "include!", "/rustc/"];

#[track_caller]
fn assert_points_at(result: &SubmissionResult, verdict: Verdict, line: usize, phrases: &[&str]) {
    assert_verdict(result, verdict, &[phrases, &[&format!("submissions/ada/answer.rs:{line}")]].concat());
    assert_eq!(result.marks.first().map(|mark| mark.line), Some(line), "{}", message(result));
    assert_eq!(result.score, Some(0.0));
    assert_lacks(message(result), &GENERATED);
}

#[test]
fn an_outside_crate_is_named() {
    let workspace = Workspace::double();
    for code in ["use rand::Rng;", "extern crate rand;", "fn roll() -> i32 { rand::random() }"] {
        let result = workspace.judge(format!("\n{code}\n{}", double("n * 2")));
        assert_points_at(&result, Verdict::CompileError, 2, &["rand", "outside crates", EXPECTED]);
    }
}

#[test]
fn a_wrong_signature_is_shown_the_right_one() {
    let workspace = Workspace::double();
    for code in [
        "\nfn double(n: i64) -> i32 { 42 }",
        "\nfn double(n: i32) -> i64 { 42 }",
        "\nfn double(n: i32) {}",
        "\nfn double() -> i32 { 42 }",
        "impl Solution {\npub fn double(n: i32, m: i32) -> i32 { 42 } }",
        "impl Double for Solution {\nfn double(n: u8) -> i32 { 42 } }",
        "\nimpl Double for Solution {}",
    ] {
        assert_points_at(&workspace.judge(code), Verdict::CompileError, 2, &[EXPECTED]);
    }
}

#[test]
fn a_missing_function_is_named() {
    let workspace = Workspace::double();
    let judge = |code| workspace.judge_with(code, &["--problem", "double"]);
    assert_verdict(&judge(""), Verdict::CompileError, &["does not define `double`", EXPECTED]);
    let misspelt = judge("\nfn duoble(n: i32) -> i32 { 42 }");
    assert_points_at(&misspelt, Verdict::CompileError, 2, &["should this be `double`?", EXPECTED]);
}

#[test]
fn two_solutions_in_one_file_are_not_guessed_between() {
    let code = format!("struct A; struct B;\nimpl A {{ {EXPECTED} {{ 42 }} }}\nimpl B {{ {EXPECTED} {{ 0 }} }}");
    assert_points_at(&Workspace::double().judge(code), Verdict::CompileError, 2, &["two solutions"]);
}

#[test]
fn broken_syntax_is_located() {
    let workspace = Workspace::double();
    let unclosed = workspace.judge("impl Solution {\n    fn double(n: i32) -> i32 {\n        n * 2\n}\n");
    assert_verdict(
        &unclosed,
        Verdict::CompileError,
        &["unclosed delimiter", "submissions/ada/answer.rs:", "impl Solution {"],
    );
    assert_lacks(message(&unclosed), &GENERATED);
    for unfinished in ["fn helper()", "pub", "struct", "const N: usize = 1"] {
        assert_points_at(&workspace.judge(double("n * 2") + unfinished), Verdict::CompileError, 4, &[]);
    }
}

#[test]
fn a_pasted_minus_sign_brings_no_errors_about_supplied_names() {
    let result = Workspace::double().judge("impl Double for Solution {\nfn double(n: i32) -> i32 { n − 1 } }");
    assert_points_at(&result, Verdict::CompileError, 2, &["unknown start of token"]);
    assert_lacks(message(&result), &["cannot find"]);
}

#[test]
fn a_type_error_keeps_its_line_whatever_the_grader_adds_or_removes() {
    let code = "\u{feff}#![allow(unused)]\r\nuse super::*; // é\r\nmod day { pub fn double(n: i32) -> i32 { n } }\r\n\
        fn other() -> u8 { \"text\" }\r\n";
    assert_points_at(&Workspace::double().judge(code), Verdict::CompileError, 4, &["mismatched types", "fn other()"]);
}

#[test]
fn a_panic_is_named_at_its_line() {
    let workspace = Workspace::double();
    for (body, cause) in [
        ("n * i32::MAX", "integer overflow"),
        ("n / (n - 21)", "division by zero"),
        ("vec![1][n as usize]", "index out of bounds"),
        ("n.checked_sub(i32::MIN).unwrap()", "unwrap on None"),
        ("todo!()", "unfinished code"),
        ("panic!(\"n is {n}\")", "n is 21"),
        ("std::thread::spawn(move || n / (n - 21))\n.join().unwrap()", "division by zero"),
    ] {
        assert_points_at(&workspace.judge(double(body)), Verdict::RuntimeError, 2, &[cause]);
    }
}

#[test]
fn an_overflow_inside_the_standard_library_is_traced_to_the_caller() {
    let workspace = Workspace::double();
    for call in ["xs.iter().sum()", "xs.iter().product()", "xs[1].pow(2)", "(-xs[1] - 1).abs()"] {
        let result = workspace.judge(double(&format!("let xs = std::hint::black_box(vec![n, i32::MAX]);\n{call}")));
        assert_points_at(&result, Verdict::RuntimeError, 3, &["integer overflow"]);
    }
}
