//! Checks that a problem grades rightly.

mod checker;
mod folder;
pub mod summary;

use std::io::Read;
use std::sync::Arc;

use serde::Serialize;

use super::lazy::{Lazy, Marker};
use super::survey::Survey;
use super::{data, harden};
use crate::grading::{Grader, Search};
use crate::judge::{Case, Fault, Job, Judge, Lane, Suite};
use crate::model::interface::{Part, Source};
use crate::model::names;
use crate::model::report::{SubmissionResult, Usage};
use crate::model::score::format_points;
use crate::model::verdict::Verdict;
use crate::parallel;
use crate::problem::{Entry, Kind, Mistake, Problem};
use crate::render::audience::Audience;
use crate::sandbox::Cancel;

const REFERENCE_RERUNS: usize = 3;
/// A mistake that earns more than this share of the points is worth a warning.
const GENEROUS_SHARE: f64 = 0.6;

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

fn own_name(problem: &Problem, source: &Source) -> String {
    source.path.strip_prefix(&problem.files.shown("")).unwrap_or(&source.path).to_owned()
}

fn grade(grader: &Grader, problem: &Arc<Problem>, source: &Source) -> Result<SubmissionResult, Fault> {
    Ok(Audience::Owner.view(&grader.try_grade(&Job::of_own_file(problem, source), Search::NONE)?))
}

/// A fault of the problem is part of the result. Only the machine's is an error.
pub fn verify(grader: &Grader, entry: &Entry) -> Result<Verification, Fault> {
    let mut verification = Verification { problem: entry.slug().into(), max_score: entry.points, ..Default::default() };
    let problem = entry.problem().map_err(|error| Fault::Problem(error.to_string()));
    match problem.and_then(|problem| verification.check(grader, &problem, entry)) {
        Err(Fault::Problem(fault)) => verification.faults.push(fault),
        other => other?,
    }
    Ok(verification)
}

/// Makes the tests and builds every file side by side. The judge keeps them, and meets any fault again when asked.
fn prepare(judge: &Judge, problem: &Problem) {
    let files = problem.solutions.iter().chain(problem.mistakes.iter().map(|mistake| &mistake.source));
    let work: Vec<_> = [None].into_iter().chain(files.map(Some)).collect();
    parallel::map(judge.lanes(), &work, |file| match file {
        None => drop(judge.suite(problem, false, &Cancel::default())),
        Some(source) => drop(judge.build(problem, source, &Cancel::default())),
    });
}

/// Points to `harden` only where that can run.
fn advice(problem: &Problem, what_harden_does: &str, by_hand: &str) -> String {
    match harden::obstacle(problem) {
        None => format!("`gauntlet harden {} --write` {what_harden_does}", problem.slug),
        Some(_) => by_hand.into(),
    }
}

/// Right code that reads up to a line break would wait for ever at the end of such an input.
fn unended_input(problem: &Problem, suite: &Suite) -> Option<String> {
    // In a dialogue, only the checker reads the input.
    if !matches!(&problem.kind, Kind::Streams(task) if !task.protocol.is_interactive) {
        return None;
    }
    let is_unended = |case: &&Case| {
        let input = data::input_text(&case.input, problem).and_then(|input| problem.files.open(&input).ok());
        input.and_then(|input| input.bytes().map_while(Result::ok).last()).is_some_and(|last| last != b'\n')
    };
    let mut unended = suite.cases.iter().filter(is_unended);
    let first = &unended.next()?.label.name;
    let others = match unended.count() {
        0 => String::new(),
        more => format!(", like {},", names::count(more, "other")),
    };
    Some(format!(
        "the input of `{first}`{others} has no line break at its end, so right code that reads up to one never stops. Add one"
    ))
}

