//! Scores, the order in which tests count, and what a hidden test gives away.

use crate::support::{DOUBLE, SubmissionResult, Verdict, Workspace, assert_has, assert_lacks, assert_verdict, double};

fn hidden(group: &str, inputs: impl IntoIterator<Item = i32>) -> String {
    let test = |n| format!("[[tests]]\ngroup = '{group}'\ninput = {{ n = {n} }}\noutput = {}\n", n * 2);
    inputs.into_iter().map(test).collect()
}

fn verdicts(result: &SubmissionResult) -> Vec<Verdict> {
    result.tests.iter().map(|test| test.verdict).collect()
}

#[test]
fn scores_round_down() {
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}{}", hidden("tests", [1, -1])));
    let result = workspace.judge(double("n.abs() * 2"));
    assert_eq!((result.score, result.passed, result.total), (Some(66.66), 2, 3));
}

#[test]
fn groups_share_the_points_by_weight() {
    let groups =
        "[[groups]]\nname = 'easy'\nweight = 1\n[[groups]]\nname = 'hard'\nweight = 3\nall_or_nothing = true\n";
    let manifest = format!("{DOUBLE}{groups}{}{}", hidden("easy", [1]), hidden("hard", [2, 3]));
    let workspace = Workspace::with_problem("double", &manifest);
    for (failing, score) in [(1, 87.5), (2, 25.0), (0, 100.0)] {
        assert_eq!(workspace.judge(double(&format!("if n == {failing} {{ 0 }} else {{ n * 2 }}"))).score, Some(score));
    }
}

#[test]
fn an_authors_best_file_counts() {
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}{}", hidden("tests", [1, 2, -1])));
    for (name, body) in [("a", "42"), ("b", "n.abs() * 2"), ("c", "not rust")] {
        workspace.submit(name, double(body));
    }
    assert_has(&workspace.run(&["grade"]).exits(0).stdout, &["75 / 100 points"]);
}

#[test]
fn verdicts_and_skipping_do_not_depend_on_jobs() {
    use Verdict::{Accepted, RuntimeError, Skipped, TimeLimit, WrongAnswer};
    let manifest = format!("{DOUBLE}{}[limits]\ntime_ms = 100", hidden("tests", 1..=9));
    let workspace = Workspace::with_problem("double", &manifest);
    workspace.submit("mixed", double("match n { 1 | 4 | 6 => loop {}, 2 => 0, 3 => panic!(), _ => n * 2 }"));
    let expected =
        [Accepted, TimeLimit, WrongAnswer, RuntimeError, TimeLimit, Accepted, TimeLimit, Skipped, Skipped, Skipped];
    for (command, jobs) in [("test", "1"), ("test", "8"), ("grade", "8")] {
        let result = workspace.run(&[command, "--fresh", "--format=json", "--jobs", jobs]).only_result();
        assert_eq!((verdicts(&result), result.verdict, result.score), (expected.into(), TimeLimit, Some(20.0)));
    }
}

#[test]
fn a_hidden_test_is_shown_only_with_reveal() {
    let secrets = ["77123451", "154246902", "77123452", "printed-marker", "panic-marker"];
    let workspace =
        Workspace::with_problem("double", &format!("{DOUBLE}{}", hidden("tests", [77_123_451, -77_123_451])));
    let leaky = "if n == 21 { return 42 }\nlet marker = \"marker\";\nprintln!(\"printed-{marker} {n}\");\n\
        assert!(n > 0, \"panic-{marker} {n}\");\nn + 1";
    workspace.submit("leaky", double(leaky));
    workspace.submit("panics", double("assert!(n == 21, \"{n}\"); 42"));
    // Revealing first shows that nothing of it lingers in the cache.
    assert_has(&workspace.run(&["test", "--reveal", "--verbose"]).exits(1).stdout, &secrets);
    assert_has(&workspace.run(&["grade", "--reveal", "--format=json"]).stdout, &secrets);
    for arguments in [
        &["test", "--verbose"][..],
        &["test", "--format=json"],
        &["grade"],
        &["grade", "--format=json"],
        &["show", "double", "--format=json"],
    ] {
        let outcome = workspace.run(arguments);
        assert_has(&outcome.stdout.to_lowercase(), &["double"]);
        assert_lacks(&(outcome.stdout + &outcome.stderr), &secrets);
    }
}

#[test]
fn a_checker_decides_among_several_right_answers() {
    let workspace = Workspace::double();
    let checker = "fn check(n: i32, expected: i32, actual: i32) -> Result<(), String> {
        if actual.abs() == expected { Ok(()) } else { Err(format!(\"{actual} is not twice {n}\")) }
    }";
    workspace.write("problems/double/checker.rs", checker);
    assert_verdict(&workspace.judge(double("n * -2")), Verdict::Accepted, &[]);
    assert_verdict(&workspace.judge(double("n")), Verdict::WrongAnswer, &["21 is not twice 21"]);
}
