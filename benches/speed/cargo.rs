//! A Cargo problem, against `cargo test` on the same crate.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::classroom::Student;
use crate::measure::{self, Trial};
use crate::table::{Figure, Table, Target};
use crate::workspace::{self, Workspace};

const EDIT_REPEATS: usize = 5;
const CLASS_REPEATS: usize = 2;
const SIZE: usize = 20;
const PROBLEM: &str = "problems/tram-board";
const MANIFEST: &str = "[package]\nname = 'tram-board'\nversion = '0.1.0'\nedition = '2024'\n";
const DEPENDENCIES: [&str; 3] = ["first", "second", "third"];

pub fn run(table: &mut Table) -> Result<()> {
    let workspace = &Workspace::cold()?;
    workspace.write("crate/Cargo.toml", MANIFEST)?;
    for (from, to) in [("project/tests/open.rs", "tests/open.rs"), ("hidden/tests/hidden.rs", "tests/hidden.rs")] {
        workspace.write(&format!("crate/{to}"), &fs::read_to_string(workspace.path(&format!("{PROBLEM}/{from}")))?)?;
    }
    // These fill the cache and the target folder.
    test(workspace, 0)?;
    cargo_test(workspace, 0)?;

    let mut trials: [Trial; 2] =
        [Box::new(|serial| test(workspace, serial)), Box::new(|serial| cargo_test(workspace, serial))];
    let medians = measure::interleave(EDIT_REPEATS, &mut trials)?;
    table.share("Edited crate", medians[0], ("`cargo test`", medians[1]), Some(1.0));

    let mut trials: [Trial; 2] = [
        Box::new(|serial| grade(workspace, serial)),
        Box::new(|serial| edits_of_class(serial).map(|edit| cargo_test(workspace, edit)).sum()),
    ];
    let medians = measure::interleave(CLASS_REPEATS, &mut trials)?;
    table.speedup(&format!("Class of {SIZE} crates"), medians[0], ("`cargo test`", &medians[1..]), 3.0);

    let builds = Figure::Count(builds_of_dependencies()? as f64);
    table.absolute("Builds of 3 dependencies", builds, Some(Target::AtMost(3.0)));
    Ok(())
}

fn edited_reference(workspace: &Workspace, serial: usize) -> Result<String> {
    let source = fs::read_to_string(workspace.path(&format!("{PROBLEM}/reference/src/lib.rs")))?;
    let (head, body) = source.split_once("-> Self {").context("the reference has no constructor")?;
    Ok(format!("{head}-> Self {{\n        std::hint::black_box({serial}_usize);{body}"))
}

/// None is like another class's, or like a single edit.
fn edits_of_class(serial: usize) -> impl Iterator<Item = usize> {
    (0..SIZE).map(move |place| 1000 * serial + place)
}

fn test(workspace: &Workspace, serial: usize) -> Result<f64> {
    workspace.write("tram-board.rs", &edited_reference(workspace, serial)?)?;
    Ok(measure::run(&mut workspace.gauntlet(&["test", "tram-board.rs"]), 0)?.showing("Accepted")?.seconds)
}

fn cargo_test(workspace: &Workspace, serial: usize) -> Result<f64> {
    workspace.write("crate/src/lib.rs", &edited_reference(workspace, serial)?)?;
    let arguments = ["test", "--manifest-path", "crate/Cargo.toml", "--target-dir", "crate/target"];
    Ok(measure::run(&mut workspace.command("cargo", &arguments), 0)?.showing("test result: ok")?.seconds)
}

fn grade(workspace: &Workspace, serial: usize) -> Result<f64> {
    let (folder, mut students) = (format!("class{serial}"), Vec::new());
    for edit in edits_of_class(serial) {
        let (name, source) = (format!("student{edit}"), edited_reference(workspace, edit)?);
        workspace.write(&format!("{folder}/{name}/tram-board.rs"), &source)?;
        students.push(Student { name, source, verdict: "accepted" });
    }
    let run = measure::run(&mut workspace.gauntlet(&["grade", &folder, "--format", "json"]), 0)?;
    workspace::check_verdicts(&run.json()?, &students)?;
    Ok(run.seconds)
}

/// From an empty cache. Each dependency has a build script that adds a line to a log.
fn builds_of_dependencies() -> Result<usize> {
    let workspace = Workspace::cold()?;
    let log = workspace.path("builds.log");
    let mut manifest = format!("{MANIFEST}[dependencies]\n");
    for name in DEPENDENCIES {
        let open = format!("std::fs::File::options().append(true).create(true).open({log:?})");
        let script = format!("use std::io::Write; fn main() {{ writeln!({open}.unwrap(), {name:?}).unwrap() }}");
        workspace.write(&format!("{name}/Cargo.toml"), &MANIFEST.replace("tram-board", name))?;
        workspace.write(&format!("{name}/build.rs"), &script)?;
        workspace.write(&format!("{name}/src/lib.rs"), "")?;
        manifest += &format!("{name}.path = {:?}\n", workspace.path(name));
    }
    workspace.write(&format!("{PROBLEM}/project/Cargo.toml"), &manifest)?;
    grade(&workspace, 1)?;
    let builds = fs::read_to_string(log)?;
    ensure!(DEPENDENCIES.iter().all(|name| builds.contains(name)), "a dependency was never built");
    Ok(builds.lines().count())
}
