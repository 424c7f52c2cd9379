//! A folder with `problems/` and `submissions/`: finds its files, and pairs each with its problem.

mod bundled;
mod tracks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use bundled::{Written, init};
pub use tracks::{TRACKS_FILE, Tracks};

use crate::disk::shown;
use crate::disk::text::{self, Legacy};
pub(crate) use crate::grading::Pairing;
use crate::grading::{Fault, Grader, NoSandbox, Options, Search, Setup, WhoseCode};
use crate::language::Languages;
use crate::model::limits::MIB;
use crate::model::names;
use crate::model::project::{CARGO_MANIFEST, package_name};
use crate::model::report::{SubmissionResult, Unmatched};
use crate::problem::{Catalog, Entry, MANIFEST};
use crate::render::audience::Audience;
use crate::sandbox::{Cancel, Isolation};
use crate::submission::{Candidate, Found, Sources, answered_problems, discover, match_problem};

/// Why a workspace could not be opened, or a file not judged. A failed submission is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No folder at or above this one holds `problems/`.
    #[error("there is no workspace at or above {}. Make one with `gauntlet init`, or name one with `-C DIR`", .0.display())]
    NotFound(PathBuf),
    /// A file or folder cannot be read.
    #[error("cannot read {}: {}. Check the path", .0.display(), .1)]
    Unreadable(PathBuf, std::io::Error),
    /// The file is not a submission for any one problem.
    #[error("cannot judge {}: {}", .0.path, .0.reason)]
    Unmatched(Unmatched),
    /// The workspace's `languages.toml` is not valid.
    #[error("{0}")]
    Languages(String),
    /// This machine cannot isolate submissions.
    #[error("the sandbox is not available ({0}). To run the code without it, if you trust it, pass --no-sandbox")]
    NoSandbox(String),
}

impl From<NoSandbox> for Error {
    fn from(NoSandbox(reason): NoSandbox) -> Self {
        Self::NoSandbox(reason)
    }
}

/// A folder of problems and submissions.
pub struct Workspace {
    root: PathBuf,
    catalog: Catalog,
    languages: Languages,
}

