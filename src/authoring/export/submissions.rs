//! `submissions/`: the reference, the other solutions and the mistakes, each filed under what it gets.

use std::collections::HashSet;
use std::sync::Arc;

use super::metadata::language_code;
use super::package::{Package, plain_name};
use super::scoring::Scoring;
use crate::grading::{Fault, Grader, Job, Search};
use crate::language::{Include, RUST, java_classes};
use crate::model::interface::Source;
use crate::model::judgement::Judgement;
use crate::model::names::file_name;
use crate::model::reason::Reason;
use crate::model::verdict::Verdict;
use crate::problem::Problem;

const ACCEPTED: &str = "accepted";

/// Gives how many were added.
pub fn add(package: &mut Package, grader: &Grader, problem: &Arc<Problem>, scoring: &Scoring) -> Result<usize, Fault> {
    let mut filed: Vec<_> = problem.reference.iter().chain(&problem.solutions).map(|file| (ACCEPTED, file)).collect();
    if filed.is_empty() {
        package.leave_out("an accepted solution, which problemtools needs: the problem has no reference");
    }
    for mistake in &problem.mistakes {
        let folder = match grader.try_grade(&Job::of_own_file(problem, &mistake.source), Search::NONE) {
            Err(Fault::Setup(cause)) => Err(cause),
            judgement => folder_of_mistake(&judgement?, scoring).map_err(Into::into),
        };
        match folder {
            Ok(folder) => filed.push((folder, &mistake.source)),
            Err(cause) => package.leave_out(format!("{}: {cause}", mistake.source.path)),
        }
    }
    let language = |source| grader.workbench().languages().of_source(source).name.as_str();
    let rust = problem.form().rust();
    if filed.iter().any(|(_, source)| language(source) == RUST) && (rust.overflow_checks || rust.edition != Some(2021))
    {
        package.leave_out("`[rust]`: problemtools builds with edition 2021, and without overflow checks");
    }
    let mut taken = HashSet::new();
    for (folder, source) in &filed {
        let is_own = |include: &&Include| include.language.as_deref() == Some(language(source));
        let fixed_name = match problem.additions().includes.iter().filter(is_own).find_map(|own| own.solution.clone()) {
            None if language(source) == "java" => Some(format!("{}.java", java_classes(&source.text).file)),
            named_by_driver => named_by_driver,
        };
        package.add_text(path(folder, source, fixed_name, &mut taken), &source.text);
    }
    Ok(filed.len())
}

/// The files that solutions are built with.
pub fn add_includes(package: &mut Package, problem: &Problem) -> Result<(), String> {
    for include in &problem.additions().includes {
        let folder = include.language.as_deref().map_or("default", language_code);
        // A linker finds the driver by itself.
        let driver = include.main.as_ref().filter(|_| !["c", "cpp"].contains(&folder));
        if let Some(driver) = driver.filter(|name| !name.to_lowercase().starts_with("main.")) {
            return Err(format!("judges know an included driver only by the name `main`. Rename {driver}"));
        }
        include.files.iter().for_each(|(name, file)| package.add_text(format!("include/{folder}/{name}"), &file.text));
    }
    Ok(())
}

/// The error says why no folder would be true of it.
fn folder_of_mistake(judgement: &Judgement, scoring: &Scoring) -> Result<&'static str, &'static str> {
    let Some(failure) = judgement.first_failure() else {
        return match judgement.credit {
            _ if judgement.obstacle.is_some() => Err("it does not build"),
            Some(credit) if credit < 1.0 && !scoring.is_pass_fail() => Ok("partially_accepted"),
            _ => Err("it passes every test"),
        };
    };
    let reason = failure.cause.as_ref().map(|cause| cause.reason);
    match failure.verdict {
        _ if matches!(reason, Some(Reason::Overflow | Reason::SubtractionOverflow)) => {
            Err("it fails by an overflow check, which other judges do not make")
        }
        // Such a package accepts everything, with a score.
        _ if !scoring.is_pass_fail() => Ok("partially_accepted"),
        Verdict::WrongAnswer => Ok("wrong_answer"),
        Verdict::TimeLimit => Ok("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Ok("run_time_error"),
        _ => Err("the format has no folder for its verdict"),
    }
}

/// No two submissions share a name. One whose file must have a certain name gets a folder.
fn path(folder: &str, source: &Source, fixed_name: Option<String>, taken: &mut HashSet<String>) -> String {
    let (stem, ending) = file_name(&source.path).rsplit_once('.').unwrap_or_default();
    let mut name = plain_name(stem);
    for number in 2.. {
        if taken.insert(format!("{name}.{ending}")) {
            break;
        }
        name = format!("{}-{number}", plain_name(stem));
    }
    match fixed_name {
        Some(file) => format!("submissions/{folder}/{name}/{file}"),
        None => format!("submissions/{folder}/{name}.{ending}"),
    }
}
