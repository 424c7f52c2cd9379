//! Each way of scoring gives what the package format defines, or is refused.

use gauntlet_judge::Verdict::{Accepted, Skipped, TimeLimit};

use super::{Package, failing, judge};
use crate::support::assert_has;

const GROUPED: [&str; 6] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2", "secret/c/1"];

/// Settings are given by folder below `data`.
fn legacy(settings: &[(&str, &str)]) -> Package {
    let package = Package::with_tests(&GROUPED).with("problem.yaml", "type: scoring");
    settings.iter().fold(package, |package, (folder, text)| package.with(&format!("data/{folder}/testdata.yaml"), text))
}

fn modern(settings: &[(&str, &str)]) -> Package {
    let usual = [("secret/a", "max_score: 20"), ("secret/b", "max_score: 30"), ("secret/c", "max_score: 50")];
    let package = Package::with_tests(&GROUPED).modern("type: scoring");
    let add =
        |package: Package, (folder, text): &(&str, &str)| package.with(&format!("data/{folder}/test_group.yaml"), text);
    usual.iter().chain(settings).fold(package, add)
}

/// Three all-or-nothing subtasks, as olympiads write them.
fn subtasks(root: &str, secret: &str) -> Package {
    legacy(&[
        (".", root),
        ("sample", "{accept_score: 0, grader_flags: first_error}"),
        ("secret", secret),
        ("secret/a", "{on_reject: break, accept_score: 20, grader_flags: min, range: 0 20}"),
        ("secret/b", "{on_reject: break, accept_score: 30.5, grader_flags: min}"),
        ("secret/c", "{on_reject: break, accept_score: 49.5, grader_flags: min}"),
    ])
}

/// The full score, then the score of a solution that fails only the named test or folder.
#[track_caller]
fn assert_scores(package: &Package, full: u32, cases: &[(&str, f64)]) {
    let (workspace, _) = package.imported();
    for (failed, score) in cases {
        let result = judge(&workspace, &failing(&[failed]));
        assert_eq!((result.max_score, result.score), (full, Some(*score)), "failing {failed}");
    }
}

#[test]
fn a_pass_fail_problem_needs_every_test() {
    assert_scores(&Package::with_tests(&GROUPED), 100, &[("nothing", 100.0), ("sample", 0.0), ("secret/b/2", 0.0)]);
}

#[test]
fn legacy_subtasks_score_apart() {
    let package =
        subtasks("{on_reject: continue, grader_flags: ignore_sample}", "grader_flags: accept_if_any_accepted");
    assert_scores(&package, 100, &[("secret/a/2", 80.0), ("secret/b/1", 69.5), ("secret", 0.0), ("sample", 100.0)]);
    // As problemtools reads it.
    let draft = package.with("problem.yaml", "{problem_format_version: 2023-07-draft, type: scoring}");
    assert_scores(&draft, 100, &[("secret/a/2", 80.0)]);
}

#[test]
fn a_drafts_own_keys_score_and_a_sample_costs_nothing() {
    let group = |score| format!("scoring: {{score: {score}, aggregation: min}}");
    let package = legacy(&[("secret/a", &group(20)), ("secret/b", &group(30)), ("secret/c", &group(50))])
        .with("problem.yaml", "{problem_format_version: draft, type: scoring}");
    assert_scores(&package, 100, &[("secret/b/1", 70.0), ("sample", 100.0)]);
}

/// It gives `ok` a score of 10, and `no` one of 4.
const SCORING_VALIDATOR: &str = r#"fn main() {
    let is_best = std::io::read_to_string(std::io::stdin()).unwrap().trim() == "ok";
    std::fs::write(std::env::args().nth(3).unwrap() + "score.txt", if is_best { "10" } else { "4" }).unwrap();
    std::process::exit(42);
}"#;

