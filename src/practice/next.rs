//! Picks what to do now from the history, and says why.

use std::collections::HashSet;

use serde::Serialize;

use super::clock::Sheet;
use super::curriculum::{Curriculum, Step, Topic};
use super::mistakes::habits;
use super::progress::State;
use super::summary;
use crate::model::names;
use crate::store::{Attempt, Effort, Slip};

const MAX_SUGGESTIONS: usize = 3;
const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// How many days after it was last solved a problem is due again. Each further solution takes the next figure.
const DAYS_UNTIL_DUE: [i64; 4] = [7, 21, 60, 180];

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Motive {
    InTheTest,
    Unfinished,
    RecurringMistake,
    DueAgain,
    NextStep,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Suggestion {
    pub problem: String,
    pub title: String,
    pub track: Option<String>,
    pub motive: Motive,
    pub reason: String,
}

pub struct Adviser<'a> {
    pub curriculum: &'a Curriculum,
    /// The newest first.
    pub efforts: &'a [Effort],
    pub clock: Option<&'a Sheet>,
    pub now: i64,
}

impl Adviser<'_> {
    /// The best first. There are none when all is solved and nothing is due.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        let mut all: Vec<_> = self.in_the_test().collect();
        if all.is_empty() {
            // One review a day comes first, so that a pile of them never stops new work.
            let (early, late) = if self.has_reviewed_today() { (None, self.due()) } else { (self.due(), None) };
            let mut steps = self.next_steps();
            let pressing = [self.unfinished(), self.recurring_mistake(), early, steps.next(), late];
            all.extend(pressing.into_iter().flatten().chain(steps));
        }
        let mut named = HashSet::new();
        all.retain(|suggestion| named.insert(suggestion.problem.clone()));
        all.truncate(MAX_SUGGESTIONS);
        all
    }

    fn attempts(&self) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.efforts.iter().map(|effort| &effort.attempt)
    }

    fn suggest(&self, step: &Step, motive: Motive, reason: String) -> Suggestion {
        let track = self.curriculum.topic_of(&step.card.slug).and_then(|topic| topic.title.clone());
        Suggestion { problem: step.card.slug.clone(), title: step.card.title.clone(), track, motive, reason }
    }

    fn in_the_test(&self) -> impl Iterator<Item = Suggestion> {
        let rows = self.clock.into_iter().filter(|sheet| sheet.running).flat_map(|sheet| &sheet.problems);
        let steps = rows.filter(|row| !row.is_done()).filter_map(|row| self.curriculum.step(&row.problem));
        steps.map(|step| self.suggest(step, Motive::InTheTest, "It is in the practice test that is running.".into()))
    }

    fn unfinished(&self) -> Option<Suggestion> {
        let latest = self.attempts().next()?;
        let step = self.curriculum.step(&latest.problem).filter(|step| step.is_to_do())?;
        // All tests may pass while a checker or a rule holds points back.
        let outcome = match latest.score {
            Some(_) if latest.passed == latest.total => format!("scored {}", summary::attempt_score(latest)),
            _ => format!("passed {} of {}", latest.passed, names::count(latest.total as usize, "test")),
        };
        Some(self.suggest(step, Motive::Unfinished, format!("You worked on it last, and that attempt {outcome}.")))
    }

    /// A mistake made in two problems of a topic, until another of them is solved without it.
    fn recurring_mistake(&self) -> Option<Suggestion> {
        self.topics_by_recency().into_iter().find_map(|topic| {
            let efforts: Vec<_> = self.efforts.iter().filter(|effort| topic.has(&effort.attempt.problem)).collect();
            let habit = habits(efforts.iter().copied()).into_iter().find(|habit| {
                let mut since = efforts.iter().take_while(|effort| effort.slip != Some(habit.kind));
                let is_overcome =
                    since.any(|Effort { attempt, .. }| attempt.solves() && !habit.problems.contains(&attempt.problem));
                habit.problems.len() > 1 && habit.kind != Slip::WrongExample && !is_overcome
            })?;
            let to_do = || self.curriculum.steps_of(topic).filter(|step| step.is_to_do());
            let step = to_do().find(|step| !habit.problems.contains(&step.card.slug)).or_else(|| to_do().next())?;
            let place = topic.title.as_ref().map(|title| format!(" in {title}")).unwrap_or_default();
            let (name, problems) = (habit.name.to_lowercase(), habit.problems.join(", "));
            let reason = format!("The same mistake keeps coming back{place}: {name} ({problems}). {}", habit.remedy);
            Some(self.suggest(step, Motive::RecurringMistake, reason))
        })
    }

    /// When a problem was solved, the oldest first. Solutions within a day of one another count as one.
    fn solved_at(&self, slug: &str) -> Vec<i64> {
        let solving = self.attempts().rev().filter(|attempt| attempt.problem == slug && attempt.solves());
        let mut times: Vec<_> = solving.map(|attempt| attempt.at).collect();
        times.dedup_by(|later, earlier| *later - *earlier < DAY_MS);
        times
    }

    fn has_reviewed_today(&self) -> bool {
        let mut times = self.curriculum.steps.iter().map(|step| self.solved_at(&step.card.slug));
        times.any(|times| matches!(times[..], [_, .., latest] if self.now - latest < DAY_MS))
    }

    /// The one that is most overdue.
    fn due(&self) -> Option<Suggestion> {
        let overdue = self.curriculum.steps.iter().filter_map(|step| {
            let times = self.solved_at(&step.card.slug);
            let days = (self.now - times.last()?) / DAY_MS;
            let overdue_by = days - DAYS_UNTIL_DUE.get(times.len() - 1)?;
            (overdue_by >= 0).then_some((overdue_by, days, step))
        });
        let (_, days, step) = overdue.max_by_key(|(overdue_by, ..)| *overdue_by)?;
        let reason = format!("You solved it {days} days ago, and it is due again. Solve it afresh, to make it stick.");
        Some(self.suggest(step, Motive::DueAgain, reason))
    }

    fn next_steps(&self) -> impl Iterator<Item = Suggestion> {
        self.topics_by_recency().into_iter().filter_map(|topic| {
            let step = self.curriculum.steps_of(topic).find(|step| step.is_to_do())?;
            let (done, all) = (topic.done, topic.problems.len());
            let reason = match &topic.title {
                Some(title) if step.standing.state == State::Attempted => {
                    format!("You began it, and it is the next step in {title}.")
                }
                Some(title) if topic.problems[0] == step.card.slug => format!("It is the first step in {title}."),
                Some(title) => format!("It is the next step in {title}, where you have solved {done} of {all}."),
                None if self.curriculum.topics.len() > 1 => "It is the easiest of the other problems.".into(),
                None => "It is the easiest that you have not solved.".into(),
            };
            Some(self.suggest(step, Motive::NextStep, reason))
        })
    }

    /// The one that was worked on last comes first, and those that were never begun keep their order.
    fn topics_by_recency(&self) -> Vec<&Topic> {
        let mut topics: Vec<_> = self.curriculum.topics.iter().collect();
        let age = |topic: &&Topic| self.attempts().take_while(|attempt| !topic.has(&attempt.problem)).count();
        topics.sort_by_cached_key(age);
        topics
    }
}
