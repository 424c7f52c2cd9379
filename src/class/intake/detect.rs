//! Recognises a download's layout, by going down through the folders that only wrap it.
//!
//! In doubt, a folder is read as a class. Splitting one student gives rows that nobody can mistake for students,
//! while merging a class gives one row the best of everybody's work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::files::{Content, Files};
use super::layout::{Layout, Reader, is_archive, stem, wanted};
use crate::model::names::{first_repeated, fold};

/// What the parts of a project are called, and no student is.
const PROJECT_NAMES: [&str; 8] = ["src", "tests", "examples", "benches", "main", "lib", "mod", "solution"];

pub struct Detector<'a> {
    pub files: &'a Files,
    /// The problems' names, folded.
    pub slugs: &'a [String],
    /// The files of the Cargo problems' projects, folded and without their endings.
    pub modules: &'a [String],
    /// The problem that a source's text answers.
    pub problem_of: &'a dyn Fn(&str) -> Option<String>,
    /// The path is one of several that may each be a student's own folder, and so be named after them.
    pub may_be_student: bool,
}

/// What lies directly in one folder. An archive counts as a folder.
#[derive(Default)]
struct Level<'a> {
    /// Each with whether there is source anywhere in it.
    folders: BTreeMap<&'a str, bool>,
    /// Names without their endings, each with its text.
    sources: Vec<(&'a str, &'a str)>,
}

enum Holds<'a> {
    Class,
    OneAuthor,
    Wrapper(&'a str),
}

impl<'a> Level<'a> {
    fn of(files: &'a Files, folder: &[&str]) -> Self {
        let (mut level, depth) = (Self::default(), folder.len());
        for parts in wanted(files).filter(|parts| parts.len() > depth && parts[..depth] == *folder) {
            match (&files[parts], &parts[depth..]) {
                (Content::Source(source), [name]) => level.sources.push((stem(name), &source.text)),
                (content, [name, _, ..]) => {
                    *level.folders.entry(name).or_default() |= matches!(content, Content::Source(_));
                }
                // An archive that could not be opened is still somebody's.
                (_, [name]) if is_archive(name) => drop(level.folders.insert(name, false)),
                _ => {}
            }
        }
        level
    }

    /// The names of the sources, and of the folders that hold some.
    fn names(&self) -> BTreeSet<&'a str> {
        let folders = self.folders.iter().filter(|(_, has_source)| **has_source).map(|(name, _)| folder_name(name));
        folders.chain(self.sources.iter().map(|(name, _)| *name)).collect()
    }
}

impl<'a> Detector<'a> {
    pub fn reader(&self, path: &Path) -> Reader {
        let download = path.file_name().unwrap_or_default().to_string_lossy();
        let mut wrappers: Vec<&str> = Vec::new();
        loop {
            let (level, depth) = (Level::of(self.files, &wrappers), wrappers.len());
            if let Some(site) = Reader::of_site(self.files, depth) {
                return site;
            }
            if let Some(prefix) = classroom_prefix(folder_name(wrappers.last().unwrap_or(&&*download)), &level) {
                return Reader::new(Layout::GithubClassroom, depth, &prefix);
            }
            match self.holds(&level, &wrappers) {
                Holds::Class => return Reader::new(Layout::Folders, depth, ""),
                Holds::OneAuthor => return Reader::one_author(self.lone_author(folder_name(&download), &wrappers)),
                Holds::Wrapper(name) => wrappers.push(name),
            }
        }
    }

    fn holds(&self, level: &Level<'a>, path: &[&str]) -> Holds<'a> {
        let folders: Vec<_> = level.folders.keys().copied().collect();
        let has_work = level.names().iter().any(|name| self.names_work(name));
        let is_class = match folders[..] {
            [] if level.sources.is_empty() => path.is_empty(),
            // A file per student.
            [] if !has_work && path.is_empty() && !self.may_be_student => true,
            // A folder per problem, with the students inside.
            [_, ..] if folders.iter().all(|name| self.slugs.contains(&fold(name))) => folders.iter().any(|problem| {
                let inside = Level::of(self.files, &[path, &[*problem]].concat()).names();
                inside.iter().filter(|name| !self.names_work(name)).count() > 1
            }),
            [only] if !has_work && level.sources.is_empty() => return Holds::Wrapper(only),
            [_, ..] if !has_work => true,
            // A starter or a project may lie among the students' folders.
            _ => level.folders.iter().filter(|(name, has_source)| **has_source && !self.names_work(name)).count() > 1,
        };
        if is_class || self.has_rival_sources(level) { Holds::Class } else { Holds::OneAuthor }
    }

    /// Whether this is the name of a piece of work, as opposed to a person's.
    fn names_work(&self, name: &str) -> bool {
        let name = fold(folder_name(name));
        self.slugs.contains(&name) || self.modules.contains(&name) || PROJECT_NAMES.contains(&name.as_str())
    }

    /// Two files that may be named after people, and answer one problem.
    fn has_rival_sources(&self, level: &Level) -> bool {
        let sources = level.sources.iter().filter(|(name, _)| !self.names_work(name));
        first_repeated(sources.filter_map(|(_, text)| (self.problem_of)(text))).is_some()
    }

    /// In a class of one, the outermost folder that is not just the download again.
    fn lone_author<'n>(&self, download: &'n str, wrappers: &[&'n str]) -> &'n str {
        let is_own = |name: &&str| !self.may_be_student && *name != download && fold(name) != "submissions";
        wrappers.iter().map(|name| folder_name(name)).find(is_own).unwrap_or(download)
    }
}

/// GitHub Classroom clones into `<assignment>-submissions/<assignment>-<login>/`, and Classroom 50 into
/// `<assignment>_submissions_<time>/<assignment>-<login>/`.
fn classroom_prefix(folder: &str, level: &Level) -> Option<String> {
    let assignment = folder.strip_suffix("-submissions").or_else(|| Some(folder.rsplit_once("_submissions_")?.0))?;
    // Repositories' names are in lower case, whatever was typed for the folder's.
    let prefixes = [format!("{assignment}-"), format!("{}-", assignment.to_lowercase())];
    let clones =
        |prefix: &String| level.folders.keys().filter(|name| name.starts_with(prefix) && **name != folder).count();
    prefixes.into_iter().find(|prefix| 2 * clones(prefix) > level.folders.len())
}

fn folder_name(name: &str) -> &str {
    if is_archive(name) { stem(name) } else { name }
}
