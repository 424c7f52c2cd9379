//! `gauntlet list` and `gauntlet show`

use std::sync::Arc;

use super::{Context, Exit};
use crate::problem::Problem;
use crate::render::problem_page::{Card, Page};
use crate::render::style;
use crate::render::table::{Column, table};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct ListArguments {}

#[derive(clap::Args)]
pub struct ShowArguments {
    /// The problem's name, or the start of it
    problem: String,
}

/// The problems that load. The others are reported, and the second value says whether there were any.
pub fn sound_problems(context: &Context, workspace: &Workspace) -> (Vec<Arc<Problem>>, bool) {
    let entries = workspace.catalog().entries();
    let loaded = entries
        .iter()
        .filter_map(|entry| entry.problem().map_err(|error| context.console.error(&format!("{error}\n"))).ok());
    let sound: Vec<_> = loaded.collect();
    let some_are_broken = sound.len() < entries.len();
    (sound, some_are_broken)
}

pub fn list(context: &Context, _arguments: &ListArguments) -> anyhow::Result<Exit> {
    const COLUMNS: [Column; 6] = [
        Column::text("Problem"),
        Column::text("Title").expendable(2),
        Column::text("Difficulty").expendable(1),
        Column::number("Points"),
        Column::number("Minutes").expendable(3),
        Column::text("Tags").expendable(4),
    ];
    let (problems, some_are_broken) = sound_problems(context, &context.workspace()?);
    let cards: Vec<_> = problems.iter().map(|problem| Card::of(problem)).collect();
    context.output(&serde_json::json!({ "problems": cards }), |style| {
        let row = |card: &Card| {
            let minutes = card.minutes.map(|minutes| minutes.to_string()).unwrap_or_default();
            let cells = [
                card.slug,
                card.title,
                card.difficulty.unwrap_or_default(),
                &card.points.to_string(),
                &minutes,
                &card.tags.join(", "),
            ];
            cells.map(style::line).into()
        };
        table(style, &COLUMNS, &cards.iter().map(row).collect::<Vec<_>>())
    })?;
    Ok(if some_are_broken { Exit::BadInput } else { Exit::Done })
}

pub fn show(context: &Context, arguments: &ShowArguments) -> anyhow::Result<Exit> {
    let problem = context.workspace()?.catalog().find(&arguments.problem)?.problem()?;
    let page = Page::of(&problem, context.own_judge()?.example_outputs(&problem)?);
    context.output(&page, |style| page.render(style))?;
    Ok(Exit::Done)
}
