//! The reference's side of a search: a growing pool of small valid inputs, each with its right answer.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::lane::Lane;
use super::outcome::Outcome;
use super::referee::{Question, Referee};
use super::runner::Runner;
use super::supply::{Made, Supply};
use super::{Fault, Judge, Suite};
use crate::cases::Plan;
use crate::language::Program;
use crate::model::interface::Part;
use crate::model::limits::MIB;
use crate::model::value::size_of_all;
use crate::problem::Problem;
use crate::sandbox::Cancel;

/// How far above the smallest size each batch reaches, in turn. Most mistakes show within four.
const REACHES: [usize; 8] = [2, 3, 4, 3, 5, 4, 7, 5];
/// The first batches hold only inputs that even an exponential solution gets through.
pub const SMALL_BATCHES: usize = 24;
/// After those, every fourth batch reaches further.
const FAR_REACHES: [usize; 4] = [12, 20, 10, 30];
pub const BATCH: usize = 250;
/// Fewer inputs make a batch when even the smallest are large.
pub const BATCH_SIZE: usize = 100_000;
/// On inputs this small, a solution that needs longer has hung.
const PATIENCE: Duration = Duration::from_millis(60);
/// Endless recursion fills a small stack sooner.
const STACK_BYTES: u64 = 24 * MIB;
const KEPT_BATCHES: usize = 100;

#[derive(Debug, Clone)]
pub struct Probe {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub size: usize,
}

impl Probe {
    pub fn question(&self) -> Question<'_> {
        (&self.input, &self.expected)
    }
}

/// The batches made so far, shared by every search of one problem with one seed.
pub type Pool = Arc<Mutex<Vec<Arc<[Probe]>>>>;

pub struct Arena<'a> {
    pub(super) judge: &'a Judge,
    pub(super) problem: &'a Problem,
    pub(super) supply: Supply<'a>,
    reference: Runner,
    referee: Referee<'a>,
    seed: u64,
    pool: Pool,
    cancel: Cancel,
    /// Its hidden tests are never a finding, since that would show them.
    pub(super) guarded: Option<Arc<Suite>>,
    /// The smallest valid input on which the reference itself failed, and how.
    pub reference_failure: Option<(Made, String)>,
}

/// A solution under search.
pub struct Suspect<'a> {
    pub(super) shared: Runner,
    pub(super) lane: Lane<'a>,
    /// Set once it has shown that it keeps state between calls. Each input then gets a process.
    pub(super) is_stateful: bool,
}

/// Why no inputs can be made for a problem, if that is so.
pub fn unsearchable(problem: &Problem) -> Option<String> {
    if problem.signature().is_streams() {
        return Some("the problem has no signature".into());
    }
    if problem.reference.is_none() {
        return Some("the problem has no reference.rs".into());
    }
    let (param, key) = problem.constraints.lack(problem.signature()).filter(|_| problem.generator.is_none())?;
    Some(format!("the problem's constraints give `{param}` no `{key}`"))
}

fn reach(batch: usize) -> usize {
    match batch >= SMALL_BATCHES && batch.is_multiple_of(4) {
        true => FAR_REACHES[batch / 4 % FAR_REACHES.len()],
        false => REACHES[batch % REACHES.len()],
    }
}

impl<'a> Arena<'a> {
    pub fn new(judge: &'a Judge, problem: &'a Problem, seed: u64, cancel: &Cancel) -> Result<Self, Fault> {
        let source = problem.reference.as_ref().filter(|_| unsearchable(problem).is_none());
        let source = source.ok_or_else(|| {
            Fault::Problem(format!("no inputs can be made: {}", unsearchable(problem).unwrap_or_default()))
        })?;
        let reference =
            Runner::new(&judge.build_part(problem, source, Part::Solution, cancel)?, problem.limits, cancel)?;
        let (supply, referee) = (Supply::new(judge, problem, cancel)?, Referee::new(judge, problem, cancel)?);
        let key = problem.digest.with(seed.to_le_bytes());
        let pool = judge.pools.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        Ok(Self {
            judge,
            problem,
            supply,
            reference,
            referee,
            seed,
            pool,
            cancel: cancel.clone(),
            guarded: None,
            reference_failure: None,
        })
    }

