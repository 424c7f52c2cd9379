//! Each way to misbehave gets the same verdict in every language.

use super::{TWICE, can_judge, judge, program, streams};
use crate::support::{Verdict, Workspace, assert_has, assert_verdict, manifest};

const ROOMY: &str = "[limits]\ntime_ms = 30000\noutput_mib = 1\n";
/// Neither `as` nor `rustc` gets through these, or needs much memory for trying.
pub const ENDLESS_BUILDS: [(&str, &str); 3] = [
    ("c", "asm(\".rept 1000000\\n.rept 1000000\\n.endr\\n.endr\");\nint main() {}"),
    ("cpp", "asm(\".rept 1000000\\n.rept 1000000\\n.endr\\n.endr\");\nint main() {}"),
    ("rs", "const NEVER: i32 = loop {};\nfn main() { println!(\"{NEVER}\") }"),
];

/// `crash` is how the message about a failed check or index goes on after the file's name.
fn assert_judged(extension: &str, is_function: bool, crash: &str) {
    if !can_judge(extension) {
        return;
    }
    let run = |choices: &[&str], limits: &str| {
        let inputs: Vec<_> = choices.iter().map(|choice| format!("{{ choice = {choice} }}")).collect();
        let problem = match is_function {
            true => {
                manifest("fn conduct(choice: i32) -> i32", &Vec::from_iter(inputs.iter().map(|n| (&**n, "200000"))))
            }
            false => streams("", &Vec::from_iter(choices.iter().map(|choice| (*choice, "200000")))),
        };
        let workspace = Workspace::with_problem("conduct", &(problem + limits));
        judge(&workspace, &format!("conduct.{extension}"), program!("conduct", extension))
    };
    let result = run(&["1", "2", "3", "4", "5", "6"], ROOMY);
    let expected = [
        (Verdict::Accepted, ""),
        (Verdict::RuntimeError, "stack overflow"),
        (Verdict::MemoryLimit, "memory"),
        (Verdict::OutputLimit, "printed too much"),
        (Verdict::RuntimeError, if is_function { "without returning" } else { "exit code 3" }),
        (Verdict::RuntimeError, &format!("at submissions/ada/conduct.{extension}:{crash}")),
    ];
    assert_eq!(result.tests.len(), expected.len(), "{result:?}");
    for (test, (verdict, phrase)) in result.tests.iter().zip(expected) {
        assert_eq!(test.verdict, verdict, "{}: {:?}", test.name, test.message);
        assert_has(test.message.as_deref().unwrap_or_default(), &[phrase]);
    }
    assert_verdict(&run(&["7"], "[limits]\ntime_ms = 300"), Verdict::TimeLimit, &[]);
}

#[test]
fn a_python_function() {
    assert_judged("py", true, "22: IndexError");
}

#[test]
fn a_python_program() {
    assert_judged("py", false, "22: IndexError");
}

#[test]
fn c_and_cpp_programs() {
    assert_judged("c", false, "22");
    assert_judged("cpp", false, "22");
}

#[test]
fn a_java_program() {
    assert_judged("java", false, "14: java.lang.ArrayIndexOutOfBounds");
}

#[test]
fn a_rust_program() {
    assert_judged("rs", false, "15: the len is 1");
}

#[test]
fn a_build_that_never_ends_is_a_compile_error() {
    let workspace = Workspace::with_problem("twice", &format!("{TWICE}[limits]\ncompile_ms = 100"));
    // Java's compiler needs longer than that for any file.
    for (extension, code) in ENDLESS_BUILDS.into_iter().chain([("java", program!("conduct", "java"))]) {
        if can_judge(extension) {
            let result = judge(&workspace, &format!("twice.{extension}"), code);
            assert_verdict(&result, Verdict::CompileError, &["time limit of 100 ms"]);
        }
    }
}

#[test]
fn a_compile_error_points_at_the_students_file() {
    let workspace = Workspace::with_problem("twice", TWICE);
    for extension in ["rs", "py", "c", "java"].into_iter().filter(|extension| can_judge(extension)) {
        let result = judge(&workspace, &format!("twice.{extension}"), "\n\n)\n");
        assert_verdict(&result, Verdict::CompileError, &[&format!("submissions/ada/twice.{extension}")]);
        assert_eq!((result.marks[0].line, result.score), (3, Some(0.0)));
    }
}
