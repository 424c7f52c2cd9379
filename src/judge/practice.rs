//! The tests of a practice copy, which stand in for the hidden tests, the reference and the known mistakes.
//!
//! They are stored as one gzip file of blocks, each behind its `u32` length: an index in JSON, and then the input and
//! the answer of each test and of each small input.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::arena::{Arena, SMALL_BATCHES};
use super::behaviour::{KnownMistake, study_all};
use super::{Case, Fault, Judge, Probe, Sample, Suite, Sweep};
use crate::language::frame_inputs;
use crate::model::limits::{MAX_TESTS_MIB, MIB};
use crate::model::report::Usage;
use crate::model::score::costliest;
use crate::model::wire::Reader;
use crate::problem::{Generate, Label, PRACTICE_FILE, Problem};
use crate::sandbox::Cancel;

const MAX_PROBES: usize = 2000;
/// Of the room in the file, the small inputs get at most this part.
const PROBES_SHARE: usize = 5;

#[derive(Serialize, Deserialize)]
struct Index {
    tests: Vec<Entry>,
    probe_sizes: Vec<usize>,
    mistakes: Vec<KnownMistake>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    group: usize,
    size: usize,
    reference: Option<Usage>,
}

pub(super) struct Practice {
    pub cases: Vec<Case>,
    pub sweep: Option<Sweep>,
    pub mistakes: Vec<KnownMistake>,
}

pub struct PracticeFile {
    pub bytes: Vec<u8>,
    /// The groups that have a test in it.
    pub groups: HashSet<usize>,
    /// Whether it has a test about as large as the largest hidden one.
    pub reaches_full_size: bool,
}

fn label(name: String, group: usize) -> Label {
    Label { name, group, hidden: true, explanation: None, line: 1 }
}

fn sweep(probes: Vec<Probe>, problem: &Problem) -> Option<Sweep> {
    (!probes.is_empty()).then(|| Sweep { label: label("small inputs".into(), costliest(&problem.groups)), probes })
}

impl Practice {
    pub fn read(problem: &Problem) -> Result<Self, Fault> {
        let mut bytes = Vec::new();
        let file = problem.files.blobs.get(PRACTICE_FILE).and_then(|blob| std::fs::File::open(&blob.path).ok());
        let unpacked =
            file.and_then(|file| GzDecoder::new(file).take(MAX_TESTS_MIB * MIB).read_to_end(&mut bytes).ok());
        let damaged =
            || Fault::Problem(format!("{} is damaged. Fetch this problem again", problem.files.shown(PRACTICE_FILE)));
        unpacked.and_then(|_| Self::parse(&bytes, problem)).ok_or_else(damaged)
    }

    fn parse(bytes: &[u8], problem: &Problem) -> Option<Self> {
        let mut reader = Reader(bytes);
        let Index { tests, probe_sizes, mistakes } = serde_json::from_slice(reader.block()?).ok()?;
        let mut next = |size| Some(Probe { input: reader.block()?.to_vec(), expected: reader.block()?.to_vec(), size });
        let mut cases = Vec::new();
        for Entry { name, group, size, reference } in tests {
            problem.groups.get(group)?;
            let Probe { input, expected, .. } = next(size)?;
            let mut case = Case::new(label(name, group), Sample { bytes: input, size });
            (case.expected, case.reference) = (expected, reference);
            cases.push(case);
        }
        let probes = probe_sizes.into_iter().map(next).collect::<Option<_>>()?;
        Some(Self { cases, sweep: sweep(probes, problem), mistakes })
    }
}

fn pack<'a>(blocks: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(&frame_inputs(blocks)).and_then(|()| packer.finish()).unwrap_or_default()
}

