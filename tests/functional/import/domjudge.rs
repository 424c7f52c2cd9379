//! What only DOMjudge reads, and a contest's folder of packages.

use super::{Package, import, left_out, manifest};
use crate::support::assert_has;

#[test]
fn its_files_give_the_time_limit_and_the_name() {
    let ini = "; a comment\r\nname = \"Two; Words\"\r\ntimelimit='2.5'\r\ncolor = red\r\n";
    let (tiny, file) = (Package::tiny(), ".timelimit");
    for (package, time_ms, note) in [
        (tiny.clone().with(file, "0.5\n"), 500, ""),
        (tiny.clone().without("problem.yaml").with("domjudge-problem.ini", ini).with(file, "3"), 2500, "of 3000 ms"),
        (tiny.clone().modern("limits: {time_limit: 4}").with(file, "3"), 4000, "since problem.yaml gives"),
    ] {
        let workspace = package.written();
        let outcome = workspace.run(&["import", "tiny", "--format=json"]).exits(0);
        assert_eq!(outcome.json()["time_ms"], time_ms);
        assert_eq!(outcome.json()["title"], if time_ms == 2500 { "Two; Words" } else { "tiny" });
        assert_has(&left_out(&outcome), &[note]);
    }
}

#[test]
fn a_tag_in_a_solution_overrules_its_folder() {
    let (workspace, left_out) = Package::tiny()
        .with("submissions/mixed/a.c", "/* @EXPECTED_RESULTS@: CORRECT */")
        .with("submissions/accepted/b.c", "// @EXPECTED_RESULTS@: TIMELIMIT, NO-OUTPUT")
        .with("submissions/accepted/c.c", "// @EXPECTED_RESULTS@: CORRECT,WRONG-ANSWER")
        .imported();
    let written = manifest(&workspace, "tiny");
    assert_eq!(written["reference"].as_str(), Some("solutions/mixed/a.c"));
    assert_eq!(written["mistakes"][0]["any_of"].to_string(), r#"["wrong_answer", "time_limit", "output_limit"]"#);
    assert_has(&left_out, &["c.c: the package does not say"]);
}

#[test]
fn one_refusal_does_not_stop_a_folder_of_packages() {
    let workspace = Package::tiny().written();
    workspace.write("bad/problem.yaml", "name: [");
    let outcome = import(&workspace, ".").exits(2).json();
    assert_eq!((&outcome["imported"][0]["problem"], &outcome["refused"][0]["path"]), (&"tiny".into(), &"./bad".into()));
    assert_eq!(workspace.root.join("problems").read_dir().unwrap().count(), 2, "the problem and the schema");
    assert_has(&workspace.run(&["import", ".", "--name=one"]).exits(2).stderr, &["there are 2"]);
}
