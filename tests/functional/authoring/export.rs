//! A problem becomes a package, which problemtools accepts and `import` brings back.

use std::fs;
use std::path::Path;

use super::{lines, warnings_of};
use crate::support::{Outcome, Workspace, assert_has, has_tools};

/// Prints twice its input, unless that is among these.
fn doubler(wrong_on: &[u32]) -> String {
    format!("n = int(input())\nprint(0 if n in {wrong_on:?} else 2 * n)\n")
}

fn test(table: &str, input: u32, keys: &str) -> String {
    format!("[[{table}]]\ninput = \"{input}\\n\"\noutput = \"{}\\n\"\n{keys}\n", 2 * input)
}

fn doubling(keys: &str, tests: &[String], mistakes: &[&[u32]]) -> Workspace {
    let workspace = Workspace::new();
    let mut manifest = format!("title = 'Twice: \"2\"'\nstatement = 'Print $2n$.'\n{keys}\n{}", tests.concat());
    for (number, wrong_on) in mistakes.iter().enumerate() {
        manifest += &format!("[[mistakes]]\nfile = 'mistakes/slip é{number}.py'\nmessage = 'No.'\n");
        workspace.write(&format!("problems/Twice-2/mistakes/slip é{number}.py"), doubler(wrong_on));
    }
    workspace.problem("Twice-2", &manifest);
    workspace.write("problems/Twice-2/reference.py", doubler(&[]));
    workspace
}

fn scores_of_mistakes(workspace: &Workspace) -> Vec<f64> {
    let report = workspace.run(&["verify", "--format=json"]).exits(0).json();
    report["problems"][0]["mistakes"].as_array().unwrap().iter().map(|row| row["score"].as_f64().unwrap()).collect()
}

/// Exports the only problem, and imports it elsewhere. It also gives what was left out, and problemtools' report.
fn round_trip(workspace: &Workspace) -> (Workspace, String, Option<String>) {
    let exported = workspace.run(&["export", "out", "--format=json"]).exits(0).json()["packages"][0].take();
    let package = workspace.root.join(exported["path"].as_str().unwrap());
    let other = Workspace::new();
    other.run(&["import", package.to_str().unwrap()]).exits(0);
    (other, lines(&exported["left_out"]), problemtools(&package))
}

/// Every part but the statement, which needs LaTeX.
fn problemtools(package: &Path) -> Option<String> {
    if !has_tools(&["verifyproblem"]) {
        return None;
    }
    // It cannot build in a path that has a space, and it would ask for PyPy.
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(package.file_name().unwrap());
    Outcome::of(std::process::Command::new("cp").arg("-RP").args([package, &copy])).exits(0);
    fs::create_dir(folder.path().join("problemtools")).unwrap();
    let python = "python3: { compile: 'python3 -m py_compile {files}', run: 'python3 {mainfile}' }";
    fs::write(folder.path().join("problemtools/languages.yaml"), python).unwrap();
    let mut command = std::process::Command::new("verifyproblem");
    command.arg(copy).args(["--parts", "config", "validators", "data", "submissions"]);
    Some(Outcome::of(command.env("XDG_CONFIG_HOME", folder.path())).exits(0).stdout)
}

#[test]
fn groups_score_alike_in_the_package_and_back_again() {
    if !has_tools(&["python3", "gcc"]) {
        return;
    }
    let groups = "points = 50\nhints = ['Add.']\ngroups = [
        { name = 'small ones' },
        { name = 'large', all_or_nothing = true, weight = 2, requires = ['small ones'] },
        { name = 'odd', weight = 2, requires = ['large'] },
    ]";
    let tests = [
        test("examples", 1, ""),
        test("tests", 2, ""),
        test("tests", 3, "group = 'large'"),
        test("tests", 4, "group = 'large'"),
        test("tests", 5, "group = 'odd'"),
        test("tests", 6, "group = 'odd'\nflags = 'float_absolute_tolerance 12'"),
    ];
    let workspace = doubling(groups, &tests, &[&[1], &[4], &[5, 6]]);
    assert_eq!(scores_of_mistakes(&workspace), [25.0, 10.0, 40.0]);
    let (other, left_out, report) = round_trip(&workspace);
    assert_eq!(scores_of_mistakes(&other), [25.0, 10.0, 40.0]);
    assert_has(&left_out, &["`hints`", "`message`", "one limit"]);
    assert_has(&other.run(&["show", "twice2"]).exits(0).stdout, &["Twice: \"2\"", "Print"]);
    report.inspect(|report| assert_has(report, &["OK: AC (50)", "OK: AC (25)", "OK: AC (10)", "OK: AC (40)"]));

    fs::write(workspace.root.join("out/twice2/problem.yaml"), "mine").unwrap();
    assert_has(&workspace.run(&["export", "out"]).exits(2).stderr, &["already exists"]);
    assert_eq!(fs::read_to_string(workspace.root.join("out/twice2/problem.yaml")).unwrap(), "mine");
}

