//! Runs a whole program's checker, on an output or in conversation with the program.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::PathBuf;

use tempfile::TempDir;

use super::convention::{self, ANSWER, FEEDBACK, INPUT, OUTPUT, Ruling};
use super::excerpt;
use crate::disk::cache::{Cache, Key};
use crate::judge::outcome::Outcome;
use crate::judge::runner::Runner;
use crate::judge::{Fault, Judge};
use crate::language::{Program, check_machine};
use crate::model::interface::{Part, Source};
use crate::model::score::Credit;
use crate::model::stream::{Stdin, Stream};
use crate::model::verdict::Verdict;
use crate::problem::{Convention, Problem, StreamsTask};
use crate::sandbox::{self, Cancel, Ending, Pinned, Run, Tool, Transcript};

pub struct Checker<'a> {
    problem: &'a Problem,
    source: &'a Source,
    task: &'a StreamsTask,
    convention: Convention,
    program: Program,
    approvals: moka::sync::Cache<Key, ()>,
    pub cache: Cache,
    cancel: Cancel,
}

/// The files of one test, where its checker can reach them.
pub struct TestFolder<'a> {
    folder: TempDir,
    stdin: &'a Stdin,
    /// Without its files, a checker might reject a right output.
    pinned: Pinned,
}

impl TestFolder<'_> {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl<'a> Checker<'a> {
    pub fn new(
        judge: &Judge,
        problem: &'a Problem,
        source: &'a Source,
        task: &'a StreamsTask,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        Ok(Self {
            problem,
            source,
            task,
            convention: task.protocol.convention,
            program: judge.build_part(problem, source, Part::Checker, cancel)?,
            approvals: judge.memory.approvals.clone(),
            cache: judge.tools()?.cache.clone(),
            cancel: cancel.clone(),
        })
    }

    /// Rules on the one output of a test.
    pub fn ask(&self, stdin: &Stdin, expected: &Stream, output: &mut File) -> Result<Ruling, Fault> {
        let disk = |error| self.cache.error(error);
        output.rewind().map_err(disk)?;
        let digest = blake3::Hasher::new().update_reader(&mut *output).map_err(disk)?.finalize();
        let approval = self.problem.digest.with(format!("{stdin:?} {expected:?}")).with(digest.as_bytes());
        if self.approvals.contains_key(&approval) {
            return Ok(Ruling::ACCEPTED);
        }
        let ruling = self.check(&self.lay_out(stdin, expected)?, output)?;
        if ruling.credit == Some(Credit::FULL) {
            self.approvals.insert(approval, ());
        }
        Ok(ruling)
    }

    pub fn lay_out<'b>(&self, stdin: &'b Stdin, expected: &Stream) -> Result<TestFolder<'b>, Fault> {
        let disk = |error| self.cache.error(error);
        let folder = self.cache.scratch()?;
        for (stream, name) in [(&stdin.stream, INPUT), (expected, ANSWER)] {
            let mut reader = self.problem.files.open(stream).map_err(Fault::Problem)?;
            File::create(folder.path().join(name))
                .and_then(|mut file| io::copy(&mut reader, &mut file))
                .map_err(disk)?;
        }
        fs::create_dir(folder.path().join(FEEDBACK)).map_err(disk)?;
        Ok(TestFolder { pinned: Pinned::new(&folder.path().join(ANSWER))?, folder, stdin })
    }

    pub fn check(&self, test: &TestFolder, output: &mut File) -> Result<Ruling, Fault> {
        let disk = |error| self.cache.error(error);
        output.rewind().map_err(disk)?;
        if self.convention == Convention::Testlib {
            File::create(test.path(OUTPUT)).and_then(|mut file| io::copy(output, &mut file)).map_err(disk)?;
        }
        let (Tool { command, access, budget }, own_files) = self.tool(test)?;
        let run = sandbox::run_tool(command, Some(output.try_clone().map_err(disk)?), &access, budget, &self.cancel)?;
        own_files.check()?;
        self.ruling(test, &run)
    }

    /// A rejection stands even if the program fails too, since the checker made it without knowing that.
    pub fn converse(&self, test: &TestFolder, runner: &Runner, transcript: &mut Transcript) -> Result<Outcome, Fault> {
        let (tool, own_files) = self.tool(test)?;
        let approves =
            |run: &Run| self.read(test, run).is_some_and(|ruling| ruling.is_ok_and(|ruling| ruling.credit.is_some()));
        let (mut outcome, run) = runner.conversed(tool, &approves, transcript)?;
        own_files.check()?;
        test.pinned.check()?;
        if let Some(run) = run {
            let ruling = self.ruling(test, &run)?;
            if outcome.verdict == Verdict::Accepted || ruling.credit.is_none() {
                ruling.apply(&mut outcome);
            }
        }
        Ok(outcome)
    }

    /// `mend` says what the checker should be made to do.
    pub fn fault(&self, what: &str, mend: &str) -> Fault {
        Fault::Problem(format!("the checker failed: {what}. Make {} {mend}", self.source.path))
    }

    fn tool<'b>(&'b self, test: &'b TestFolder) -> Result<(Tool<'b>, Pinned), Fault> {
        let arguments = convention::arguments(self.convention, test.folder.path(), test.stdin);
        Ok(self.program.as_tool(arguments, test.folder.path(), self.problem.limits.generous())?)
    }

    fn read(&self, test: &TestFolder, run: &Run) -> Option<Result<Ruling, String>> {
        convention::ruling(self.convention, run, test.folder.path(), test.stdin.max_score)
    }

    fn ruling(&self, test: &TestFolder, run: &Run) -> Result<Ruling, Fault> {
        test.pinned.check()?;
        if let Some(ruling) = self.read(test, run) {
            return ruling.map_err(|cause| self.fault(&cause, "agree with `max_score`"));
        }
        let limits = self.problem.limits.generous();
        check_machine(limits, &self.cache)?;
        let how = match run.ending {
            Ending::Exited(code) => format!("exit code {code}"),
            _ => Outcome::of(run, None, &self.program.language().limits(limits)).failure(&self.source.path),
        };
        let may_be_testlib = self.convention == Convention::Icpc && self.source.text.contains("testlib.h");
        let other_way = if may_be_testlib { ", or set `testlib = true` under [compare]" } else { "" };
        // A student may read this, and what a checker prints may quote its test.
        let said = if self.task.is_example(test.stdin) { excerpt::last_words(run) } else { String::new() };
        let codes = convention::exit_codes(self.convention);
        Err(self.fault(&how, &format!("exit with {codes} for any output{other_way}{said}")))
    }
}
