//! Which files `test` means by its arguments.

mod crates;

use std::collections::BTreeSet;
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
            let (whole, owner) = (workspace.project_around(path), context.student(workspace)?.name);
            let path = whole.as_deref().unwrap_or(path);
            let found = workspace.find(path, &owner)?;
            if found.candidates.is_empty() && found.unmatched.is_empty() {
                bail!("there is no .rs file in {target}");
            }
            let mut part = Self { unmatched: found.unmatched, ..Self::default() };
            found.candidates.iter().for_each(|candidate| part.add(workspace, candidate, forced));
            part.gather_crates(workspace, path, forced, &owner)?;
            selection.extend(part);
        }
        selection.forget_helpers();
        Ok(selection)
    }

    /// One of the files that `targets` gave, read afresh.
    pub fn of_file(
        context: &Context,
        workspace: &'a Workspace,
        file: &Path,
        targets: &[String],
        problem: Option<&str>,
    ) -> anyhow::Result<Self> {
        let alone = Self::new(context, workspace, &[file.to_string_lossy().into_owned()], problem)?;
        if alone.pairings.iter().any(|(_, pairing)| !pairing.entry.is_cargo) {
            return Ok(alone);
        }
        // Only its folder says which files go with a crate's main one.
        let mut pairings = Self::new(context, workspace, targets, problem).unwrap_or_default().pairings;
        pairings.retain(|(main, _)| main == file);
        Ok(if pairings.is_empty() { alone } else { Self { pairings, ..Self::default() } })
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

    fn extend(&mut self, mut more: Self) {
        let is_new = |(file, pairing): &(PathBuf, Pairing)| {
            self.pairings.iter().all(|(own, known)| own != file || known.entry.slug() != pairing.entry.slug())
        };
        more.pairings.retain(is_new);
        self.pairings.extend(more.pairings);
        self.unmatched.extend(more.unmatched);
    }

    fn add(&mut self, workspace: &'a Workspace, candidate: &Candidate, forced: Option<&'a Entry>) {
        match workspace.pair(candidate, forced) {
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
        let (mut own, mut authors) = (Self::default(), BTreeSet::new());
        for candidate in candidates.iter().filter(|candidate| is_within(&candidate.author)) {
            own.add(workspace, candidate, None);
            authors.insert(&candidate.author);
        }
        for author in authors {
            own.gather_crates(workspace, &workspace.submissions_folder().join(author), None, author)?;
        }
        own.forget_helpers();
        if let Some(problem) = problem {
            own.pairings.retain(|(_, pairing)| pairing.entry.slug() == problem.slug());
            own.unmatched.retain(|file| fold(&file.path).contains(&fold(problem.slug())));
        }
        if !(own.pairings.is_empty() && own.unmatched.is_empty()) {
            self.is_samples = !has_own;
            self.extend(own);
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
