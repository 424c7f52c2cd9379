//! Which of the files that a student sent together are answers to Cargo problems.
//!
//! Folders that are laid out as crates are looked at first, then files that were sent without their `src/`. If
//! nothing says what any of them is for, they are taken for the assignment's only problem.

mod evidence;
mod sources;

use std::collections::{BTreeMap, BTreeSet};

pub use evidence::{CargoProblem, CargoProblems, no_editable_file};

use super::claims::{Basis, Claim, MOST_UNNAMED, not_assigned};
use super::layout::stem;
use super::tree::{OwnFile, Tree, is_in_tests, is_named_as_test, split_folder};
use crate::language::public_names;
use crate::model::project::{CARGO_MANIFEST, Project, package_name};
use evidence::Signs;

const WITH_THE_REST: &str = "it goes with the rest of its project";
const NOT_EDITABLE: &str = "it is not an editable file of its project, so the instructor's is used";

/// The index of the student's file that stands at each path from the crate's root.
pub type Editable = BTreeMap<String, usize>;

pub struct Crate<'a> {
    pub claim: Claim<'a>,
    pub files: Editable,
    /// The index of the one that stands for them all.
    pub main: usize,
    project: &'a Project,
}

pub enum Remark {
    Ignored(&'static str),
    Refused(String),
}

#[derive(Default)]
pub struct Found<'a> {
    pub crates: Vec<Crate<'a>>,
    /// For every file that is a crate's, and so answers no other kind of problem.
    pub remarks: BTreeMap<usize, Remark>,
}

struct Search<'s, 'a> {
    problems: &'s CargoProblems<'a>,
    files: &'s [OwnFile<'s>],
    tree: Tree<'s>,
    /// What each file makes public.
    public: Vec<Vec<String>>,
    /// The problem of whatever does not say what it is for.
    fallback: Option<&'s CargoProblem<'a>>,
    found: Found<'a>,
}

impl<'a> CargoProblems<'a> {
    /// A file that could not be read is among `files` too, with no text.
    pub fn find(&self, files: &[OwnFile]) -> Found<'a> {
        if self.all.is_empty() {
            return Found::default();
        }
        let public = |file: &OwnFile| if is_rust(file) { public_names(&file.source.text) } else { Vec::new() };
        let (tree, public) = (Tree::new(files), files.iter().map(public).collect());
        let mut search = Search { problems: self, files, tree, public, fallback: None, found: Found::default() };
        search.take_folders();
        search.take_loose_files();
        search.fallback = self.only().filter(|_| search.found.crates.is_empty());
        if search.fallback.is_some() {
            search.take_folders();
            if search.found.crates.is_empty() && search.loose_files().len() <= MOST_UNNAMED {
                search.take_loose_files();
            }
        }
        search.refuse_empty_projects();
        search.found
    }
}

fn is_rust(file: &OwnFile) -> bool {
    file.origin.own_path.ends_with(".rs")
}

type Offer<'s, 'a> = (&'s CargoProblem<'a>, Editable);

impl<'s, 'a> Search<'s, 'a> {
    fn is_free(&self, index: usize) -> bool {
        !self.found.remarks.contains_key(&index)
    }

    fn take_folders(&mut self) {
        // For each crate's root, the problems that expect a file which it has.
        let mut roots = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (index, file) in self.files.iter().enumerate().filter(|(index, _)| self.is_free(*index)) {
            for problem in &self.problems.all {
                if let Some(root) = problem.project.root_of(&file.origin.own_path) {
                    roots.entry(root).or_default().entry(problem.entry.slug()).or_insert((problem, index));
                }
            }
        }
        // A folder comes before those in it, so what is in its `target/` is no longer free.
        for (root, problems) in roots {
            let problems: Vec<_> = problems.into_values().filter(|(_, index)| self.is_free(*index)).collect();
            let Some((_, first)) = problems.first() else { continue };
            let offers =
                problems.iter().map(|(problem, index)| (*problem, self.under(root, problem, *index))).collect();
            let taken = self.take(&self.folder_label(root, *first), root, offers);
            if let Some(problem) = taken.first() {
                self.pass_over_the_rest(root, problem, &taken);
            }
        }
    }

