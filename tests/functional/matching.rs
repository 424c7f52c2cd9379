//! Which files are submissions, whose they are, and which problem each answers.

use crate::support::{DOUBLE, Report, Verdict, Workspace, assert_has, assert_verdict, double, manifest};

/// `double` and `twice` share a function name; `negate` has its own.
fn workspace() -> Workspace {
    let workspace = Workspace::double();
    workspace.problem("twice-over", DOUBLE);
    workspace.problem("negate", &manifest("fn negate(n: i32) -> i32", &[("{ n = 1 }", "-1")]));
    workspace
}

fn pairs(report: &Report) -> Vec<(&str, &str)> {
    let results = report.results.iter();
    results.map(|result| (result.path.trim_start_matches("submissions/"), result.problem.as_str())).collect()
}

#[track_caller]
fn reason<'a>(report: &'a Report, name: &str) -> &'a str {
    let file = report.unmatched.iter().find(|file| file.path.ends_with(name));
    &file.unwrap_or_else(|| panic!("{name} is not among {:?}", report.unmatched)).reason
}

#[test]
fn the_trait_outranks_the_function_which_outranks_the_name() {
    let workspace = workspace();
    workspace.submit("Twice_Over", double("n * 2"));
    workspace.submit("TwiceOver/src/lib", double("n * 2"));
    workspace.submit("a/double", "impl TwiceOver for Solution { fn double(n: i32) -> i32 { n * 2 } }");
    workspace.submit("b/double", "fn negate(n: i32) -> i32 { -n }");
    workspace.submit("c/unclosed", "fn negate(n: i32) -> i32 { -n");
    workspace.submit("negate", "");
    assert_eq!(
        pairs(&workspace.grade(&[])),
        [
            ("ada/TwiceOver/src/lib.rs", "twice-over"),
            ("ada/Twice_Over.rs", "twice-over"),
            ("ada/a/double.rs", "twice-over"),
            ("ada/b/double.rs", "negate"),
            ("ada/c/unclosed.rs", "negate"),
            ("ada/negate.rs", "negate"),
        ]
    );
}

#[test]
fn a_tie_or_no_match_is_reported_and_the_flag_settles_it() {
    let workspace = workspace();
    workspace.submit("notes", "// fn negate(n: i32)\nfn main() {}");
    workspace.submit("tie", double("n * 2"));
    let report = workspace.grade(&[]);
    assert_eq!(pairs(&report), []);
    assert_has(reason(&report, "notes.rs"), &["no problem's", "--problem"]);
    assert_has(reason(&report, "tie.rs"), &["`double`", "`twice-over`", "--problem"]);
    workspace.run(&["test", "submissions/ada/tie.rs"]).exits(2);
    workspace.run(&["test", "submissions/ada/tie.rs", "--problem", "twice-over"]).exits(0);
}

#[test]
fn the_author_is_the_first_folder() {
    let workspace = Workspace::double();
    for path in ["submissions/Zoë Ng/week 1/réponse.RS", "submissions/solo.rs", "inbox/kim/a.rs"] {
        workspace.write(path, double("n * 2"));
    }
    let report = workspace.grade(&["submissions", "inbox"]);
    let graded: Vec<_> = report.results.iter().map(|result| (result.author.as_str(), result.verdict)).collect();
    assert_eq!(graded, ["Zoë Ng", "solo", "kim"].map(|author| (author, Verdict::Accepted)));
}

#[test]
fn litter_is_ignored() {
    let workspace = Workspace::double();
    workspace.submit("double", double("n * 2"));
    workspace.write("submissions/ada/Cargo.toml", "");
    workspace.write("problems/.double.bak/problem.toml", DOUBLE);
    for name in
        ["._double.rs", "double.rs~", "#double.rs#", ".#double.rs", "double.rs.bak", "__MACOSX/a.rs", "target/a.rs"]
    {
        workspace.write(&format!("submissions/ada/{name}"), double("0"));
    }
    let report = workspace.grade(&[]);
    assert_eq!((pairs(&report), report.unmatched.len()), (vec![("ada/double.rs", "double")], 0));
}

#[test]
fn a_file_that_cannot_be_graded_is_reported_with_the_cause() {
    let workspace = Workspace::double();
    let target = workspace.write("elsewhere.rs", double("n * 2"));
    workspace.submit("huge", double("n * 2") + &" ".repeat(1 << 20));
    workspace.submit("binary", b"\x7fELF\0\0");
    workspace.submit(&format!("{}deep", "d/".repeat(40)), double("n * 2"));
    workspace.write("submissions/ada/double.rs.txt", double("n * 2"));
    std::os::unix::fs::symlink(target, workspace.root.join("submissions/ada/link.rs")).unwrap();
    let report = workspace.grade(&[]);
    assert_eq!(pairs(&report), []);
    assert_has(reason(&report, "huge.rs"), &["limit of 1 MiB"]);
    assert_has(reason(&report, "binary.rs"), &["not text"]);
    assert_has(reason(&report, "/d"), &["limit of 32 folders"]);
    assert_has(reason(&report, "link.rs"), &["links are not followed"]);
    assert_has(reason(&report, "double.rs.txt"), &["rename it"]);
}

#[test]
fn nesting_past_the_limit_is_refused_by_name() {
    let nested = format!("{}n{}", "(".repeat(200_000), ")".repeat(200_000));
    assert_verdict(&Workspace::double().judge(double(&nested)), Verdict::CompileError, &["limit of 256"]);
}
