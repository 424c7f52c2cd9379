//! What the list shows beside the problems: tracks, what to do next, and the commonest mistakes.

use axum::Json;
use axum::extract::State;
use serde::Serialize;

use super::reply::{Reply, with_workspace};
use super::{Shared, html};
use crate::practice::assessment::{self, Lesson};
use crate::practice::curriculum::{Curriculum, Topic};
use crate::practice::mistakes::{Habit, habits};
use crate::practice::next::{Adviser, Suggestion};
use crate::store;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plan {
    topics: Vec<Topic>,
    suggestions: Vec<Suggestion>,
    /// Their diagnoses are HTML that is safe to show.
    mistakes: Vec<Habit>,
    warning: Option<String>,
}

pub async fn plan(State(app): Shared) -> Reply<Plan> {
    with_workspace(app, |app, workspace| {
        let (progress, _) = app.progress();
        let (curriculum, efforts) = (Curriculum::load(workspace, &progress), progress.efforts());
        let clock = app.clock().unwrap_or_default();
        let adviser = Adviser { curriculum: &curriculum, efforts: &efforts, clock: clock.as_ref(), now: store::now() };
        let (suggestions, mut mistakes) = (adviser.suggestions(), habits(&efforts));
        for diagnosis in mistakes.iter_mut().flat_map(|habit| &mut habit.latest_diagnosis) {
            diagnosis.message = html::render(&diagnosis.message, &diagnosis.problem, &app.token);
        }
        Ok(Json(Plan { topics: curriculum.topics, suggestions, mistakes, warning: curriculum.warning }))
    })
    .await
}

/// Of the latest practice test, once it is over.
pub async fn lessons(State(app): Shared) -> Reply<Option<Vec<Lesson>>> {
    with_workspace(app, |app, workspace| {
        Ok(Json(app.clock()?.and_then(|sheet| assessment::lessons(workspace, &app.progress().0, &sheet))))
    })
    .await
}
