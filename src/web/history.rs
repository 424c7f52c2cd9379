//! What the history holds: attempts, opened hints and the practice clock. The terminal changes them too.

use std::num::NonZeroUsize;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::files::{EarlierText, ShelvedView, language_of};
use super::reply::{self, Failure, Reply, blocking, with_workspace};
use super::view::AttemptView;
use super::{App, Shared, html};
use crate::practice::clock::{self, Sheet};
use crate::practice::curriculum::{Curriculum, Wanted};
use crate::practice::progress::{self, Help, Progress, Standing};
use crate::practice::{assessment, start};
use crate::problem::Problem;
use crate::store::{Attempt, Opened, Store, StoreError};
use crate::workspace::Workspace;

/// What changes with each run.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProgressView {
    pub standing: Standing,
    pub help: HelpView,
    pub recent: Vec<AttemptView>,
    pub attempt_count: usize,
    pub set_aside: Vec<ShelvedView>,
    pub clock: Option<Sheet>,
    pub warning: Option<String>,
    pub terms: Option<Terms>,
}

/// On what terms a course takes submissions. Times are milliseconds since the Unix epoch.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Terms {
    /// The assignment's title, and its page.
    pub title: String,
    pub address: String,
    pub now: i64,
    pub due: Option<i64>,
    /// When it closes, or when an exam's clock runs out.
    pub ends: Option<i64>,
    pub is_exam: bool,
    pub is_open: bool,
    pub attempts_left: Option<u32>,
}

/// The hints and the editorial are HTML that is safe to show.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HelpView {
    hints: Vec<String>,
    hint_count: usize,
    has_editorial: bool,
    editorial: Option<String>,
}

impl HelpView {
    pub fn of(problem: &Problem, help: &Help, token: &str) -> Self {
        let render = |text: &str| html::render(text, &problem.slug, token);
        let hints = help.hints.iter().map(|hint| render(hint)).collect();
        let Help { hint_count, has_editorial, editorial, .. } = *help;
        Self { hints, hint_count, has_editorial, editorial: editorial.map(render) }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ClockReply {
    pub clock: Option<Sheet>,
    /// It changes whenever the history does.
    pub revision: i64,
}

#[derive(Deserialize)]
pub struct Timed {
    #[serde(default)]
    problems: Vec<String>,
    language: Option<String>,
    /// In place of `problems`.
    draw: Option<Draw>,
}

#[derive(Deserialize)]
struct Draw {
    count: NonZeroUsize,
    #[serde(flatten)]
    wanted: Wanted,
}

#[derive(Deserialize)]
pub struct WhichHint {
    /// Counted from 1. Without it, the next.
    pub number: Option<u32>,
}

impl App {
    /// A history that cannot be read counts as empty, with a warning.
    pub(super) fn progress(&self) -> (Progress, Option<String>) {
        Progress::load(&self.root, &self.student)
            .map_or_else(|error| (Progress::default(), Some(error.to_string())), |progress| (progress, None))
    }

    pub(super) fn clock(&self) -> Result<Option<Sheet>, StoreError> {
        Ok(self.clock_reply()?.clock)
    }

    fn clock_reply(&self) -> Result<ClockReply, StoreError> {
        let Some(store) = Store::existing(&self.root)? else { return Ok(ClockReply { clock: None, revision: 0 }) };
        Ok(ClockReply { clock: clock::latest(&store, &self.student.name)?, revision: store.revision()? })
    }

    pub(super) fn standing(&self, workspace: &Workspace, problem: &Problem) -> ProgressView {
        let clock = self.clock().unwrap_or_default();
        let (progress, warning) = self.progress();
        let help = progress.help(problem).unwrap_or_else(|_| Help::new(problem, Opened::default()));
        ProgressView {
            standing: progress.standing(&problem.slug, problem.points),
            help: HelpView::of(problem, &help, &self.token),
            recent: attempt_views(workspace, progress.recent(&problem.slug).iter()),
            attempt_count: progress.attempts(&problem.slug).count(),
            set_aside: self.shelved(workspace, &problem.slug),
            clock,
            warning,
            terms: None,
        }
    }
}

fn attempt_views<'a>(workspace: &Workspace, attempts: impl Iterator<Item = &'a Attempt>) -> Vec<AttemptView> {
    attempts.map(|attempt| AttemptView::of(attempt, language_of(workspace, &attempt.path))).collect()
}

pub async fn progress(State(app): Shared, Path(slug): Path<String>) -> Reply<ProgressView> {
    with_workspace(app, move |app, workspace| Ok(Json(app.standing(workspace, &*reply::problem(workspace, &slug)?))))
        .await
}

pub async fn hint(State(app): Shared, Path(slug): Path<String>, Query(which): Query<WhichHint>) -> Reply<HelpView> {
    with_workspace(app, move |app, workspace| {
        let problem = reply::problem(workspace, &slug)?;
        Ok(Json(HelpView::of(
            &problem,
            &progress::open_hint(&app.root, &app.student, &problem, which.number)?,
            &app.token,
        )))
    })
    .await
}

pub async fn editorial(State(app): Shared, Path(slug): Path<String>) -> Reply<HelpView> {
    with_workspace(app, move |app, workspace| {
        let problem = reply::problem(workspace, &slug)?;
        let help = progress::open_editorial(&app.root, &app.student, &problem).unwrap_or_else(|error| {
            (app.log)(&error.to_string());
            Help::new(&problem, Opened { hints: 0, editorial: true })
        });
        Ok(Json(HelpView::of(&problem, &help, &app.token)))
    })
    .await
}

pub async fn attempts(State(app): Shared, Path(slug): Path<String>) -> Reply<Vec<AttemptView>> {
    with_workspace(app, move |app, workspace| {
        Ok(Json(attempt_views(workspace, Progress::load(&app.root, &app.student)?.attempts(&slug))))
    })
    .await
}

pub async fn attempt(State(app): Shared, Path(id): Path<i64>) -> Reply<EarlierText> {
    with_workspace(app, move |app, workspace| {
        let found = Store::existing(&app.root)?.map(|store| store.attempt(id)).transpose()?.flatten();
        let (attempt, code) = found
            .filter(|(attempt, _)| app.student.owns(&attempt.author))
            .ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, format!("you have no attempt {id}")))?;
        Ok(Json(match app.folder(workspace, &attempt.problem) {
            Some(_) if !code.files.is_empty() => EarlierText::of_project(code.files),
            _ => EarlierText::of_file(code.source, language_of(workspace, &attempt.path)),
        }))
    })
    .await
}

