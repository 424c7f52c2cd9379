//! Cargo problems in a class's grading. The course site and the workers borrow the problem.

use std::collections::BTreeSet;

use super::download::{Files, Graded, RIGHT as DOUBLED, course, grade, grade_zip, read, unpack, zip};
use crate::support::{Workspace, assert_has, assert_lacks};

pub const LIB: &str = "mod sum;\npub use sum::sum;\npub fn twice(n: i32) -> i32 {\n    n * 2\n}\n";
pub const SUM: &str = "pub fn sum(all: &[i32]) -> i32 {\n    all.iter().sum()\n}\n";
pub const LIB_STARTER: &str = "mod sum;\npub use sum::sum;\npub fn twice(n: i32) -> i32 {\n    todo!()\n}\n";
pub const SUM_STARTER: &str = "pub fn sum(all: &[i32]) -> i32 {\n    todo!()\n}\n";
pub const MANIFEST: &str = "[package]\nname = 'tally'\nversion = '0.1.0'\nedition = '2024'\n";
/// Only a hidden test holds it.
pub const SECRET: &str = "918273";

/// `tally` has two files, each of which earns half of its points.
pub fn add_problem(workspace: &Workspace) {
    let tests = |n: &str| {
        format!(
            "#[test]\nfn doubles() {{ assert_eq!(tally::twice({n}), {n} * 2) }}
#[test]\nfn adds() {{ assert_eq!(tally::sum(&[{n}, 1]), {n} + 1) }}\n"
        )
    };
    workspace.problem("tally", "title = 'Tally'\nstatement = 'Count.'\n[cargo]\n");
    for (name, text) in [
        ("project/src/lib.rs", LIB_STARTER),
        ("project/src/sum.rs", SUM_STARTER),
        ("project/tests/open.rs", &tests("4")),
        ("hidden/tests/hidden.rs", &tests(SECRET)),
        ("reference/src/lib.rs", LIB),
        ("reference/src/sum.rs", SUM),
    ] {
        workspace.write(&format!("problems/tally/{name}"), text);
    }
}

/// With `double` and `triple` too, so that nothing is taken for the only problem.
fn mixed_course() -> Workspace {
    let workspace = course();
    add_problem(&workspace);
    workspace
}

const WHOLE: &Files = &[
    ("Cargo.toml", MANIFEST.as_bytes()),
    ("Cargo.lock", b"version = 4"),
    ("NOTES.md", b"It was fun."),
    ("build.rs", b"fn main() { panic!() }"),
    ("src/lib.rs", LIB.as_bytes()),
    ("src/sum.rs", SUM.as_bytes()),
    ("tests/open.rs", b"#[test] fn doubles() { panic!() }"),
    ("target/debug/build/x/out/src/lib.rs", b"junk"),
    ("target/package/tally-0.1.0/src/lib.rs", b"junk"),
    (".git/HEAD", b"ref: refs/heads/main"),
];

#[test]
fn a_project_is_found_however_it_is_handed_in() {
    let workspace = mixed_course();
    unpack(&workspace, "class/clone", WHOLE);
    unpack(&workspace, "class/nested/work/week 3", WHOLE);
    let one_file = format!("{SUM}{}", LIB.replace("mod sum;\npub use sum::sum;\n", ""));
    let (lib, sum) = (LIB.as_bytes(), SUM.as_bytes());
    let files: &Files = &[
        ("zipped.zip", &zip(WHOLE)),
        ("capital/tally/src/lib.rs", lib),
        ("capital/tally/src/Sum.rs", sum),
        ("editable/tally/src/lib.rs", lib),
        ("editable/tally/src/sum.rs", sum),
        ("flat/lib.rs", lib),
        ("flat/sum.rs", sum),
        ("half/tally/src/sum.rs", sum),
        ("lone/src/homework/tally.rs", one_file.as_bytes()),
        ("module/tally/src/lib.rs", lib),
        ("module/tally/src/sum.rs", b"mod build;\npub use build::sum;\nconst _: &str = include_str!(\"words.csv\");"),
        ("module/tally/src/sum/build.rs", sum),
        ("module/tally/src/words.csv", b"a,b"),
        ("unchanged/tally/src/lib.rs", LIB_STARTER.as_bytes()),
        ("unchanged/tally/src/sum.rs", SUM_STARTER.as_bytes()),
    ];
    unpack(&workspace, "class", files);
    let graded = grade(&workspace, &["class", "--out", "out"]);
    let scores =
        "capital 100,clone 100,editable 100,flat 100,half 50,lone 100,module 100,nested 100,unchanged 0,zipped 100";
    graded.assert("folders", &Vec::from_iter(scores.split(',')));
    assert_eq!((graded.list("results").len(), graded.list("unmatched").len()), (10, 0));
    assert_eq!(graded.column("notes").concat().matches("tally came without src/lib.rs, so the starter's").count(), 1);
    assert_has(graded.reason("ignored", "clone/tests/open.rs"), &["the instructor's is used"]);
    assert_has(&read(&workspace, "out/feedback/unchanged.html"), &["The starter, unchanged"]);
    let digests: BTreeSet<_> = graded.list("results").iter().map(|result| result["source_digest"].as_str()).collect();
    assert_eq!(
        digests.len(),
        6,
        "`module` and `capital` differ from the five that are alike only in their other files"
    );
    assert_has(&read(&workspace, "out/feedback/clone.html"), &["src/sum.rs", "all.iter().sum()"]);
    for page in ["feedback/half.html", "results.json", "junit.xml", "report.html"] {
        assert_lacks(&read(&workspace, &format!("out/{page}")), &[SECRET]);
    }
}

