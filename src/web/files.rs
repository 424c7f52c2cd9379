//! The student's file, and the texts that were set aside from it.

use std::path::{Component, PathBuf};
use std::sync::PoisonError;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::reply::{self, Failure, Reply, with_workspace};
use super::{App, Shared};
use crate::disk;
use crate::language;
use crate::practice::draft::{Draft, SaveError};
use crate::practice::project::Folder;
use crate::practice::shelf::{Occasion, Shelf};
use crate::practice::start;
use crate::render::problem_page::ProjectFile;
use crate::workspace::Workspace;

/// Which of the student's files a request means.
#[derive(Deserialize)]
pub struct Choice {
    pub language: Option<String>,
    /// The file that an editor has open. Without this, a renamed copy would be taken for it.
    pub path: Option<PathBuf>,
    /// In place of that, the name of one of a Cargo project's editable files.
    pub file: Option<String>,
}

/// An editor's text, and the version of the file that it started from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    pub text: String,
    pub version: Option<String>,
    /// Text that meets a conflict is set aside, in place of the earlier one with this mark.
    pub slot: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Replaced {
    pub text: String,
    pub occasion: Occasion,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileReply {
    pub path: String,
    pub home: String,
    pub file: Draft,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    pub version: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShelvedView {
    pub name: String,
    pub path: String,
    pub language: String,
    pub occasion: Occasion,
    pub at: i64,
}

/// An attempt's text, or one that was set aside.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EarlierText {
    pub source: String,
    pub language: String,
    /// Empty unless it is of a Cargo project.
    files: Vec<ProjectFile>,
}

impl EarlierText {
    pub fn of_file(source: String, language: String) -> Self {
        Self { source, language, files: Vec::new() }
    }

    /// Each file's name and text.
    pub fn of_project(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let files: Vec<_> = files.into_iter().map(|(name, text)| ProjectFile { name, text }).collect();
        let source = files.first().map(|file| file.text.clone()).unwrap_or_default();
        Self { source, language: language::RUST.into(), files }
    }
}

pub fn language_of(workspace: &Workspace, path: &str) -> String {
    workspace.languages().of(path).map_or(language::RUST, |language| &language.name).into()
}

impl App {
    /// It does not need the problem to be valid, so that a student can save while an instructor edits it.
    pub(super) fn file(&self, workspace: &Workspace, slug: &str, choice: &Choice) -> Result<PathBuf, Failure> {
        if let Some(name) = &choice.file {
            return Ok(self.folder_with(workspace, slug, name)?.file(name));
        }
        let slug = reply::entry(workspace, slug)?.slug();
        let language = workspace.languages().named(choice.language.as_deref().unwrap_or(language::RUST));
        let language = language.map_err(|cause| Failure::new(StatusCode::NOT_FOUND, cause))?;
        let Some(path) = &choice.path else {
            return Ok(start::solution_file(workspace, &self.student.name, slug, language));
        };
        let file = self.root.join(path);
        let is_own = path.components().all(|part| matches!(part, Component::Normal(_)))
            && file.starts_with(workspace.submissions_folder().join(&self.student.name));
        if is_own && language.has(&path.to_string_lossy()) {
            return Ok(file);
        }
        let refusal = format!("{} is not one of {}'s {} files", path.display(), self.student.name, language.name);
        Err(Failure::new(StatusCode::NOT_FOUND, refusal))
    }

    /// The student's Cargo project, which need not be on disk yet, and the file that stands for it.
    pub(super) fn folder<'a>(&self, workspace: &'a Workspace, slug: &str) -> Option<(Folder<'a>, PathBuf)> {
        let project = reply::entry(workspace, slug).ok()?.project()?;
        let rust = workspace.languages().named(language::RUST).ok()?;
        let main = start::solution_file(workspace, &self.student.name, slug, rust);
        Some((Folder::around(&main, project)?, main))
    }

    fn folder_with<'a>(&self, workspace: &'a Workspace, slug: &str, name: &str) -> Result<Folder<'a>, Failure> {
        let is_editable = reply::problem(workspace, slug)?.project().is_some_and(|project| project.is_editable(name));
        let folder = self.folder(workspace, slug).filter(|_| is_editable).map(|(folder, _)| folder);
        folder.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, format!("{name} is not an editable file of {slug}")))
    }

    /// `file` must have been found editable.
    fn shelf(&self, slug: &str, file: Option<&str>) -> Shelf {
        Shelf::of(&self.root, &self.student.name, slug).within(file.unwrap_or_default())
    }

    pub(super) fn save(
        &self,
        workspace: &Workspace,
        slug: &str,
        choice: &Choice,
        edit: &Edit,
    ) -> Result<(PathBuf, Draft), Failure> {
        let _guard = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let file = self.file(workspace, slug, choice)?;
        let in_project = choice.file.as_deref().zip(self.folder(workspace, slug));
        // Another tab's first save writes the whole project, so this tab may not know that its starter is on disk.
        let untouched = in_project.as_ref().and_then(|(name, (folder, _))| {
            Draft::read(&file).ok().filter(|draft| draft.text.as_deref() == Some(folder.starter(name)))?.version
        });
        let saved = Draft::save(&file, &edit.text, edit.version.as_deref().or(untouched.as_deref()));
        if let Some((_, (folder, _))) = in_project.filter(|_| edit.version.is_none()) {
            folder.complete()?;
        }
        if let Err(SaveError::Conflict(_)) = saved {
            let slot = edit.slot.as_ref().unwrap_or(&edit.text);
            self.shelf(slug, choice.file.as_deref()).put_in(
                slot.as_bytes(),
                Occasion::Conflict,
                &file,
                edit.text.as_bytes(),
            )?;
        }
        Ok((file, saved?))
    }

    pub(super) fn shelved(&self, workspace: &Workspace, slug: &str) -> Vec<ShelvedView> {
        let views = self.shelf(slug, None).list().into_iter().map(|shelved| {
            let path = disk::shown(&shelved.file, &self.root);
            ShelvedView {
                language: language_of(workspace, &shelved.name),
                name: shelved.name,
                path,
                occasion: shelved.occasion,
                at: shelved.at,
            }
        });
        views.collect()
    }
}

