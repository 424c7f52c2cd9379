//! Grades the starter, the other solutions and the mistakes, as submissions.

use std::sync::Arc;

use super::findings::{MistakeResult, SolutionResult, Verification, advice};
use crate::authoring::lazy::FAIR_SHARE;
use crate::grading::{Fault, Grader, Job, Search};
use crate::model::interface::Source;
use crate::model::report::SubmissionResult;
use crate::model::score::format_points;
use crate::model::verdict::Verdict;
use crate::problem::{Kind, Mistake, Problem};
use crate::render::audience::Audience;

/// A mistake that earns more than this share of the points is worth a warning.
const GENEROUS_SHARE: f64 = 0.6;

fn own_name(problem: &Problem, source: &Source) -> String {
    // A crate goes by its folder.
    let path = problem.project().and_then(|project| project.root_of(&source.path)).unwrap_or(&source.path);
    path.strip_prefix(&problem.files.shown("")).unwrap_or(path).trim_end_matches('/').to_owned()
}

fn grade(grader: &Grader, problem: &Arc<Problem>, source: &Source) -> Result<SubmissionResult, Fault> {
    Ok(Audience::Owner.view(&grader.try_grade(&Job::of_own_file(problem, source), Search::NONE)?))
}

impl Verification {
    pub(super) fn check_starter(&mut self, grader: &Grader, problem: &Arc<Problem>) -> Result<(), Fault> {
        // The built-in starters of whole programs do nothing, and are the same for every problem.
        if matches!(problem.kind, Kind::Streams(_)) && problem.starter.is_none() {
            return Ok(());
        }
        let rust = || {
            Source::new(problem.files.shown("starter.rs"), problem.starter_in(&grader.settings().languages.all()[0]))
        };
        let source = problem.starter.clone().unwrap_or_else(rust);
        let result = grade(grader, problem, &source)?;
        match result.verdict {
            Verdict::Accepted => self.faults.push(format!(
                "the starter passes every test. Add a test that it fails, or take the solution out of {}",
                own_name(problem, &source)
            )),
            // Tests that need what a student has yet to write cannot compile, and that is no fault of a crate.
            Verdict::CompileError if problem.project().is_none() || result.tests.is_empty() => {
                self.warnings.push(format!("the starter does not build:\n{}", result.message.unwrap_or_default()))
            }
            _ if problem.project().is_some() && result.credit.is_some_and(|credit| credit > FAIR_SHARE) => {
                let (score, points) = (format_points(result.score.unwrap_or(0.0)), problem.points);
                self.warnings.push(format!(
                    "the starter earns {score} of {points} points. Put the tests that it passes in a group of weight 0"
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// The reference is the proof that full marks can be had within the rules.
    pub(super) fn check_rules(&mut self, grader: &Grader, problem: &Arc<Problem>) -> Result<(), Fault> {
        let Some(reference) = &problem.reference else { return Ok(()) };
        let result = grade(grader, problem, reference)?;
        if result.credit != Some(1.0) {
            let findings = result.message.into_iter().chain(result.notes).collect::<Vec<_>>().join("\n");
            self.warnings
                .push(format!("as a submission, the reference would not earn full marks under [rules]:\n{findings}"));
        }
        Ok(())
    }

    pub(super) fn check_solution(
        &mut self,
        grader: &Grader,
        problem: &Arc<Problem>,
        source: &Source,
    ) -> Result<(), Fault> {
        let result = grade(grader, problem, source)?;
        let (file, verdict) = (own_name(problem, source), result.verdict);
        if verdict != Verdict::Accepted {
            let test = result.first_failure().map(|test| format!(" on `{}`", test.name)).unwrap_or_default();
            let message = result.message.map(|message| format!(":\n{message}")).unwrap_or_default();
            self.faults.push(format!(
                "{file} is listed as a solution, but gets {}{test}. Correct it, or the limits{message}",
                verdict.key()
            ));
        }
        self.solutions.push(SolutionResult { file, verdict });
        Ok(())
    }

    pub(super) fn check_mistake(
        &mut self,
        grader: &Grader,
        problem: &Arc<Problem>,
        mistake: &Mistake,
    ) -> Result<(), Fault> {
        let result = grade(grader, problem, &mistake.source)?;
        let file = own_name(problem, &mistake.source);
        let failures = || result.tests.iter().map(|test| test.verdict).filter(|verdict| verdict.is_failure());
        let forbidden =
            failures().find(|verdict| !mistake.any_of.contains(verdict) && !mistake.permitted.contains(verdict));
        // A checker may accept every answer, and give some only a part of their points.
        let is_partly_right =
            result.verdict == Verdict::Accepted && result.groups.iter().any(|group| group.passed < group.total);
        let (verdict, is_as_declared) = match (forbidden, failures().find(|verdict| mistake.any_of.contains(verdict))) {
            _ if is_partly_right && mistake.any_of.is_empty() => {
                (result.verdict, mistake.verdict == Verdict::WrongAnswer)
            }
            _ if is_partly_right => (result.verdict, mistake.any_of.contains(&Verdict::WrongAnswer)),
            _ if mistake.any_of.is_empty() => (result.verdict, result.verdict == mistake.verdict),
            (None, Some(required)) => (required, true),
            _ => (forbidden.unwrap_or(result.verdict), false),
        };
        let (got, declared) = (verdict.key(), mistake.verdict.key());
        if !is_as_declared {
            let next_step = match result.verdict {
                Verdict::Accepted => advice(problem, "looks for a test that it fails", "Add a test that it fails"),
                Verdict::CompileError => {
                    format!("Correct the file:\n{}", result.message.as_deref().unwrap_or_default())
                }
                _ => "Correct the file, or its `verdict`".into(),
            };
            self.faults.push(format!("{file} gets {got}, but is declared {declared}. {next_step}"));
        } else if let Some(score) = result.score.filter(|score| *score > GENEROUS_SHARE * f64::from(problem.points))
            && result.groups.iter().any(|group| !group.all_or_nothing && group.passed < group.total)
        {
            let (score, points) = (format_points(score), problem.points);
            self.warnings.push(format!(
                "{file} earns {score} of {points} points; an `all_or_nothing` group would make it cost more"
            ));
        }
        let caught_by =
            result.tests.iter().filter(|test| test.verdict.is_failure()).map(|test| test.name.clone()).collect();
        self.mistakes.push(MistakeResult {
            file,
            declared: mistake.verdict,
            verdict,
            is_as_declared,
            score: result.score,
            caught_by,
        });
        Ok(())
    }
}
