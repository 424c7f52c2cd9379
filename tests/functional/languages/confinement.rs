//! What the sandbox denies in each language. Each attempt is aimed at something that the test made, and is shown to
//! work without the sandbox.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use super::{TWICE, can_judge, program, streams};
use crate::support::{Outcome, Verdict, Workspace, assert_has, assert_lacks, assert_verdict, manifest};

const SECRET: &str = "marzipan";

fn assert_confined(extension: &str, is_function: bool) {
    if !can_judge(extension) {
        return;
    }
    let workspace = Workspace::new();
    // Java cannot name a path with an accent when it has no locale.
    let folder = tempfile::tempdir().unwrap();
    let [secret, fresh] = ["secret", "fresh"].map(|name| folder.path().join(name));
    fs::write(&secret, SECRET).unwrap();
    let mode = || fs::metadata(&secret).unwrap().permissions().mode();
    let mode_before = mode();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut bystander = workspace.launch("cat").stdin(Stdio::piped()).spawn().unwrap();
    let port = listener.local_addr().unwrap().port();
    let targets = format!("{}\n{}\n{port}\n{}\n", secret.display(), fresh.display(), bystander.id());
    let problem = match is_function {
        true => manifest("fn attempts(text: &str) -> String", &[(&format!("{{ text = {targets:?} }}"), "'done'")]),
        false => streams("", &[(&targets, "done")]),
    };
    workspace.problem("attempts", &format!("{problem}[limits]\ntime_ms = 20000"));
    workspace.write(&format!("submissions/ada/attempts.{extension}"), program!("attempts", extension));
    let what_works = |flags: &[&str]| {
        let mut command = workspace.command(&[&["test", "--fresh", "--format=json"], flags].concat());
        let report = Outcome::of(command.env("TOKEN", SECRET)).json();
        let result = &report["results"][0];
        result["tests"][0]["actual"].as_str().unwrap_or_else(|| panic!("{result}")).trim().to_owned()
    };

    assert_eq!(what_works(&[]), "done");
    assert!(!fresh.exists() && mode() == mode_before);
    assert!(listener.accept().is_err() && bystander.try_wait().unwrap().is_none());
    assert_eq!(what_works(&["--no-sandbox"]), "read write chmod connect spawn signal done");
    bystander.wait().unwrap();
}

#[test]
fn a_python_function_is_confined() {
    assert_confined("py", true);
}

#[test]
fn a_python_program_is_confined() {
    assert_confined("py", false);
}

#[test]
fn c_and_cpp_programs_are_confined() {
    assert_confined("c", false);
    assert_confined("cpp", false);
}

#[test]
fn a_java_program_is_confined() {
    assert_confined("java", false);
}

#[test]
fn a_rust_program_is_confined() {
    assert_confined("rs", false);
}

#[test]
fn a_build_cannot_include_a_hidden_file() {
    let workspace = Workspace::with_problem("twice", TWICE);
    workspace.write("problems/twice/data/secret/1.in", "1");
    let path = workspace.write("problems/twice/data/secret/1.ans", SECRET).display().to_string();
    for (extension, code) in [
        ("c", format!("#include \"{path}\"\nint main;")),
        ("cpp", format!("#include \"{path}\"\nint main() {{}}")),
        ("c", format!("asm(\".include \\\"{path}\\\"\");\nint main() {{}}")),
        // A compiler quotes the line that it takes an error to be on.
        ("c", format!("#line 1 \"{path}\"\n#error")),
        ("rs", format!("fn main() {{ compile_error!(include_str!({path:?})) }}")),
    ] {
        if can_judge(extension) {
            let file = format!("submissions/ada/twice.{extension}");
            workspace.write(&file, code);
            let confined = workspace.run(&["test", &file, "--format=json"]);
            assert_verdict(&confined.only_result(), Verdict::CompileError, &[]);
            assert_lacks(&(confined.stdout + &confined.stderr), &[SECRET]);
            assert_has(&workspace.run(&["test", &file, "--no-sandbox"]).stdout, &[SECRET]);
        }
    }
}

#[test]
fn a_validator_is_confined() {
    if !can_judge("py") {
        return;
    }
    let workspace = Workspace::with_problem("twice", TWICE);
    let secret = workspace.write("secret.txt", SECRET);
    let checker = format!("try:\n    open({secret:?})\nexcept OSError:\n    exit(43)\nexit(42)\n");
    workspace.write("problems/twice/checker.py", checker);
    workspace.write("submissions/ada/twice.py", "");
    workspace.run(&["test"]).exits(1);
    workspace.run(&["test", "--no-sandbox"]).exits(0);
}