/// An open page asks for this often, so it reads no problem.
pub async fn clock(State(app): Shared) -> Reply<ClockReply> {
    blocking(move || Ok(Json(app.clock_reply()?))).await
}

pub async fn start_clock(State(app): Shared, Json(mut timed): Json<Timed>) -> Reply<ClockReply> {
    with_workspace(app, move |app, workspace| {
        let refuse = |cause: String| Failure::new(StatusCode::UNPROCESSABLE_ENTITY, cause);
        timed.problems.sort();
        timed.problems.dedup();
        if let Some(Draw { count, wanted }) = &timed.draw {
            let progress = Progress::load(&app.root, &app.student)?;
            let mut curriculum = Curriculum::load(workspace, &progress);
            curriculum.narrow(wanted).map_err(|error| refuse(error.to_string()))?;
            let request = assessment::Request { count: Some(count.get()), language: None, has_minutes: false };
            timed.problems = assessment::draw(workspace, &app.student.name, &progress, &curriculum, request)
                .map_err(|error| refuse(error.to_string()))?;
        }
        let mut tasks = Vec::new();
        for slug in &timed.problems {
            let problem = reply::problem(workspace, slug)?;
            let language = start::language_for(workspace, &app.student.name, &problem, timed.language.as_deref());
            tasks.push((problem, language.map_err(refuse)?));
        }
        if tasks.is_empty() {
            return Err(refuse("choose at least one problem".into()));
        }
        let _guard = app.saving.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        clock::start(workspace, &app.student.name, &tasks, None)?;
        Ok(Json(app.clock_reply()?))
    })
    .await
}

pub async fn stop_clock(State(app): Shared) -> Reply<ClockReply> {
    blocking(move || {
        clock::stop(&Store::open(&app.root)?, &app.student.name)?;
        Ok(Json(app.clock_reply()?))
    })
    .await
}