#[test]
fn a_legacy_validator_gives_the_scores() {
    let scored = |settings: &[(&str, &str)]| {
        legacy(settings)
            .with("problem.yaml", "{type: scoring, validation: custom score}")
            .with("output_validators/score.rs", SCORING_VALIDATOR)
    };
    let package = scored(&[
        (".", "{on_reject: continue, grader_flags: ignore_sample, range: 0 40}"),
        ("secret", "grader_flags: accept_if_any_accepted"),
        ("secret/a", "{grader_flags: min, range: 0 10}"),
        ("secret/b", "{grader_flags: sum always_accept, range: 0 20}"),
        ("secret/c", "{grader_flags: avg, accept_score: 10}"),
    ]);
    assert_scores(&package, 40, &[("secret/a", 34.0), ("secret/b", 28.0), ("secret/c", 34.0), ("sample", 40.0)]);
    let partial = package.with("submissions/partially_accepted/a.rs", &failing(&["secret/b"]));
    let (workspace, left_out) = partial.imported();
    assert_eq!(left_out, "");
    workspace.run(&["verify"]).exits(0);

    let summed = scored(&[(".", "accept_score: 10")]);
    assert_scores(&summed, 60, &[("secret/a/1", 54.0)]);
    assert_has(&summed.imported().1, &["a failed test forfeits"]);
    scored(&[]).is_refused(&["no upper bound", "`range`"]);
    scored(&[("secret", "range: 0 20"), ("sample", "range: 0 0")]).is_refused(&["could earn 60", "ends at 20"]);
}

#[test]
fn a_validator_that_only_speaks_of_scores_gives_none() {
    let validator = r#"// It writes no score.txt.
        fn main() { std::process::exit(if std::io::read_to_string(std::io::stdin()).unwrap() == "ok\n" { 42 } else { 43 }) }"#;
    let package = subtasks("", "grader_flags: always_accept");
    for (settings, code) in [
        ("validation: custom", validator.replace("score.txt", "\"score.txt\"")),
        ("problem_format_version: 2023-07-draft", validator.into()),
    ] {
        let package = package.clone().with("problem.yaml", &format!("type: scoring\n{settings}"));
        assert_scores(&package.with("output_validators/v.rs", &code), 100, &[("secret/b/1", 20.0)]);
    }
}

#[test]
fn a_drafts_validator_scores_out_of_the_accept_score() {
    let package = legacy(&[(".", "grader_flags: ignore_sample"), ("secret", "{accept_score: 10, range: 0 1000}")])
        .with("problem.yaml", "{problem_format_version: 2023-07-draft, type: scoring}")
        .with("output_validator/score.rs", SCORING_VALIDATOR);
    assert_scores(&package, 50, &[("secret/a/1", 44.0)]);
}

#[test]
fn a_rejected_folder_keeps_its_score_where_the_top_accepts_everything() {
    let package = subtasks("{on_reject: continue, grader_flags: always_accept}", "grader_flags: sum");
    assert_scores(&package, 100, &[("secret/a/2", 80.0)]);
}

#[test]
fn a_modern_validator_gives_the_scores() {
    let package = modern(&[
        ("secret/a", "{max_score: 20, score_aggregation: sum}"),
        ("secret/b", "{max_score: 10, score_aggregation: min}"),
    ]);
    let package = package.with("output_validator/score.rs", SCORING_VALIDATOR);
    assert_scores(&package, 80, &[("secret/a/1", 74.0), ("secret/b", 74.0), ("sample", 80.0)]);
}

#[test]
fn legacy_subtasks_stop_at_a_failure_under_break() {
    assert_scores(&subtasks("", "grader_flags: always_accept"), 100, &[("secret/b/1", 20.0), ("sample", 0.0)]);
}

#[test]
fn legacy_tests_add_up_or_average() {
    let summed = legacy(&[(".", "{on_reject: continue, grader_flags: always_accept, accept_score: 2}")]);
    assert_scores(&summed, 12, &[("sample", 10.0), ("secret/a/2", 10.0)]);
    let root = "{on_reject: continue, grader_flags: always_accept avg ignore_sample, accept_score: 100}";
    assert_scores(&legacy(&[(".", root)]), 100, &[("secret/a/2", 83.33), ("secret/c", 66.66)]);
}

#[test]
fn a_rejected_legacy_submission_has_no_score() {
    let package = legacy(&[(".", "on_reject: continue")]);
    assert_scores(&package, 6, &[("secret/c", 0.0)]);
    assert_has(&package.imported().1, &["partial scores", "always_accept"]);
}