#[test]
fn files_that_a_site_has_renamed_find_their_places() {
    let files: &Files = &[
        ("ada_1_11_lib-2.rs", LIB.as_bytes()),
        ("ada_1_12_sum-1.rs", SUM.as_bytes()),
        ("ada_1_13_answer.rs", DOUBLED),
        ("bo_2_21_tally-1.zip", &zip(&[("src/sum.rs", SUM.as_bytes())])),
    ];
    let graded = grade_zip(&mixed_course(), files, &[]);
    graded.assert("canvas", &["ada 200", "bo 50"]);
    assert_has(&graded.0["results"].to_string(), &["download.zip/ada_1_11/src/lib.rs"]);
}

#[test]
fn what_cannot_be_graded_is_named_and_costs_nobody_else() {
    let workspace = mixed_course();
    unpack(&workspace, "class/fine", WHOLE);
    unpack(&workspace, "class/empty", &[("Cargo.toml", MANIFEST.as_bytes()), ("tests/open.rs", b"")]);
    for student in ["huge", "linked", "many"] {
        workspace.write(&format!("class/{student}/tally/src/lib.rs"), LIB);
    }
    workspace.write("class/huge/tally/src/sum.rs", " ".repeat(2 << 20));
    let reference = workspace.root.join("problems/tally/reference/src/sum.rs");
    std::os::unix::fs::symlink(reference, workspace.root.join("class/linked/tally/src/sum.rs")).unwrap();
    (0..200).for_each(|number| drop(workspace.write(&format!("class/many/tally/src/m{number}.rs"), "")));
    workspace.write("class/outside.zip", zip(&[("tally/src/../../../sum.rs", SUM.as_bytes())]));
    let graded = grade(&workspace, &["class"]);
    let scores =
        ["empty ungraded", "fine 100", "huge ungraded", "linked ungraded", "many ungraded", "outside ungraded"];
    graded.assert("folders", &scores);
    for (ending, phrase) in [
        ("empty/Cargo.toml", "tally takes only its editable files (`src/**`), such as src/lib.rs"),
        ("huge/tally/src/sum.rs", "1 MiB"),
        ("huge/tally/src/lib.rs", "because src/sum.rs cannot be read"),
        ("linked/tally/src/sum.rs", "it is a link"),
        ("many/tally/src/lib.rs", "limit of 200"),
        ("../sum.rs", "leads outside"),
    ] {
        assert_has(graded.reason("unmatched", ending), &[phrase]);
    }
}

#[test]
fn a_broken_problem_gives_no_total() {
    let workspace = mixed_course();
    unpack(&workspace, "submissions/ada/hw3-tally", WHOLE);
    workspace.write("submissions/ada/double.rs", DOUBLED);
    std::fs::remove_dir_all(workspace.root.join("problems/tally/reference")).unwrap();
    let outcome = workspace.run(&["grade", "--format=json"]).exits(3);
    assert_eq!(Graded(outcome.json()).scores(), ["ada judge_error"]);
}

