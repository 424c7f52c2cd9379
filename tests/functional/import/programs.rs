//! A package's own programs: validators, and what solutions are built with.

use super::{Package, failing, judge};
use crate::support::{Verdict, assert_has, assert_lacks, has_tools};

#[test]
fn solutions_are_built_with_the_included_files() {
    if !has_tools(&["g++", "python3", "javac", "java"]) {
        return;
    }
    let files = [
        ("include/default/word.txt", "{{word}}"),
        ("include/cpp/grader.cpp", "#include <cstdio>\nconst char *say();\nint main() { puts(say()); }"),
        ("include/cpp/word.h", "#define WORD \"{{word}}\""),
        ("submissions/accepted/a.cpp", "#include \"word.h\"\nconst char *say() { return WORD; }"),
        ("include/python3/main.py", "import speaker\nprint(speaker.say())"),
        ("submissions/accepted/speaker.py", "def say():\n    return open('word.txt').read()"),
        ("include/java/Main.java", "public class Main { public static void main(String[] a) { Speaker.say(); } }"),
        (
            "submissions/accepted/Speaker.java",
            "public class Speaker { static void say() { System.out.println(\"ok\"); } }",
        ),
        ("include/rust/main.rs", "mod speaker;\nfn main() { println!(\"{}\", speaker::say()); }"),
        ("submissions/wrong_answer/speaker.rs", "pub fn say() -> u8 { 0 }"),
    ];
    let package = Package::tiny().modern("constants: {word: ok}");
    let (workspace, _) = files.iter().fold(package, |package, (path, text)| package.with(path, text)).imported();
    assert_has(&workspace.run(&["verify"]).exits(0).stdout, &["2 of 2 other solutions accepted"]);
    assert_eq!(judge(&workspace, "pub fn say() -> &'static str { \"ok\" }").verdict, Verdict::Accepted);
    workspace.run(&["publish", "copy"]).exits(0);
    workspace.write("copy/tiny.py", "def say():\n    return open('word.txt').read()");
    workspace.run(&["-C", "copy", "test", "tiny.py"]).exits(0);
}

#[test]
fn a_python_validator_may_be_a_module_with_data() {
    if !has_tools(&["python3"]) {
        return;
    }
    let package = Package::tiny()
        .modern("")
        .with("output_validator/judge/__init__.py", "RIGHT = 42")
        .with(
            "output_validator/judge/__main__.py",
            "from . import RIGHT\nfrom judge.rule import holds\nraise SystemExit(RIGHT if holds() else 43)",
        )
        .with("output_validator/judge/rule.py", "def holds():\n    return input() == open('word.txt').read()")
        .with("output_validator/judge/word.txt", "no")
        .with("output_validator/judge/run", "exec python3 -m judge \"$@\"");
    let result = judge(&package.imported().0, &failing(&["secret"]));
    assert_eq!((result.verdict, result.passed), (Verdict::WrongAnswer, 2), "{:?}", result.message);

    // What it prints may quote its test, so only an example's is shown.
    let broken = package.without("output_validator/judge/word.txt");
    assert_has(&judge(&broken.imported().0, &failing(&[])).message.unwrap(), &["FileNotFoundError", "word.txt"]);
    let hidden = judge(&broken.without("data/sample").imported().0, &failing(&[]));
    assert_eq!(hidden.verdict, Verdict::JudgeError);
    assert_lacks(&hidden.message.unwrap(), &["word.txt"]);
}

#[test]
fn verify_runs_the_input_validators_with_their_arguments() {
    let validator = r#"fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        assert!(input.starts_with(&std::env::args().nth(1).unwrap_or_default()), "a bad start");
        std::process::exit(42);
    }"#;
    let package = Package::with_tests(&["sample/1", "secret/a/1", "secret/b/1", "secret/b/2"])
        .with("input_validators/start.rs", validator)
        .with("data/secret/a/testdata.yaml", "input_validator_flags: secret/a")
        .with("data/secret/b/testdata.yaml", "input_validator_flags: {name: other, flags: wrong}");
    package.imported().0.run(&["verify"]).exits(0);
    let strict = package.with("data/secret/b/testdata.yaml", "input_validator_flags: {start: secret/b/1}");
    let faults = strict.imported().0.run(&["verify"]).exits(1).stdout;
    assert_has(&faults, &["start.rs refuses the input of `secret/b/2`. Correct", "a bad start"]);
}

#[test]
fn a_build_scripts_macros_reach_the_validator() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let package = Package::tiny()
        .with("problem.yaml", "validation: custom")
        .with("output_validators/README.md", "Notes.")
        .with("output_validators/v/build", "gcc -DDOMJUDGE -DRIGHT=42 v.c -o run")
        .with("output_validators/v/v.c", "int main(void) { return DOMJUDGE * RIGHT; }");
    let (workspace, left_out) = package.imported();
    assert_has(&left_out, &["README.md", "v/build"]);
    assert_eq!(judge(&workspace, &failing(&["secret"])).verdict, Verdict::Accepted);
    package
        .with("output_validators/v/run", "exec ./v \"$@\" strict")
        .is_refused(&["v/run", "how the validator is called"]);
}

#[test]
fn data_that_a_validator_needs_is_never_changed_or_dropped() {
    let package = Package::tiny().modern("").with("output_validator/v/v.py", "open('key.dat')");
    package.clone().with("output_validator/v/keys/key.dat", "1").is_refused(&["keys/key.dat", "beside it"]);
    let workspace = package.written();
    workspace.write("tiny/output_validator/v/key.dat", b"\xe9");
    super::assert_refused(&workspace, "tiny", &["key.dat", "UTF-8"]);
}
