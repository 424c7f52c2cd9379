//! What each group is worth in the package.

use super::test_data::Test;
use crate::problem::{Convention, Problem, StreamsTask};

pub enum Scoring {
    PassFail,
    /// By group.
    Groups(Vec<Worth>),
}

/// A group's score, and how it comes of its tests' scores.
#[derive(Clone, Copy)]
pub struct Worth {
    pub score: f64,
    pub fold: Fold,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Least,
    Average,
    Sum,
}

impl Scoring {
    pub fn of(problem: &Problem, task: &StreamsTask, tests: &[Test]) -> Result<Self, String> {
        let is_one_whole = matches!(&problem.groups[..], [only] if only.all_or_nothing);
        if is_one_whole && !gives_scores(task, tests) {
            return Ok(Self::PassFail);
        }
        let weights: u64 = problem.groups.iter().map(|group| u64::from(group.weight)).sum();
        let hundredths = |weight: u32| u64::from(weight) * u64::from(problem.points) * 100;
        // Judges add scores up in decimals, where three thirds miss the whole.
        let is_exact = problem.groups.iter().all(|group| hundredths(group.weight).is_multiple_of(weights));
        let unit = if is_exact { f64::from(problem.points) / weights as f64 } else { 1.0 };
        let worths = problem.groups.iter().map(|group| Worth {
            score: rounded(f64::from(group.weight) * unit),
            fold: if group.all_or_nothing { Fold::Least } else { Fold::Average },
        });
        let worths: Vec<_> = worths.collect();
        Ok(Self::Groups(if writes_own_scores(task, tests) { fit_to_checker(worths, tests)? } else { worths }))
    }

    pub fn is_pass_fail(&self) -> bool {
        matches!(self, Self::PassFail)
    }
}

/// Whether the checker may give a test a part of its points.
pub fn gives_scores(task: &StreamsTask, tests: &[Test]) -> bool {
    let calls = |function| task.checker.as_ref().is_some_and(|checker| checker.text.contains(function));
    let is_testlib = task.protocol.convention == Convention::Testlib;
    tests.iter().any(|test| test.stdin.max_score.is_some())
        || is_testlib && ["quitp", "_pc", "\"points "].into_iter().any(calls)
}

/// Whether no adapter stands between the checker's score and the judge.
pub fn writes_own_scores<'a>(task: &StreamsTask, tests: impl IntoIterator<Item = &'a Test<'a>>) -> bool {
    task.protocol.convention == Convention::Icpc && tests.into_iter().any(|test| test.stdin.max_score.is_some())
}

/// A package takes the number in `score.txt` as it is, so each test must be worth just its `max_score`.
fn fit_to_checker(worths: Vec<Worth>, tests: &[Test]) -> Result<Vec<Worth>, String> {
    let fit = |unit: f64| -> Option<Vec<Worth>> {
        let fit_group = |(group, worth): (usize, &Worth)| {
            let score = rounded(worth.score * unit);
            let members: Vec<_> = tests.iter().filter(|test| test.label.group == group).collect();
            let are_out_of = |most| members.iter().all(|test| test.stdin.max_score.map(rounded) == Some(rounded(most)));
            if score == 0.0 || are_out_of(score) {
                return Some(Worth { score, ..*worth });
            }
            let adds_up = worth.fold == Fold::Average && are_out_of(score / members.len() as f64);
            adds_up.then_some(Worth { score, fold: Fold::Sum })
        };
        worths.iter().enumerate().map(fit_group).collect()
    };
    let rescaled = || {
        let test = tests.iter().find(|test| worths[test.label.group].score > 0.0)?;
        fit(test.stdin.max_score? / worths[test.label.group].score)
    };
    fit(1.0).or_else(rescaled).ok_or_else(|| {
        "a package cannot weigh the scores that a checker writes. Make each test's `max_score` its group's points"
            .into()
    })
}

/// Within the six decimals that a judge keeps.
pub fn rounded(score: f64) -> f64 {
    (score * 1e4).round() / 1e4
}
