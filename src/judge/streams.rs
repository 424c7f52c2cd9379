//! Runs a whole program on a test's stdin, and rules on its stdout. Large texts are only ever streamed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use super::outcome::{Cause, Outcome};
use super::runner::Runner;
use super::{Fault, Judge};
use crate::compare::tokens::first_mismatch;
use crate::disk::cache::{Cache, Key};
use crate::language::{Language, Program};
use crate::model::interface::Part;
use crate::model::limits::MIB;
use crate::model::stream::Stream;
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::model::wire;
use crate::problem::Problem;
use crate::sandbox::{Cancel, Ending};

/// Of a longer text, a report holds only the lines around the difference.
const SHOWN_WHOLE: u64 = 16 << 10;
const LINES_AROUND: usize = 3;
const LONGEST_LINE: u64 = 2000;
/// An answer that the reference supplies is held in memory.
const MAX_SUPPLIED_MIB: u64 = 8;
/// A program that runs out of time with this much more output than the answer has was printing without end.
const SURPLUS: u64 = 32 << 10;
const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

/// The outputs that a checker has accepted, each with its test. Right programs mostly print the same.
pub type Approvals = Arc<Mutex<HashSet<Key>>>;

pub struct StreamLane<'a> {
    problem: &'a Problem,
    approvals: Approvals,
    runner: Runner,
    checker: Option<Program>,
    cache: Cache,
    cancel: Cancel,
}

impl<'a> StreamLane<'a> {
    pub fn new(judge: &Judge, problem: &'a Problem, runner: Runner, cancel: &Cancel) -> Result<Self, Fault> {
        let checker = problem
            .checker
            .as_ref()
            .map(|source| judge.build_part(problem, source, Part::Checker, cancel))
            .transpose()?;
        Ok(Self {
            problem,
            approvals: judge.approvals.clone(),
            runner,
            checker,
            cache: judge.tools()?.cache.clone(),
            cancel: cancel.clone(),
        })
    }

    /// Without an expected answer, the output is taken whole and not ruled on.
    pub fn run(&mut self, input: &[u8], expected: Option<&[u8]>) -> Result<Outcome, Fault> {
        let signature = self.problem.signature();
        let [stdin, Value::Text(flags)] = &signature.decode_input(input).unwrap_or_default()[..] else {
            return Err(Fault::Machine("a stored test is damaged; run again with --fresh".into()));
        };
        let (stdin, expected) = (
            Stream::of(stdin),
            expected.and_then(|bytes| wire::decode(bytes, &signature.output)).map(|value| Stream::of(&value)),
        );
        let mut output = tempfile::tempfile_in(self.cache.scratch_folder()).map_err(|error| self.cache.error(error))?;
        let mut outcome = self.runner.streamed(&mut self.open(&stdin)?, &mut output)?;
        let length = output.stream_position().map_err(|error| self.cache.error(error))?;
        let mut lines = [1, 1];
        match &expected {
            Some(expected)
                if outcome.verdict == Verdict::TimeLimit
                    && length > 2 * self.problem.files.length(expected) + SURPLUS =>
            {
                (outcome.verdict, outcome.cause) =
                    (Verdict::OutputLimit, Some(Cause::new("it printed without end", None)));
            }
            Some(expected) if outcome.verdict == Verdict::Accepted => {
                let objection = match &self.checker {
                    Some(checker) => self.ask(checker, [&stdin, expected], &mut output, flags)?,
                    None => self.compare(expected, &mut output, flags, &mut lines)?,
                };
                outcome.verdict = if objection.is_some() { Verdict::WrongAnswer } else { Verdict::Accepted };
                outcome.cause = objection;
            }
            None if outcome.verdict == Verdict::Accepted && length > MAX_SUPPLIED_MIB * MIB => {
                return Err(Fault::Problem(format!(
                    "an answer is longer than {MAX_SUPPLIED_MIB} MiB; store it in an .ans file"
                )));
            }
            _ => {}
        }
        let encode = |text| wire::to_bytes(&Stream::Text(text).into_value(), &signature.output);
        let is_long =
            expected.as_ref().is_some_and(|expected| length.max(self.problem.files.length(expected)) > SHOWN_WHOLE);
        let shown = |reader: &mut dyn BufRead, line| {
            excerpt(reader, is_long.then_some(line)).map_err(|error| self.cache.error(error))
        };
        if let Some(expected) = expected.filter(|_| is_long) {
            outcome.expected_excerpt = Some(encode(shown(&mut self.open(&expected)?, lines[0])?));
        }
        output.rewind().map_err(|error| self.cache.error(error))?;
        let text = shown(&mut BufReader::new(output), lines[1])?;
        // What a program wrote before it failed is more like a print than an answer.
        match outcome.verdict {
            Verdict::Accepted | Verdict::WrongAnswer => outcome.answer = Some(encode(text)),
            _ => outcome.printed.insert_str(0, &text[..text.floor_char_boundary(4096)]),
        }
        Ok(outcome)
    }

