//! How a wrong program fails: on the small inputs, or else on the tests. A diagnosis compares these.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arena::{Arena, Probe, SMALL_BATCHES};
use super::outcome::Outcome;
use super::runner::Runner;
use super::{Fault, Judge, Lesson, Suite, Timing, kind};
use crate::language::{BuildRequest, Profile, Program};
use crate::model::reason::Reason;
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::parallel;
use crate::problem::{Mistake, Problem};
use crate::sandbox::Cancel;

/// Each input that ends its process costs a new one, and a hang costs far more.
const MAX_DEATHS: usize = 3;
/// A test is slow once it takes this part of the time limit.
pub const SLOW_SHARE: u32 = 20;
/// Few methods are slow on an input this small. On a larger one, all that are quadratic look alike.
const MAX_TELLING_SIZE: usize = 1000;

// Digests are odd.
pub const RIGHT: u64 = 0;
const LEAST: u64 = 2;

/// A practice copy stores these, so how they are made and compared is part of its format.
#[derive(Serialize, Deserialize)]
pub struct KnownMistake {
    pub message: Option<String>,
    pub behaviour: Behaviour,
}

#[derive(Serialize, Deserialize)]
pub struct Behaviour {
    pub small: Marks,
    pub large: Option<Large>,
}

/// For each small input, `RIGHT` or a digest of the failure.
#[derive(Default, Serialize, Deserialize)]
pub struct Marks {
    pub exact: Vec<u64>,
    /// As if no answer were below the least that is ever right.
    pub raised: Vec<u64>,
}

