//! A filled gradebook differs from the export only in the score cells.

use super::download::{Files, Graded, RIGHT, WRONG, course, grade_zip, read};
use crate::support::assert_has;

/// `{before|after}` is a cell that must change.
const CANVAS: &str = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Quiz (51),Homework 1 (52),Current Score\r\n\
    ,,,,,,Manual Posting,\r\n\
    \x20   Points Possible,,,,,5.00,20.00,(read only)\r\n\
    \"Sample, Kim\",12,00124,kim2,\"A, \"\"late\"\"\nline\",4.50,{3.00|0},90.00\r\n\
    \"Sample, Kim\",11,00123,kim1,Room 5\",,{|20},\r\n\
    \"Sample, Excused\",13,00125,ex,A,,EX,\r\n\
    \"Sample, Missing\",14,00126,miss,A,1.00,7.00,";
const CANVAS_FILES: &Files = &[
    ("samplekim_11_1_a.rs", RIGHT),
    ("samplekim_12_2_a.rs", WRONG),
    ("sampleexcused_13_3_a.rs", RIGHT),
    ("samplemissing_99_4_a.rs", RIGHT),
];
const MOODLE_FILES: &Files =
    &[("Kim Sample_1_assignsubmission_file/a.rs", RIGHT), ("Kim Sample_2_assignsubmission_file/a.rs", WRONG)];

/// The export for side 0, and the filled copy for side 1.
fn side(template: &str, side: usize) -> String {
    template.split(['{', '}']).map(|part| part.split('|').nth(side).unwrap_or(part)).collect()
}

#[track_caller]
fn assert_fills(template: &str, files: &Files, flags: &[&str]) -> Graded {
    let workspace = course();
    workspace.write("export.csv", side(template, 0));
    workspace.write("hw.toml", "title = 'Homework 1'");
    let graded = grade_zip(&workspace, files, &[&["--gradebook=export.csv"], flags].concat());
    assert_eq!(read(&workspace, "export-filled.csv"), side(template, 1));
    assert_eq!(read(&workspace, "export.csv"), side(template, 0));
    graded
}

#[test]
fn canvas_is_filled_by_id_in_the_named_column() {
    for flag in ["--column=homework 1", "--assignment=hw.toml"] {
        let warnings = assert_fills(CANVAS, CANVAS_FILES, &[flag]).0["warnings"].to_string();
        assert_has(&warnings, &["Sample, Excused is excused", "samplemissing has no row"]);
    }
}

#[test]
fn moodle_is_filled_in_english_and_in_translation() {
    let english = "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n\
        \"Participant 2\",\"Kim Sample\",Submitted,{|0},12.50,-\n\
        \"Participant 1\",\"Kim Sample\",Submitted,{\"\"|12.5},12.50,-\n\
        \"Participant 3\",\"Bo Sample\",\"No submission\",,12.50,-\nTotal,,,0,,\n";
    assert_fills(english, MOODLE_FILES, &[]);
    let german = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n\
        Teilnehmer/in2,Kim Sample,,,{|0},\"12,50\",-\n\
        Teilnehmer/in1,Kim Sample,,,{|\"12,5\"},\"12,50\",-\n";
    assert_fills(german, MOODLE_FILES, &["--column=Bewertung"]);
}

#[test]
fn a_column_is_never_guessed_among_several() {
    let workspace = course();
    workspace.write("export.csv", side(CANVAS, 0));
    let refused = workspace.run(&["grade", "--gradebook=export.csv"]).exits(2);
    assert_has(&refused.stderr, &["--column", "`Quiz (51)`, `Homework 1 (52)`"]);
}

#[test]
fn a_lone_column_with_another_title_is_filled_with_a_warning() {
    let export = "Student,ID,SIS Login ID,Section,Homework 10 (5)\nPoints Possible,,,,10\nKim Sample,11,kim,A,{3|10}";
    let graded = assert_fills(export, &CANVAS_FILES[..1], &["--assignment=hw.toml"]);
    assert_has(&graded.0["warnings"].to_string(), &["`Homework 1`", "`Homework 10 (5)`"]);
}

#[test]
fn the_results_never_replace_the_export() {
    let workspace = course();
    workspace.write("gradebook.csv", side(CANVAS, 0));
    let refused = workspace.run(&["grade", "--gradebook=gradebook.csv", "--column=Quiz", "--out=."]).exits(2);
    assert_has(&refused.stderr, &["would replace gradebook.csv"]);
    assert_eq!(read(&workspace, "gradebook.csv"), side(CANVAS, 0));
}
