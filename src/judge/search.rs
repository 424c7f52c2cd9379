//! Search and shrink: runs a solution beside the reference until they differ, then makes that input small.

use std::time::Instant;

use super::arena::{Arena, BATCH_SIZE, Probe, Suspect};
use super::outcome::Outcome;
use super::{Fault, Sample, kind};
use crate::model::verdict::Verdict;

const MAX_CANDIDATES: usize = 1000;
const MAX_SHRINK_STEPS: usize = 2000;
/// Each step of shrinking a hang waits for it.
const MAX_SHRINK_HANGS: usize = 12;
/// After a first find, this many more batches are tried for a smaller start.
const SECOND_LOOKS: usize = 8;

/// A search ends at whichever bound comes first. Only the deadline can make two runs differ.
#[derive(Clone, Copy)]
pub struct Effort {
    pub cases: usize,
    pub deadline: Instant,
    /// Whether running out of time is a failure worth finding.
    pub wants_hangs: bool,
}

impl Effort {
    fn is_spent(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn wants(&self, verdict: Verdict) -> bool {
        verdict.is_failure() && (self.wants_hangs || verdict != Verdict::TimeLimit)
    }
}

/// A failure that has been confirmed in a fresh process.
pub struct Finding {
    pub probe: Probe,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Hunt {
    pub finding: Option<Finding>,
    /// How many inputs the suspect was run on.
    pub tried: usize,
}

impl Arena<'_> {
    /// Fills `hunt` as it goes, so that a cancelled search keeps what it had found.
    pub fn hunt(&mut self, suspect: &mut Suspect, effort: Effort, hunt: &mut Hunt) -> Result<(), Fault> {
        let sweep = self.swept.clone();
        let listed = sweep.iter().flat_map(|suite| &suite.sweep).flat_map(|sweep| &sweep.probes);
        // Nothing smaller fails than the first of these that does.
        let listed: Vec<_> = listed.collect();
        if let Some(found) = self.first_confirmed(suspect, &listed, effort, &mut hunt.tried)? {
            let start = hunt.finding.insert(found).probe.clone();
            hunt.finding = self.shrink(suspect, start, effort)?.or(hunt.finding.take());
            return Ok(());
        }
        if !self.has_reference() {
            return Ok(());
        }
        let mut last = effort.cases.div_ceil(kind::of(self.problem).batch_size());
        for index in 0.. {
            if index >= last || effort.is_spent() {
                break;
            }
            let batch = self.batch(index)?;
            let to_beat = hunt.finding.as_ref().map_or(usize::MAX, |best| best.probe.size);
            let smaller: Vec<_> = batch.iter().take_while(|probe| probe.size < to_beat).collect();
            let Some(found) = self.first_confirmed(suspect, &smaller, effort, &mut hunt.tried)? else { continue };
            last = last.min(index + SECOND_LOOKS);
            let start = hunt.finding.insert(found).probe.clone();
            if let Some(shrunk) = self.shrink(suspect, start, effort)? {
                hunt.finding = Some(shrunk);
            }
        }
        Ok(())
    }

    /// The first of these inputs on which it fails, shrunk.
    pub fn hunt_among(
        &mut self,
        suspect: &mut Suspect,
        probes: &[Probe],
        effort: Effort,
    ) -> Result<Option<Finding>, Fault> {
        let probes: Vec<_> = probes.iter().collect();
        let Some(found) = self.first_confirmed(suspect, &probes, effort, &mut 0)? else { return Ok(None) };
        Ok(self.shrink(suspect, found.probe.clone(), effort)?.or(Some(found)))
    }

    fn first_confirmed(
        &mut self,
        suspect: &mut Suspect,
        mut probes: &[&Probe],
        effort: Effort,
        tried: &mut usize,
    ) -> Result<Option<Finding>, Fault> {
        while let Some((at, verdict)) = self.first_failure(suspect, probes, effort, tried)? {
            match self.confirm(suspect, probes[at])? {
                Some((probe, outcome)) if effort.wants(outcome.verdict) => return Ok(Some(Finding { probe, outcome })),
                // Slow is not stateful, but a wrong answer that a fresh process does not give is.
                _ => suspect.is_stateful |= verdict != Verdict::TimeLimit,
            }
            probes = &probes[at + 1..];
        }
        Ok(None)
    }

