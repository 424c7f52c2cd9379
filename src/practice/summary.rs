//! Hints, attempts, mistakes and the practice clock as text.

use super::assessment::Lesson;
use super::clock::{Row, Sheet};
use super::mistakes::Habit;
use super::progress::{Help, State};
use crate::model::names;
use crate::model::verdict::Verdict;
use crate::render::style::{self, Style, Tone};
use crate::render::table::{Column, table};
use crate::render::{markdown, score};
use crate::store::Attempt;

impl State {
    pub fn render(self, style: Style) -> String {
        match self {
            Self::New => String::new(),
            Self::Attempted => style.paint(Tone::Warning, "… attempted"),
            Self::ExamplesPass => style.marked(Verdict::Accepted, "examples"),
            Self::Solved => style.marked(Verdict::Accepted, "solved"),
        }
    }
}

pub fn hint(style: Style, help: &Help, index: usize) -> String {
    let heading = style.paint(Tone::Strong, &format!("Hint {} of {}", index + 1, help.hint_count));
    format!("{heading}\n{}", style::indent(&markdown::render(style.narrower(2), &help.hints[index]), "  "))
}

pub fn editorial(style: Style, text: &str) -> String {
    format!("{}\n\n{}", style.paint(Tone::Strong, "Editorial"), markdown::render(style, text))
}

/// The hints from `first` on, the editorial if it is open, and how to get more.
pub fn help(style: Style, help: &Help, first: usize, slug: &str) -> String {
    let slug = style::line(slug);
    let mut sections: Vec<_> = (first..help.hints.len()).map(|index| hint(style, help, index)).collect();
    let more = match (help.hint_count - help.hints.len(), help.has_editorial && help.editorial.is_none()) {
        (0, true) => Some(format!(
            "No hints are left. The editorial opens once you solve it, or with `gauntlet hint {slug} --editorial`."
        )),
        (0, false) => (help.hint_count == 0 && !help.has_editorial).then(|| "This problem has no hints.".into()),
        (left, _) => Some(format!("{} left: `gauntlet hint {slug}` reveals the next.", names::count(left, "hint"))),
    };
    sections.extend(more.map(|more| style.wrap("", &style.paint(Tone::Faint, &more))));
    sections.extend(help.editorial.map(|text| editorial(style, text)));
    sections.join("\n")
}

pub fn attempt_score(attempt: &Attempt) -> String {
    match (attempt.examples_only, attempt.practice) {
        (true, _) => "examples".into(),
        (_, true) => format!("practice {}", score(attempt.score, attempt.max_score)),
        _ => score(attempt.score, attempt.max_score),
    }
}

/// A column in which every row would say the same is left out, unless `in_full`.
pub fn attempts(style: Style, attempts: &[Attempt], in_full: bool) -> String {
    const COLUMNS: [Column; 9] = [
        Column::number("#"),
        Column::text("When").expendable(1),
        Column::text("Author").expendable(3),
        Column::text("Problem"),
        Column::text("Language").expendable(3),
        Column::text("Verdict"),
        Column::number("Score"),
        Column::number("Tests").expendable(2),
        Column::number("Time").expendable(4),
    ];
    let has_authors = attempts.iter().any(|attempt| attempt.author != attempts[0].author);
    let ending = |attempt: &Attempt| style::line(attempt.path.rsplit('.').next().unwrap_or_default());
    let has_languages = attempts.iter().any(|attempt| ending(attempt) != ending(&attempts[0]));
    let row = |attempt: &Attempt| {
        let when = jiff::Timestamp::from_millisecond(attempt.at)
            .unwrap_or_default()
            .to_zoned_datetime(jiff::tz::TimeZone::system());
        vec![
            attempt.id.to_string(),
            when.strftime("%Y-%m-%d %H:%M").to_string(),
            if has_authors { style::line(&attempt.author) } else { String::new() },
            if in_full { style::line(&attempt.problem) } else { String::new() },
            if has_languages { ending(attempt) } else { String::new() },
            style.verdict(attempt.verdict),
            attempt_score(attempt),
            format!("{}/{}", attempt.passed, attempt.total),
            attempt.time_ms.map(crate::render::time).unwrap_or_default(),
        ]
    };
    table(style, &COLUMNS, &attempts.iter().map(row).collect::<Vec<_>>())
}

