//! Turns reports and problems into text. Nothing here prints.

pub mod advice;
pub mod audience;
pub mod dialogue;
mod diff;
pub mod failure;
pub mod lines;
pub mod markdown;
mod maths;
pub mod problem_page;
pub mod reason;
pub mod results;
pub mod scoreboard;
pub mod style;
pub mod table;
pub mod values;

use crate::model::report::Usage;
use crate::model::score::format_points;

/// `12 / 30`, or a dash for no score.
pub fn score(score: Option<f64>, max_score: impl Into<f64>) -> String {
    format!("{} / {}", score.map_or("–".into(), format_points), format_points(max_score.into()))
}

pub fn time(milliseconds: f64) -> String {
    if milliseconds < 100.0 { format!("{milliseconds:.1} ms") } else { format!("{milliseconds:.0} ms") }
}

pub fn memory(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

pub fn usage(usage: Option<Usage>) -> [String; 2] {
    usage.map(|usage| [time(usage.time_ms), memory(usage.memory_kib)]).unwrap_or_default()
}

/// What is shown, for which problem, and of which file.
fn heading(style: style::Style, what: &str, title: &str, path: &str) -> String {
    style.wrap("", &format!("{} · {}", style.paint(style::Tone::Strong, what), style::line(title)))
        + &style.wrap("", &style.paint(style::Tone::Faint, &style::line(path)))
}
