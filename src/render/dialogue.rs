//! What a solution and the judge said to each other, in an interactive or multi-pass problem.

use serde::Serialize;

use super::style::{self, Style, Tone};
use crate::model::names;
use crate::problem::{Kind, Problem};

const MAX_TURNS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    Judge,
    You,
}

/// One line. Nobody speaks the line between two passes, or the note of what was left out.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    pub speaker: Option<Speaker>,
    pub text: String,
}

/// Whether the judge decides what the solution reads.
pub fn is_held(problem: &Problem) -> bool {
    matches!(&problem.kind, Kind::Streams(task) if task.protocol.is_dialogue())
}

/// `None` for text that is no transcript, such as an answer that only the checker reads.
pub fn turns(transcript: &str) -> Option<Vec<Turn>> {
    transcript.starts_with(['<', '>']).then(|| transcript.lines().map(turn).collect())
}

fn turn(line: &str) -> Turn {
    let (speaker, said) = match line.split_at_checked(1) {
        Some(("<", said)) => (Some(Speaker::Judge), said),
        Some((">", said)) => (Some(Speaker::You), said),
        _ => (None, line),
    };
    Turn { speaker, text: style::block(said.strip_prefix(' ').unwrap_or(said)) }
}

/// After a crash or a time-out, the prints begin with the transcript. Gives that, and the rest.
pub fn split_prints(printed: &str) -> (&str, &str) {
    let lines: Vec<_> = printed.split_inclusive('\n').collect();
    let is_spoken = |line: &&str| line.starts_with("< ") || line.starts_with("> ");
    let last = lines.iter().rposition(is_spoken).filter(|_| is_spoken(&printed));
    printed.split_at(last.map_or(0, |last| lines[..=last].iter().map(|line| line.len()).sum()))
}

/// The middle of a long one is left out, since it is at the end that it goes wrong.
pub fn shortened(mut turns: Vec<Turn>, most: usize) -> Vec<Turn> {
    if turns.len() > most + 1 {
        let note = Turn { speaker: None, text: format!("… {}", names::count(turns.len() - most, "more line")) };
        turns.splice(most / 2..turns.len() - most / 2, [note]);
    }
    turns
}

/// Text that is no transcript is shown as it is.
pub fn lines(style: Style, transcript: &str) -> Vec<String> {
    let Some(turns) = turns(transcript) else { return super::lines::text(style, transcript) };
    let line = |Turn { speaker, text }| {
        let name = match speaker {
            Some(Speaker::Judge) => "judge < ",
            Some(Speaker::You) => "you   > ",
            None => "",
        };
        style.paint(Tone::Faint, name) + &style::cut(&text, style.narrower(name.len()).width)
    };
    shortened(turns, MAX_TURNS).into_iter().map(line).collect()
}
