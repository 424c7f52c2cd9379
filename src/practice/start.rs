//! Gives a student the file to work in.

use std::path::PathBuf;

use crate::disk::write::{self, WriteError};
use crate::judge;
use crate::language;
use crate::problem::Problem;
use crate::workspace::Workspace;

/// The author's file for a problem: the one with the usual name, else the latest that answers it, else the usual name.
pub fn solution_file(workspace: &Workspace, author: &str, slug: &str) -> PathBuf {
    let folder = workspace.submissions_folder().join(author);
    let usual = folder.join(format!("{slug}.{}", language::EXTENSION));
    if usual.symlink_metadata().is_ok() {
        return usual;
    }
    let candidates = workspace.find(&folder, author).unwrap_or_default().candidates.into_iter();
    let answering = candidates
        .filter(|candidate| workspace.assign(candidate, None).is_ok_and(|assigned| assigned.entry.slug() == slug));
    answering
        .map(|candidate| candidate.file)
        .max_by_key(|file| file.metadata().and_then(|file| file.modified()).ok())
        .unwrap_or(usual)
}

/// Returns the file, and whether it is new. Existing work is never replaced.
pub fn start(workspace: &Workspace, author: &str, problem: &Problem) -> Result<(PathBuf, bool), WriteError> {
    let file = solution_file(workspace, author, &problem.slug);
    let is_new = write::create(&file, language::for_editor(&judge::starter(problem)).as_bytes())?;
    Ok((file, is_new))
}
