//! Exercises in the layout of Exercism's Rust track.

use super::{assert_refused, left_out, manifest};
use crate::support::{Verdict, Workspace, assert_has};

const CONFIG: &str = r#"{
    "blurb": "Halve a number.",
    "authors": ["sample-author"],
    "files": { "solution": ["src/lib.rs", "Cargo.toml"], "test": ["tests/halve.rs"], "example": [".meta/example.rs"] },
    "custom": { "test-in-release-mode": true }
}"#;

const MANIFEST: &str = "[package]\nname = 'halve_it'\nversion = '0.1.0'\nedition = '2024'\n\n[features]\nodd = []\n";

const TESTS: &str = "use halve_it::*;

#[test]
fn two() {
    assert_eq!(halve(2), 1);
}

#[test]
#[ignore]
fn ten() {
    assert_eq!(halve(10), 5);
}

#[test]
#[cfg(feature = \"odd\")]
fn bonus() {
    panic!();
}
";

const FILES: [(&str, &str); 10] = [
    (".meta/config.json", CONFIG),
    (
        ".meta/example.rs",
        "mod given;\npub fn halve(n: u32) -> u32 { unsafe { n.checked_div(given::TWO).unwrap_unchecked() } }",
    ),
    (".docs/introduction.md", "# Introduction\n\nShare fairly.\n"),
    (".docs/instructions.md", "# Instructions\n\nHalve `n`.\n\n~~~~exercism/note\nIt is even.\n~~~~\n"),
    (
        ".docs/hints.md",
        "# Hints\n\n## General\n\n- Read [this][ops].\n\n## 1. Halve\n\n- Divide.\n\n[ops]: https://example.org\n",
    ),
    ("Cargo.toml", MANIFEST),
    ("src/lib.rs", "mod given;\npub fn halve(n: u32) -> u32 { todo!() }"),
    ("src/given.rs", "/// ```compile_fail,ignore\n/// halve_it::halve(-2);\n/// ```\npub const TWO: u32 = 2;"),
    ("tests/halve.rs", TESTS),
    ("benches/speed.rs", "#![feature(test)]"),
];

fn write_exercise(workspace: &Workspace, folder: &str) {
    FILES.iter().for_each(|(path, text)| drop(workspace.write(&format!("{folder}/{path}"), text)));
}

#[test]
fn an_exercise_becomes_a_cargo_problem() {
    let workspace = Workspace::new();
    write_exercise(&workspace, "halve-it");
    let outcome = workspace.run(&["import", "halve-it", "--format=json"]).exits(0);
    assert_has(&left_out(&outcome), &["benches/", "the bonus tests of `odd`"]);
    let expected = toml::toml! {
        title = "Halve It"
        summary = "Halve a number."
        source = "Exercism, by sample-author"
        statement = "Share fairly.\n\n## Instructions\n\nHalve `n`.\n\n\n> It is even.\n"
        hints = ["- Read [this][ops].\n\n[ops]: https://example.org", "**1. Halve**\n\n- Divide."]
        cargo = { editable = ["src/lib.rs"], allow_unsafe = true }
    };
    let written = manifest(&workspace, "halve-it");
    expected.iter().for_each(|(key, value)| assert_eq!(&written[key], value));
    workspace.run(&["verify"]).exits(0);
    let result = workspace.judge_with("pub fn halve(n: u32) -> u32 { n - 1 }", &["--problem=halve-it"]);
    assert_eq!((result.verdict, result.passed, result.total), (Verdict::WrongAnswer, 2, 3));
}

#[test]
fn a_track_imports_whole_with_what_its_examples_need() {
    let workspace = Workspace::new();
    ["concept/first", "practice/second"]
        .iter()
        .for_each(|name| write_exercise(&workspace, &format!("track/exercises/{name}")));
    let meta = workspace.root.join("track/exercises/concept/first/.meta");
    std::fs::rename(meta.join("example.rs"), meta.join("exemplar.rs")).unwrap();
    workspace.write("track/exercises/practice/second/.meta/Cargo-example.toml", "[dependencies]\nitoa = '1'");
    assert_has(&workspace.run(&["import", "track"]).exits(0).stdout, &["Imported 2 of 2 problems", "may use `itoa`"]);
    let merged = std::fs::read_to_string(workspace.root.join("problems/second/project/Cargo.toml")).unwrap();
    assert_has(&merged, &[MANIFEST, "[dependencies]\nitoa = '1'", "[profile.test]\nopt-level = 3"]);
    assert!(workspace.root.join("problems/first/reference/src/lib.rs").is_file());
}

#[test]
fn a_broken_exercise_is_refused() {
    for (path, cause) in
        [(".meta/example.rs", "Add a solution"), ("Cargo.toml", "the Rust track"), ("src/lib.rs", "no such")]
    {
        let workspace = Workspace::new();
        write_exercise(&workspace, "halve-it");
        std::fs::remove_file(workspace.root.join("halve-it").join(path)).unwrap();
        assert_refused(&workspace, "halve-it", &[path, cause]);
    }
}
