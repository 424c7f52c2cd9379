//! A stress test without a reference. No answer can be checked, but a panic or a time-out needs no answer.

use std::time::{Duration, Instant};

use super::grade::{evidence, record};
use super::kind::{self, Inputs, Purpose, Sample};
use super::outcome::Outcome;
use super::{Case, Fault, Job, Judge, Runner};
use crate::cases::Plan;
use crate::model::judgement::Advice;
use crate::model::verdict::Verdict;
use crate::problem::{Kind, Problem};
use crate::sandbox::Cancel;

/// How far above the smallest size each batch of small inputs reaches.
const REACHES: [usize; 8] = [2, 3, 4, 5, 7, 10, 14, 20];
const BATCH: u64 = 250;
/// As many as a problem usually generates: the largest size, extremes, ties and other shapes.
const TESTS: u64 = 30;
/// On a small input, a solution that needs longer may have hung.
const PATIENCE: Duration = Duration::from_millis(60);
const MAX_SMALL_SIZE: usize = 2000;

pub fn finds_only_crashes(problem: &Problem) -> bool {
    let has_inputs = matches!(problem.kind, Kind::Function(_)) && kind::of(problem).lacks_inputs().is_none();
    has_inputs && problem.reference.is_none() && !problem.practice && problem.counterexamples
}

struct Hunter<'a> {
    problem: &'a Problem,
    inputs: Box<dyn Inputs + 'a>,
    runner: Runner,
    deadline: Instant,
    tried: usize,
}

type Crash = (Sample, Outcome);

impl Judge {
    /// An input of more than `max_shown` values is told of by its size alone.
    pub(super) fn find_crash(
        &self,
        job: &Job,
        time: Duration,
        max_shown: usize,
        cancel: &Cancel,
    ) -> Result<Advice, Fault> {
        let problem = &*job.problem;
        let Ok(program) = self.build_submission(job, cancel)? else { return Ok(Advice::default()) };
        let runner = Runner::new(&program, problem.limits, cancel)?;
        let mut hunter = Hunter {
            problem,
            inputs: self.inputs(problem, cancel)?,
            runner,
            deadline: Instant::now() + time,
            tried: 0,
        };
        let found = hunter.search()?;
        let advice = Advice { tried: hunter.tried, ..Advice::default() };
        let Some(crash) = found else { return Ok(advice) };
        let (input, mut outcome) = hunter.shrink(crash)?;
        self.trace_panic(job, &input.bytes, &mut outcome, cancel)?;
        let case = Case::unlisted("", input, Vec::new());
        if case.size > max_shown {
            return Ok(Advice { large_failure: Some((case.size, record(&case, outcome, None, job))), ..advice });
        }
        let evidence = evidence(&case, &outcome, problem);
        Ok(Advice { counterexample: Some(record(&case, outcome, Some(evidence), job)), ..advice })
    }
}

impl Hunter<'_> {
    fn search(&mut self) -> Result<Option<Crash>, Fault> {
        let small = (0..).zip(REACHES).map(|(batch, reach)| {
            (0..BATCH).map(|at| Plan::for_search(0, batch * BATCH + at, reach)).collect::<Vec<_>>()
        });
        for plans in small.chain((0..TESTS).map(|index| vec![Plan::for_test(0, index, 0)])) {
            if Instant::now() >= self.deadline {
                break;
            }
            let purpose = Purpose::Study { sizes: self.problem.widest_size() };
            let mut drawn: Vec<_> = self.inputs.draw(&plans, purpose)?.into_iter().flatten().collect();
            drawn.sort_by_key(|input| input.size);
            if let Some(crash) = self.first_crash(&drawn)? {
                return Ok(Some(crash));
            }
        }
        Ok(None)
    }

    /// Many inputs share a process. What fails there is run again alone, under the real limits.
    fn first_crash(&mut self, mut inputs: &[Sample]) -> Result<Option<Crash>, Fault> {
        while let [first, ..] = inputs
            && Instant::now() < self.deadline
        {
            let mut passed = 0;
            if first.size <= MAX_SMALL_SIZE {
                let outcomes =
                    self.runner.shared(&inputs.iter().map(|input| &*input.bytes).collect::<Vec<_>>(), PATIENCE)?;
                passed = outcomes.iter().take_while(|outcome| outcome.verdict == Verdict::Accepted).count();
            }
            if passed == 0 {
                let outcome = self.runner.fresh(&first.bytes, None)?;
                if outcome.verdict.is_failure() {
                    self.tried += 1;
                    return Ok(Some((first.clone(), outcome)));
                }
            }
            self.tried += passed.max(1);
            inputs = &inputs[passed.max(1)..];
        }
        Ok(None)
    }

    /// A time-out stays as it was found: each step would wait for it, and end only just past the limit.
    fn shrink(&mut self, mut crash: Crash) -> Result<Crash, Fault> {
        while crash.1.verdict != Verdict::TimeLimit {
            let mut smaller = Ok(None);
            let at_once = if crash.0.size > MAX_SMALL_SIZE { 1 } else { BATCH as usize };
            kind::of(self.problem).shrink(&crash.0.bytes, &mut |candidates| {
                while matches!(smaller, Ok(None)) && Instant::now() < self.deadline {
                    let next: Vec<_> = candidates.take(at_once).collect();
                    if next.is_empty() {
                        break;
                    }
                    smaller = self.inputs.valid(next).and_then(|valid| self.first_crash(&valid));
                }
            });
            let Some(smaller) = smaller? else { break };
            crash = smaller;
        }
        Ok(crash)
    }
}
