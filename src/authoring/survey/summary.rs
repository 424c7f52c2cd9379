//! A survey as text.

use super::{Allowed, Extent, Survey, TestFacts};
use crate::authoring::notes;
use crate::model::names;
use crate::render::style::{self, Style, Tone};
use crate::render::table::{Column, table};

const ANSWER_WIDTH: usize = 20;

pub fn survey(style: Style, survey: &Survey) -> String {
    let examples = survey.tests.iter().filter(|test| !test.hidden).count();
    let heading = format!(
        "{} · {} · {}",
        style.paint(Tone::Strong, &style::line(&survey.problem)),
        names::count(examples, "example"),
        names::count(survey.tests.len() - examples, "hidden test")
    );
    let sweep = survey.swept.map(|inputs| format!(" · a sweep of {}", names::count(inputs, "small input")));
    let heading = heading + &sweep.unwrap_or_default();
    let parts = [
        tests(style, survey),
        parameters(style, survey),
        answers(style, survey),
        notes::warnings(style, &survey.warnings),
    ];
    style.wrap("", &heading) + &parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A `#[test]` has no size and no answer.
pub fn crate_tests(style: Style, survey: &Survey) -> String {
    let open = survey.tests.iter().filter(|test| !test.hidden).count();
    let (open, hidden) = (names::count(open, "open test"), names::count(survey.tests.len() - open, "hidden test"));
    let heading = format!("{} · {open} · {hidden}", style.paint(Tone::Strong, &style::line(&survey.problem)));
    let row = |(number, test): (usize, &TestFacts)| {
        let visibility = if test.hidden { "hidden" } else { "open" };
        vec![number.to_string(), style::line(&test.name), style::line(&test.group), visibility.into()]
    };
    let columns = [Column::number("#"), Column::text("Test"), Column::text("Group"), Column::text("Shown")];
    let rows: Vec<_> = (1..).zip(&survey.tests).map(row).collect();
    style.wrap("", &heading) + &style::indent(&table(style.narrower(2), &columns, &rows), "  ")
}

fn tests(style: Style, survey: &Survey) -> String {
    let has_groups = survey.tests.iter().any(|test| test.group != survey.tests[0].group);
    let row = |(index, test): (usize, &TestFacts)| {
        let sequences = || test.parameters.iter().filter(|extent| !extent.lengths.is_empty());
        let listed = |cell: fn(&Extent) -> String| sequences().map(cell).collect::<Vec<_>>().join(", ");
        vec![
            (index + 1).to_string(),
            style::line(&test.name),
            if has_groups { style::line(&test.group) } else { String::new() },
            number(test.size as f64),
            listed(|extent| shape(extent.lengths.iter().copied().map(Some))),
            listed(|extent| number(extent.distinct as f64)),
            style::cut(&style::line(&test.answer), ANSWER_WIDTH),
        ]
    };
    let columns = [
        Column::number("#"),
        Column::text("Test"),
        Column::text("Group").expendable(2),
        Column::number("Size"),
        Column::number("Lengths").expendable(1),
        Column::number("Distinct").expendable(3),
        Column::text("Answer"),
    ];
    let rows: Vec<_> = survey.tests.iter().enumerate().map(row).collect();
    style::indent(&table(style.narrower(2), &columns, &rows), "  ")
}

fn parameters(style: Style, survey: &Survey) -> String {
    let row = |(index, allowed): (usize, &Allowed)| {
        let extents = || survey.tests.iter().filter_map(|test| test.parameters.get(index));
        let longest = (0..allowed.lengths.len()).map(|level| extents().map(|extent| extent.lengths[level]).max());
        let values = extents().filter_map(|extent| extent.values).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        vec![
            allowed.name.clone(),
            shape(longest),
            shape(allowed.lengths.iter().copied()),
            span(values),
            span(allowed.values),
        ]
    };
    let rows: Vec<_> = survey.parameters.iter().enumerate().map(row).collect();
    let columns = ["Parameter", "Longest", "Allowed", "Values", "Allowed"].map(Column::text);
    if rows.is_empty() { String::new() } else { style::indent(&table(style.narrower(2), &columns, &rows), "  ") }
}

fn answers(style: Style, survey: &Survey) -> String {
    let mut text = format!(
        "{} in {}",
        names::count(survey.distinct_answers, "different answer"),
        names::count(survey.tests.len(), "test")
    );
    for common in &survey.commonest_answers {
        text += &format!(" · {} in {}", style::cut(&style::line(&common.answer), ANSWER_WIDTH), common.tests);
    }
    style.wrap("  ", &text)
}

fn shape(lengths: impl Iterator<Item = Option<usize>>) -> String {
    lengths.map(|length| length.map_or("any".into(), |length| number(length as f64))).collect::<Vec<_>>().join("×")
}

fn span(values: Option<(f64, f64)>) -> String {
    values.map(|(least, most)| format!("{} to {}", number(least), number(most))).unwrap_or_default()
}

fn number(value: f64) -> String {
    match value.fract() == 0.0 {
        _ if value.abs() >= 1e15 => format!("{value:.2e}"),
        true => names::grouped(value as i128),
        false => format!("{value:.3}").trim_end_matches('0').into(),
    }
}
