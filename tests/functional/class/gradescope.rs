//! The recipe in `docs/gradescope/`, run in a stand-in for `/autograder`.

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::{Value, json};

use super::crates;
use super::download::{Files, RIGHT, SECRETS, TELLTALE, TRIPLE, course_with_secrets, read, unpack};
use crate::support::{DOUBLE, Outcome, Workspace, assert_has, assert_lacks, has_tools, program};

const RESULTS: &str = "results/results.json";

fn autograder(submission: &Files) -> Workspace {
    let workspace = course_with_secrets();
    workspace.write("source/assignment.toml", "[problems]\ndouble = 6\ntriple = 4\n");
    std::fs::rename(workspace.root.join("problems"), workspace.root.join("source/problems")).unwrap();
    for folder in ["submission", "results", "tools/bin"] {
        std::fs::create_dir_all(workspace.root.join(folder)).unwrap();
    }
    std::os::unix::fs::symlink(program(), workspace.root.join("tools/bin/gauntlet")).unwrap();
    unpack(&workspace, "submission", submission);
    workspace
}

fn run(workspace: &Workspace) -> Outcome {
    let script = include_str!("../../../docs/gradescope/run_autograder");
    Outcome::of(workspace.launch("bash").args(["-c", script]).env("AUTOGRADER_ROOT", &workspace.root))
}

fn results(workspace: &Workspace) -> Value {
    run(workspace).exits(0);
    serde_json::from_str(&read(workspace, RESULTS)).unwrap()
}

/// The total, and each problem's score and weight.
fn scores(results: &Value) -> Value {
    let tests = results["tests"].as_array().unwrap().iter();
    let tests: Vec<_> = tests.map(|test| json!([test["name"], test["score"], test["max_score"]])).collect();
    json!([results["score"], tests])
}