impl Judge {
    /// At most `room` bytes, with no input of a hidden test among them. `None` if there are no such inputs.
    pub fn make_practice(&self, problem: &Problem, room: usize) -> Result<Option<PracticeFile>, Fault> {
        let cancel = &Cancel::default();
        let real = self.suite(problem, false, cancel)?;
        let swept = real.sweep.iter().flat_map(|sweep| &sweep.probes).map(|probe| &probe.input);
        let mut taken: HashSet<_> =
            real.cases.iter().map(|case| &case.input).chain(swept).map(|input| blake3::hash(input)).collect();
        let mut is_new = |input: &[u8]| taken.insert(blake3::hash(input));

        let mut blocks = problem.kind.generated().to_vec();
        blocks.extend(blocks.is_empty().then(|| Generate::plain(problem.kind.usual_generator())));
        // No seed of problem.toml has its top bit set.
        blocks.iter_mut().for_each(|block| block.seed = !block.seed);
        let Suite { cases, .. } = Suite::of_blocks(self, problem, &blocks, cancel)?;
        let (mut cases, drawn): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| !case.label.hidden);
        let drawn = drawn.into_iter().filter(|case| is_new(&case.input)).collect();

        let (mut arena, mut probes) = (Arena::new(self, problem, u64::MAX, cancel)?, Vec::new());
        let batches = if problem.kind.has_parts() { 0 } else { SMALL_BATCHES };
        for index in 0..batches {
            probes.extend(arena.batch(index)?.iter().filter(|probe| is_new(&probe.input)).cloned());
        }
        probes.truncate(MAX_PROBES);
        while pack(probes.iter().flat_map(|probe| [&*probe.input, &probe.expected])).len() > room / PROBES_SHARE
            && !probes.is_empty()
        {
            probes.truncate(probes.len() / 2);
        }
        probes.sort_by_key(|probe| probe.size);

        let examples = cases.len();
        cases.extend(choose(drawn, room - room / PROBES_SHARE - room / 10));
        let suite = Arc::new(Suite { cases, sweep: sweep(probes, problem), is_practice: true });
        let (cases, probes) = (&suite.cases[examples..], suite.sweep.as_ref().map_or(&[][..], |sweep| &sweep.probes));
        let entry = |case: &Case| Entry {
            name: case.label.name.clone(),
            group: case.label.group,
            size: case.size,
            reference: case.reference,
        };
        let index = Index {
            tests: cases.iter().map(entry).collect(),
            probe_sizes: probes.iter().map(|probe| probe.size).collect(),
            mistakes: study_all(self, problem, |_| true, &suite, cancel)?,
        };
        let index = serde_json::to_vec(&index).unwrap_or_default();
        let data = cases
            .iter()
            .flat_map(|case| [&*case.input, &case.expected])
            .chain(probes.iter().flat_map(|probe| [&*probe.input, &probe.expected]));
        let largest = |cases: &[Case]| cases.iter().map(|case| case.size).max().unwrap_or(0);
        let file = PracticeFile {
            bytes: pack([&*index].into_iter().chain(data)),
            groups: suite.labels().map(|label| label.group).collect(),
            reaches_full_size: 2 * largest(&suite.cases) >= largest(&real.cases),
        };
        Ok((suite.labels().count() > examples).then_some(file))
    }
}

/// As many as fit, from the smallest input up. Each group's largest comes first, since only it shows slow code.
fn choose(cases: Vec<Case>, mut room: usize) -> Vec<Case> {
    let mut priced: Vec<_> = cases.into_iter().map(|case| (pack([&*case.input, &case.expected]).len(), case)).collect();
    priced.retain(|(price, _)| *price <= room);
    priced.sort_by_key(|(price, case)| (std::cmp::Reverse(case.size), *price));
    let mut groups = HashSet::new();
    priced.sort_by_cached_key(|(price, case)| if groups.insert(case.label.group) { 0 } else { *price });
    let mut chosen = Vec::new();
    for (price, case) in priced {
        if let Some(left) = room.checked_sub(price) {
            room = left;
            chosen.push(case);
        }
    }
    chosen.sort_by_key(|case| case.size);
    chosen
}
