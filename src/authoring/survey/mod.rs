//! What a problem's tests are like: their sizes against the bounds, their variety, and their answers.

mod extent;
pub mod files;
pub mod summary;

use std::sync::Arc;

use serde::Serialize;

use super::{data, lazy};
use crate::grading::Grader;
use crate::judge::{Case, Fault, Suite};
use crate::model::names;
use crate::model::signature::Param;
use crate::problem::{FunctionTask, Kind, Problem};
pub use extent::{Allowed, Extent};

const LISTED_ANSWERS: usize = 3;
/// Below this, neither a bound nor a test is large enough to warn of.
const LEAST_NOTABLE: usize = 100;
/// Inner lengths give way at about a million values, so a test of half that is large whatever its bounds.
const AMPLE_SIZE: usize = 500_000;

#[derive(Serialize)]
pub struct Survey {
    pub problem: String,
    pub parameters: Vec<Allowed>,
    pub tests: Vec<TestFacts>,
    /// How many inputs the sweep tries, if there is one.
    pub swept: Option<usize>,
    pub distinct_answers: usize,
    pub commonest_answers: Vec<CommonAnswer>,
    /// Ways in which the tests are weaker than they look.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct TestFacts {
    pub name: String,
    pub group: String,
    pub hidden: bool,
    /// Numbers and letters; for stdin, bytes.
    pub size: usize,
    pub parameters: Vec<Extent>,
    /// Its start.
    pub answer: String,
}

#[derive(Serialize)]
pub struct CommonAnswer {
    /// Its start.
    pub answer: String,
    pub tests: usize,
}

pub fn suite(grader: &Grader, problem: &Problem) -> Result<Arc<Suite>, Fault> {
    grader.workbench().authors_suite(problem)
}

impl Survey {
    pub fn of(problem: &Problem, suite: &Suite) -> Self {
        let task = match &problem.kind {
            Kind::Function(task) => Some(&**task),
            Kind::Streams(_) | Kind::Cargo(_) => None,
        };
        let facts = |case: &Case| TestFacts {
            name: case.label.name.clone(),
            group: problem.groups[case.label.group].name.clone(),
            hidden: case.label.hidden,
            size: case.size,
            parameters: task.map(|task| Extent::of_input(&case.input, task.signature())).unwrap_or_default(),
            answer: data::brief_answer(&case.expected, problem),
        };
        let answers = lazy::tally(suite.cases.iter().filter(|_| problem.project().is_none()));
        let common =
            |&(answer, tests): &(&[u8], usize)| CommonAnswer { answer: data::brief_answer(answer, problem), tests };
        let mut survey = Self {
            problem: problem.slug.clone(),
            parameters: Vec::new(),
            tests: suite.cases.iter().map(facts).collect(),
            swept: suite.sweep.as_ref().map(|sweep| sweep.probes.len()),
            distinct_answers: answers.len(),
            commonest_answers: answers
                .iter()
                .take(LISTED_ANSWERS)
                .filter(|(_, tests)| *tests > 1)
                .map(common)
                .collect(),
            warnings: Vec::new(),
        };
        if let Some(task) = task {
            survey.parameters =
                task.signature().params.iter().map(|param| Allowed::of(param, &task.constraints)).collect();
            if suite.cases.iter().any(|case| case.label.hidden) {
                survey.warnings = survey.weaknesses(task, suite);
            }
        }
        survey
    }

    fn weaknesses(&self, task: &FunctionTask, suite: &Suite) -> Vec<String> {
        let mut found = Vec::from_iter(mostly_refused(task, suite));
        for (index, param) in task.signature().params.iter().enumerate() {
            let extents: Vec<_> = self.tests.iter().filter_map(|test| test.parameters.get(index)).collect();
            if self.tests.iter().all(|test| test.size < AMPLE_SIZE) {
                found.extend(too_small(param, &self.parameters[index], &extents));
            }
            found.extend(degenerate(&self.parameters[index], &extents));
        }
        found
    }
}

fn mostly_refused(task: &FunctionTask, suite: &Suite) -> Option<String> {
    task.validator.as_ref()?;
    let refused: usize = suite.cases.iter().map(|case| case.refused).sum();
    let kept: usize = task.generate.iter().map(|block| block.count).sum();
    (refused > kept).then(|| {
        format!(
            "the validator rejected {refused} of {} draws, which leaves tests that are small or odd. State its rule under \
             [constraints], with `row`, `where` or `graph`, or write a generator",
            refused + kept
        )
    })
}

fn too_small(param: &Param, allowed: &Allowed, extents: &[&Extent]) -> Option<String> {
    let falls_short = |(level, bound): (usize, &Option<usize>)| {
        let (longest, bound) = (extents.iter().map(|extent| extent.lengths[level]).max()?, (*bound)?);
        let subject = format!("len({}{})", param.name, "[i]".repeat(level));
        (bound >= LEAST_NOTABLE && longest < bound / 2).then_some((subject, longest as f64, bound as f64))
    };
    // A lone number is often a size too.
    let number_falls_short = || {
        let greatest = extents.iter().filter_map(|extent| extent.values).map(|(_, most)| most).reduce(f64::max)?;
        let (_, bound) = allowed.values?;
        (param.ty.is_number() && bound >= LEAST_NOTABLE as f64 && greatest < bound / 10.0)
            .then(|| (param.name.clone(), greatest, bound))
    };
    let (subject, reached, bound) =
        allowed.lengths.iter().enumerate().find_map(falls_short).or_else(number_falls_short)?;
    Some(format!(
        "the largest tests are small: {subject} reaches {} where {} is allowed, so a slow solution passes. Add a \
         [[generate]] block of that size, or lower the bound",
        names::grouped(reached as i128),
        names::grouped(bound as i128)
    ))
}

fn degenerate(allowed: &Allowed, extents: &[&Extent]) -> Option<String> {
    let most = extents.iter().map(|extent| extent.count).max().filter(|most| *most >= LEAST_NOTABLE)?;
    let distinct = extents.iter().filter(|extent| extent.count >= most / 2).map(|extent| extent.distinct).max()?;
    ((distinct as f64) < allowed.choices.min(most as f64).sqrt()).then(|| {
        format!(
            "the large tests are degenerate: none has more than {} in `{}`. Add a [[generate]] block or a generator \
             that varies it at full size",
            names::count(distinct, "different value"),
            allowed.name
        )
    })
}