    pub fn suspect(&self, program: &Program) -> Result<Suspect<'a>, Fault> {
        let shared = Runner::with_stack(program, self.problem.limits, STACK_BYTES, &self.cancel)?;
        Ok(Suspect { shared, lane: Lane::new(self.judge, self.problem, program, &self.cancel)?, is_stateful: false })
    }

    /// Batch `index` of the pool, from its smallest input up. The same seed always gives the same batches.
    pub fn batch(&mut self, index: usize) -> Result<Arc<[Probe]>, Fault> {
        if let Some(kept) = self.pool.lock().unwrap_or_else(PoisonError::into_inner).get(index) {
            return Ok(kept.clone());
        }
        let plans: Vec<_> =
            (0..BATCH).map(|at| Plan::for_search(self.seed, (index * BATCH + at) as u64, reach(index))).collect();
        let mut made: Vec<_> =
            self.supply.draw(&plans[..1], &self.problem.constraints, None)?.into_iter().flatten().collect();
        let count = (BATCH_SIZE / made.first().map_or(1, |first| size_of_all(&first.input).max(1))).clamp(1, BATCH);
        made.extend(self.supply.draw(&plans[1..count], &self.problem.constraints, None)?.into_iter().flatten());
        let mut probes = self.answer(made)?;
        probes.sort_by(|a, b| (a.size, &a.input).cmp(&(b.size, &b.input)));
        probes.dedup_by(|a, b| a.input == b.input);
        let probes: Arc<[Probe]> = probes.into();
        let mut kept = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        if index == kept.len() && index < KEPT_BATCHES {
            kept.push(probes.clone());
        }
        Ok(probes)
    }

    /// One test of a `[[generate]]` block with this seed and no narrowing, which may be of any size.
    pub fn generated(&mut self, seed: u64, index: u64) -> Result<Option<Probe>, Fault> {
        let sizes = self.problem.widest_size();
        let made = self.supply.draw(&[Plan::for_test(seed, index, 0)], &self.problem.constraints, sizes)?;
        Ok(self.answer(made.into_iter().flatten().collect())?.pop())
    }

    /// Asks the reference. An input on which it fails is dropped, and noted.
    pub fn answer(&mut self, made: Vec<Made>) -> Result<Vec<Probe>, Fault> {
        let outcomes = self.reference.all(&made.iter().map(|made| made.bytes.as_slice()).collect::<Vec<_>>())?;
        let mut probes = Vec::with_capacity(made.len());
        for (made, mut outcome) in made.into_iter().zip(outcomes) {
            let size = size_of_all(&made.input);
            match outcome.answer.take() {
                Some(expected) => probes.push(Probe { input: made.bytes, expected, size }),
                None if self.reference_failure.as_ref().is_some_and(|(known, _)| size_of_all(&known.input) <= size) => {
                }
                None => {
                    self.reference_failure =
                        Some((made, outcome.failure(&self.problem.files.shown("reference.rs"), true)))
                }
            }
        }
        Ok(probes)
    }

    /// The suspect's outcomes on the first few probes: as many as one process gets through, and at least one.
    pub fn advance(&mut self, suspect: &mut Suspect, probes: &[&Probe]) -> Result<Vec<Outcome>, Fault> {
        let probes = if suspect.is_stateful { &probes[..1] } else { probes };
        let inputs: Vec<_> = probes.iter().map(|probe| probe.input.as_slice()).collect();
        // A large input may rightly take as long as a test.
        let patience = if probes[0].size > 2000 { self.problem.limits.time() } else { PATIENCE };
        let mut outcomes = suspect.shared.shared(&inputs, patience)?;
        self.referee.rule_all(&probes.iter().map(|probe| probe.question()).collect::<Vec<_>>(), &mut outcomes)?;
        Ok(outcomes)
    }

    /// Runs a probe as a test: the reference and the suspect each in a fresh process, under the real limits.
    pub fn confirm(&mut self, suspect: &mut Suspect, probe: &Probe) -> Result<Option<(Probe, Outcome)>, Fault> {
        let Some(expected) = self.reference.fresh(&probe.input, None)?.answer else { return Ok(None) };
        let outcome = suspect.lane.test(&probe.input, &expected)?;
        Ok(outcome.verdict.is_failure().then(|| (Probe { expected, ..probe.clone() }, outcome)))
    }
}
