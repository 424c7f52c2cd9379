//! Names the known mistake that a submission behaves like. No diagnosis is better than a wrong one.
//!
//! Most mistakes show on small inputs: the two must then give the same wrong answers on the same inputs.
//! Failing that, they are compared again without two things in which rewrites of one idea differ: how they break
//! ties, and whether they raise an impossibly low answer.
//! The rest, such as an overflow or a slow algorithm, are right on all small inputs: the submission must be
//! too, and must begin to fail on the tests in the same way and at the same size.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::arena::{Arena, SMALL_BATCHES};
use super::behaviour::{
    Behaviour, KnownMistake, Large, Patience, RIGHT, SLOW_SHARE, Trial, on_small_inputs, study_all,
};
use super::practice::Practice;
use super::{Fault, Judge, Lesson, Suite, kind};
use crate::language::Program;
use crate::model::judgement::Judgement;
use crate::model::reason::Reason;
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::parallel;
use crate::problem::{Mistake, Problem};
use crate::sandbox::Cancel;

const MIN_SHARED_FAILURES: usize = 5;
/// Of the inputs that either one fails, the share on which they must give the same wrong answer.
/// Rewrites that break ties differently agree on most; no unrelated bug that was tried agreed on half.
const MIN_AGREEMENT: f64 = 2.0 / 3.0;
const MAX_SIZE_RATIO: usize = 3;

pub fn diagnose(
    judge: &Judge,
    problem: &Problem,
    judgement: &Judgement,
    program: &Program,
    patience: Duration,
    cancel: &Cancel,
) -> Result<Lesson<Option<String>>, Fault> {
    let has_messages = problem.practice || problem.mistakes.iter().any(|mistake| mistake.message.is_some());
    if judgement.verdict() == Verdict::Accepted || !has_messages {
        return Ok(Lesson::Lasting(None));
    }
    let suite = judge.suite(problem, false, cancel)?;
    // Studying a slow mistake means waiting for it.
    let has_timed_out = judgement.tests.iter().any(|test| test.verdict == Verdict::TimeLimit);
    let may_fit = |mistake: &Mistake| has_timed_out || mistake.verdict != Verdict::TimeLimit;
    let studying = &cancel.part(None);
    let (trial, known) = parallel::both(
        judge.lanes(),
        || {
            let trial = on_small_inputs(judge, problem, &suite, program, Patience::Total(patience), cancel);
            if !matches!(trial, Ok(Trial::Marks(_))) {
                studying.cancel();
            }
            trial
        },
        || match problem.practice {
            true => Ok(Practice::read(problem)?.mistakes),
            false => study_all(judge, problem, may_fit, &suite, studying),
        },
    );
    let small = match trial? {
        Trial::Marks(small) => small,
        Trial::KeepsDying => return Ok(Lesson::Lasting(None)),
        Trial::OutOfPatience => return Ok(Lesson::CutShort(None)),
    };
    let known = known?;
    let mut matches = ranked(&known, |behaviour| match &behaviour.large {
        None => agreement(small.exact.iter().zip(&behaviour.small.exact)),
        Some(large) => (small.are_all_right() && fails_alike(judgement, large, problem, &suite)).then_some(1.0),
    });
    if matches.is_empty() && !small.are_all_right() {
        let ties = ties(judge, problem, &suite, cancel)?;
        matches = ranked(&known, |behaviour| {
            let pairs = || small.raised.iter().zip(&behaviour.small.raised);
            let untied = pairs().zip(&ties).filter(|(_, has_tie)| !**has_tie).map(|(pair, _)| pair);
            agreement(pairs()).or_else(|| agreement(untied))
        });
    }
    Ok(Lesson::Lasting(match matches[..] {
        [(best, first), (next, second), ..] if best == next && first != second => None,
        [(_, message), ..] => message.clone(),
        [] => usual_slowness(judgement, problem).filter(|_| small.are_all_right()),
    }))
}

