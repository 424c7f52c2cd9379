//! What is remembered: attempts, hints and progress. Nothing recorded is lost, and nothing unknown is overwritten.

mod next;

use std::fs;
use std::io::Read;
use std::process::Stdio;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{DOUBLE, Outcome, Workspace, assert_has, assert_lacks, double};

const DATABASE: &str = ".gauntlet/history.db";

fn column(workspace: &Workspace, arguments: &[&str], rows: &str, key: &str) -> Value {
    let printed = workspace.run(&[arguments, &["--format=json"]].concat()).exits(0).json();
    printed[rows].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn verdicts(workspace: &Workspace) -> Value {
    column(workspace, &["history"], "attempts", "verdict")
}

#[test]
fn attempts_are_listed_newest_first_and_keep_their_source() {
    let workspace = Workspace::double();
    let first = double("\tn // é");
    workspace.judge(&first);
    workspace.judge(double("n * 2"));
    assert_eq!(verdicts(&workspace), json!(["accepted", "wrong_answer"]));
    assert_eq!(workspace.run(&["history", "--source=1"]).exits(0).stdout, first);
    assert_has(&workspace.run(&["history", "--source=3"]).exits(2).stderr, &["no attempt 3"]);
    assert_eq!(column(&workspace, &["history", "--author=other"], "attempts", "id"), json!([]));
    let page = workspace.run(&["show", "double"]).exits(0).stdout;
    assert_has(page.split_once("Recent Submissions").unwrap().1, &["Accepted", "Wrong answer"]);
}

#[test]
fn the_samples_stand_in_for_a_newcomer_but_are_not_their_history() {
    let workspace = Workspace::double();
    workspace.write("submissions/sample-solver/double.rs", double("n * 2"));
    assert_has(&workspace.run(&["test", "double"]).exits(0).stderr, &["these are the samples"]);
    assert_eq!(verdicts(&workspace), json!([]));
    assert_eq!(column(&workspace, &["list"], "problems", "solved"), json!([false]));
}

#[test]
fn the_list_keeps_the_best_score_and_filters() {
    let workspace = Workspace::with_problem("double", &format!("tags = ['two-fold']\ndifficulty = 'easy'\n{DOUBLE}"));
    workspace.problem("other", &format!("tags = ['rest']\ndifficulty = 'hard'\n{}", DOUBLE.replace("double", "other")));
    workspace.judge(double("n * 2"));
    workspace.judge(double("n"));
    assert_eq!(column(&workspace, &["list"], "problems", "best_score"), json!([100.0, null]));
    assert_has(&workspace.run(&["list"]).stdout, &["1 of 2 solved · 100 / 200 points"]);
    for (filter, slug) in [("--tag=Two_Fold", "double"), ("--difficulty=hard", "other"), ("--unsolved", "other")] {
        assert_eq!(column(&workspace, &["list", filter], "problems", "slug"), json!([slug]), "{filter}");
    }
    assert_has(&workspace.run(&["list", "--tag=rests"]).stdout, &["Did you mean the tag `rest`?"]);
}

#[test]
fn hints_come_one_at_a_time_and_the_editorial_when_solved_or_asked_for() {
    let workspace =
        Workspace::with_problem("double", &format!("hints = ['Alpha', 'Beta']\neditorial = 'Omega'\n{DOUBLE}"));
    let shown = |arguments: &[&str]| {
        let printed = workspace.run(arguments).exits(0).stdout;
        ["Alpha", "Beta", "Omega"].into_iter().filter(|word| printed.contains(word)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(shown(&["show", "double"]), "");
    assert_eq!(shown(&["hint", "double"]), "Alpha");
    assert_eq!(shown(&["show", "double"]), "Alpha");
    assert_eq!(shown(&["hint", "double", "--author=other"]), "Alpha");
    assert_eq!(shown(&["hint", "double"]), "Alpha Beta");
    assert_eq!(shown(&["hint", "double"]), "Alpha Beta");
    assert_eq!(shown(&["hint", "double", "--editorial"]), "Omega");
    workspace.judge(double("n * 2"));
    assert_eq!(shown(&["show", "double"]), "Alpha Beta Omega");
}

#[test]
fn processes_that_race_to_create_the_history_all_record() {
    let workspace = Workspace::double();
    workspace.submit("double", double("n * 2"));
    // With the result cached, they reach the database together.
    workspace.run(&["grade"]).exits(0);
    let start = |_| workspace.command(&["test"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    for child in (0..8).map(start).collect::<Vec<_>>() {
        assert_lacks(&Outcome::from(child.wait_with_output().unwrap()).exits(0).stderr, &["not recorded"]);
    }
    assert_eq!(verdicts(&workspace), json!(vec!["accepted"; 8]));
}

#[test]
fn an_attempt_whose_verdict_was_shown_survives_a_kill() {
    let workspace = Workspace::double();
    workspace.submit("double", double("n * 2"));
    for _ in 0..3 {
        let mut child = workspace.command(&["test"]).stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(verdicts(&workspace), json!(vec!["accepted"; 3]));
}

#[test]
fn a_write_that_was_cut_short_is_undone() {
    let (workspace, crashed) = (Workspace::double(), Workspace::double());
    workspace.judge(double("n * 2"));
    // The files as a kill would leave them: the change has spilled into the database, but is not committed.
    let writer = Connection::open(workspace.root.join(DATABASE)).unwrap();
    let change = "UPDATE attempts SET verdict = 'time_limit', source = hex(zeroblob(500000))";
    writer.execute_batch(&format!("PRAGMA cache_size = 1; BEGIN; {change}")).unwrap();
    for name in [DATABASE.to_owned(), format!("{DATABASE}-journal")] {
        crashed.write(&name, fs::read(workspace.root.join(&name)).unwrap());
    }
    crashed.judge(double("n"));
    assert_eq!(verdicts(&crashed), json!(["wrong_answer", "accepted"]));
}

#[test]
fn a_damaged_foreign_or_newer_database_is_left_as_it_is() {
    let workspace = Workspace::double();
    workspace.judge(double("n * 2"));
    let path = workspace.root.join(DATABASE);
    let sound = fs::read(&path).unwrap();
    let changed = |start: &[u8], statements: &str| {
        fs::write(&path, start).unwrap();
        Connection::open(&path).unwrap().execute_batch(statements).unwrap();
        fs::read(&path).unwrap()
    };
    let unusable = [
        (b"my notes".to_vec(), "damaged"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        ([&sound[..4096], &vec![0xff; sound.len() - 4096]].concat(), "damaged"),
        (changed(&sound, "PRAGMA user_version = 99"), "a newer gauntlet"),
        (changed(b"", "CREATE TABLE notes (text)"), "other program"),
        (changed(b"", "PRAGMA user_version = 99"), "other program"),
    ];
    for (bytes, reason) in unusable {
        fs::write(&path, &bytes).unwrap();
        assert_has(&workspace.run(&["test"]).exits(0).stderr, &["not recorded", reason]);
        assert_has(&workspace.run(&["list"]).exits(0).stderr, &[reason]);
        assert_has(&workspace.run(&["history"]).exits(2).stderr, &[reason]);
        workspace.run(&["hint", "double"]);
        workspace.run(&["start", "double", "--timed", "--minutes=1"]);
        assert!(fs::read(&path).unwrap() == bytes, "{reason}: it was changed");
    }
}

#[test]
fn the_best_score_follows_a_change_of_points_and_stays_among_the_recent() {
    let workspace = Workspace::with_problem("double", &format!("points = 20\n{DOUBLE}"));
    workspace.judge(double("n * 2"));
    for _ in 0..6 {
        workspace.run(&["test", "--examples"]).exits(0);
    }
    workspace.problem("double", &format!("points = 10\n{DOUBLE}"));
    assert_has(&workspace.run(&["list"]).stdout, &["1 of 1 solved · 10 / 10 points"]);
    assert_eq!(column(&workspace, &["show", "double"], "recent_submissions", "id"), json!([7, 6, 5, 4, 3, 1]));
    assert_has(&workspace.run(&["show", "double"]).stdout, &["gauntlet history double -n 7"]);
}

#[test]
fn an_answer_that_is_accepted_for_part_of_the_credit_solves_nothing() {
    let workspace = Workspace::double();
    workspace.judge(double("n * 2"));
    Connection::open(workspace.root.join(DATABASE)).unwrap().execute("UPDATE attempts SET score = 60", []).unwrap();
    assert_has(&workspace.run(&["list"]).stdout, &["0 of 1 solved · 60 / 100 points"]);
}

#[test]
fn a_workspaces_only_user_keeps_their_work_under_another_login() {
    let workspace = Workspace::double();
    workspace.problem("other", &DOUBLE.replace("double", "other"));
    workspace.submit("double", double("n * 2"));
    let as_root = |arguments: &[&str]| Outcome::of(workspace.command(arguments).env("USER", "root")).stdout;
    as_root(&["test", "submissions/ada/double.rs"]);
    assert_has(&as_root(&["start", "other"]), &["Wrote submissions/ada/other.rs"]);
    as_root(&["test", "other"]);
    assert_has(&as_root(&["list"]), &["1 of 2 solved"]);
    // Among several authors, the login is an instructor's, who must not be given a student's files.
    workspace.write("submissions/bob/double.rs", double("n"));
    assert_has(&as_root(&["start", "double"]), &["Wrote submissions/root/double.rs"]);
}
