//! Test Results for one submission.

use super::audience::Audience;
use super::failure::{self, Detail, field, prose_field};
use super::style::{self, Style, Tone};
use super::table::{Column, table};
use crate::model::interface::Source;
use crate::model::names;
use crate::model::report::{GroupResult, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::problem::Problem;

const COLUMNS: [Column; 5] = [
    Column::text(""),
    Column::text(""),
    Column::number("").expendable(2),
    Column::number("").expendable(3),
    Column::text("").expendable(1),
];

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub style: Style,
    pub result: &'a SubmissionResult,
    pub problem: Option<&'a Problem>,
    pub source: &'a Source,
    /// Whom the result was made for.
    pub audience: Audience,
    pub verbose: bool,
}

impl View<'_> {
    pub fn render(&self) -> String {
        let (style, result) = (self.style, self.result);
        let title = self.problem.map_or(&result.problem, |problem| &problem.title);
        let mut sections = vec![super::heading(style, "Test Results", title, &result.path)];
        if result.tests.is_empty() {
            sections.extend([style::block(result.message.as_deref().unwrap_or_default()) + "\n", self.summary()]);
        } else {
            sections.extend([self.tests(), self.summary()]);
            sections.extend(self.details());
        }
        sections.join("\n")
    }

    fn tests(&self) -> String {
        let listed = self.result.tests.iter().filter(|test| self.verbose || !test.hidden);
        let mut rows: Vec<_> = listed.map(|test| self.test_row(test)).collect();
        if !self.verbose {
            rows.extend(self.result.groups.iter().filter_map(|group| self.group_row(group)));
        }
        style::indent(&table(self.style.narrower(2), &COLUMNS, &rows), "  ")
    }

    fn test_row(&self, test: &TestResult) -> Vec<String> {
        let [time, memory] = super::usage((test.verdict != Verdict::Skipped).then(|| test.usage()));
        let group = if self.verbose && self.result.groups.len() > 1 { style::line(&test.group) } else { String::new() };
        let name = format!("{} {}", self.style.marked(test.verdict, ""), style::line(&test.name));
        vec![name, test.verdict.label().to_lowercase(), time, memory, self.style.paint(Tone::Faint, &group)]
    }

    fn group_row(&self, group: &GroupResult) -> Option<Vec<String>> {
        let tests: Vec<_> = self.result.tests.iter().filter(|test| test.hidden && test.group == group.name).collect();
        let usage = crate::model::report::Usage::peak(tests.iter().map(|test| test.usage()))?;
        let count = |verdict| tests.iter().filter(|test| test.verdict == verdict).count();
        let (passed, skipped) = (count(Verdict::Accepted), count(Verdict::Skipped));
        let verdict = tests
            .iter()
            .map(|test| test.verdict)
            .find(|verdict| *verdict != Verdict::Accepted)
            .unwrap_or(Verdict::Accepted);
        let kind = if self.result.practice { "practice" } else { "hidden" };
        let name = if self.result.groups.len() > 1 {
            format!("{kind}: {}", style::line(&group.name))
        } else {
            format!("{kind} tests")
        };
        let [time, memory] = super::usage((skipped < tests.len()).then_some(usage));
        let notes = [
            (skipped > 0).then(|| format!("{skipped} skipped")),
            group.all_or_nothing.then(|| "all or nothing".into()),
        ];
        let note = self.style.paint(Tone::Faint, &notes.into_iter().flatten().collect::<Vec<_>>().join(", "));
        Some(vec![
            format!("{} {name}", self.style.marked(verdict, "")),
            format!("{passed} / {} passed", tests.len()),
            time,
            memory,
            note,
        ])
    }

    fn summary(&self) -> String {
        let (style, result) = (self.style, self.result);
        let mut parts = vec![style.paint(Tone::Strong, &style.verdict(result.verdict))];
        parts.push(match result.score {
            Some(_) if result.practice => format!("practice score {}", super::score(result.score, result.max_score)),
            Some(_) => format!("{} points", super::score(result.score, result.max_score)),
            None if result.examples_only && self.problem.and_then(Problem::project).is_some() => {
                "ran the open tests only, so no score".into()
            }
            None if result.examples_only => "ran the examples only, so no score".into(),
            None => "no score: this is not the submission's fault".into(),
        });
        if !result.tests.is_empty() {
            parts.push(format!("{} / {} passed", result.passed, names::count(result.total, "test")));
        }
        let mut text = style.wrap("", &parts.join(" · "));
        if let Some(usage) = result.usage() {
            let ([time, memory], [its_time, its_memory]) = (super::usage(Some(usage)), super::usage(result.reference));
            let beside = |figure: String| if figure.is_empty() { figure } else { format!(" (reference {figure})") };
            text +=
                &style.wrap("  ", &format!("time {time}{} · memory {memory}{}", beside(its_time), beside(its_memory)));
        }
        if result.practice {
            text += &style
                .wrap("  ", &style.paint(Tone::Faint, "The real grade comes from other tests, which are hidden."));
        }
        text.extend(result.notes.iter().map(|note| style.wrap("  ", &style.paint(Tone::Faint, &style::line(note)))));
        text
    }

    /// The first failure, or else the first prints. `--verbose` gives those of every open test.
    fn details(&self) -> Vec<String> {
        let has_prints = |test: &&TestResult| test.printed.as_ref().is_some_and(|printed| !printed.is_empty());
        let (tests, first) = (&self.result.tests, self.result.first_failure());
        let is_first = |test: &TestResult| first.is_some_and(|first| std::ptr::eq(first, test));
        let shown: Vec<_> = match self.verbose {
            true => tests
                .iter()
                .filter(|test| is_first(test) || has_prints(test) || test.verdict.is_failure() && test.input.is_some())
                .collect(),
            false => first.or_else(|| tests.iter().find(has_prints)).into_iter().collect(),
        };
        shown.into_iter().map(|test| self.detail(test, is_first(test))).collect()
    }

    fn detail(&self, test: &TestResult, is_first_failure: bool) -> String {
        let (style, name) = (self.style, style::line(&test.name));
        let heading =
            |lead: &str, rest: &str| style.wrap("", &format!("{} {name}{rest}", style.paint(Tone::Strong, lead)));
        if !test.verdict.is_failure() {
            return heading("Prints of", "")
                + &failure::printed(style, test.printed.as_deref().unwrap_or_default(), self.verbose);
        }
        let hidden = if test.hidden { "hidden, " } else { "" };
        let lead = if is_first_failure { "First failure:" } else { "Failure:" };
        let mut text = heading(lead, &format!(" ({hidden}{})", test.verdict.label().to_lowercase()));
        if is_first_failure && test.input.is_none() && self.audience != Audience::Owner {
            text += &prose_field(style, "size", self.result.failed_input_size.as_deref().unwrap_or_default());
        }
        text += &match (&test.input, self.problem) {
            (Some(_), Some(problem)) => Detail::from(test).render(style, problem, self.verbose),
            _ => prose_field(style, "error", self.result.message.as_deref().unwrap_or_default()),
        };
        let marked = self.result.marks.first().filter(|mark| is_first_failure && mark.path == self.source.path);
        if let Some((mark, code)) = marked.and_then(|mark| Some((mark, self.source.text.lines().nth(mark.line - 1)?))) {
            text += &field(
                style,
                &format!("line {}", mark.line),
                [style::cut(&style::line(code.trim()), style.narrower(12).width)],
            );
        }
        if test.input.is_none() && self.audience == Audience::Owner {
            let parts =
                if self.problem.and_then(Problem::project).is_some() { "code, values" } else { "input, answers" };
            let note = format!("Its {parts} and prints are shown only with --reveal.");
            text += &style.wrap("  ", &style.paint(Tone::Faint, &note));
        }
        text
    }
}
