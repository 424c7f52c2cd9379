//! Runs the `#[test]` functions of a submission, each in a process of its own. They never touch the score.

use super::outcome::Outcome;
use super::{Fault, Job, Judge, Runner, TIME_OUTS_BEFORE_SKIPPING};
use crate::language::{self, BuildRequest, OwnTest};
use crate::model::interface::{Form, Part};
use crate::model::judgement::CompileError;
use crate::model::reason::Cause;
use crate::model::verdict::Verdict;
use crate::sandbox::Cancel;

pub struct OwnTestRun {
    pub test: OwnTest,
    pub ending: OwnTestEnding,
    pub printed: String,
}

pub enum OwnTestEnding {
    Passed,
    Failed(Option<Cause>),
    /// It is marked `#[should_panic]`.
    DidNotPanic,
    /// It is marked `#[ignore]`, or too many before it ran out of time.
    Skipped,
}

impl Judge {
    /// A file without tests costs no build.
    pub fn own_tests(&self, job: &Job, cancel: &Cancel) -> Result<Result<Vec<OwnTestRun>, CompileError>, Fault> {
        let source = &job.submission.files.main;
        let is_rust = self.languages().of_source(source).name == language::RUST;
        // A crate's own tests are for `cargo test`.
        let tests = if is_rust && !matches!(job.problem.form(), Form::Crate(_)) {
            language::own_tests(&source.text)
        } else {
            Vec::new()
        };
        if tests.is_empty() {
            return Ok(Ok(Vec::new()));
        }
        let request = BuildRequest { part: Part::OwnTests, ..job.build_request() };
        let mut runner = match self.build_request(&request, cancel)? {
            Ok(program) => Runner::new(&program, job.problem.limits, cancel)?,
            Err(error) => return Ok(Err(error)),
        };
        let (mut runs, mut time_outs) = (Vec::new(), 0);
        for (index, test) in (0u32..).zip(tests) {
            let mut outcome = if test.is_ignored || time_outs == TIME_OUTS_BEFORE_SKIPPING {
                Outcome::blank(Verdict::Skipped)
            } else {
                runner.fresh(&index.to_le_bytes(), None)?
            };
            time_outs += usize::from(outcome.verdict == Verdict::TimeLimit);
            let printed = std::mem::take(&mut outcome.printed);
            runs.push(OwnTestRun { ending: ending(&test, outcome), test, printed });
        }
        Ok(Ok(runs))
    }
}

fn ending(test: &OwnTest, outcome: Outcome) -> OwnTestEnding {
    let said = outcome.cause.as_ref().and_then(|cause| cause.detail.as_deref()).unwrap_or_default();
    match (outcome.verdict, &test.should_panic) {
        (Verdict::Skipped, _) => OwnTestEnding::Skipped,
        (Verdict::Accepted, None) => OwnTestEnding::Passed,
        (Verdict::Accepted, Some(_)) => OwnTestEnding::DidNotPanic,
        (_, Some(wanted)) if outcome.has_panicked && said.contains(wanted) => OwnTestEnding::Passed,
        _ => OwnTestEnding::Failed(outcome.cause),
    }
}
