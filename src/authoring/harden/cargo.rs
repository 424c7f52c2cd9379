//! Hardening a Cargo problem. A `#[test]` cannot be searched for, so the slips that pass are only shown.

use std::sync::Arc;

use super::bench::Bench;
use super::suspects::{Fate, Origin, Suspect, named};
use crate::judge::{Fault, Job, Suite};
use crate::language::crate_mutants;
use crate::model::verdict::Verdict;
use crate::problem::Problem;
use crate::sandbox::Cancel;

/// Those that do not compile are no suspects.
pub fn screen(bench: &Bench) -> Result<Vec<Suspect>, Fault> {
    let suite = bench.judge().authors_suite(bench.problem)?;
    let line_up = line_up(bench.problem);
    let fates = bench.in_parallel(&line_up, |(_, job)| fate(bench, job, &suite))?;
    let screened = line_up.into_iter().zip(fates);
    Ok(screened.filter_map(|((suspect, _), fate)| Some(Suspect { fate: fate?, ..suspect })).collect())
}

fn fate(bench: &Bench, job: &Job, suite: &Suite) -> Result<Option<Fate>, Fault> {
    let Ok(program) = bench.judge().build_submission(job, &Cancel::default())? else { return Ok(None) };
    let mut lane = bench.lane(&program)?;
    for case in &suite.cases {
        match lane.test(&case.input, &case.expected)?.verdict {
            Verdict::Accepted => {}
            Verdict::CompileError => return Ok(None),
            _ => return Ok(Some(Fate::Caught)),
        }
    }
    Ok(Some(Fate::Uncaught))
}

fn line_up(problem: &Arc<Problem>) -> Vec<(Suspect, Job)> {
    let mut line_up = Vec::new();
    for mistake in &problem.mistakes {
        let suspect = Suspect::new(mistake.source.path.clone(), Origin::Mistake);
        line_up.push((suspect, Job::of_own_file(problem, &mistake.source)));
    }
    let Some(reference) = problem.reference.as_ref().map(|main| Job::of_own_file(problem, main)) else {
        return line_up;
    };
    let files = &reference.submission.files;
    for original in files.all().filter(|file| file.path.ends_with(".rs")) {
        for (suspect, mutant) in named(problem, original, crate_mutants(&original.text)) {
            let mut job = reference.clone();
            let files = &mut job.submission.files;
            for file in files.others.iter_mut().chain([&mut files.main]).filter(|file| file.path == mutant.path) {
                file.clone_from(&mutant);
            }
            line_up.push((suspect, job));
        }
    }
    line_up
}