    /// The problem's editable files in the crate at `root`, of which the one at `index` is expected.
    fn under(&self, root: &str, problem: &CargoProblem, index: usize) -> Editable {
        let (project, mut files) = (problem.project, Editable::new());
        let mut miscased = Editable::new();
        for (path, at) in self.tree.below(root) {
            let expected = project.expected_files.iter().find(|name| name.eq_ignore_ascii_case(&path[root.len()..]));
            miscased.extend(expected.map(|name| (name.clone(), at)));
            if expected.is_some() || !self.is_stray(root, at) {
                files.extend(project.name_of(path, &self.files[index].origin.own_path).map(|name| (name, at)));
            }
        }
        // On macOS and Windows, `mod shed` finds `Shed.rs`.
        miscased.into_iter().chain(files).collect()
    }

    /// Whether a file is named after a problem of another kind, and nothing else in the crate names it.
    fn is_stray(&self, root: &str, index: usize) -> bool {
        let name = self.files[index].name();
        let is_cargo = |slug: &str| self.problems.all.iter().any(|problem| problem.entry.slug() == slug);
        let names_it = |(_, other): (&str, usize)| other != index && self.files[other].source.text.contains(stem(name));
        self.problems.workspace.languages().of(name).is_some()
            && self.problems.named(name).is_some_and(|slug| !is_cargo(slug))
            && !self.tree.below(root).any(names_it)
    }

    /// A path that names the folder as a file would be named. The file at `index` lies in it.
    fn folder_label(&self, folder: &str, index: usize) -> String {
        let parts = self.files[index].origin.own_name.split('/').take(folder.matches('/').count());
        parts.collect::<Vec<_>>().join("/") + ".rs"
    }

    /// Source that lies beside `src/` may answer another problem, so it is left alone.
    fn pass_over_the_rest(&mut self, root: &str, first: &CargoProblem, taken: &[&CargoProblem]) {
        let holds_another_crate = |name: &str| name.contains("/src/") && !name.starts_with("target/");
        for (path, index) in self.tree.below(root) {
            let name = &path[root.len()..];
            let is_given = taken.iter().map(|problem| problem.project).any(|project| {
                project.open.contains_key(name) || project.hidden.contains_key(name) || project.is_test_file(name)
            });
            let is_source = self.problems.workspace.languages().of(name).is_some();
            let remark = if is_given || name.starts_with("target/") || is_in_tests(name) {
                Remark::Ignored(NOT_EDITABLE)
            } else if holds_another_crate(name) || name.ends_with(CARGO_MANIFEST) {
                continue;
            } else if !is_source {
                Remark::Ignored(NOT_EDITABLE)
            } else if name.starts_with("src/") && !self.is_stray(root, index) {
                Remark::Refused(no_editable_file(first.entry.slug(), first.project))
            } else {
                continue;
            };
            self.found.remarks.entry(index).or_insert(remark);
        }
    }

    /// Those that may stand for `src/lib.rs` come first, since they take the others with them.
    fn loose_files(&self) -> Vec<usize> {
        let is_test = |name: &str| is_in_tests(name) || is_named_as_test(name) && self.problems.named(name).is_none();
        let is_loose = |index: &usize| {
            let file = &self.files[*index];
            self.is_free(*index) && is_rust(file) && !is_test(&file.origin.own_name)
        };
        let projects = || self.problems.all.iter().map(|problem| problem.project);
        let mut loose: Vec<_> = (0..self.files.len()).filter(is_loose).collect();
        loose.sort_by_cached_key(|index| {
            let name = self.files[*index].name();
            let is_main = projects().any(|project| split_folder(project.main_file()).1 == name);
            let is_expected = projects().any(|project| project.expected_as(name).is_some());
            (!is_main, self.problems.named(name).is_none(), !is_expected)
        });
        loose
    }

    fn take_loose_files(&mut self) {
        for index in self.loose_files() {
            if self.is_free(index) {
                let (origin, helpers) = (self.files[index].origin, self.tree.helpers_of(index));
                let offer = |problem: &'s CargoProblem<'a>| {
                    let project = problem.project;
                    let own = project.place_of_loose(self.files[index].name());
                    let beside = |name: &str| format!("{}{name}", split_folder(own).0);
                    let mut files = self.siblings(problem, index);
                    files.extend(helpers.iter().map(|(at, helper)| (beside(&helper.path), *at)));
                    files.insert(own.into(), index);
                    files.retain(|name, _| project.is_editable(name));
                    (problem, files)
                };
                let offers = self.problems.all.iter().map(offer).collect();
                self.take(&origin.own_name, split_folder(&origin.own_path).0, offers);
            }
        }
    }

