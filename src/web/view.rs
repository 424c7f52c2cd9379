//! Results as the page shows them. Every figure is already text, worded as in the terminal.

use serde_json::{Value, json};

use super::figure::Figure;
use crate::model::notation::arguments_text;
use crate::model::report::{Json, SubmissionResult, TestResult};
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
    let output = &problem.signature().output;
    let plain = |json: Option<&Json>| json.map(|json| Figure::of(&json.value(), Some(output)));
    let (answers, notes) = match detail.contrast(Style::new(false, DIFF_WIDTH), Some(problem)) {
        Some(contrast) => (Figure::contrasted(&contrast, problem).map(Some), contrast.notes),
        None => ([plain(detail.expected), plain(detail.actual)], Vec::new()),
    };
    let mut view = input(detail.input, problem);
    view["expected"] = json!(answers[0]);
    view["actual"] = json!(answers[1]);
    view["notes"] = json!(notes);
    view["message"] = json!(detail.message.map(style::block));
    view["printed"] = json!(detail.printed.map(style::block));
    view
}

fn input(input: Option<&Json>, problem: &Problem) -> Value {
    let named = input.map(Json::named).unwrap_or_default();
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
    view["output"] =
        json!(example.output.as_ref().map(|output| Figure::of(&output.value(), Some(&problem.signature().output))));
    view["explanation"] = json!(explanation);
    view
}

pub fn attempt(attempt: &Attempt) -> Value {
    let score = if attempt.examples_only { "examples".into() } else { render::score(attempt.score, attempt.max_score) };
    json!({ "id": attempt.id, "at": attempt.at, "verdict": attempt.verdict, "label": attempt.verdict.label(), "score": score })
}
