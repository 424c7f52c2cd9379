//! `gauntlet import`, on the packages in `tests/fixtures/packages` and on variations of a tiny one.

mod archives;
mod domjudge;
mod exercism;
mod programs;
mod refusals;
mod samples;
mod scores;
mod settings;
mod statements;
mod verified;

use std::collections::BTreeMap;

use crate::support::{Outcome, SubmissionResult, Workspace, assert_has};

const MODERN: &str = "problem_format_version: 2025-09\n";

/// Each test's input is its own path, and its answer is `ok`.
#[derive(Clone)]
struct Package(BTreeMap<String, String>);

impl Package {
    fn with_tests(tests: &[&str]) -> Self {
        let package = Self(BTreeMap::new()).with("problem.yaml", "").with("problem_statement/problem.tex", "Say ok.");
        tests.iter().fold(package, |package, test| {
            package.with(&format!("data/{test}.in"), &format!("{test}\n")).with(&format!("data/{test}.ans"), "ok\n")
        })
    }

    fn tiny() -> Self {
        Self::with_tests(&["sample/1", "secret/1", "secret/2"])
    }

    fn with(mut self, path: &str, text: &str) -> Self {
        self.0.insert(path.into(), text.into());
        self
    }

    fn without(mut self, start: &str) -> Self {
        self.0.retain(|path, _| !path.starts_with(start));
        self
    }

    fn modern(self, settings: &str) -> Self {
        self.with("problem.yaml", &format!("{MODERN}{settings}"))
    }

    /// As the folder `tiny`, in a workspace that has nothing else.
    fn written(&self) -> Workspace {
        let workspace = Workspace::new();
        self.0.iter().for_each(|(path, text)| drop(workspace.write(&format!("tiny/{path}"), text)));
        workspace
    }

    /// With the paths and reasons of what was left out, one a line.
    #[track_caller]
    fn imported(&self) -> (Workspace, String) {
        let workspace = self.written();
        let left_out = left_out(&import(&workspace, "tiny").exits(0));
        (workspace, left_out)
    }

    #[track_caller]
    fn is_refused(&self, phrases: &[&str]) {
        assert_refused(&self.written(), "tiny", phrases);
    }
}

fn import(workspace: &Workspace, package: &str) -> Outcome {
    workspace.run(&["import", package, "--time-limit=1", "--format=json"])
}

fn left_out(outcome: &Outcome) -> String {
    let line = |item: &serde_json::Value| {
        format!("{}: {}\n", item["path"].as_str().unwrap(), item["reason"].as_str().unwrap())
    };
    outcome.json()["left_out"].as_array().unwrap().iter().map(line).collect()
}

/// A refusal also leaves the workspace as it was.
#[track_caller]
fn assert_refused(workspace: &Workspace, package: &str, phrases: &[&str]) {
    let before = listing(workspace);
    assert_has(&import(workspace, package).exits(2).stderr, phrases);
    assert_eq!(listing(workspace), before);
}

fn listing(workspace: &Workspace) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(workspace.root.parent().unwrap()).sort_by_file_name();
    entries.into_iter().map(|entry| entry.unwrap().into_path()).collect()
}

fn manifest(workspace: &Workspace, slug: &str) -> toml::Table {
    std::fs::read_to_string(workspace.root.join(format!("problems/{slug}/problem.toml"))).unwrap().parse().unwrap()
}

/// Answers wrongly when the input starts with any of these.
fn failing(tests: &[&str]) -> String {
    format!(
        "fn main() {{
            let input = std::io::read_to_string(std::io::stdin()).unwrap();
            let failing: &[&str] = &{tests:?};
            println!(\"{{}}\", if failing.iter().any(|test| input.starts_with(test)) {{ \"no\" }} else {{ \"ok\" }});
        }}"
    )
}

fn judge(workspace: &Workspace, code: &str) -> SubmissionResult {
    workspace.judge_with(code, &["--problem=tiny"])
}
