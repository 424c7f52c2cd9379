//! Test Results for many submissions: a row for each, and a total for each author.

use std::collections::BTreeMap;

use super::style::{self, Style, Tone};
use super::table::{Column, table};
use crate::model::names;
use crate::model::report::{Report, SubmissionResult, Unmatched};
use crate::model::verdict::Verdict;

pub fn results(style: Style, report: &Report) -> String {
    const COLUMNS: [Column; 8] = [
        Column::text("Author"),
        Column::text("Problem"),
        Column::text("Verdict"),
        Column::number("Score"),
        Column::number("Tests").expendable(2),
        Column::number("Time").expendable(3),
        Column::number("Memory").expendable(4),
        Column::text("File").expendable(1),
    ];
    let mut attempts = BTreeMap::new();
    report.results.iter().for_each(|result| *attempts.entry((&result.author, &result.problem)).or_insert(0) += 1);
    let row = |result: &SubmissionResult| {
        let [time, memory] = super::usage(result.usage());
        let tests = if result.total > 0 { format!("{}/{}", result.passed, result.total) } else { String::new() };
        // The file needs naming only where the author has several for the problem.
        let file =
            result.path.rsplit_once(&format!("{}/", result.author)).map_or(result.path.as_str(), |(_, file)| file);
        let file = if attempts[&(&result.author, &result.problem)] > 1 { style::line(file) } else { String::new() };
        let score = super::score(result.score, result.max_score);
        vec![
            style::line(&result.author),
            style::line(&result.problem),
            style.verdict(result.verdict),
            score,
            tests,
            time,
            memory,
            file,
        ]
    };
    let rows: Vec<_> = report.results.iter().map(row).collect();
    let mut text = format!("{}\n\n{}", style.paint(Tone::Strong, "Test Results"), table(style, &COLUMNS, &rows));
    if report.results.iter().any(|result| result.examples_only) {
        text +=
            &style.wrap("", "Rows without a score ran the examples only: this is a students' copy of the problems.");
    }
    text
}

/// Each author's best score for each problem counts. A total is unknown while any of its parts is.
pub fn totals(style: Style, report: &Report) -> String {
    let worth: BTreeMap<_, _> = report.results.iter().map(|result| (&result.problem, result.max_score)).collect();
    let mut authors: BTreeMap<&String, BTreeMap<&String, Vec<&SubmissionResult>>> = BTreeMap::new();
    for result in &report.results {
        authors.entry(&result.author).or_default().entry(&result.problem).or_default().push(result);
    }
    let possible = worth.values().copied().map(f64::from).sum::<f64>();
    let mut totals: Vec<_> = authors
        .iter()
        .map(|(author, problems)| {
            let solved =
                problems.values().filter(|results| results.iter().any(|result| result.verdict == Verdict::Accepted));
            (author, problems.values().map(|results| best_score(results)).sum::<Option<f64>>(), solved.count())
        })
        .collect();
    totals.sort_by(|a, b| b.1.unwrap_or(-1.0).total_cmp(&a.1.unwrap_or(-1.0)));
    let row = |(author, total, solved): (&&String, _, usize)| {
        vec![
            style::line(author),
            format!("{solved} of {}", worth.len()),
            format!("{} points", super::score(total, possible)),
        ]
    };
    let columns = [Column::text("Author"), Column::number("Solved").expendable(1), Column::number("Total")];
    table(style, &columns, &totals.into_iter().map(row).collect::<Vec<_>>())
}

fn best_score(results: &[&SubmissionResult]) -> Option<f64> {
    let full_marks = results.iter().find(|result| result.verdict == Verdict::Accepted).and_then(|result| result.score);
    full_marks.or_else(|| results.iter().try_fold(0.0, |best: f64, result| Some(best.max(result.score?))))
}

pub fn unmatched(style: Style, unmatched: &[Unmatched]) -> String {
    let lines = unmatched.iter().map(|file| style.wrap("  ", &style::line(&format!("{}: {}", file.path, file.reason))));
    let heading = style.paint(Tone::Warning, &format!("Not graded: {}", names::count(unmatched.len(), "file")));
    format!("{heading}\n{}", lines.collect::<String>())
}
