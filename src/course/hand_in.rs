//! The one way in for a submission, from the editor, an upload or a terminal.

use std::sync::PoisonError;

use axum::http::StatusCode;

use super::access::{Access, Stage};
use super::db::submissions::{Incoming, Received};
use super::settings::{Course, Coursework};
use super::site::{Site, broken, forbidden, not_found, unusable};
use crate::class::intake::no_editable_file;
use crate::class::student::Work;
use crate::grading::Pairing;
use crate::language::Languages;
use crate::model::interface::Source;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::names;
use crate::problem::Entry;
use crate::submission::Sources;
use crate::web::reply::Failure;

const MAX_FILES: usize = 64;
const MAX_PATH_BYTES: usize = 200;
/// Of one student's runs, scored or not.
const MAX_WAITING: usize = 10;

pub struct HandIn<'a> {
    pub course: &'a Course,
    pub work: &'a Coursework,
    /// As it was at the time of receipt.
    pub access: Access,
    pub at: i64,
    pub pairing: Pairing<'a>,
}

impl Site {
    /// Whether this student may put one more run in line.
    pub fn admit(&self, login: &str) -> Result<(), Failure> {
        if self.queue.waiting_of(login) >= MAX_WAITING {
            let message =
                format!("you have {MAX_WAITING} runs waiting, which is the limit. Try again when one is done");
            return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
        }
        self.rates.runs.check(login)
    }

    /// Stores the submission. The caller puts it in line; if the site dies first, the next start does.
    pub fn accept(&self, HandIn { course, work, access, at, mut pairing }: HandIn) -> Result<Received, Failure> {
        if access.stage != Stage::Open {
            return Err(forbidden(format!("{} is closed, so this was not submitted", work.title)));
        }
        let (slug, languages) = (pairing.entry.slug(), course.workspace.languages());
        pairing.submission.files = as_stored(pairing.submission.files, pairing.entry, languages)?;
        let (submission, login) = (&pairing.submission, &pairing.submission.author);
        let is_starter = Work::of(&pairing, languages) == Work::Starter;
        let _guard = self.handing_in.lock().unwrap_or_else(PoisonError::into_inner);
        if access.attempts_left(&self.db.received_from(&work.id, login)?, slug) == Some(0) {
            return Err(forbidden(format!("you have no attempts left at {slug}, so this was not submitted")));
        }
        self.admit(login)?;
        let id =
            self.db.add_submission(Incoming { assignment: &work.id, problem: slug, at, is_starter, submission })?;
        tracing::info!(id, login, problem = slug, "received");
        self.db.received(id)?.ok_or_else(not_found)
    }
}

/// A Cargo project is kept as its editable files, by their paths in the crate.
fn as_stored(files: Sources, entry: &Entry, languages: &Languages) -> Result<Sources, Failure> {
    let slug = entry.slug();
    if let Some(project) = entry.project() {
        let editable = Sources::under("", files.layer(project), project).filter(|_| files.main.path.ends_with(".rs"));
        let editable = editable.ok_or_else(|| unusable(no_editable_file(slug, project)))?;
        return check_files(&editable).map(|()| editable);
    }
    check_files(&files)?;
    if files.main.path.contains('/') {
        return Err(unfit_name(&files.main));
    }
    let allowed = entry.problem().map_err(broken)?.languages_among(languages).map_err(broken)?;
    if !allowed.iter().any(|language| language.has(&files.main.path)) {
        let endings: Vec<_> = allowed.iter().map(|language| format!(".{}", language.extensions[0])).collect();
        return Err(unusable(format!("{slug} takes only files that end in {}", names::quoted(&endings))));
    }
    Ok(files)
}

fn unfit_name(file: &Source) -> Failure {
    unusable(format!("{:?} cannot be a file's name here. Give it a short, plain one", file.path))
}

/// The paths are written to disk for a build and for an export, so none may leave its folder.
fn check_files(files: &Sources) -> Result<(), Failure> {
    if files.all().count() > MAX_FILES || files.all().map(|file| file.text.len() as u64).sum::<u64>() > MAX_SOURCE_BYTES
    {
        let message = format!("a submission may have {MAX_FILES} files, and {} MiB in all", MAX_SOURCE_BYTES >> 20);
        return Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    let is_name = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.contains(|letter: char| letter.is_control() || letter == '\\')
    };
    let is_folder = |path: &str| files.all().any(|other| other.path.starts_with(&format!("{path}/")));
    let is_plain = |path: &str| path.len() <= MAX_PATH_BYTES && path.split('/').all(is_name) && !is_folder(path);
    if let Some(file) = files.all().find(|file| !is_plain(&file.path)) {
        return Err(unfit_name(file));
    }
    match names::first_repeated(files.all().map(|file| &file.path)) {
        Some(path) => Err(unusable(format!("two files are called {path}. Send one of them"))),
        None => Ok(()),
    }
}
