//! `gauntlet init`

use std::path::PathBuf;

use super::{Context, Exit};
use crate::model::names;
use crate::render::style;
use crate::workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write it; files that are already there are kept
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let written = workspace::init(&arguments.folder)?;
    context.output(&written, |_| {
        let folder = style::line(&arguments.folder.to_string_lossy());
        let kept = if written.kept > 0 { format!(", and kept {} that were there", written.kept) } else { String::new() };
        let (place, enter) = match folder.as_str() {
            "." => ("here".to_owned(), String::new()),
            _ => (format!("to {folder}"), format!("  cd {}\n", style::shell_word(&folder))),
        };
        format!(
            "Wrote {} {place}{kept}. Next:\n{enter}  gauntlet list     the problems\n  gauntlet grade    Test Results for the sample submissions\n",
            names::count(written.created, "file")
        )
    })?;
    Ok(Exit::Done)
}
