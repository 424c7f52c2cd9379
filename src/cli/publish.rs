//! `gauntlet publish`

use std::path::PathBuf;

use serde_json::json;

use super::authoring::chosen;
use super::context::Context;
use super::exit::Exit;
use crate::authoring::publish::{Tests, is_draft, publish};
use crate::authoring::verify::verify;
use crate::class::assignment::Assignment;
use crate::model::names;
use crate::render::style;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the students' workspace
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The problems to publish [default: all but drafts]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Add practice tests, which give a practice score, a failing input and a diagnosis
    #[arg(long)]
    practice: bool,
    /// Publish only this assignment's problems
    #[arg(long, value_name = "FILE", conflicts_with = "problems")]
    assignment: Option<PathBuf>,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let mut named = arguments.problems.clone();
    if let Some(path) = &arguments.assignment {
        let Some(listed) = Assignment::read(path, workspace.catalog())?.problems else {
            anyhow::bail!("{} lists no `problems`. Add them, or name them here", path.display());
        };
        named.extend(listed.into_iter().map(|(slug, _)| slug));
    }
    let is_left_out = |entry: &&_| named.is_empty() && is_draft(entry, workspace.languages());
    let (drafts, entries): (Vec<_>, Vec<_>) = chosen(&workspace, &named)?.into_iter().partition(is_left_out);
    anyhow::ensure!(!entries.is_empty(), "every problem is a draft. Name one to publish it all the same");
    let problems = entries.iter().map(|entry| Ok((*entry, entry.problem()?))).collect::<anyhow::Result<Vec<_>>>()?;

    let grader = context.own_grader()?;
    let tests = if arguments.practice { Tests::Practice } else { Tests::Examples };
    let spinner = context.console.waiting("Publishing".into());
    let mut warnings = publish(&grader, &problems, tests, &arguments.folder)?;
    for entry in &entries {
        let slug = entry.slug();
        spinner.set_message(format!("Verifying {}", style::line(slug)));
        if !verify(&grader, entry).is_ok_and(|verification| verification.faults.is_empty()) {
            warnings.push(format!("{slug} was published, but it does not pass `gauntlet verify {slug}`"));
        }
    }
    drop(spinner);
    warnings.iter().for_each(|warning| context.console.warn(warning));

    let [slugs, drafts] = [entries, drafts].map(|entries| Vec::from_iter(entries.iter().map(|entry| entry.slug())));
    context.output(&json!({ "problems": slugs, "drafts": drafts, "warnings": warnings }), |style| {
        let (count, folder) = (names::count(slugs.len(), "problem"), arguments.folder.display());
        let mut text = format!("Published {count} to {folder}: ");
        text += match tests {
            Tests::Examples => "statements, examples and hints, with no reference, hidden test, seed, mistake or editorial.",
            Tests::Practice => "statements, examples, hints and any practice tests, with no reference, hidden test, seed, mistake's code or editorial.",
        };
        if !drafts.is_empty() {
            text += &format!(" Left out as drafts: {}.", drafts.join(", "));
        }
        style.wrap("", &style::line(&text))
    })?;
    Ok(Exit::Done)
}
