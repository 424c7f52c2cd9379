//! The kinds of mistake that a student can make in any problem, so that a habit shows across problems.

use serde::{Deserialize, Serialize};

use crate::model::judgement::{Judgement, Obstacle};
use crate::model::reason::Reason;
use crate::model::verdict::Verdict;

/// The compiler's codes for moves, borrows and lifetimes.
const OWNERSHIP_ERRORS: [&str; 12] =
    ["E0106", "E0373", "E0382", "E0499", "E0502", "E0503", "E0505", "E0506", "E0507", "E0515", "E0597", "E0716"];

/// The history stores these names, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Overflow,
    OutOfBounds,
    MissingValue,
    DivisionByZero,
    DeepRecursion,
    TooSlow,
    TooMuchMemory,
    Ownership,
    MissedCase,
    WrongExample,
}

impl Slip {
    /// Unfinished code and typing errors are steps on the way, and no mistakes.
    pub fn of(judgement: &Judgement) -> Option<Self> {
        if let Some(Obstacle::Build(error)) = &judgement.obstacle {
            let has = |code: &&str| error.message.contains(&format!("error[{code}]"));
            return OWNERSHIP_ERRORS.iter().any(has).then_some(Self::Ownership);
        }
        let failure = judgement.first_failure()?;
        match (failure.verdict, failure.cause.as_ref().map(|cause| cause.reason)) {
            (_, Some(Reason::Overflow | Reason::SubtractionOverflow)) => Some(Self::Overflow),
            (_, Some(Reason::IndexOutOfBounds)) => Some(Self::OutOfBounds),
            (_, Some(Reason::MissingKey | Reason::UnwrapOnNone | Reason::UnwrapOnError)) => Some(Self::MissingValue),
            (_, Some(Reason::DivisionByZero)) => Some(Self::DivisionByZero),
            (_, Some(Reason::StackOverflow)) => Some(Self::DeepRecursion),
            (Verdict::TimeLimit, Some(Reason::TooSlow { .. })) => Some(Self::TooSlow),
            (Verdict::MemoryLimit, _) => Some(Self::TooMuchMemory),
            (Verdict::WrongAnswer, _) if failure.hidden => Some(Self::MissedCase),
            (Verdict::WrongAnswer, _) => Some(Self::WrongExample),
            _ => None,
        }
    }
}
