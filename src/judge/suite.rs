//! A problem's tests, ready to run: every input made and validated, and every answer known.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::kind::{self, Inputs, Lane, Purpose, Sample};
use super::practice::Practice;
use super::{Fault, Judge, Probe, Sweep, show_input, show_output};
use crate::cases::Plan;
use crate::compare;
use crate::language::frame_inputs;
use crate::model::interface::{Part, Source};
use crate::model::limits::{MAX_TESTS_MIB, MIB};
use crate::model::reason::Reason;
use crate::model::report::{Json, Usage};
use crate::model::verdict::Verdict;
use crate::model::wire::Reader;
use crate::model::{names, notation};
use crate::problem::{Generate, Generator, Kind, Label, MANIFEST, Problem};
use crate::render::problem_page::Example;
use crate::sandbox::Cancel;

const SHOWN_LETTERS: usize = 500;
const ATTEMPTS: u64 = 400;
/// A small range has only so many inputs, so after this many attempts a repeat will do.
const ATTEMPTS_AT_NOVELTY: u64 = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub label: Label,
    pub size: usize,
    pub reference: Option<Usage>,
    /// How many draws before this one were not valid.
    pub refused: usize,
    #[serde(skip)]
    pub input: Vec<u8>,
    #[serde(skip)]
    pub expected: Vec<u8>,
    /// Input and answer as reports show them, shared by all of them.
    #[serde(skip)]
    pub(super) shown: OnceLock<(Option<Json>, Option<Json>)>,
}

impl Case {
    pub(super) fn new(label: Label, input: Sample) -> Self {
        Self {
            label,
            size: input.size,
            reference: None,
            refused: 0,
            input: input.bytes,
            expected: Vec::new(),
            shown: OnceLock::new(),
        }
    }

    fn brief_input(&self, problem: &Problem) -> String {
        let text = notation::arguments_text(&kind::of(problem).input_values(&self.input).unwrap_or_default());
        match text.char_indices().nth(SHOWN_LETTERS) {
            Some((cut, _)) => format!("{}… (of size {})", &text[..cut], names::grouped(self.size as i128)),
            None => text,
        }
    }

    /// An open test that is not one of the problem's.
    pub(super) fn unlisted(name: &str, input: Sample, expected: Vec<u8>) -> Self {
        let label = Label { name: name.into(), group: 0, hidden: false, explanation: None, line: 0 };
        Self { expected, ..Self::new(label, input) }
    }
}

/// Examples first, then hidden tests from the smallest input up.
#[derive(Debug)]
pub struct Suite {
    pub cases: Vec<Case>,
    /// It runs last.
    pub sweep: Option<Sweep>,
    /// Its answers are all that is known of the reference.
    pub is_practice: bool,
}

impl Suite {
    pub(super) fn prepare(
        judge: &Judge,
        problem: &Problem,
        examples_only: bool,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let mut suite = Self::prepare_for(Readership::Anybody, judge, problem, examples_only, cancel)?;
        if problem.practice && !examples_only {
            let Practice { cases, sweep, .. } = Practice::read(problem)?;
            suite.cases.extend(cases);
            (suite.sweep, suite.is_practice) = (sweep, true);
        }
        Ok(suite)
    }

    /// The examples, and the tests of these blocks in place of the problem's own.
    pub(super) fn of_blocks(
        judge: &Judge,
        problem: &Problem,
        blocks: &[Generate],
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let mut preparer = Preparer::new(Readership::Author, judge, problem, cancel)?;
        preparer.add_written(true)?;
        blocks.iter().try_for_each(|block| preparer.add_generated(block))?;
        Ok(Self { cases: preparer.cases, sweep: None, is_practice: false })
    }

    fn prepare_for(
        readership: Readership,
        judge: &Judge,
        problem: &Problem,
        examples_only: bool,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let mut preparer = Preparer::new(readership, judge, problem, cancel)?;
        preparer.add_written(examples_only)?;
        if examples_only && preparer.cases.is_empty() {
            let manifest = problem.files.shown(MANIFEST);
            return Err(Fault::Problem(format!("there is no example to run. Add one to {manifest}")));
        }
        if !examples_only {
            problem.kind.generated().iter().try_for_each(|block| preparer.add_generated(block))?;
        }
        let sweep = if examples_only { None } else { preparer.sweep()? };
        let mut cases = preparer.cases;
        cases.sort_by_key(|case| case.label.hidden.then_some(case.size));
        Ok(Self { cases, sweep, is_practice: false })
    }

