//! One answer that was handed in, and what kind of work it is.

use super::lateness::Receipt;
use crate::grading::Pairing;
use crate::language::Languages;
use crate::model::report::SubmissionResult;
use crate::submission::Sources;

/// A judged answer to one problem.
pub struct Attempt<'a> {
    /// Among the senders.
    pub sender: usize,
    pub receipt: &'a Receipt,
    pub work: Work,
    pub result: &'a SubmissionResult,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Work {
    #[default]
    Own,
    /// The starter, unchanged. It earns nothing, even where it passes a test.
    Starter,
    /// A file that staff put in place of the student's.
    Repair(Deduction),
}

/// What a repaired file costs, on each problem that it answers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Deduction {
    /// Of the points earned.
    Percent(f64),
    Points(f64),
}

impl Work {
    /// A starter is unchanged even if an editor has laid it out anew, or the student has put their name in a comment.
    pub fn of(pairing: &Pairing, languages: &Languages) -> Self {
        let Sources { main, others } = &pairing.submission.files;
        let is_starter = match pairing.entry.project() {
            // A file that the starter lacks is not built until one that it has is changed.
            Some(project) => {
                let files = project.editable_files(main, others);
                project.starters().all(|(name, starter)| code(&starter.text).eq(code(&files[name].text)))
            }
            None => {
                let starter = pairing.entry.outline().map(|problem| problem.starter_in(languages.of_source(main)));
                starter.is_ok_and(|starter| !starter.is_empty() && code(&starter).eq(code(&main.text)))
            }
        };
        if is_starter { Self::Starter } else { Self::Own }
    }
}

fn code(text: &str) -> impl Iterator<Item = char> {
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("//") && !line.starts_with("# "));
    lines.flat_map(str::chars).filter(|letter| !letter.is_whitespace())
}
