//! Which files `test` means by its arguments.

use std::path::{Path, PathBuf};

use anyhow::bail;

use super::Context;
use crate::model::names::fold;
use crate::model::report::Unmatched;
use crate::practice::project::Folder;
use crate::problem::Entry;
use crate::submission::Candidate;
use crate::workspace::{Pairing, Workspace};

#[derive(Default)]
pub struct Selection<'a> {
    pub pairings: Vec<(PathBuf, Pairing<'a>)>,
    pub unmatched: Vec<Unmatched>,
    /// The user has no files, so the samples stand in.
    pub is_samples: bool,
}

impl<'a> Selection<'a> {
    /// Each target is a file, a folder or a problem. With none, all of the user's files are meant.
    pub fn new(
        context: &Context,
        workspace: &'a Workspace,
        targets: &[String],
        problem: Option<&str>,
    ) -> anyhow::Result<Self> {
        let forced = problem.map(|name| workspace.catalog().find(name)).transpose()?;
        let mut selection = Self::default();
        if targets.is_empty() {
            selection.add_own(context, workspace, forced)?;
        }
        for target in targets {
            let path = Path::new(target);
            let is_problem_folder =
                path.join(crate::problem::MANIFEST).exists() || target.ends_with(crate::problem::MANIFEST);
            if is_problem_folder || !(path.exists() || target.contains('/') || path.extension().is_some()) {
                selection.add_own(context, workspace, Some(workspace.catalog().find(target)?))?;
                continue;
            }
            if path.is_file() && is_archive(path) {
                bail!(
                    "{target} is an archive, and `test` takes source files. Unpack it, or grade a course site's \
                     download with `{} grade {}`",
                    context.program(),
                    context.path_word(path)
                );
            }
            let whole = workspace.project_around(path);
            let mut found = workspace.find(whole.as_deref().unwrap_or(path), &context.student(workspace)?.name)?;
            let paths = found.candidates.iter().map(|candidate| candidate.shown.as_str());
            if let Some(main) = forced.and_then(|entry| entry.project()?.main_among(paths)).map(str::to_owned) {
                found.candidates.retain(|candidate| candidate.shown == main);
            }
            if found.candidates.is_empty() && found.unmatched.is_empty() {
                bail!("there is no .rs file in {target}");
            }
            selection.unmatched.extend(found.unmatched);
            found.candidates.iter().for_each(|candidate| selection.add(workspace, candidate, forced));
        }
        selection.forget_helpers();
        Ok(selection)
    }

    pub fn of_file(
        context: &Context,
        workspace: &'a Workspace,
        file: &Path,
        problem: Option<&str>,
    ) -> anyhow::Result<Self> {
        Self::new(context, workspace, &[file.to_string_lossy().into_owned()], problem)
    }

    /// The file, or the project, that was saved last.
    pub fn latest(&self) -> Option<&(PathBuf, Pairing<'a>)> {
        self.pairings.iter().max_by_key(|(main, pairing)| {
            let folder = pairing.entry.project().and_then(|project| Folder::around(main, project));
            let others = folder.iter().flat_map(Folder::own_files).map(|(_, file)| file);
            others.chain([main.clone()]).filter_map(|file| file.metadata().ok()?.modified().ok()).max()
        })
    }

    /// A file that a solution is built with answers no problem, and need not.
    fn forget_helpers(&mut self) {
        let helpers: Vec<_> = self.pairings.iter().flat_map(|(_, pairing)| &pairing.submission.files.others).collect();
        self.unmatched.retain(|file| helpers.iter().all(|helper| helper.path != file.path));
    }

    fn add(&mut self, workspace: &'a Workspace, candidate: &Candidate, forced: Option<&'a Entry>) {
        match workspace.pair(candidate, forced) {
            Ok(_) if self.pairings.iter().any(|(file, _)| *file == candidate.file) => {}
            Ok(pairing) => self.pairings.push((candidate.file.clone(), pairing)),
            Err(unmatched) => self.unmatched.push(unmatched),
        }
    }

    /// The author's files. When the author is only a guess and has none, anyone's will do; the samples', only if there are no others.
    fn add_own(
        &mut self,
        context: &Context,
        workspace: &'a Workspace,
        problem: Option<&'a Entry>,
    ) -> anyhow::Result<()> {
        let (student, candidates) = (context.student(workspace)?, workspace.submissions().candidates);
        let (author, is_own) =
            (&student.name, student.among(candidates.iter().map(|candidate| candidate.author.as_str())));
        let has_own = !student.is_guess || candidates.iter().any(|candidate| is_own(&candidate.author));
        let is_within = |name: &str| !has_own || is_own(name);
        let mut own = Self::default();
        candidates
            .iter()
            .filter(|candidate| is_within(&candidate.author))
            .for_each(|candidate| own.add(workspace, candidate, None));
        own.forget_helpers();
        if let Some(problem) = problem {
            own.pairings.retain(|(_, pairing)| pairing.entry.slug() == problem.slug());
            own.unmatched.retain(|file| fold(&file.path).contains(&fold(problem.slug())));
        }
        if !(own.pairings.is_empty() && own.unmatched.is_empty()) {
            self.is_samples = !has_own;
            self.pairings.extend(own.pairings);
            self.unmatched.extend(own.unmatched);
            return Ok(());
        }
        match problem.map(Entry::slug) {
            Some(slug) => bail!("{author} has no solution to {slug} yet. Begin one with `gauntlet start {slug}`"),
            None => bail!(
                "{author} has no solutions under submissions/ yet. `gauntlet next` suggests a problem, and `gauntlet start PROBLEM` begins it"
            ),
        }
    }
}

fn is_archive(path: &Path) -> bool {
    let endings = ["zip", "tar", "tgz", "gz", "bz2", "xz", "zst", "7z", "rar"];
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}
