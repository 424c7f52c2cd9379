//! What says that a crate answers a Cargo problem: its folder's name, its package's name, or what it makes public.

use std::collections::BTreeSet;

use crate::class::intake::claims::Scope;
use crate::class::intake::tree::OwnFile;
use crate::model::interface::Clues;
use crate::model::names::{fold, quoted};
use crate::model::project::Project;
use crate::problem::Entry;
use crate::submission::match_problem;
use crate::workspace::Workspace;

pub struct CargoProblem<'a> {
    pub entry: &'a Entry,
    pub project: &'a Project,
}

impl<'a> CargoProblem<'a> {
    fn of(entry: &'a Entry) -> Option<Self> {
        Some(Self { entry, project: entry.project()? })
    }

    pub(super) fn has_package(&self, name: &str) -> bool {
        self.project.has_package(name) || fold(self.entry.slug()) == fold(name)
    }
}

/// Those that a student's files may answer.
pub struct CargoProblems<'a> {
    pub all: Vec<CargoProblem<'a>>,
    pub workspace: &'a Workspace,
    /// The slugs of the only problems that are graded, of any kind.
    set: Option<Vec<&'a str>>,
    /// The user has said which problem all files answer.
    is_told: bool,
}

/// The evidence that some files answer one problem.
pub(super) struct Signs {
    pub is_named: bool,
    pub has_package: bool,
    pub has_code: bool,
    pub is_fallback: bool,
}

impl<'a> CargoProblems<'a> {
    pub fn of(scope: &Scope<'a>) -> Self {
        let entries = scope.problem.map_or(scope.workspace.catalog().entries(), std::slice::from_ref);
        Self {
            all: entries.iter().filter_map(CargoProblem::of).collect(),
            workspace: scope.workspace,
            set: scope.set.as_ref().map(|set| set.iter().map(|entry| entry.slug()).collect()),
            is_told: scope.problem.is_some(),
        }
    }

    pub fn is_graded(&self, problem: &CargoProblem) -> bool {
        self.set.as_ref().is_none_or(|set| set.contains(&problem.entry.slug()))
    }

    /// Whether a file at this path may be an editable one.
    pub fn may_take(&self, path: &str) -> bool {
        let endings = || [path].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
        let mut graded = self.all.iter().filter(|problem| self.is_graded(problem));
        graded.any(|problem| endings().any(|name| problem.project.is_editable(name)))
    }

    /// The one problem that is graded, if that is a Cargo problem.
    pub(super) fn only(&self) -> Option<&CargoProblem<'a>> {
        let count = self.set.as_ref().map_or(self.workspace.catalog().entries().len(), Vec::len);
        self.all.iter().find(|problem| self.is_graded(problem)).filter(|_| self.is_told || count == 1)
    }

    /// The slug of the problem, of any kind, that a path names.
    pub(super) fn named(&self, path: &str) -> Option<&'a str> {
        let entries = self.workspace.catalog().entries();
        let identities: Vec<_> = entries.iter().map(|entry| &entry.identity).collect();
        Some(entries[match_problem(&Clues::default(), path, &identities).ok()?].slug())
    }

    /// Whether the files have most of the problem's public names, and more of them than of other problems' functions.
    pub(super) fn has_code<'f>(
        &self,
        problem: &CargoProblem,
        public: &BTreeSet<&String>,
        files: impl Iterator<Item = OwnFile<'f>>,
    ) -> bool {
        let wanted = &problem.project.public_names;
        let shared = wanted.iter().filter(|name| public.contains(name)).count();
        let rivals = files.map(|file| self.workspace.problems_of(&file.source.text, file.name()).1.len());
        2 * shared > wanted.len() && shared > rivals.sum()
    }

    /// Which problems the files are taken for. The weaker evidence is asked only when there is none stronger.
    pub(super) fn choose(&self, signs: &[Signs], names_a_problem: bool) -> Vec<bool> {
        let may_guess = !names_a_problem || self.is_told;
        let evidence: [&dyn Fn(&Signs) -> bool; 3] =
            [&|signs| signs.is_named || signs.has_package && signs.has_code, &|signs| signs.has_package, &|signs| {
                may_guess && (signs.has_code || signs.is_fallback)
            }];
        let strongest = evidence.into_iter().find(|supports| signs.iter().any(supports));
        signs.iter().map(|signs| strongest.is_some_and(|supports| supports(signs))).collect()
    }
}

pub fn no_editable_file(slug: &str, project: &Project) -> String {
    let patterns: Vec<_> = project.editable.iter().map(|pattern| pattern.as_str()).collect();
    format!("{slug} takes only its editable files ({}), such as {}", quoted(&patterns), project.main_file())
}