impl Verification {
    fn check(&mut self, grader: &Grader, problem: &Arc<Problem>, entry: &Entry) -> Result<(), Fault> {
        let judge = grader.workbench();
        problem.languages_among(judge.languages()).map_err(Fault::Problem)?;
        prepare(judge, problem);
        let suite = judge.authors_suite(problem)?;
        self.tests = suite.labels().count();
        if let Some(reference) = &problem.reference {
            self.check_reference(judge, problem, reference, &suite)?;
        }
        self.check_starter(grader, problem)?;
        problem.solutions.iter().try_for_each(|solution| self.check_solution(grader, problem, solution))?;
        problem.mistakes.iter().try_for_each(|mistake| self.check_mistake(grader, problem, mistake))?;
        if problem.kind.checker().is_some() {
            self.warnings.extend(checker::check(problem, &suite, &mut *judge.referee(problem)?)?);
        }
        if !problem.published {
            self.check_strength(judge, problem, &suite)?;
        }
        self.warnings.extend(unended_input(problem, &suite));
        self.warnings.extend(folder::unused_files(problem, &entry.folder));
        Ok(())
    }

    fn check_strength(&mut self, judge: &Judge, problem: &Problem, suite: &Suite) -> Result<(), Fault> {
        if suite.labels().all(|label| !label.hidden) {
            let advice = advice(problem, "adds some", "Add some under [[tests]]");
            self.warnings.push(format!("there are no hidden tests. {advice}"));
            return Ok(());
        }
        self.lazy_answers = Marker::new(judge, problem)?.lazy_answers(suite)?;
        if let Some(lazy) = self.lazy_answers.iter().find(|lazy| lazy.earns_too_much) {
            let advice = advice(problem, "adds tests against it", "Add tests with other answers");
            self.warnings.push(format!("{}. {advice}", lazy.describe(problem)));
        }
        self.warnings.extend(Survey::of(problem, suite).warnings);
        Ok(())
    }

    fn check_reference(
        &mut self,
        judge: &Judge,
        problem: &Problem,
        source: &Source,
        suite: &Suite,
    ) -> Result<(), Fault> {
        let cancel = Cancel::default();
        let mut lane =
            Lane::new(judge, problem, &judge.build_part(problem, source, Part::Solution, &cancel)?, &cancel)?;
        // Written answers have already been met once, and a whole program's tests can be long.
        let reruns = match problem.kind {
            Kind::Function(_) | Kind::Cargo(_) => REFERENCE_RERUNS,
            Kind::Streams(_) => 1,
        };
        let mut usages = Vec::new();
        for case in &suite.cases {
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
        let limit = judge.languages().of_source(source).limits(problem.limits).time_ms;
        if let Some((usage, name)) = usages.iter().rfind(|(usage, _)| usage.time_ms * 2.0 > limit as f64) {
            let time = usage.time_ms;
            self.faults.push(format!("the reference takes {time:.0} ms on `{name}`, more than half the time limit of {limit} ms. Raise `time_ms`, or speed it up"));
        }
        Ok(())
    }

    fn check_starter(&mut self, grader: &Grader, problem: &Arc<Problem>) -> Result<(), Fault> {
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
            Verdict::Accepted => self.faults.push(
                "the starter passes every test. Add a test that it fails, or take the solution out of starter.rs"
                    .into(),
            ),
            Verdict::CompileError => {
                self.warnings.push(format!("the starter does not build:\n{}", result.message.unwrap_or_default()))
            }
            _ => {}
        }
        Ok(())
    }

    fn check_solution(&mut self, grader: &Grader, problem: &Arc<Problem>, source: &Source) -> Result<(), Fault> {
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

    fn check_mistake(&mut self, grader: &Grader, problem: &Arc<Problem>, mistake: &Mistake) -> Result<(), Fault> {
        let result = grade(grader, problem, &mistake.source)?;
        let file = own_name(problem, &mistake.source);
        let failures = || result.tests.iter().map(|test| test.verdict).filter(|verdict| verdict.is_failure());
        let forbidden =
            failures().find(|verdict| !mistake.any_of.contains(verdict) && !mistake.permitted.contains(verdict));
        let (verdict, is_as_declared) = match (forbidden, failures().find(|verdict| mistake.any_of.contains(verdict))) {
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
