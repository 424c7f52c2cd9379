//! Judging a whole program: a test is its stdin, and the answer is its stdout.

mod checker;
mod convention;
mod dialogue;
mod excerpt;
mod inputs;
mod referee;
mod validators;

use std::collections::HashMap;
use std::io;

use super::kind::{Inputs, Kind, Referee, Sample, Unfit};
use super::runner::Runner;
use super::{Fault, Judge, request};
use crate::language::{Additions, BuildRequest, Language};
use crate::model::interface::{Part, Source};
use crate::model::stream::{Stdin, Stream};
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::problem::{Problem, StreamsTask, Test};
use crate::sandbox::Cancel;
use referee::{decode, encode};

const NO_GENERATOR: &str = "the problem has no generator";

impl Kind for StreamsTask {
    fn helpers(&self) -> Vec<&Source> {
        let generators = self.generate.iter().filter_map(|block| Some(&block.generator.as_ref()?.source));
        self.checker.iter().chain(generators).collect()
    }

    fn built_with(&self, part: Part) -> &[Source] {
        if part == Part::Checker { &self.checker_files } else { &[] }
    }

    fn needs_reference(&self) -> bool {
        let lacks_answers = !self.protocol.is_dialogue() && self.tests.iter().any(|test| test.output.is_none());
        !self.generate.is_empty() || lacks_answers
    }

    fn written<'a>(&'a self, problem: &'a Problem) -> Box<dyn Iterator<Item = Test<Sample, Vec<u8>>> + 'a> {
        // A reference's dialogue is worth showing, but none is needed.
        let nothing = (self.protocol.is_dialogue() && problem.reference.is_none()).then(|| Stream::Text(String::new()));
        Box::new(self.tests.iter().map(move |test| Test {
            label: test.label.clone(),
            input: Sample { bytes: encode(&test.input), size: problem.files.length(&test.input.stream) as usize },
            output: test.output.as_ref().or(nothing.as_ref()).map(encode),
        }))
    }

    fn inputs<'a>(
        &'a self,
        judge: &'a Judge,
        problem: &'a Problem,
        cancel: &Cancel,
    ) -> Result<Box<dyn Inputs + 'a>, Fault> {
        Ok(Box::new(inputs::StreamsInputs {
            judge,
            problem,
            task: self,
            built: HashMap::new(),
            cancel: cancel.clone(),
        }))
    }

    fn lacks_inputs(&self) -> Option<String> {
        self.generators().is_empty().then(|| NO_GENERATOR.into())
    }

    /// Each input takes three processes.
    fn batch_size(&self) -> usize {
        5
    }

    fn referee<'a>(
        &'a self,
        judge: &Judge,
        problem: &'a Problem,
        cancel: &Cancel,
    ) -> Result<Box<dyn Referee + 'a>, Fault> {
        if let Some(source) = &self.checker
            && self.protocol.is_dialogue()
        {
            let checker = checker::Checker::new(judge, problem, source, self, cancel)?;
            return Ok(Box::new(dialogue::DialogueReferee { checker, task: self }));
        }
        Ok(Box::new(referee::StreamsReferee::new(judge, problem, self, cancel)?))
    }

    fn read_input(&self, text: &str) -> Result<Sample, Unfit> {
        let text = format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
        Ok(Sample { size: text.len(), bytes: encode(&self.stdin(text)) })
    }

    fn input_values(&self, input: &[u8]) -> Option<Vec<(String, Value)>> {
        Some(vec![("stdin".into(), Value::Text(decode::<Stdin>(input).ok()?.stream.into_text()))])
    }

    fn answer_value(&self, answer: &[u8]) -> Option<Value> {
        Some(Value::Text(decode::<Stream>(answer).ok()?.into_text()))
    }

    fn shown_answer(&self, input: &[u8]) -> Option<Vec<u8>> {
        Some(encode(&Stream::Text(self.shown_output(&decode(input).ok()?)?.into())))
    }

    fn essence(&self, answer: &[u8]) -> Option<String> {
        Some(self.answer_value(answer)?.text().split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// A runtime that cannot start in the sandbox, or within the limits, fails every test just as a wrong program does.
    fn check_runtime(
        &self,
        judge: &Judge,
        problem: &Problem,
        language: &Language,
        cancel: &Cancel,
    ) -> Result<(), Fault> {
        let Some(source) = language.idle_program() else { return Ok(()) };
        // An included driver would need a real solution.
        let additions = &Additions { includes: Vec::new(), prefers_pypy: self.additions.prefers_pypy };
        let said = match judge.build_request(&BuildRequest { additions, ..request(problem, &source) }, cancel)? {
            Err(error) => error.message,
            Ok(program) => {
                let outcome =
                    Runner::new(&program, problem.limits, cancel)?.streamed(&mut io::empty(), &mut io::sink())?;
                if outcome.verdict == Verdict::Accepted {
                    return Ok(());
                }
                format!("{}\n{:.500}", outcome.failure(&source.path), outcome.printed)
            }
        };
        Err(Fault::Machine(format!(
            "{0} cannot run here, since even a program that does nothing fails: {1}\n\
             Check the problem's limits, and `readable` and `idle` under [{0}] in languages.toml",
            language.name,
            said.trim()
        )))
    }
}
