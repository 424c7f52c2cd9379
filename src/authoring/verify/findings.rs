//! What `verify` finds.

use serde::Serialize;

use crate::authoring::harden;
use crate::authoring::lazy::Lazy;
use crate::model::report::Usage;
use crate::model::verdict::Verdict;
use crate::problem::Problem;

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub problem: String,
    pub tests: usize,
    pub max_score: u32,
    pub reference: Option<Usage>,
    pub solutions: Vec<SolutionResult>,
    pub mistakes: Vec<MistakeResult>,
    pub lazy_answers: Vec<Lazy>,
    /// Any of these fails the check.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct MistakeResult {
    pub file: String,
    pub declared: Verdict,
    pub verdict: Verdict,
    pub is_as_declared: bool,
    pub score: Option<f64>,
    pub caught_by: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct SolutionResult {
    pub file: String,
    pub verdict: Verdict,
}

impl Verification {
    /// Takes in what another check found.
    pub(super) fn absorb(&mut self, other: Self) {
        self.solutions.extend(other.solutions);
        self.mistakes.extend(other.mistakes);
        self.lazy_answers.extend(other.lazy_answers);
        self.faults.extend(other.faults);
        self.warnings.extend(other.warnings);
    }
}

/// Points to `harden` only where that can run.
pub fn advice(problem: &Problem, what_harden_does: &str, by_hand: &str) -> String {
    match harden::obstacle(problem) {
        None => format!("`gauntlet harden {} --write` {what_harden_does}", problem.slug),
        Some(_) => by_hand.into(),
    }
}
