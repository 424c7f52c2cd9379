//! Builds the problem in a hidden folder, and moves it into place whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::error::{Error, cannot_write, refusal};
use super::package::Package;
use crate::disk::write;
use crate::model::names;
use crate::problem::{Files, MANIFEST, Problem, SCHEMA_FILE, schema};

const PREFIX: &str = ".gauntlet-import-";
const MAX_SLUG_LENGTH: usize = 64;

#[derive(Clone)]
pub struct NewFile {
    /// Within the problem's folder.
    pub path: String,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Text(String),
    /// The bytes of this file of the package.
    Copy(String),
}

impl NewFile {
    pub fn text(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), content: Content::Text(text.into()) }
    }

    pub fn copy(path: impl Into<String>, origin: &str) -> Self {
        Self { path: path.into(), content: Content::Copy(origin.into()) }
    }
}

pub struct Staging {
    folder: TempDir,
    workspace: PathBuf,
    problems: PathBuf,
    /// Imports take turns, so any other staging folder was left by a kill.
    _turn: Option<File>,
}

/// Where one problem is built, and where it is bound.
pub struct Place<'a> {
    pub workspace: &'a Path,
    pub slug: &'a str,
    draft: PathBuf,
    destination: PathBuf,
}

impl Staging {
    pub fn begin(root: &Path) -> Result<Self, Error> {
        let problems = root.join("problems");
        // A rename needs both ends on one disk, and a refusal must not leave even an empty `problems`.
        let home = if problems.is_dir() { &problems } else { root };
        let turn = File::open(root).ok().filter(|root| root.lock().is_ok());
        let entries = turn.iter().flat_map(|_| home.read_dir()).flatten().flatten();
        for abandoned in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
            // One that stays only wastes room.
            let _ = fs::remove_dir_all(abandoned.path());
        }
        let folder =
            tempfile::Builder::new().prefix(PREFIX).tempdir_in(home).map_err(|error| cannot_write(home, &error))?;
        Ok(Self { folder, workspace: root.into(), problems, _turn: turn })
    }

    pub fn scratch(&self) -> PathBuf {
        self.folder.path().join(".unpacked")
    }

    pub fn place<'a>(&'a self, slug: &'a str) -> Result<Place<'a>, Error> {
        let is_slug = slug.starts_with(|first: char| first.is_ascii_alphanumeric())
            && slug.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
        if !is_slug || slug.len() > MAX_SLUG_LENGTH {
            let rule = format!("Give --name up to {MAX_SLUG_LENGTH} letters, digits and hyphens");
            return Err(Error::Refused(format!("`{slug}` cannot name a problem. {rule}")));
        }
        // Submissions find their problem whatever the case and hyphens, so a near twin would take them too.
        let mut entries = self.problems.read_dir().into_iter().flatten().flatten();
        if let Some(twin) = entries.find(|entry| names::fold(&entry.file_name().to_string_lossy()) == names::fold(slug))
        {
            return Err(Error::Exists(twin.path()));
        }
        let draft = self.folder.path().join(slug);
        // A refused package of the same name may have left one.
        let _ = fs::remove_dir_all(&draft);
        Ok(Place { workspace: &self.workspace, slug, draft, destination: self.problems.join(slug) })
    }
}

impl Place<'_> {
    pub fn fill(&self, package: &Package, files: impl IntoIterator<Item = NewFile>) -> Result<(), Error> {
        for NewFile { path, content } in files {
            let mut source: Box<dyn io::Read> = match content {
                Content::Text(text) => Box::new(io::Cursor::new(text)),
                Content::Copy(origin) => {
                    let opened = package.location(&origin).map_or(Err(io::ErrorKind::NotFound.into()), File::open);
                    Box::new(opened.map_err(|cause| refusal(&origin, cause, "Check that it can be read"))?)
                }
            };
            let target = self.draft.join(&path);
            let created = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(&target));
            created.and_then(|mut file| io::copy(&mut source, &mut file)).map_err(|error| match error.kind() {
                io::ErrorKind::AlreadyExists => refusal(&path, "two files would get this name", "Rename one"),
                _ => cannot_write(&target, &error),
            })?;
        }
        Ok(())
    }

    /// Writes `problem.toml`, and reads the problem back as any command would.
    pub fn load(&self, manifest: &str) -> Result<Arc<Problem>, Error> {
        write::replace(&self.draft.join(MANIFEST), manifest.as_bytes())?;
        Problem::try_from(self.files()).map(Arc::new).map_err(|faults| {
            Error::Refused(format!("the problem that it converts to is not valid. Correct the package:\n{faults}"))
        })
    }

    pub fn files(&self) -> Files {
        Files::in_folder(&self.draft)
    }

    /// Gives its path in the workspace.
    pub fn commit(self) -> Result<String, Error> {
        write::replace(&self.destination.with_file_name(SCHEMA_FILE), schema().as_bytes())?;
        // A rename never replaces a file, or a folder that holds any.
        match fs::rename(&self.draft, &self.destination) {
            Ok(()) => Ok(crate::disk::shown(&self.destination, self.workspace)),
            Err(_) if self.destination.exists() => Err(Error::Exists(self.destination)),
            Err(error) => Err(cannot_write(&self.destination, &error)),
        }
    }
}