/// Methods that are slow only on large inputs all look alike, so this is told as the guess that it is.
fn usual_slowness(judgement: &Judgement, problem: &Problem) -> Option<String> {
    let slow: Vec<_> = problem.mistakes.iter().filter(|mistake| mistake.verdict == Verdict::TimeLimit).collect();
    let [only] = slow[..] else { return None };
    let message = only.message.as_ref().filter(|_| is_only_slow(judgement, problem))?;
    Some(format!("{message} (This is a guess: it is the usual cause of a time-out here.)"))
}

/// A sleeper is not slow, and a slow solution that is also wrong has some other trouble.
fn is_only_slow(judgement: &Judgement, problem: &Problem) -> bool {
    let mut failures = judgement.tests.iter().filter(|test| test.verdict.is_failure());
    failures.all(|test| test.verdict == Verdict::TimeLimit && test.usage.time_ms > slow_ms(problem))
}

fn slow_ms(problem: &Problem) -> f64 {
    problem.limits.time_ms as f64 / f64::from(SLOW_SHARE)
}

/// The messages of the mistakes that are alike at all, the likest first.
fn ranked(known: &[KnownMistake], likeness: impl Fn(&Behaviour) -> Option<f64>) -> Vec<(f64, &Option<String>)> {
    let mut matches: Vec<_> =
        known.iter().filter_map(|known| Some((likeness(&known.behaviour)?, &known.message))).collect();
    matches.sort_by(|a, b| b.0.total_cmp(&a.0));
    matches
}

/// For each small input, whether some number comes twice in it.
fn ties(judge: &Judge, problem: &Problem, suite: &Arc<Suite>, cancel: &Cancel) -> Result<Vec<bool>, Fault> {
    fn has_tie(value: &Value, seen: &mut HashSet<i128>) -> bool {
        match value {
            Value::Int(number) => !seen.insert(*number),
            other => other.items().iter().any(|item| has_tie(item, seen)),
        }
    }
    let mut arena = Arena::for_suite(judge, problem, suite, cancel)?;
    let mut ties = Vec::new();
    for index in 0..SMALL_BATCHES {
        for probe in arena.batch(index)?.iter() {
            let named = kind::of(problem).input_values(&probe.input).unwrap_or_default();
            let mut seen = HashSet::new();
            ties.push(named.iter().any(|(_, value)| has_tie(value, &mut seen)));
        }
    }
    Ok(ties)
}

/// Of a submission's marks, each with the mistake's.
fn agreement<'a>(pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> Option<f64> {
    let failures = pairs.filter(|(a, b)| **a != RIGHT || **b != RIGHT);
    let (shared, all) = failures.fold((0, 0), |(shared, all), (a, b)| (shared + usize::from(a == b), all + 1));
    Some(shared as f64 / f64::from(all)).filter(|share| shared >= MIN_SHARED_FAILURES && *share >= MIN_AGREEMENT)
}

fn fails_alike(judgement: &Judgement, mistake: &Large, problem: &Problem, suite: &Suite) -> bool {
    let tests = &judgement.tests;
    match mistake {
        Large::Fails { verdicts, reason } => {
            let is_the_same = tests.iter().map(|test| &test.verdict).eq(verdicts)
                && (reason.is_none() || *reason == judgement.first_cause().map(|cause| cause.reason));
            // A cast wraps where a sum would have panicked.
            let wrapped = verdicts
                .iter()
                .map(|verdict| if *verdict == Verdict::RuntimeError { Verdict::WrongAnswer } else { *verdict });
            is_the_same || *reason == Some(Reason::Overflow) && tests.iter().map(|test| test.verdict).eq(wrapped)
        }
        Large::SlowFrom { size } => {
            let onset = tests
                .iter()
                .zip(&suite.cases)
                .find(|(test, _)| test.usage.time_ms > slow_ms(problem))
                .map(|(_, case)| case.size);
            is_only_slow(judgement, problem)
                && onset.is_some_and(|onset| onset.max(*size) <= MAX_SIZE_RATIO * onset.min(*size))
        }
    }
}
