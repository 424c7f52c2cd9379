//! Look-alike pairs for the terminal and for a page.

use maud::{Markup, html};

use super::{Pair, Side};
use crate::render::style::{self, Style};
use crate::render::table::{Column, table};

const CAUTION: &str =
    "Short correct solutions do look alike. Read a pair before you conclude anything; no score is affected.";

fn percent(pair: &Pair) -> String {
    format!("{:.0}%", pair.similarity * 100.0)
}

pub fn text(style: Style, pairs: &[Pair], files: usize) -> String {
    let files = crate::model::names::count(files, "file");
    if pairs.is_empty() {
        return format!("No look-alike pairs among {files}.\n");
    }
    let columns = [
        Column::number("Alike"),
        Column::text("Problem").expendable(1),
        Column::text("Author"),
        Column::text("Author"),
        Column::number("Lines").expendable(2),
    ];
    let row = |pair: &Pair| {
        let [first, second] = &pair.files;
        let count = |side: &Side| side.files().map(|file| file.lines.len()).sum::<usize>();
        let lines = format!("{} and {}", count(first), count(second));
        vec![percent(pair), style::line(&pair.problem), style::line(&first.author), style::line(&second.author), lines]
    };
    let rows: Vec<_> = pairs.iter().map(row).collect();
    format!(
        "{}\n{}",
        table(style, &columns, &rows),
        style.wrap("", &format!("Compared {files}. {CAUTION} `--out DIR` shows them side by side."))
    )
}

/// `name_of` gives what to call an author.
pub fn section(pairs: &[Pair], name_of: &dyn Fn(String) -> String) -> Markup {
    html! {
        section {
            h2 { "Look-alike pairs" }
            p.quiet { @if pairs.is_empty() { "None were found." } @else { (CAUTION) " Shared lines are marked with a bar." } }
            @for (rank, pair) in pairs.iter().enumerate() {
                details open[rank == 0] {
                    summary { strong { (percent(pair)) } " " (name_of(pair.files[0].author.clone())) " and " (name_of(pair.files[1].author.clone())) span.quiet { " · " (pair.problem) } }
                    div.columns { @for side in &pair.files { (listing(side)) } }
                }
            }
        }
    }
}

fn listing(side: &Side) -> Markup {
    html! {
        figure {
            @for file in side.files() {
                figcaption { (file.path) }
                (crate::class::output::page::code(&file.source, |line| file.lines.contains(&line)))
            }
        }
    }
}
