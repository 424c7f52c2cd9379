//! `next`, and the mistakes that it learns from.

use serde_json::{Value, json};

use crate::support::{DOUBLE, Workspace, assert_has, double};

fn course() -> Workspace {
    let workspace = Workspace::new();
    for slug in ["ash", "beech", "cedar", "dill", "elder"] {
        workspace.problem(slug, &format!("minutes = 5\n{}", DOUBLE.replace("double", slug)));
    }
    let tracks = "[[tracks]]\ntitle = 'Trees'\nproblems = ['cedar', 'beech', 'ash', 'elder']\n\
        [[tracks]]\ntitle = 'Herbs'\nproblems = ['dill']";
    workspace.write("problems/tracks.toml", tracks);
    workspace
}

fn attempt(workspace: &Workspace, slug: &str, body: &str) {
    workspace.submit(slug, double(body).replace("double", slug));
    workspace.run(&["test", slug]);
}

fn best(workspace: &Workspace) -> Value {
    let best = &workspace.run(&["next", "--format=json"]).exits(0).json()["suggestions"][0];
    json!([best["problem"], best["motive"]])
}

fn let_days_pass(workspace: &Workspace, days: i64) {
    let history = rusqlite::Connection::open(workspace.root.join(".gauntlet/history.db")).unwrap();
    for query in ["UPDATE attempts SET at = at - ?", "UPDATE timers SET started = started - ?"] {
        history.execute(query, [days * 86_400_000]).unwrap();
    }
}

#[test]
fn it_follows_a_track_and_stays_with_a_mistake_until_that_is_overcome() {
    let workspace = course();
    let first = workspace.run(&["next"]).exits(0).stdout;
    assert_has(&first, &["It is the first step in Trees.", "gauntlet start cedar", "dill"]);
    assert_has(&workspace.run(&["next", "--topic=herbs"]).stdout, &["gauntlet start dill"]);
    attempt(&workspace, "cedar", "n * i32::MAX");
    assert_eq!(best(&workspace), json!(["cedar", "unfinished"]));
    attempt(&workspace, "cedar", "n * 2");
    assert_eq!(best(&workspace), json!(["beech", "next_step"]));
    attempt(&workspace, "beech", "n * i32::MAX");
    workspace.run(&["test", "beech"]).exits(1);
    attempt(&workspace, "beech", "let text = String::new(); drop(text); drop(text); n");
    attempt(&workspace, "beech", "n * 2");
    assert_has(&workspace.run(&["next"]).stdout, &["in Trees: integer overflow (beech, cedar)", "gauntlet start ash"]);
    let mistakes = workspace.run(&["history", "--mistakes", "--format=json"]).exits(0).json();
    let rows = mistakes["mistakes"].as_array().unwrap().iter().map(|one| json!([one["kind"], one["attempts"]]));
    assert_eq!(Value::from_iter(rows), json!([["overflow", 2], ["ownership", 1]]), "a rerun is no new mistake");
    attempt(&workspace, "ash", "n * 2");
    assert_eq!(best(&workspace), json!(["elder", "next_step"]));
}

#[test]
fn a_solved_problem_falls_due_and_one_review_a_day_comes_first() {
    let workspace = course();
    attempt(&workspace, "cedar", "n * 2");
    let_days_pass(&workspace, 2);
    attempt(&workspace, "beech", "n * 2");
    let_days_pass(&workspace, 4);
    assert_eq!(best(&workspace), json!(["ash", "next_step"]));
    let_days_pass(&workspace, 4);
    workspace.run(&["test"]).exits(0);
    assert_has(&workspace.run(&["next"]).stdout, &["You solved it 10 days ago", "gauntlet start cedar --timed"]);
    workspace.run(&["start", "cedar", "--timed"]).exits(0);
    assert_eq!(best(&workspace), json!(["cedar", "in_the_test"]));
    attempt(&workspace, "cedar", "n * 2");
    assert_eq!(best(&workspace), json!(["ash", "next_step"]));
    let_days_pass(&workspace, 8);
    assert_eq!(best(&workspace), json!(["beech", "due_again"]));
}

#[test]
fn without_tracks_the_easiest_comes_first_and_a_diagnosis_is_remembered() {
    let workspace = Workspace::new();
    workspace.problem("ash", &format!("difficulty = 'hard'\n{}", DOUBLE.replace("double", "ash")));
    let mistake = "[constraints]\nn = { values = '1..=99' }\n\
        [[mistakes]]\nfile = 'square.rs'\nverdict = 'wrong_answer'\nmessage = 'That is a square.'";
    workspace.problem("double", &format!("difficulty = 'easy'\n{DOUBLE}{mistake}"));
    workspace.reference("double", &double("n * 2"));
    workspace.write("problems/double/square.rs", double("n * n"));
    assert_eq!(best(&workspace), json!(["double", "next_step"]));
    workspace.judge_with(double("n.pow(2)"), &["--stress"]);
    assert_has(&workspace.run(&["history", "--mistakes"]).stdout, &["1 attempt at double", "That is a square."]);
    attempt(&workspace, "ash", "n * 2");
    workspace.judge(double("n * 2"));
    assert_has(&workspace.run(&["next"]).exits(0).stdout, &["You have solved them all"]);
}

#[test]
fn a_history_from_before_mistakes_were_kept_opens_whole() {
    let workspace = course();
    let history = rusqlite::Connection::open(workspace.write(".gauntlet/history.db", "")).unwrap();
    let released =
        [include_str!("../../../src/store/1-initial.sql"), include_str!("../../../src/store/2-openings.sql")];
    let row = "INSERT INTO attempts VALUES (1, 5, 'ada', 'ash', 'ash.rs', 'time_limit', 0, 100, 0, 1, 0, 9, 'old', 0);";
    history.execute_batch(&format!("{}{row} PRAGMA user_version = 2", released.concat())).unwrap();
    assert_has(&workspace.run(&["history", "--mistakes"]).exits(0).stdout, &["Too slow · 1 attempt at ash"]);
    assert_eq!(workspace.run(&["history", "--source=1"]).exits(0).stdout, "old");
}
