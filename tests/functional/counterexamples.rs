//! The small failing input that follows a verdict, and `--stress`.

use serde_json::{Value, json};

use crate::support::{Outcome, SubmissionResult, Verdict, Workspace, assert_has, assert_lacks};

const TOTAL: &str = r#"title = "Total"
signature = "fn total(xs: Vec<i32>) -> i32"
statement = "Add them up."
constraints = { xs = { len = "2..=50", values = "3..=90" } }
examples = [{ input = { xs = [3, 4] }, output = 7 }]
tests = [{ input = { xs = [11, 12, 13, 14, 15, 16, 17, 18] } }]
"#;
const SUM: &str = "xs.iter().sum()";
const FIRST_THREE: &str = "xs.iter().take(3).sum()";

fn total(body: &str) -> String {
    format!("fn total(xs: Vec<i32>) -> i32 {{\n{body}\n}}\n")
}

fn workspace(more_keys: &str) -> Workspace {
    let workspace = Workspace::with_problem("total", &format!("{TOTAL}{more_keys}"));
    workspace.reference("total", &total(SUM));
    workspace
}

/// The quick search gives up on a busy machine, so a test that needs a find asks for the patient one.
fn stressed(workspace: &Workspace, body: &str) -> SubmissionResult {
    workspace.judge_with(total(body), &["--stress"])
}

#[track_caller]
fn found(result: &SubmissionResult) -> Value {
    serde_json::to_value(result.counterexample.as_ref().expect("a counterexample")).unwrap()
}

#[test]
fn it_is_the_smallest_input_within_the_constraints() {
    let found = found(&stressed(&workspace(""), FIRST_THREE));
    assert_eq!(
        [&found["input"]["xs"], &found["expected"], &found["actual"]],
        [&json!([3, 3, 3, 3]), &json!(12), &json!(9)]
    );
}

#[test]
fn it_is_never_a_hidden_test() {
    let workspace = workspace("");
    workspace.problem("total", &TOTAL.replace("11, 12, 13, 14, 15, 16, 17, 18", "3, 3, 3, 3"));
    let input = |flags| found(&workspace.judge_with(total(FIRST_THREE), flags))["input"]["xs"].clone();
    assert_eq!(input(&["--stress", "--reveal"]), json!([3, 3, 3, 3]));
    let other = input(&["--stress"]);
    assert!(other != json!([3, 3, 3, 3]) && other.as_array().unwrap().len() == 4, "{other}");
}

#[test]
fn it_satisfies_the_validator() {
    let workspace = workspace("");
    workspace.write("problems/total/validator.rs", "fn validate(xs: Vec<i32>) -> bool { xs[0] < xs[1] }");
    let xs = &found(&stressed(&workspace, FIRST_THREE))["input"]["xs"];
    assert!(xs[0].as_i64() < xs[1].as_i64(), "{xs}");
}

#[test]
fn a_crash_is_shrunk_and_keeps_its_line() {
    let found = found(&stressed(&workspace(""), &format!("assert!(xs.len() < 5); {SUM}")));
    assert_eq!(found["input"]["xs"], json!([3, 3, 3, 3, 3]));
    assert_has(found["message"].as_str().unwrap(), &["answer.rs:2"]);
}

#[test]
fn state_kept_between_calls_gives_no_false_counterexample() {
    let body = "static SUM: std::sync::Mutex<i32> = std::sync::Mutex::new(0);
        let mut sum = SUM.lock().unwrap(); *sum += xs.iter().take(3).sum::<i32>(); *sum";
    let found = found(&stressed(&workspace(""), body));
    let xs: Vec<i64> = serde_json::from_value(found["input"]["xs"].clone()).unwrap();
    assert!(xs.len() > 3, "{found}");
    assert_eq!(found["actual"], xs[..3].iter().sum::<i64>());
}

#[test]
fn it_follows_the_verdict_unasked_and_its_command_reruns_it() {
    let workspace = workspace("");
    workspace.submit("it's mine", total(FIRST_THREE));
    let mut printed = (0..20).map(|_| workspace.run(&["test", "--fresh"]).exits(1).stdout);
    let printed = printed.find(|printed| printed.contains("Smallest failing input")).expect("a counterexample");
    let (verdict, advice) = printed.split_once("Smallest failing input").unwrap();
    assert_has(verdict, &["Wrong answer"]);
    let arguments = advice.lines().find_map(|line| Some(line.split_once("gauntlet ")?.1)).unwrap();
    let mut shell = workspace.launch("sh");
    let rerun = Outcome::of(shell.args(["-c", &format!("\"$0\" {arguments}")]).arg(crate::support::program()));
    assert_has(&rerun.exits(1).stdout, &["Your input", "Wrong answer"]);
}

#[test]
fn a_problem_can_turn_it_off_and_the_score_is_the_same() {
    let (on, off) = (stressed(&workspace(""), FIRST_THREE), workspace("counterexamples = false"));
    let without = stressed(&off, FIRST_THREE);
    assert!(on.counterexample.is_some() && without.counterexample.is_none());
    assert_eq!((on.score, without.score), (Some(50.0), Some(50.0)));
    assert_has(&off.run(&["test", "--stress"]).stdout, &["turns counterexamples off"]);
}

#[test]
fn stress_finds_what_the_tests_miss_and_takes_no_points() {
    let (workspace, body) = (workspace(""), format!("if xs.len() == 3 {{ 0 }} else {{ {SUM} }}"));
    assert!(workspace.judge(total(&body)).counterexample.is_none());
    let result = stressed(&workspace, &body);
    assert_eq!(found(&result)["input"]["xs"], json!([3, 3, 3]));
    assert_eq!((result.verdict, result.score), (Verdict::Accepted, Some(100.0)));
    assert_has(&workspace.run(&["test", "--stress"]).exits(0).stdout, &["passes every test, but"]);

    workspace.submit("answer", total(SUM));
    let printed = workspace.run(&["test", "--stress"]).exits(0).stdout;
    assert_has(&printed, &["Stress test: no failure"]);
    assert_lacks(&printed, &["Smallest"]);
}
