//! A timed practice test. An attempt counts if its run began before the deadline.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;

use super::progress::{Standing, State};
use super::start::{self, Moved, RestartError};
use crate::language::Language;
use crate::model::score;
use crate::problem::Problem;
use crate::render::problem_page::Card;
use crate::store::{self, Attempt, Filter, Opened, Store, StoreError, Timer};
use crate::workspace::Workspace;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sheet {
    pub running: bool,
    pub seconds_allowed: i64,
    pub seconds_left: i64,
    pub score: f64,
    pub max_score: u32,
    /// Some of the score was earned on a practice copy's tests.
    pub practice: bool,
    pub problems: Vec<Row>,
    /// When an attempt had to begin, to count.
    #[serde(skip)]
    pub period: RangeInclusive<i64>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    pub problem: String,
    #[serde(flatten)]
    pub standing: Standing,
    /// 0 where the workspace has only the problem's examples, and so cannot score it.
    pub max_score: u32,
    pub attempts: usize,
    pub solved_after_seconds: Option<i64>,
    pub opened: Opened,
}

impl Row {
    pub fn is_done(&self) -> bool {
        self.standing.solved || self.max_score == 0 && self.standing.state == State::ExamplesPass
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ClockError {
    #[error("a practice test is already running. See it with `gauntlet clock`, or end it with `gauntlet clock --stop`")]
    Running,
    #[error("{0} does not say how many `minutes` it takes. Give the whole test's time with --minutes")]
    NoMinutes(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Restart(#[from] RestartError),
}

/// Puts each problem back to its starter in the given language, and starts the clock.
pub fn start(
    workspace: &Workspace,
    author: &str,
    tasks: &[(Arc<Problem>, &Language)],
    minutes: Option<f64>,
) -> Result<Vec<Moved>, ClockError> {
    let store = Store::open(workspace.root())?;
    if latest(&store, author)?.is_some_and(|sheet| sheet.running) {
        return Err(ClockError::Running);
    }
    let problems = || tasks.iter().map(|(problem, _)| problem);
    let own_minutes = |problem: &Arc<Problem>| {
        problem.minutes.map(f64::from).ok_or_else(|| ClockError::NoMinutes(problem.slug.clone()))
    };
    let minutes = minutes.map_or_else(|| problems().map(own_minutes).sum(), Ok)?;
    let mut moved = Vec::new();
    for (problem, language) in tasks {
        moved.extend(start::restart(workspace, author, problem, language)?);
    }
    let listed: Vec<_> = problems().map(|problem| (problem.slug.clone(), Card::of(problem).points_here())).collect();
    let now = store::now();
    store.start_timer(author, &listed, now, now + (minutes * 60_000.0) as i64)?;
    Ok(moved)
}

/// The author's latest practice test, running or over.
pub fn latest(store: &Store, author: &str) -> Result<Option<Sheet>, StoreError> {
    store.latest_timer(author)?.map(|timer| settle(store, author, timer, false)).transpose()
}

pub fn stop(store: &Store, author: &str) -> Result<Option<Sheet>, StoreError> {
    store.latest_timer(author)?.map(|timer| settle(store, author, timer, true)).transpose()
}

/// The test that was not yet known to be over when an attempt `began`.
pub fn after_attempt(store: &Store, author: &str, began: i64) -> Result<Option<Sheet>, StoreError> {
    store
        .latest_timer(author)?
        .filter(|timer| timer.ended.is_none_or(|ended| ended >= began))
        .map(|timer| settle(store, author, timer, false))
        .transpose()
}

/// Ends the test if its time is up, if all is solved, or if asked to.
fn settle(store: &Store, author: &str, timer: Timer, stop: bool) -> Result<Sheet, StoreError> {
    let until = timer.ended.unwrap_or_else(|| store::now().min(timer.deadline));
    let attempts = store.attempts(Filter { author: Some(author), ..Filter::default() })?;
    let row = |(slug, points): &(String, u32)| {
        let is_in_time = |attempt: &&Attempt| attempt.problem == *slug && (timer.started..=until).contains(&attempt.at);
        let in_time = || attempts.iter().filter(is_in_time);
        let solving = in_time().rfind(|attempt| attempt.solves());
        Ok(Row {
            problem: slug.clone(),
            standing: Standing::of(in_time(), *points),
            max_score: *points,
            attempts: in_time().count(),
            solved_after_seconds: solving.map(|attempt| (attempt.at - timer.started) / 1000),
            opened: store.opened_during(author, slug, timer.started..=until)?,
        })
    };
    let problems = timer.problems.iter().map(row).collect::<Result<Vec<_>, StoreError>>()?;
    let running = timer.ended.is_none()
        && !stop
        && until < timer.deadline
        && problems.iter().any(|row| row.standing.state != State::Solved);
    if !running && timer.ended.is_none() {
        store.end_timer(timer.id, until)?;
    }
    Ok(Sheet {
        running,
        seconds_allowed: (timer.deadline - timer.started + 999) / 1000,
        seconds_left: (timer.deadline - until + 999) / 1000,
        score: score::total(problems.iter().filter_map(|row| row.standing.best_score)),
        max_score: problems.iter().map(|row| row.max_score).sum(),
        practice: attempts.iter().any(|attempt| attempt.practice && (timer.started..=until).contains(&attempt.at)),
        problems,
        period: timer.started..=until,
    })
}
