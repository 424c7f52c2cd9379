//! The problems of a workspace. Each is validated only when it is needed, so one broken problem stops no other.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::files::Depth;
use super::function::trait_name;
use super::load::DEFAULT_POINTS;
use super::{Files, MANIFEST, Problem, ProblemError, format};
use crate::disk;
use crate::model::diagnostic::Faults;
use crate::model::interface::Identity;
use crate::model::names;
use crate::model::project::Project;
use crate::model::signature::{Kind, Signature};

pub struct Entry {
    pub identity: Identity,
    pub folder: PathBuf,
    /// As far as it can be read: a broken problem's results still say what was at stake.
    pub points: u32,
    pub draft: bool,
    /// It has a `[cargo]` table.
    pub is_cargo: bool,
    files: Files,
    problem: OnceLock<Result<Arc<Problem>, ProblemError>>,
}

/// A problem that may lack what its hidden tests' files hold, which can be gigabytes. It can be shown, but not judged.
pub struct Outline(Arc<Problem>);

impl std::ops::Deref for Outline {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.0
    }
}

impl Entry {
    pub fn read(folder: PathBuf) -> Self {
        let mut files = Files::in_folder(&folder);
        let text = files.read(MANIFEST).ok().flatten().unwrap_or_default().to_owned();
        // The keys needed here stand above the first table, and the tests below it may be long.
        let parse = |text| format::parse(text, &mut Faults::default());
        let head = parse(text.split("\n[").next().unwrap_or_default()).or_else(|_| parse(&text));
        let head = head.unwrap_or_else(|guess| *guess);
        let written = head.signature.map(|signature| signature.value).unwrap_or_default();
        let definitions = match written.parse::<Signature>().map(|signature| signature.kind) {
            Ok(Kind::Function(function)) => vec![function.name],
            Ok(Kind::Several(several)) => several.functions.into_iter().map(|function| function.name).collect(),
            Ok(Kind::Design(design)) => vec![design.name],
            _ => {
                let name = written.split('(').next().and_then(|start| start.split_whitespace().last());
                name.into_iter().map(str::to_owned).collect()
            }
        };
        let trait_name = trait_name(&files.slug, head.trait_name.map(|name| name.value));
        let identity = Identity { slug: files.slug.clone(), trait_name, definitions };
        let points = head.points.unwrap_or(DEFAULT_POINTS);
        let is_cargo = text.contains("cargo") && parse(&text).unwrap_or_else(|guess| *guess).cargo.is_some();
        Self { identity, folder, points, draft: head.draft, is_cargo, files, problem: OnceLock::new() }
    }

    pub fn slug(&self) -> &str {
        &self.identity.slug
    }

    pub fn outline(&self) -> Result<Outline, ProblemError> {
        if let Some(Ok(whole)) = self.problem.get() {
            return Ok(Outline(whole.clone()));
        }
        let mut files = self.files.clone();
        files.depth = Depth::Outline;
        Problem::try_from(files).map(|problem| Outline(problem.into()))
    }

    pub fn problem(&self) -> Result<Arc<Problem>, ProblemError> {
        self.loaded().clone()
    }

    /// `None` for a problem of another kind, which is not read, and for a faulty one.
    pub fn project(&self) -> Option<&Project> {
        self.is_cargo.then(|| self.loaded().as_ref().ok()?.project())?
    }

    fn loaded(&self) -> &Result<Arc<Problem>, ProblemError> {
        self.problem.get_or_init(|| Problem::try_from(self.files.clone()).map(Arc::new))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("there is no problem `{name}`; {suggestion}")]
    Unknown { name: String, suggestion: String },
    #[error("`{name}` could be any of {choices}; type more of the name")]
    Ambiguous { name: String, choices: String },
}

/// Sorted by slug.
pub struct Catalog(Vec<Entry>);

impl Catalog {
    pub fn read(folder: &Path) -> std::io::Result<Self> {
        let mut folders = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let has_files =
                ["problem.toml", "reference.rs"].iter().any(|name| entry.path().join(name).symlink_metadata().is_ok());
            folders.extend((has_files && !disk::is_litter(&entry.file_name())).then(|| entry.path()));
        }
        folders.sort();
        Ok(Self(folders.into_iter().map(Entry::read).collect()))
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// By slug, folder, or an unambiguous start of the slug, ignoring case and separators.
    pub fn find(&self, name: &str) -> Result<&Entry, LookupError> {
        let bare = name.trim_end_matches(MANIFEST).trim_end_matches('/');
        let bare = bare.rsplit_once("problems/").map_or(bare, |(_, slug)| slug);
        let slugs: Vec<_> = self.0.iter().map(Entry::slug).collect();
        if let Some(index) = names::position(bare, &slugs) {
            return Ok(&self.0[index]);
        }
        let started: Vec<_> =
            self.0.iter().filter(|entry| names::fold(entry.slug()).starts_with(&names::fold(bare))).collect();
        match started[..] {
            [only] => Ok(only),
            [] => Err(LookupError::Unknown { name: name.into(), suggestion: suggest(bare, &slugs) }),
            _ => {
                let choices = names::quoted(&started.iter().map(|entry| entry.slug()).collect::<Vec<_>>());
                Err(LookupError::Ambiguous { name: name.into(), choices })
            }
        }
    }
}

/// A long list of names helps nobody.
fn suggest(name: &str, slugs: &[&str]) -> String {
    const MOST_LISTED: usize = 8;
    let holding: Vec<_> = slugs.iter().filter(|slug| names::fold(slug).contains(&names::fold(name))).collect();
    if (1..=MOST_LISTED).contains(&holding.len()) {
        format!("did you mean {}?", names::quoted(&holding))
    } else if slugs.len() > MOST_LISTED && names::nearest(name, slugs.iter().copied()).is_none() {
        "`gauntlet list` shows them all".into()
    } else {
        names::suggest(name, slugs)
    }
}
