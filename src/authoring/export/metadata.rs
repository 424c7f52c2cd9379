//! `problem.yaml`

use serde_json::json;

use super::package::Package;
use super::scoring::Scoring;
use crate::problem::{OWNED_BY, Problem, StreamsTask};

const LICENSES: [&str; 7] = ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];

pub fn add(package: &mut Package, problem: &Problem, task: &StreamsTask, scoring: &Scoring) {
    let mut kinds = vec![if scoring.is_pass_fail() { "pass-fail" } else { "scoring" }];
    kinds.extend(task.protocol.is_interactive.then_some("interactive"));
    let mut limits = json!({
        "time_limit": problem.limits.time_ms as f64 / 1000.0,
        // A solution need only keep within the limit.
        "time_multipliers": { "ac_to_time_limit": 1 },
        "memory": problem.limits.memory_mib,
        "output": problem.limits.output_mib,
        "compilation_time": problem.limits.compile_ms.div_ceil(1000),
    });
    if task.protocol.max_passes > 1 {
        kinds.push("multi-pass");
        limits["validation_passes"] = task.protocol.max_passes.into();
    }
    let languages: Vec<_> = problem.languages.iter().map(|name| language_code(name)).collect();
    let (license, owner) = license(package, problem);
    package.add_yaml(
        "problem.yaml",
        &[
            ("problem_format_version", json!("2023-07-draft")),
            ("type", json!(kinds)),
            ("name", json!(problem.title)),
            ("uuid", json!(uuid(problem))),
            ("source", json!(problem.source)),
            ("license", json!(license)),
            ("rights_owner", json!(owner)),
            ("keywords", json!(Some(&problem.tags).filter(|tags| !tags.is_empty()))),
            ("languages", json!(Some(languages).filter(|languages| !languages.is_empty()))),
            ("limits", limits),
        ],
    );
    let keys = [
        ("points", scoring.is_pass_fail() && problem.points != 100),
        ("summary", problem.summary.is_some()),
        ("difficulty", problem.difficulty.is_some()),
        ("minutes", problem.minutes.is_some()),
        ("hints", !problem.hints.is_empty()),
        ("rules", !problem.rules.is_empty()),
        ("message", problem.mistakes.iter().any(|mistake| mistake.message.is_some())),
    ];
    let lost: Vec<_> = keys.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key).collect();
    if !lost.is_empty() {
        package.leave_out(format!("{}: the format has no such key", crate::model::names::quoted(&lost)));
    }
    if problem.title.contains(['&', '_', '#', '%', '^']) {
        package.leave_out("a title that problemtools can typeset: it takes & _ # % and ^ for LaTeX; change `name`");
    }
    if problem.limits.time_factors {
        package.leave_out("extra time for slower languages: a package has one limit");
    }
}

pub fn language_code(name: &str) -> &str {
    if name == "python" { "python3" } else { name }
}

fn license<'a>(package: &mut Package, problem: &'a Problem) -> (Option<&'static str>, Option<&'a str>) {
    let Some(written) = problem.license.as_deref() else { return (None, None) };
    let (name, owner) = written.split_once(OWNED_BY).map_or((written, None), |(name, owner)| (name, Some(owner)));
    let has_owner = owner.is_some() || problem.source.is_some();
    match LICENSES.into_iter().find(|known| known.eq_ignore_ascii_case(name)) {
        Some(known @ "public domain") => return (Some(known), None),
        Some(known) if has_owner || known == "unknown" => return (Some(known), owner),
        Some(_) => package.leave_out(format!("the licence `{written}`: it needs an owner; add `source`")),
        None => package.leave_out(format!("the licence `{written}`: the format knows {}", LICENSES[1..].join(", "))),
    }
    (None, owner)
}

/// The same on every export, so that a judge sees a new version and not a new problem.
fn uuid(problem: &Problem) -> String {
    let hex = blake3::hash(json!([problem.slug, problem.title, problem.source]).to_string().as_bytes()).to_hex();
    // The two eights mark a UUID that its maker derives as it likes.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
