//! Finds the tests that a problem lacks, by seeing which wrong solutions get past the ones that it has.

mod amend;
mod balance;
mod bench;
mod cargo;
mod class;
mod climb;
mod edit;
mod rare;
mod search;
mod shapes;
pub mod summary;
mod suspects;

use serde::Serialize;

use super::lazy::Lazy;
use super::survey::Survey;
use super::{Error, data};
use crate::judge::{Fault, Probe, unsearchable};
use crate::problem::Problem;
use crate::submission::Submission;
use amend::{Amendment, Block, ProposedTest};
pub use bench::Bench;
use class::{Dispute, Loss};
use search::Exposure;
use suspects::{Fate, Origin, Survivor, Suspect};

const GENERATED_TESTS: u64 = 30;
/// So many batches of small inputs show whether the reference itself fails.
const TRIAL_BATCHES: usize = 8;

#[derive(Default, Serialize)]
pub struct Hardening {
    pub problem: String,
    pub suspects: Vec<Suspect>,
    /// What the lazy answers earn on today's tests.
    pub lazy_answers: Vec<Lazy>,
    pub new_tests: Vec<ProposedTest>,
    /// The new tests and blocks, as they go into `problem.toml`.
    pub additions: String,
    /// The submissions that would score less with them.
    pub losses: Vec<Loss>,
    /// While there is one, nothing is written.
    pub dispute: Option<Dispute>,
    /// What the new tests leave unmended.
    pub warnings: Vec<String>,
    pub written: bool,
    #[serde(skip)]
    pub amendment: Amendment,
}

/// Why no new tests can be searched for, if none can.
pub fn obstacle(problem: &Problem) -> Option<String> {
    if problem.published {
        return Some(format!("this is the students' copy of {}; harden your own", problem.slug));
    }
    let reason = unsearchable(problem)?;
    Some(format!("{} cannot be hardened, because {reason}. Add it", problem.slug))
}

