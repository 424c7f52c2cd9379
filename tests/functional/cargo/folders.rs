//! However a student lays out their files, `test` finds what `grade` finds.

use super::{HOURS, SHOW, with_files};
use crate::support::{Outcome, Report, Workspace, assert_has, assert_lacks};

const LIB: &str = "pub mod day;\npub mod face;\n";

/// A test for each of two modules. The starter passes a third.
fn two_modules() -> Workspace {
    let tests = "#[test] fn noon() { assert_eq!(town_clock::day::hours(720), 12); }
        #[test] fn shown() { assert_eq!(town_clock::face::show(720), \"12:00\"); }
        #[test] fn free() {}";
    let files = [
        ("project/Cargo.toml", "[package]\nname = 'town-clock'\nversion = '0.1.0'\nedition = '2024'"),
        ("project/src/lib.rs", LIB),
        ("project/src/day.rs", "pub fn hours(_: i32) -> i32 { todo!() }"),
        ("project/src/face.rs", "pub fn show(_: i32) -> String { todo!() }"),
        ("project/tests/open.rs", tests),
        ("reference/src/day.rs", HOURS),
        ("reference/src/face.rs", SHOW),
    ];
    with_files("", &files)
}

fn passes(report: &Report) -> Vec<usize> {
    report.results.iter().map(|result| result.passed).collect()
}

#[test]
fn test_and_grade_agree_on_every_layout() {
    let workspace = two_modules();
    let (lib, day, face) = (("src/lib.rs", LIB), ("src/day.rs", HOURS), ("src/face.rs", SHOW));
    type Files<'a> = &'a [(&'a str, &'a str)];
    let layouts: [(&str, Files, &[usize]); 5] = [
        ("loose", &[("day.rs", HOURS), ("face.rs", SHOW)], &[3]),
        ("copied", &[("lib.rs", LIB), ("day.rs", HOURS), ("face (1).rs", SHOW)], &[3]),
        ("miscased", &[lib, day, ("src/Face.rs", SHOW)], &[3]),
        ("renamed", &[lib, day, face, ("Cargo.toml", "[package]\nname = 'town_clock'")], &[3]),
        ("twice", &[("v1/src/day.rs", HOURS), ("v2/src/day.rs", HOURS), ("v2/src/face.rs", SHOW)], &[2, 3]),
    ];
    for (author, files, expected) in layouts {
        let folder = format!("submissions/{author}");
        for (path, text) in files {
            workspace.write(&format!("{folder}/{path}"), text);
        }
        for command in ["test", "grade"] {
            let report = workspace.run(&[command, &folder, "--problem", "clock", "--format=json"]).report();
            assert_eq!(passes(&report), expected, "{command} {author}");
        }
    }
    assert_eq!(passes(&workspace.run(&["test", "--author=loose", "--format=json"]).report()), [3]);
}

#[test]
fn a_crate_elsewhere_is_the_users_and_is_known_by_its_package() {
    let workspace = two_modules();
    workspace.write("week3/Cargo.toml", "[package]\nname = 'town-clock'");
    workspace.write("week3/src/lib.rs", LIB);
    let mut inside = workspace.command(&["test", "--author=ada", "--format=json"]);
    let starter = Outcome::of(inside.current_dir(workspace.root.join("week3/src")));
    assert_eq!((starter.only_result().author.as_str(), starter.only_result().passed), ("ada", 1));
    assert_has(&starter.stderr, &["the starter, unchanged"]);
    workspace.write("week3/src/day.rs", HOURS);
    assert_lacks(&workspace.run(&["test", "week3"]).exits(1).stderr, &["starter"]);
}

#[test]
fn init_makes_no_workspace_among_a_students_files() {
    let workspace = two_modules();
    workspace.write("submissions/ada/clock/src/lib.rs", LIB);
    assert_has(&workspace.run(&["init", "submissions/ada/clock/new"]).exits(2).stderr, &["To update that one"]);
    assert!(!workspace.root.join("submissions/ada/clock/new").exists());
}

#[test]
fn grading_one_problem_is_not_compared_with_grading_all() {
    let workspace = two_modules();
    workspace.problem("double", &crate::support::manifest("fn double(n: i32) -> i32", &[("{ n = 1 }", "2")]));
    workspace.write("submissions/ada/double.rs", crate::support::double("2 * n"));
    workspace.write("submissions/ada/clock/src/day.rs", HOURS);
    workspace.run(&["grade"]);
    let one = workspace.run(&["grade", "--problem=clock", "--format=json"]).json();
    assert_eq!(one["changes"].as_array().map_or(0, Vec::len), 0, "{one}");
}
