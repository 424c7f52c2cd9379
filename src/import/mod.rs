//! Converts ICPC problem packages and Exercism exercises to problems.
//!
//! What decides a grade is carried over, or the package is refused. All that stays behind is listed. A problem is
//! written and loaded in a hidden folder, and takes its place in one rename.

mod allowance;
mod archive;
mod error;
mod exercism;
mod html;
mod icpc;
mod latex;
mod markdown;
mod omissions;
mod package;
mod search;
mod staging;
mod tables;

use std::path::Path;

use crate::grading::Grader;
pub use error::Error;
pub use icpc::milliseconds;
use omissions::{Omission, Omissions};
use package::Package;
use search::Format;
pub use search::Found;
use staging::Staging;

/// The packages in a folder or an archive, on their way to a workspace.
pub struct Import {
    staging: Staging,
    /// Never empty.
    pub found: Vec<Found>,
    /// Whether they lay inside what was given, which is no package itself.
    pub is_collection: bool,
}

#[derive(Clone, Copy)]
pub struct Choices<'a> {
    pub slug: Option<&'a str>,
    /// Replaces the package's own limit.
    pub time_ms: Option<u64>,
}

#[derive(serde::Serialize)]
pub struct Imported {
    pub problem: String,
    pub path: String,
    pub title: String,
    pub points: u32,
    pub time_ms: u64,
    /// A Cargo problem's tests are not known until they are built.
    #[serde(flatten)]
    pub contents: Option<icpc::Contents>,
    pub left_out: Vec<Omission>,
}

impl Import {
    pub fn begin(given: &Path, workspace: &Path) -> Result<Self, Error> {
        let staging = Staging::begin(workspace)?;
        let explain = |error: Error| error.about(given.display());
        let (top, name) = search::open(given, &staging.scratch()).map_err(explain)?;
        let own = Found::at(&top, name, given);
        let is_collection = own.is_none();
        let found = own.map_or_else(|| search::below(&top, given), |own| Ok(vec![own])).map_err(explain)?;
        Ok(Self { staging, found, is_collection })
    }

    /// `grader` is called only if solutions must be timed, so that other imports need no sandbox.
    pub fn convert<E: From<Error>>(
        &self,
        found: &Found,
        choices: Choices,
        grader: impl FnOnce() -> Result<Grader, E>,
    ) -> Result<Imported, E> {
        let explain = |error: Error| error.about(&found.shown);
        let slug = choices.slug.unwrap_or(&found.name);
        let mut package = Package::read(&found.folder).map_err(explain)?;
        let place = self.staging.place(slug).map_err(explain)?;
        let mut left_out = Omissions::default();
        let (manifest, contents) = match found.format {
            Format::Exercism => {
                (exercism::convert(&package, &place, choices.time_ms, &mut left_out).map_err(explain)?, None)
            }
            Format::Icpc => {
                let mut draft = icpc::Draft::read(&mut package, &place, &mut left_out).map_err(explain)?;
                let (time_ms, slowest) = match choices.time_ms.or(draft.metadata.time_ms) {
                    Some(given) => (given, None),
                    None => draft.derive_time_limit(&grader()?, &place, &mut left_out).map_err(explain)?,
                };
                draft.write_solutions(&package, &place).map_err(explain)?;
                (draft.manifest(time_ms), Some(draft.contents(slowest)))
            }
        };
        package.note_unread(&mut left_out);
        let problem = place.load(&manifest).map_err(explain)?;
        Ok(Imported {
            problem: slug.into(),
            path: place.commit()?,
            title: problem.title.clone(),
            points: problem.points,
            time_ms: problem.limits.time_ms,
            contents,
            left_out: left_out.0,
        })
    }
}
