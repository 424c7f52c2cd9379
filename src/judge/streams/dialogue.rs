//! Interactive and multi-pass problems, where the checker decides what the program reads. The answer is the dialogue.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek};

use super::checker::{Checker, TestFolder};
use super::convention::{FEEDBACK, INPUT};
use super::referee::{decode, encode};
use crate::judge::Fault;
use crate::judge::kind::{Question, Referee};
use crate::judge::outcome::Outcome;
use crate::judge::runner::Runner;
use crate::model::report::Usage;
use crate::model::stream::{Stdin, Stream};
use crate::model::verdict::Verdict;
use crate::problem::StreamsTask;
use crate::sandbox::{Speaker, Transcript};

const NEXT_PASS: &str = "nextpass.in";

pub struct DialogueReferee<'a> {
    pub checker: Checker<'a>,
    pub task: &'a StreamsTask,
}

impl Referee for DialogueReferee<'_> {
    /// No fixed text holds a dialogue.
    fn accepts(&mut self, _: Question, _: &[u8]) -> Result<bool, Fault> {
        Ok(false)
    }

    fn run(&mut self, runner: &mut Runner, input: &[u8], expected: Option<&[u8]>) -> Result<Outcome, Fault> {
        let stdin: Stdin = decode(input)?;
        let expected = match expected {
            None | Some([]) => Stream::Text(String::new()),
            Some(written) => decode(written)?,
        };
        let test = self.checker.lay_out(&stdin, &expected)?;
        let next_input = test.path(FEEDBACK).join(NEXT_PASS);
        let mut transcript = Transcript::default();
        let mut outcome = self.pass(&test, runner, &mut transcript)?;
        let mut passes = 1;
        while outcome.verdict == Verdict::Accepted && next_input.exists() {
            if passes == self.task.protocol.max_passes {
                return Err(self.checker.fault(&format!("it asked for pass {}", passes + 1), "agree with `passes`"));
            }
            passes += 1;
            fs::rename(&next_input, test.path(INPUT)).map_err(|error| self.checker.cache.error(error))?;
            transcript.end_pass();
            let next = self.pass(&test, runner, &mut transcript)?;
            let usage = Usage::peak([outcome.usage, next.usage]).unwrap_or_default();
            outcome = Outcome { usage, printed: outcome.printed + &next.printed, ..next };
        }
        if let Some(shown) = self.task.shown_output(&stdin) {
            outcome.expected_excerpt = Some(encode(&Stream::Text(shown.into())));
        } else if expected == Stream::Text(String::new()) {
            // An empty answer file does not mean that silence is expected, so none is shown.
            outcome.expected_excerpt = Some(Vec::new());
        }
        // What was said before a failure is more like a print than an answer.
        match outcome.verdict {
            Verdict::Accepted | Verdict::WrongAnswer => outcome.answer = Some(encode(&Stream::Text(transcript.text()))),
            _ => outcome.printed.insert_str(0, &transcript.text()),
        }
        Ok(outcome)
    }
}

impl DialogueReferee<'_> {
    fn pass(&self, test: &TestFolder, runner: &mut Runner, transcript: &mut Transcript) -> Result<Outcome, Fault> {
        if self.task.protocol.is_interactive {
            return self.checker.converse(test, runner, transcript);
        }
        let disk = |error| self.checker.cache.error(error);
        let mut input = File::open(test.path(INPUT)).map_err(disk)?;
        let mut output = tempfile::tempfile_in(self.checker.cache.scratch_folder()).map_err(disk)?;
        let mut outcome = runner.streamed(&mut BufReader::new(&input), &mut output)?;
        write_down(transcript, Speaker::Judge, &mut input).map_err(disk)?;
        write_down(transcript, Speaker::Program, &mut output).map_err(disk)?;
        if outcome.verdict == Verdict::Accepted {
            self.checker.check(test, &mut output)?.apply(&mut outcome);
        }
        Ok(outcome)
    }
}

fn write_down(transcript: &mut Transcript, speaker: Speaker, said: &mut File) -> io::Result<()> {
    said.rewind()?;
    let mut reader = BufReader::new(said);
    while let piece @ [_, ..] = reader.fill_buf()? {
        transcript.add(speaker, piece);
        let count = piece.len();
        reader.consume(count);
    }
    Ok(())
}
