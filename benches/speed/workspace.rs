//! A temporary workspace with a cache of its own, and the grader's commands in it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::classroom::{self, Student};
use crate::measure::{self, Run};

pub const GAUNTLET: &str = env!("CARGO_BIN_EXE_gauntlet");
pub const SOLUTION: &str = "submissions/student/dungeon-game.rs";
/// Besides the sweep, which is the last test and which no peer has.
pub const TEST_COUNT: usize = 50;
const FULL_MARKS: &str = "30 / 30 points";

pub struct Workspace {
    folder: TempDir,
    grader: PathBuf,
}

impl Workspace {
    /// The bundled problems, no submissions, and an empty cache.
    pub fn cold() -> Result<Self> {
        Self::cold_for(Path::new(GAUNTLET))
    }

    /// The same for any release of the grader, with the problems that it bundles.
    pub fn cold_for(grader: &Path) -> Result<Self> {
        let workspace = Self { folder: tempfile::tempdir()?, grader: grader.into() };
        fs::create_dir(workspace.path(""))?;
        measure::run(&mut workspace.gauntlet(&["init"]), 0)?;
        fs::remove_dir_all(workspace.path("submissions"))?;
        Ok(workspace)
    }

    /// As it is after one accepted attempt at dungeon-game: the cache holds the problem's driver and tests.
    pub fn prepared() -> Result<Self> {
        Self::cold()?.after_an_attempt()
    }

    pub fn after_an_attempt(self) -> Result<Self> {
        self.edit(0)?;
        self.test()?;
        Ok(self)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join("workspace").join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) -> Result<()> {
        write(&self.path(relative), text)
    }

    pub fn gauntlet(&self, arguments: &[&str]) -> Command {
        self.command(&self.grader, arguments)
    }

    /// For a program that starts the grader in turn.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = measure::command(program);
        command.args(arguments).current_dir(self.path(""));
        command.env("GAUNTLET_CACHE", self.folder.path().join("cache")).env("GAUNTLET_AUTHOR", "student");
        command
    }

    /// Saves a right solution whose code differs for each `serial`.
    pub fn edit(&self, serial: usize) -> Result<()> {
        self.write(SOLUTION, &classroom::edited_reference(serial))
    }

    /// Tests the saved solution, which must earn full marks.
    pub fn test(&self) -> Result<Run> {
        accepted(measure::run(&mut self.gauntlet(&["test", SOLUTION]), 0)?)
    }

    pub fn edit_and_test(&self, serial: usize) -> Result<f64> {
        self.edit(serial)?;
        Ok(self.test()?.seconds)
    }

    /// Writes a folder per student under `class/`.
    pub fn enrol(&self, students: &[Student]) -> Result<()> {
        students.iter().try_for_each(|student| self.write(&student.path(), &student.source))
    }
}

pub fn accepted(run: Run) -> Result<Run> {
    run.showing(FULL_MARKS)
}

/// Every student must be in the report, with the verdict that their file deserves.
pub fn check_verdicts(report: &Value, students: &[Student]) -> Result<()> {
    let results = report["results"].as_array().context("the report has no results")?;
    ensure!(results.len() == students.len(), "{} results for {} students", results.len(), students.len());
    for Student { name, verdict, .. } in students {
        let result = results.iter().find(|result| result["author"] == **name);
        let result = result.with_context(|| format!("{name} has no result"))?;
        ensure!(
            result["verdict"] == *verdict,
            "{name} got {}, not {verdict}: {}",
            result["verdict"],
            result["message"]
        );
        ensure!(
            *verdict != "accepted" || result["passed"] == result["total"],
            "{name} passed {} tests",
            result["passed"]
        );
    }
    Ok(())
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
