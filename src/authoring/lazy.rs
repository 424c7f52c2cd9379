//! Scores the answers that take no thought, such as a constant. No program is built for them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::data;
use crate::judge::{Case, Fault, Judge, Referee, Suite};
use crate::model::score::{self, Credit};
use crate::model::wire;
use crate::problem::{Kind, Problem};

/// No lazy answer should earn more than this share of the points.
pub const FAIR_SHARE: f64 = 0.5;
/// Nor should a constant pass more than this share of the large tests.
const FAIR_SHARE_OF_LARGE: f64 = 0.75;
/// A test is large from a tenth of the largest one's size, but never below this.
const LEAST_LARGE_SIZE: usize = 100;
/// How many of the commonest answers are tried as constants.
const CONSTANTS: usize = 3;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "strategy", rename_all = "snake_case")]
pub enum Strategy {
    Constant {
        #[serde(skip)]
        constant: Constant,
    },
    /// One of the arguments, as it is.
    Argument { parameter: String },
    /// The examples by lookup, and nothing else.
    Examples,
    /// Right on small inputs, and constant on large ones.
    SmallOnly {
        large_from: usize,
        #[serde(skip)]
        constant: Constant,
    },
}

pub type Constant = Vec<u8>;

#[derive(Debug, Serialize)]
pub struct Lazy {
    #[serde(flatten)]
    pub strategy: Strategy,
    pub score: f64,
    pub earns_too_much: bool,
    #[serde(skip)]
    pub share: f64,
    /// What it earns on each test, by group.
    #[serde(skip)]
    pub credits: Vec<Vec<Credit>>,
    /// How many of the large tests it passes, and how many there are.
    #[serde(skip)]
    pub large: (usize, usize),
}

/// Asks whether a strategy passes a test.
pub struct Marker<'a> {
    problem: &'a Problem,
    referee: Box<dyn Referee + 'a>,
}

impl<'a> Marker<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem) -> Result<Self, Fault> {
        Ok(Self { problem, referee: judge.referee(problem)? })
    }

    /// The best of each strategy that applies.
    pub fn lazy_answers(&mut self, suite: &Suite) -> Result<Vec<Lazy>, Fault> {
        let largest = suite.cases.iter().map(|case| case.size).max().unwrap_or(0);
        let large_from = (largest / 10).max(LEAST_LARGE_SIZE);
        let on_large = constants(suite, large_from).map(|constant| Strategy::SmallOnly { large_from, constant });
        let kinds: [Vec<_>; 4] = [
            constants(suite, 0).map(|constant| Strategy::Constant { constant }).collect(),
            self.arguments(),
            vec![Strategy::Examples],
            on_large.collect(),
        ];
        let mut best = Vec::new();
        for kind in kinds {
            let scored = kind.into_iter().map(|strategy| self.score(strategy, suite, large_from));
            let scored = scored.collect::<Result<Vec<_>, _>>()?;
            best.extend(scored.into_iter().max_by(|a, b| a.share.total_cmp(&b.share)));
        }
        Ok(best)
    }

    fn arguments(&self) -> Vec<Strategy> {
        let Kind::Function(task) = &self.problem.kind else { return Vec::new() };
        let output = &task.signature().output;
        let fitting = task
            .signature()
            .params
            .iter()
            .filter(|param| param.ty == *output || param.ty.is_text() && output.is_text());
        fitting.map(|param| Strategy::Argument { parameter: param.name.clone() }).collect()
    }

    fn score(&mut self, strategy: Strategy, suite: &Suite, large_from: usize) -> Result<Lazy, Fault> {
        let mut credits = vec![Vec::new(); self.problem.groups.len()];
        let mut large = (0, 0);
        for case in &suite.cases {
            let passes = match strategy {
                Strategy::Examples => examples(suite).any(|example| example.input == case.input),
                _ => self.passes(&strategy, (&case.input, &case.expected), case.size)?,
            };
            credits[case.label.group].push(if passes { Credit::FULL } else { Credit::NONE });
            if case.size >= large_from {
                large = (large.0 + usize::from(passes), large.1 + 1);
            }
        }
        if let Some(sweep) = &suite.sweep {
            let mut credit = Credit::FULL;
            for probe in &sweep.probes {
                if !self.passes(&strategy, (&probe.input, &probe.expected), probe.size)? {
                    credit = Credit::NONE;
                    break;
                }
            }
            credits[sweep.label.group].push(credit);
        }
        let share = score::earned(&self.problem.groups, &credits);
        let score = score::points_for(share, self.problem.points.into());
        Ok(Lazy { earns_too_much: strategy.earns_too_much(share, large), strategy, score, share, credits, large })
    }

    /// For an input that is not one of the examples.
    pub fn passes(&mut self, strategy: &Strategy, question: (&[u8], &[u8]), size: usize) -> Result<bool, Fault> {
        match (strategy, &self.problem.kind) {
            (Strategy::SmallOnly { large_from, .. }, _) if size < *large_from => Ok(true),
            (Strategy::Constant { constant } | Strategy::SmallOnly { constant, .. }, _) => {
                self.accepts(question, constant)
            }
            (Strategy::Argument { parameter }, Kind::Function(task)) => {
                let signature = task.signature();
                let mut arguments = signature.params.iter().zip(signature.decode_input(question.0).unwrap_or_default());
                let Some((_, argument)) = arguments.find(|(param, _)| param.name == *parameter) else {
                    return Ok(false);
                };
                self.accepts(question, &wire::to_bytes(&argument, &signature.output))
            }
            _ => Ok(false),
        }
    }

    /// A checker that fails gives no points. `verify` reports that on its own.
    pub fn accepts(&mut self, question: (&[u8], &[u8]), answer: &[u8]) -> Result<bool, Fault> {
        match self.referee.accepts(question, answer) {
            Err(Fault::Problem(_)) => Ok(false),
            other => other,
        }
    }
}

