//! A problem's own faults are told, and never cost a student points.

use super::{HEAD, HOURS, SHOW, clock, grade_each};
use crate::support::{Verdict, assert_has, assert_verdict};

#[test]
fn a_faulty_problem_gives_no_grade_and_says_why() {
    let right = format!("{HOURS}{SHOW}");
    let empty_group = format!("{HEAD}[[groups]]\nname = 'all'\n[[groups]]\nname = 'alarms'\ntests = ['*alarm*']");
    for (file, text, phrase) in [
        ("reference/src/lib.rs", HOURS, "some tests do not compile with the reference"),
        (
            "reference/src/lib.rs",
            &format!("{SHOW}pub fn hours(_: i32) -> i32 {{ 12 }}"),
            "on `hidden::yesterday`, the reference fails",
        ),
        ("project/Cargo.toml", "[package]", "Cargo cannot prepare problems/clock/project/Cargo.toml"),
        ("hidden/tests/more.rs", "#[test] fn typo() { clock::huors(0); }", "at tests/more.rs:1"),
        ("hidden/Cargo.toml", "", "hidden/Cargo.toml cannot replace the project's"),
        ("problem.toml", &empty_group, "the group `alarms` has no tests"),
        ("problem.toml", &format!("{HEAD}editable = ['src/***']"), "`src/***` is not a pattern"),
        ("problem.toml", &format!("{HEAD}editable = ['lib/*']"), "no editable file"),
        ("problem.toml", &format!("{HEAD}[[examples]]\ninput = '1'"), "`examples` means nothing to a Cargo problem"),
    ] {
        let workspace = clock();
        workspace.write(&format!("problems/clock/{file}"), text);
        workspace.write("clock.rs", &right);
        let outcome = workspace.run(&["test", "clock.rs"]);
        assert_has(&(outcome.stdout + &outcome.stderr).split_whitespace().collect::<Vec<_>>().join(" "), &[phrase]);
    }
}

#[test]
fn a_crate_past_the_size_limit_is_refused() {
    let workspace = clock();
    workspace.write("submissions/large/clock/src/lib.rs", "");
    for number in 0..=200 {
        workspace.write(&format!("submissions/large/clock/src/part{number}.rs"), "");
    }
    assert_has(
        &workspace.run(&["test", "submissions/large/clock"]).exits(2).stderr,
        &["the limit of 200 editable files"],
    );
}

#[test]
fn a_file_as_windows_saves_it_reads_like_any_other() {
    let report = grade_each(&clock(), &[("right", &format!("\u{feff}{HOURS}{SHOW}").replace('\n', "\r\n"))]);
    assert_verdict(&report.results[0], Verdict::Accepted, &[]);
}
