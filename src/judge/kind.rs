//! All that differs between kinds of problem. To the rest of the judge, inputs and answers are only bytes.

use std::time::Duration;

use super::outcome::Outcome;
use super::runner::Runner;
use super::{Fault, Judge};
use crate::cases::Plan;
use crate::language::{Language, Program};
use crate::model::interface::{Part, Source};
use crate::model::range::Range;
use crate::model::report::Json;
use crate::model::score::Group;
use crate::model::value::Value;
pub use crate::problem::Sample;
use crate::problem::{self, Generate, Generator, Problem, Test};
use crate::sandbox::Cancel;

const DEFAULT_SIZES: (i128, i128) = (1, 100);

pub(super) fn of(problem: &Problem) -> &dyn Kind {
    match &problem.kind {
        problem::Kind::Function(task) => &**task,
        problem::Kind::Streams(task) => &**task,
        problem::Kind::Cargo(task) => &**task,
    }
}

pub(super) trait Kind: Sync {
    /// Its checker, validator and generator.
    fn helpers(&self) -> Vec<&Source>;
    /// The other files that one of them is built with.
    fn built_with(&self, _: Part) -> &[Source] {
        &[]
    }
    /// The files of the problem's own solution that this is one of, where a solution has several.
    fn files_with(&self, _: &Source) -> &[Source] {
        &[]
    }
    /// Whether some test has no written answer.
    fn needs_reference(&self) -> bool;
    /// Examples first.
    fn written<'a>(&'a self, problem: &'a Problem) -> Box<dyn Iterator<Item = Test<Sample, Vec<u8>>> + 'a>;
    /// The tests that are code, and are found by building them with the reference. Open ones first.
    fn compiled(&self, _: &Problem, _reference: Option<&Program>) -> Result<Vec<Test<Sample, Vec<u8>>>, Fault> {
        Ok(Vec::new())
    }
    fn inputs<'a>(
        &'a self,
        judge: &'a Judge,
        problem: &'a Problem,
        cancel: &Cancel,
    ) -> Result<Box<dyn Inputs + 'a>, Fault>;
    /// Why no new inputs can be made, if that is so.
    fn lacks_inputs(&self) -> Option<String>;
    /// How many small inputs a search makes at a time.
    fn batch_size(&self) -> usize {
        250
    }
    /// Offers the inputs that are a step smaller than this one, most promising first.
    fn shrink(&self, _input: &[u8], _take: &mut dyn FnMut(&mut dyn Iterator<Item = Sample>)) {}
    fn referee<'a>(
        &'a self,
        judge: &Judge,
        problem: &'a Problem,
        cancel: &Cancel,
    ) -> Result<Box<dyn Referee + 'a>, Fault>;
    /// An input as a user typed it.
    fn read_input(&self, text: &str) -> Result<Sample, Unfit>;
    fn input_values(&self, input: &[u8]) -> Option<Vec<(String, Value)>>;
    fn answer_value(&self, answer: &[u8]) -> Option<Value>;
    /// What students see in place of this input's answer.
    fn shown_answer(&self, _input: &[u8]) -> Option<Vec<u8>> {
        None
    }
    /// The same for two answers that count as equal.
    fn essence(&self, answer: &[u8]) -> Option<String>;
    /// Whether to spare the wait for a test of this group, after so many time-outs. By default only what can earn
    /// nothing is skipped: a package must score as on its own judge, and one `#[test]`'s loop says nothing of the next.
    fn skips(&self, time_outs: usize, group: &Group, has_failed_in_group: bool) -> bool {
        time_outs > 0 && group.all_or_nothing && has_failed_in_group
    }
    /// Asked when a program passes nothing: an error if no program in its language could.
    fn check_runtime(&self, _: &Judge, _: &Problem, _: &Language, _: &Cancel) -> Result<(), Fault> {
        Ok(())
    }
}

pub(super) enum Unfit {
    Unreadable(String),
    Invalid(String),
}

/// What inputs are drawn for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Block(&'a Generate),
    /// A search or a measurement, which takes turns between the problem's ways of making inputs.
    Study {
        /// What a generator is asked for.
        sizes: Option<&'a Range>,
    },
}

impl<'a> Purpose<'a> {
    pub const SMALL: Self = Self::Study { sizes: None };

    /// The seed and the size to hand to a generator.
    pub(super) fn request(self, plan: &Plan) -> (u64, i128) {
        let sizes = match self {
            Self::Block(block) => block.size.as_ref(),
            Self::Study { sizes } => sizes,
        };
        plan.for_generator(sizes.and_then(Range::constant).map_or(DEFAULT_SIZES, |sizes| sizes.ints()))
    }

