//! When the machine or the problem is at fault, there is a message with a next step, and nobody gets a zero.

use std::fs::File;

use crate::support::{DOUBLE, Outcome, Verdict, Workspace, assert_has, assert_verdict, double, program};

const GRADE: [&str; 3] = ["grade", "--fresh", "--format=json"];

fn solved() -> Workspace {
    let workspace = Workspace::double();
    workspace.submit("answer", double("n * 2"));
    workspace
}

#[track_caller]
fn assert_no_score(outcome: Outcome, phrases: &[&str]) {
    let outcome = outcome.exits(3);
    let result = outcome.only_result();
    assert_verdict(&result, Verdict::JudgeError, phrases);
    assert_eq!(result.score, None);
    assert_has(&outcome.stderr, phrases);
}

#[test]
fn a_missing_toolchain_is_named() {
    let workspace = solved();
    assert_no_score(Outcome::of(workspace.command(&GRADE).env("PATH", &workspace.root)), &["`rustc`", "Install Rust"]);
    assert_has(&Outcome::of(workspace.command(&["doctor"]).env("PATH", &workspace.root)).exits(3).stdout, &["`rustc`"]);
}

#[test]
fn a_cache_that_cannot_be_made_is_named() {
    let workspace = solved();
    let file = workspace.write("not a folder", "");
    assert_no_score(Outcome::of(workspace.command(&GRADE).env("GAUNTLET_CACHE", file)), &["set GAUNTLET_CACHE"]);
}

/// With the signal ignored, a write past the limit fails as it does on a full disk.
fn grade_with_room_for(workspace: &Workspace, blocks: u32) -> Outcome {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    Outcome::of(workspace.launch("sh").args(["-c", &script, "sh"]).arg(program()).args(GRADE))
}

#[test]
fn a_full_disk_gives_no_score_and_is_not_remembered() {
    let workspace = solved();
    workspace.grade(&[]);
    // The workspace's path makes this a file that no earlier run has built.
    let table = "static TABLE: [u8; 1 << 20] = [1; 1 << 20]; std::hint::black_box(&TABLE);";
    workspace.submit("answer", double(&format!("// {:?}\n{table} n * 2", workspace.root)));
    // The grader, then any build, and then only this build runs out of room.
    for blocks in [0, 4, 500] {
        assert_no_score(grade_with_room_for(&workspace, blocks), &["disk"]);
    }
    workspace.run(&["test"]).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn results_that_cannot_be_written_are_an_error() {
    let outcome = Outcome::of(solved().command(&["grade"]).stdout(File::create("/dev/full").unwrap()));
    assert_has(&outcome.exits(3).stderr, &["cannot write the results"]);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let workspace = solved();
    for arguments in [&["test"][..], &GRADE, &["show", "double"]] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(Outcome::of(workspace.command(arguments).stdout(writer)).exits(0).stderr, "");
    }
}

#[test]
fn a_faulty_reference_is_named() {
    let workspace = solved();
    for (body, phrases) in [
        ("panic!()", ["problems/double/reference.rs:2", "Correct"]),
        ("n * 3", ["problems/double/problem.toml:5", "disagrees"]),
        ("\"text\"", ["problems/double/reference.rs:2", "does not build"]),
    ] {
        workspace.reference("double", &double(body));
        assert_no_score(workspace.run(&GRADE), &phrases);
    }
}

#[test]
fn one_broken_problem_stops_no_other() {
    let workspace = solved();
    workspace.problem("triple", &DOUBLE.replace("double", "triple").replace("output = 42", "output = 'many'"));
    assert_has(&workspace.run(&GRADE).exits(0).stderr, &["problems/triple/problem.toml:7"]);
    workspace.submit("triple", "fn triple(n: i32) -> i32 { n * 3 }");
    let results = workspace.run(&GRADE).exits(3).report().results;
    assert_eq!(results.iter().map(|result| result.score).collect::<Vec<_>>(), [Some(100.0), None]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let workspace = solved();
    for arguments in
        [&["test", "absent.rs"][..], &["show", "absent"], &["grade", "--jobs=0"], &["-C", "absent", "grade"]]
    {
        assert_eq!(workspace.run(arguments).exits(2).stdout, "");
    }
    assert_has(&Workspace::new().run(&["grade"]).exits(2).stderr, &["gauntlet init"]);
}
