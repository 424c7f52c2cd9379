//! Writes a stdin/stdout problem as an ICPC package, in the draft of 2023-07 that problemtools reads.
//!
//! A package judges and scores as its problem does, or it is refused. Whatever else stays behind is listed.

mod metadata;
mod package;
mod scoring;
mod statement;
mod submissions;
mod test_data;
mod validators;

use std::path::{Path, PathBuf};

use super::Error;
use crate::grading::Grader;
use crate::problem::{Entry, Kind};
use package::Package;
use scoring::Scoring;

#[derive(serde::Serialize)]
pub struct Exported {
    pub problem: String,
    pub path: PathBuf,
    pub tests: usize,
    pub submissions: usize,
    pub left_out: Vec<String>,
}

/// The package is a new folder in `target`.
pub fn export(grader: &Grader, entry: &Entry, target: &Path) -> Result<Exported, Error> {
    let problem = entry.problem().map_err(|error| Error::Usage(error.to_string()))?;
    let refusal = |cause| Error::Usage(format!("cannot export {}: {cause}", problem.slug));
    let Kind::Streams(task) = &problem.kind else {
        return Err(refusal("a package holds only a problem that reads stdin and writes stdout".into()));
    };
    let path = target.join(short_name(&problem.slug));
    if path.symlink_metadata().is_ok() {
        return Err(Error::InTheWay { path, reason: "already exists; remove it, or export to another folder" });
    }
    let languages = grader.workbench().languages();
    let suite = grader.workbench().authors_suite(&problem)?;
    let tests = test_data::tests(&suite, task, &problem)?;
    let scoring = Scoring::of(&problem, task, &tests).map_err(refusal)?;

    let mut package = Package::default();
    metadata::add(&mut package, &problem, task, &scoring);
    statement::add(&mut package, &problem, &entry.folder);
    validators::add_for_inputs(&mut package, task, &tests, languages);
    validators::add_checker(&mut package, task, &tests, languages).map_err(refusal)?;
    submissions::add_includes(&mut package, &problem).map_err(refusal)?;
    test_data::add(&mut package, &problem, task, &tests, &scoring);
    let submissions = submissions::add(&mut package, grader, &problem, &scoring)?;
    package.write(&problem.files, &path)?;
    Ok(Exported { problem: problem.slug.clone(), path, tests: tests.len(), submissions, left_out: package.left_out })
}

/// The format allows only small letters and digits.
fn short_name(slug: &str) -> String {
    let name: String = slug.chars().filter(char::is_ascii_alphanumeric).collect();
    if name.is_empty() { "problem".into() } else { name.to_ascii_lowercase() }
}
