//! The input and output of a stdin/stdout test, as lines.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::style::{self, Style, Tone};
use crate::model::names;

const MAX_LINES: usize = 12;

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

/// `-` marks a line that was expected, and `+` one that came instead. Spaces at a line's end show as `·`.
pub fn diff(style: Style, expected: &str, actual: &str) -> Vec<String> {
    // A missing last newline is worth showing only if nothing else differs.
    let is_all = expected.trim_end_matches('\n') == actual.trim_end_matches('\n');
    let [expected, actual] = [expected, actual]
        .map(|text| if is_all || text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") });
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_lines(&expected, &actual);
    let mut lines = vec![style.paint(Tone::Faint, "- expected   + actual")];
    for (index, hunk) in diff.grouped_ops(2).iter().enumerate() {
        lines.extend((index > 0).then(|| style.paint(Tone::Faint, "…")));
        lines.extend(hunk.iter().flat_map(|operation| diff.iter_changes(operation)).map(|change| {
            let text = change.value().trim_end_matches('\n');
            let ending = "·".repeat(text.len() - text.trim_end_matches(' ').len())
                + if change.missing_newline() { " (no newline)" } else { "" };
            let shown =
                |sign| style::cut(&format!("{sign} {}{ending}", style::line(text.trim_end_matches(' '))), style.width);
            match change.tag() {
                ChangeTag::Equal => shown(' '),
                ChangeTag::Delete => style.paint(Tone::Good, &shown('-')),
                ChangeTag::Insert => style.paint(Tone::Bad, &shown('+')),
            }
        }));
    }
    shorten(style, lines, 2 * MAX_LINES)
}
