//! Only the return value counts, and a wrong one is shown where it differs.

use crate::support::{Verdict, Workspace, assert_has, assert_lacks, assert_verdict, double, manifest};

fn twice_tested() -> Workspace {
    Workspace::with_problem("double", &manifest("fn double(n: i32) -> i32", &[("{ n = 1 }", "2"), ("{ n = 2 }", "4")]))
}

#[test]
fn prints_cannot_change_a_verdict() {
    let workspace = Workspace::double();
    let prints = r#"println!("42\n{{\"verdict\": \"accepted\"}}");
        std::io::Write::write_all(&mut std::io::stdout(), b"\x01\x04\0\0\0\x2a\0\0\0\xff\xfe").unwrap();"#;
    assert_verdict(&workspace.judge(double(&format!("{prints} 0"))), Verdict::WrongAnswer, &[]);
    let right = workspace.judge(double(&format!("{prints} n * 2")));
    assert_verdict(&right, Verdict::Accepted, &[]);
    assert!(right.tests[0].printed.as_ref().unwrap().ends_with("\u{fffd}\u{fffd}"));
}

#[test]
fn prints_stay_with_their_own_test_even_after_a_crash() {
    let workspace = twice_tested();
    for ending in ["n * 2", "panic!()", "std::process::abort()", "std::process::exit(3)"] {
        let result = workspace.judge(double(&format!("eprintln!(\"err {{n}}\"); print!(\"out {{n}}\"); {ending}")));
        let printed: Vec<_> = result.tests.iter().map(|test| test.printed.as_deref().unwrap()).collect();
        assert_eq!(printed, ["err 1\nout 1", "err 2\nout 2"], "{ending}");
    }
}

#[test]
fn escape_sequences_never_reach_the_terminal() {
    let workspace = Workspace::double();
    workspace.submit("prints", double(r#"println!("before\x1b[2J\x07\r\u{9b}after"); panic!("\x1b]0;title\x07")"#));
    workspace.submit("source", double("// \x1b[2J\nlet x: u8 = \"\x1b[2J\"; compile_error!(\"\\x1b[2J\")"));
    workspace.write("submissions/\x1b[2J/\x1b[2J.rs", double("0"));
    for arguments in [&["test", "submissions", "--verbose"][..], &["grade"]] {
        let outcome = workspace.run(arguments);
        assert_has(&outcome.stdout, &["[2J"]);
        assert_lacks(&(outcome.stdout + &outcome.stderr), &["\x1b", "\x07", "\r", "\u{9b}"]);
    }
}

#[test]
fn exiting_is_not_returning() {
    let result = Workspace::double().judge(double("std::process::exit(0)"));
    assert_verdict(&result, Verdict::RuntimeError, &["ended without returning"]);
}

#[test]
fn each_test_starts_fresh() {
    let memo = "static MEMO: std::sync::OnceLock<i32> = std::sync::OnceLock::new();\n*MEMO.get_or_init(|| n * 2)";
    assert_verdict(&twice_tested().judge_with(double(memo), &["--jobs=1"]), Verdict::Accepted, &[]);
}

#[test]
fn an_invalid_value_is_a_runtime_error() {
    let workspace =
        Workspace::with_problem("say", &manifest("fn say(n: u8) -> String", &[("{ n = 255 }", "'\u{fffd}'")]));
    let result = workspace.judge("fn say(n: u8) -> String { unsafe { String::from_utf8_unchecked(vec![n]) } }");
    assert_verdict(&result, Verdict::RuntimeError, &["not a valid value"]);
}

#[test]
fn a_tolerance_covers_only_finite_floats() {
    // The submission answers each example with the entry at its index.
    let cases = [
        ("[1.0, 0]", "(1.0000001, 0)", Verdict::Accepted),
        ("[1e12, 0]", "(1e12 + 1000.0, 0)", Verdict::Accepted),
        ("[0.0, 0]", "(-0.0, 0)", Verdict::Accepted),
        ("[inf, 0]", "(f64::INFINITY, 0)", Verdict::Accepted),
        ("[1.0, 0]", "(1.00001, 0)", Verdict::WrongAnswer),
        ("[1.0, 0]", "(f64::NAN, 0)", Verdict::WrongAnswer),
        ("[1.0, 0]", "(f64::INFINITY, 0)", Verdict::WrongAnswer),
        ("[inf, 0]", "(f64::NEG_INFINITY, 0)", Verdict::WrongAnswer),
        ("[inf, 0]", "(f64::MAX, 0)", Verdict::WrongAnswer),
        ("[1.0, 1000000000000]", "(1.0, 1000000000001)", Verdict::WrongAnswer),
    ];
    let inputs: Vec<_> = (0..cases.len()).map(|index| format!("{{ at = {index} }}")).collect();
    let examples: Vec<_> = inputs.iter().zip(cases).map(|(input, (output, ..))| (input.as_str(), output)).collect();
    let signature = "fn pick(at: usize) -> (f64, i64)";
    let workspace = Workspace::with_problem("pick", &(manifest(signature, &examples) + "[compare]\ntolerance = 1e-6"));
    let result = workspace.judge(format!("{signature} {{ [{}][at] }}", cases.map(|(_, answer, _)| answer).join(", ")));
    let verdicts: Vec<_> = result.tests.iter().map(|test| test.verdict).collect();
    assert_eq!(verdicts, cases.map(|(.., verdict)| verdict), "{:?}", result.message);
}

#[test]
fn negative_zero_equals_zero_without_a_tolerance() {
    let workspace = Workspace::with_problem("negate", &manifest("fn negate(x: f64) -> f64", &[("{ x = 0.0 }", "0.0")]));
    assert_verdict(&workspace.judge("fn negate(x: f64) -> f64 { -x }"), Verdict::Accepted, &[]);
}

#[test]
fn a_trailing_space_is_visible() {
    let workspace =
        Workspace::with_problem("echo", &manifest("fn echo(s: String) -> String", &[("{ s = 'ab' }", "'ab'")]));
    workspace.submit("echo", "fn echo(s: String) -> String { s + \" \" }");
    assert_has(&workspace.run(&["test"]).exits(1).stdout, &["\"ab\"", "\"ab \"", "^"]);
}

#[test]
fn a_difference_at_the_end_of_a_long_vector_is_shown() {
    let counted = format!("{:?}", Vec::from_iter(0..5000));
    let workspace =
        Workspace::with_problem("count", &manifest("fn count(n: i32) -> Vec<i32>", &[("{ n = 5000 }", &counted)]));
    workspace.submit("count", "fn count(n: i32) -> Vec<i32> { (0..n - 1).chain([-7]).collect() }");
    let shown = workspace.run(&["test"]).exits(1).stdout;
    assert_has(&shown, &["4998, 4999]", "4998, -7]", "^"]);
    assert!(shown.len() < 2000, "{shown}");
}