impl Workspace {
    /// Opens the workspace that holds `folder`, looking upward from it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let root = locate(folder.as_ref())?;
        let problems = root.join("problems");
        let catalog = Catalog::read(&problems).map_err(|error| Error::Unreadable(problems, error))?;
        Ok(Self { languages: Languages::load(Some(&root)).map_err(Error::Languages)?, root, catalog })
    }

    /// The folder that holds `problems/`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Judges one file in the sandbox, with hidden tests kept hidden. A relative path starts at the root.
    pub fn judge(&self, file: impl AsRef<Path>) -> Result<SubmissionResult, Error> {
        let languages = self.languages.clone();
        let grader = Grader::new(Setup {
            languages,
            whose: WhoseCode::Others,
            isolation: Isolation::Full,
            fresh: false,
            lanes: 1,
        })?;
        let candidate = Candidate::new(resolve(&self.root.join(file))?, &self.root, &self.submissions_folder(), "");
        let pairing = self.pair(&candidate, None).map_err(Error::Unmatched)?;
        let judgement = grader.grade(&pairing, Options::default(), Search::NONE, &Cancel::default(), &mut |_| ());
        Ok(Audience::Owner.view(&judgement.unwrap_or_else(|| pairing.faulted(Fault::Cancelled))))
    }

    pub(crate) fn languages(&self) -> &Languages {
        &self.languages
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(crate) fn submissions_folder(&self) -> PathBuf {
        self.root.join("submissions")
    }

    /// The source files at a path. A lone file outside `submissions/` is `owner`'s.
    pub(crate) fn find(&self, path: &Path, owner: &str) -> Result<Found, Error> {
        let path = resolve(path)?;
        if path.is_dir() {
            return Ok(self.one_file_a_crate(discover(&path, &|name| self.languages.of(name).is_some(), &self.root)));
        }
        let candidate = Candidate::new(path, &self.root, &self.submissions_folder(), owner);
        Ok(Found { candidates: vec![candidate], unmatched: Vec::new() })
    }

    /// The nearest folder around a file that is named after a Cargo problem, or whose package is, and that problem.
    fn crate_around<'p>(&self, file: &'p Path) -> Option<(&'p Path, &Entry)> {
        let crates = || self.catalog.entries().iter().filter(|entry| entry.is_cargo);
        crates().next()?;
        let named = |name: &str| crates().find(|entry| names::fold(entry.slug()) == names::fold(name));
        // The first folder under `submissions/` is an author's.
        let mut folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.root && folder.parent() != Some(&self.submissions_folder()));
        folders.find_map(|folder| {
            let entry = named(&folder.file_name()?.to_string_lossy()).or_else(|| {
                let package = package_in(folder)?;
                named(&package)
                    .or_else(|| crates().find(|entry| entry.project().is_some_and(|own| own.has_package(&package))))
            });
            Some((folder, entry?))
        })
    }

    /// The student's whole Cargo project, of which `path` is a part.
    pub(crate) fn project_around(&self, path: &Path) -> Option<PathBuf> {
        let inside = resolve(path).ok()?.join(CARGO_MANIFEST);
        let (folder, _) = self.crate_around(&inside)?;
        folder.join(CARGO_MANIFEST).exists().then(|| folder.into())
    }

    /// A crate's folder is one submission, for which its main file stands.
    fn one_file_a_crate(&self, mut found: Found) -> Found {
        let mut crates = BTreeMap::new();
        for candidate in std::mem::take(&mut found.candidates) {
            match self.crate_around(&candidate.file) {
                Some((folder, entry)) => {
                    crates.entry(folder.to_owned()).or_insert((entry, Vec::new())).1.push(candidate)
                }
                None => found.candidates.push(candidate),
            }
        }
        for (folder, (entry, files)) in crates {
            let paths = || files.iter().map(|file| file.shown.as_str());
            let main = match entry.project() {
                // One file of any name stands for the main one.
                Some(project) => project
                    .main_among(paths())
                    .or(paths().next().filter(|_| files.len() == 1 && files[0].file.parent() == Some(&folder)))
                    .ok_or(project.main_file()),
                // Grading it will say what is wrong with the problem.
                None => paths().next().ok_or(""),
            };
            match main {
                Ok(main) => found.candidates.extend(files.iter().find(|file| file.shown == main).cloned()),
                Err(expected) => found.unmatched.push(Unmatched {
                    path: shown(&folder, &self.root),
                    reason: format!("it has none of the files that {} takes; add {expected}", entry.slug()),
                }),
            }
        }
        found.candidates.sort_by(|one, other| one.file.cmp(&other.file));
        found
    }

    pub(crate) fn submissions(&self) -> Found {
        self.find(&self.submissions_folder(), "").unwrap_or_default()
    }

    /// Reads a file and pairs it with `problem`, or else with the problem that it answers.
    pub(crate) fn pair<'a>(
        &'a self,
        candidate: &Candidate,
        problem: Option<&'a Entry>,
    ) -> Result<Pairing<'a>, Unmatched> {
        let mut submission = candidate.read()?;
        let (own, answered) = self.problems_of(&submission.files.main.text, &submission.files.main.path);
        let named = problem.or_else(|| self.crate_around(&candidate.file).map(|(_, entry)| entry));
        let entry = named.map_or(own, Ok).map_err(|reason| candidate.unmatched(reason))?;
        if let Some(project) = entry.project().filter(|project| project.root_of(&candidate.shown).is_some()) {
            let files = Sources::of_crate(&candidate.file, submission.files.main, project);
            submission.files = files.map_err(|reason| candidate.unmatched(reason))?;
        }
        submission.answers_several = answered.len() > 1;
        Ok(Pairing { entry, submission })
    }

    pub(crate) fn problem_of(&self, text: &str, path: &str) -> Result<&Entry, String> {
        self.problems_of(text, path).0
    }

    /// A file's one problem, and all for which it holds an answer.
    pub(crate) fn problems_of(&self, text: &str, path: &str) -> (Result<&Entry, String>, Vec<&Entry>) {
        let (entries, clues) = (self.catalog.entries(), self.languages.clues(text, path));
        let identities: Vec<_> = entries.iter().map(|entry| &entry.identity).collect();
        let answered = answered_problems(&clues, &identities).into_iter().map(|index| &entries[index]);
        (match_problem(&clues, path, &identities).map(|index| &entries[index]), answered.collect())
    }
}

fn package_in(folder: &Path) -> Option<String> {
    package_name(&text::read(&folder.join(CARGO_MANIFEST), MIB, Legacy::Refuse).ok()?)
}

fn locate(folder: &Path) -> Result<PathBuf, Error> {
    let start = resolve(folder)?;
    // A student's folder may be called `problems` too, so a workspace that holds this one among its submissions wins.
    let roots: Vec<_> = start.ancestors().filter(|folder| is_workspace(folder, &start)).collect();
    let holds = |outer: &&Path| roots[0].starts_with(outer.join("submissions"));
    roots
        .iter()
        .copied()
        .rfind(holds)
        .or(roots.first().copied())
        .map(Path::to_owned)
        .ok_or_else(|| Error::NotFound(start.clone()))
}

/// The workspace among whose problems or submissions `folder` lies, or would.
pub(crate) fn around_work(folder: &Path) -> Option<PathBuf> {
    let nearest = std::path::absolute(folder).ok()?.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    let holds = |root: &&Path| ["problems", "submissions"].iter().any(|part| nearest.starts_with(root.join(part)));
    nearest.ancestors().filter(holds).find(|root| has_a_problem(root)).map(Path::to_owned)
}

/// The languages of the workspace that holds `folder`, or the built-in ones if there is none.
pub(crate) fn languages_at(folder: &Path) -> Result<Languages, Error> {
    Languages::load(locate(folder).ok().as_deref()).map_err(Error::Languages)
}

/// Far above us, a folder that is merely called `problems` is somebody else's.
fn is_workspace(folder: &Path, start: &Path) -> bool {
    let problems = folder.join("problems");
    let is_near = folder == start || start.starts_with(&problems) || start.starts_with(folder.join("submissions"));
    is_near && problems.read_dir().is_ok() || has_a_problem(folder)
}

fn has_a_problem(root: &Path) -> bool {
    root.join("problems").read_dir().into_iter().flatten().flatten().any(|entry| entry.path().join(MANIFEST).exists())
}

fn resolve(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().map_err(|error| Error::Unreadable(path.into(), error))
}