#[test]
fn requirements_carry_through_groups() {
    let package = modern(&[
        ("secret", "require_pass: sample"),
        ("secret/b", "{max_score: 30, require_pass: secret/a}"),
        ("secret/c", "{max_score: 50, require_pass: [secret/b]}"),
    ]);
    assert_scores(&package, 100, &[("sample", 0.0), ("secret/a/2", 0.0), ("secret/b/1", 20.0), ("secret/c", 50.0)]);
}

#[test]
fn time_outs_cost_no_other_subtask() {
    let package = modern(&[("secret/b", "{max_score: 30, score_aggregation: sum}")]).with(
        "problem.yaml",
        &format!("{}type: scoring\nlimits: {{time_limit: 0.1, time_resolution: 0.1}}", super::MODERN),
    );
    let spinning = failing(&["sample", "secret/a", "secret/b/1"]).replace("\"no\"", "loop {}");
    let result = judge(&package.imported().0, &spinning);
    let verdicts: Vec<_> = result.tests.iter().map(|test| test.verdict).collect();
    assert_eq!(verdicts, [TimeLimit, TimeLimit, Skipped, TimeLimit, Accepted, Accepted]);
    assert_eq!(result.score, Some(65.0));
}

#[test]
fn modern_aggregations_keep_their_meaning() {
    assert_scores(&modern(&[("secret/b", "{max_score: 30, score_aggregation: min}")]), 100, &[("secret/b/1", 70.0)]);
    assert_scores(&modern(&[("secret", "score_aggregation: min")]), 20, &[("nothing", 20.0), ("secret/c", 0.0)]);
    assert_scores(&Package::with_tests(&GROUPED).modern("type: scoring"), 100, &[("secret/c", 80.0)]);
}

#[test]
fn legacy_scoring_that_groups_cannot_express_is_refused() {
    let lenient = (".", "{on_reject: continue, grader_flags: always_accept}");
    for (settings, cause) in [
        (("secret/a", "on_reject: break"), "order-dependent scoring"),
        (("secret/a", "grader_flags: max always_accept"), "nested scoring"),
        (("secret", "grader_flags: min always_accept"), "nested scoring"),
        (("secret/a", "reject_score: 1"), "`reject_score`"),
        (("secret/a", "accept_score: -1"), "`accept_score`"),
        (("secret/a", "grading: custom"), "custom graders"),
        (("secret/a", "grader_flags: median"), "`median`"),
    ] {
        let inner = ("secret/b", "grader_flags: always_accept");
        legacy(&[lenient, inner, settings]).is_refused(&[&format!("data/{}/testdata.yaml", settings.0), cause]);
    }
    let rejectable =
        [(".", "{on_reject: continue, grader_flags: ignore_sample}"), ("secret/b", "grader_flags: always_accept")];
    legacy(&rejectable).is_refused(&["a rejected group that keeps a partial score"]);
    legacy(&[lenient, ("secret/c", "accept_score: 0.5")]).is_refused(&["the full score is 5.5"]);
    legacy(&[lenient]).with("problem.yaml", "").is_refused(&["forgive failed tests"]);
}

#[test]
fn modern_scoring_that_groups_cannot_express_is_refused() {
    let partial = ("secret/a", "{max_score: 20, score_aggregation: sum}");
    for (settings, cause) in [
        (("secret/b", "score_aggregation: sum"), "unbounded scores"),
        (("secret", "score_aggregation: min"), "over groups with partial scores"),
        (("secret", "max_score: 90"), "more than the `max_score` of 90"),
        (("secret/b", "{max_score: 30, require_pass: secret/c}"), "not an earlier group"),
        (("sample", "max_score: 5"), "samples never score"),
    ] {
        modern(&[partial, settings]).is_refused(&[&format!("data/{}/test_group.yaml", settings.0), cause]);
    }
    let nested =
        modern(&[("secret/a/x", "max_score: 1")]).with("data/secret/a/x/1.in", "").with("data/secret/a/x/1.ans", "");
    nested.is_refused(&["Nested groups"]);
    modern(&[]).without("data/secret/c/test_group").is_refused(&["both groups and tests"]);
    modern(&[]).modern("").is_refused(&["type: scoring"]);
    modern(&[]).with("data/testdata.yaml", "on_reject: continue").is_refused(&["another version"]);
}
