//! Derives a time limit from the package's solutions, by the format's own rule.

use std::sync::Arc;

use super::draft::{Draft, Slowest};
use super::solutions::Solution;
use crate::grading::{Fault, Grader, Job, Search};
use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::staging::Place;
use crate::model::interface::Source;
use crate::model::verdict::Verdict;
use crate::problem::Problem;
use crate::render::audience::Audience;

/// The limit while solutions are timed.
const GENEROUS_MS: u64 = 60_000;
const GIVE_A_LIMIT: &str = "--time-limit SECONDS imports without running anything";

enum Timed {
    Took(f64),
    /// It needs another compiler or interpreter than this machine's.
    Unfit(&'static str),
}

impl Draft {
    pub fn derive_time_limit(
        &mut self,
        grader: &Grader,
        place: &Place,
        left_out: &mut Omissions,
    ) -> Result<(u64, Option<Slowest>), Error> {
        let solutions = std::mem::take(&mut self.solutions);
        let problem = place.load(&self.manifest(GENEROUS_MS))?;
        // Without PyPy, Python would set a limit so long that slow solutions in other languages pass.
        let has_others = solutions.iter().any(|solution| solution.expectation.sets_time_limit && !solution.is_python());
        let skips_python = has_others && !self.has_pypy;
        let mut runs = Vec::new();
        for solution in solutions {
            if solution.expectation.sets_time_limit && !(skips_python && solution.is_python()) {
                match time(grader, &problem, &solution)? {
                    Timed::Took(time_ms) => runs.push(Slowest { path: solution.origin.clone(), time_ms }),
                    Timed::Unfit(reason) => {
                        left_out.add(&solution.origin, reason);
                        continue;
                    }
                }
            }
            self.solutions.push(solution);
        }
        let slowest = runs.into_iter().max_by(|a, b| a.time_ms.total_cmp(&b.time_ms)).ok_or_else(|| {
            let cause = "there is no time limit, and no solution to derive one from that works here";
            refusal("submissions/accepted/", cause, format!("Add one; {GIVE_A_LIMIT}"))
        })?;
        let resolution = self.metadata.time_resolution_ms;
        let steps = (slowest.time_ms * self.metadata.time_multiplier / resolution as f64).ceil();
        Ok(((steps as u64).max(1).saturating_mul(resolution), Some(slowest)))
    }
}

fn time(grader: &Grader, problem: &Arc<Problem>, solution: &Solution) -> Result<Timed, Error> {
    let origin = &solution.origin;
    let source = Source::new(problem.files.shown(&solution.path), &solution.text);
    let result = match grader.try_grade(&Job::of_own_file(problem, &source), Search::NONE) {
        Ok(judgement) => Audience::Owner.view(&judgement),
        Err(Fault::Problem(fault)) => {
            return Err(Error::Refused(format!("cannot time {origin}: {fault}\n{GIVE_A_LIMIT}")));
        }
        Err(fault) => return Err(Fault::Machine(format!("cannot time {origin}: {fault}\n{GIVE_A_LIMIT}")).into()),
    };
    let timed_out = result.tests.iter().any(|test| test.verdict == Verdict::TimeLimit);
    let has_failed = result.verdict != Verdict::Accepted && solution.expectation.is_accepted();
    if result.verdict == Verdict::CompileError {
        return Ok(Timed::Unfit("it does not compile here"));
    } else if has_failed && result.verdict == Verdict::RuntimeError && solution.is_python() {
        return Ok(Timed::Unfit("it crashes here, so it may need Python 2 or a missing module"));
    } else if has_failed || timed_out {
        let verdict = if timed_out { Verdict::TimeLimit } else { result.verdict }.key();
        let cause = format!("the time limit depends on it, but it gets {verdict}");
        let fault = refusal(origin, cause, format!("Correct or remove it; {GIVE_A_LIMIT}"));
        return Err(Error::Refused(format!("{fault}\n{}", result.message.unwrap_or_default())));
    }
    Ok(Timed::Took(result.usage().map_or(0.0, |usage| usage.time_ms)))
}