pub async fn read(State(app): Shared, Path(slug): Path<String>, Query(choice): Query<Choice>) -> Reply<FileReply> {
    with_workspace(app, move |app, workspace| {
        let file = app.file(workspace, &slug, &choice)?;
        let draft = Draft::read(&file).map_err(SaveError::from)?;
        let home = app.root.to_string_lossy().into();
        Ok(Json(FileReply { path: disk::shown(&file, &app.root), home, file: draft }))
    })
    .await
}

pub async fn save(
    State(app): Shared,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(edit): Json<Edit>,
) -> Reply<Saved> {
    with_workspace(app, move |app, workspace| {
        Ok(Json(Saved { version: app.save(workspace, &slug, &choice, &edit)?.1.version }))
    })
    .await
}

pub async fn set_aside(
    State(app): Shared,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(replaced): Json<Replaced>,
) -> Reply<()> {
    with_workspace(app, move |app, workspace| {
        let file = app.file(workspace, &slug, &choice)?;
        app.shelf(&slug, choice.file.as_deref()).put(replaced.occasion, &file, replaced.text.as_bytes())?;
        Ok(Json(()))
    })
    .await
}

pub async fn shelved(State(app): Shared, Path((slug, name)): Path<(String, String)>) -> Reply<EarlierText> {
    with_workspace(app, move |app, workspace| {
        let missing = || Failure::new(StatusCode::NOT_FOUND, "that text is no longer there");
        let mut listed = app.shelved(workspace, reply::entry(workspace, &slug)?.slug()).into_iter();
        let ShelvedView { path, language, .. } = listed.find(|shelved| shelved.name == name).ok_or_else(missing)?;
        let source = Draft::read(&app.root.join(path)).map_err(SaveError::from)?.text.ok_or_else(missing)?;
        Ok(Json(match name.rsplit_once('/') {
            Some((file, _)) => EarlierText::of_project([(file.into(), source)]),
            None => EarlierText::of_file(source, language),
        }))
    })
    .await
}