    pub(super) fn maker(self, plan: &Plan, makers: &[Option<&'a Generator>]) -> Option<&'a Generator> {
        match self {
            Self::Block(block) => block.generator.as_ref(),
            Self::Study { .. } => makers[(self.request(plan).0 % makers.len() as u64) as usize],
        }
    }
}

/// Makes and checks inputs.
pub trait Inputs {
    /// For each plan, a valid input, or why it gave none. They need not come in order.
    fn draw(&mut self, plans: &[Plan], purpose: Purpose) -> Result<Vec<Result<Sample, String>>, Fault>;
    /// Up to `most` small inputs that cover what the constraints allow, where those are known to be enough.
    fn enumerate(&mut self, _most: usize) -> Vec<Sample> {
        Vec::new()
    }
    /// What the validator has against each input.
    fn objections(&mut self, inputs: &[&[u8]]) -> Result<Vec<Option<String>>, Fault>;
    /// Those that it has nothing against.
    fn valid(&mut self, inputs: Vec<Sample>) -> Result<Vec<Sample>, Fault> {
        let objections = self.objections(&inputs.iter().map(|input| &*input.bytes).collect::<Vec<_>>())?;
        Ok(inputs
            .into_iter()
            .zip(objections)
            .filter_map(|(input, objection)| objection.is_none().then_some(input))
            .collect())
    }
}

pub(super) fn generator_failure(outcome: &Outcome, path: &str, size: i128) -> Fault {
    let failure = outcome.failure(path);
    Fault::Problem(format!(
        "the generator failed at size {size} ({failure}). Make {path} work for every size from 1 up"
    ))
}

/// An input and its right answer.
pub type Question<'a> = (&'a [u8], &'a [u8]);

/// Runs a program on inputs, and rules on its answers.
pub trait Referee {
    /// One test, in a process of its own. Without a right answer, any that is well formed will do.
    fn run(&mut self, runner: &mut Runner, input: &[u8], expected: Option<&[u8]>) -> Result<Outcome, Fault>;

    /// The first few of many small tests: as many as one process gets through in `time`, and at least one.
    fn run_many(&mut self, runner: &mut Runner, questions: &[Question], time: Duration) -> Result<Vec<Outcome>, Fault> {
        Ok(vec![runner.within(time, |runner| self.run(runner, questions[0].0, Some(questions[0].1)))?])
    }

    /// Rules on an answer that no program gave.
    fn accepts(&mut self, question: Question, answer: &[u8]) -> Result<bool, Fault>;

    /// What the reference says to each input.
    fn answers(&mut self, reference: &mut Runner, inputs: &[&[u8]]) -> Result<Vec<Outcome>, Fault> {
        inputs.iter().map(|input| self.run(reference, input, None)).collect()
    }
}

/// Runs one program on tests, one after another.
pub struct Lane<'a> {
    pub(super) runner: Runner,
    pub(super) referee: Box<dyn Referee + 'a>,
    cancel: Cancel,
}

impl<'a> Lane<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem, program: &Program, cancel: &Cancel) -> Result<Self, Fault> {
        let runner = Runner::new(program, problem.limits, cancel)?;
        Ok(Self { runner, referee: of(problem).referee(judge, problem, cancel)?, cancel: cancel.clone() })
    }

    pub fn test(&mut self, input: &[u8], expected: &[u8]) -> Result<Outcome, Fault> {
        self.run(input, Some(expected))
    }

    pub fn run(&mut self, input: &[u8], expected: Option<&[u8]>) -> Result<Outcome, Fault> {
        if self.cancel.is_cancelled() {
            return Err(Fault::Cancelled);
        }
        self.referee.run(&mut self.runner, input, expected)
    }
}

impl Judge {
    pub fn referee<'a>(&self, problem: &'a Problem) -> Result<Box<dyn Referee + 'a>, Fault> {
        of(problem).referee(self, problem, &Cancel::default())
    }

    pub fn inputs<'a>(&'a self, problem: &'a Problem, cancel: &Cancel) -> Result<Box<dyn Inputs + 'a>, Fault> {
        of(problem).inputs(self, problem, cancel)
    }
}

pub fn values_of(input: &[u8], answer: &[u8], problem: &Problem) -> Option<(Vec<(String, Value)>, Value)> {
    of(problem).input_values(input).zip(of(problem).answer_value(answer))
}

pub fn show_input(input: &[u8], problem: &Problem) -> Option<Json> {
    Some(Json::of_named(&of(problem).input_values(input)?))
}

pub fn show_output(answer: &[u8], problem: &Problem) -> Option<Json> {
    Some(Json::of(&of(problem).answer_value(answer)?))
}
