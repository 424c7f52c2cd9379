//! Judging a Cargo project: a test is one of its `#[test]`s, and it has no answer but its passing.

mod diagnose;
mod referee;

pub(super) use diagnose::diagnose;

use super::kind::{Inputs, Kind, Purpose, Referee, Sample, Unfit};
use super::{Fault, Judge};
use crate::cases::Plan;
use crate::language::{CrateTest, Program};
use crate::model::interface::Source;
use crate::model::value::Value;
use crate::problem::{CargoTask, Label, MANIFEST, MAX_TESTS, Problem, TEST_LIST, Test};
use crate::sandbox::Cancel;

const NO_INPUTS: &str = "a Cargo problem has tests, and no inputs";

impl Kind for CargoTask {
    fn helpers(&self) -> Vec<&Source> {
        Vec::new()
    }

    fn files_with(&self, source: &Source) -> &[Source] {
        CargoTask::files_with(self, source)
    }

    fn needs_reference(&self) -> bool {
        true
    }

    fn written<'a>(&'a self, _: &'a Problem) -> Box<dyn Iterator<Item = Test<Sample, Vec<u8>>> + 'a> {
        Box::new(std::iter::empty())
    }

    fn compiled(&self, problem: &Problem, reference: Option<&Program>) -> Result<Vec<Test<Sample, Vec<u8>>>, Fault> {
        let fault = |file: &str, cause: String| Fault::Problem(format!("{}: {cause}", problem.files.shown(file)));
        let tests: Vec<CrateTest> = match reference.and_then(Program::as_crate) {
            Some(built) => built.tests(&self.project).map_err(|errors| {
                let advice = "Correct the reference or the tests, or name them in `skip`";
                fault(MANIFEST, format!("some tests do not compile with the reference:\n{errors}\n{advice}"))
            })?,
            None => serde_json::from_str(problem.files.text(TEST_LIST).unwrap_or_default())
                .map_err(|_| fault(TEST_LIST, "it is damaged. Fetch this problem again".into()))?,
        };
        let test = |test: &CrateTest| {
            let group = self.group_of(&[&test.name, &test.path]);
            let label = Label { name: test.name.clone(), group, hidden: test.hidden, explanation: None, line: 1 };
            Test { label, input: Sample { bytes: serde_json::to_vec(test).unwrap_or_default(), size: 0 }, output: None }
        };
        let tests: Vec<_> = tests.iter().map(test).collect();
        let is_empty = |index: &usize| tests.iter().all(|test| test.label.group != *index);
        let cause = match (0..problem.groups.len()).find(is_empty) {
            _ if problem.published => return Ok(tests),
            _ if tests.is_empty() => "the project has no #[test]. Add one under project/tests/".into(),
            _ if tests.len() > MAX_TESTS => format!("there are more than the limit of {MAX_TESTS} tests. Remove some"),
            Some(index) => format!(
                "the group `{}` has no tests. Make its `tests` match some, whose names are like `{}`",
                problem.groups[index].name, tests[0].label.name
            ),
            None => return Ok(tests),
        };
        Err(fault(MANIFEST, cause))
    }

    fn inputs<'a>(&'a self, _: &'a Judge, _: &'a Problem, _: &Cancel) -> Result<Box<dyn Inputs + 'a>, Fault> {
        Ok(Box::new(NoInputs))
    }

    fn lacks_inputs(&self) -> Option<String> {
        Some(NO_INPUTS.into())
    }

    fn referee<'a>(
        &'a self,
        judge: &Judge,
        problem: &'a Problem,
        cancel: &Cancel,
    ) -> Result<Box<dyn Referee + 'a>, Fault> {
        Ok(Box::new(referee::CargoReferee::new(&self.project, problem.limits, judge.tools()?.cache.clone(), cancel)))
    }

    fn read_input(&self, _: &str) -> Result<Sample, Unfit> {
        Err(Unfit::Unreadable(format!("{NO_INPUTS}. Write a #[test] of your own, and run it with `cargo test`")))
    }

    fn input_values(&self, input: &[u8]) -> Option<Vec<(String, Value)>> {
        Some(vec![("test".into(), Value::Text(serde_json::from_slice::<CrateTest>(input).ok()?.code))])
    }

    fn answer_value(&self, _: &[u8]) -> Option<Value> {
        Some(Value::Null)
    }

    fn essence(&self, _: &[u8]) -> Option<String> {
        None
    }
}

struct NoInputs;

impl Inputs for NoInputs {
    fn draw(&mut self, plans: &[Plan], _: Purpose) -> Result<Vec<Result<Sample, String>>, Fault> {
        Ok(plans.iter().map(|_| Err(NO_INPUTS.into())).collect())
    }

    fn objections(&mut self, inputs: &[&[u8]]) -> Result<Vec<Option<String>>, Fault> {
        Ok(vec![None; inputs.len()])
    }
}

impl Judge {
    /// What a published copy of a Cargo problem keeps in `TEST_LIST`.
    pub fn open_test_list(&self, problem: &Problem) -> Result<String, Fault> {
        let suite = self.suite(problem, true, &Cancel::default())?;
        let tests: Vec<_> = suite.cases.iter().map(|case| String::from_utf8_lossy(&case.input)).collect();
        Ok(format!("[\n{}\n]\n", tests.join(",\n")))
    }
}
