//! The wrong solutions that the tests are tried on.

use serde::Serialize;

use super::bench::Bench;
use crate::judge::{Fault, Job, Options, Suite};
use crate::language::{self, Program};
use crate::model::interface::{Mutant, Source};
use crate::model::verdict::Verdict;
use crate::problem::{Kind, Problem};
use crate::sandbox::Cancel;
use crate::submission::Submission;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Mutant,
    Mistake,
    Submission,
    /// It is wrong on every input of one small shape, and is never built.
    Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// A test that the problem already has rejects it.
    Caught,
    /// One of the new tests rejects it.
    Exposed,
    /// No input was found on which it fails.
    PossiblyEquivalent,
    /// It passes every test of a Cargo problem, where no search can tell whether it is wrong.
    Uncaught,
}

#[derive(Debug, Clone, Serialize)]
pub struct Suspect {
    pub name: String,
    /// For a mutant, the line of the reference that was changed.
    pub code: Option<String>,
    pub origin: Origin,
    pub fate: Fate,
    /// It is a mistake that should run out of time.
    #[serde(skip)]
    pub is_slow: bool,
}

/// A suspect that passes the problem's tests.
pub struct Survivor {
    pub suspect: Suspect,
    /// Among all suspects.
    pub index: usize,
    pub program: Program,
}

impl Suspect {
    pub fn new(name: String, origin: Origin) -> Self {
        Self { name, code: None, origin, fate: Fate::Caught, is_slow: false }
    }
}

/// Runs each suspect on the problem's tests. Those that do not build are no suspects.
pub fn screen(
    bench: &Bench,
    suite: &Suite,
    submissions: &[Submission],
) -> Result<(Vec<Suspect>, Vec<Survivor>), Fault> {
    let line_up = line_up(bench, submissions);
    let screened = bench.in_parallel(&line_up, |(_, job)| {
        let Ok(program) = bench.judge().build_submission(job, &Cancel::default())? else { return Ok(None) };
        Ok(Some((bench.passes(&program, suite)?, program)))
    })?;
    let (mut suspects, mut survivors) = (Vec::new(), Vec::new());
    for ((mut suspect, _), screened) in line_up.into_iter().zip(screened) {
        let Some((passes, program)) = screened else { continue };
        if passes {
            suspect.fate = Fate::PossiblyEquivalent;
            survivors.push(Survivor { suspect: suspect.clone(), index: suspects.len(), program });
        }
        suspects.push(suspect);
    }
    Ok((suspects, survivors))
}

fn line_up(bench: &Bench, submissions: &[Submission]) -> Vec<(Suspect, Job)> {
    let problem = bench.problem;
    let mut line_up = Vec::new();
    for mistake in &problem.mistakes {
        let is_slow = mistake.verdict == Verdict::TimeLimit;
        let suspect = Suspect { is_slow, ..Suspect::new(mistake.source.path.clone(), Origin::Mistake) };
        line_up.push((suspect, Job::of_own_file(problem, &mistake.source)));
    }
    for submission in submissions {
        let job = Job { problem: problem.clone(), submission: submission.clone(), options: Options::default() };
        line_up.push((Suspect::new(submission.files.main.path.clone(), Origin::Submission), job));
    }
    let Some(reference) = problem.reference.as_ref().filter(|source| source.path.ends_with(".rs")) else {
        return line_up;
    };
    let functions = match &problem.kind {
        Kind::Function(task) => task.signature().functions(),
        Kind::Streams(_) | Kind::Cargo(_) => &[],
    };
    let mutants = named(problem, reference, language::mutants(&reference.text, functions)).into_iter();
    line_up.extend(mutants.map(|(suspect, source)| (suspect, Job::of_own_file(problem, &source))));
    line_up
}

/// Each mutant as a suspect, and as a file in place of the original.
pub fn named(problem: &Problem, original: &Source, mutants: Vec<Mutant>) -> Vec<(Suspect, Source)> {
    let file = original.path.trim_start_matches(&problem.files.shown(""));
    let suspect = |mutant: Mutant| {
        let name = format!("{file}:{}:{}: {}", mutant.line, mutant.column, mutant.change);
        let code = original.text.lines().nth(mutant.line - 1).map(|code| code.trim().to_owned());
        (Suspect { code, ..Suspect::new(name, Origin::Mutant) }, Source::new(original.path.clone(), mutant.text))
    };
    mutants.into_iter().map(suspect).collect()
}
