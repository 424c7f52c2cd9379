//! Which of the files that a student sent together answer which problem, and which only go with an answer.

use std::collections::{BTreeMap, BTreeSet};

use super::crates::no_editable_file;
use super::tree::{OwnFile, Tree, is_in_tests, is_named_as_test};
use crate::model::interface::Source;
use crate::problem::Entry;
use crate::submission::{defines, has_main, is_header, is_named_for};
use crate::workspace::Workspace;

/// Among more unnamed files than this, the assignment's one problem does not say which is the answer.
pub const MOST_UNNAMED: usize = 10;

/// What is graded.
pub struct Scope<'a> {
    pub workspace: &'a Workspace,
    /// Every file answers this problem.
    pub problem: Option<&'a Entry>,
    /// Only these problems are graded.
    pub set: Option<Vec<&'a Entry>>,
}

pub struct Placing<'a> {
    pub fate: Fate<'a>,
    /// Every problem for which the file holds an answer, graded or not.
    pub answered: Vec<&'a Entry>,
}

pub enum Fate<'a> {
    /// The helpers' paths start at the file's folder.
    Graded {
        claims: Vec<Claim<'a>>,
        helpers: Vec<Source>,
    },
    Ignored(&'static str),
    Refused(String),
}

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub entry: &'a Entry,
    pub basis: Basis,
}

/// Why a file is graded for a problem.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// Its name or its code says that this is what it is for.
    Own,
    /// It is another problem's, and has this one's function as well.
    Also,
    /// Nothing says what it is for, and the assignment has only this problem.
    OnlyProblem,
}

/// Of a student's files for one problem, only those of the highest role are graded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Helper,
    Test,
    /// It lacks the problem's function, like the `main.rs` beside a `lib.rs`.
    Bystander,
    Answer,
}

impl Role {
    fn reason(self) -> &'static str {
        match self {
            Self::Helper => "it is a helper, which is built with the solution that names it",
            Self::Test => "it is the student's own test",
            Self::Bystander | Self::Answer => "it lacks the problem's function, which another file has",
        }
    }
}

fn is_program(entry: &Entry) -> bool {
    entry.identity.definitions.is_empty()
}

pub fn not_assigned(entry: &Entry) -> String {
    format!("it answers {}, which is not part of this assignment", entry.slug())
}

/// A problem may itself be called `primality-test`.
fn is_test(name: &str, entry: Option<&Entry>) -> bool {
    is_in_tests(name) || is_named_as_test(name) && !entry.is_some_and(|entry| is_named_as_test(entry.slug()))
}

