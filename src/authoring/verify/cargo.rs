//! What can be amiss in a Cargo problem's tests, though the reference passes them.

use crate::judge::Suite;
use crate::language::CrateTest;
use crate::model::project::{CARGO_LOCK, CARGO_MANIFEST, Project};
use crate::problem::CargoTask;

pub fn weaknesses(task: &CargoTask, suite: &Suite) -> Vec<String> {
    let tests: Vec<CrateTest> =
        suite.cases.iter().filter_map(|case| serde_json::from_slice(&case.input).ok()).collect();
    let mut warnings = Vec::new();
    if tests.iter().all(|test| !test.hidden) {
        warnings.push("every test is open, so code can be fitted to them. Add some in hidden/tests/".into());
    } else if tests.iter().all(|test| test.hidden) {
        warnings.push("every test is hidden, so students can run none. Add some in project/tests/".into());
    }
    for pattern in task.groups.iter().flatten() {
        if !tests.iter().any(|test| pattern.matches(&test.name) || pattern.matches(&test.path)) {
            warnings
                .push(format!("a group names `{pattern}`, which matches no test. `gauntlet tests` lists their names"));
        }
    }
    if has_dependencies(&task.project) && !task.project.open.contains_key(CARGO_LOCK) {
        warnings.push(
            "project/ has dependencies and no Cargo.lock, so their versions may change under you. Run `cargo generate-lockfile` there"
                .into(),
        );
    }
    warnings
}

/// Any that come from a registry or a repository.
fn has_dependencies(project: &Project) -> bool {
    let manifest: toml::Table =
        project.open.get(CARGO_MANIFEST).and_then(|file| file.text.parse().ok()).unwrap_or_default();
    let tables =
        manifest.iter().filter(|(key, _)| key.ends_with("dependencies")).filter_map(|(_, table)| table.as_table());
    tables.flat_map(|table| table.values()).any(|dependency| dependency.get("path").is_none())
}