pub fn habit(style: Style, habit: &Habit) -> String {
    let (attempts, problems) = (names::count(habit.attempts, "attempt"), style::line(&habit.problems.join(", ")));
    let diagnosis = habit.latest_diagnosis.iter().map(|latest| {
        let text = format!("In {}: {}", latest.problem, latest.message);
        style::indent(&markdown::render(style.narrower(2), &text), "  ")
    });
    style.wrap("", &format!("{} · {attempts} at {problems}", style.paint(Tone::Strong, habit.name)))
        + &style.wrap("  ", habit.remedy)
        + &diagnosis.collect::<String>()
}

/// The end of a score sheet.
pub fn lessons(style: Style, lessons: &[Lesson], program: &str) -> String {
    let mut text = format!("\n{}\n", style.paint(Tone::Strong, "What to practise"));
    if lessons.is_empty() {
        text += &style.wrap("  ", &format!("Nothing: all went well. `{program} next` has something new."));
    }
    for Lesson { track, finding, practise, .. } in lessons {
        let track = track.as_ref().map(|track| format!("{track}. ")).unwrap_or_default();
        text += &style.wrap("  - ", &style::line(&format!("{track}{finding}")));
        text.extend(
            practise.iter().map(|slug| format!("      {program} start {}\n", style::shell_word(&style::line(slug)))),
        );
    }
    text
}

fn minutes_and_seconds(seconds: i64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Says which of a test's problems cannot be scored here, if any cannot.
pub fn unscored(sheet: &Sheet) -> Option<String> {
    let rows = sheet.problems.iter().filter(|row| row.max_score == 0);
    let slugs: Vec<_> = rows.map(|row| style::line(&row.problem)).collect();
    (!slugs.is_empty()).then(|| {
        format!("This workspace has only the examples of {}, so the test cannot score that work.", slugs.join(", "))
    })
}

/// One line while the test runs, and the score sheet when it is over or when `in_full`.
pub fn clock(style: Style, sheet: &Sheet, in_full: bool) -> String {
    let left = minutes_and_seconds(sheet.seconds_left);
    let (title, time, when) = match (sheet.running, sheet.seconds_left) {
        (true, _) => ("Practice test:", format!("{left} left"), "so far"),
        (false, 0) => ("Score sheet:", "time is up".into(), "earned in time"),
        (false, _) => ("Score sheet:", format!("ended with {left} left"), "earned in time"),
    };
    let earned = if sheet.max_score == 0 {
        let passing = sheet.problems.iter().filter(|row| row.standing.state == State::ExamplesPass).count();
        format!("the examples pass for {passing} of {} · no score", sheet.problems.len())
    } else {
        let points = if sheet.practice { "practice points" } else { "points" };
        format!("{} {points} {when}", score(Some(sheet.score), sheet.max_score))
    };
    let heading = style.wrap("", &format!("{} {time} · {earned}", style.paint(Tone::Strong, title)));
    if sheet.running && !in_full {
        return heading;
    }
    const COLUMNS: [Column; 6] = [
        Column::text("Problem"),
        Column::text("State").expendable(1),
        Column::number("Score"),
        Column::number("Attempts").expendable(2),
        Column::number("Solved after").expendable(3),
        Column::text("Opened"),
    ];
    let rows: Vec<_> = sheet.problems.iter().map(|row| sheet_row(style, row)).collect();
    heading + &style::indent(&table(style.narrower(2), &COLUMNS, &rows), "  ")
}

fn sheet_row(style: Style, row: &Row) -> Vec<String> {
    let earned = row.standing.best_score.unwrap_or(0.0);
    let hints = (row.opened.hints > 0).then(|| names::count(row.opened.hints as usize, "hint"));
    let opened: Vec<_> = hints.into_iter().chain(row.opened.editorial.then(|| "editorial".into())).collect();
    vec![
        style::line(&row.problem),
        row.standing.state.render(style),
        if row.max_score == 0 { String::new() } else { score(Some(earned), row.max_score) },
        row.attempts.to_string(),
        row.solved_after_seconds.map(minutes_and_seconds).unwrap_or_default(),
        opened.join(", "),
    ]
}
