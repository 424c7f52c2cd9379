//! What cannot be judged as the package means it is refused by name, and nothing is written.

use super::{Package, assert_refused, import, manifest};
use crate::support::{Workspace, assert_has};

#[test]
fn other_kinds_of_problem_are_refused() {
    Package::tiny().modern("type: [scoring, submit-answer]").is_refused(&["submit-answer problems are not"]);
    for (settings, cause) in [
        ("validation: custom interactive", "output_validators/ is empty"),
        ("{type: scoring, grading: {objective: min}}", "`objective`"),
        ("problem_format_version: 2031-01", "`2031-01` is unknown"),
    ] {
        Package::tiny().with("problem.yaml", settings).is_refused(&["cannot import tiny: problem.yaml", cause]);
    }
    Package::tiny().modern("languages: [haskell, go]").is_refused(&["haskell, go"]);
}

#[test]
fn files_that_change_how_a_submission_runs_are_refused() {
    for (path, text, cause) in [
        ("static_validator/lint.py", "", "static validators"),
        ("data/secret/1.files/map.txt", "", "data/secret/1.files/: tests with files"),
        ("data/secret/1.yaml", "args: [--fast]", "1.yaml: command-line arguments"),
        ("data/secret/1.yaml", "output_validator_args: [a b]", "holds a space"),
    ] {
        Package::tiny().modern("").with(path, text).is_refused(&[cause]);
    }
}

#[test]
fn a_validator_that_cannot_be_used_as_meant_is_refused() {
    let custom = || Package::tiny().with("problem.yaml", "validation: custom");
    custom().is_refused(&["output_validators/ is empty"]);
    custom()
        .with("output_validators/a.py", "")
        .with("output_validators/b.py", "")
        .is_refused(&["several main programs"]);
    custom().with("output_validators/a/a.c", "").with("output_validators/b/b.c", "").is_refused(&["several output"]);
    for (script, text) in [("build", "sed -i s/1/2/ a.cc"), ("run", "./a $2 $1")] {
        let package = custom().with("output_validators/a/a.cc", "");
        package.with(&format!("output_validators/a/{script}"), text).is_refused(&[script, "scripts are not run"]);
    }
    custom().with("output_validators/a/parts/b.h", "").is_refused(&["parts/b.h", "subfolders"]);
    custom().with("output_validators/a.hs", "").is_refused(&["a.hs", "no main program"]);
    custom().with("output_validators/a.py", "#!/usr/bin/python2\n").is_refused(&["Python 2"]);
    Package::tiny().with("output_validators/a.py", "").is_refused(&["validation: custom"]);
}

#[test]
fn a_broken_package_is_refused_with_the_file_and_the_cause() {
    let settings = |text| Package::tiny().with("problem.yaml", text);
    settings("name: x\nlimits:\n  memroy: 5").is_refused(&["problem.yaml", "memroy", "line 3"]);
    settings("name: [").is_refused(&["problem.yaml", "line 1"]);
    settings("limits: {time_limit: -1}").is_refused(&["`time_limit`"]);
    settings("validator_flags: float_tolerance").is_refused(&["float_tolerance"]);
    settings("validator_flag: case_sensitive").is_refused(&["Write `validator_flags`"]);
    Package::tiny().with(".timelimit", "2s").is_refused(&[".timelimit", "`2s`"]);
    Package::tiny().with("domjudge-problem.ini", "special_compare = mine").is_refused(&["not in the package"]);
    Package::with_tests(&["secret/test 1"]).is_refused(&["secret/test 1", "such names are ignored"]);
    Package::tiny().without("problem.yaml").is_refused(&["problem.yaml: there is no such file"]);
    Package::tiny().without("data").is_refused(&["data/secret/: there are no tests"]);
    Package::tiny().without("data/secret/2.ans").is_refused(&["data/secret/2.in: it has no .ans"]);
    Package::tiny().without("data/secret/2.in").is_refused(&["data/secret/2.ans: it has no .in"]);
    assert_refused(&Workspace::new(), "nowhere", &["cannot import nowhere", "No such file"]);
}

#[test]
fn an_existing_problem_is_never_overwritten() {
    let workspace = Package::tiny().written();
    workspace.problem("Ti-ny", "title = 'Mine'");
    assert_refused(&workspace, "tiny", &["Ti-ny already exists", "--name"]);
    assert_has(&workspace.run(&["import", "tiny", "--name=../up"]).exits(2).stderr, &["cannot name a problem"]);
    workspace.run(&["import", "tiny", "--name=other", "--time-limit=1"]).exits(0);
    assert_eq!(manifest(&workspace, "other")["title"].as_str(), Some("other"));
}

#[test]
fn the_next_import_clears_what_a_killed_one_left() {
    let workspace = Package::tiny().written();
    let abandoned = workspace.write(".gauntlet-import-abc/tiny/data/secret/1.in", "");
    import(&workspace, "tiny").exits(0);
    assert!(!abandoned.exists());
}
