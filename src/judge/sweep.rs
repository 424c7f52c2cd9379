//! One test that tries a great many small inputs, from the smallest up, in as few processes as it can.

use std::time::Duration;

use super::outcome::Outcome;
use super::{Case, Fault, Inputs, Lane, Probe, Purpose, Sample};
use crate::cases::Plan;
use crate::model::verdict::Verdict;
use crate::problem::{Label, Problem};

const MAX_INPUTS: usize = 2000;
const MAX_DRAWN_SIZE: usize = 200_000;
/// A call may rightly take most of the time limit, as when it builds a table. The sweep ends after this many limits.
const TIME_LIMITS: u32 = 3;
/// After this many failures that a fresh process does not repeat, each input gets a process of its own.
const MAX_FALSE_ALARMS: usize = 3;

#[derive(Debug)]
pub struct Sweep {
    pub label: Label,
    /// Never empty.
    pub probes: Vec<Probe>,
}

impl Sweep {
    /// The inner error says what is wrong with the problem, and on which input.
    pub(super) fn prepare(
        problem: &Problem,
        label: &Label,
        inputs: &mut dyn Inputs,
        reference: &mut Lane,
    ) -> Result<Result<Self, (String, Case)>, Fault> {
        let samples = small_inputs(inputs)?;
        let bytes: Vec<_> = samples.iter().map(|sample| &*sample.bytes).collect();
        let answered = |outcomes: Vec<Outcome>| {
            let probe = |(sample, outcome): (&Sample, Outcome)| Probe {
                input: sample.bytes.clone(),
                expected: outcome.answer.unwrap_or_default(),
                size: sample.size,
            };
            Self { label: label.clone(), probes: samples.iter().zip(outcomes).map(probe).rev().collect() }
        };
        if samples.is_empty() {
            let case = Case::new(label.clone(), Sample::default());
            return Ok(Err(("no small input is valid. Write a generator, or remove `sweep`".into(), case)));
        }
        // Asked again in the other order, a reference that keeps state between calls gives itself away.
        let mut sweep = answered(reference.referee.answers(&mut reference.runner, &bytes)?);
        if reference.sweep_within(&sweep, Duration::MAX)?.1.verdict.is_failure() {
            sweep = answered(bytes.iter().map(|input| reference.run(input, None)).collect::<Result<_, _>>()?);
            let (case, outcome) = reference.sweep_within(&sweep, Duration::MAX)?;
            if outcome.verdict.is_failure() {
                let path = problem.reference.as_ref().map_or("", |source| &source.path);
                let failure = outcome.discreet_failure(path);
                return Ok(Err((format!("the reference fails: {failure}. Correct {path}, or the constraints"), case)));
            }
        }
        sweep.probes.reverse();
        Ok(Ok(sweep))
    }

    pub(super) fn case(&self, probe: &Probe) -> Case {
        let mut case = Case::new(self.label.clone(), Sample { bytes: probe.input.clone(), size: probe.size });
        case.expected.clone_from(&probe.expected);
        case
    }
}

/// Those that the constraints give and the validator takes, and then drawn ones, which is all that a generator can give.
fn small_inputs(inputs: &mut dyn Inputs) -> Result<Vec<Sample>, Fault> {
    let listed = inputs.enumerate(MAX_INPUTS);
    let count = listed.len();
    let mut samples = inputs.valid(listed)?;
    let is_complete = count > 0 && samples.len() == count;
    let plans: Vec<_> =
        (samples.len()..MAX_INPUTS).map(|index| Plan::for_search(0, index as u64, 2 + index % 8)).collect();
    for plans in plans.chunks(50) {
        if is_complete || samples.iter().map(|sample| sample.size).sum::<usize>() > MAX_DRAWN_SIZE {
            break;
        }
        samples.extend(inputs.draw(plans, Purpose::SMALL)?.into_iter().flatten());
    }
    let mut seen = std::collections::HashSet::new();
    samples.retain(|sample| seen.insert(sample.bytes.clone()));
    samples.sort_by_key(|sample| sample.size);
    Ok(samples)
}

impl Lane<'_> {
    /// The smallest input that fails in a process of its own, or else the last that was tried, run in the same way.
    pub fn sweep(&mut self, sweep: &Sweep) -> Result<(Case, Outcome), Fault> {
        self.sweep_within(sweep, self.runner.time_limit() * TIME_LIMITS)
    }

    fn sweep_within(&mut self, sweep: &Sweep, time: Duration) -> Result<(Case, Outcome), Fault> {
        let questions: Vec<_> = sweep.probes.iter().map(|probe| (&*probe.input, &*probe.expected)).collect();
        let (limit, spent_before) = (self.runner.time_limit(), self.runner.spent);
        let (mut done, mut false_alarms) = (0, 0);
        while done < questions.len() && self.runner.spent - spent_before < time {
            let end = if false_alarms < MAX_FALSE_ALARMS { questions.len() } else { done + 1 };
            let outcomes = self.referee.run_many(&mut self.runner, &questions[done..end], limit)?;
            let Some(at) = outcomes.iter().position(|outcome| outcome.verdict != Verdict::Accepted) else {
                done += outcomes.len();
                continue;
            };
            let (input, expected) = questions[done + at];
            let outcome = self.test(input, expected)?;
            if outcome.verdict.is_failure() {
                return Ok((sweep.case(&sweep.probes[done + at]), outcome));
            }
            done += at + 1;
            false_alarms += 1;
        }
        let last = &sweep.probes[done - 1];
        Ok((sweep.case(last), self.test(&last.input, &last.expected)?))
    }
}