    fn first_failure(
        &mut self,
        suspect: &mut Suspect,
        probes: &[&Probe],
        effort: Effort,
        tried: &mut usize,
    ) -> Result<Option<(usize, Verdict)>, Fault> {
        let mut done = 0;
        while done < probes.len() && !effort.is_spent() {
            let outcomes = self.advance(suspect, &probes[done..])?;
            *tried += outcomes.len();
            let is_guarded = |probe: &Probe| self.guarded.as_ref().is_some_and(|suite| suite.hides(&probe.input));
            let mut runs = outcomes.iter().zip(&probes[done..]);
            if let Some(at) = runs.position(|(outcome, probe)| effort.wants(outcome.verdict) && !is_guarded(probe)) {
                return Ok(Some((done + at, outcomes[at].verdict)));
            }
            // The probes that follow are larger, so they would only wait as long.
            if outcomes[0].verdict == Verdict::TimeLimit {
                break;
            }
            done += outcomes.len();
        }
        Ok(None)
    }

    /// A smaller input that still fails, if there is one. Every step stays within the constraints and the validator.
    pub fn shrink(&mut self, suspect: &mut Suspect, start: Probe, effort: Effort) -> Result<Option<Finding>, Fault> {
        if !self.has_reference() {
            return Ok(None);
        }
        let (mut smallest, mut steps, mut hangs) = (None, 0, 0);
        while steps < MAX_SHRINK_STEPS && hangs < MAX_SHRINK_HANGS {
            let Some((probe, verdict)) = self.shrink_once(suspect, smallest.as_ref().unwrap_or(&start), effort)? else {
                break;
            };
            (smallest, steps, hangs) = (Some(probe), steps + 1, hangs + usize::from(verdict == Verdict::TimeLimit));
        }
        let Some(smallest) = smallest else { return Ok(None) };
        match self.confirm(suspect, &smallest)? {
            Some((probe, outcome)) if effort.wants(outcome.verdict) => Ok(Some(Finding { probe, outcome })),
            _ if suspect.is_stateful || hangs > 0 => Ok(None),
            _ => {
                suspect.is_stateful = true;
                self.shrink(suspect, start, effort)
            }
        }
    }

    fn shrink_once(
        &mut self,
        suspect: &mut Suspect,
        current: &Probe,
        effort: Effort,
    ) -> Result<Option<(Probe, Verdict)>, Fault> {
        let mut found = Ok(None);
        kind::of(self.problem).shrink(&current.input, &mut |candidates| {
            found = self.first_failing_candidate(suspect, candidates, current.size, effort);
        });
        found
    }

    fn first_failing_candidate(
        &mut self,
        suspect: &mut Suspect,
        candidates: &mut dyn Iterator<Item = Sample>,
        size: usize,
        effort: Effort,
    ) -> Result<Option<(Probe, Verdict)>, Fault> {
        // An early candidate often fails, so a few go first; but a process costs as much as many candidates.
        let most = (BATCH_SIZE / size.max(1)).clamp(2, MAX_CANDIDATES);
        let mut at_once = most.min(8);
        while !effort.is_spent() {
            at_once = (4 * at_once).min(most);
            let inputs: Vec<_> = candidates.take(at_once).collect();
            if inputs.is_empty() {
                break;
            }
            let valid = self.inputs.valid(inputs)?;
            let mut probes = self.answer(valid)?;
            if let Some((at, verdict)) =
                self.first_failure(suspect, &probes.iter().collect::<Vec<_>>(), effort, &mut 0)?
            {
                return Ok(Some((probes.swap_remove(at), verdict)));
            }
        }
        Ok(None)
    }
}
