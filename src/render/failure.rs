//! One run in full: its input, the two answers, what went wrong, and the prints.

use super::diff::{Diff, diff_as};
use super::style::{self, Style, Tone};
use super::{dialogue, lines, values};
use crate::compare;
use crate::model::difference::Difference;
use crate::model::names;
use crate::model::report::{Counterexample, Json, TestResult};
use crate::model::tree::Tree;
use crate::model::types::Type;
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::problem::{FunctionTask, Kind, Problem};

const LABEL_WIDTH: usize = 12;
const PRINTED_LINES: usize = 10;

pub struct Detail<'a> {
    pub verdict: Verdict,
    pub input: Option<&'a Json>,
    pub expected: Option<&'a Json>,
    pub actual: Option<&'a Json>,
    pub difference: Option<&'a Difference>,
    pub message: Option<&'a str>,
    pub printed: Option<&'a str>,
}

/// How a wrong answer differs from the right one.
pub struct Contrast {
    /// Expected and actual, sorted where order does not matter.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub answers: [Value; 2],
    pub diff: Diff,
    pub notes: Vec<String>,
}

macro_rules! detail_of {
    ($run:ident, $input:expr) => {
        Detail {
            verdict: $run.verdict,
            input: $input,
            expected: $run.expected.as_ref(),
            actual: $run.actual.as_ref(),
            difference: $run.difference.as_deref(),
            message: $run.message.as_deref(),
            printed: $run.printed.as_deref(),
        }
    };
}

impl<'a> From<&'a TestResult> for Detail<'a> {
    fn from(test: &'a TestResult) -> Self {
        detail_of!(test, test.input.as_ref())
    }
}

impl<'a> From<&'a Counterexample> for Detail<'a> {
    fn from(found: &'a Counterexample) -> Self {
        detail_of!(found, Some(&found.input))
    }
}

/// A label, with lines to its right.
pub fn field(style: Style, label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let labelled = lines.into_iter().enumerate().map(|(index, line)| {
        let label = if index == 0 { label } else { "" };
        let padding = " ".repeat((LABEL_WIDTH - 2).saturating_sub(label.len()));
        format!("{}\n", format!("  {}{padding}{line}", style.paint(Tone::Faint, label)).trim_end())
    });
    labelled.collect()
}

pub fn prose_field(style: Style, label: &str, text: &str) -> String {
    field(style, label, style.narrower(LABEL_WIDTH).wrap("", &style::block(text)).lines().map(str::to_owned))
}

