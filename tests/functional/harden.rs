//! `harden` finds the tests that a weak problem lacks, and adds them without disturbing the file.

use serde_json::Value;

use crate::support::{Verdict, Workspace, assert_has, assert_lacks, assert_verdict};

const HEAD: &str = "# Week 3\ntitle   =   'Cap'  # short\nstatement = 'Cap it.'\nsignature = 'fn cap(n: i32) -> i32'\n";
const TABLES: &str = "\n[constraints]\n  n = { values = '-20..=20' }\n\n# Shown\n[[examples]]\ninput = { n = 3 }\n";
const MISTAKE: &str = "[[mistakes]]\nfile = 'mistakes/slip.rs'\n";

fn cap(body: &str) -> String {
    format!("fn cap(n: i32) -> i32 {{ {body} }}\n")
}

fn weak(manifest: &str) -> Workspace {
    let workspace = Workspace::with_problem("cap", manifest);
    workspace.reference("cap", &cap("n.min(10)"));
    workspace
}

fn saved(workspace: &Workspace) -> String {
    std::fs::read_to_string(workspace.root.join("problems/cap/problem.toml")).unwrap()
}

fn harden(workspace: &Workspace, flags: &[&str]) -> Value {
    workspace.run(&[&["harden", "cap", "--format=json"], flags].concat()).exits(0).json()
}

#[track_caller]
fn fate<'a>(report: &'a Value, file: &str) -> &'a str {
    let is_named = |suspect: &&Value| suspect["name"].as_str().unwrap().ends_with(file);
    report["suspects"].as_array().unwrap().iter().find(is_named).unwrap()["fate"].as_str().unwrap()
}

#[test]
fn without_write_it_only_prints_the_share_and_the_tests() {
    let workspace = weak(&format!("{HEAD}{TABLES}"));
    let page = workspace.run(&["harden", "cap"]).exits(0).stdout;
    assert_has(&page, &["The tests catch", "(100%)", "[[tests]]", "input = { n = 11 }", "--write"]);
    assert_eq!(saved(&workspace), format!("{HEAD}{TABLES}"));
}

#[test]
fn what_it_writes_verifies_and_rejects_the_survivor() {
    let original = format!("\u{feff}{HEAD}{TABLES}{MISTAKE}# The end").replace('\n', "\r\n");
    let (workspace, slip) = (weak(&original), cap("if n == -7 { 0 } else { n.min(10) }"));
    workspace.write("problems/cap/mistakes/slip.rs", &slip);
    workspace.run(&["verify"]).exits(1);

    assert_eq!(fate(&harden(&workspace, &["--write"]), "slip.rs"), "exposed");
    let written = saved(&workspace);
    assert_has(written.strip_prefix(&original).unwrap(), &["input = { n = -7 }\r\noutput = -7\r\n", "[[generate]]"]);
    assert_lacks(&written.replace("\r\n", ""), &["\n", "\r"]);
    workspace.run(&["verify"]).exits(0);
    assert_verdict(&workspace.judge(slip), Verdict::WrongAnswer, &[]);

    assert_eq!(harden(&workspace, &["--write"])["written"], false);
    assert_eq!(saved(&workspace), written);
}

#[test]
fn inline_arrays_stay_inline() {
    let arrays = "tests = [\n  { input = { n = 0 } }, # zero\n]\ngenerate = []\n";
    let workspace = weak(&format!("{HEAD}{arrays}{TABLES}"));
    harden(&workspace, &["--write"]);
    let written = saved(&workspace);
    let arrays = written.strip_prefix(HEAD).unwrap().strip_suffix(TABLES).unwrap();
    assert_has(arrays, &["tests = [\n  { input = { n = 0 } }, # zero\n  { name = \"hardened 1\", ", " },\n]\n"]);
    assert_has(arrays, &["generate = [{ name = \"varied\", count = 30, seed = 1 }]\n"]);
    workspace.run(&["verify"]).exits(0);
}

#[test]
fn accepted_submissions_that_are_wrong_crash_or_hang_are_exposed() {
    let workspace = weak(&format!("{HEAD}{TABLES}[limits]\ntime_ms = 100\n"));
    let faulty = [
        ("wrong", "if n == -5 { 0 } else { n.min(10) }", Verdict::WrongAnswer),
        ("crash", "if n == -6 { std::process::abort() } n.min(10)", Verdict::RuntimeError),
        ("hang", "while std::hint::black_box(n) == -7 {} n.min(10)", Verdict::TimeLimit),
    ];
    faulty.iter().for_each(|(name, body, _)| workspace.submit(name, cap(body)));
    workspace.submit("right", cap("if n > 10 { 10 } else { n }"));
    workspace.submit("rejected", cap("0"));

    let report = harden(&workspace, &["--against", "submissions", "--write"]);
    let fates = ["wrong.rs", "crash.rs", "hang.rs", "right.rs", "rejected.rs"].map(|file| fate(&report, file));
    assert_eq!(fates, ["exposed", "exposed", "exposed", "possibly_equivalent", "caught"]);
    for (_, body, verdict) in faulty {
        assert_verdict(&workspace.judge(cap(body)), verdict, &[]);
    }
}

#[test]
fn an_equivalent_mutant_is_no_fault() {
    let workspace = weak(&format!("{HEAD}{TABLES}"));
    workspace.reference("cap", &cap("if n > 10 { 10 } else { n }"));
    assert_has(&workspace.run(&["harden", "cap"]).exits(0).stdout, &["Possibly equivalent", ">="]);
}
