//! Problems without a signature: their tests, the default comparison, and the commands around them.

use super::{ECHO, TWICE, TWICE_IN_PYTHON, can_judge, judge, streams};
use crate::support::{Verdict, Workspace, assert_has, assert_lacks, assert_verdict};

fn with_pairs(manifest: &str, pairs: &[(&str, &str, &str)]) -> Workspace {
    let workspace = Workspace::with_problem("echo", manifest);
    for (stem, input, answer) in pairs {
        workspace.write(&format!("problems/echo/data/{stem}.in"), input);
        workspace.write(&format!("problems/echo/data/{stem}.ans"), answer);
    }
    workspace.submit("echo", ECHO);
    workspace
}

#[test]
fn each_flag_decides_as_icpc_does() {
    let rows = [
        ("", " yes\n\n1", "YES 1\n", true),
        ("", "1.0", "1", false),
        ("", "1 2", "1", false),
        ("", "", "1", false),
        ("case_sensitive", "yes", "YES", false),
        ("space_change_sensitive", "a  b", "a b", false),
        ("space_change_sensitive", "A b", "a b", true),
        ("float_tolerance 1e-3", "1000.5 0.0005", "1000 0", true),
        ("float_tolerance 1e-3", "nan", "1", false),
        ("float_absolute_tolerance 1e-3", "1000.5", "1000", false),
        ("float_relative_tolerance 1e-3", "0.0005", "0", false),
    ];
    let tables = rows.map(|(flags, given, right, _)| {
        format!("[[examples]]\nflags = {flags:?}\ninput = {given:?}\noutput = {right:?}\n")
    });
    let result = judge(&with_pairs(&streams(&tables.concat(), &[]), &[]), "echo.rs", ECHO);
    assert_eq!(
        Vec::from_iter(result.tests.iter().map(|test| test.verdict == Verdict::Accepted)),
        rows.map(|row| row.3)
    );
}

#[test]
fn files_saved_on_windows_read_alike() {
    let (long, manifest) = ("ab\n".repeat(10_000), streams("[compare]\nflags = 'space_change_sensitive'", &[]));
    let windows = format!("\u{feff}{}", long.replace('\n', "\r\n"));
    let pairs = [("sample/1", "a\r\n", "\u{feff}a\n"), ("secret/1", &windows, &long), ("secret/2", &long, &windows)];
    let result = judge(&with_pairs(&manifest.replace('\n', "\r\n"), &pairs), "echo.rs", ECHO);
    assert_eq!((result.passed, result.total), (3, 3));
}

#[test]
fn no_secret_test_is_silently_left_out() {
    let pairs = [("sample/1", "a", "a"), ("secret/1", "b", "b"), ("secret/hard/1", "marzipan", "nougat")];
    let workspace = with_pairs(&streams("", &[]), &pairs);
    let tested = workspace.run(&["test", "--format=json"]).exits(1);
    assert_eq!(tested.only_result().score, Some(66.66));
    assert_lacks(&tested.stdout, &["marzipan", "nougat"]);
    workspace.problem("echo", &streams("[[tests]]\nfolder = 'data/secret'", &[]));
    assert_has(&workspace.run(&["verify"]).stdout, &["data/secret/hard/1.in is not a test"]);
}

#[test]
fn a_failure_shows_the_lines_that_differ() {
    let workspace = with_pairs(&streams("", &[("one\ntwo\nfour\n", "one\ntwo\nthree")]), &[]);
    let shown = workspace.run(&["test"]).exits(1).stdout;
    assert_has(&shown, &["- three\n", "+ four\n", "on line 3"]);
}

