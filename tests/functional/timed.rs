//! A timed practice test.

mod drawn;

use serde_json::json;

use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks, double};

const OTHER: &str = "fn other(n: i32) -> i32 { n * 2 }";

fn begun() -> Workspace {
    let workspace = Workspace::with_problem("double", &format!("minutes = 100\n{DOUBLE}"));
    workspace.problem("other", &format!("minutes = 50\npoints = 30\n{}", DOUBLE.replace("double", "other")));
    workspace.submit("double", double("n * 2"));
    workspace.run(&["test"]).exits(0);
    let clock = &workspace.run(&["start", "--timed", "double", "other", "--format=json"]).exits(0).json()["clock"];
    assert_eq!(json!([clock["seconds_allowed"], clock["score"], clock["max_score"]]), json!([9000, 0.0, 130]));
    workspace.submit("double", double("n * 2"));
    workspace
}

#[test]
fn each_result_shows_the_clock_and_solving_all_gives_the_sheet() {
    let workspace = begun();
    assert_has(&workspace.run(&["test", "double"]).stdout, &["Practice test:", "left · 100 / 130 points so far"]);
    assert_eq!(workspace.run(&["test", "double", "--format=json"]).json()["clock"]["running"], true);
    workspace.submit("other", OTHER);
    assert_has(&workspace.run(&["test", "other"]).stdout, &["Score sheet:", "130 / 130 points earned in time"]);
    assert_lacks(&workspace.run(&["test", "other"]).stdout, &["Score sheet", "Practice test"]);
}

#[test]
fn a_late_solution_is_recorded_but_earns_nothing_on_the_sheet() {
    let workspace = begun();
    workspace.run(&["test", "double"]).exits(0);
    let history = rusqlite::Connection::open(workspace.root.join(".gauntlet/history.db")).unwrap();
    history.execute("UPDATE timers SET deadline = (SELECT max(at) FROM attempts)", []).unwrap();
    workspace.submit("other", OTHER);
    assert_has(&workspace.run(&["test", "other"]).exits(0).stdout, &["time is up · 100 / 130 points"]);
    assert_has(&workspace.run(&["list"]).stdout, &["2 of 2 solved"]);
}

#[test]
fn one_runs_at_a_time_and_can_be_stopped() {
    let workspace = begun();
    assert_has(&workspace.run(&["start", "--timed", "double"]).exits(2).stderr, &["already running"]);
    assert_has(&workspace.run(&["clock", "--stop"]).exits(0).stdout, &["Score sheet:", "0 / 130"]);
    workspace.problem("other", DOUBLE);
    assert_has(&workspace.run(&["start", "--timed", "other"]).exits(2).stderr, &["--minutes"]);
    workspace.run(&["start", "--timed", "other", "--minutes=5"]).exits(0);
}

#[test]
fn a_test_begins_from_the_starter_with_its_help_closed_and_lists_what_is_opened() {
    let help = "minutes = 100\nhints = ['Alpha', 'Beta', 'Gamma']\neditorial = 'Omega'";
    let workspace = Workspace::with_problem("double", &format!("{help}\n{DOUBLE}"));
    let earlier = [("double.rs", double("n * 2")), ("old/double.py", "def double(n):\r\n    return n * 2\r\n".into())];
    for (name, text) in &earlier {
        workspace.write(&format!("submissions/ada/{name}"), text);
        workspace.run(&["hint", "double"]).exits(0);
    }
    workspace.run(&["test", "submissions/ada/double.rs"]).exits(0);
    let started = workspace.run(&["start", "--timed", "double", "-l", "rust", "--format=json"]).exits(0).json();
    for (index, (_, text)) in earlier.iter().enumerate() {
        let kept = workspace.root.join(started["set_aside"][index]["to"].as_str().unwrap());
        assert_eq!(std::fs::read_to_string(kept).unwrap(), *text);
    }
    assert_eq!(workspace.run(&["test", "--format=json"]).exits(1).only_result().score, Some(0.0));
    assert_lacks(&workspace.run(&["show", "double"]).stdout, &["Alpha", "Omega"]);

    assert_lacks(&workspace.run(&["hint", "double"]).stdout, &["Beta"]);
    workspace.run(&["hint", "double", "--editorial"]).exits(0);
    assert_has(&workspace.run(&["clock", "--stop"]).exits(0).stdout, &["Opened", "1 hint, editorial"]);
    let afterwards = workspace.run(&["show", "double"]).stdout;
    assert_has(&afterwards, &["Alpha", "Beta", "Omega"]);
    assert_lacks(&afterwards, &["Gamma"]);
}

#[test]
fn a_copy_with_only_examples_says_that_it_cannot_score() {
    let workspace = Workspace::with_problem("double", &format!("published = true\nminutes = 100\n{DOUBLE}"));
    assert_has(&workspace.run(&["start", "--timed", "double"]).exits(0).stdout, &["cannot score"]);
    workspace.submit("double", double("n * 2"));
    for command in [&["test"][..], &["clock", "--stop"], &["list"]] {
        let printed = workspace.run(command).exits(0).stdout;
        assert_has(&printed, &["examples pass for 1 of 1"]);
        assert_lacks(&printed, &["0 / 100", "0 / 0"]);
    }
}
