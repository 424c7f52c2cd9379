//! A mock assessment: draws the problems of a practice test, and afterwards says what to practise.

use std::hash::{BuildHasher, RandomState};

use serde::Serialize;

use super::clock::{Row, Sheet};
use super::curriculum::{Curriculum, Step, hardness};
use super::mistakes::habits;
use super::progress::{Progress, State};
use super::start;
use crate::language::Language;
use crate::model::names;
use crate::store::Effort;
use crate::workspace::Workspace;

const USUAL_COUNT: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    #[error(
        "no problem that you have not seen fits. Ask for other topics or difficulties, or choose the problems yourself"
    )]
    NoneLeft,
    #[error("the problems do not say how many `minutes` they take. Give the whole test's time with --minutes")]
    NoMinutes,
    #[error(
        "you asked for {wanted} problems, and of those that you have not seen only {left} fit. Ask for fewer, or for more topics"
    )]
    TooFew { wanted: usize, left: usize },
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub count: Option<usize>,
    pub language: Option<&'a Language>,
    /// The test's time is given, so a problem need not say how long it takes.
    pub has_minutes: bool,
}

/// Slugs of problems for which the student has no file, attempt or opened hint, from easy to hard.
pub fn draw(
    workspace: &Workspace,
    author: &str,
    progress: &Progress,
    curriculum: &Curriculum,
    Request { count, language, has_minutes }: Request,
) -> Result<Vec<String>, DrawError> {
    let begun = start::begun(workspace, author);
    let is_unseen = |Step { card, standing, .. }: &Step| {
        standing.state == State::New && !begun.contains(&card.slug) && !progress.has_had_help(&card.slug)
    };
    let allows = |step: &Step, language: &Language| {
        let problem = workspace.catalog().find(&step.card.slug).ok().and_then(|entry| entry.outline().ok());
        problem.is_some_and(|problem| start::language_for(workspace, author, &problem, Some(&language.name)).is_ok())
    };
    let mut pool: Vec<_> = curriculum.steps.iter().filter(|step| step.is_to_do() && is_unseen(step)).collect();
    pool.retain(|step| language.is_none_or(|language| allows(step, language)));
    if pool.is_empty() {
        return Err(DrawError::NoneLeft);
    }
    pool.retain(|step| has_minutes || step.card.minutes.is_some());
    match (count, pool.len()) {
        (_, 0) => Err(DrawError::NoMinutes),
        (Some(wanted), left) if wanted > left => Err(DrawError::TooFew { wanted, left }),
        _ => Ok(spread(curriculum, pool, count.unwrap_or(USUAL_COUNT))),
    }
}

/// At random, but as evenly as can be over difficulties, and then over topics.
fn spread(curriculum: &Curriculum, mut pool: Vec<&Step>, count: usize) -> Vec<String> {
    let (chance, mut drawn) = (RandomState::new(), Vec::<&Step>::new());
    let topic = |step: &Step| curriculum.topic_of(&step.card.slug).map(|topic| &topic.title);
    while drawn.len() < count {
        let likeness = |step: &Step| {
            let as_hard = drawn.iter().filter(|other| hardness(&other.card) == hardness(&step.card)).count();
            let of_its_topic = drawn.iter().filter(|other| topic(other) == topic(step)).count();
            (as_hard, of_its_topic, chance.hash_one(&step.card.slug))
        };
        let Some(index) = (0..pool.len()).min_by_key(|index| likeness(pool[*index])) else { break };
        drawn.push(pool.swap_remove(index));
    }
    drawn.sort_by_key(|step| hardness(&step.card));
    drawn.iter().map(|step| step.card.slug.clone()).collect()
}

/// A problem of a test that went badly, and what to do about it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lesson {
    pub problem: String,
    pub track: Option<String>,
    pub finding: String,
    /// What to solve now: an easier problem of its track, or itself, or the next one.
    pub practise: Option<String>,
}

/// `None` while the test runs.
pub fn lessons(workspace: &Workspace, progress: &Progress, sheet: &Sheet) -> Option<Vec<Lesson>> {
    if sheet.running {
        return None;
    }
    let (curriculum, efforts) = (Curriculum::load(workspace, progress), progress.efforts());
    let lesson = |row: &Row| {
        let topic = curriculum.topic_of(&row.problem)?;
        let to_do = curriculum.steps_of(topic).find(|step| step.is_to_do());
        // Problems in no track have nothing to do with one another.
        let step =
            to_do.filter(|_| topic.title.is_some()).or(curriculum.step(&row.problem).filter(|own| own.is_to_do()));
        let in_time = efforts
            .iter()
            .filter(|Effort { attempt, .. }| attempt.problem == row.problem && sheet.period.contains(&attempt.at));
        Some(Lesson {
            problem: row.problem.clone(),
            track: topic.title.clone(),
            finding: finding(row, in_time)?,
            practise: step.map(|step| step.card.slug.clone()),
        })
    };
    Some(sheet.problems.iter().filter_map(lesson).collect())
}

fn finding<'a>(row: &Row, efforts: impl Iterator<Item = &'a Effort>) -> Option<String> {
    let (slug, habit) = (&row.problem, habits(efforts).into_iter().next());
    let outcome = match (row.is_done(), row.opened.editorial, row.opened.hints as usize) {
        (false, ..) if row.attempts == 0 => format!("You made no attempt at {slug}."),
        (false, ..) => format!("You did not finish {slug}."),
        (true, true, _) => format!("You needed the editorial for {slug}."),
        (true, _, hints @ 1..) => format!("You needed {} for {slug}.", names::count(hints, "hint")),
        (true, ..) if habit.is_some() => format!("You needed {} for {slug}.", names::count(row.attempts, "attempt")),
        (true, ..) => return None,
    };
    let mistake = habit.map(|habit| format!(" {}: {}", habit.name, habit.remedy));
    Some(outcome + &mistake.unwrap_or_default())
}