    /// Of every test, in the order in which they count.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.cases.iter().map(|case| &case.label).chain(self.sweep.iter().map(|sweep| &sweep.label))
    }

    /// Whether only a hidden test has this input.
    pub(super) fn hides(&self, input: &[u8]) -> bool {
        self.cases.iter().find(|case| case.input == input).is_some_and(|case| case.label.hidden)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let probes = self.sweep.as_ref().map_or(&[][..], |sweep| &sweep.probes);
        let sweep =
            self.sweep.as_ref().map(|sweep| (&sweep.label, Vec::from_iter(probes.iter().map(|probe| probe.size))));
        let index = serde_json::to_vec(&(&self.cases, sweep, self.is_practice)).unwrap_or_default();
        let data = self.cases.iter().flat_map(|case| [&*case.input, &case.expected]);
        frame_inputs(
            [&*index].into_iter().chain(data).chain(probes.iter().flat_map(|probe| [&*probe.input, &probe.expected])),
        )
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let (mut cases, sweep, is_practice): (Vec<Case>, Option<(Label, Vec<usize>)>, _) =
            serde_json::from_slice(reader.block()?).ok()?;
        for case in &mut cases {
            (case.input, case.expected) = (reader.block()?.to_vec(), reader.block()?.to_vec());
        }
        let Some((label, sizes)) = sweep else { return Some(Self { cases, sweep: None, is_practice }) };
        let probes = sizes
            .into_iter()
            .map(|size| Some(Probe { input: reader.block()?.to_vec(), expected: reader.block()?.to_vec(), size }));
        Some(Self { cases, sweep: Some(Sweep { label, probes: probes.collect::<Option<_>>()? }), is_practice })
    }
}

/// Who may read a fault of the problem, and so whether it can quote a hidden test.
#[derive(Clone, Copy, PartialEq)]
enum Readership {
    Anybody,
    Author,
}

struct Preparer<'a> {
    readership: Readership,
    problem: &'a Problem,
    inputs: Box<dyn Inputs + 'a>,
    reference: Option<(&'a Source, Lane<'a>)>,
    cases: Vec<Case>,
    bytes: u64,
}

impl<'a> Preparer<'a> {
    fn new(readership: Readership, judge: &'a Judge, problem: &'a Problem, cancel: &Cancel) -> Result<Self, Fault> {
        let inputs = judge.inputs(problem, cancel)?;
        let reference = match judge.reference(problem) {
            Some(source) => Some((
                source,
                Lane::new(judge, problem, &judge.build_part(problem, source, Part::Solution, cancel)?, cancel)?,
            )),
            None => None,
        };
        Ok(Self { readership, problem, inputs, reference, cases: Vec::new(), bytes: 0 })
    }

