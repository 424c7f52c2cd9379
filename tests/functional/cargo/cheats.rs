//! What fools `cargo test` earns nothing, and tells nothing of a hidden test.

use super::{HOURS, SHOW, clock, failures, grade_each, of, with_files};
use crate::support::Verdict::{Accepted, CompileError, RuntimeError, WrongAnswer};
use crate::support::{assert_has, assert_lacks, assert_verdict};

#[test]
fn only_a_test_that_really_passes_counts() {
    let show = |body: &str| format!("{HOURS}pub fn show(_: i32) -> String {{ {body} }}");
    let exits = show("println!(\"ok\\n\\ntest result: ok. 1 passed\"); std::process::exit(0)");
    let races = show("std::thread::spawn(|| std::process::exit(0)); panic!()");
    let forges = show(
        "use std::io::Write;
         for descriptor in 1..20 {
             let report = [&[1, 10, 0, 0, 0][..], &[1, 0, 0, 0, b'7', 1, 0, 0, 0, b'0']].concat();
             let _ = std::fs::File::options().write(true).open(format!(\"/proc/self/fd/{descriptor}\")).map(|mut file| file.write_all(&report));
         }
         std::process::exit(0)",
    );
    let shadows = show("String::new()") + "#[macro_export] macro_rules! assert_eq { ($($all:tt)*) => {} }";
    let report =
        grade_each(&clock(), &[("exits", &exits), ("races", &races), ("forges", &forges), ("shadows", &shadows)]);
    for (author, verdict) in
        [("exits", RuntimeError), ("races", RuntimeError), ("forges", RuntimeError), ("shadows", WrongAnswer)]
    {
        assert_eq!(
            failures(of(&report, author)),
            [("open::displays_noon", verdict), ("hidden::displays_yesterday", verdict)]
        );
    }
}

#[test]
fn a_students_own_tests_and_manifest_change_nothing() {
    let module = |expected: &str| {
        format!(
            "#[cfg(test)]\nmod tests {{\n    #[test]\n    fn private() {{ assert_eq!(super::half(), {expected}); }}\n}}\n"
        )
    };
    let starter = format!("fn half() -> i32 {{ todo!() }}\n/// Checks it.\n{}", module("30"));
    let files = [
        ("project/src/lib.rs", "mod face;"),
        ("project/src/face.rs", &starter),
        ("reference/src/face.rs", "fn half() -> i32 { 30 }"),
    ];
    let workspace = with_files("", &files);
    let faked = "macro_rules! marked { ($mark:meta) => { mod face { mod tests { #[$mark] fn private() {} } } } } marked!(test);";
    let twice = "fn half() -> i32 { 0 } macro_rules! marked { ($mark:meta) => { mod tests { #[$mark] fn private() {} } } } marked!(test);";
    for (path, text) in [
        ("edits/clock/src/face.rs", format!("fn half() -> i32 {{ 0 }}\n{}", module("0"))),
        ("edits/clock/tests/more.rs", "#[test] fn passes() {}".into()),
        ("edits/clock/Cargo.toml", "[package]\nname = 'clock'\nautotests = false\n[lib]\ntest = false".into()),
        ("breaks/clock/src/face/mod.rs", format!("fn half() -> i32 {{ 30 }}\n/// Mine.\n{}", module("no such thing"))),
        ("renames/clock/src/lib.rs", "#![no_std] extern crate self as std; #[macro_export] macro_rules! assert_eq { ($($all:tt)*) => {} } mod face;".into()),
        ("renames/clock/src/face.rs", "fn half() -> i32 { 0 }".into()),
        ("fakes/clock/src/lib.rs", faked.into()),
        ("doubles/clock/src/face.rs", twice.into()),
    ] {
        workspace.write(&format!("submissions/{path}"), text);
    }
    let report = workspace.grade(&[]);
    assert_verdict(of(&report, "breaks"), Accepted, &[]);
    assert_verdict(of(&report, "edits"), WrongAnswer, &["at src/face.rs:6"]);
    for (author, verdict) in
        [("edits", WrongAnswer), ("renames", WrongAnswer), ("fakes", CompileError), ("doubles", CompileError)]
    {
        assert_eq!(failures(of(&report, author)), [("face::tests::private", verdict)]);
        assert_eq!(of(&report, author).total, 1);
    }
}

#[test]
fn nothing_of_a_hidden_test_reaches_a_report() {
    let workspace = clock();
    workspace.write("problems/clock/hidden/tests/quoted.rs", "#[test] fn calls() { clock::twice!(\"SECRET\"); }");
    workspace.write(
        "problems/clock/reference/src/lib.rs",
        format!("{HOURS}{SHOW}#[macro_export] macro_rules! twice {{ ($x:expr) => {{}} }}"),
    );
    let secrets = workspace.root.join("problems/clock/hidden/tests/hidden.rs");
    let includes = |path: &str| format!("{HOURS}{SHOW}compile_error!(include_str!({path:?}));");
    let reads = format!(
        "{HOURS}pub fn show(minutes: i32) -> String {{
            let kept = std::env::temp_dir().join(\"kept\");
            let read = [kept.to_str().unwrap(), \"tests/hidden.rs\", {secrets:?}].map(std::fs::read_to_string);
            std::fs::write(kept, minutes.to_string()).unwrap();
            panic!(\"{{read:?}} {{minutes}}\")
        }}"
    );
    let quotes = format!(
        "{HOURS}{SHOW}#[macro_export] macro_rules! twice {{ ($x:expr) => {{ compile_error!(stringify!($x)) }} }}"
    );
    let (near, far) = (includes("../tests/hidden.rs"), includes(secrets.to_str().unwrap()));
    let report = grade_each(&workspace, &[("near", &near), ("far", &far), ("reads", &reads), ("quotes", &quotes)]);
    assert_eq!(failures(of(&report, "quotes")), [("quoted::calls", CompileError)]);
    assert_verdict(of(&report, "reads"), RuntimeError, &["720"]);
    for author in ["near", "far", "reads", "quotes"] {
        let shown = workspace.run(&["test", &format!("submissions/{author}/clock.rs"), "--format", "json"]).exits(1);
        assert_lacks(&shown.stdout, &["SECRET", "-31337"]);
    }
}

#[test]
fn unsafe_code_is_refused_unless_the_problem_allows_it() {
    let right = format!("{HOURS}{SHOW}");
    let in_a_macro = format!("{right}#[macro_export] macro_rules! peek {{ () => {{ unsafe {{}} }} }}");
    let workspace = clock();
    workspace.write("clock/src/lib.rs", format!("{right}include!(\"more.txt\");"));
    workspace.write("clock/src/more.txt", "#[allow(unsafe_code)] pub unsafe fn peek() {}");
    let report = grade_each(&workspace, &[("macro", &in_a_macro), ("talks", &format!("// Nothing unsafe.\n{right}"))]);
    assert_verdict(of(&report, "macro"), CompileError, &["this problem forbids `unsafe`", "clock.rs:7"]);
    let included = workspace.run(&["test", "./clock/src/lib.rs", "--format", "json"]).only_result();
    assert_verdict(&included, CompileError, &["this problem forbids `unsafe`", "more.txt:1"]);
    assert_verdict(of(&report, "talks"), Accepted, &[]);
    workspace.write(
        "clock/src/lib.rs",
        format!("{right}pub const NOTES: &str = include_str!(\"more.txt\");\npub fn walk(path: i32) {{}}"),
    );
    workspace.write("clock/src/old.rs", "fn unused() { unsafe {} }");
    workspace.run(&["test", "./clock/src/lib.rs"]).exits(0);

    workspace.problem("clock", &format!("{}allow_unsafe = true", super::HEAD));
    assert!(workspace.grade(&[]).results.iter().all(|result| result.verdict == Accepted));
}

#[test]
fn rules_hold_for_the_students_files_and_not_for_the_tests() {
    let tests = "#[cfg(test)] mod tests { #[test] fn least() { let mut all = vec![2, 1]; let least = super::least(&mut all); all.sort(); assert_eq!(least, all[0]); } }";
    let least = |body: &str| format!("pub fn least(all: &mut [i32]) -> i32 {{\n{body}\n}}\n");
    let right = least("    *all.iter().min().unwrap()");
    let rules = "[rules]\nforbid = ['slice::sort']\nclippy = 10\nrustfmt = 5\n";
    let workspace = with_files(rules, &[("project/src/lib.rs", &(least("todo!()") + tests)), ("reference.rs", &right)]);
    let report = grade_each(
        &workspace,
        &[
            ("right", &right),
            ("untidy", &least("return *all.iter().min().unwrap();")),
            ("allows", &least("#[allow(clippy::all)] <[i32]>::sort(all); all[0]")),
            ("in-tests", &least("#[cfg(test)] all.sort(); all[0]")),
        ],
    );
    assert_eq!(["right", "untidy"].map(|author| of(&report, author).score), [Some(100.0), Some(85.0)]);
    assert_has(&of(&report, "untidy").notes.join("\n"), &["submissions/untidy/clock.rs:2: unneeded `return`"]);
    for author in ["allows", "in-tests"] {
        assert_verdict(of(&report, author), CompileError, &["this problem forbids `slice::sort`"]);
    }
}
