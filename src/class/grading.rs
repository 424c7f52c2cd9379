//! Judges everything that was handed in, fairly: nothing that the machine did counts against a student.

use std::cell::LazyCell;

use super::intake::Handed;
use crate::judge::{Judge, Options, Search, Settings, Timing, is_near_miss, parallel};
use crate::model::report::SubmissionResult;
use crate::model::verdict::Verdict;
use crate::sandbox::Cancel;

pub struct Grader {
    pub settings: Settings,
    pub jobs: usize,
    pub reveal: bool,
    /// A diagnosis is always looked for; a counterexample only when something will show it.
    pub wants_counterexamples: bool,
}

impl Grader {
    /// Each result is cached as it comes, so a run that is killed resumes where it stopped.
    pub fn grade(&self, handed: &[Handed], on_graded: &(dyn Fn() + Sync)) -> Vec<SubmissionResult> {
        let crowded = Judge::new(self.settings).with_timing(Timing::Crowded);
        let mut results = parallel::map(self.jobs, handed, |handed| {
            let result = self.grade_one(&crowded, handed);
            on_graded();
            result
        });
        // Now that nothing else runs: time-outs that were close, and faults that may have been passing.
        let alone = LazyCell::new(|| Judge::new(self.settings).with_timing(Timing::Alone));
        for (handed, result) in handed.iter().zip(&mut results) {
            if result.verdict == Verdict::JudgeError || is_near_miss(result) {
                *result = self.grade_one(&alone, handed);
            }
        }
        results
    }

    fn grade_one(&self, judge: &Judge, handed: &Handed) -> SubmissionResult {
        let options = Options { reveal: self.reveal, ..Options::default() };
        let mut result = handed.assignment.judge_to_the_end(judge, options);
        if let Some(job) = handed.assignment.job(options).ok().filter(|_| result.verdict != Verdict::Accepted) {
            let search = if self.wants_counterexamples { Search::BATCH } else { Search::DIAGNOSIS_ONLY };
            let explanation = judge.explain(&job, &result, search, &Cancel::default());
            (result.counterexample, result.diagnosis) = (explanation.counterexample, explanation.diagnosis);
        }
        result
    }
}
