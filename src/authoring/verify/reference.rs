//! Checks that the reference is steady, and has time to spare.

use super::findings::Verification;
use crate::judge::{Fault, Judge, Lane, Suite};
use crate::model::interface::{Part, Source};
use crate::model::report::Usage;
use crate::model::verdict::Verdict;
use crate::problem::{Kind, Problem};
use crate::sandbox::Cancel;

const REFERENCE_RERUNS: usize = 3;

/// The program has then matched each of them once already, when the tests were made.
fn has_only_written_outputs(problem: &Problem) -> bool {
    let Kind::Streams(task) = &problem.kind else { return false };
    task.generate.is_empty() && task.tests.iter().all(|test| test.output.is_some())
}

impl Verification {
    pub(super) fn check_reference(
        &mut self,
        judge: &Judge,
        problem: &Problem,
        source: &Source,
        suite: &Suite,
    ) -> Result<(), Fault> {
        let cancel = Cancel::default();
        let mut lane =
            Lane::new(judge, problem, &judge.build_part(problem, source, Part::Solution, &cancel)?, &cancel)?;
        // A whole program's tests can be long.
        let reruns = match problem.kind {
            Kind::Function(_) | Kind::Cargo(_) => REFERENCE_RERUNS,
            Kind::Streams(_) => 1,
        };
        let limit = judge.languages().of_source(source).limits(problem.limits).time_ms;
        let is_slow = |usage: &Usage| usage.time_ms * 2.0 > limit as f64;
        let is_matched = has_only_written_outputs(problem);
        let mut usages = Vec::new();
        for case in &suite.cases {
            if let Some(usage) = case.reference.filter(|usage| is_matched && !is_slow(usage)) {
                usages.push((usage, &case.label.name));
                continue;
            }
            let runs = (0..reruns).map(|_| lane.test(&case.input, &case.expected)).collect::<Result<Vec<_>, _>>()?;
            if let Some(odd) = runs.iter().find(|run| run.verdict != Verdict::Accepted) {
                let verdict = odd.verdict.label().to_lowercase();
                self.faults.push(format!(
                    "the reference is not deterministic: run again on `{}`, it got {verdict}. Look for the order of a HashMap, a clock or a race",
                    case.label.name
                ));
                return Ok(());
            }
            // The quickest run is the one least disturbed by the machine.
            usages.extend(
                runs.iter().map(|run| (run.usage, &case.label.name)).min_by(|a, b| a.0.time_ms.total_cmp(&b.0.time_ms)),
            );
        }
        self.reference = Usage::peak(usages.iter().map(|(usage, _)| *usage));
        if let Some((usage, name)) = usages.iter().rfind(|(usage, _)| is_slow(usage)) {
            let time = usage.time_ms;
            self.faults.push(format!("the reference takes {time:.0} ms on `{name}`, more than half the time limit of {limit} ms. Raise `time_ms`, or speed it up"));
        }
        Ok(())
    }
}