impl<'a> Scope<'a> {
    /// What becomes of each source file and header that is no part of a Cargo project.
    pub fn sort(&self, files: &[OwnFile]) -> Vec<Placing<'a>> {
        let tree = Tree::new(files);
        let mut placings: Vec<_> = files.iter().map(|file| self.place(file)).collect();
        let unnamed: Vec<_> =
            (0..files.len()).filter_map(|at| Some((at, self.only_problem(&files[at], &placings[at])?))).collect();
        if unnamed.len() <= MOST_UNNAMED {
            for (at, entry) in unnamed {
                placings[at].fate =
                    Fate::Graded { claims: vec![Claim { entry, basis: Basis::OnlyProblem }], helpers: Vec::new() };
            }
        }
        if files.len() == 1 {
            return placings;
        }
        let mut used = BTreeSet::new();
        for (index, (file, placing)) in files.iter().zip(&mut placings).enumerate() {
            if let Fate::Graded { claims, helpers } = &mut placing.fate {
                let places: Vec<_>;
                (places, *helpers) = tree.helpers_of(index).into_iter().unzip();
                // A test names the solution, and does not make a helper of it.
                if !is_test(&file.origin.own_name, Some(claims[0].entry)) {
                    used.extend(places.into_iter().map(|place| &files[place].origin.own_path));
                }
            }
        }
        let role = |file: &OwnFile, entry: Option<&Entry>| self.role(file, entry, used.contains(&file.origin.own_path));
        let mut highest = BTreeMap::new();
        for (file, placing) in files.iter().zip(&placings) {
            let Fate::Graded { claims, .. } = &placing.fate else { continue };
            for claim in claims {
                let known = highest.entry(claim.entry.slug()).or_insert(Role::Helper);
                *known = role(file, Some(claim.entry)).max(*known);
            }
        }
        for (file, placing) in files.iter().zip(&mut placings) {
            let role = match &mut placing.fate {
                Fate::Graded { claims, .. } => {
                    let first = role(file, Some(claims[0].entry));
                    claims.retain(|claim| role(file, Some(claim.entry)) == highest[claim.entry.slug()]);
                    claims.is_empty().then_some(first)
                }
                _ if highest.is_empty() => None,
                _ => Some(role(file, None)).filter(|role| *role <= Role::Test),
            };
            if let Some(role) = role {
                placing.fate = Fate::Ignored(role.reason());
            }
        }
        placings
    }

    /// By the file alone: its own problem, if it has one, and any other of the set that it answers.
    fn place(&self, file: &OwnFile) -> Placing<'a> {
        let name = &file.origin.own_name;
        if self.workspace.languages().of(name).is_none() && is_header(name) {
            return Placing {
                fate: Fate::Refused("it is a header, and no solution includes it".into()),
                answered: Vec::new(),
            };
        }
        let (own, mut answered) = match self.problem {
            Some(entry) => (Ok(entry), Vec::new()),
            None => self.workspace.problems_of(&file.source.text, name),
        };
        let own = own.or_else(|reason| self.broken_project_around(name).ok_or(reason));
        // A whole program's functions are its own business, whatever they are called.
        if own.as_ref().is_ok_and(|own| is_program(own)) {
            answered.clear();
        }
        let is_set = |entry: &Entry| self.set.iter().flatten().any(|set| set.slug() == entry.slug());
        let others = answered
            .iter()
            .copied()
            .filter(|entry| is_set(entry) && !own.as_ref().is_ok_and(|own| own.slug() == entry.slug()));
        let others: Vec<_> = others.map(|entry| Claim { entry, basis: Basis::Also }).collect();
        let graded = |claims| Fate::Graded { claims, helpers: Vec::new() };
        let fate = match own {
            Ok(entry) if self.set.is_some() && !is_set(entry) => Fate::Refused(not_assigned(entry)),
            Ok(entry) if let Some(project) = entry.project() => Fate::Refused(no_editable_file(entry.slug(), project)),
            Ok(entry) => graded([vec![Claim { entry, basis: Basis::Own }], others].concat()),
            Err(reason) if others.is_empty() => Fate::Refused(reason),
            Err(_) => graded(others),
        };
        Placing { fate, answered }
    }

    /// Such a problem's projects cannot be found, but they must not pass for work that was never handed in.
    fn broken_project_around(&self, path: &str) -> Option<&'a Entry> {
        let folders = path.split('/').rev().skip(1);
        let mut named = folders.filter_map(|folder| self.workspace.problem_of("", &format!("{folder}.rs")).ok());
        named.find(|entry| entry.is_cargo && entry.project().is_none())
    }

    /// The assignment's one problem, for a file that nothing else places.
    fn only_problem(&self, file: &OwnFile, placing: &Placing) -> Option<&'a Entry> {
        let entry = match (&placing.fate, self.set.as_deref(), self.workspace.catalog().entries()) {
            (Fate::Refused(_), Some([only]), _) => *only,
            (Fate::Refused(_), None, [only]) if is_program(only) => only,
            _ => return None,
        };
        let name = &file.origin.own_name;
        let is_named_otherwise = self.workspace.problem_of("", name).is_ok();
        let is_anothers = is_named_otherwise || !is_program(entry) && !placing.answered.is_empty();
        let suits = self.workspace.languages().of(name)?.suits(entry.outline().ok()?.form());
        (suits && !is_anothers && !entry.is_cargo).then_some(entry)
    }

    fn role(&self, file: &OwnFile, entry: Option<&Entry>, is_used: bool) -> Role {
        let name = &file.origin.own_name;
        if is_test(name, entry) {
            return Role::Test;
        }
        let Some(entry) = entry else { return if is_used { Role::Helper } else { Role::Bystander } };
        let has_answer = if is_program(entry) {
            !is_used || has_main(&file.source.text)
        } else {
            defines(&self.workspace.languages().clues(&file.source.text, name), &entry.identity)
        };
        if has_answer || is_named_for(name, &entry.identity) {
            Role::Answer
        } else if is_used {
            Role::Helper
        } else {
            Role::Bystander
        }
    }
}
