//! The files of a package, by their path within it.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::allowance::{Allowance, check_depth, is_ignored};
use super::error::{Error, refusal};
use super::omissions::Omissions;
use crate::disk::shown;
use crate::disk::text::{self, Legacy};
use crate::model::limits::MIB;

/// For settings, statements and programs.
const MAX_TEXT_BYTES: u64 = 4 * MIB;
const MISNAMED: &str = "a name with such characters is ignored";

#[derive(Default)]
pub struct Package {
    files: BTreeMap<String, PathBuf>,
    /// Such as links that lead outside, each with its cause. One is a fault only where it is needed.
    unusable: BTreeMap<String, String>,
    misnamed: Vec<String>,
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Whether `path` is `folder`, or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    Path::new(path).starts_with(folder)
}

impl Package {
    /// `root` has no link in its own path.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let (mut package, mut allowance) = (Self::default(), Allowance::default());
        let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name();
        let mut entries = walk.into_iter().filter_entry(|entry| !is_ignored(entry.file_name()) && !is_cache(entry));
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.path().and_then(Path::file_name).is_some_and(is_ignored) => continue,
                Err(error) => {
                    let cause = error.io_error().map(|cause| format!("it cannot be read ({cause})"));
                    let path = shown(error.path().unwrap_or(root), root);
                    allowance.count(&path, 0)?;
                    package.unusable.insert(path, cause.unwrap_or("it links to a folder that holds it".into()));
                    continue;
                }
            };
            let (path, kind) = (shown(entry.path(), root), entry.file_type());
            check_depth(&path, entry.depth())?;
            allowance.count(&path, 0)?;
            let name = entry.file_name().to_str();
            if name.is_none_or(|name| name.contains(|letter: char| letter == '\\' || letter.is_control())) {
                package.misnamed.push(path);
            } else if entry.path_is_symlink() && !entry.path().canonicalize().is_ok_and(|end| end.starts_with(root)) {
                package.unusable.insert(path, "it links to a place outside the package".into());
            } else if kind.is_dir() {
                continue;
            } else if kind.is_file() {
                allowance.add_bytes(&path, entry.metadata().map_or(0, |metadata| metadata.len()))?;
                package.files.insert(path, entry.into_path());
            } else {
                package.unusable.insert(path, "it is not a regular file".into());
            }
            if kind.is_dir() {
                entries.skip_current_dir();
            }
        }
        Ok(package)
    }

    /// Goes on as if these files were not there.
    pub fn ignore_names(&mut self, is_misnamed: impl Fn(&str) -> bool) {
        self.misnamed.extend(self.files.extract_if(.., |path, _| is_misnamed(path)).map(|(path, _)| path));
        self.unusable.retain(|path, _| !is_misnamed(path));
    }

    pub fn misnamed(&self) -> impl Iterator<Item = &str> {
        self.misnamed.iter().map(String::as_str)
    }

    /// Refuses the package if a file or folder cannot be read whole.
    pub fn require(&self, needed: &str) -> Result<(), Error> {
        self.require_among(needed, |_| true)
    }

    pub fn require_among(&self, needed: &str, matters: impl Fn(&str) -> bool) -> Result<(), Error> {
        let is_needed = |path: &str| is_within(needed, path) || is_within(path, needed) && matters(path);
        match self.unusable.iter().find(|(path, _)| is_needed(path)) {
            Some((path, cause)) => Err(refusal(path, cause, "Put a copy in its place, or remove it")),
            None => Ok(()),
        }
    }

    pub fn note_unread(&self, left_out: &mut Omissions) {
        self.misnamed.iter().for_each(|path| left_out.add_unless_covered(path, MISNAMED));
        self.unusable.iter().for_each(|(path, cause)| left_out.add_unless_covered(path, cause));
    }

    pub fn location(&self, path: &str) -> Option<&Path> {
        self.files.get(path).map(PathBuf::as_path)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// A folder without files counts as absent.
    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }

    /// Every file below a folder, in order. The package's own folder is `""`.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let prefix = prefix(folder);
        let onwards = self.files.range((Bound::Included(prefix.clone()), Bound::Unbounded));
        onwards.map(|(path, _)| path.as_str()).take_while(move |path| path.starts_with(&prefix))
    }

    /// The paths of the files and folders directly in a folder, in order.
    pub fn children(&self, folder: &str) -> Vec<&str> {
        let start = prefix(folder).len();
        let mut children: Vec<_> =
            self.under(folder).map(|path| path[start..].find('/').map_or(path, |end| &path[..start + end])).collect();
        children.sort_unstable();
        children.dedup();
        children
    }

    /// A program is one file, or a folder of them.
    pub fn program_files<'a>(&'a self, path: &'a str) -> Vec<&'a str> {
        if self.has(path) { vec![path] } else { self.under(path).collect() }
    }

    pub fn text(&self, path: &str) -> Result<String, Error> {
        self.text_as(path, Legacy::Windows1252)
    }

    pub fn text_as(&self, path: &str, legacy: Legacy) -> Result<String, Error> {
        self.decoded(path, legacy)?.ok_or_else(|| refusal(path, "there is no such file", "Add it"))
    }

    pub fn optional_text(&self, path: &str) -> Result<Option<String>, Error> {
        self.decoded(path, Legacy::Windows1252)
    }

    fn decoded(&self, path: &str, legacy: Legacy) -> Result<Option<String>, Error> {
        self.require(path)?;
        let text = self.location(path).map(|location| text::read(location, MAX_TEXT_BYTES, legacy));
        text.transpose().map_err(|cause| refusal(path, cause, "Correct that file"))
    }

    /// As a list shows it.
    pub fn shown(&self, path: &str) -> String {
        if self.has_folder(path) { format!("{path}/") } else { path.into() }
    }
}

fn prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

/// Such as Cargo's `target`.
fn is_cache(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists()
}
