//! Results as the page shows them. Every figure is already text, worded as in the terminal.

use serde::Serialize;

use super::figure::Figure;
use crate::model::difference::Difference;
use crate::model::notation::arguments_text;
use crate::model::report::{GroupResult, Json, Mark, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::practice::summary;
use crate::problem::{Kind, Problem};
use crate::render;
use crate::render::dialogue;
use crate::render::failure::Detail;
use crate::render::problem_page::Example;
use crate::render::style::{self, Style};
use crate::store::Attempt;

const DIFF_WIDTH: usize = 64;
/// A longer input is not offered for editing.
const MAX_EDITABLE_BYTES: usize = 20_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Judged {
    verdict: Verdict,
    label: &'static str,
}

impl From<Verdict> for Judged {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, label: verdict.label() }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultView {
    #[serde(flatten)]
    judged: Judged,
    score: Option<String>,
    passed: usize,
    total: usize,
    examples_only: bool,
    practice: bool,
    message: Option<String>,
    notes: Vec<String>,
    failed_input_size: Option<String>,
    marks: Vec<Mark>,
    groups: Vec<GroupResult>,
    usage: Option<[String; 2]>,
    reference: Option<[String; 2]>,
    tests: Vec<TestView>,
}

impl ResultView {
    pub fn of(result: &SubmissionResult, problem: &Problem) -> Self {
        Self {
            judged: result.verdict.into(),
            score: result.score.map(|score| render::score(Some(score), result.max_score)),
            passed: result.passed,
            total: result.total,
            examples_only: result.examples_only,
            practice: result.practice,
            message: result.message.as_deref().map(style::block),
            notes: result.notes.clone(),
            failed_input_size: result.failed_input_size.clone(),
            marks: result.marks.clone(),
            groups: result.groups.clone(),
            usage: result.usage().map(|usage| render::usage(Some(usage))),
            reference: result.reference.map(|usage| render::usage(Some(usage))),
            tests: result.tests.iter().map(|test| TestView::of(test, problem)).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TestView {
    name: String,
    group: String,
    hidden: bool,
    #[serde(flatten)]
    judged: Judged,
    usage: [String; 2],
    detail: Option<DetailView>,
}

impl TestView {
    pub fn of(test: &TestResult, problem: &Problem) -> Self {
        Self {
            name: test.name.clone(),
            group: test.group.clone(),
            hidden: test.hidden,
            judged: test.verdict.into(),
            usage: render::usage(Some(test.usage())),
            detail: test.input.is_some().then(|| DetailView::of(&test.into(), problem)),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DetailView {
    #[serde(flatten)]
    input: InputView,
    /// The input is a test's code, which needs the whole width.
    is_code: bool,
    /// What to call the next two.
    labels: [&'static str; 2],
    expected: Option<Figure>,
    actual: Option<Figure>,
    /// In place of those two, for a program's wrong output.
    difference: Option<Difference>,
    notes: Vec<String>,
    message: Option<String>,
    printed: Option<String>,
}

impl DetailView {
    pub fn of(detail: &Detail, problem: &Problem) -> Self {
        let ([expected, actual], notes) = answers(detail, problem);
        let [message, printed] =
            [detail.message, detail.printed.map(|_| detail.own_prints(problem))].map(|text| text.map(style::block));
        let mut difference = detail.difference.cloned();
        let lines = difference.iter_mut().flat_map(|both| both.expected.lines.iter_mut().chain(&mut both.actual.lines));
        lines.flatten().for_each(|piece| piece.text = style::block(&piece.text));
        let labels = match problem.kind {
            Kind::Cargo(_) => ["Left", "Right"],
            Kind::Streams(_) if dialogue::is_held(problem) => ["Example", "Dialogue"],
            Kind::Function(_) | Kind::Streams(_) => ["Expected", "Actual"],
        };
        let is_code = problem.project().is_some();
        Self {
            input: InputView::of(detail.input, problem),
            is_code,
            labels,
            expected,
            actual,
            difference,
            notes,
            message,
            printed,
        }
    }
}

/// Expected and actual, and notes on how they differ.
fn answers(detail: &Detail, problem: &Problem) -> ([Option<Figure>; 2], Vec<String>) {
    let answers = [detail.expected, detail.actual];
    match &problem.kind {
        _ if detail.difference.is_some() => Default::default(),
        Kind::Cargo(_) => Default::default(),
        Kind::Streams(_) if dialogue::is_held(problem) => {
            let example = detail.expected.map(|example| output(example, detail.input, problem));
            ([example, Some(Figure::dialogue(&detail.transcript()))], Vec::new())
        }
        Kind::Function(task) if let Some(contrast) = detail.contrast(Style::new(false, DIFF_WIDTH), task) => {
            (Figure::contrasted(&contrast, task).map(Some), contrast.notes)
        }
        _ => (answers.map(|answer| answer.map(|answer| output(answer, detail.input, problem))), Vec::new()),
    }
}

fn output(output: &Json, input: Option<&Json>, problem: &Problem) -> Figure {
    match &problem.kind {
        Kind::Function(task) => {
            let called = task.signature().called_by(&input.map(Json::named).unwrap_or_default());
            Figure::of(&output.value(), Some(&called.output))
        }
        Kind::Streams(_) if dialogue::is_held(problem) => Figure::dialogue(output.value().text()),
        Kind::Streams(_) | Kind::Cargo(_) => Figure::lines(output.value().text()),
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InputView {
    inputs: Vec<Argument>,
    /// As the box for one's own input takes it.
    text: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Argument {
    name: String,
    figure: Figure,
}

impl InputView {
    fn of(input: Option<&Json>, problem: &Problem) -> Self {
        let named = input.map(Json::named).unwrap_or_default();
        let editable = |text: String| (text.len() <= MAX_EDITABLE_BYTES).then_some(text);
        match &problem.kind {
            Kind::Function(task) => {
                let called = task.signature().called_by(&named);
                let inputs = named.iter().map(|(name, value)| Argument {
                    name: name.clone(),
                    figure: Figure::of(value, called.type_of(name)),
                });
                Self { inputs: inputs.collect(), text: editable(arguments_text(&named)) }
            }
            Kind::Streams(_) => {
                let stdin = named.first().map_or("", |(_, stdin)| stdin.text());
                let name = if dialogue::is_held(problem) { "Judge's input" } else { "Input" };
                let inputs = vec![Argument { name: name.into(), figure: Figure::lines(stdin) }];
                Self { inputs, text: editable(stdin.into()) }
            }
            Kind::Cargo(_) => {
                let code = named.iter().map(|(_, code)| code.text()).filter(|code| !code.is_empty());
                Self {
                    inputs: code.map(|code| Argument { name: "Test".into(), figure: Figure::lines(code) }).collect(),
                    text: None,
                }
            }
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExampleView {
    #[serde(flatten)]
    input: InputView,
    output: Option<Figure>,
    explanation: Option<String>,
}

impl ExampleView {
    pub fn of(example: &Example, problem: &Problem, explanation: Option<String>) -> Self {
        let output = example.output.as_ref().map(|answer| output(answer, Some(&example.input), problem));
        Self { input: InputView::of(Some(&example.input), problem), output, explanation }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AttemptView {
    pub id: i64,
    pub at: i64,
    #[serde(flatten)]
    pub judged: Judged,
    pub score: String,
    pub language: String,
}

impl AttemptView {
    pub fn of(attempt: &Attempt, language: String) -> Self {
        let score = summary::attempt_score(attempt);
        Self { id: attempt.id, at: attempt.at, judged: attempt.verdict.into(), score, language }
    }
}
