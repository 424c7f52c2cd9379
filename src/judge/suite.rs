//! A problem's tests, ready to run: every input made and validated, and every answer known.

use std::collections::HashSet;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::lane::Lane;
use super::supply::{Made, Supply};
use super::{Fault, Judge};
use crate::cases::Plan;
use crate::language::frame_inputs;
use crate::model::interface::{Part, Source};
use crate::model::limits::MIB;
use crate::model::report::{Json, Usage};
use crate::model::stream::Stream;
use crate::model::value::size_of_all;
use crate::model::verdict::Verdict;
use crate::model::wire::{self, Reader};
use crate::problem::{Generate, Problem};
use crate::sandbox::Cancel;

const MAX_SUITE_MIB: u64 = 512;
const ATTEMPTS: u64 = 400;
/// A small range has only so many inputs, so after this many attempts a repeat will do.
const ATTEMPTS_AT_NOVELTY: u64 = 8;

#[derive(Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub group: usize,
    pub hidden: bool,
    pub size: usize,
    /// Where `problem.toml` asks for it.
    pub line: usize,
    pub reference: Option<Usage>,
    #[serde(skip)]
    pub input: Vec<u8>,
    #[serde(skip)]
    pub expected: Vec<u8>,
    /// Input and answer as reports show them, shared by all of them.
    #[serde(skip)]
    pub(super) shown: OnceLock<(Option<Json>, Option<Json>)>,
}

impl Case {
    pub(super) fn new(name: String, group: usize, hidden: bool, line: usize, made: Made) -> Self {
        let size = size_of_all(&made.input);
        Self {
            name,
            group,
            hidden,
            size,
            line,
            reference: None,
            input: made.bytes,
            expected: Vec::new(),
            shown: OnceLock::new(),
        }
    }
}

/// Examples first, then hidden tests from the smallest input up.
#[derive(Debug)]
pub struct Suite {
    pub cases: Vec<Case>,
}

impl Suite {
    pub(super) fn prepare(
        judge: &Judge,
        problem: &Problem,
        examples_only: bool,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let supply = Supply::new(judge, problem, cancel)?;
        let reference = match judge.reference(problem) {
            Some(source) => Some((
                source,
                Lane::new(judge, problem, &judge.build_part(problem, source, Part::Solution, cancel)?, cancel)?,
            )),
            None => None,
        };
        let mut preparer = Preparer { problem, supply, reference, cases: Vec::new(), seen: HashSet::new(), bytes: 0 };
        preparer.add_written(examples_only)?;
        problem.generate.iter().filter(|_| !examples_only).try_for_each(|block| preparer.add_generated(block))?;
        let mut cases = preparer.cases;
        cases.sort_by_key(|case| case.hidden.then_some(case.size));
        Ok(Self { cases })
    }

    /// Whether only a hidden test has this input.
    pub(super) fn hides(&self, input: &[u8]) -> bool {
        self.cases.iter().find(|case| case.input == input).is_some_and(|case| case.hidden)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let index = serde_json::to_vec(&self.cases).unwrap_or_default();
        let data = self.cases.iter().flat_map(|case| [case.input.as_slice(), &case.expected]);
        frame_inputs([index.as_slice()].into_iter().chain(data))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let mut cases: Vec<Case> = serde_json::from_slice(reader.block()?).ok()?;
        for case in &mut cases {
            (case.input, case.expected) = (reader.block()?.to_vec(), reader.block()?.to_vec());
        }
        Some(Self { cases })
    }
}

struct Preparer<'a> {
    problem: &'a Problem,
    supply: Supply<'a>,
    reference: Option<(&'a Source, Lane<'a>)>,
    cases: Vec<Case>,
    /// The inputs of the current block.
    seen: HashSet<blake3::Hash>,
    bytes: u64,
}

