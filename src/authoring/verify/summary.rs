//! The result of `verify` as text.

use super::findings::{MistakeResult, Verification};
use crate::authoring::notes;
use crate::model::names;
use crate::model::verdict::Verdict;
use crate::render::style::{self, Style};
use crate::render::table::{Column, table};

const NAMED_TESTS: usize = 3;

fn mark(style: Style, is_good: bool, text: &str) -> String {
    style.marked(if is_good { Verdict::Accepted } else { Verdict::WrongAnswer }, text)
}

pub fn verification(style: Style, verification: &Verification, verbose: bool) -> String {
    let mut facts = vec![mark(style, verification.faults.is_empty(), &style::line(&verification.problem))];
    facts.extend((verification.tests > 0).then(|| names::count(verification.tests, "test")));
    if let Some(usage) = verification.reference {
        facts.push(format!("reference {}", crate::render::usage(Some(usage)).join(", ")));
    }
    let solutions = &verification.solutions;
    if !solutions.is_empty() {
        let accepted = solutions.iter().filter(|solution| solution.verdict == Verdict::Accepted).count();
        facts.push(format!("{accepted} of {} accepted", names::count(solutions.len(), "other solution")));
    }
    let row = |mistake: &MistakeResult| {
        let named = if verbose { mistake.caught_by.len() } else { mistake.caught_by.len().min(NAMED_TESTS) };
        let more =
            Some(mistake.caught_by.len() - named).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
        let file = style::line(mistake.file.trim_start_matches("mistakes/"));
        vec![
            format!("{} {file}", mark(style, mistake.is_as_declared, "")),
            mistake.verdict.label().to_lowercase(),
            crate::render::score(mistake.score, verification.max_score),
            style::line(&mistake.caught_by[..named].join(", ")) + &more.unwrap_or_default(),
        ]
    };
    let columns =
        [Column::text("Mistake"), Column::text("Verdict"), Column::number("Score"), Column::text("Caught by")];
    let rows: Vec<_> = verification.mistakes.iter().map(row).collect();
    let mistakes =
        if rows.is_empty() { String::new() } else { style::indent(&table(style.narrower(2), &columns, &rows), "  ") };
    let lazy: Vec<_> =
        verification.lazy_answers.iter().map(|lazy| format!("{} {}", lazy.strategy.label(), lazy.percent())).collect();
    let lazy = if lazy.is_empty() {
        String::new()
    } else {
        style.wrap("  ", &format!("Lazy answers earn: {}", lazy.join(" · ")))
    };
    style.wrap("", &facts.join(" · "))
        + &mistakes
        + &lazy
        + &notes::warnings(style, &verification.warnings)
        + &notes::faults(style, &verification.faults)
}
