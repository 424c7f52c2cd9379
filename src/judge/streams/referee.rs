//! Runs a whole program on a test's stdin, and rules on its stdout. Large texts are only ever streamed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};

use super::checker::Checker;
use super::excerpt;
use crate::compare::tokens::{difference, first_mismatch};
use crate::disk::cache::Cache;
use crate::judge::kind::{Question, Referee};
use crate::judge::outcome::Outcome;
use crate::judge::runner::Runner;
use crate::judge::{Fault, Judge};
use crate::model::limits::MIB;
use crate::model::reason::{Cause, Reason};
use crate::model::score::Credit;
use crate::model::stream::{Stdin, Stream};
use crate::model::verdict::Verdict;
use crate::problem::{Problem, StreamsTask};
use crate::sandbox::Cancel;

/// Of a longer text, a report holds only the lines around the difference.
const SHOWN_WHOLE: u64 = 16 << 10;
/// An answer that the reference supplies is held in memory.
const MAX_SUPPLIED_MIB: u64 = 8;
/// A program that runs out of time with this much more output than the answer has was printing without end.
const SURPLUS: u64 = 32 << 10;

pub fn encode(data: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(data).unwrap_or_default()
}

pub fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    serde_json::from_slice(bytes).map_err(|_| Fault::Machine("a stored test is damaged; run again with --fresh".into()))
}

impl StreamsTask {
    pub(in crate::judge) fn typed_answer(&self, text: &str) -> Vec<u8> {
        encode(&Stream::Text(format!("{}\n", text.strip_suffix('\n').unwrap_or(text))))
    }
}

pub struct StreamsReferee<'a> {
    problem: &'a Problem,
    task: &'a StreamsTask,
    checker: Option<Checker<'a>>,
    cache: Cache,
}

impl Referee for StreamsReferee<'_> {
    fn run(&mut self, runner: &mut Runner, input: &[u8], expected: Option<&[u8]>) -> Result<Outcome, Fault> {
        let disk = |error| self.cache.error(error);
        let stdin: Stdin = decode(input)?;
        let expected: Option<Stream> = expected.map(decode).transpose()?;
        let mut output = tempfile::tempfile_in(self.cache.scratch_folder()).map_err(disk)?;
        let mut outcome = runner.streamed(&mut self.open(&stdin.stream)?, &mut output)?;
        let length = output.stream_position().map_err(disk)?;
        let expected_length = expected.as_ref().map(|expected| self.problem.files.length(expected));
        let mut lines = [1, 1];
        match (&expected, outcome.verdict) {
            (_, Verdict::TimeLimit) if expected_length.is_some_and(|expected| length > 2 * expected + SURPLUS) => {
                outcome.verdict = Verdict::OutputLimit;
                outcome.cause = Some(Cause::new(Reason::EndlessOutput, None));
            }
            (Some(expected), Verdict::Accepted) if let Some(checker) = &self.checker => {
                checker.ask(&stdin, expected, &mut output)?.apply(&mut outcome);
            }
            (Some(expected), Verdict::Accepted) => {
                outcome.cause = self.compare(expected, &mut output, &stdin.flags, &mut lines)?;
                if outcome.cause.is_some() {
                    output.rewind().map_err(disk)?;
                    let rules = stdin.flags.parse().map_err(Fault::Problem)?;
                    let found = difference(self.open(expected)?, BufReader::new(&output), rules).map_err(disk)?;
                    outcome.difference = Some(found.into());
                    outcome.verdict = Verdict::WrongAnswer;
                }
            }
            (None, Verdict::Accepted) if length > MAX_SUPPLIED_MIB * MIB => {
                return Err(Fault::Problem(format!(
                    "an answer is longer than {MAX_SUPPLIED_MIB} MiB; store it in an .ans file"
                )));
            }
            _ => {}
        }
        output.rewind().map_err(disk)?;
        let as_text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut shown = Vec::new();
        match expected.zip(expected_length) {
            Some((expected, expected_length)) if length.max(expected_length) > SHOWN_WHOLE => {
                let excerpt = excerpt::around(lines[0], &mut self.open(&expected)?).map_err(disk)?;
                outcome.expected_excerpt = Some(encode(&Stream::Text(as_text(&excerpt))));
                shown = excerpt::around(lines[1], &mut BufReader::new(output)).map_err(disk)?;
            }
            _ => drop(output.take(MAX_SUPPLIED_MIB * MIB).read_to_end(&mut shown).map_err(disk)?),
        }
        // A difference points into the answer itself.
        if let Some(shown) = self.task.shown_output(&stdin).filter(|_| outcome.difference.is_none()) {
            outcome.expected_excerpt = Some(encode(&Stream::Text(shown.into())));
        }
        let text = as_text(&shown);
        // What a program wrote before it failed is more like a print than an answer.
        match outcome.verdict {
            Verdict::Accepted | Verdict::WrongAnswer => outcome.answer = Some(encode(&Stream::Text(text))),
            _ => outcome.printed.insert_str(0, &text[..text.floor_char_boundary(4096)]),
        }
        Ok(outcome)
    }

    fn accepts(&mut self, (input, expected): Question, answer: &[u8]) -> Result<bool, Fault> {
        let disk = |error| self.cache.error(error);
        let stdin: Stdin = decode(input)?;
        let expected: Stream = decode(expected)?;
        let mut output = tempfile::tempfile_in(self.cache.scratch_folder()).map_err(disk)?;
        std::io::copy(&mut self.open(&decode(answer)?)?, &mut output).map_err(disk)?;
        Ok(match &self.checker {
            Some(checker) => checker.ask(&stdin, &expected, &mut output)?.credit == Some(Credit::FULL),
            None => self.compare(&expected, &mut output, &stdin.flags, &mut [1, 1])?.is_none(),
        })
    }
}

impl<'a> StreamsReferee<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem, task: &'a StreamsTask, cancel: &Cancel) -> Result<Self, Fault> {
        let checker =
            task.checker.as_ref().map(|source| Checker::new(judge, problem, source, task, cancel)).transpose()?;
        Ok(Self { problem, task, checker, cache: judge.tools()?.cache.clone() })
    }

    fn open(&self, stream: &Stream) -> Result<Box<dyn BufRead>, Fault> {
        self.problem.files.open(stream).map_err(Fault::Problem)
    }

    /// `lines` is set to where the answer and the output first differ.
    fn compare(
        &self,
        expected: &Stream,
        output: &mut File,
        flags: &str,
        lines: &mut [usize; 2],
    ) -> Result<Option<Cause>, Fault> {
        let (expected, rules) = (self.open(expected)?, flags.parse().map_err(Fault::Problem)?);
        let mismatch = output.rewind().and_then(|()| first_mismatch(expected, BufReader::new(output), rules));
        Ok(mismatch.map_err(|error| self.cache.error(error))?.map(|mismatch| {
            *lines = mismatch.lines;
            Cause::new(Reason::OutputDiffers, Some(mismatch.description))
        }))
    }
}
