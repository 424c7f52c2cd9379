//! Finds the Cargo projects in a folder as `grade` does, so that `test` never gives another score.

use std::path::Path;

use anyhow::anyhow;

use super::Selection;
use crate::class::intake::projects::{Answer, Projects};
use crate::class::intake::{Scope, no_editable_file};
use crate::disk::shown;
use crate::model::report::Unmatched;
use crate::problem::Entry;
use crate::submission::{Candidate, Submission};
use crate::workspace::{Pairing, Workspace};

impl<'a> Selection<'a> {
    /// The folder's files were paired one by one. Those that make up a crate now give way to it.
    pub(super) fn gather_crates(
        &mut self,
        workspace: &'a Workspace,
        folder: &Path,
        problem: Option<&'a Entry>,
        owner: &str,
    ) -> anyhow::Result<()> {
        let is_doubtful = self.pairings.iter().any(|(_, pairing)| pairing.entry.is_cargo) || !self.unmatched.is_empty();
        if !(is_doubtful && folder.is_dir()) {
            return Ok(());
        }
        let (root, folder) = (workspace.root(), folder.canonicalize()?);
        let projects = Projects::in_folder(&folder, &Scope { workspace, problem, set: None });
        let Projects { mut found, mut refused, rest, unreadable } =
            projects.map_err(|cause| anyhow!("cannot judge {}: {cause}", shown(&folder, root)))?;
        // Archives are for `grade`.
        found.retain(|answer| root.join(&answer.path).is_file());
        refused.retain(|file| root.join(&file.path).symlink_metadata().is_ok());

        let is_free = |path: &str| rest.iter().chain(unreadable.iter().map(|file| &file.path)).any(|own| own == path);
        let stays = |path: &str| is_free(path) || !root.join(path).starts_with(&folder);
        let mut settled = found.iter().map(|answer| &answer.path).chain(refused.iter().map(|file| &file.path));
        let is_settled = |folder: &str| settled.clone().any(|path| Path::new(path).starts_with(folder));
        self.unmatched.retain(|file| stays(&file.path) || root.join(&file.path).is_dir() && !is_settled(&file.path));
        self.pairings.retain(|(file, _)| stays(&shown(file, root)));
        if settled.next().is_some() {
            let is_stray = |(file, pairing): &mut (std::path::PathBuf, Pairing)| {
                file.starts_with(&folder) && pairing.entry.project().is_some()
            };
            for (file, Pairing { entry, .. }) in self.pairings.extract_if(.., is_stray) {
                let reason = entry.project().map(|project| no_editable_file(entry.slug(), project));
                self.unmatched.extend(reason.map(|reason| Unmatched { path: shown(&file, root), reason }));
            }
        }
        self.unmatched.extend(refused);
        for Answer { entry, files, path } in found {
            let (file, inside) = (root.join(path), shown(&root.join(&files.main.path), &folder));
            // A folder that is itself the crate names no author.
            let is_whole = entry.project().and_then(|project| project.root_of(&inside)).is_some_and(str::is_empty);
            let author = Candidate::new(file.clone(), root, if is_whole { &file } else { &folder }, owner).author;
            let submission = Submission { author, files, answers_several: false };
            self.pairings.push((file, Pairing { entry, submission }));
        }
        self.pairings.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(())
    }
}
