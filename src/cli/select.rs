//! Which files `test` means by its arguments.

use std::path::{Path, PathBuf};

use anyhow::bail;

use super::Context;
use crate::model::report::Unmatched;
use crate::problem::Entry;
use crate::submission::Candidate;
use crate::workspace::{Assignment, Workspace};

const SAMPLE_PREFIX: &str = "sample-";

#[derive(Default)]
pub struct Selection<'a> {
    pub assignments: Vec<(PathBuf, Assignment<'a>)>,
    pub unmatched: Vec<Unmatched>,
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
            let found = workspace.find(path, &context.author())?;
            if found.candidates.is_empty() && found.unmatched.is_empty() {
                bail!("there is no .rs file in {target}");
            }
            selection.unmatched.extend(found.unmatched);
            found.candidates.iter().for_each(|candidate| selection.add(workspace, candidate, forced));
        }
        Ok(selection)
    }

    fn add(&mut self, workspace: &'a Workspace, candidate: &Candidate, forced: Option<&'a Entry>) {
        match workspace.assign(candidate, forced) {
            Ok(_) if self.assignments.iter().any(|(file, _)| *file == candidate.file) => {}
            Ok(assignment) => self.assignments.push((candidate.file.clone(), assignment)),
            Err(unmatched) => self.unmatched.push(unmatched),
        }
    }

    /// The author's files. When the author is only a guess and has none, anyone's will do, the samples last.
    fn add_own(
        &mut self,
        context: &Context,
        workspace: &'a Workspace,
        problem: Option<&'a Entry>,
    ) -> anyhow::Result<()> {
        let (author, candidates) = (context.author(), workspace.submissions().candidates);
        let is_known = context.shared.author.is_some() || candidates.iter().any(|candidate| candidate.author == author);
        let circles: [&dyn Fn(&str) -> bool; 3] =
            [&|name| name == author, &|name| !name.starts_with(SAMPLE_PREFIX), &|_| true];
        for is_within in circles.into_iter().take(if is_known { 1 } else { 3 }) {
            let mut own = Self::default();
            candidates
                .iter()
                .filter(|candidate| is_within(&candidate.author))
                .for_each(|candidate| own.add(workspace, candidate, None));
            if let Some(problem) = problem {
                own.assignments.retain(|(_, assignment)| assignment.entry.slug() == problem.slug());
                own.unmatched.retain(|file| {
                    crate::model::names::fold(&file.path).contains(&crate::model::names::fold(problem.slug()))
                });
            }
            if !(own.assignments.is_empty() && own.unmatched.is_empty()) {
                self.assignments.extend(own.assignments);
                self.unmatched.extend(own.unmatched);
                return Ok(());
            }
        }
        match problem.map(Entry::slug) {
            Some(slug) => bail!("{author} has no solution to {slug} yet. Begin one with `gauntlet start {slug}`"),
            None => bail!(
                "{author} has no solutions under submissions/ yet. Choose from `gauntlet list`, then `gauntlet start PROBLEM`"
            ),
        }
    }
}
