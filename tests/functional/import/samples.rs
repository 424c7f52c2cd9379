//! What students see of the samples, and the problems whose samples are dialogues.

use super::{Package, failing, judge};
use crate::support::{Verdict, assert_has, assert_lacks};

#[test]
fn either_kind_of_test_is_enough() {
    assert_has(&Package::tiny().without("data/secret").imported().1, &["the samples decide"]);
    let (workspace, _) = Package::tiny().without("data/sample").imported();
    assert_eq!(judge(&workspace, &failing(&[])).score, Some(100.0));
    let unrun = workspace.judge_with(failing(&[]), &["--problem=tiny", "--examples"]);
    assert_eq!(unrun.verdict, Verdict::JudgeError);
    assert_has(&unrun.message.unwrap(), &["there is no example"]);
}

#[test]
fn students_see_the_out_file_and_the_validator_gets_the_answer() {
    let validator = r#"fn main() {
        let answer = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        let output = std::io::read_to_string(std::io::stdin()).unwrap();
        std::process::exit(if answer.trim_start_matches("certificate ") == output { 42 } else { 43 });
    }"#;
    let (workspace, left_out) = Package::tiny()
        .modern("")
        .with("output_validator/check.rs", validator)
        .with("data/sample/1.ans", "certificate ok\n")
        .with("data/sample/1.out", "ok\n")
        .imported();
    assert_eq!((judge(&workspace, &failing(&[])).verdict, left_out.as_str()), (Verdict::Accepted, ""));
    workspace.run(&["publish", "copy"]).exits(0);
    for shown in [
        workspace.run(&["show", "tiny"]).stdout,
        workspace.run(&["-C", "copy", "show", "tiny"]).stdout,
        format!("{:?}", judge(&workspace, &failing(&["sample"])).tests[0]),
    ] {
        assert_has(&shown, &["ok"]);
        assert_lacks(&shown, &["certificate"]);
    }
}

/// It says its input, and wants `ok`. Given a flag, it then asks for a second pass.
const INTERACTOR: &str = r#"fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let input = std::fs::read_to_string(&arguments[1]).unwrap();
    print!("{input}");
    if std::io::stdin().lines().next().is_none_or(|line| line.unwrap() != "ok") {
        std::process::exit(43);
    }
    if arguments.len() > 4 && input != "again\n" {
        std::fs::write(arguments[3].clone() + "nextpass.in", "again\n").unwrap();
    }
    std::process::exit(42);
}"#;

#[test]
fn interactive_and_multi_pass_packages_are_judged() {
    let replying = |wrong_on: &str| {
        format!(
            "fn main() {{
                let line = std::io::stdin().lines().next().unwrap().unwrap();
                println!(\"{{}}\", if line == {wrong_on:?} {{ \"no\" }} else {{ \"ok\" }});
            }}"
        )
    };
    let package = Package::tiny()
        .with("output_validators/talk.rs", INTERACTOR)
        .with("data/sample/1.interaction", "<first sample\n>ok\n")
        .with("data/sample/2.interaction", "<second sample\n>ok\n")
        .without("data/secret/2.ans");
    for (settings, on_second_pass) in [
        ("validation: custom interactive", Verdict::Accepted),
        ("{validation: custom multi-pass, validator_flags: twice}", Verdict::WrongAnswer),
        (
            "{problem_format_version: 2025-09, type: [interactive, multi-pass], validator_flags: twice}",
            Verdict::WrongAnswer,
        ),
    ] {
        let (workspace, _) = package.clone().with("problem.yaml", settings).imported();
        let verdicts = ["nothing", "secret/2", "again"].map(|test| judge(&workspace, &replying(test)).verdict);
        assert_eq!(verdicts, [Verdict::Accepted, Verdict::WrongAnswer, on_second_pass], "{settings}");
        assert_has(&workspace.run(&["show", "tiny"]).stdout, &["judge < first sample", "<second sample"]);
    }
}
