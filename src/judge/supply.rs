//! Valid inputs for a problem: from its constraints or its generator, and past its validator.

use super::referee::objection;
use super::runner::Helper;
use super::{Fault, Judge};
use crate::cases::{self, Plan};
use crate::model::check::check;
use crate::model::constraints::Constraints;
use crate::model::interface::Part;
use crate::model::range::Range;
use crate::model::types::{IntType, Type};
use crate::model::value::{Input, Value};
use crate::model::wire;
use crate::problem::Problem;
use crate::sandbox::Cancel;

const DEFAULT_SIZES: (i128, i128) = (1, 100);

/// An input, also in its encoded form.
#[derive(Debug, Clone)]
pub struct Made {
    pub input: Input,
    pub bytes: Vec<u8>,
}

impl Made {
    pub fn new(input: Input, problem: &Problem) -> Self {
        Self { bytes: problem.signature().encode_input(&input), input }
    }
}

pub struct Supply<'a> {
    problem: &'a Problem,
    generator: Option<Helper>,
    validator: Option<Helper>,
}

impl<'a> Supply<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem, cancel: &Cancel) -> Result<Self, Fault> {
        let generator = Helper::start(judge, problem, problem.generator.as_ref(), Part::Generator, cancel)?;
        let validator = Helper::start(judge, problem, problem.validator.as_ref(), Part::Validator, cancel)?;
        Ok(Self { problem, generator, validator })
    }

    /// For each plan, an input within `constraints`, or why it gave none.
    pub fn draw(
        &mut self,
        plans: &[Plan],
        constraints: &Constraints,
        sizes: Option<&Range>,
    ) -> Result<Vec<Result<Made, String>>, Fault> {
        let (problem, signature) = (self.problem, self.problem.signature());
        let inputs = match &mut self.generator {
            Some(generator) => run_generator(generator, problem, plans, sizes)?,
            None => plans.iter().map(|plan| cases::generate(signature, constraints, plan)).collect(),
        };
        let is_checked = self.generator.is_none() && *constraints == problem.constraints;
        let checked = |input: Input| {
            let mut unchecked = [&problem.constraints, constraints].into_iter().filter(|_| !is_checked);
            unchecked
                .try_for_each(|constraints| check(&input, signature, constraints))
                .map(|()| Made::new(input, problem))
        };
        let mut made: Vec<_> = inputs.into_iter().map(|input| input.and_then(checked)).collect();
        let objections =
            self.objections(&made.iter().flatten().map(|made| made.bytes.as_slice()).collect::<Vec<_>>())?;
        for (made, objection) in made.iter_mut().filter(|made| made.is_ok()).zip(objections) {
            if let Some(objection) = objection {
                *made = Err(objection);
            }
        }
        Ok(made)
    }

    /// What the validator has against each input. A panic, as from `assert!`, is an objection too.
    pub fn objections(&mut self, inputs: &[&[u8]]) -> Result<Vec<Option<String>>, Fault> {
        let Some(Helper { runner, path }) = &mut self.validator else { return Ok(vec![None; inputs.len()]) };
        let rulings = runner
            .all(inputs)?
            .into_iter()
            .map(|ruling| objection(&ruling).unwrap_or_else(|| Some(ruling.failure(path, true))));
        Ok(rulings
            .map(|objection| objection.map(|objection| format!("the validator rejects it: {objection}")))
            .collect())
    }
}

fn run_generator(
    generator: &mut Helper,
    problem: &Problem,
    plans: &[Plan],
    sizes: Option<&Range>,
) -> Result<Vec<Result<Input, String>>, Fault> {
    let sizes = sizes.and_then(Range::constant).map_or(DEFAULT_SIZES, |sizes| sizes.ints());
    let asked: Vec<_> = plans.iter().map(|plan| plan.for_generator(sizes)).collect();
    let ask = |(seed, size): &(u64, i128)| {
        let types = Type::Tuple(vec![Type::Int(IntType::U64), Type::Int(IntType::USIZE)]);
        wire::to_bytes(&Value::List(vec![Value::Int((*seed).into()), Value::Int(*size)]), &types)
    };
    let requests: Vec<_> = asked.iter().map(ask).collect();
    let outcomes = generator.runner.all(&requests.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
    let inputs = outcomes.iter().zip(&asked).map(|(outcome, (_, size))| {
        let input = outcome.answer.as_ref().and_then(|answer| problem.signature().decode_input(answer));
        input.map(Ok).ok_or_else(|| {
            let failure = outcome.failure(&generator.path, true);
            Fault::Problem(format!(
                "the generator failed at size {size} ({failure}). Make {} work for every size from 1 up",
                generator.path
            ))
        })
    });
    inputs.collect()
}
