//! `gauntlet export`

use std::path::PathBuf;

use serde_json::json;

use super::authoring::chosen;
use super::context::Context;
use super::exit::Exit;
use crate::authoring::export::{Exported, export};
use crate::authoring::publish::is_draft;
use crate::model::names::count;
use crate::problem::{Entry, Kind};
use crate::render::style::{self, Style};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write the packages, each in a new folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The problems to export [default: all that read stdin, but drafts]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let is_skipped = |entry: &&Entry| {
        let is_other_kind = || entry.problem().is_ok_and(|problem| !matches!(problem.kind, Kind::Streams(_)));
        arguments.problems.is_empty() && (is_draft(entry, workspace.languages()) || is_other_kind())
    };
    let (skipped, entries): (Vec<_>, Vec<_>) =
        chosen(&workspace, &arguments.problems)?.into_iter().partition(is_skipped);
    anyhow::ensure!(!entries.is_empty(), "a package holds a stdin/stdout problem, and there is no finished one here");
    let grader = context.own_grader()?;
    let (mut packages, mut exit) = (Vec::new(), Exit::Done);
    for entry in entries {
        let spinner = context.console.waiting(format!("Exporting {}", style::line(entry.slug())));
        let exported = export(&grader, entry, &arguments.folder).map_err(anyhow::Error::from);
        drop(spinner);
        match exported {
            Ok(exported) => packages.push(exported),
            Err(error) => {
                context.console.error(&error.to_string());
                exit = super::exit::for_error(&error);
            }
        }
    }
    let skipped: Vec<_> = skipped.iter().map(|entry| entry.slug()).collect();
    context.output(&json!({ "packages": packages, "skipped": skipped }), |style| {
        let mut text: String = packages.iter().map(|package| summary(style, package)).collect();
        if !skipped.is_empty() {
            text += &style
                .wrap("", &style::line(&format!("Skipped, as drafts or not stdin/stdout: {}.", skipped.join(", "))));
        }
        text
    })?;
    Ok(exit)
}

fn summary(style: Style, exported: &Exported) -> String {
    let Exported { problem, path, tests, submissions, left_out } = exported;
    let (tests, submissions) = (count(*tests, "test"), count(*submissions, "submission"));
    let headline = format!("Exported {problem} to {}/, with {tests} and {submissions}. Left out:", path.display());
    let omissions = left_out.iter().map(|omission| style.wrap("  - ", &style::line(omission)));
    style.wrap("", &style::line(&headline)) + &omissions.collect::<String>()
}
