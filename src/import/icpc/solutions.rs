//! Reads `submissions/`: the reference, further solutions and mistakes.

use super::expectations::{Expectation, Expectations};
use super::language::{self, Language};
use super::metadata::Metadata;
use crate::import::error::Error;
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::model::names::file_name;

pub struct Solution {
    /// Within the package.
    pub origin: String,
    /// Within the problem's folder.
    pub path: String,
    pub text: String,
    pub expectation: Expectation,
    pub language: Language,
}

impl Solution {
    pub fn is_python(&self) -> bool {
        self.language == Language::Python
    }
}

/// The reference comes first, if any solution is accepted.
pub fn read(package: &Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Vec<Solution>, Error> {
    let expectations = Expectations::read(package, metadata)?;
    let mut solutions = Vec::new();
    for folder in package.children("submissions") {
        if package.has(folder) && !folder.ends_with(".yaml") {
            left_out.add(folder, "it is in no folder that names a verdict");
        }
        for origin in package.children(folder) {
            match solution(package, metadata, origin, &expectations, left_out) {
                Ok(solution) => solutions.push(solution),
                Err(reason) => left_out.add(origin, reason),
            }
        }
    }
    solutions.sort_by_key(|solution| {
        (!solution.expectation.is_accepted(), !solution.expectation.is_model, solution.language)
    });
    Ok(solutions)
}

/// The error says why it is left out.
fn solution(
    package: &Package,
    metadata: &Metadata,
    origin: &str,
    expectations: &Expectations,
    left_out: &mut Omissions,
) -> Result<Solution, String> {
    let ([path], Ok(())) = (&package.program_files(origin)[..], package.require(origin)) else {
        return Err("a solution must be a single file".into());
    };
    let text = package.text(path).map_err(|_| format!("{} cannot be read as source code", file_name(path)))?;
    let expectation = expectations.of(origin, &text, left_out)?;
    let language = expectation.language.as_deref().map_or(Language::of_path(path), Language::of_code);
    let language = language.ok_or("it is not in C, C++, Java, Python 3 or Rust")?;
    if !metadata.languages.is_empty() && !metadata.languages.contains(&language) {
        return Err("its language is not among the problem's `languages`".into());
    } else if language::is_python_2(path, &text) {
        return Err("it is in Python 2".into());
    }
    let name = path.strip_prefix("submissions/").unwrap_or(path);
    let folder = if expectation.is_accepted() { "solutions" } else { "mistakes" };
    let name = if expectation.is_accepted() { name.strip_prefix("accepted/").unwrap_or(name) } else { name };
    let path = language.file_name(&format!("{folder}/{name}"));
    Ok(Solution { origin: origin.into(), path, text: metadata.constants.substitute(&text), expectation, language })
}