#[test]
fn a_testlib_checker_is_adapted_with_its_points() {
    if !has_tools(&["python3", "g++"]) {
        return;
    }
    let checker = r#"#include <cstdio>
        #include <cstdlib>
        int main(int, char **words) {
            int got, right;
            if (fscanf(fopen(words[2], "r"), "%d", &got) != 1 || fscanf(fopen(words[3], "r"), "%d", &right) != 1) exit(2);
            if (got == 0 && right == 4) fputs("points 1 a start\n", stderr), exit(7);
            if (got != right) exit(1);
        }"#;
    let tests = [test("examples", 1, ""), test("tests", 2, "")];
    let workspace = doubling("[compare]\ntestlib = true\nmax_score = 4", &tests, &[&[1, 2]]);
    workspace.write("problems/Twice-2/checker.cpp", checker);
    let (other, _, report) = round_trip(&workspace);
    assert_eq!([scores_of_mistakes(&workspace), scores_of_mistakes(&other)], [[12.5], [12.5]]);
    report.inspect(|report| assert_has(report, &["OK: AC (100)", "AC(12.50)"]));
}

#[test]
fn a_checkers_own_scores_survive_tests_that_differ_in_flags() {
    if !has_tools(&["python3", "gcc"]) {
        return;
    }
    let checker = "import sys
got = sys.stdin.read().strip()
if got not in ('0', open(sys.argv[2]).read().strip()):
    sys.exit(43)
score = 100 if got != '0' else 40
open(sys.argv[3] + 'score.txt', 'w').write(str(score))
sys.exit(42)";
    let tests = [test("examples", 1, ""), test("tests", 2, ""), test("tests", 3, "flags = 'strict'")];
    let workspace = doubling("[compare]\nmax_score = 100", &tests, &[&[3]]);
    workspace.write("problems/Twice-2/checker.py", checker);
    assert_eq!(scores_of_mistakes(&workspace), [80.0]);
    let (other, _, report) = round_trip(&workspace);
    assert_eq!(scores_of_mistakes(&other), [80.0]);
    report.inspect(|report| assert_has(report, &["OK: AC (100)", "OK: AC (80)"]));

    let unscored = doubling("", &tests, &[]);
    unscored.write("problems/Twice-2/checker.py", checker);
    assert_has(&unscored.run(&["export", "out"]).exits(2).stderr, &["score.txt", "`max_score`"]);
}

#[test]
fn a_driver_that_judges_would_not_start_is_refused() {
    let include = "[[include]]\nlanguage = 'python'\nfolder = 'given'\nfiles = ['driver.py']\nmain = 'driver.py'";
    let workspace = doubling(include, &[test("examples", 1, "")], &[]);
    workspace.write("problems/Twice-2/given/driver.py", "import solution");
    if has_tools(&["python3"]) {
        assert_has(&workspace.run(&["export", "out"]).exits(2).stderr, &["Rename driver.py"]);
    }
}

#[test]
fn the_interactive_scaffold_works_as_it_stands_and_as_a_package() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.run(&["new", "guess", "--interactive"]).exits(0);
    let path = workspace.root.join("problems/guess/problem.toml");
    assert_eq!(warnings_of(&workspace), "");
    assert_has(&workspace.run(&["export", "out"]).exits(2).stderr, &["no finished one"]);

    let reference = fs::read_to_string(path.with_file_name("reference.rs")).unwrap();
    workspace.reference("guess", &format!("// Bisection\n{reference}"));
    workspace.problem("guess", &fs::read_to_string(&path).unwrap().replace("count = 20", "count = 2"));
    let (other, _, report) = round_trip(&workspace);
    let dialogue = fs::read_to_string(workspace.root.join("out/guess/data/sample/1-example-1.interaction")).unwrap();
    assert!(dialogue.starts_with("<10\n>5\n<higher\n"), "{dialogue}");
    assert_eq!(scores_of_mistakes(&other), [0.0]);
    report.inspect(|report| assert_has(report, &["reference.rs (Rust) OK: AC", "one-by-one.rs (Rust) OK: WA"]));
}

#[test]
fn what_a_package_would_score_otherwise_is_refused() {
    let tests = [test("examples", 1, ""), test("tests", 2, "max_score = 3")];
    let workspace = Workspace::double();
    workspace.problem("scored", &format!("title = 'S'\nstatement = 'S'\n[compare]\nmax_score = 7\n{}", tests.concat()));
    workspace.write("problems/scored/checker.rs", "fn main() { std::process::exit(42) }");
    let errors = workspace.run(&["export", "out", "double", "scored"]).exits(2).stderr;
    assert_has(&errors, &["cannot export double", "reads stdin", "cannot export scored", "`max_score`"]);
    assert!(!workspace.root.join("out").exists());
}