    /// Reports every faulty test, not only the first.
    fn add_written(&mut self, examples_only: bool) -> Result<(), Fault> {
        let mut faults = Vec::new();
        let kind = kind::of(self.problem);
        let compiled = kind.compiled(self.problem, self.reference.as_ref().map(|(_, lane)| lane.runner.program()))?;
        for test in kind.written(self.problem).chain(compiled).take_while(|test| !(examples_only && test.label.hidden))
        {
            let objection = self.inputs.objections(&[&test.input.bytes])?.pop().flatten();
            let case = Case::new(test.label, test.input);
            let added = match objection {
                Some(objection) => Err(self.fault(&case, &format!("{objection}. Correct the input"))),
                None => self.add(case, test.output),
            };
            match added {
                Err(Fault::Problem(fault)) if faults.contains(&fault) => {}
                Err(Fault::Problem(fault)) => faults.push(fault),
                other => other?,
            }
            if faults.len() == 5 {
                break;
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(Fault::Problem(faults.join("\n"))) }
    }

    fn sweep(&mut self) -> Result<Option<Sweep>, Fault> {
        let (Some(label), Some((_, reference))) = (&self.problem.sweep, &mut self.reference) else { return Ok(None) };
        let prepared = Sweep::prepare(self.problem, label, &mut *self.inputs, reference)?;
        prepared.map(Some).map_err(|(cause, case)| self.fault_on_input(&case, cause))
    }

    fn add_generated(&mut self, block: &Generate) -> Result<(), Fault> {
        let mut seen = HashSet::new();
        (0..block.count).try_for_each(|index| {
            let (input, refused) = self.draw(block, index as u64, &mut seen)?;
            let calls = block.calls.map(|calls| format!(" ({} calls)", names::grouped(calls.into())));
            let name = format!("{} {}{}", block.name, index + 1, calls.unwrap_or_default());
            let label = Label { name, group: block.group, hidden: true, explanation: None, line: block.line };
            self.add(Case { refused, ..Case::new(label, input) }, None)
        })
    }

    /// An input, and how many invalid ones came before it.
    fn draw(
        &mut self,
        block: &Generate,
        index: u64,
        seen: &mut HashSet<blake3::Hash>,
    ) -> Result<(Sample, usize), Fault> {
        let place = self.problem.place(block.line);
        let mut refusals = Vec::new();
        for attempt in 0..ATTEMPTS {
            for drawn in self.inputs.draw(&[Plan::for_test(block.seed, index, attempt)], Purpose::Block(block))? {
                match drawn {
                    Ok(input) if seen.insert(blake3::hash(&input.bytes)) || attempt >= ATTEMPTS_AT_NOVELTY => {
                        return Ok((input, refusals.len()));
                    }
                    Ok(_) => {}
                    // A generator is meant to be right, unless narrower constraints filter what it makes.
                    Err(cause)
                        if let (Some(Generator { source, .. }), None) = (&block.generator, &block.constraints) =>
                    {
                        return Err(Fault::Problem(format!(
                            "{place}: {} made an invalid input: {cause}. Correct it",
                            source.path.trim_start_matches(&self.problem.files.shown(""))
                        )));
                    }
                    Err(cause) => refusals.push(cause),
                }
            }
        }
        let refusal = refusals.pop().unwrap_or_default();
        Err(Fault::Problem(format!(
            "{place}: no valid input came of {ATTEMPTS} attempts; of the last, {refusal}. Loosen the constraints, or write a generator.rs"
        )))
    }

    fn fault(&self, case: &Case, cause: &str) -> Fault {
        Fault::Problem(format!("{}: on `{}`, {cause}", self.problem.place(case.label.line), case.label.name))
    }

    fn fault_on_input(&self, case: &Case, cause: String) -> Fault {
        let input = match self.readership {
            Readership::Author => format!("\ninput: {}", case.brief_input(self.problem)),
            Readership::Anybody if case.label.hidden => ". `gauntlet verify` shows its author the input".into(),
            Readership::Anybody => String::new(),
        };
        self.fault(case, &(cause + &input))
    }

    fn add(&mut self, mut case: Case, written: Option<Vec<u8>>) -> Result<(), Fault> {
        if let Some(cause) = self.answer(&mut case, written)? {
            return Err(self.fault_on_input(&case, cause));
        }
        self.bytes += (case.input.len() + case.expected.len()) as u64;
        if self.bytes > MAX_TESTS_MIB * MIB {
            return Err(
                self.fault(&case, &format!("the tests grow past the limit of {MAX_TESTS_MIB} MiB. Lower a `count`"))
            );
        }
        self.cases.push(case);
        Ok(())
    }

    /// Gives the case its answer, or says what is wrong with the reference's.
    fn answer(&mut self, case: &mut Case, written: Option<Vec<u8>>) -> Result<Option<String>, Fault> {
        let Some((Source { path, .. }, lane)) = &mut self.reference else {
            case.expected = written.unwrap_or_default();
            return Ok(None);
        };
        let outcome = lane.run(&case.input, written.as_deref())?;
        let is_unfinished = outcome.cause.as_ref().is_some_and(|cause| cause.reason == Reason::Unfinished);
        if is_unfinished && !matches!(self.problem.kind, Kind::Cargo(_)) {
            return Err(Fault::Problem(format!(
                "{path} is unfinished, and it is run on every test, even one with a written `output`. Solve the problem \
                 there; or delete it, `sweep` and any [[generate]] block, to judge by the written answers alone"
            )));
        }
        let is_open = !case.label.hidden || self.readership == Readership::Author;
        let Some(answer) = &outcome.answer else {
            let failure = if is_open { outcome.failure(path) } else { outcome.discreet_failure(path) };
            return Ok(Some(format!("the reference fails: {failure}. Correct {path}, or the test")));
        };
        // Only NaN differs from itself.
        let Some(value) =
            kind::of(self.problem).answer_value(answer).filter(|value| compare::is_close(value, value, 0.0))
        else {
            return Ok(Some("the reference returns NaN, which equals nothing. Correct it".into()));
        };
        if outcome.verdict != Verdict::Accepted {
            let shown = if is_open { format!(" {}", value.brief()) } else { String::new() };
            return Ok(Some(match written {
                Some(_) => {
                    format!("the reference's answer{shown} disagrees with the written `output`. Correct one of them")
                }
                None => format!("the checker rejects the reference's own answer{shown}. Correct one of them"),
            }));
        }
        case.expected = written.unwrap_or_else(|| answer.clone());
        case.reference = Some(outcome.usage);
        Ok(None)
    }
}

impl Judge {
    /// The same as `suite`, but a fault quotes the test that caused it, even a hidden one.
    pub fn authors_suite(&self, problem: &Problem) -> Result<Arc<Suite>, Fault> {
        let cancel = Cancel::default();
        match self.suite(problem, false, &cancel) {
            Err(Fault::Problem(_)) => {
                Suite::prepare_for(Readership::Author, self, problem, false, &cancel).map(Arc::new)
            }
            other => other,
        }
    }

    /// The reference is run only when an answer is not written down.
    pub fn examples(&self, problem: &Problem) -> Result<Vec<Example>, Fault> {
        let written: Vec<_> = kind::of(problem).written(problem).take_while(|test| !test.label.hidden).collect();
        let needs_reference = written.iter().any(|test| test.output.is_none());
        let suite = needs_reference.then(|| self.suite(problem, true, &Cancel::default())).transpose()?;
        let examples = written.into_iter().enumerate().filter_map(|(index, test)| {
            let output = suite.as_ref().map(|suite| &suite.cases[index].expected).or(test.output.as_ref());
            let shown = kind::of(problem).shown_answer(&test.input.bytes);
            let output = shown.as_ref().or(output).and_then(|output| show_output(output, problem));
            Some(Example {
                input: show_input(&test.input.bytes, problem)?,
                output,
                explanation: test.label.explanation,
            })
        });
        Ok(examples.collect())
    }
}