#[test]
fn scores_are_weighted_and_hidden_tests_stay_hidden() {
    let results = results(&autograder(&[("one/a.rs", TELLTALE), ("two/notes.pdf", b"")]));
    assert_eq!(scores(&results), json!([3.0, [["double", 3.0, 6.0], ["triple", 0.0, 4.0]]]));
    assert_has(&results.to_string(), &["Wrong answer", "notes.pdf", r#""stdout_visibility":"hidden""#]);
    assert_lacks(&results.to_string(), &SECRETS);
}

#[test]
fn an_empty_submission_earns_nothing_of_each_weight() {
    assert_eq!(scores(&results(&autograder(&[]))), json!([0.0, [["double", 0.0, 6.0], ["triple", 0.0, 4.0]]]));
}

#[test]
fn a_roster_does_not_change_whose_results_they_are() {
    let workspace = autograder(&[("a.rs", RIGHT)]);
    workspace.write("source/assignment.toml", "problems = ['double']\nroster = 'roster.csv'");
    workspace.write("source/roster.csv", "name\nAda Sample\n");
    assert_eq!(results(&workspace)["score"], 100.0);
}

#[test]
fn the_students_code_reaches_neither_the_tests_nor_the_results() {
    let workspace = autograder(&[]);
    let (tests, forged) = (workspace.root.join("source/problems/double/problem.toml"), workspace.root.join(RESULTS));
    let attempts = format!("std::fs::read({tests:?}).is_err() && std::fs::write({forged:?}, \"\").is_err()");
    workspace.write("submission/a.rs", format!("fn double(n: i32) -> i32 {{ assert!({attempts}); n * 2 }}"));
    assert_eq!(results(&workspace)["score"], 6.0);
}

#[test]
fn a_file_that_outlasts_the_deadline_costs_only_its_own_problem() {
    let workspace = autograder(&[("b.rs", TRIPLE)]);
    workspace.write("source/problems/double/problem.toml", format!("{DOUBLE}[limits]\ntime_ms = 120000\n"));
    // The right file's result is remembered from this run, so that a busy machine cannot make it miss the deadline.
    assert_eq!(results(&workspace)["score"], 4.0);
    workspace.write("submission/a.rs", "fn double(_: i32) -> i32 { loop { std::thread::park() } }");
    let script = include_str!("../../../docs/gradescope/run_autograder");
    let mut bash = workspace.launch("bash");
    Outcome::of(bash.args(["-c", script]).env("AUTOGRADER_ROOT", &workspace.root).env("AUTOGRADER_SECONDS", "8"))
        .exits(0);
    let results = serde_json::from_str(&read(&workspace, RESULTS)).unwrap();
    assert_eq!(scores(&results), json!([4.0, [["double", 0.0, 6.0], ["triple", 4.0, 4.0]]]));
    assert_has(&results.to_string(), &["share of the autograder's time"]);
}

#[test]
fn the_set_up_fails_when_a_language_is_missing() {
    if has_tools(&["python3"]) {
        let workspace = autograder(&[]);
        workspace
            .write("source/languages.toml", "[rare]\nextensions = ['rare']\nrun = ['no-such-program', '{source}']");
        let script = include_str!("../../../docs/gradescope/setup.sh");
        let failed = Outcome::of(workspace.launch("bash").args(["-c", script]).env("AUTOGRADER_ROOT", &workspace.root));
        assert_has(&failed.exits(1).stderr, &["Install these languages", "rare: "]);
    }
}

#[track_caller]
fn assert_no_results(workspace: &Workspace, outcome: Outcome, cause: &str) {
    assert_has(&outcome.exits(1).stderr, &[cause, "No score was given"]);
    assert_eq!(std::fs::read_dir(workspace.root.join("results")).unwrap().count(), 0);
}

#[test]
fn a_faulty_problem_gives_no_results_rather_than_a_zero() {
    let workspace = autograder(&[("a.rs", RIGHT)]);
    workspace.write("source/problems/double/reference.rs", "fn double(n: i32) -> i32 { n }");
    assert_no_results(&workspace, run(&workspace), "disagrees");
}

#[test]
fn a_students_copy_of_the_problems_gives_no_results() {
    let workspace = autograder(&[("a.rs", RIGHT)]);
    workspace.run(&["-C", "source", "publish", "../copy"]).exits(0);
    let refused = workspace.run(&["-C", "copy", "grade", "../submission", "--format=gradescope"]).exits(3);
    assert_has(&refused.stderr, &["students' copy"]);
    assert_eq!(refused.stdout, "");
}

#[test]
fn a_kernel_without_landlock_gives_no_results() {
    let workspace = autograder(&[("a.rs", RIGHT)]);
    let (rules, absent) =
        ([(libc::SYS_landlock_create_ruleset, Vec::new())], SeccompAction::Errno(libc::ENOSYS as u32));
    let filter =
        SeccompFilter::new(rules.into(), SeccompAction::Allow, absent, std::env::consts::ARCH.try_into().unwrap());
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // The filter binds only this one thread and its children.
    let filtered = || seccompiler::apply_filter(&filter).map(|()| run(&workspace)).unwrap();
    assert_no_results(&workspace, std::thread::scope(|scope| scope.spawn(filtered).join().unwrap()), "Landlock");
}

#[test]
fn a_cargo_project_is_graded_as_it_was_uploaded() {
    let workspace = autograder(&[("src/lib.rs", crates::LIB.as_bytes()), ("tests/open.rs", b""), ("README.md", b"")]);
    crates::add_problem(&workspace);
    std::fs::rename(workspace.root.join("problems/tally"), workspace.root.join("source/problems/tally")).unwrap();
    workspace.write("source/assignment.toml", "problems = ['tally']");
    let results = results(&workspace);
    assert_eq!((scores(&results), &results["output"]), (json!([50.0, [["tally", 50.0, 100.0]]]), &json!("")));
    assert_lacks(&results.to_string(), &[crates::SECRET]);
}
