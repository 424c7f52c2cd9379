//! Checks that a problem grades rightly.

mod cargo;
mod checker;
mod findings;
mod folder;
mod programs;
mod reference;
pub mod summary;

use std::io::Read;
use std::sync::Arc;

use super::data;
use super::lazy::Marker;
use super::survey::Survey;
use crate::grading::{Grader, Setup, WhoseCode};
use crate::judge::{Case, Fault, Judge, Suite};
use crate::model::interface::Source;
use crate::model::names;
use crate::parallel;
use crate::problem::{Entry, Kind, Mistake, Problem};
use crate::sandbox::Cancel;
use findings::{Verification, advice};

/// The parts of the work that do not depend on one another.
enum Check<'a> {
    Starter,
    Rules,
    Solution(&'a Source),
    Mistake(&'a Mistake),
    Checker,
    Strength,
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

/// A grader that shares the cores among the problem's files, where that is quicker than giving each file all of them.
/// It is when one time-out ends a run, since tests that ran side by side would each wait for the limit.
fn narrowed(grader: &Grader, problem: &Problem) -> Option<Grader> {
    let stops_early =
        matches!(problem.kind, Kind::Streams(_)) && problem.groups.iter().all(|group| group.all_or_nothing);
    let (settings, files) = (grader.settings(), problem.solutions.len() + problem.mistakes.len());
    let lanes = settings.lanes.checked_div(files).filter(|_| stops_early)?.max(1);
    let (languages, isolation, fresh) = (settings.languages.clone(), settings.isolation, settings.fresh);
    Grader::new(Setup { languages, whose: WhoseCode::Own, isolation, fresh, lanes }).ok()
}

/// Makes the tests and builds every file side by side. The judge keeps them, and meets any fault again when asked.
fn prepare(judge: &Judge, problem: &Problem, threads: usize) {
    let files = problem.solutions.iter().chain(problem.mistakes.iter().map(|mistake| &mistake.source));
    let work: Vec<_> = [None].into_iter().chain(files.map(Some)).collect();
    parallel::map(threads, &work, |file| match file {
        None => drop(judge.suite(problem, false, &Cancel::default())),
        Some(source) => drop(judge.build(problem, source, &Cancel::default())),
    });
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
        let threads = grader.settings().lanes;
        let narrow = narrowed(grader, problem);
        let grader = narrow.as_ref().unwrap_or(grader);
        let judge = grader.workbench();
        problem.languages_among(judge.languages()).map_err(Fault::Problem)?;
        prepare(judge, problem, threads);
        let suite = judge.authors_suite(problem)?;
        self.tests = suite.labels().count();
        self.faults.extend(judge.invalid_inputs(problem, &suite)?);
        if let Some(reference) = &problem.reference {
            self.check_reference(judge, problem, reference, &suite)?;
        }
        let mut checks = vec![Check::Starter];
        checks.extend((!problem.rules.is_empty()).then_some(Check::Rules));
        checks.extend(problem.solutions.iter().map(Check::Solution));
        checks.extend(problem.mistakes.iter().map(Check::Mistake));
        checks.extend(problem.kind.checker().map(|_| Check::Checker));
        checks.extend((!problem.published).then_some(Check::Strength));
        let run = |check: &Check| Self::run(check, grader, problem, &suite);
        for found in parallel::map(threads / judge.lanes(), &checks, run) {
            self.absorb(found?);
        }
        self.warnings.extend(unended_input(problem, &suite));
        self.warnings.extend(folder::unused_files(problem, &entry.folder));
        Ok(())
    }

    fn run(check: &Check, grader: &Grader, problem: &Arc<Problem>, suite: &Suite) -> Result<Self, Fault> {
        let (judge, mut found) = (grader.workbench(), Self::default());
        match check {
            Check::Starter => found.check_starter(grader, problem)?,
            Check::Rules => found.check_rules(grader, problem)?,
            Check::Solution(source) => found.check_solution(grader, problem, source)?,
            Check::Mistake(mistake) => found.check_mistake(grader, problem, mistake)?,
            Check::Checker => found.warnings = checker::check(problem, suite, &mut *judge.referee(problem)?)?,
            Check::Strength if let Kind::Cargo(task) = &problem.kind => found.warnings = cargo::weaknesses(task, suite),
            Check::Strength => found.check_strength(judge, problem, suite)?,
        }
        Ok(found)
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
}
