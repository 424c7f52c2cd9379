//! Flags, limits, credits and solutions reach `problem.toml`, and what does not is listed.

use super::{Package, judge, manifest};
use crate::support::{Verdict, assert_has, assert_lacks};

/// Which tests a solution that prints `OK` passes, by name.
fn passed_in_capitals(package: &Package) -> Vec<String> {
    let result = judge(&package.imported().0, "fn main() { println!(\"OK\"); }");
    let passed = result.tests.into_iter().filter(|test| test.verdict == Verdict::Accepted);
    let mut names: Vec<_> = passed.map(|test| test.name).collect();
    names.sort();
    names
}

#[test]
fn validator_flags_are_inherited_and_overridden() {
    let package = || Package::with_tests(&["sample/1", "secret/a/2", "secret/a/3", "secret/b/4"]);
    let legacy = package()
        .with("data/secret/testdata.yaml", "output_validator_flags: case_sensitive")
        .with("data/secret/b/testdata.yaml", "output_validator_flags: ''");
    let mapped = "output_validator_flags: {name: default, flags: case_sensitive}";
    assert_eq!(passed_in_capitals(&package().with("data/secret/testdata.yaml", mapped)), ["sample/1"]);
    assert_eq!(passed_in_capitals(&legacy), ["sample/1", "secret/b/4"]);
    assert_eq!(passed_in_capitals(&legacy.with("problem.yaml", "validator_flags: case_sensitive")), [""; 0]);
    let modern = package()
        .modern("type: scoring")
        .with("data/secret/test_group.yaml", "output_validator_args: [case_sensitive]")
        .with("data/secret/a/3.yaml", "output_validator_args: [float_tolerance, 1e-6]");
    assert_eq!(passed_in_capitals(&modern), ["sample/1", "secret/a/3"]);
}

#[test]
fn limits_credits_and_languages_are_kept() {
    let settings = "name: 2048\ncredits: {authors: [The judges]}\nlicense: cc by\nkeywords: [number theory]
source: [{name: Autumn round, url: https://example.org}]\nlanguages: [python3, rust, go]
limits: {memory: 300, output: 3, code: 1}";
    let (workspace, left_out) = Package::tiny().modern(settings).imported();
    let expected = toml::toml! {
        title = "2048"
        tags = ["number theory"]
        source = "Autumn round, https://example.org, by The judges"
        license = "cc by"
        languages = ["python", "rust"]
        limits = { time_ms = 1000, time_factors = false, pypy = true, memory_mib = 300, output_mib = 3, compile_ms = 60000 }
    };
    let written = manifest(&workspace, "tiny");
    expected.iter().for_each(|(key, value)| assert_eq!(&written[key], value));
    assert_has(&left_out, &["cannot be in `go`", "in place of `code`"]);
}

#[test]
fn constants_may_be_maps() {
    let (workspace, _) = Package::tiny()
        .modern("constants: {k: {value: 1000000, tex: '10^6'}, tiny: 1.0e-6}")
        .with("statement/problem.en.md", "{{k}} {{k.value}} {{k.tex}} {{tiny.value}} {{k.none}}")
        .imported();
    assert_eq!(manifest(&workspace, "tiny")["statement"].as_str(), Some("1000000 1000000 10^6 1e-6 {{k.none}}\n"));
}

#[test]
fn what_stays_behind_is_listed() {
    let (workspace, left_out) = Package::tiny()
        .with("submissions/accepted/a.hs", "")
        .with("submissions/accepted/old.py", "#!/usr/bin/env python2\n")
        .with("submissions/accepted/older.py", "print raw_input()\n")
        .with("submissions/accepted/split/a.c", "")
        .with("submissions/accepted/split/b.c", "")
        .with("submissions/accepted/alone/a.C", "")
        .with("submissions/maybe/a.rs", "")
        .with("attachments/tool.py", "")
        .with("data/extra/1.in", "")
        .with("data/secret/1.hint", "")
        .with("slides/a.tex", "")
        .with("generators/generators.yaml", "test_group.yaml: {output_validator_args: [case_sensitive]}")
        .with("input_validators/a.ctd", "")
        .with("problem.yaml", "{difficulty: 3, allow_file_writing: true}")
        .imported();
    let solutions = ["a.hs: it is not in C", "old.py: it is in Python 2", "split: a solution must be a single file"];
    assert_has(&left_out, &solutions);
    assert_has(&left_out, &["maybe/a.rs: the package does not say", "attachments/", "data/extra", "hints"]);
    assert_has(&left_out, &["older.py: it is in Python 2", "slides/", "a.ctd", "`difficulty`", "`allow_file_writing`"]);
    assert_has(&left_out, &["generators.yaml: its arguments for the output validator"]);
    assert_lacks(&left_out, &["alone"]);
    assert_eq!(manifest(&workspace, "tiny")["reference"].as_str(), Some("solutions/alone/a.C.cpp"));
}

#[test]
fn submissions_yaml_replaces_a_folders_rule_and_adds_to_it() {
    let rules = "time_limit_exceeded: {permitted: [AC, TLE, WA]}
brute_force/*: {permitted: [AC, RTE]}
accepted/b.txt: {language: python3, model_solution: true}";
    let files = ["accepted/a.cpp", "accepted/b.txt", "brute_force/c.rs", "time_limit_exceeded/d.rs"];
    let package = Package::tiny().modern("").with("submissions/submissions.yaml", rules);
    let package = files.iter().fold(package, |package, file| package.with(&format!("submissions/{file}"), "\n"));
    let expected = toml::toml! {
        reference = "solutions/b.txt.py"
        solutions = [{ file = "solutions/a.cpp" }]
        mistakes = [
            { file = "mistakes/brute_force/c.rs", any_of = ["runtime_error", "memory_limit", "output_limit"] },
            { file = "mistakes/time_limit_exceeded/d.rs", any_of = ["time_limit", "output_limit"], permitted = ["wrong_answer"] },
        ]
    };
    let written = manifest(&package.imported().0, "tiny");
    expected.iter().for_each(|(key, value)| assert_eq!(&written[key], value));
}

#[test]
fn what_problemtools_passes_over_is_listed() {
    let package = Package::tiny()
        .with("problem.yaml", "name: First\nname: Last")
        .with("problem_statement/problem.tex", "Say \\input{word}.")
        .with("problem_statement/word.tex", "ok")
        .with("problem_statement/solution.en.tex", "Print it.")
        .with("data/secret/testdata.yaml", "colour: red")
        .with("data/secret/1.yaml", "args: [unread]");
    let (workspace, left_out) = package.imported();
    assert_has(&left_out, &["solution.en.tex", "`colour`", "the settings of single tests"]);
    assert!(!left_out.contains("word.tex"), "{left_out}");
    assert_eq!(manifest(&workspace, "tiny")["title"].as_str(), Some("Last"));
}
