//! Ranks look-alike pairs. It is evidence for a person to read, never a penalty.
//!
//! Two files are alike by the share of their fingerprints that they have in common. A fingerprint weighs less the
//! more students have it, and nothing if the starter or most of the class has it.

mod fingerprint;
mod part;
pub mod show;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::intake::SentFile;
use super::student::Work;
use crate::language::Languages;
use crate::model::interface::Source;
use crate::model::names::fold;
use crate::parallel;
use crate::problem::Entry;
use crate::submission::Sources;
use crate::workspace::Workspace;
use fingerprint::Prints;
use part::part;

/// A pair must share this much beyond chance: as if each file had this many more rare fingerprints of its own.
const BENEFIT_OF_DOUBT: f64 = 12.0;
/// Up to this many students can share something without its being common, however small the class.
const SMALL_GROUP: usize = 5;

#[derive(Debug, Serialize)]
pub struct Pair {
    pub problem: String,
    /// From 0 to 1.
    pub similarity: f64,
    pub files: [Side; 2],
}

#[derive(Debug, Serialize)]
pub struct Side {
    pub author: String,
    /// Of a Cargo project, the file that shares the most lines.
    #[serde(flatten)]
    pub file: Shared,
    /// The project's other files that share some.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<Shared>,
}

impl Side {
    pub fn files(&self) -> impl Iterator<Item = &Shared> {
        [&self.file].into_iter().chain(&self.other_files)
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Shared {
    pub path: String,
    /// The lines that hold what the two share.
    pub lines: BTreeSet<usize>,
    #[serde(skip)]
    pub source: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Cutoff {
    pub similarity: f64,
    pub pairs: usize,
}

impl Default for Cutoff {
    fn default() -> Self {
        Self { similarity: 0.3, pairs: 50 }
    }
}

/// The most alike first. Only two students' code for one problem is compared, and never an unchanged starter.
pub fn pairs(files: &[SentFile], workspace: &Workspace, cutoff: Cutoff, jobs: usize) -> Vec<Pair> {
    let entries = workspace.catalog().entries().iter();
    let answers = entries.flat_map(|entry| &entry.identity.definitions).map(|name| fold(name)).collect();
    let mut by_problem: BTreeMap<&str, Vec<&SentFile>> = BTreeMap::new();
    files
        .iter()
        .filter(|file| file.work != Work::Starter)
        .for_each(|file| by_problem.entry(file.pairing.entry.slug()).or_default().push(file));
    let mut pairs: Vec<_> = by_problem
        .values()
        .flat_map(|files| Index::new(files, workspace.languages(), &answers, jobs).pairs(cutoff))
        .collect();
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    pairs.truncate(cutoff.pairs);
    pairs
}

/// The answer itself or, of a Cargo project, all of the editable files.
fn compared<'f>(file: &'f SentFile) -> impl Iterator<Item = &'f Source> {
    let Sources { main, others } = &file.pairing.submission.files;
    [main].into_iter().chain(others.iter().filter(|other| file.pairing.entry.is_cargo && other.path.ends_with(".rs")))
}

fn starters(entry: &Entry, languages: &Languages) -> Vec<Source> {
    if let Some(project) = entry.project() {
        return project.starters().map(|(_, file)| file.clone()).collect();
    }
    let Ok(problem) = entry.outline() else { return Vec::new() };
    let suited = languages.all().iter().filter(|language| language.suits(problem.form()));
    suited.map(|language| Source::new(format!(".{}", language.extensions[0]), problem.starter_in(language))).collect()
}

struct Index<'a> {
    files: &'a [&'a SentFile<'a>],
    prints: Vec<Prints>,
    /// For each fingerprint that counts and is shared: its weight, and the files that have it, in order.
    holders: HashMap<u64, (f64, Vec<usize>)>,
    /// The weight of each file's fingerprints.
    totals: Vec<f64>,
    rarest: f64,
}

