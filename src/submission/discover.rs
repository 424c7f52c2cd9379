//! Walks folders for source files, and works out whose they are.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Submission;
use crate::disk::text::{self, Legacy};
use crate::disk::{is_litter, shown};
use crate::model::interface::Source;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::report::Unmatched;

const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone)]
pub struct Candidate {
    pub author: String,
    pub file: PathBuf,
    /// The path in messages.
    pub shown: String,
}

impl Candidate {
    /// The author is the first folder under `submissions/` or under `base`; a file outside both has `owner`'s name.
    pub fn new(file: PathBuf, root: &Path, base: &Path, owner: &str) -> Self {
        let relative =
            file.strip_prefix(root.join("submissions")).or_else(|_| file.strip_prefix(base)).unwrap_or(Path::new(""));
        let folder = relative.parent().and_then(|folders| folders.iter().next());
        let author = folder.map_or(owner.into(), |folder| folder.to_string_lossy().into_owned());
        Self { author, shown: shown(&file, root), file }
    }

    pub fn unmatched(&self, reason: impl ToString) -> Unmatched {
        Unmatched { path: self.shown.clone(), reason: reason.to_string() }
    }

    pub fn read(&self) -> Result<Submission, Unmatched> {
        let text =
            text::read(&self.file, MAX_SOURCE_BYTES, Legacy::Windows1252).map_err(|error| self.unmatched(error))?;
        Ok(Submission { author: self.author.clone(), source: Source { path: self.shown.clone(), text } })
    }
}

#[derive(Debug, Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    pub unmatched: Vec<Unmatched>,
}

/// Every file under `folder` with the extension, in order of name. A file directly in it is named after its author.
pub fn discover(folder: &Path, extension: &str, root: &Path) -> Found {
    let is_build_output =
        |entry: &DirEntry| entry.file_name() == "target" && entry.path().with_file_name("Cargo.toml").exists();
    let walk = WalkDir::new(folder).sort_by_file_name().max_depth(MAX_DEPTH).into_iter();
    let mut found = Found::default();
    for entry in
        walk.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name()) && !is_build_output(entry))
    {
        let mut skip =
            |path: &Path, reason: String| found.unmatched.push(Unmatched { path: shown(path, root), reason });
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                skip(error.path().unwrap_or(folder), format!("it cannot be read: {error}"));
                continue;
            }
        };
        let (path, kind) = (entry.path(), entry.file_type());
        let is_source = path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension));
        if kind.is_symlink() && (is_source || path.is_dir()) {
            // A link could point at the reference, or at someone else's work.
            skip(path, "it is a link, and links are not followed; put the file itself here".into());
        } else if kind.is_dir() && entry.depth() == MAX_DEPTH {
            skip(path, format!("it lies deeper than the limit of {MAX_DEPTH} folders; move it up"));
        } else if entry.file_name().to_string_lossy().to_lowercase().ends_with(&format!(".{extension}.txt")) {
            // Some editors add the ending, and Windows hides it.
            skip(path, format!("its name ends in .txt; rename it to end in .{extension}"));
        } else if is_source && !kind.is_dir() {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            found.candidates.push(Candidate::new(path.into(), root, folder, &stem));
        }
    }
    found
}
