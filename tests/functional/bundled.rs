//! The bundled problems are complete, their references agree with brute force, and other right solutions pass.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use crate::support::{Verdict, Workspace, assert_verdict, message};

/// How many small inputs a brute force answers, unless its file sets a `count`.
const SMALL_INPUTS: i64 = 200;

fn bundled() -> Workspace {
    let workspace = Workspace::new();
    workspace.run(&["init"]).exits(0);
    fs::remove_dir_all(workspace.root.join("submissions")).unwrap();
    workspace
}

/// The slug and manifest of each problem that has a signature.
fn function_problems(workspace: &Workspace) -> Vec<(String, Table)> {
    let mut problems = Vec::new();
    for folder in fs::read_dir(workspace.root.join("problems")).unwrap().map(Result::unwrap) {
        if folder.path().is_dir() {
            let manifest: Table = fs::read_to_string(folder.path().join("problem.toml")).unwrap().parse().unwrap();
            if manifest.contains_key("signature") {
                problems.push((folder.file_name().into_string().unwrap(), manifest));
            }
        }
    }
    assert!(!problems.is_empty());
    problems
}

fn brute_force(slug: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/brute-force/{slug}.rs"));
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{slug} needs {}: {error}", path.display()))
}

/// The lines of a brute force that start with `//>` are a `[[generate]]` block, of inputs that it can cope with.
fn small_inputs(brute_force: &str) -> Table {
    let lines: Vec<_> = brute_force.lines().filter_map(|line| line.strip_prefix("//>")).collect();
    let mut block: Table = lines.join("\n").parse().unwrap();
    block.entry("count").or_insert(SMALL_INPUTS.into());
    block
}

/// Leaves only the examples and `block` as tests, and lifts the limits and rules.
fn with_only(mut manifest: Table, block: Table) -> Table {
    for key in ["sweep", "limits", "rules", "groups", "tests", "solutions", "mistakes"] {
        manifest.remove(key);
    }
    for example in manifest["examples"].as_array_mut().unwrap() {
        example.as_table_mut().unwrap().remove("group");
    }
    manifest.insert("generate".into(), vec![block].into());
    manifest
}

#[test]
fn every_problem_has_what_a_learner_needs() {
    for (slug, manifest) in function_problems(&bundled()) {
        for key in ["summary", "tags", "difficulty", "minutes", "constraints", "hints", "editorial", "mistakes"] {
            assert!(manifest.contains_key(key), "{slug} has no `{key}`");
        }
        assert!(manifest["statement"].as_str().unwrap().contains("O("), "{slug} states no complexity");
        let mistakes = manifest["mistakes"].as_array().unwrap();
        let diagnoses = mistakes.iter().filter_map(|mistake| mistake.get("message").and_then(Value::as_str));
        assert!(diagnoses.count() >= 3, "{slug} diagnoses fewer than three mistakes");
    }
}

/// Each brute force takes its reference's place, and the reference is judged against it.
#[test]
fn every_reference_agrees_with_brute_force() {
    let workspace = bundled();
    let problems = function_problems(&workspace);
    for (slug, manifest) in &problems {
        let brute_force = brute_force(slug);
        workspace.submit(slug, fs::read(workspace.root.join(format!("problems/{slug}/reference.rs"))).unwrap());
        workspace.reference(slug, &brute_force);
        workspace.problem(slug, &with_only(manifest.clone(), small_inputs(&brute_force)).to_string());
    }
    let report = workspace.grade(&[]);
    assert_eq!(report.results.len(), problems.len(), "{:?}", report.unmatched);
    for result in &report.results {
        assert_eq!(result.verdict, Verdict::Accepted, "{}: {}", result.path, message(result));
        assert!(result.passed >= 100, "{} was compared on only {} inputs", result.path, result.passed);
    }
}

#[test]
fn other_right_ways_to_use_the_armor_are_accepted() {
    let simulation = "fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let (mut bare, mut shielded) = (0i64, 0i64);
        for hit in damage {
            shielded = (shielded + hit as i64).min(bare + (hit - armor).max(0) as i64);
            bare += hit as i64;
        }
        shielded + 1
    }";
    let first_large_hit = "fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let chosen = damage.iter().find(|hit| **hit >= armor).or(damage.iter().max()).unwrap();
        damage.iter().map(|hit| *hit as i64).sum::<i64>() - armor.min(*chosen) as i64 + 1
    }";
    let workspace = bundled();
    for code in [simulation, first_large_hit] {
        assert_verdict(&workspace.judge(code), Verdict::Accepted, &[]);
    }
}