impl<'a> Index<'a> {
    /// `answers` are the functions and types of all the problems, folded.
    fn new(files: &'a [&'a SentFile<'a>], languages: &Languages, answers: &BTreeSet<String>, jobs: usize) -> Self {
        let prints = parallel::map(jobs, files, |file| {
            let own = &file.pairing.entry.identity.definitions;
            Prints::of(compared(file).map(|source| part(languages.lexemes(source), source, own, answers)))
        });
        let starters = starters(files[0].pairing.entry, languages);
        let starters = Prints::of(starters.iter().map(|starter| languages.lexemes(starter)));
        let mut all: Vec<_> = prints
            .iter()
            .enumerate()
            .flat_map(|(index, prints)| prints.hashes().map(move |hash| (hash, index)))
            .collect();
        all.sort_unstable();
        let students = |indices: &mut dyn Iterator<Item = usize>| {
            indices.map(|index| files[index].sender).collect::<BTreeSet<_>>().len()
        };
        let class = students(&mut (0..files.len()));
        let weigh = |sharing: usize| ((class + 2) as f64 / sharing.max(2) as f64).ln();
        let (mut holders, mut totals) = (HashMap::new(), vec![0.0; files.len()]);
        for same in all.chunk_by(|a, b| a.0 == b.0).filter(|same| !starters.has(same[0].0)) {
            let indices = || same.iter().map(|(_, index)| *index);
            let sharing = if same.len() == 1 { 1 } else { students(&mut indices()) };
            if sharing <= (class / 2).max(SMALL_GROUP) {
                indices().for_each(|index| totals[index] += weigh(sharing));
                holders.extend((sharing > 1).then(|| (same[0].0, (weigh(sharing), indices().collect()))));
            }
        }
        Self { files, prints, holders, totals, rarest: weigh(2) }
    }

    fn pairs(&self, cutoff: Cutoff) -> Vec<Pair> {
        let held = |index: usize| self.prints[index].hashes().filter_map(|hash| self.holders.get(&hash));
        let totals = &self.totals;
        let mut ranked = Vec::new();
        for first in 0..self.files.len() {
            let mut shared = vec![0.0; first];
            for (weight, indices) in held(first) {
                indices.iter().take_while(|second| **second < first).for_each(|second| shared[*second] += weight);
            }
            for (second, shared) in shared
                .into_iter()
                .enumerate()
                .filter(|(second, _)| self.files[*second].sender != self.files[first].sender)
            {
                let similarity = 2.0 * shared / (totals[first] + totals[second] + BENEFIT_OF_DOUBT * self.rarest);
                if similarity >= cutoff.similarity && shared > 0.0 {
                    // The benefit of the doubt decides whether they are listed, but the same code is all alike.
                    let is_same = self.prints[first].hashes().eq(self.prints[second].hashes());
                    ranked.push((if is_same { 1.0 } else { similarity }, second, first));
                }
            }
            // Trimmed as it grows, so that a class of near copies does not fill memory.
            if ranked.len() > cutoff.pairs.saturating_mul(2).max(100_000) || first + 1 == self.files.len() {
                ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
                ranked.truncate(cutoff.pairs);
            }
        }
        // Two students are listed once, by their most alike files.
        let mut listed = BTreeSet::new();
        ranked.retain(|(_, first, second)| {
            listed.insert(BTreeSet::from([first, second].map(|at| self.files[*at].sender)))
        });
        ranked.into_iter().map(|(similarity, first, second)| self.pair(similarity, first, second)).collect()
    }

    fn pair(&self, similarity: f64, first: usize, second: usize) -> Pair {
        let side = |own: usize, other: usize| {
            let is_shared = |hash| self.prints[other].has(hash) && self.holders.contains_key(&hash);
            let shared = |(index, source): (usize, &Source)| Shared {
                path: source.path.clone(),
                lines: self.prints[own].lines(index, is_shared),
                source: source.text.clone(),
            };
            let mut files: Vec<_> = compared(self.files[own]).enumerate().map(shared).collect();
            files.sort_by_key(|file| Reverse(file.lines.len()));
            let mut files = files.into_iter().filter(|file| !file.lines.is_empty());
            let author = self.files[own].pairing.submission.author.clone();
            Side { author, file: files.next().unwrap_or_default(), other_files: files.collect() }
        };
        let problem = self.files[first].pairing.entry.slug().into();
        Pair {
            problem,
            similarity: (similarity * 1000.0).round() / 1000.0,
            files: [side(first, second), side(second, first)],
        }
    }
}
