//! A graded download.

use serde::Serialize;

use super::assignment::Assignment;
use super::intake::{Intake, Layout, SentFile};
use super::regrade::Change;
use super::roster::Listed;
use super::standings::Standings;
use super::student::{Attempt, Student};
use crate::model::judgement::Judgement;
use crate::model::report::{Report, SubmissionResult, Unmatched};
use crate::model::score::total;
use crate::model::verdict::Verdict;
use crate::render::audience::Audience;

/// The JSON of `grade`: the report, and what a class adds to it.
#[derive(Serialize)]
pub struct Class {
    #[serde(flatten)]
    pub report: Report,
    pub title: Option<String>,
    pub layouts: Vec<Layout>,
    /// By name.
    pub students: Vec<Student>,
    pub ignored: Vec<Unmatched>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// Slugs, each with its weight.
    #[serde(skip)]
    pub(super) problems: Vec<(String, f64)>,
    /// Of the report's results, for the students' own views of them.
    #[serde(skip)]
    pub judgements: Vec<Judgement>,
    /// What students are told.
    #[serde(skip)]
    pub(super) student_view: Audience,
}

impl Class {
    /// `judgements` are those of `intake.files`, in order.
    pub fn new(
        intake: &Intake,
        judgements: Vec<Judgement>,
        reader: Audience,
        assignment: &Assignment,
        roster: &[Listed],
    ) -> Self {
        let results: Vec<_> = judgements.iter().map(|judgement| reader.view(judgement)).collect();
        let files = intake.files.iter().zip(&results);
        let attempts: Vec<_> = files
            .map(|(file, result)| Attempt { sender: file.sender, receipt: &file.receipt, work: file.work, result })
            .collect();
        let Standings { problems, mut students, mut warnings } =
            Standings::new(assignment, roster, &intake.senders, &attempts);
        for student in &mut students {
            let failed = student.problems.iter().filter(|problem| problem.verdict != Some(Verdict::Accepted));
            student.notes.extend(failed.filter_map(|problem| unsent_files(&intake.files[problem.result?])));
        }
        if results.iter().any(|result| result.practice) {
            warnings.push(
                "these are practice scores, from a students' copy. For grades, use the workspace with the hidden tests"
                    .into(),
            );
        }
        Self {
            report: Report::new(results, intake.unmatched.clone()),
            title: assignment.title.clone(),
            layouts: intake.layouts.clone(),
            students,
            ignored: intake.ignored.clone(),
            warnings,
            changes: Vec::new(),
            problems,
            judgements,
            student_view: Audience::Student(assignment.feedback),
        }
    }

    /// The result that counts, for each student and problem.
    pub fn counted(&self) -> impl Iterator<Item = &SubmissionResult> {
        let problems = self.students.iter().flat_map(|student| &student.problems);
        problems.filter_map(|problem| Some(&self.report.results[problem.result?]))
    }

    pub fn max_score(&self) -> f64 {
        total(self.problems.iter().map(|(_, weight)| *weight))
    }
}

/// A file that was left out of a Cargo project may be why it fails.
fn unsent_files(SentFile { pairing, .. }: &SentFile) -> Option<String> {
    let project = pairing.entry.project()?;
    let own = pairing.submission.files.layer(project);
    let unsent: Vec<_> = project.starters().map(|(name, _)| name).filter(|name| !own.contains_key(*name)).collect();
    let slug = pairing.entry.slug();
    (!unsent.is_empty()).then(|| format!("{slug} came without {}, so the starter's was used", unsent.join(", ")))
}
