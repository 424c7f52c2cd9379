//! What a student has done so far, read from the history.

use std::collections::HashSet;
use std::path::Path;

use serde::Serialize;

use super::student::Student;
use crate::model::score;
use crate::model::verdict::Verdict;
use crate::problem::Problem;
use crate::store::{Attempt, Effort, Filter, Opened, Store, StoreError};

const RECENT: usize = 5;

#[derive(Default)]
pub struct Progress {
    /// The newest first.
    attempts: Vec<Attempt>,
    store: Option<Store>,
    author: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum State {
    New,
    Attempted,
    /// As far as a students' copy can tell.
    ExamplesPass,
    Solved,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    pub state: State,
    pub solved: bool,
    pub best_score: Option<f64>,
}

impl Standing {
    /// A score counts as the same share of `points`, which may have changed since it was earned.
    pub fn of<'a>(attempts: impl Iterator<Item = &'a Attempt>, points: u32) -> Self {
        let mut standing = Self { state: State::New, solved: false, best_score: None };
        let mut examples_pass = false;
        for attempt in attempts {
            standing.state = State::Attempted;
            standing.solved |= attempt.solves();
            examples_pass |= attempt.verdict == Verdict::Accepted;
            let earned = attempt.score.map(|earned| score::share(points.into(), earned, attempt.max_score.into()));
            standing.best_score = standing.best_score.into_iter().chain(earned).reduce(f64::max);
        }
        match (standing.solved, examples_pass && standing.best_score.is_none()) {
            (true, _) => Self { state: State::Solved, ..standing },
            (_, true) => Self { state: State::ExamplesPass, ..standing },
            _ => standing,
        }
    }
}

/// The hints that a student has seen, and the editorial once it is open.
#[derive(Serialize)]
pub struct Help<'a> {
    pub hints: &'a [String],
    pub hint_count: usize,
    pub has_editorial: bool,
    pub editorial: Option<&'a str>,
}

impl<'a> Help<'a> {
    pub fn new(problem: &'a Problem, opened: Opened) -> Self {
        Self {
            hints: &problem.hints[..problem.hints.len().min(opened.hints as usize)],
            hint_count: problem.hints.len(),
            has_editorial: problem.editorial.is_some(),
            editorial: if opened.editorial { problem.editorial.as_deref() } else { None },
        }
    }
}

impl Progress {
    pub fn load(root: &Path, student: &Student) -> Result<Self, StoreError> {
        let Some(store) = Store::existing(root)? else { return Ok(Self::default()) };
        let mut attempts = store.attempts(Filter::default())?;
        attempts.retain(|attempt| student.owns(&attempt.author));
        Ok(Self { attempts, store: Some(store), author: student.name.clone() })
    }

    /// The newest first.
    pub fn attempts<'a>(&'a self, slug: &'a str) -> impl Iterator<Item = &'a Attempt> {
        self.attempts.iter().filter(move |attempt| attempt.problem == slug)
    }

    /// The newest first.
    pub fn efforts(&self) -> Vec<Effort> {
        let mut efforts = self.store.as_ref().and_then(|store| store.efforts().ok()).unwrap_or_default();
        let own: HashSet<_> = self.attempts.iter().map(|attempt| attempt.id).collect();
        efforts.retain(|effort| own.contains(&effort.attempt.id));
        efforts
    }

    pub fn has_had_help(&self, slug: &str) -> bool {
        let opened = self.store.as_ref().and_then(|store| store.ever_opened(&self.author, slug).ok());
        opened.is_some_and(|opened| opened.hints > 0 || opened.editorial)
    }

    pub fn standing(&self, slug: &str, points: u32) -> Standing {
        Standing::of(self.attempts(slug), points)
    }

    /// The latest attempts, and the best one however old it is.
    pub fn recent(&self, slug: &str) -> Vec<Attempt> {
        let share = |attempt: &Attempt| attempt.score.map(|earned| earned / f64::from(attempt.max_score));
        let best = self.attempts(slug).filter_map(share).reduce(f64::max);
        let best_at = self.attempts(slug).position(|attempt| share(attempt) == best);
        let kept = self.attempts(slug).enumerate().filter(|(index, _)| *index < RECENT || Some(*index) == best_at);
        kept.map(|(_, attempt)| attempt.clone()).collect()
    }

    /// While the problem is being timed, only what was opened or solved since the test began counts.
    pub fn help<'a>(&self, problem: &'a Problem) -> Result<Help<'a>, StoreError> {
        let Some(store) = &self.store else { return Ok(Help::new(problem, Opened::default())) };
        let (mut opened, since) = match store.latest_timer(&self.author)? {
            Some(timer) if timer.is_timing(&problem.slug) => {
                (store.opened_during(&self.author, &problem.slug, timer.started..=timer.deadline)?, timer.started)
            }
            _ => (store.ever_opened(&self.author, &problem.slug)?, 0),
        };
        let attempts = self.attempts(&problem.slug).filter(|attempt| attempt.at >= since);
        opened.editorial |= Standing::of(attempts, problem.points).solved;
        Ok(Help::new(problem, opened))
    }
}

/// Reveals the next hint, and remembers that. A `number` that is open already reveals nothing more.
pub fn open_hint<'a>(
    root: &Path,
    student: &Student,
    problem: &'a Problem,
    number: Option<u32>,
) -> Result<Help<'a>, StoreError> {
    let store = Store::open(root)?;
    let progress = Progress::load(root, student)?;
    let next = progress.help(problem)?.hints.len() as u32 + 1;
    if next as usize <= problem.hints.len() && number.is_none_or(|number| number >= next) {
        store.open_hint(&student.name, &problem.slug, next)?;
    }
    progress.help(problem)
}

pub fn open_editorial<'a>(root: &Path, student: &Student, problem: &'a Problem) -> Result<Help<'a>, StoreError> {
    if problem.editorial.is_some() {
        Store::open(root)?.open_editorial(&student.name, &problem.slug)?;
    }
    Progress::load(root, student)?.help(problem)
}
