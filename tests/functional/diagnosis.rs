//! How often a wrong solution is given the right mistake, and that none is given a wrong one.
//!
//! A fixture is named `<mistake>.<style>.rs`, after a file in the problem's `mistakes/`, or `none.<bug>.rs`.

use std::fs;
use std::path::Path;

use crate::support::{Verdict, Workspace, manifest};

/// A diagnosis has a budget of CPU time, which a very busy machine stretches. Asking again reuses the verdict.
const TRIES: usize = 3;
const GUESS: &str = "(This is a guess: it is the usual cause of a time-out here.)";

fn message_of(workspace: &Workspace, slug: &str, mistake: &str) -> Option<String> {
    let manifest = fs::read_to_string(workspace.root.join(format!("problems/{slug}/problem.toml"))).unwrap();
    let manifest: toml::Table = manifest.parse().unwrap();
    let file = format!("mistakes/{mistake}.rs");
    let listed = manifest["mistakes"].as_array().unwrap().iter().find(|listed| listed["file"].as_str() == Some(&file));
    assert_eq!(listed.is_none(), mistake == "none", "{file}");
    listed.map(|listed| listed["message"].as_str().unwrap().to_owned())
}

fn assert_diagnoses(set: &str, least_hits: usize) {
    let workspace = Workspace::new();
    workspace.run(&["init"]).exits(0);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/diagnosis").join(set);
    let (mut hits, mut misses, mut false_alarms) = (0, Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(folder).min_depth(2).into_iter().map(Result::unwrap) {
        let slug = entry.path().parent().unwrap().file_name().unwrap().to_str().unwrap();
        let name = entry.file_name().to_str().unwrap().to_owned();
        let wanted = message_of(&workspace, slug, name.split('.').next().unwrap());
        workspace.write(&name, fs::read(entry.path()).unwrap());
        let given = (0..if wanted.is_some() { TRIES } else { 1 }).find_map(|_| {
            let result = workspace.run(&["test", &name, "--format=json"]).exits(1).only_result();
            assert_ne!(result.verdict, Verdict::CompileError, "{name}: {:?}", result.message);
            // A guess claims nothing, so it is neither a hit nor a false alarm.
            result.diagnosis.filter(|said| !(said.ends_with(GUESS) && result.verdict == Verdict::TimeLimit))
        });
        match given {
            Some(_) if given == wanted => hits += 1,
            Some(given) => false_alarms.push(format!("{name}: {given}")),
            None => misses.extend(wanted.map(|_| name)),
        }
    }
    println!("{set}: {hits} hits, missed {misses:?}");
    assert_eq!(false_alarms, [""; 0]);
    assert!(hits >= least_hits, "{hits} hits, missed {misses:?}");
}

#[test]
fn the_solutions_used_for_tuning_are_rejected_and_get_their_own_mistake_or_none() {
    assert_diagnoses("tuning", 26);
}

#[test]
fn so_are_the_held_out_ones() {
    assert_diagnoses("held-out", 20);
}

#[test]
fn a_solution_that_is_only_slow_gets_the_usual_cause_as_a_guess() {
    let signature = "fn total(xs: Vec<i64>) -> i64";
    let tables = "[limits]\ntime_ms = 200\n[constraints]\nxs = { len = '1..=5000', values = '0..=9' }\n\
                  [[generate]]\ncount = 1\nconstraints.xs.len = '5000..=5000'\n\
                  [[mistakes]]\nfile = 'slow.rs'\nverdict = 'time_limit'\nmessage = 'Add as you go.'\n";
    let workspace = Workspace::with_problem("total", &(manifest(signature, &[("{ xs = [1, 2] }", "3")]) + tables));
    let solution = |on_large: &str| format!("{signature} {{ if xs.len() > 4000 {{ {on_large} }} xs.iter().sum() }}");
    workspace.reference("total", &solution(""));
    workspace.write("problems/total/slow.rs", solution("loop {}"));
    assert_eq!(workspace.judge(solution("loop { }")).diagnosis, Some(format!("Add as you go. {GUESS}")));
    assert_eq!(workspace.judge(solution("loop { std::thread::park() }")).diagnosis, None);
}

#[test]
fn a_mistake_that_hangs_unless_it_is_optimised_is_still_named() {
    let tables = "[constraints]\nn = { values = '0..=1000' }\n\
        [[mistakes]]\nfile = 'slip.rs'\nverdict = 'wrong_answer'\nmessage = 'One too many.'\n";
    let head = manifest("fn double(n: i32) -> i32", &[("{ n = 21 }", "42")]);
    let workspace = Workspace::with_problem("double", &(head + tables));
    workspace.reference("double", "fn double(n: i32) -> i32 { 2 * n }");
    workspace.write("problems/double/slip.rs", "fn double(n: i32) -> i32 { for _ in 0..u64::MAX {} 2 * n + 1 }");
    let diagnosis = (0..TRIES).find_map(|_| workspace.judge("fn double(n: i32) -> i32 { n + n + 1 }").diagnosis);
    assert_eq!(diagnosis.as_deref(), Some("One too many."));
}
