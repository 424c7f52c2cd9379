//! Gives a student the file or the project to work in.

use std::path::{Path, PathBuf};

use super::project::Folder;
use super::shelf::{Occasion, Shelf};
use crate::disk::write::{self, WriteError};
use crate::language::Language;
use crate::model::names::quoted;
use crate::problem::{Entry, Problem};
use crate::submission::Candidate;
use crate::workspace::Workspace;

/// The language that was asked for, or else the one that the author last saved a solution in, or else the problem's first.
pub fn language_for<'a>(
    workspace: &'a Workspace,
    author: &str,
    problem: &Problem,
    asked: Option<&str>,
) -> Result<&'a Language, String> {
    let allowed = problem.languages_among(workspace.languages())?;
    let Some(asked) = asked else {
        let latest = latest_file(workspace, author, &problem.slug, &|_| true);
        let begun =
            allowed.iter().find(|language| latest.as_ref().is_some_and(|file| language.has(&file.to_string_lossy())));
        return Ok(begun.unwrap_or(&allowed[0]));
    };
    let language = workspace.languages().named(asked)?;
    let names: Vec<_> = allowed.iter().map(|language| &language.name).collect();
    if names.contains(&&language.name) {
        Ok(language)
    } else {
        Err(format!("{} takes only {}", problem.slug, quoted(&names)))
    }
}

/// The author's file for a problem: the one with the usual name, else the latest that answers it, else the usual name.
pub fn solution_file(workspace: &Workspace, author: &str, slug: &str, language: &Language) -> PathBuf {
    let name = match workspace.catalog().find(slug).ok().and_then(Entry::project) {
        Some(project) => format!("{slug}/{}", project.main_file()),
        None => format!("{slug}.{}", language.extensions[0]),
    };
    let usual = workspace.submissions_folder().join(author).join(name);
    if usual.symlink_metadata().is_ok() {
        return usual;
    }
    latest_file(workspace, author, slug, &|path| language.has(path)).unwrap_or(usual)
}

fn latest_file(workspace: &Workspace, author: &str, slug: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<PathBuf> {
    let files = answering_files(workspace, author, slug, is_wanted).into_iter();
    files.max_by_key(|file| file.metadata().and_then(|file| file.modified()).ok())
}

/// The slugs of the problems for which the author has a file.
pub fn begun(workspace: &Workspace, author: &str) -> Vec<String> {
    let candidates = own_candidates(workspace, author).into_iter();
    candidates.filter_map(|candidate| Some(workspace.pair(&candidate, None).ok()?.entry.slug().to_owned())).collect()
}

fn own_candidates(workspace: &Workspace, author: &str) -> Vec<Candidate> {
    workspace.find(&workspace.submissions_folder().join(author), author).unwrap_or_default().candidates
}

fn answering_files(workspace: &Workspace, author: &str, slug: &str, is_wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let answering = own_candidates(workspace, author).into_iter().filter(|candidate| {
        is_wanted(&candidate.shown) && workspace.pair(candidate, None).is_ok_and(|paired| paired.entry.slug() == slug)
    });
    answering.map(|candidate| candidate.file).collect()
}

/// Returns the file or the project's folder, and whether it is new. Existing work is never replaced.
pub fn start(
    workspace: &Workspace,
    author: &str,
    problem: &Problem,
    language: &Language,
) -> Result<(PathBuf, bool), WriteError> {
    let file = solution_file(workspace, author, &problem.slug, language);
    if let Some(folder) = folder_around(&file, problem) {
        let is_new = folder.own_files().is_empty();
        return folder.complete().map(|()| (folder.path, is_new));
    }
    let is_new = write::create(&file, starter(problem, language).as_bytes())?;
    Ok((file, is_new))
}

/// `None` unless the file stands for a Cargo project.
pub fn folder_around<'a>(file: &Path, problem: &'a Problem) -> Option<Folder<'a>> {
    Folder::around(file, problem.project()?)
}

fn starter(problem: &Problem, language: &Language) -> String {
    language.for_editor(&problem.starter_in(language), problem.form())
}

/// An earlier solution, and where it is now.
pub struct Moved {
    pub from: PathBuf,
    pub to: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum RestartError {
    #[error("cannot set {} aside: {}. Move it out of submissions/ yourself", .0.display(), .1)]
    Stuck(PathBuf, std::io::Error),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Leaves the starter as the author's only answer to the problem. Every earlier one is set aside first.
pub fn restart(
    workspace: &Workspace,
    author: &str,
    problem: &Problem,
    language: &Language,
) -> Result<Vec<Moved>, RestartError> {
    let own = solution_file(workspace, author, &problem.slug, language);
    let mut others = answering_files(workspace, author, &problem.slug, &|_| true);
    others.retain(|file| file.canonicalize().ok() != own.canonicalize().ok());
    let shelf = Shelf::of(workspace.root(), author, &problem.slug);
    let starters = [starter(problem, language), problem.starter_in(language)];
    let (mut moved, mut stale) = (Vec::new(), Vec::new());
    let mut set_aside = |file: PathBuf, shelf: &Shelf, starters: &[&str]| {
        let work = std::fs::read(&file).map_err(|error| RestartError::Stuck(file.clone(), error))?;
        if starters.iter().all(|starter| starter.as_bytes() != work) {
            moved.push(Moved { to: shelf.put(Occasion::TimedTest, &file, &work)?, from: file.clone() });
        }
        stale.push(file);
        Ok::<_, RestartError>(())
    };
    for main in [&own].into_iter().chain(&others).filter(|file| file.exists()) {
        let Some(folder) = folder_around(main, problem) else {
            set_aside(main.clone(), &shelf, &[&starters[0], &starters[1]])?;
            continue;
        };
        for (name, file) in folder.own_files() {
            set_aside(file, &shelf.within(&name), &[folder.starter(&name)])?;
        }
    }
    let folder = folder_around(&own, problem);
    let fresh = match folder.as_ref().zip(problem.project()) {
        Some((folder, project)) => project.starters().map(|(name, file)| (folder.file(name), &file.text)).collect(),
        None => vec![(own, &starters[0])],
    };
    for (file, text) in &fresh {
        write::replace(file, text.as_bytes())?;
    }
    for file in stale.into_iter().filter(|file| fresh.iter().all(|(kept, _)| kept != file)) {
        std::fs::remove_file(&file).map_err(|error| RestartError::Stuck(file, error))?;
    }
    folder.map(|folder| folder.complete()).transpose()?;
    Ok(moved)
}