impl Detail<'_> {
    pub fn render(&self, style: Style, problem: &Problem, all_prints: bool) -> String {
        let data = match &problem.kind {
            Kind::Streams(_) if dialogue::is_held(problem) => self.dialogue(style),
            Kind::Function(task) => self.call(style, task),
            Kind::Streams(_) => self.streams(style),
            Kind::Cargo(_) => self.assertion(style),
        };
        data + &prose_field(style, "error", self.message.unwrap_or_default())
            + &printed(style, self.own_prints(problem), all_prints)
    }

    /// Where the judge and the solution take turns: what they said.
    pub fn transcript(&self) -> String {
        let before_a_crash = || dialogue::split_prints(self.printed.unwrap_or_default()).0.to_owned();
        self.actual.map_or_else(before_a_crash, |said| said.value().text().to_owned())
    }

    /// Without a transcript.
    pub fn own_prints(&self, problem: &Problem) -> &str {
        let printed = self.printed.unwrap_or_default();
        if dialogue::is_held(problem) && self.actual.is_none() { dialogue::split_prints(printed).1 } else { printed }
    }

    fn dialogue(&self, style: Style) -> String {
        let inner = style.narrower(LABEL_WIDTH);
        let input = self.input.and_then(|input| input.named().pop());
        let example = self.expected.iter().flat_map(|example| dialogue::lines(inner, example.value().text()));
        field(style, "input", input.iter().flat_map(|(_, input)| lines::text(inner, input.text())))
            + &field(style, "example", example)
            + &field(style, "dialogue", dialogue::lines(inner, &self.transcript()))
    }

    fn call(&self, style: Style, task: &FunctionTask) -> String {
        let inner = style.narrower(LABEL_WIDTH);
        let input = self.input.map(|input| values::named_in_full(&input.named(), inner));
        let mut text = field(style, "input", input.unwrap_or_default());
        match self.contrast(inner, task) {
            Some(Contrast { diff, notes, .. }) => {
                text += &field(style, "expected", [diff.expected]);
                text += &field(style, "actual", [diff.actual].into_iter().chain(diff.pointer));
                text += &prose_field(style, "", &notes.join("\n"));
            }
            None => {
                for (label, json) in [("expected", self.expected), ("actual", self.actual)] {
                    text +=
                        &field(style, label, json.iter().flat_map(|json| values::lines(&json.value(), inner.width)));
                }
            }
        }
        text
    }

    fn streams(&self, style: Style) -> String {
        let inner = style.narrower(LABEL_WIDTH);
        let stdin = self.input.and_then(|input| input.named().pop()).map(|(_, stdin)| stdin);
        let plain = |label, value: &Option<Value>| {
            field(style, label, value.iter().flat_map(|value| lines::text(inner, value.text())))
        };
        let [expected, actual] = [self.expected, self.actual].map(|json| json.map(Json::value));
        let answers = match self.difference {
            Some(difference) => field(style, "output", lines::diff(inner, difference, "- expected   + actual")),
            None => plain("expected", &expected) + &plain("actual", &actual),
        };
        plain("input", &stdin) + &answers
    }

    /// A test's code, and the two sides of the `assert_eq!` that failed.
    fn assertion(&self, style: Style) -> String {
        let inner = style.narrower(LABEL_WIDTH);
        let code = self.input.and_then(|input| input.named().pop()).filter(|(_, code)| !code.text().is_empty());
        let sides = self.difference.map(|sides| lines::diff(inner, sides, "- left   + right"));
        field(style, "test", code.iter().flat_map(|(_, code)| lines::text(inner, code.text())))
            + &field(style, "values", sides.unwrap_or_default())
    }

    /// `None` unless this is a wrong answer that may be shown. A value of the wrong type is no answer.
    pub fn contrast(&self, style: Style, task: &FunctionTask) -> Option<Contrast> {
        if self.verdict != Verdict::WrongAnswer {
            return None;
        }
        let (mut expected, mut actual) = (self.expected?.value(), self.actual?.value());
        let signature = task.signature().called_by(&self.input.map(Json::named).unwrap_or_default());
        let comparison = task.comparison;
        let mut notes = Vec::new();
        if comparison.unordered > 0 {
            [&mut expected, &mut actual].into_iter().for_each(|answer| self.sort(task, answer));
            notes.push("any order is accepted, so both are shown sorted".to_owned());
        }
        if comparison.tolerance > 0.0 {
            notes.push(format!("an error of {:e} is accepted", comparison.tolerance));
        }
        if comparison.any_err {
            notes.push("any Err is accepted where one is expected".into());
        }
        let mut diff = diff_as(style, &expected, &actual, &signature.output, comparison);
        if task.checker.is_some() {
            (diff.pointer, diff.note) = (None, None);
            notes.insert(0, "the expected answer is only one of the right ones".into());
        } else {
            let place = differing_node(&signature.output, &expected, &actual).or(diff.note.take());
            notes.splice(0..0, place.into_iter().chain(self.failing_call(task, &expected, &actual)));
        }
        notes.extend(signature.describe_in_place());
        Some(Contrast { answers: [expected, actual], diff, notes })
    }

    fn sort(&self, task: &FunctionTask, answer: &mut Value) {
        let input = self.input.map(Json::named).unwrap_or_default();
        let signature = task.signature().called_by(&input);
        let Some(design) = signature.design() else {
            return compare::normalise(answer, &signature.output, task.comparison);
        };
        let (Value::List(replies), Some((_, calls))) = (answer, input.first()) else { return };
        for (reply, index) in
            replies.iter_mut().zip(calls.items().iter().filter_map(|name| design.function_index(name)))
        {
            compare::normalise(reply, &design.functions[index].returns, task.comparison);
        }
    }

    /// In a design problem, the call whose reply is the first wrong one.
    fn failing_call(&self, task: &FunctionTask, expected: &Value, actual: &Value) -> Option<String> {
        task.signature().design()?;
        let mut replies = expected.items().iter().zip(actual.items());
        let at =
            replies.position(|(expected, actual)| !compare::is_close(expected, actual, task.comparison.tolerance))?;
        let input = self.input?.named();
        let Value::Text(name) = input.first()?.1.items().get(at)? else { return None };
        let arguments: Vec<_> = input.get(1)?.1.items().get(at)?.items().iter().map(Value::brief).collect();
        Some(format!("that is the reply to {name}({})", arguments.join(", ")))
    }
}

/// A place in the level order is hard to picture, so this names the way to it.
fn differing_node(ty: &Type, expected: &Value, actual: &Value) -> Option<String> {
    const LONGEST_PATH: usize = 8;
    if *ty != Type::Tree {
        return None;
    }
    let entry = |tree: &Value, at: usize| tree.items().get(at).cloned().unwrap_or(Value::Null);
    let at =
        (0..expected.items().len().max(actual.items().len())).find(|at| entry(expected, *at) != entry(actual, *at))?;
    let sides = Tree::path_to_entry(expected.items(), at)?;
    let place = match sides.len() {
        0..=LONGEST_PATH => sides.iter().fold("root".to_owned(), |path, side| path + [".left", ".right"][*side]),
        depth => format!("a node at depth {}", names::grouped(depth as i128)),
    };
    Some(format!("{place} should be {}, but is {}", entry(expected, at), entry(actual, at)))
}

pub fn printed(style: Style, printed: &str, in_full: bool) -> String {
    let width = style.narrower(LABEL_WIDTH).width;
    let mut lines: Vec<_> =
        style::block(printed).lines().map(|line| if in_full { line.into() } else { style::cut(line, width) }).collect();
    if !in_full && lines.len() > PRINTED_LINES {
        let note = style.paint(Tone::Faint, &style::cut("… (--verbose shows more)", width));
        lines.splice(PRINTED_LINES / 2..lines.len() - PRINTED_LINES / 2 + 1, [note]);
    }
    field(style, "printed", lines)
}
