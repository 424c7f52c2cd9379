//! What it takes to run one program on tests, one after another, whatever the kind of problem.

use super::outcome::Outcome;
use super::referee::Referee;
use super::runner::Runner;
use super::streams::StreamLane;
use super::{Fault, Judge};
use crate::language::Program;
use crate::problem::Problem;
use crate::sandbox::Cancel;

pub struct Lane<'a> {
    way: Way<'a>,
    cancel: Cancel,
}

enum Way<'a> {
    Calls(Box<Runner>, Box<Referee<'a>>),
    Streams(Box<StreamLane<'a>>),
}

impl<'a> Lane<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem, program: &Program, cancel: &Cancel) -> Result<Self, Fault> {
        let runner = Runner::new(program, problem.limits, cancel)?.with_timing(judge.timing);
        let way = match problem.signature().is_streams() {
            true => Way::Streams(Box::new(StreamLane::new(judge, problem, runner, cancel)?)),
            false => Way::Calls(Box::new(runner), Box::new(Referee::new(judge, problem, cancel)?)),
        };
        Ok(Self { way, cancel: cancel.clone() })
    }

    pub fn test(&mut self, input: &[u8], expected: &[u8]) -> Result<Outcome, Fault> {
        self.run(input, Some(expected))
    }

    /// Without an expected answer, a function's own is put to the checker, if there is one.
    pub fn run(&mut self, input: &[u8], expected: Option<&[u8]>) -> Result<Outcome, Fault> {
        match &mut self.way {
            _ if self.cancel.is_cancelled() => Err(Fault::Cancelled),
            Way::Streams(lane) => lane.run(input, expected),
            Way::Calls(runner, referee) => {
                let mut outcome = runner.fresh(input, expected.and_then(|expected| referee.answer_bytes(expected)))?;
                let own = expected.is_none().then(|| outcome.answer.clone()).flatten().unwrap_or_default();
                referee.rule((input, expected.unwrap_or(&own)), &mut outcome)?;
                Ok(outcome)
            }
        }
    }
}
