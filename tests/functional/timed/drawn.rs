//! A mock assessment: problems that are drawn, and what to practise afterwards.

use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks, double};

fn course() -> Workspace {
    let workspace = Workspace::new();
    let levels = [("ash", "easy"), ("beech", "easy"), ("cedar", "hard"), ("dill", "easy"), ("fennel", "medium")];
    for (slug, level) in levels {
        let head = format!("minutes = 100\ndifficulty = '{level}'\nhints = ['Add.']\ntags = ['{slug}-tag']");
        workspace.problem(slug, &format!("{head}\n{}", DOUBLE.replace("double", slug)));
    }
    let tracks = "[[tracks]]\ntitle = 'Trees'\nproblems = ['ash', 'beech', 'cedar']\n\
        [[tracks]]\ntitle = 'Herbs'\nproblems = ['dill', 'fennel']";
    workspace.write("problems/tracks.toml", tracks);
    workspace
}

fn draw(workspace: &Workspace, flags: &[&str]) -> Vec<String> {
    let started = workspace.run(&[&["start", "--timed", "--format=json"], flags].concat()).exits(0).json();
    let rows = started["clock"]["problems"].as_array().unwrap().iter();
    rows.map(|row| row["problem"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_unseen_problems_are_drawn_from_easy_to_hard() {
    let workspace = course();
    workspace.run(&["start", "ash"]).exits(0);
    workspace.run(&["hint", "beech"]).exits(0);
    assert_has(&workspace.run(&["start", "--timed", "--count=4"]).exits(2).stderr, &["only 3 fit"]);
    assert_eq!(draw(&workspace, &[]), ["dill", "fennel", "cedar"]);
    workspace.run(&["clock", "--stop"]).exits(0);
    assert_has(&workspace.run(&["start", "--timed"]).exits(2).stderr, &["no problem that you have not seen"]);
}

#[test]
fn a_draw_is_spread_over_difficulties_and_topics_within_what_is_asked() {
    assert_eq!(draw(&course(), &[])[1..], ["fennel", "cedar"]);
    assert!(draw(&course(), &["--difficulty=easy", "-n2"]).contains(&"dill".into()));
    assert_eq!(
        draw(&course(), &["--topic=trees", "--topic=fennel-tag", "--difficulty=hard,medium"]),
        ["fennel", "cedar"]
    );
    for wrong in [&["start"][..], &["start", "--topic=trees"], &["start", "--timed", "ash", "--count=2"]] {
        assert_has(&course().run(wrong).exits(2).stderr, &["--timed"]);
    }
}

#[test]
fn the_sheet_ends_with_what_to_practise() {
    let workspace = course();
    workspace.run(&["start", "--timed", "cedar", "dill", "fennel"]).exits(0);
    workspace.submit("cedar", double("n * i32::MAX").replace("double", "cedar"));
    workspace.submit("dill", double("n * 2").replace("double", "dill"));
    assert_lacks(&workspace.run(&["test", "cedar", "dill"]).stdout, &["What to practise"]);
    let sheet = workspace.run(&["clock", "--stop"]).exits(0).stdout;
    let ending = sheet.split_once("What to practise").unwrap().1;
    assert_has(ending, &["Trees. You did not finish cedar. Integer overflow", "start ash", "no attempt at fennel"]);
    assert_lacks(ending, &["dill"]);
}
