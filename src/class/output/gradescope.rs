//! Gradescope's `results.json`, for one student.

use serde_json::{Value, json};

use super::feedback;
use crate::class::intake::Handed;
use crate::class::standings::{Class, Status};
use crate::model::verdict::Verdict;

/// `None` after a judge error: Gradescope reports a missing result as its own failure, where any score would stand.
pub fn results(class: &Class, handed: &[Handed]) -> Option<Value> {
    let student = class.students.first();
    if student.is_some_and(|student| student.status == Status::JudgeError) {
        return None;
    }
    let tests = student.iter().flat_map(|student| &student.problems).map(|problem| {
        let output = problem.result.map_or("No file answers this problem.".into(), |index| {
            feedback::text(&class.report.results[index], &handed[index])
        });
        let status = if problem.verdict == Some(Verdict::Accepted) { "passed" } else { "failed" };
        json!({
            "name": problem.problem, "score": problem.score.unwrap_or(0.0), "max_score": problem.max_score,
            "status": status, "output": output, "output_format": "text", "visibility": "visible",
        })
    });
    let ungraded: String =
        class.report.unmatched.iter().map(|file| format!("Not graded: {}: {}\n", file.path, file.reason)).collect();
    let output = if class.report.results.is_empty() {
        format!("No solution was found in this submission.\n{ungraded}")
    } else {
        ungraded
    };
    // The default format would read the text as HTML.
    Some(json!({
        "score": student.and_then(|student| student.score).unwrap_or(0.0), "output": output, "output_format": "text",
        "stdout_visibility": "hidden", "tests": tests.collect::<Vec<_>>(),
    }))
}
