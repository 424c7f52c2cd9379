//! The arguments that say what to read, which `grade` and `similar` share.

use std::path::{Path, PathBuf};

use crate::class::assignment::Counts;
use crate::class::intake::{Intake, Request, Scope};
use crate::cli::Context;
use crate::cli::args::Format;
use crate::problem::Entry;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Download {
    /// A folder per student, or a course site's zip or tar.gz [default: submissions/]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take every file as an answer to this problem
    #[arg(long)]
    pub problem: Option<String>,
}

impl Download {
    /// `set` has the only problems that are graded.
    pub fn request<'a>(
        &self,
        context: &Context,
        workspace: &'a Workspace,
        set: Option<Vec<&'a Entry>>,
    ) -> anyhow::Result<Request<'a>> {
        let owner = context.student(workspace)?.name;
        let problem = self.problem.as_deref().map(|name| workspace.catalog().find(name)).transpose()?;
        let sole_author = (context.shared.format == Format::Gradescope).then(|| owner.clone());
        Ok(Request { scope: Scope { workspace, problem, set }, sole_author, owner, counts: Counts::Last })
    }

    pub fn read<'a>(&self, request: &Request<'a>) -> anyhow::Result<Intake<'a>> {
        Ok(Intake::read(&self.paths, request)?)
    }

    /// The path that holds `other`, which need not exist yet.
    pub fn holding(&self, other: &Path) -> Option<&PathBuf> {
        let nearest = std::path::absolute(other).ok()?.ancestors().find_map(|folder| folder.canonicalize().ok())?;
        self.paths.iter().find(|path| path.canonicalize().is_ok_and(|path| nearest.starts_with(path)))
    }
}