    fn open(&self, stream: &Stream) -> Result<Box<dyn BufRead>, Fault> {
        self.problem.files.open(stream).map_err(Fault::Problem)
    }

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
            Cause::new("the output differs", Some(mismatch.description))
        }))
    }

    fn approval(&self, streams: [&Stream; 2], output: &mut File, flags: &str) -> io::Result<Key> {
        output.rewind()?;
        let digest = blake3::Hasher::new().update_reader(output)?.finalize();
        Ok(self.problem.digest.with(format!("{streams:?} {flags:?}")).with(digest.as_bytes()))
    }

    /// The ICPC protocol: the input, the answer and a folder for feedback as arguments, and the output on stdin.
    fn ask(
        &self,
        checker: &Program,
        streams: [&Stream; 2],
        output: &mut File,
        flags: &str,
    ) -> Result<Option<Cause>, Fault> {
        let approval = self.approval(streams, output, flags).map_err(|error| self.cache.error(error))?;
        let approvals = || self.approvals.lock().unwrap_or_else(PoisonError::into_inner);
        if approvals().contains(&approval) {
            return Ok(None);
        }
        let folder = self.cache.scratch()?;
        let paths = ["input", "answer", "feedback/"].map(|name| folder.path().join(name));
        for (stream, path) in streams.into_iter().zip(&paths) {
            let mut reader = self.open(stream)?;
            File::create(path)
                .and_then(|mut file| io::copy(&mut reader, &mut file))
                .map_err(|error| self.cache.error(error))?;
        }
        let stdin = fs::create_dir(&paths[2]).and_then(|()| output.rewind()).and_then(|()| output.try_clone());
        let arguments =
            paths.iter().map(|path| path.clone().into_os_string()).chain(flags.split_whitespace().map(Into::into));
        let stdin = stdin.map_err(|error| self.cache.error(error))?;
        let run = checker.run_as_tool(
            arguments.collect(),
            stdin,
            folder.path(),
            self.problem.limits.generous(),
            &self.cancel,
        )?;
        // `judgemessage.txt` may give the answer away, which an open test does anyway and a hidden one never shows.
        let read =
            |name| crate::disk::text::read(&paths[2].join(name), MIB, crate::disk::text::Legacy::Windows1252).ok();
        let message =
            ["teammessage.txt", "judgemessage.txt"].into_iter().filter_map(read).find(|text| !text.trim().is_empty());
        match run.ending {
            Ending::Exited(ACCEPTED) => {
                approvals().insert(approval);
                Ok(None)
            }
            Ending::Exited(REJECTED) => Ok(Some(Cause::new(
                "the checker rejects it",
                message.map(|text| text.trim().chars().take(1000).collect()),
            ))),
            ending => {
                let path = self.problem.checker.as_ref().map_or("", |source| &source.path);
                Err(Fault::Problem(format!(
                    "the checker failed ({ending:?}). Make {path} exit with {ACCEPTED} or {REJECTED} for any output"
                )))
            }
        }
    }
}

/// A runtime that cannot start in the sandbox, or within the limits, fails every test just as a wrong program does.
/// So such a failure counts only if a program that does nothing gets through.
pub fn check_runtime(judge: &Judge, problem: &Problem, language: &Language, cancel: &Cancel) -> Result<(), Fault> {
    let Some(source) = language.idle_program().filter(|_| problem.signature().is_streams()) else { return Ok(()) };
    let said = match judge.build(problem, &source, cancel)? {
        Err(error) => error.message,
        Ok(program) => {
            let outcome = Runner::new(&program, problem.limits, cancel)?.streamed(&mut io::empty(), &mut io::sink())?;
            if outcome.verdict == Verdict::Accepted {
                return Ok(());
            }
            format!("{}\n{:.500}", outcome.failure(&source.path, true), outcome.printed)
        }
    };
    Err(Fault::Machine(format!(
        "{0} cannot run here, since even a program that does nothing fails: {1}\n\
         Check the problem's limits, and `readable` and `idle` under [{0}] in languages.toml",
        language.name,
        said.trim()
    )))
}

/// The whole text, or only what lies `around` a line.
fn excerpt(reader: &mut dyn BufRead, around: Option<usize>) -> io::Result<String> {
    let mut bytes = Vec::new();
    let Some(line) = around else {
        reader.take(MAX_SUPPLIED_MIB * MIB).read_to_end(&mut bytes)?;
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    };
    let skipped = line.saturating_sub(LINES_AROUND + 1);
    (0..skipped).try_for_each(|_| reader.skip_until(b'\n').map(drop))?;
    bytes.extend(if skipped > 0 { format!("[{skipped} lines left out]\n") } else { String::new() }.bytes());
    for _ in skipped..line + LINES_AROUND {
        if reader.take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
            bytes.extend("…\n".bytes());
        }
    }
    bytes.extend(if reader.fill_buf()?.is_empty() { "" } else { "[the rest left out]\n" }.bytes());
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
