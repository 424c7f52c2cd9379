//! The parts of a package that play no part in judging.

use super::statement::Statement;
use crate::import::omissions::Omissions;
use crate::import::package::{Package, is_within};
use crate::model::names::file_name;

/// Whoever reads these lists what stays behind of them.
#[rustfmt::skip]
const READ: [&str; 13] = [
    "problem.yaml", "domjudge-problem.ini", ".timelimit", "statement", "problem_statement", "data", "include", "submissions",
    "output_validator", "output_validators", "input_validator", "input_validators", "input_format_validators",
];

pub fn note(package: &Package, statement: &Statement, left_out: &mut Omissions) {
    let is_read = |path: &&str| READ.contains(path) || statement.origins().any(|origin| is_within(origin, path));
    for path in package.children("").into_iter().filter(|path| !is_read(path)) {
        let reason = match path {
            "attachments" => "hand these files to students yourself",
            "solution" => "put the explanation in `editorial` if students should see it",
            "generators" => "generators are not run",
            "input_visualizer" | "output_visualizer" => "visualizers are not run",
            "answer_validator" | "answer_validators" => "answer validators are not run",
            _ => "it plays no part in judging",
        };
        left_out.add_unless_covered(&package.shown(path), reason);
    }
    // A statement names what it takes in with `\input`.
    let written: String = statement.origins().filter_map(|origin| package.text(origin).ok()).collect();
    let is_taken_in = |path: &str| path.ends_with(".tex") && written.contains(file_name(path).trim_end_matches(".tex"));
    for path in ["statement", "problem_statement"].into_iter().flat_map(|folder| package.under(folder)) {
        if !is_read(&path) && !is_taken_in(path) {
            left_out.add_unless_covered(path, "the statement does not use it");
        }
    }
}

/// The format has judges ignore such files. Elsewhere than among tests and solutions, an odd name does no harm.
pub fn is_misnamed(path: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "/_.-".contains(letter);
    let is_strict = is_within(path, "data") || is_within(path, "submissions");
    path.split('/').any(|name| name.starts_with('-'))
        || is_strict && !path.trim_end_matches("++").chars().all(is_allowed)
}
