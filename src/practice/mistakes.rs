//! The mistakes that a student makes most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::store::{Attempt, Effort, Slip};

/// One kind of mistake, wherever it was made.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Habit {
    pub kind: Slip,
    pub name: &'static str,
    pub remedy: &'static str,
    pub attempts: usize,
    /// The latest first.
    pub problems: Vec<String>,
    pub latest_diagnosis: Option<Diagnosis>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagnosis {
    pub problem: String,
    pub message: String,
}

/// From efforts with the newest first. Problems weigh more than attempts, since one struggle is no habit.
pub fn habits<'a>(efforts: impl IntoIterator<Item = &'a Effort>) -> Vec<Habit> {
    let mut habits = BTreeMap::new();
    for Effort { attempt: Attempt { problem, .. }, slip, diagnosis } in efforts {
        let Some(kind) = *slip else { continue };
        let (name, remedy) = words(kind);
        let unmade = Habit { kind, name, remedy, attempts: 0, problems: Vec::new(), latest_diagnosis: None };
        let habit = habits.entry(kind).or_insert(unmade);
        habit.attempts += 1;
        if !habit.problems.contains(problem) {
            habit.problems.push(problem.clone());
        }
        if habit.latest_diagnosis.is_none() {
            habit.latest_diagnosis = diagnosis.clone().map(|message| Diagnosis { problem: problem.clone(), message });
        }
    }
    let mut habits: Vec<_> = habits.into_values().collect();
    habits.sort_by_key(|habit| Reverse((habit.problems.len(), habit.attempts)));
    habits
}

/// Its name, and what to do about it.
fn words(slip: Slip) -> (&'static str, &'static str) {
    match slip {
        Slip::Overflow => {
            ("Integer overflow", "Work out the largest sum from the constraints, and mind a usize that drops below 0.")
        }
        Slip::OutOfBounds => ("Index out of bounds", "Try the first and last positions, and the smallest input."),
        Slip::MissingValue => ("Unwrapping what is not there", "At each unwrap, ask which input leaves it empty."),
        Slip::DivisionByZero => ("Division by zero", "At each / and %, ask which input makes the divisor 0."),
        Slip::DeepRecursion => ("Endless recursion", "Check that every call comes nearer to a base case."),
        Slip::TooSlow => ("Too slow", "Count your steps on the largest input first. About 100 million fit a second."),
        Slip::TooMuchMemory => ("Too much memory", "Keep only what later steps need, such as a table's last row."),
        Slip::Ownership => ("Ownership and borrowing", "Finish with a borrow before you change or move its value."),
        Slip::MissedCase => ("A missed case", "Before you test, try ties, repeats and the ends of each range."),
        Slip::WrongExample => ("A failing example", "Work through each example, or open test, before you write code."),
    }
}
