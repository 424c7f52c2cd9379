//! Whole packages, imported and then verified with real toolchains.

use serde_json::json;

use super::{Package, failing, judge, left_out, manifest};
use crate::support::{Verdict, Workspace, assert_has, has_tools};

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/packages/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Each mistake's file, verdict and score.
fn verified_mistakes(workspace: &Workspace) -> serde_json::Value {
    let verification = workspace.run(&["verify", "--format=json"]).exits(0).json();
    let mut mistakes = verification["problems"][0]["mistakes"].as_array().unwrap().clone();
    mistakes.sort_by_key(|mistake| mistake["file"].to_string());
    mistakes.iter().map(|mistake| json!([mistake["file"], mistake["verdict"], mistake["score"]])).collect()
}

#[test]
fn a_legacy_package_with_a_validator_verifies_in_five_languages() {
    if !has_tools(&["gcc", "g++", "javac", "java", "python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let printed = workspace.run(&["import", &fixture("pairsum")]).exits(0).stdout;
    let facts =
        ["Imported Pair Sum to problems/pairsum/", "2 examples and 4 hidden tests", "5 solutions and 2 mistakes"];
    assert_has(&printed, &facts);
    assert_has(&printed, &["derived from", "input_validators/", "Next: gauntlet verify pairsum"]);
    let written = manifest(&workspace, "pairsum");
    assert_eq!(written["reference"].as_str(), Some("solutions/sorted.cpp"));
    assert_eq!(written["license"].as_str(), Some("cc0, rights owned by the Gauntlet project"));
    assert_eq!(
        verified_mistakes(&workspace),
        json!([
            ["mistakes/run_time_error/narrow.rs", "runtime_error", 0.0],
            ["mistakes/wrong_answer/same_item.py", "wrong_answer", 0.0],
        ])
    );
}

#[test]
fn a_scoring_package_gives_its_partial_solutions_their_scores() {
    let workspace = Workspace::new();
    let outcome = workspace.run(&["import", &fixture("meanvalue"), "--format=json"]).exits(0);
    assert_has(&left_out(&outcome), &["problem.no.md", "does not check `score` of submissions/wrong_answer/wraps.rs"]);
    let imported = outcome.json();
    assert_eq!(json!([imported["format"], imported["time_ms"], imported["slowest"]]), json!([1, 300, null]));
    assert_eq!(
        verified_mistakes(&workspace),
        json!([
            ["mistakes/run_time_error/unsigned.rs", "runtime_error", 80.0],
            ["mistakes/slow/counting.rs", "time_limit", 50.0],
            ["mistakes/wrong_answer/whole.rs", "wrong_answer", 30.0],
            ["mistakes/wrong_answer/wraps.rs", "wrong_answer", 50.0],
        ])
    );
    assert_has(&workspace.run(&["show", "meanvalue"]).exits(0).stdout, &["Mean Value", "up to 1000", "within 1e-6"]);
    assert!(workspace.root.join("problems/meanvalue/bars.svg").is_file());
}

#[test]
fn verify_holds_each_solution_to_its_folder() {
    let crash = "fn main() {
        assert!(!std::io::read_to_string(std::io::stdin()).unwrap().starts_with(\"secret/2\"));
        println!(\"no\");
    }";
    let package = Package::tiny().with("submissions/accepted/a.rs", &failing(&[]));
    let faults = |package: Package| package.imported().0.run(&["verify"]).exits(1).stdout;
    assert_has(
        &faults(package.clone().with("submissions/accepted/b.rs", &failing(&["secret/2"]))),
        &["solutions/b.rs"],
    );
    assert_has(&faults(package.clone().with("submissions/wrong_answer/c.rs", crash)), &["wrong_answer/c.rs"]);
    // Only the legacy format lets a crashing solution give wrong answers too.
    let package = package.with("submissions/run_time_error/d.rs", crash);
    package.imported().0.run(&["verify"]).exits(0);
    assert_has(&faults(package.modern("")), &["run_time_error/d.rs"]);
}

#[test]
fn a_python_validator_gets_its_arguments_and_constants() {
    if !has_tools(&["python3"]) {
        return;
    }
    let validator = "import sys\nsys.exit(42 if input() == sys.argv[4] + '{{ending}}' else 43)\n";
    let package = Package::with_tests(&["sample/1", "secret/1"])
        .modern("constants: {ending: o}")
        .with("output_validator/check.py", validator)
        .with("data/sample/1.yaml", "output_validator_args: [n]")
        .with("data/secret/test_group.yaml", "output_validator_args: [n]");
    let (workspace, _) = package.imported();
    assert_eq!(judge(&workspace, &failing(&["s"])).verdict, Verdict::Accepted);
    assert_eq!(judge(&workspace, &failing(&[])).verdict, Verdict::WrongAnswer);
}

#[test]
fn an_absent_time_limit_comes_from_the_slowest_solution() {
    let busy = "fn main() {
        unsafe extern \"C\" { fn clock() -> i64; }
        while unsafe { clock() } < 60_000 { (0..100_000).for_each(|step| { std::hint::black_box(step); }); }
        println!(\"ok\");
    }";
    let workspace = Package::tiny()
        .modern("limits: {time_resolution: 0.5, time_multipliers: {ac_to_time_limit: 10}}")
        .with("submissions/accepted/a.rs", &failing(&[]))
        .with("submissions/accepted/busy.rs", busy)
        .written();
    let imported = workspace.run(&["import", "tiny", "--format=json"]).exits(0).json();
    assert_eq!(imported["slowest"]["path"], "submissions/accepted/busy.rs");
    let (slowest, limit) = (imported["slowest"]["time_ms"].as_f64().unwrap(), imported["time_ms"].as_i64().unwrap());
    assert!(
        slowest > 50.0 && limit % 500 == 0 && (0.0..500.0).contains(&(limit as f64 - slowest * 10.0)),
        "{imported}"
    );
    assert_eq!(manifest(&workspace, "tiny")["limits"]["time_ms"].as_integer(), Some(limit));
}

#[test]
fn no_time_limit_is_derived_without_a_working_solution() {
    let broken = Package::tiny()
        .with("submissions/accepted/a.rs", &failing(&[]))
        .with("submissions/accepted/b.rs", &failing(&["secret"]));
    for (package, cause) in [(Package::tiny(), "no solution to derive"), (broken, "b.rs: the time limit depends on it")]
    {
        let workspace = package.written();
        assert_has(&workspace.run(&["import", "tiny"]).exits(2).stderr, &[cause, "--time-limit"]);
        assert_eq!(workspace.root.read_dir().unwrap().count(), 1);
    }
}

#[test]
fn python_runs_under_pypy_and_python_2_is_left_out() {
    if !has_tools(&["python3", "pypy3"]) {
        return;
    }
    let workspace = Package::tiny()
        .with("submissions/accepted/new.py", "import sys\nprint('ok' if 'PyPy' in sys.version else 'no')\n")
        .with("submissions/accepted/crashes.py", "raw_input()\n")
        .with("submissions/accepted/broken.py", "print(`1`)\n")
        .written();
    let outcome = workspace.run(&["import", "tiny", "--format=json"]).exits(0);
    assert_has(&left_out(&outcome), &["crashes.py: it crashes here", "broken.py: it does not compile"]);
    assert_eq!(manifest(&workspace, "tiny")["reference"].as_str(), Some("solutions/new.py"));
    workspace.run(&["verify"]).exits(0);

    workspace.write("languages.toml", "[python.pypy]\nextensions = ['py']\nrun = ['no-such-pypy']");
    let outcome = workspace.run(&["import", "tiny", "--name=slow", "--time-limit=1", "--format=json"]).exits(0);
    assert_has(&left_out(&outcome), &["install `pypy3`"]);
    assert_has(&workspace.run(&["verify", "tiny"]).exits(1).stdout, &["disagrees"]);
}

#[test]
fn a_validator_may_have_several_files() {
    if !has_tools(&["g++", "python3"]) {
        return;
    }
    let cpp = [
        ("main.cpp", "#include \"rule.h\"\nint main() { return is_right() ? 42 : 43; }"),
        ("rule.h", "bool is_right();"),
        ("rule.cpp", "#include <cstdio>\nbool is_right() { return getchar() == 'n'; }"),
    ];
    let python = [
        ("__init__.py", ""),
        ("__main__.py", "import rule\nraise SystemExit(42 if rule.is_right() else 43)"),
        ("rule.py", "def is_right():\n    return input() == 'no'"),
    ];
    for files in [cpp, python] {
        let add = |package: Package, (name, text)| package.with(&format!("output_validator/{name}"), text);
        let (workspace, _) = files.into_iter().fold(Package::tiny().modern(""), add).imported();
        let result = judge(&workspace, &failing(&["secret"]));
        assert_eq!((result.verdict, result.passed), (Verdict::WrongAnswer, 2), "{:?}", result.message);
    }
}
