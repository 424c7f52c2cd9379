//! `gauntlet init`

use std::path::PathBuf;

use super::{Context, Exit};
use crate::model::names;
use crate::render::style;
use crate::workspace::{self, Written};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write it. A workspace gains the problems that it lacks, and keeps all that it has
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    if let Some(root) = workspace::around_work(&arguments.folder) {
        anyhow::bail!(
            "this folder lies among the problems or submissions of a workspace. To update that one, run `{} init {}`",
            context.program(),
            context.path_word(&root)
        );
    }
    let written = workspace::init(&arguments.folder)?;
    context.output(&written, |style| {
        let folder = style::line(&arguments.folder.to_string_lossy());
        let (place, enter) = match folder.as_str() {
            "." => ("here".to_owned(), String::new()),
            _ => (format!("in {folder}"), format!("  cd {}\n", style::shell_word(&folder))),
        };
        if !written.is_new {
            return style.wrap("", &update(&written, &place));
        }
        format!(
            "Made a workspace with {} {place}. Next:\n{enter}  gauntlet next     a problem to begin with\n  \
             gauntlet list     all of the problems\n  gauntlet grade    Test Results for the sample submissions\n",
            names::count(written.added.len(), "problem")
        )
    })?;
    Ok(Exit::Done)
}

fn update(Written { added, differing, .. }: &Written, place: &str) -> String {
    let mut text = match added.len() {
        0 => format!("The workspace {place} has every bundled problem."),
        count => format!("Added {} {place}: {}.", names::count(count, "problem"), added.join(", ")),
    };
    if !differing.is_empty() {
        text += &format!(
            "\n\nKept your version of {}. To take a bundled version, move yours out of problems/ and run this again.",
            differing.join(", ")
        );
    }
    text
}
