//! What people read: snapshots of each command's text, with times and sizes masked.

use unicode_width::UnicodeWidthStr;

use crate::support::{Outcome, Workspace, assert_has, assert_lacks};

const MANIFEST: &str = r#"title = "Running Totals"
summary = "Add up a list as you go."
tags = ["array", "prefix-sum"]
difficulty = "easy"
points = 30
minutes = 10
signature = "fn totals(xs: Vec<i32>) -> Vec<i32>"
statement = '''
Return the **running totals** of `xs`: entry `i` is the sum of everything up to and including `xs[i]`.

- The list is never empty.
'''
counterexamples = false

[constraints]
xs = { len = "1..=1000", values = "-1000..=1000" }

[[groups]]
name = "basics"
weight = 1
[[groups]]
name = "negatives"
weight = 2
all_or_nothing = true

[[examples]]
input = { xs = [1, 2, 3] }
output = [1, 3, 6]
explanation = "1, then 1 + 2, then 1 + 2 + 3."

[[tests]]
name = "one entry"
input = { xs = [5] }

[[tests]]
name = "below zero"
group = "negatives"
input = { xs = [1, -4, 2] }
"#;

const RIGHT: &str = "fn totals(xs: Vec<i32>) -> Vec<i32> {
    (1..=xs.len()).map(|end| xs[..end].iter().sum()).collect()
}";
const WRONG: &str = "fn totals(xs: Vec<i32>) -> Vec<i32> {\n    println!(\"got {xs:?}\");\n    xs\n}";

fn class() -> Workspace {
    let workspace = Workspace::with_problem("running-totals", MANIFEST);
    workspace.reference("running-totals", RIGHT);
    for (path, code) in [
        ("ada/right.rs", RIGHT),
        ("ada/wrong.rs", WRONG),
        ("kim/panics.rs", &RIGHT.replace("{\n", "{\n    assert!(xs.iter().all(|x| *x > 0));\n")),
        ("lee/broken.rs", "fn totals(xs: Vec<i32>) -> Vec<i32> {\n    xs.len()\n}"),
        ("lee/notes.rs", "// To do."),
    ] {
        workspace.write(&format!("submissions/{path}"), code);
    }
    workspace
}

/// Figures vary in width too, so the padding around them is masked with them.
fn snapshot(name: &str, text: &str) {
    let filters = vec![
        (r" +[<\d.,]+ (ms|s)\b", " [time]"),
        (r" +[\d.,]+ [KMG]iB", " [memory]"),
        (r"(?m) +Time +Memory +", " Time Memory "),
        (r"(?m) {12,}(\S+\.rs)$", " $1"),
        (r"(?m)^[─ ]{40,}$", "[rule]"),
    ];
    insta::with_settings!({ filters => filters, omit_expression => true }, { insta::assert_snapshot!(name, text) });
}

#[test]
fn test_results() {
    let workspace = class();
    snapshot("accepted", &workspace.run(&["test", "submissions/ada/right.rs"]).exits(0).stdout);
    snapshot("wrong_answer", &workspace.run(&["test", "submissions/ada/wrong.rs"]).exits(1).stdout);
    snapshot("hidden_panic", &workspace.run(&["test", "submissions/kim"]).exits(1).stdout);
    snapshot("verbose", &workspace.run(&["test", "submissions/ada/wrong.rs", "--verbose", "--reveal"]).exits(1).stdout);
}

#[test]
fn grade() {
    snapshot("grade", &class().run(&["grade"]).exits(0).stdout);
}

#[test]
fn show() {
    let workspace = class();
    insta::assert_snapshot!("show", workspace.run(&["show", "running"]).exits(0).stdout);
    let narrow = Outcome::of(workspace.command(&["show", "running"]).env("COLUMNS", "40"));
    insta::assert_snapshot!("show_narrow", narrow.exits(0).stdout);
}

#[test]
fn a_narrow_terminal_keeps_the_verdict_and_the_score() {
    let workspace = class();
    for arguments in [&["test", "submissions/ada/wrong.rs"][..], &["grade"]] {
        let text = Outcome::of(workspace.command(arguments).env("COLUMNS", "50")).stdout;
        assert_has(&text, &["Wrong answer", "5 / 30"]);
        assert!(text.lines().all(|line| line.width() <= 50), "{text}");
    }
}

#[test]
fn colour_adds_no_information_and_the_flag_outranks_no_color() {
    let workspace = class();
    // The second run must reuse the first one's figures, so no other test may store a result for the same file.
    workspace.submit("coloured", format!("// {}\n{WRONG}", workspace.root.display()));
    let run = |flags: &[&str]| {
        Outcome::of(workspace.command(&["test", "submissions/ada/coloured.rs"]).args(flags).env("NO_COLOR", "1")).stdout
    };
    let (plain, coloured) = (run(&[]), run(&["--color=always"]));
    assert_lacks(&plain, &["\x1b"]);
    assert_has(&coloured, &["\x1b["]);
    let mut pieces = coloured.split("\x1b[");
    let start = pieces.next().unwrap().to_owned();
    assert_eq!(start + &pieces.map(|piece| piece.split_once('m').unwrap().1).collect::<String>(), plain);
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_unless_told_otherwise() {
    let workspace = class();
    let on_terminal = |flag: &str, no_color: &str| {
        let mut script = workspace.launch("script");
        script.args(["-qec", &format!("\"$GAUNTLET\" show running {flag}"), "/dev/null"]);
        script.env("GAUNTLET", crate::support::program()).env("SHELL", "/bin/sh");
        Outcome::of(script.env("TERM", "xterm").env("NO_COLOR", no_color)).exits(0).stdout
    };
    assert_has(&on_terminal("", ""), &["\x1b["]);
    assert_lacks(&on_terminal("", "1"), &["\x1b"]);
    assert_lacks(&on_terminal("--color=never", ""), &["\x1b"]);
}

#[test]
#[cfg(target_os = "linux")]
fn doctor() {
    let whole = Workspace::new().run(&["doctor"]).exits(0).stdout;
    // Which other languages are installed differs from machine to machine.
    let (text, others) = whole.split_once("\nOther languages").unwrap();
    assert_has(others, &[" python ", " c ", " cpp ", " java "]);
    insta::with_settings!({ filters => vec![(r"rustc .*", "[rustc]"), (r"version \d+", "version [n]")] }, {
        insta::assert_snapshot!(text);
    });
}

#[test]
fn init_writes_a_workspace_and_keeps_what_is_there() {
    let workspace = Workspace::new();
    let first = workspace.run(&["init", "my course"]).exits(0).stdout;
    let edited = workspace.write("my course/problems/dungeon-game/reference.rs", "// mine");
    let second = workspace.run(&["-C", "my course", "init"]).exits(0).stdout;
    assert_eq!(std::fs::read_to_string(edited).unwrap(), "// mine");
    insta::with_settings!({ filters => vec![(r"[1-9]\d*", "[n]")], omit_expression => true }, {
        insta::assert_snapshot!("init", first + &second);
    });
    workspace.run(&["-C", "my course", "test", "submissions/sample-solver/beat-the-game.rs"]).exits(0);
}