impl Strategy {
    pub fn earns_too_much(&self, share: f64, (passed, large): (usize, usize)) -> bool {
        // A brute force rightly earns what the small tests are worth.
        let is_earned = matches!(self, Self::SmallOnly { .. }) && passed as f64 <= FAIR_SHARE_OF_LARGE * large as f64;
        share > FAIR_SHARE + 1e-9 && !is_earned
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Constant { .. } => "a constant",
            Self::Argument { .. } => "an argument",
            Self::Examples => "the examples",
            Self::SmallOnly { .. } => "small inputs only",
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Constant { .. } => "a constant answer".into(),
            Self::Argument { parameter } => format!("returning `{parameter}` as it is"),
            Self::Examples => "looking up the examples".into(),
            Self::SmallOnly { .. } => "a solution that gives up on large inputs".into(),
        }
    }
}

impl Lazy {
    pub fn percent(&self) -> String {
        // Rounded up, so that what is over half never reads as 50%.
        let percent = (self.share * 100.0 - 1e-6).ceil() as u32;
        format!("{}%", if self.share < 1.0 { percent.min(99) } else { percent })
    }

    /// Such as "a constant answer earns 93%, by always giving false".
    pub fn describe(&self, problem: &Problem) -> String {
        let detail = match &self.strategy {
            Strategy::Constant { constant } => format!(", by always giving {}", data::brief_answer(constant, problem)),
            Strategy::SmallOnly { constant, .. } => {
                let (passed, large) = self.large;
                format!(", since {} passes {passed} of the {large} large tests", data::brief_answer(constant, problem))
            }
            Strategy::Argument { .. } | Strategy::Examples => String::new(),
        };
        format!("{} earns {}{detail}", self.strategy.name(), self.percent())
    }
}

fn examples(suite: &Suite) -> impl Iterator<Item = &Case> {
    suite.cases.iter().take_while(|case| !case.label.hidden)
}

/// The different answers of some tests, each with its count, the commonest first.
pub fn tally<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<(&'a [u8], usize)> {
    let mut counts = BTreeMap::new();
    cases.for_each(|case| *counts.entry(case.expected.as_slice()).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(answer, count)| (Reverse(*count), answer.len()));
    counts
}

/// The commonest answers from a size up. One that only a single hidden test has cannot be guessed.
fn constants(suite: &Suite, least_size: usize) -> impl Iterator<Item = Constant> {
    let can_be_guessed = |answer: &&[u8]| {
        let mut sharing = suite.cases.iter().filter(|case| case.expected == *answer);
        sharing.next().is_some_and(|first| !first.label.hidden) || sharing.next().is_some()
    };
    let answers = tally(suite.cases.iter().filter(move |case| case.size >= least_size));
    answers.into_iter().map(|(answer, _)| answer).filter(can_be_guessed).take(CONSTANTS).map(<[u8]>::to_vec)
}
