//! Runs a problem's input validators on its tests.

use std::io::{self, Seek};

use super::referee::decode;
use crate::judge::outcome::Outcome;
use crate::judge::{Case, Fault, Judge, Suite, request};
use crate::language::{BuildRequest, Program, check_machine};
use crate::model::interface::Part;
use crate::model::names;
use crate::model::stream::Stdin;
use crate::parallel;
use crate::problem::{Kind, Problem, Validator};
use crate::sandbox::{self, Cancel, Ending, Tool};

const VALID: i32 = 42;

impl Judge {
    /// One sentence for each validator that does not build, or that refuses some inputs.
    pub fn invalid_inputs(&self, problem: &Problem, suite: &Suite) -> Result<Vec<String>, Fault> {
        let Kind::Streams(task) = &problem.kind else { return Ok(Vec::new()) };
        let mut faults = Vec::new();
        for validator in &task.validators {
            faults.extend(self.validate(problem, validator, suite)?.filter(|fault| !faults.contains(fault)));
        }
        Ok(faults)
    }

    fn validate(&self, problem: &Problem, validator: &Validator, suite: &Suite) -> Result<Option<String>, Fault> {
        let path = &validator.source.path;
        let request = BuildRequest {
            part: Part::Validator,
            siblings: &validator.files,
            limits: problem.limits.generous(),
            ..request(problem, &validator.source)
        };
        let program = match self.build_request(&request, &Cancel::default())? {
            Ok(program) => program.with_arguments(validator.arguments.iter().cloned()),
            Err(error) => return Ok(Some(format!("{path} does not build:\n{}", error.message))),
        };
        let cases: Vec<_> = suite.cases.iter().filter(|case| validator.checks(&case.label.name)).collect();
        let objections = parallel::map(self.lanes(), &cases, |case| self.objection(problem, &program, case));
        let mut refused = Vec::new();
        for (case, objection) in cases.iter().zip(objections) {
            refused.extend(objection?.map(|objection| (&case.label.name, objection)));
        }
        Ok(refused.split_first().map(|((name, objection), others)| {
            let others = match others.len() {
                0 => String::new(),
                more => format!(", and {}", names::count(more, "other")),
            };
            format!("{path} refuses the input of `{name}`{others}. Correct one of them:\n{objection}")
        }))
    }

    fn objection(&self, problem: &Problem, program: &Program, case: &Case) -> Result<Option<String>, Fault> {
        let (cache, limits) = (&self.tools()?.cache, problem.limits.generous());
        let disk = |error| cache.error(error);
        let mut text = problem.files.open(&decode::<Stdin>(&case.input)?.stream).map_err(Fault::Problem)?;
        let mut input = tempfile::tempfile_in(cache.scratch_folder()).map_err(disk)?;
        io::copy(&mut text, &mut input).and_then(|_| input.rewind()).map_err(disk)?;
        let folder = cache.scratch()?;
        let (Tool { command, access, budget }, own_files) = program.as_tool(Vec::new(), folder.path(), limits)?;
        let run = sandbox::run_tool(command, Some(input), &access, budget, &Cancel::default())?;
        own_files.check()?;
        if run.ending == Ending::Exited(VALID) {
            return Ok(None);
        }
        check_machine(limits, cache)?;
        let how = match run.ending {
            Ending::Exited(code) => format!("It exits with {code}, not {VALID}"),
            _ => Outcome::of(&run, None, &program.language().limits(limits)).failure(&program.path),
        };
        Ok(Some(format!("{how}{}", super::excerpt::last_words(&run))))
    }
}
