//! `gauntlet grade`

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::context::Trust;
use super::{Context, Exit};
use crate::judge::{Judge, Options, parallel};
use crate::model::report::Report;
use crate::model::verdict::Verdict;
use crate::render::scoreboard;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders with a folder per author [default: submissions/]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Grade every file against this problem
    #[arg(long)]
    problem: Option<String>,
    /// Include the input, answers and prints of hidden tests in the JSON
    #[arg(long)]
    reveal: bool,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let forced = arguments.problem.as_deref().map(|name| workspace.catalog().find(name)).transpose()?;
    let mut found = if arguments.paths.is_empty() { workspace.submissions() } else { Default::default() };
    for path in &arguments.paths {
        let more = workspace.find(path, &context.student(&workspace)?.name)?;
        found.candidates.extend(more.candidates);
        found.unmatched.extend(more.unmatched);
    }
    let mut seen = BTreeSet::new();
    found.candidates.retain(|candidate| seen.insert(candidate.file.clone()));

    let judge = Judge::new(context.settings(Trust::OthersCode, 1)?);
    let options = Options { reveal: arguments.reveal, examples_only: false };
    let bar = context.console.progress("Grading", found.candidates.len());
    let graded = parallel::map(context.jobs(), &found.candidates, |candidate| {
        let graded = workspace.assign(candidate, forced).map(|assignment| assignment.judge_to_the_end(&judge, options));
        bar.inc(1);
        graded
    });
    drop(bar);
    let mut report = Report::new(Vec::new(), found.unmatched);
    graded.into_iter().for_each(|graded| {
        graded.map_or_else(|file| report.unmatched.push(file), |result| report.results.push(result))
    });

    let style = context.console.style();
    if context.is_json() {
        context.console.json(&report)?;
    } else if report.results.is_empty() {
        context.console.print("There is nothing to grade. Save solutions as submissions/<author>/<problem>.rs\n")?;
    } else {
        context.console.print(&format!(
            "{}\n{}",
            scoreboard::results(style, &report),
            scoreboard::totals(style, &report)
        ))?;
    }
    if !context.is_json() && !report.unmatched.is_empty() {
        context.console.print(&format!("\n{}", scoreboard::unmatched(style, &report.unmatched)))?;
    }
    let faults = report
        .results
        .iter()
        .filter(|result| result.verdict == Verdict::JudgeError)
        .filter_map(|result| result.message.clone());
    let faults: BTreeSet<_> = faults.collect();
    let broken = workspace.catalog().entries().iter().filter_map(|entry| Some(entry.problem().err()?.to_string()));
    faults.iter().cloned().chain(broken).collect::<BTreeSet<_>>().iter().for_each(|fault| context.console.error(fault));
    Ok(if faults.is_empty() { Exit::Done } else { Exit::Broken })
}
