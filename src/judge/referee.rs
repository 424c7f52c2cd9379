//! Rules on returned answers: by comparison, or by the problem's checker.

use super::outcome::{Cause, Outcome};
use super::runner::Helper;
use super::{Fault, Judge};
use crate::compare;
use crate::model::interface::Part;
use crate::model::types::Type;
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::model::wire;
use crate::problem::Problem;
use crate::sandbox::Cancel;

/// An input and its right answer, both encoded.
pub type Question<'a> = (&'a [u8], &'a [u8]);

pub struct Referee<'a> {
    problem: &'a Problem,
    checker: Option<Helper>,
}

impl<'a> Referee<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem, cancel: &Cancel) -> Result<Self, Fault> {
        Ok(Self { problem, checker: Helper::start(judge, problem, problem.checker.as_ref(), Part::Checker, cancel)? })
    }

    /// The length by which to cap a reply. Under a checker, a right answer may be much longer than the reference's.
    pub fn answer_bytes(&self, expected: &[u8]) -> Option<usize> {
        Some(expected.len() + if self.checker.is_some() { 4 << 20 } else { 0 })
    }

    pub fn rule(&mut self, question: Question, outcome: &mut Outcome) -> Result<(), Fault> {
        self.rule_all(&[question], std::slice::from_mut(outcome))
    }

    /// Corrects the verdict of each outcome that returned a wrong answer.
    pub fn rule_all(&mut self, questions: &[Question], outcomes: &mut [Outcome]) -> Result<(), Fault> {
        let ty = &self.problem.signature().output;
        let mut referred = Vec::new();
        for ((input, expected), outcome) in questions.iter().zip(outcomes) {
            // Under a checker even the reference's own answer is put to it, so that a faulty checker shows.
            let Some(answer) = outcome.answer.as_ref().filter(|answer| answer != expected || self.checker.is_some())
            else {
                continue;
            };
            match wire::decode(answer, ty) {
                None => *outcome = Outcome { usage: outcome.usage, ..garbled() },
                Some(_) if self.checker.is_some() => referred.push(([*input, *expected, answer].concat(), outcome)),
                Some(actual) => {
                    let is_right = wire::decode(expected, ty)
                        .is_some_and(|expected| compare::matches(expected, actual, ty, self.problem.comparison));
                    outcome.verdict = if is_right { Verdict::Accepted } else { Verdict::WrongAnswer };
                }
            }
        }
        let Some(checker) = &mut self.checker else { return Ok(()) };
        let rulings = checker.runner.all(&referred.iter().map(|(asked, _)| asked.as_slice()).collect::<Vec<_>>())?;
        for ((_, outcome), ruling) in referred.into_iter().zip(rulings) {
            let objection = objection(&ruling).ok_or_else(|| {
                let failure = ruling.failure(&checker.path, false);
                Fault::Problem(format!(
                    "the checker failed ({failure}). Make {} return an error for any wrong answer",
                    checker.path
                ))
            })?;
            if objection.is_some() {
                outcome.verdict = Verdict::WrongAnswer;
                outcome.cause = Some(Cause::new("the checker rejects it", objection));
            }
        }
        Ok(())
    }
}

fn garbled() -> Outcome {
    Outcome::blank(Verdict::RuntimeError, Some(Cause::new("what it returned is not a valid value of its type", None)))
}

/// What a checker or a validator objected to. The outer `None` means that it gave no ruling.
pub fn objection(ruling: &Outcome) -> Option<Option<String>> {
    match wire::decode(ruling.answer.as_ref()?, &Type::option(Type::String))? {
        Value::Text(objection) => Some(Some(objection.chars().take(1000).collect())),
        _ => Some(None),
    }
}