pub fn harden(bench: &Bench, submissions: &[Submission]) -> Result<Hardening, Error> {
    let problem = bench.problem;
    if problem.project().is_some() && !problem.published {
        if !submissions.is_empty() {
            return Err(Error::Usage("--from searches for inputs, which a Cargo problem lacks. Leave it out".into()));
        }
        let suspects = cargo::screen(bench)?;
        let warnings = Vec::from_iter(
            suspects.is_empty().then(|| "no mutant compiles. List wrong solutions under [[mistakes]]".into()),
        );
        return Ok(Hardening { problem: problem.slug.clone(), suspects, warnings, ..Hardening::default() });
    }
    if let Some(obstacle) = obstacle(problem) {
        return Err(Error::Usage(obstacle));
    }
    let suite = bench.judge().authors_suite(problem)?;
    let (mut suspects, survivors) = suspects::screen(bench, &suite, submissions)?;
    let blocks = problem.kind.generated();
    let seed = blocks.iter().map(|block| block.seed).max().map_or(1, |seed| seed % 1_000_000 + 1);
    let block = Block { seed, count: GENERATED_TESTS };
    let mut amendment = Amendment { tests: Vec::new(), block: blocks.is_empty().then_some(block) };

    let random_suite = bench.judge().authors_suite(&*amendment.apply(problem)?)?;
    let rare = match balance::worst(bench, &random_suite)? {
        Some(lazy) => rare::inputs(bench, &random_suite, &lazy.strategy)?,
        None => Vec::new(),
    };
    let exposures = bench.in_parallel(&survivors, |survivor| search::expose(bench, survivor, &rare, block))?;
    let mut warnings = Vec::from_iter(reference_failure(bench)?);
    for (survivor, exposure) in survivors.iter().zip(&exposures) {
        match exposure {
            Exposure::Written(probe) => cover(bench, survivor, probe, &mut amendment)?,
            Exposure::Generated(_) => amendment.block = Some(block),
            Exposure::TooQuick(_) | Exposure::NotFound => warnings.extend(unexposed(problem, survivor, exposure)),
        }
    }
    let shapes = shapes::cover(bench, &suite, &mut amendment)?;
    if let Some(lazy) = balance::balance(bench, &mut amendment, rare)? {
        let finding = lazy.describe(problem);
        warnings.push(format!("{finding}, and the search found too few inputs against it. A generator is needed"));
    }

    // The amended problem must still be sound, and must really reject what it is said to.
    let amended = amendment.apply(problem)?;
    let amended_suite = bench.judge().authors_suite(&amended)?;
    for (survivor, exposure) in survivors.iter().zip(&exposures) {
        if !bench.passes(&survivor.program, &amended_suite)? {
            suspects[survivor.index].fate = Fate::Exposed;
        } else if exposure.probe().is_some() {
            let name = &survivor.suspect.name;
            warnings.push(format!(
                "{name} failed during the search, but passes the new tests; it may not be deterministic"
            ));
        }
    }
    warnings.extend(Survey::of(&amended, &amended_suite).warnings);
    if suspects.iter().all(|suspect| suspect.origin == Origin::Shape) {
        warnings
            .push("no wrong solution was tried, as mutants are made only of Rust. List some under [[mistakes]]".into());
    }
    suspects.extend(shapes);

    let is_accepted = |(survivor, _): &(&Survivor, &Exposure)| survivor.suspect.origin == Origin::Submission;
    let (accepted, theirs): (Vec<_>, Vec<_>) = survivors.iter().zip(&exposures).filter(is_accepted).unzip();
    Ok(Hardening {
        problem: problem.slug.clone(),
        suspects,
        lazy_answers: bench.marker()?.lazy_answers(&suite)?,
        new_tests: amendment.tests.iter().map(|test| test.proposal(problem)).collect(),
        additions: amendment.text(problem),
        losses: class::losses(bench, &amended, submissions)?,
        dispute: class::dispute(bench, &accepted, theirs.into_iter().filter_map(Exposure::probe).collect())?,
        warnings,
        written: false,
        amendment,
    })
}

/// Adds a test for the survivor, unless one that was added for another rejects it too.
fn cover(bench: &Bench, survivor: &Survivor, probe: &Probe, amendment: &mut Amendment) -> Result<(), Fault> {
    let mut lane = bench.lane(&survivor.program)?;
    for test in &mut amendment.tests {
        if lane.test(&test.probe.input, &test.probe.expected)?.verdict.is_failure() {
            test.exposes.push(survivor.suspect.name.clone());
            return Ok(());
        }
    }
    amendment.add(bench.problem, probe.clone(), &survivor.suspect.name);
    Ok(())
}

/// A mutant or a submission may be right, but a mistake is known not to be.
fn unexposed(problem: &Problem, survivor: &Survivor, exposure: &Exposure) -> Option<String> {
    let name = &survivor.suspect.name;
    match exposure {
        Exposure::TooQuick(longest) => Some(format!(
            "{name} should run out of time, but the slowest input found takes it {longest:.0} ms of {}. Lower `time_ms`, \
             raise the bounds, make many calls on one input with `calls` under [[generate]], or write a generator for its worst case",
            problem.limits.time_ms
        )),
        _ if survivor.suspect.origin == Origin::Mistake => Some(format!(
            "no input was found that {name} fails. Write one under [[tests]], or a generator; or, if the file is right \
             after all, move it to [[solutions]]"
        )),
        _ => None,
    }
}

fn reference_failure(bench: &Bench) -> Result<Option<String>, Fault> {
    let mut arena = bench.arena()?;
    (0..TRIAL_BATCHES).try_for_each(|index| arena.batch(index).map(drop))?;
    Ok(arena.reference_failure.map(|(input, failure)| {
        let input = data::brief_input(&input.bytes, bench.problem);
        format!("the reference fails on a valid input ({failure}): {input}. Correct it, or tighten the constraints")
    }))
}