impl Preparer<'_> {
    /// Reports every faulty test, not only the first.
    fn add_written(&mut self, examples_only: bool) -> Result<(), Fault> {
        let mut faults = Vec::new();
        for test in self.problem.tests.iter().filter(|test| !(examples_only && test.hidden)) {
            let made = Made::new(test.input.clone(), self.problem);
            let written = test.output.as_ref().map(|output| wire::to_bytes(output, &self.problem.signature().output));
            let objection = self.supply.objections(&[&made.bytes])?.pop().flatten();
            let mut case = Case::new(test.name.clone(), test.group, test.hidden, test.line, made);
            if self.problem.signature().is_streams() {
                case.size = self.problem.files.length(&Stream::of(&test.input[0])) as usize;
            }
            let added = match objection {
                Some(objection) => Err(self.fault(&case, &format!("{objection}. Correct the input"))),
                None => self.add(case, written),
            };
            match added {
                Err(Fault::Problem(fault)) => faults.push(fault),
                other => other?,
            }
            if faults.len() == 5 {
                break;
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(Fault::Problem(faults.join("\n"))) }
    }

    fn add_generated(&mut self, block: &Generate) -> Result<(), Fault> {
        self.seen.clear();
        (0..block.count).try_for_each(|index| {
            let made = self.draw(block, index as u64)?;
            self.add(Case::new(format!("{} {}", block.name, index + 1), block.group, true, block.line, made), None)
        })
    }

    fn draw(&mut self, block: &Generate, index: u64) -> Result<Made, Fault> {
        let mut refusal = String::new();
        for attempt in 0..ATTEMPTS {
            let plan = Plan::for_test(block.seed, index, attempt);
            for drawn in self.supply.draw(&[plan], &block.constraints, block.size.as_ref())? {
                match drawn {
                    Ok(made) if self.seen.insert(blake3::hash(&made.bytes)) || attempt >= ATTEMPTS_AT_NOVELTY => {
                        return Ok(made);
                    }
                    Ok(_) => {}
                    // A generator is meant to be right, and a narrowed block is only a filter on it.
                    Err(cause) if self.problem.generator.is_some() && block.constraints == self.problem.constraints => {
                        return Err(Fault::Problem(format!(
                            "{}: generator.rs made an invalid input: {cause}. Correct it",
                            self.problem.place(block.line)
                        )));
                    }
                    Err(cause) => refusal = cause,
                }
            }
        }
        Err(Fault::Problem(format!(
            "{}: no valid input came of {ATTEMPTS} attempts; of the last, {refusal}. Loosen the constraints, or write a generator.rs",
            self.problem.place(block.line)
        )))
    }

    fn fault(&self, case: &Case, cause: &str) -> Fault {
        Fault::Problem(format!("{}: on `{}`, {cause}", self.problem.place(case.line), case.name))
    }

    fn add(&mut self, mut case: Case, written: Option<Vec<u8>>) -> Result<(), Fault> {
        case.expected = match &mut self.reference {
            None => written.unwrap_or_default(),
            Some((source, lane)) => {
                let (path, outcome) = (&source.path, lane.run(&case.input, written.as_deref())?);
                let Some(answer) = outcome.answer.clone() else {
                    let cause = format!(
                        "the reference fails: {}. Correct {path}, or the test",
                        outcome.failure(path, !case.hidden)
                    );
                    return Err(self.fault(&case, &cause));
                };
                let is_written = written.is_some();
                let expected = written.unwrap_or_else(|| answer.clone());
                let output = &self.problem.signature().output;
                let value = wire::decode(&answer, output).map(|value| self.problem.signature().present_output(value));
                // Only NaN differs from itself.
                let is_nan = value.as_ref().is_none_or(|value| !crate::compare::is_close(value, value, 0.0));
                let shown =
                    value.filter(|_| !case.hidden).map(|value| format!(" {}", value.brief())).unwrap_or_default();
                if is_nan || outcome.verdict != Verdict::Accepted {
                    return Err(self.fault(
                        &case,
                        &match (is_nan, is_written) {
                            (true, _) => "the reference returns NaN, which equals nothing. Correct it".into(),
                            (_, true) => format!(
                                "the reference's answer{shown} disagrees with the written `output`. Correct one of them"
                            ),
                            _ => format!("the checker rejects the reference's own answer{shown}. Correct one of them"),
                        },
                    ));
                }
                case.reference = Some(outcome.usage);
                expected
            }
        };
        self.bytes += (case.input.len() + case.expected.len()) as u64;
        if self.bytes > MAX_SUITE_MIB * MIB {
            return Err(
                self.fault(&case, &format!("the tests grow past the limit of {MAX_SUITE_MIB} MiB. Lower a `count`"))
            );
        }
        self.cases.push(case);
        Ok(())
    }
}

impl Judge {
    /// The answer to each example. The reference is run only when one is not written down.
    pub fn example_outputs(&self, problem: &Problem) -> Result<Vec<Option<Json>>, Fault> {
        let written = problem
            .examples()
            .map(|example| Some(Some(Json::of(&problem.signature().present_output(example.output.clone()?)))));
        if let Some(written) = written.collect() {
            return Ok(written);
        }
        let suite = self.suite(problem, true, &Cancel::default())?;
        Ok(suite.cases.iter().map(|case| super::disclose::show_output(&case.expected, problem.signature())).collect())
    }
}