    /// The expected files beside a loose one, if its own name says that it is one of them.
    fn siblings(&self, problem: &CargoProblem, index: usize) -> Editable {
        let (project, file) = (problem.project, &self.files[index]);
        let is_named = || self.problems.named(file.name()).is_some_and(|slug| slug == problem.entry.slug());
        if project.expected_files.len() < 2 || project.expected_as(file.name()).is_none() && !is_named() {
            return Editable::new();
        }
        let find = |name: &str| self.tree.find(&format!("{}{name}", split_folder(&file.origin.own_path).0));
        let others = project.expected_files.iter().skip(1);
        let distinct = others.filter(|name| project.expected_as(name) == Some(name.as_str()));
        distinct.filter_map(|name| Some((name.clone(), find(split_folder(name).1)?))).collect()
    }

    /// Takes the offers that there is evidence for, and gives their problems.
    fn take(&mut self, label: &str, folder: &str, offers: Vec<Offer<'s, 'a>>) -> Vec<&'s CargoProblem<'a>> {
        let (named, package) = (self.problems.named(label), self.package_in(folder));
        let signs = |(problem, files): &Offer| {
            let public: BTreeSet<_> = files.values().flat_map(|index| &self.public[*index]).collect();
            let sources = files.values().map(|index| self.files[*index]);
            Signs {
                is_named: named == Some(problem.entry.slug()),
                has_package: package.as_deref().is_some_and(|package| problem.has_package(package)),
                has_code: self.problems.has_code(problem, &public, sources),
                is_fallback: self.fallback.is_some_and(|only| only.entry.slug() == problem.entry.slug()),
            }
        };
        let chosen = self.problems.choose(&offers.iter().map(signs).collect::<Vec<_>>(), named.is_some());
        let mut offers: Vec<_> = offers.into_iter().zip(chosen).filter(|(_, is_chosen)| *is_chosen).collect();
        // One crate may hold a whole term's work.
        if offers.iter().any(|((problem, _), _)| self.problems.is_graded(problem)) {
            offers.retain(|((problem, _), _)| self.problems.is_graded(problem));
        }
        offers.into_iter().filter_map(|(offer, _)| self.record(offer)).collect()
    }

    fn record(&mut self, (problem, files): Offer<'s, 'a>) -> Option<&'s CargoProblem<'a>> {
        let (entry, project) = (problem.entry, problem.project);
        let main = *project.expected_files.iter().find_map(|name| files.get(name))?;
        self.found.remarks.extend(files.values().map(|index| (*index, Remark::Ignored(WITH_THE_REST))));
        if self.problems.is_graded(problem) {
            let basis = if self.fallback.is_some() { Basis::OnlyProblem } else { Basis::Own };
            self.found.crates.push(Crate { claim: Claim { entry, basis }, files, main, project });
        } else {
            self.found.remarks.insert(main, Remark::Refused(not_assigned(entry)));
        }
        Some(problem)
    }

    fn package_in(&self, folder: &str) -> Option<String> {
        package_name(&self.files[self.tree.find(&format!("{folder}{CARGO_MANIFEST}"))?].source.text)
    }

    /// A project of which only the manifest and the tests were sent must not pass for work that was never handed in.
    fn refuse_empty_projects(&mut self) {
        for (index, file) in self.files.iter().enumerate().filter(|(_, file)| file.name() == CARGO_MANIFEST) {
            let folder = split_folder(&file.origin.own_path).0;
            let (named, package) = (self.problems.named(&self.folder_label(folder, index)), self.package_in(folder));
            let is_meant = |problem: &&CargoProblem| {
                named == Some(problem.entry.slug()) || package.as_ref().is_some_and(|name| problem.has_package(name))
            };
            let meant = self.problems.all.iter().find(is_meant).or(self.fallback);
            let meant = meant.filter(|problem| self.problems.is_graded(problem));
            if let Some(problem) = meant.filter(|_| self.tree.below(folder).all(|(_, index)| self.is_free(index))) {
                let reason = no_editable_file(problem.entry.slug(), problem.project);
                self.found.remarks.insert(index, Remark::Refused(reason));
                self.pass_over_the_rest(folder, problem, &[problem]);
            }
        }
    }
}
