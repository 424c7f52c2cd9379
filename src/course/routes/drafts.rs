//! A student's files in the editor. Here each is a draft in the database.

use axum::Json;
use axum::extract::{Path, Query};

use super::visit::{Shown, Visit};
use crate::course::db::drafts::Place;
use crate::course::site::{broken, not_found, unusable};
use crate::language::Language;
use crate::model::interface::Source;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::project::Layer;
use crate::practice::draft::{Draft, SaveError};
use crate::practice::shelf::Occasion;
use crate::submission::Sources;
use crate::web::files::{Choice, EarlierText, Edit, FileReply, Replaced, Saved};
use crate::web::reply::{Failure, Reply};

impl Visit {
    /// The language that was asked for, or else that of their latest draft, or else the problem's first.
    pub(super) fn language(&self, shown: &Shown, choice: &Choice) -> Result<&Language, Failure> {
        let allowed = shown.problem.languages_among(self.course.workspace.languages()).map_err(broken)?;
        let named = |name: &str| allowed.iter().find(|language| language.name == name).copied();
        if let Some(asked) = &choice.language {
            return Ok(named(asked).ok_or_else(|| unusable(format!("this problem does not take {asked}")))?);
        }
        let latest = self.db().latest_language(self.login(), &shown.problem.slug)?;
        Ok(latest.as_deref().and_then(named).unwrap_or(allowed[0]))
    }

    fn place<'a>(&'a self, shown: &'a Shown, choice: &Choice) -> Result<Place<'a>, Failure> {
        let file = match (shown.problem.project(), &choice.file) {
            (None, _) => "",
            (Some(project), None) => project.main_file(),
            (Some(project), Some(asked)) => {
                let tab = project.expected_files.iter().find(|name| *name == asked);
                tab.ok_or_else(|| unusable(format!("{asked} is not an editable file of this problem")))?
            }
        };
        Ok(Place {
            login: self.login(),
            problem: &shown.problem.slug,
            language: &self.language(shown, choice)?.name,
            file,
        })
    }

    /// What a run judges: the open tab's text and, in a Cargo project, the drafts or starters of the others.
    pub(super) fn in_editor(&self, shown: &Shown, choice: &Choice, text: String) -> Result<Sources, Failure> {
        let open = self.place(shown, choice)?;
        let Some(project) = shown.problem.project() else {
            let main = Source::new(file_name(open.problem, self.language(shown, choice)?), text);
            return Ok(Sources { main, others: Vec::new() });
        };
        let mut files: Layer = project.starters().map(|(name, starter)| (name.into(), starter.clone())).collect();
        for file in &project.expected_files {
            let draft = self.db().draft(Place { file, ..open })?.text;
            files.extend(draft.map(|draft| (file.clone(), Source::new(file, draft))));
        }
        files.insert(open.file.into(), Source::new(open.file, text));
        Sources::under("", files, project).ok_or_else(not_found)
    }

    /// Text that meets a conflict is set aside.
    pub(super) fn save(&self, shown: &Shown, choice: &Choice, edit: &Edit) -> Result<Draft, Failure> {
        check_size(&edit.text)?;
        let place = self.place(shown, choice)?;
        let saved = self.db().save_draft(place, &edit.text, edit.version.as_deref())?;
        if saved.is_err() {
            self.db().set_aside(place, edit.slot.as_ref().unwrap_or(&edit.text), Occasion::Conflict, &edit.text)?;
        }
        Ok(saved.map_err(SaveError::Conflict)?)
    }
}

fn check_size(text: &str) -> Result<(), Failure> {
    let limit = || unusable(format!("this is larger than the limit of {} MiB for a file", MAX_SOURCE_BYTES >> 20));
    if text.len() as u64 > MAX_SOURCE_BYTES { Err(limit()) } else { Ok(()) }
}

fn file_name(slug: &str, language: &Language) -> String {
    format!("{slug}.{}", language.extensions[0])
}

pub async fn file(visit: Visit, Path(slug): Path<String>, Query(choice): Query<Choice>) -> Reply<FileReply> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            let place = visit.place(&shown, &choice)?;
            let path = match place.file {
                "" => file_name(&slug, visit.language(&shown, &choice)?),
                name => format!("{slug}/{name}"),
            };
            let file = visit.db().draft(place)?;
            // `home` keeps apart the unsaved text of students who share a browser.
            Ok(Json(FileReply { path, home: visit.login().into(), file }))
        })
        .await
}

pub async fn save(
    visit: Visit,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(edit): Json<Edit>,
) -> Reply<Saved> {
    visit
        .work(move |visit| Ok(Json(Saved { version: visit.save(&visit.problem(&slug)?, &choice, &edit)?.version })))
        .await
}

pub async fn set_aside(
    visit: Visit,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(Replaced { text, occasion }): Json<Replaced>,
) -> Reply<()> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            check_size(&text)?;
            Ok(Json(visit.db().set_aside(visit.place(&shown, &choice)?, &text, occasion, &text)?))
        })
        .await
}

pub async fn shelved(visit: Visit, Path((slug, name)): Path<(String, String)>) -> Reply<EarlierText> {
    visit
        .work(move |visit| {
            visit.problem(&slug)?;
            let (source, language, file) = visit.db().shelved(visit.login(), &slug, &name)?.ok_or_else(not_found)?;
            Ok(Json(if file.is_empty() {
                EarlierText::of_file(source, language)
            } else {
                EarlierText::of_project([(file, source)])
            }))
        })
        .await
}
