//! A warm cache gives the same results as an empty one.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::support::{DOUBLE, Outcome, SubmissionResult, Verdict, Workspace, assert_verdict, double};

/// Without `--fresh`, so that whatever is remembered is used.
fn remembered(workspace: &Workspace, flags: &[&str]) -> SubmissionResult {
    workspace.run(&[&["test", "--format=json"], flags].concat()).only_result()
}

fn entries(workspace: &Workspace) -> Vec<PathBuf> {
    fs::read_dir(workspace.cache.join("gauntlet-entries")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_result_is_reused_until_fresh_is_asked_for() {
    let workspace = Workspace::double();
    workspace.submit("clock", double("println!(\"{:?}\", std::time::SystemTime::now()); n * 2"));
    let printed = |flags| remembered(&workspace, flags).tests.remove(0).printed.unwrap();
    let first = printed(&[]);
    assert_eq!(printed(&[]), first);
    assert_ne!(printed(&["--fresh"]), first);
}

#[test]
fn every_edit_changes_the_result() {
    let workspace = Workspace::double();
    let verdict = || remembered(&workspace, &[]).verdict;
    let with = |tables: &str| workspace.problem("double", &format!("{DOUBLE}{tables}"));
    workspace.submit("edited", double("n * 3"));
    assert_eq!(verdict(), Verdict::WrongAnswer);
    workspace.submit("edited", double("std::hint::black_box(vec![1u8; 20 << 20]); n.abs() * 2"));
    assert_eq!(verdict(), Verdict::Accepted);
    with("[limits]\nmemory_mib = 16");
    assert_eq!(verdict(), Verdict::MemoryLimit);

    with("[[tests]]\ninput = { n = -1 }");
    workspace.reference("double", &double("n * 2"));
    assert_eq!(verdict(), Verdict::WrongAnswer);
    workspace.reference("double", &double("n.abs() * 2"));
    assert_eq!(verdict(), Verdict::Accepted);

    with("[[tests]]\ninput_file = 'input.json'");
    for (input, expected) in [("3", Verdict::Accepted), ("-3", Verdict::WrongAnswer)] {
        workspace.reference("double", &double("n * 2"));
        workspace.write("problems/double/input.json", format!("{{\"n\": {input}}}"));
        assert_eq!(verdict(), expected);
    }

    with("");
    workspace.submit("edited", double("n * 2 + i32::MAX - i32::MAX"));
    assert_eq!(verdict(), Verdict::RuntimeError);
    with("[rust]\noverflow_checks = false");
    assert_eq!(verdict(), Verdict::Accepted);
}

#[test]
fn what_was_built_without_the_sandbox_is_not_reused_inside_it() {
    let workspace = Workspace::double();
    let answer = workspace.write("answer.txt", "42");
    workspace.submit("includes", double(&format!("include!({answer:?})")));
    assert_eq!(remembered(&workspace, &["--no-sandbox"]).verdict, Verdict::Accepted);
    assert_eq!(remembered(&workspace, &[]).verdict, Verdict::CompileError);
}

#[test]
fn identical_files_keep_their_own_author_and_path() {
    let workspace = Workspace::double();
    for author in ["ada", "kim"] {
        workspace.write(&format!("submissions/{author}/same.rs"), double("todo!()"));
    }
    let report = workspace.run(&["grade", "--jobs=1", "--format=json"]).report();
    assert_eq!(report.results[1].author, "kim");
    assert_verdict(&report.results[1], Verdict::RuntimeError, &["submissions/kim/same.rs:2"]);
}

#[test]
fn another_toolchain_is_asked_anew() {
    let workspace = Workspace::double();
    workspace.submit("answer", double("n * 2"));
    assert_eq!(remembered(&workspace, &[]).verdict, Verdict::Accepted);
    let broken = workspace.write("bin/rustc", "#!/bin/sh\nexit 1\n");
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", broken.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let outcome = Outcome::of(workspace.command(&["test", "--format=json"]).env("PATH", path)).exits(3);
    assert_verdict(&outcome.only_result(), Verdict::JudgeError, &["does not work", "rustup"]);
}

#[test]
fn two_graders_share_an_empty_cache_and_then_a_damaged_one() {
    let workspace =
        Workspace::with_problem("double", &format!("{DOUBLE}[[tests]]\ninput = {{ n = -1 }}")).with_own_cache();
    workspace.reference("double", &double("n * 2"));
    workspace.submit("half", double("n.abs() * 2"));
    workspace.submit("right", double("n + n"));
    let scores = || -> Vec<_> {
        workspace.run(&["grade", "--format=json"]).exits(0).report().results.iter().map(|result| result.score).collect()
    };
    let both_are_right = || {
        let both =
            std::thread::scope(|scope| [scope.spawn(scores), scope.spawn(scores)].map(|run| run.join().unwrap()));
        assert_eq!(both, [[Some(50.0), Some(100.0)]; 2]);
    };
    both_are_right();
    for (index, entry) in entries(&workspace).into_iter().enumerate() {
        let mut bytes = fs::read(&entry).unwrap();
        let middle = bytes.len() / 2;
        match index % 3 {
            0 => bytes.clear(),
            1 => bytes.truncate(middle),
            _ => bytes[middle] ^= 1,
        }
        fs::write(entry, bytes).unwrap();
    }
    both_are_right();
}
