//! Runs a submission on the user's own input, beside the reference if there is one.

use super::grade::{evidence, record};
use super::kind::{self, Unfit};
use super::outcome::Outcome;
use super::{Case, Fault, Job, Judge, Lane};
use crate::model::interface::Part;
use crate::model::judgement::{Judgement, Obstacle};
use crate::model::verdict::Verdict;
use crate::model::{notation, wire};
use crate::problem::{Kind, Problem};
use crate::sandbox::Cancel;

impl Judge {
    /// A judgement with one test and no score, or what is wrong with the input. The user's own `answer` comes before
    /// the reference's.
    pub fn try_input(
        &self,
        job: &Job,
        text: &str,
        answer: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Result<Judgement, String>, Fault> {
        let problem = &*job.problem;
        let invalid = |cause| {
            Ok(Err(format!(
                "the input is not valid for {0}: {cause}. `gauntlet show {0}` lists the constraints",
                problem.slug
            )))
        };
        let input = match kind::of(problem).read_input(text) {
            Ok(input) => input,
            Err(Unfit::Unreadable(cause)) => return Ok(Err(format!("cannot read the input: {cause}"))),
            Err(Unfit::Invalid(cause)) => return invalid(cause),
        };
        if let Some(objection) = self.inputs(problem, cancel)?.objections(&[&input.bytes])?.pop().flatten() {
            return invalid(objection);
        }
        let mut judgement = Judgement { total: 1, ..self.blank(job) };
        let program = match self.build_submission(job, cancel)? {
            Ok(program) => program,
            Err(error) => return Ok(Ok(Judgement { obstacle: Some(Obstacle::Build(error)), ..judgement })),
        };
        let given = answer.and_then(|text| {
            let read = read_answer(problem, text, &input.bytes);
            read.map_err(|cause| judgement.notes.push(format!("your expected answer was not used: {cause}"))).ok()
        });
        let expected = match &given {
            Some(given) => Some(given.clone()),
            None => match self.right_answer(problem, &input.bytes, cancel)? {
                Ok(expected) => expected,
                Err(refusal) => return Ok(Err(refusal)),
            },
        };
        if let Some(given) = &given
            && !self.reference_agrees(problem, &input.bytes, given, cancel)?
        {
            judgement.notes.push("the reference does not give your expected answer, so check it".into());
        }
        let run = Lane::new(self, problem, &program, cancel)?.run(&input.bytes, expected.as_deref());
        let mut outcome = match blame_input(problem, run)? {
            Ok(outcome) => outcome,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.trace_panic(job, &input.bytes, &mut outcome, cancel)?;
        let case = Case::unlisted("your input", input, expected.unwrap_or_default());
        let evidence = evidence(&case, &outcome, problem);
        Ok(Ok(Judgement { tests: vec![record(&case, outcome, Some(evidence), job)], ..judgement }))
    }

    fn reference_agrees(&self, problem: &Problem, input: &[u8], answer: &[u8], cancel: &Cancel) -> Result<bool, Fault> {
        let Some(source) = self.reference(problem) else { return Ok(true) };
        let reference = self.build_part(problem, source, Part::Solution, cancel)?;
        Ok(Lane::new(self, problem, &reference, cancel)?.test(input, answer)?.verdict == Verdict::Accepted)
    }

    /// Without a reference, only the answers of the examples and of practice tests are known.
    fn right_answer(
        &self,
        problem: &Problem,
        input: &[u8],
        cancel: &Cancel,
    ) -> Result<Result<Option<Vec<u8>>, String>, Fault> {
        let Some(source) = self.reference(problem) else {
            if problem.practice {
                let suite = self.suite(problem, false, cancel)?;
                let probes =
                    suite.sweep.iter().flat_map(|sweep| &sweep.probes).map(|probe| (&probe.input, &probe.expected));
                let mut known = suite.cases.iter().map(|case| (&case.input, &case.expected)).chain(probes);
                return Ok(Ok(known.find(|(known, _)| *known == input).map(|(_, answer)| answer.clone())));
            }
            let mut examples = kind::of(problem).written(problem).take_while(|test| !test.label.hidden);
            return Ok(Ok(examples.find(|example| example.input.bytes == input).and_then(|example| example.output)));
        };
        let reference = self.build_part(problem, source, Part::Solution, cancel)?;
        let outcome = match blame_input(problem, Lane::new(self, problem, &reference, cancel)?.run(input, None))? {
            Ok(outcome) => outcome,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let failure = outcome.discreet_failure(&source.path);
        match (outcome.answer, &problem.kind) {
            (Some(answer), _) => Ok(Ok(Some(answer))),
            // Nothing has checked that the text has the form that the statement asks for.
            (None, Kind::Streams(_)) => Ok(Err(format!(
                "the reference rejected this input ({failure}). Check it against the statement and its examples"
            ))),
            (None, Kind::Function(_) | Kind::Cargo(_)) => {
                Err(Fault::Problem(format!("the reference fails on this input ({failure}). Tell the problem's author")))
            }
        }
    }
}

/// A program's checker reads the input itself, and need not cope with one that is unlike any test's.
fn blame_input(problem: &Problem, run: Result<Outcome, Fault>) -> Result<Result<Outcome, String>, Fault> {
    match (run, &problem.kind) {
        (Err(Fault::Problem(_)), Kind::Streams(task)) if task.checker.is_some() => {
            Ok(Err("the checker cannot use this input. Write it like the input of an example".into()))
        }
        (run, _) => run.map(Ok),
    }
}

fn read_answer(problem: &Problem, text: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    match &problem.kind {
        Kind::Function(task) => {
            let signature = task.signature();
            let answer =
                signature.read_output(notation::parse(text)?, &signature.decode_input(input).unwrap_or_default())?;
            Ok(wire::to_bytes(&answer, &signature.output))
        }
        Kind::Streams(task) => Ok(task.typed_answer(text)),
        Kind::Cargo(_) => Err("a Cargo problem's tests have no answers".into()),
    }
}
