//! Notices saved files by looking at them often.
//!
//! File events would be no quicker to a person, and they are lost on network drives, on WSL's mounts and when an
//! editor saves by renaming. Comparing contents cannot miss a save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::cases::CaseFile;
use super::project::{self, Folder};
use crate::disk::cache::Key;
use crate::disk::{is_litter, text};
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::problem::Entry;

/// What a solution is judged with.
pub struct Surroundings {
    problem_folder: PathBuf,
    /// The student's own, for a Cargo problem.
    project_folder: Option<PathBuf>,
}

impl Surroundings {
    pub fn of(file: &Path, entry: &Entry) -> Self {
        let folder = entry.project().and_then(|project| Folder::around(file, project));
        Self { problem_folder: entry.folder.clone(), project_folder: folder.map(|folder| folder.path) }
    }
}

struct Watched {
    surroundings: Surroundings,
    /// As it was when last reported.
    reported: Option<Key>,
    /// As it was at the last look.
    seen: Option<Key>,
}

#[derive(Default)]
pub struct Saves(BTreeMap<PathBuf, Watched>);

impl Saves {
    /// Starts to watch a solution, its cases and its problem. Returns false if it was watched already.
    pub fn add(&mut self, file: &Path, surroundings: Surroundings) -> bool {
        let is_new = !self.0.contains_key(file);
        let state = is_new.then(|| state(file, &surroundings)).flatten();
        self.0.entry(file.into()).or_insert_with(|| Watched { surroundings, reported: state, seen: state });
        is_new
    }

    /// The files that have changed and have then held still since the last look, so that half a save is not judged.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let changed = self.0.iter_mut().filter_map(|(file, watched)| {
            let now = state(file, &watched.surroundings);
            let is_settled = std::mem::replace(&mut watched.seen, now) == now && now.is_some();
            (is_settled && std::mem::replace(&mut watched.reported, now) != now).then(|| file.clone())
        });
        changed.collect()
    }
}

/// `None` while the file is away or empty, as it is in the middle of some saves.
fn state(file: &Path, Surroundings { problem_folder, project_folder }: &Surroundings) -> Option<Key> {
    let contents = match text::read_bytes(file, MAX_SOURCE_BYTES) {
        Ok(contents) => Some(contents).filter(|contents| !contents.is_empty()),
        // The run will say why it cannot be read.
        Err(_) => file.exists().then(Vec::new),
    }?;
    let problem_files = WalkDir::new(problem_folder).max_depth(2).sort_by_file_name().into_iter().flatten();
    let problem_files = problem_files.filter(|entry| !entry.file_type().is_dir() && !is_litter(entry.file_name()));
    let cases = CaseFile::beside(file, &problem_folder.file_name()?.to_string_lossy(), Path::new(""));
    let own = Key::new("save").with(contents).with_file(file).with_file(&cases.path);
    let project_files =
        project_folder.iter().flat_map(|own| project::files_in(own).chain(project::files_in(problem_folder)));
    let own = project_files.fold(own, |key, file| key.with_file(&file));
    Some(problem_files.fold(own, |key, entry| key.with_file(entry.path())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_save_is_not_judged_while_the_file_is_empty() {
        let (folder, mut saves) = (tempfile::tempdir().unwrap(), Saves::default());
        let file = folder.path().join("a.rs");
        saves.add(&file, Surroundings { problem_folder: folder.path().join("problem"), project_folder: None });
        for (text, reports) in [("", 0), ("fn a() {}", 1)] {
            std::fs::write(&file, text).unwrap();
            assert_eq!((0..3).flat_map(|_| saves.changed()).count(), reports);
        }
    }
}
