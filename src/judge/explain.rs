//! What teaches after a verdict: a small failing input, and the known mistake behind it. Neither touches the score.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::arena::{Arena, Probe, Suspect, unsearchable};
use super::crashes::finds_only_crashes;
use super::diagnose::diagnose;
use super::grade::{evidence, record};
use super::search::{Effort, Finding, Hunt};
use super::{Case, Fault, Job, Judge, Lesson, Sample};
use crate::language::Program;
use crate::model::judgement::{Advice, Judgement, Keep};
use crate::model::reason::Reason;
use crate::model::verdict::Verdict;
use crate::problem::{Kind, Problem};
use crate::sandbox::Cancel;

/// Anything larger is no help to read.
const MAX_SHOWN_SIZE: usize = 500;

/// How hard to look for a counterexample.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Search {
    cases: usize,
    time: Duration,
    even_if_accepted: bool,
}

impl Search {
    /// For a student who is waiting.
    pub const QUICK: Self = Self { cases: 10_000, time: Duration::from_millis(900), even_if_accepted: false };
    /// The same inputs, with room for a busy machine.
    pub const BATCH: Self = Self { time: Duration::from_secs(3), ..Self::QUICK };
    pub const DIAGNOSIS_ONLY: Self = Self { cases: 0, ..Self::BATCH };
    pub const NONE: Self = Self { time: Duration::ZERO, ..Self::DIAGNOSIS_ONLY };
    pub const STRESS: Self = Self { cases: 200_000, time: Duration::from_secs(6), even_if_accepted: true };
}

/// Why no random inputs can be made for a problem, if that is so.
pub fn lacks_inputs(problem: &Problem) -> Option<String> {
    super::kind::of(problem).lacks_inputs()
}

/// Why this problem gives no counterexamples, if it does not.
pub fn no_counterexamples(problem: &Problem) -> Option<String> {
    unsearchable(problem).or_else(|| (!problem.counterexamples).then(|| "the problem turns counterexamples off".into()))
}

impl Judge {
    /// Advice is optional, so a fault or a cancellation here only leaves less of it.
    pub fn explain(&self, job: &Job, judgement: &Judgement, search: Search, cancel: &Cancel) -> Advice {
        let has_failed = judgement.verdict() != Verdict::Accepted && !judgement.examples_only;
        let is_wanted = !search.time.is_zero() && (has_failed || search.even_if_accepted);
        // Untouched starter code fails on everything, which its own message says best.
        let is_unfinished = judgement.first_cause().is_some_and(|cause| cause.reason == Reason::Unfinished);
        if judgement.obstacle.is_some() || !is_wanted || is_unfinished {
            return Advice::default();
        }
        if search.even_if_accepted && finds_only_crashes(&job.problem) {
            return self.find_crash(job, search.time, MAX_SHOWN_SIZE, cancel).unwrap_or_default();
        }
        if matches!(job.problem.kind, Kind::Cargo(_)) && has_failed {
            let diagnosis = super::cargo::diagnose(self, job, judgement, cancel).unwrap_or_default();
            return Advice { diagnosis, ..Advice::default() };
        }
        if unsearchable(&job.problem).is_some() {
            return Advice::default();
        }
        let work = || -> Result<_, Fault> {
            let mut advice = Advice::default();
            let Ok(program) = self.build_submission(job, cancel)? else { return Ok(Lesson::Lasting(advice)) };
            let started = Instant::now();
            let searched = self.search(job, judgement, &program, search, cancel, &mut advice);
            let has_given_up = advice.counterexample.is_none() && started.elapsed() > search.time / 2;
            // The two share the time, but the diagnosis always gets a little.
            let patience = search.time.saturating_sub(started.elapsed()).max(search.time / 9);
            Ok(match diagnose(self, &job.problem, judgement, &program, patience, cancel) {
                Ok(Lesson::Lasting(diagnosis)) if searched.is_ok() && !has_given_up => {
                    Lesson::Lasting(Advice { diagnosis, ..advice })
                }
                Ok(Lesson::Lasting(diagnosis)) => Lesson::CutShort(Advice { diagnosis, ..advice }),
                _ => Lesson::CutShort(advice),
            })
        };
        let key = self.job_key("advice", job).map(|key| key.with(format!("{search:?} {:?}", judgement.verdict())));
        key.and_then(|key| self.remembered(key, work)).unwrap_or_default()
    }

    /// Fills `advice` as it goes, so that a search that is stopped keeps what it had found.
    fn search(
        &self,
        job: &Job,
        judgement: &Judgement,
        program: &Program,
        search: Search,
        cancel: &Cancel,
        advice: &mut Advice,
    ) -> Result<(), Fault> {
        let problem = &*job.problem;
        let is_wanted =
            matches!(judgement.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError) || search.even_if_accepted;
        if !is_wanted || search.cases == 0 || no_counterexamples(problem).is_some() {
            return Ok(());
        }
        let suite = self.suite(problem, problem.is_examples_only(), cancel)?;
        // The search winds down at its deadline, leaving time to confirm what it has; the cancel flag is the hard stop.
        let (started, timed) = (Instant::now(), cancel.part(Some(search.time)));
        let effort = |share: f32| Effort {
            cases: search.cases,
            deadline: started + search.time.mul_f32(share),
            wants_hangs: search.even_if_accepted,
        };
        let mut arena = Arena::for_suite(self, problem, &suite, &timed)?;
        arena.guarded = (job.options.keep != Keep::Everything).then(|| suite.clone());
        let (mut suspect, mut hunt) = (arena.suspect(program)?, Hunt::default());
        let mut searched = arena.hunt(&mut suspect, effort(0.5), &mut hunt);
        advice.tried = hunt.tried;
        // When no small random input fails, the failing test may still shrink to one.
        let failed = judgement.tests.iter().zip(&suite.cases).find(|(test, _)| test.verdict.is_failure());
        let mut is_nearly_whole = false;
        if let (Ok(()), None, Some((_, case))) = (&searched, &hunt.finding, failed) {
            searched = shrink_test(case, &mut arena, &mut suspect, effort(0.8)).map(|shrunk| hunt.finding = shrunk);
            is_nearly_whole =
                case.label.hidden && hunt.finding.as_ref().is_some_and(|found| found.probe.size * 2 > case.size);
        }
        if let Some(Finding { probe, mut outcome }) = hunt.finding.filter(|found| found.probe.size <= MAX_SHOWN_SIZE) {
            // Only the line is lost if this fails.
            let _ = self.trace_panic(job, &probe.input, &mut outcome, &timed);
            let mut case = Case::unlisted("", Sample { bytes: probe.input, size: probe.size }, probe.expected);
            case.label.hidden = is_nearly_whole || suite.hides(&case.input);
            let evidence = evidence(&case, &outcome, problem);
            advice.counterexample = Some(record(&case, outcome, Some(evidence), job));
        }
        searched
    }
}

fn shrink_test(
    case: &Case,
    arena: &mut Arena,
    suspect: &mut Suspect,
    effort: Effort,
) -> Result<Option<Finding>, Fault> {
    arena.shrink(suspect, Probe { input: case.input.clone(), expected: case.expected.clone(), size: case.size }, effort)
}
