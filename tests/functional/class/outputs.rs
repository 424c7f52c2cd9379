//! What `--out` writes, and what the terminal shows.

use super::download::{
    Files, RIGHT, SECRETS, TELLTALE, WRONG, course, course_with_secrets, grade, grade_zip, read, unpack,
};
use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks};

const OUT: &[&str] = &["--out=out"];

#[test]
fn names_and_ids_stay_text_in_the_gradebook() {
    let workspace = course();
    workspace.write("roster.csv", "name,id,login\n\"=SUM(1,\"\"2\"\")\",00123,ada\n@Bo,+1,bo\n-Cy,7,cy\n");
    grade_zip(&workspace, &[("ada/a.rs", RIGHT), ("bo/a.rs", WRONG)], &["--roster=roster.csv", "--out=out"]);
    let expected = [
        r#""name","id","author","status","double","late","penalty","score","max_score","notes""#,
        r#""'-Cy","7","'-Cy","missing",,"no",,,100,"""#,
        r#""'=SUM(1,""2"")","00123","ada","graded",100,"no",0,100,100,"""#,
        r#""'@Bo","'+1","bo","graded",0,"no",0,0,100,"""#,
    ];
    let expected = expected.map(|row| format!("{row}\r\n")).concat();
    assert_eq!(read(&workspace, "out/gradebook.csv"), format!("\u{feff}{expected}"));
    assert_eq!(workspace.run(&["grade", "download.zip", "--roster=roster.csv", "--format=csv"]).stdout, expected);
}

#[test]
fn no_file_holds_hidden_data_and_a_page_holds_nobody_elses_work() {
    let workspace = course_with_secrets();
    let graded = grade_zip(&workspace, &[("first-student/a.rs", TELLTALE), ("second-student/a.rs", RIGHT)], OUT);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&read(&workspace, "out/results.json")).unwrap(), graded.0);
    let page = read(&workspace, "out/feedback/first-student.html");
    assert_has(&page, &["Wrong answer", "50 / 100"]);
    assert_lacks(&page, &["second-student", "--reveal"]);
    for file in ["feedback/first-student.html", "report.html", "results.json", "junit.xml", "gradebook.csv"] {
        assert_lacks(&read(&workspace, &format!("out/{file}")), &SECRETS);
    }
    assert_has(&workspace.run(&["grade", "download.zip", "--reveal", "--format=json"]).stdout, &SECRETS);
    workspace.run(&["grade", "download.zip", "--reveal", "--out=out"]).exits(2);
}

#[test]
fn what_people_wrote_stays_text_in_html_and_xml() {
    let workspace = course();
    let code =
        b"fn double(n: i32) -> i32 { println!(\"<script>\\x1b\\0\"); panic!(\"<script>]]>{n}\") } // </pre><script>";
    workspace.write("hw.toml", "title = '<script>'");
    let files: &Files = &[("<script>/<script>.rs", code), ("<script>/<script>.pdf", b""), ("bo/a.rs", code)];
    grade_zip(&workspace, files, &["--out=out", "--assignment=hw.toml"]);
    for file in ["report.html", "feedback/script.html", "junit.xml"] {
        let text = read(&workspace, &format!("out/{file}"));
        assert_has(&text, &["&lt;script&gt;"]);
        assert_lacks(&text, &["<script", "\x1b", "\0", "src=", "<link"]);
    }
    assert_has(&read(&workspace, "out/junit.xml"), &[r#"tests="2""#, r#"failures="2""#, "bo / double"]);
}

#[test]
fn students_whose_names_differ_only_in_punctuation_get_a_page_each() {
    let workspace = course();
    grade_zip(&workspace, &[("a b/a.rs", RIGHT), ("a.b/a.rs", WRONG)], OUT);
    assert_has(&read(&workspace, "out/feedback/a-b.html"), &["<h1>a b<", "100 / 100"]);
    assert_has(&read(&workspace, "out/feedback/a-b-2.html"), &["<h1>a.b<", ">0 / 100"]);
    assert_has(&read(&workspace, "out/report.html"), &[r#"href="feedback/a-b-2.html">a.b<"#]);
}

#[test]
fn a_second_run_removes_its_own_stale_pages_and_nothing_else() {
    let workspace = course();
    grade_zip(&workspace, &[("ada/a.rs", RIGHT), ("bo/a.rs", RIGHT)], OUT);
    unpack(&workspace, "out/feedback", &[("mine.html", b"<p>A note"), (".gauntlet-draft", b"<!DOC")]);
    grade_zip(&workspace, &[("ada/a.rs", RIGHT), ("cy/a.rs", RIGHT)], OUT);
    let pages = std::fs::read_dir(workspace.root.join("out/feedback")).unwrap();
    let mut pages: Vec<_> = pages.map(|page| page.unwrap().file_name()).collect();
    pages.sort();
    assert_eq!(pages, ["ada.html", "cy.html", "mine.html"]);
}

#[test]
fn results_are_not_written_among_the_students() {
    let workspace = course();
    workspace.write("class/ada/a.rs", RIGHT);
    assert_has(&workspace.run(&["grade", "class", "--out=class/out"]).exits(2).stderr, &["taken for a student"]);
}

#[test]
fn the_terminal_and_the_report_show_scores_hard_tests_and_mistakes() {
    let extra = "[[tests]]\nname = 'below zero'\ninput = { n = -4 }\n[constraints]\nn = { values = '-99..=99' }\n\
        [[mistakes]]\nfile = 'mistakes/sign.rs'\nverdict = 'wrong_answer'\nmessage = 'The sign is lost. Keep it.'\n";
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}{extra}"));
    let unsigned = b"fn double(n: i32) -> i32 { n.abs() * 2 }";
    unpack(&workspace, "problems/double", &[("reference.rs", RIGHT), ("mistakes/sign.rs", unsigned)]);
    unpack(&workspace, "class", &[("ada/a.rs", RIGHT), ("bo/a.rs", unsigned), ("cy/a.rs", unsigned)]);
    let text = workspace.run(&["grade", "class", "--out=out"]).exits(0).stdout;
    assert_has(&text, &["Layout: a folder per student", "100%  1", "40–59%  2", "double: below zero"]);
    let shared = ["mean 66.67 · median 50", "2 of 3 failed", "2 of 3 students", "The sign is lost."];
    assert_has(&text, &shared);
    let report = read(&workspace, "out/report.html");
    assert_has(&report, &shared);
    assert_has(&report, &["<svg", "40–59%: 2"]);
}

#[test]
fn a_result_records_its_source_its_problem_and_the_toolchain() {
    let workspace = course();
    workspace.write("class/ada/a.rs", RIGHT);
    let result = || grade(&workspace, &["class"]).list("results")[0].clone();
    let before = result();
    assert_eq!(before["source_digest"], blake3::hash(RIGHT).to_string());
    assert_has(before["toolchain"].as_str().unwrap(), &["rustc 1."]);
    workspace.problem("double", &DOUBLE.replace("21", "4").replace("42", "8"));
    let after = result();
    assert_eq!(after["source_digest"], before["source_digest"]);
    assert_ne!(after["problem_digest"], before["problem_digest"]);
}
