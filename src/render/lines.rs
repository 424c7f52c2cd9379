//! The input and output of a stdin/stdout test, as lines.

use unicode_width::UnicodeWidthStr;

use super::style::{self, Style, Tone};
use crate::model::difference::{Difference, Excerpt, Piece};
use crate::model::names;

const MAX_LINES: usize = 12;
const LINES_BELOW: usize = 2;

fn shorten(style: Style, mut lines: Vec<String>, most: usize) -> Vec<String> {
    if lines.len() > most {
        let note = format!("… and {}", names::count(lines.len() - most + 1, "more line"));
        lines.splice(most - 1.., [style.paint(Tone::Faint, &note)]);
    }
    lines
}

pub fn whole(text: &str) -> Vec<String> {
    if text.is_empty() { vec!["(nothing)".into()] } else { style::block(text).lines().map(str::to_owned).collect() }
}

pub fn text(style: Style, text: &str) -> Vec<String> {
    shorten(style, whole(text).iter().map(|line| style::cut(line, style.width)).collect(), MAX_LINES)
}

/// `-` marks a line that was expected, and `+` one that came instead. Carets point at the first wrong place.
pub fn diff(style: Style, difference: &Difference, legend: &str) -> Vec<String> {
    let Difference { expected, actual } = difference;
    let count = expected.lines.len().max(actual.lines.len());
    let digits = (expected.first_line.max(actual.first_line) + count).to_string().len();
    let row = |sign: char, tone: Tone, excerpt: &Excerpt, index: usize| {
        let margin = format!("{:>digits$} {sign} ", excerpt.first_line + index);
        let (text, pointer) = pieces(style.narrower(margin.width()), excerpt.lines.get(index)?, tone);
        let pointer = pointer.map(|pointer| " ".repeat(margin.width()) + &pointer);
        Some((style.paint(Tone::Faint, &margin) + &text, pointer))
    };
    let differs =
        |excerpt: &Excerpt, index: usize| excerpt.lines.get(index).into_iter().flatten().any(|piece| piece.differs);
    let mut lines = vec![style.paint(Tone::Faint, legend)];
    let (mut has_pointed, mut shown) = (false, 0);
    let last_wrong = (0..count).rfind(|index| differs(expected, *index) || differs(actual, *index)).unwrap_or(count);
    while shown < count.min(last_wrong + 1 + LINES_BELOW) && lines.len() < 2 * MAX_LINES {
        let is_wrong = differs(expected, shown) || differs(actual, shown);
        let rows = match is_wrong {
            true => [row('-', Tone::GoodSpot, expected, shown), row('+', Tone::BadSpot, actual, shown)],
            false => [None, row(' ', Tone::BadSpot, actual, shown)],
        };
        let mut rows: Vec<_> = rows.into_iter().flatten().collect();
        let pointed = rows.iter().rposition(|(_, pointer)| pointer.is_some() && !has_pointed);
        if let Some(at) = pointed {
            rows.insert(at + 1, (rows[at].1.clone().unwrap_or_default(), None));
            has_pointed = true;
        }
        lines.extend(rows.into_iter().map(|(text, _)| text));
        shown += 1;
    }
    let left = |excerpt: &Excerpt| (excerpt.lines.len() + excerpt.lines_after).saturating_sub(shown);
    let more = left(expected).max(left(actual));
    lines.extend((more > 0).then(|| style.paint(Tone::Faint, &format!("… and {}", names::count(more, "more line")))));
    lines
}

/// A line cut to fit with its first wrong piece in view, and the carets to put under that piece.
fn pieces(style: Style, line: &[Piece], tone: Tone) -> (String, Option<String>) {
    let (mut text, mut used, mut pointer) = (String::new(), 0, None);
    for (index, piece) in line.iter().enumerate() {
        let mut shown = style::line(&piece.text.replace('\t', " "));
        if index == 0 && !piece.differs && line.len() > 1 {
            let backward: String = shown.chars().rev().collect();
            shown = style::cut(&backward, style.width * 2 / 3).chars().rev().collect();
        }
        if used >= style.width {
            break;
        }
        let shown = style::cut(&shown, style.width - used);
        if piece.differs {
            pointer.get_or_insert_with(|| " ".repeat(used) + &style.paint(Tone::Bad, &"^".repeat(shown.width())));
        }
        used += shown.width();
        text += &if piece.differs { style.paint(tone, &shown) } else { shown };
    }
    (text, pointer)
}