impl Marks {
    pub fn are_all_right(&self) -> bool {
        self.exact.iter().all(|mark| *mark == RIGHT)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Large {
    SlowFrom { size: usize },
    Fails { verdicts: Vec<Verdict>, reason: Option<Reason> },
}

/// How a program did on the small inputs.
pub enum Trial {
    Marks(Marks),
    KeepsDying,
    OutOfPatience,
}

/// When a trial is given up.
#[derive(Clone, Copy)]
pub enum Patience {
    /// After so much CPU time, so that a busy machine gives the same diagnosis.
    Total(Duration),
    /// As soon as a process ends early, which an unoptimised build may do for lack of time or stack.
    UntilADeath,
}

/// Learning how the mistakes behave is done once for each problem.
pub fn study_all(
    judge: &Judge,
    problem: &Problem,
    is_wanted: impl Fn(&Mistake) -> bool,
    suite: &Arc<Suite>,
    cancel: &Cancel,
) -> Result<Vec<KnownMistake>, Fault> {
    let wanted: Vec<_> = problem.mistakes.iter().filter(|mistake| is_wanted(mistake)).collect();
    let studied = parallel::map(judge.lanes(), &wanted, |mistake| {
        let study = || study(judge, problem, mistake, suite, cancel);
        let behaviour = match suite.is_practice {
            true => study()?,
            false => judge
                .remembered(judge.key("behaviour", problem, Some(&mistake.source))?, || study().map(Lesson::Lasting))?,
        };
        Ok(behaviour.map(|behaviour| KnownMistake { message: mistake.message.clone(), behaviour }))
    });
    studied.into_iter().filter_map(Result::transpose).collect()
}

pub fn on_small_inputs(
    judge: &Judge,
    problem: &Problem,
    suite: &Arc<Suite>,
    program: &Program,
    patience: Patience,
    cancel: &Cancel,
) -> Result<Trial, Fault> {
    let mut arena = Arena::for_suite(judge, problem, suite, cancel)?;
    let mut suspect = arena.suspect(program)?;
    let (mut marks, mut deaths) = (Marks::default(), 0);
    for index in 0..SMALL_BATCHES {
        let batch = arena.batch(index)?;
        let least = batch.iter().map_while(|probe| whole_number(&probe.expected, problem)).min();
        let mut rest: &[_] = &batch.iter().collect::<Vec<_>>();
        while !rest.is_empty() {
            let outcomes = arena.advance(&mut suspect, rest)?;
            let has_ended_early = |outcome: &Outcome| outcome.answer.is_none() && !outcome.has_panicked;
            let is_out_of_patience = match patience {
                Patience::Total(time) => suspect.shared.spent > time,
                Patience::UntilADeath => outcomes.len() < rest.len() || outcomes.iter().any(has_ended_early),
            };
            if is_out_of_patience {
                return Ok(Trial::OutOfPatience);
            }
            for (outcome, probe) in outcomes.iter().zip(rest) {
                let exact = mark(outcome, problem);
                marks.exact.push(exact);
                marks.raised.push(least.and_then(|least| raised_mark(outcome, probe, least, problem)).unwrap_or(exact));
            }
            rest = &rest[outcomes.len()..];
            // A whole program gets a process for each input in any case.
            let has_answered_its_one = matches!(&outcomes[..], [only] if only.answer.is_some());
            deaths += usize::from(!rest.is_empty() && !has_answered_its_one);
            if deaths > MAX_DEATHS {
                return Ok(Trial::KeepsDying);
            }
        }
    }
    Ok(Trial::Marks(marks))
}

fn mark(outcome: &Outcome, problem: &Problem) -> u64 {
    if outcome.verdict == Verdict::Accepted {
        return RIGHT;
    }
    let answer = outcome.answer.as_ref().and_then(|answer| kind::of(problem).essence(answer));
    let failure = answer.unwrap_or_else(|| format!("{:?}", outcome.cause.as_ref().map(|cause| cause.reason)));
    let digest = blake3::hash(failure.as_bytes());
    digest.as_bytes()[..8].iter().fold(0, |mark, byte| mark << 8 | u64::from(*byte)) | 1
}

/// The mark of a wrong answer that is at most `least`, were it `least`.
fn raised_mark(outcome: &Outcome, probe: &Probe, least: i128, problem: &Problem) -> Option<u64> {
    if outcome.verdict == Verdict::Accepted || whole_number(outcome.answer.as_ref()?, problem)? > least {
        return None;
    }
    Some(if whole_number(&probe.expected, problem) == Some(least) { RIGHT } else { LEAST })
}

fn whole_number(answer: &[u8], problem: &Problem) -> Option<i128> {
    if let Value::Int(number) = kind::of(problem).answer_value(answer)? { Some(number) } else { None }
}

fn study(
    judge: &Judge,
    problem: &Problem,
    mistake: &Mistake,
    suite: &Arc<Suite>,
    cancel: &Cancel,
) -> Result<Option<Behaviour>, Fault> {
    if cancel.is_cancelled() {
        return Err(Fault::Cancelled);
    }
    if let Some(small) = quick_failures(judge, problem, mistake, suite, cancel)? {
        return Ok(Some(Behaviour { small, large: None }));
    }
    let Ok(program) = judge.build(problem, &mistake.source, cancel)? else { return Ok(None) };
    let patience = Patience::Total(Duration::MAX);
    let Trial::Marks(small) = on_small_inputs(judge, problem, suite, &program, patience, cancel)? else {
        return Ok(None);
    };
    if !small.are_all_right() {
        return Ok(Some(Behaviour { small, large: None }));
    }
    if mistake.verdict == Verdict::TimeLimit {
        let mut runner = Runner::new(&program, problem.limits, cancel)?;
        let mut referee = kind::of(problem).referee(judge, problem, cancel)?;
        for case in suite.cases.iter().filter(|case| case.size <= MAX_TELLING_SIZE) {
            let outcomes =
                referee.run_many(&mut runner, &[(&case.input, &case.expected)], problem.limits.time() / SLOW_SHARE)?;
            if outcomes[0].verdict == Verdict::TimeLimit {
                return Ok(Some(Behaviour { small, large: Some(Large::SlowFrom { size: case.size }) }));
            }
        }
        return Ok(None);
    }
    let (mut verdicts, mut reason) = (Vec::new(), None);
    judge.run_tests(problem, &program, suite, Timing::Crowded, cancel, &mut |_, outcome| {
        verdicts.push(outcome.verdict);
        reason = reason.or(outcome.cause.map(|cause| cause.reason));
        Ok(())
    })?;
    Ok(Some(Behaviour { small, large: Some(Large::Fails { verdicts, reason }) }))
}

/// Wrong answers to small inputs are the same from an unoptimised build, which takes half as long.
fn quick_failures(
    judge: &Judge,
    problem: &Problem,
    mistake: &Mistake,
    suite: &Arc<Suite>,
    cancel: &Cancel,
) -> Result<Option<Marks>, Fault> {
    if mistake.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let request = BuildRequest { profile: Profile::Quick, ..super::request(problem, &mistake.source) };
    let Some(program) = judge.build_request(&request, cancel)?.ok().filter(Program::is_library) else {
        return Ok(None);
    };
    Ok(match on_small_inputs(judge, problem, suite, &program, Patience::UntilADeath, cancel)? {
        Trial::Marks(small) if !small.are_all_right() => Some(small),
        _ => None,
    })
}
