//! Results as the page shows them. Every figure is already text, worded as in the terminal.

use serde_json::{Value, json};

use super::figure::Figure;
use crate::model::notation::arguments_text;
use crate::model::report::{Json, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;
use crate::problem::Problem;
use crate::render;
use crate::render::failure::Detail;
use crate::render::problem_page::Example;
use crate::render::style::{self, Style};
use crate::store::Attempt;

const DIFF_WIDTH: usize = 64;
/// A longer input is not offered for editing.
const MAX_EDITABLE_BYTES: usize = 20_000;

pub fn result(result: &SubmissionResult, problem: &Problem) -> Value {
    json!({
        "verdict": result.verdict, "label": result.verdict.label(),
        "score": result.score.map(|_| render::score(result.score, result.max_score)),
        "passed": result.passed, "total": result.total, "examples_only": result.examples_only,
        "message": result.message.as_deref().map(style::block), "marks": result.marks, "groups": result.groups,
        "usage": result.usage().map(|usage| render::usage(Some(usage))),
        "reference": result.reference.map(|usage| render::usage(Some(usage))),
        "tests": result.tests.iter().map(|one| test(one, problem)).collect::<Vec<_>>(),
    })
}

pub fn test(test: &TestResult, problem: &Problem) -> Value {
    json!({
        "name": test.name, "group": test.group, "hidden": test.hidden, "verdict": test.verdict, "label": test.verdict.label(),
        "usage": render::usage(Some(test.usage())), "detail": test.input.as_ref().map(|_| detail(&test.into(), problem)),
    })
}

pub fn detail(detail: &Detail, problem: &Problem) -> Value {
    let (answers, notes) = answers(detail, problem);
    let mut view = input(detail.input, problem);
    view["expected"] = json!(answers[0]);
    view["actual"] = json!(answers[1]);
    view["notes"] = json!(notes);
    view["message"] = json!(detail.message.map(style::block));
    view["printed"] = json!(detail.printed.map(style::block));
    view
}

/// Expected and actual, and notes on how they differ.
fn answers(detail: &Detail, problem: &Problem) -> ([Option<Figure>; 2], Vec<String>) {
    let (is_streams, answers) = (problem.signature().is_streams(), [detail.expected, detail.actual]);
    match answers {
        [Some(expected), Some(actual)]
            if is_streams && detail.verdict == Verdict::WrongAnswer && problem.checker.is_none() =>
        {
            let (expected, actual) = (expected.value(), actual.value());
            let against = |own: &str, other| Some(Figure::lines(own, Some(other)));
            ([against(expected.text(), actual.text()), against(actual.text(), expected.text())], Vec::new())
        }
        _ if !is_streams && let Some(contrast) = detail.contrast(Style::new(false, DIFF_WIDTH), Some(problem)) => {
            (Figure::contrasted(&contrast, problem).map(Some), contrast.notes)
        }
        _ => (answers.map(|answer| answer.map(|answer| output(answer, problem))), Vec::new()),
    }
}

fn output(output: &Json, problem: &Problem) -> Figure {
    match problem.signature().is_streams() {
        true => Figure::lines(output.value().text(), None),
        false => Figure::of(&output.value(), Some(&problem.signature().output)),
    }
}

fn input(input: Option<&Json>, problem: &Problem) -> Value {
    let named = input.map(Json::named).unwrap_or_default();
    if let ([(_, stdin)], true) = (&named[..], problem.signature().is_streams()) {
        let inputs = [json!({ "name": "Input", "figure": Figure::lines(stdin.text(), None) })];
        return json!({ "inputs": inputs, "text": Some(stdin.text()).filter(|text| text.len() <= MAX_EDITABLE_BYTES) });
    }
    let types = problem.signature().types().map(Some).chain(std::iter::repeat(None));
    let inputs: Vec<_> = named
        .iter()
        .zip(types)
        .map(|((name, value), ty)| json!({ "name": name, "figure": Figure::of(value, ty) }))
        .collect();
    json!({ "inputs": inputs, "text": Some(arguments_text(&named)).filter(|text| text.len() <= MAX_EDITABLE_BYTES) })
}

pub fn example(example: &Example, problem: &Problem, explanation: Option<String>) -> Value {
    let mut view = input(Some(&example.input), problem);
    view["output"] = json!(example.output.as_ref().map(|answer| output(answer, problem)));
    view["explanation"] = json!(explanation);
    view
}

pub fn attempt(attempt: &Attempt) -> Value {
    let score = if attempt.examples_only { "examples".into() } else { render::score(attempt.score, attempt.max_score) };
    json!({ "id": attempt.id, "at": attempt.at, "verdict": attempt.verdict, "label": attempt.verdict.label(), "score": score })
}