#[test]
fn a_huge_output_is_compared_to_its_end() {
    let body = format!("{}\n", "7".repeat(999)).repeat(20_000);
    let pairs = [("sample/1", "a", "a"), ("secret/1", &format!("{body}left\n"), &format!("{body}right\n"))];
    let workspace = with_pairs(&streams("", &[]), &pairs);
    let refused = workspace.run(&["grade", "--format=json"]).exits(3).only_result();
    assert_eq!(refused.score, None);
    assert_has(&workspace.run(&["verify"]).exits(1).stdout, &["output_mib"]);
    workspace.problem("echo", &streams("[limits]\noutput_mib = 32\ntime_ms = 30000", &[]));
    let revealed = workspace.run(&["test", "--reveal", "--format=json"]);
    assert_verdict(&revealed.only_result(), Verdict::WrongAnswer, &["line 20001", "\"right\" but got \"left\""]);
    assert!(revealed.stdout.len() < 100_000);
}

#[test]
fn own_input_is_answered_by_the_reference() {
    let workspace = with_pairs(&streams("", &[("a", "a")]), &[]);
    workspace.reference("echo", ECHO);
    workspace.run(&["test", "echo", "--input", "b c"]).exits(0);
    workspace.submit("echo", "fn main() { println!(\"a\") }");
    assert_has(&workspace.run(&["test", "echo", "--input", "b c"]).exits(1).stdout, &["- b c", "+ a"]);
}

#[test]
fn a_problem_can_restrict_its_languages() {
    let workspace = Workspace::with_problem("twice", &format!("languages = ['rust']\n{TWICE}"));
    assert_verdict(&judge(&workspace, "twice.py", TWICE_IN_PYTHON), Verdict::CompileError, &["takes only `rust`"]);
    assert_has(&workspace.run(&["test", "--input", "21"]).exits(1).stdout, &["takes only `rust`"]);
    workspace.problem("twice", &format!("languages = ['pyton']\n{TWICE}"));
    assert_verdict(&judge(&workspace, "twice.py", TWICE_IN_PYTHON), Verdict::JudgeError, &["`python`"]);
    workspace.run(&["verify"]).exits(1);
}

#[test]
fn the_students_copy_has_the_samples_and_the_languages() {
    let workspace =
        with_pairs(&streams("", &[]), &[("sample/1", "a 'b'\n", "A 'B'\n"), ("secret/1", "nougat", "nougat")]);
    workspace.write("languages.toml", "[rust]\ntime_factor = 7");
    workspace.run(&["publish", "copy"]).exits(0);
    assert_has(&workspace.run(&["-C", "copy", "show", "echo"]).exits(0).stdout, &["a 'b'", "A 'B'"]);
    workspace.write("copy/submissions/ada/echo.rs", ECHO);
    let result = workspace.run(&["-C", "copy", "test", "--format=json"]).exits(0).only_result();
    assert_eq!((result.total, result.time_limit_ms), (1, Some(7000)));
}

#[test]
fn a_class_may_mix_languages() {
    if !(can_judge("py") && can_judge("c")) {
        return;
    }
    let workspace = Workspace::with_problem("twice", TWICE);
    workspace.write("submissions/ada/twice.py", TWICE_IN_PYTHON);
    workspace.write("submissions/bob/twice.c", "#include <stdio.h>\nint main() { puts(\"42\"); }");
    workspace.write("submissions/cy/twice.rs", ECHO);
    let mut scores =
        Vec::from_iter(workspace.grade(&[]).results.into_iter().map(|result| (result.author, result.score)));
    scores.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(Vec::from_iter(scores.into_iter().map(|(_, score)| score)), [Some(100.0), Some(100.0), Some(0.0)]);
}

#[test]
fn a_program_may_open_its_input_by_name() {
    let workspace = with_pairs(&streams("", &[]), &[("sample/1", "long\n", "long\n"), ("secret/1", "b\n", "b\n")]);
    let by_name = r#"fn main() { print!("{}", std::fs::read_to_string("/dev/stdin").unwrap()); }"#;
    let result = judge(&workspace, "echo.rs", by_name);
    assert_eq!((result.passed, result.total), (2, 2));
}