#[test]
fn one_crate_may_hold_a_terms_work_beside_other_answers() {
    let workspace = mixed_course();
    std::fs::remove_dir_all(workspace.root.join("problems/tally")).unwrap();
    for (week, number) in [("one", 1), ("two", 2)] {
        workspace.problem(week, &format!("title = 'T'\nstatement = 'S'\n[cargo]\neditable = ['src/{week}.rs']"));
        let test = format!("#[test] fn works() {{ assert_eq!(tally::{week}::{week}(), {number}) }}");
        let files: &Files = &[
            ("project/Cargo.toml", MANIFEST.as_bytes()),
            ("project/src/lib.rs", b"pub mod one;\npub mod two;"),
            ("project/src/one.rs", b"pub fn one() -> i32 { 0 }"),
            ("project/src/two.rs", b"pub fn two() -> i32 { 0 }"),
            ("project/tests/week.rs", test.as_bytes()),
        ];
        unpack(&workspace, &format!("problems/{week}"), files);
        workspace.write(
            &format!("problems/{week}/reference/src/{week}.rs"),
            format!("pub fn {week}() -> i32 {{ {number} }}"),
        );
    }
    let clone: &Files = &[
        ("Cargo.toml", MANIFEST.as_bytes()),
        ("src/lib.rs", b"pub mod one;\npub mod two;"),
        ("src/one.rs", b"pub fn one() -> i32 { 1 }"),
        ("src/two.rs", b"pub fn two() -> i32 { 1 + 1 }"),
        ("extra/double.rs", DOUBLED),
    ];
    unpack(&workspace, "term-submissions/term-ada", clone);
    grade(&workspace, &["term-submissions"]).assert("github_classroom", &["ada 300"]);
    workspace.write("week2.toml", "problems = ['two']");
    let graded = grade(&workspace, &["term-submissions", "--assignment=week2.toml"]);
    graded.assert("github_classroom", &["ada 100"]);
    assert_eq!(graded.list("unmatched").len(), 1, "only double.rs: {}", graded.0["unmatched"]);
}

#[test]
fn a_repair_of_one_file_keeps_the_students_others() {
    let workspace = mixed_course();
    unpack(&workspace, "submissions/ada/tally/src", &[("lib.rs", LIB.as_bytes()), ("sum.rs", b"pub fn sum( {")]);
    let broken = grade(&workspace, &[]);
    assert_eq!(broken.scores(), ["ada 0"]);
    assert_has(&broken.column("notes")[0], &["does not compile", "sum.rs"]);
    workspace.write("repairs/ada/tally/sum.rs", SUM);
    assert_eq!(grade(&workspace, &["--replace=repairs", "--deduct=10%"]).scores(), ["ada 90"]);
}

#[test]
fn another_answer_that_lies_in_a_crate_is_graded_unless_it_is_a_module() {
    let workspace = mixed_course();
    let lib = format!("mod triple;\n{LIB}");
    let files: &Files =
        &[("lib.rs", lib.as_bytes()), ("sum.rs", SUM.as_bytes()), ("double.rs", DOUBLED), ("triple.rs", b"")];
    unpack(&workspace, "submissions/ada/tally/src", files);
    let graded = grade(&workspace, &[]);
    assert_eq!((graded.scores(), graded.list("results").len()), (vec!["ada 200".into()], 2));
}

#[test]
fn look_alikes_are_found_in_any_editable_file_and_not_in_what_was_given() {
    let workspace = mixed_course();
    let solution = |name: &str| include_str!("../../../problems/dungeon-game/reference.rs").replace("dungeon", name);
    let given = include_str!("../../../problems/shelf-labels/reference.rs");
    workspace.write("problems/tally/project/src/lib.rs", format!("{LIB_STARTER}{given}"));
    for (student, sum) in [("ada", solution("rooms")), ("bo", solution("grid")), ("cy", SUM.into()), ("di", "".into())]
    {
        let folder = format!("submissions/{student}/tally");
        workspace.write(&format!("{folder}/src/lib.rs"), format!("{LIB_STARTER}{given}"));
        workspace.write(&format!("{folder}/src/sum.rs"), sum);
        workspace.write(&format!("{folder}/tests/mine.rs"), solution("copied"));
    }
    let json = workspace.run(&["similar", "--out=out", "--format=json"]).exits(0).json();
    let [pair] = &json["pairs"].as_array().unwrap()[..] else { panic!("{json:#}") };
    let paths = [0, 1].map(|side| pair["files"][side]["path"].as_str().unwrap());
    assert_eq!(paths, ["submissions/ada/tally/src/sum.rs", "submissions/bo/tally/src/sum.rs"]);
    assert_has(&read(&workspace, "out/similar.html"), &["rooms", "grid"]);
}
