//! What the commands for practice share: the flags that choose among problems, and the student's progress.

use super::Context;
use crate::practice::clock::Sheet;
use crate::practice::curriculum::{Curriculum, Wanted};
use crate::practice::progress::Progress;
use crate::practice::{assessment, summary};
use crate::problem::DIFFICULTIES;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Choice {
    /// Only problems of this track or tag, such as graphs; repeat it to allow several
    #[arg(long, alias = "track", value_name = "NAME")]
    topic: Vec<String>,
    /// Only problems with this tag; repeat it to require several
    #[arg(long)]
    tag: Vec<String>,
    /// Only problems this hard; easy,medium allows both
    #[arg(long, value_parser = DIFFICULTIES, ignore_case = true, value_delimiter = ',')]
    difficulty: Vec<String>,
}

impl Choice {
    pub fn wanted(&self) -> Wanted {
        Wanted { topics: self.topic.clone(), tags: self.tag.clone(), difficulties: self.difficulty.clone() }
    }
}

impl Context {
    /// A history that cannot be read is reported, and counts as empty.
    pub(super) fn progress(&self, workspace: &Workspace) -> anyhow::Result<Progress> {
        let loaded = Progress::load(workspace.root(), &self.student(workspace)?);
        Ok(loaded.map_err(|error| self.console.warn(&error.to_string())).unwrap_or_default())
    }

    /// A practice test in full, after the text `before`. One that is over ends with what to practise.
    pub(super) fn output_sheet(&self, workspace: &Workspace, sheet: &Sheet, before: &str) -> anyhow::Result<()> {
        let lessons = assessment::lessons(workspace, &self.progress(workspace)?, sheet);
        Ok(self.output(&serde_json::json!({ "clock": sheet, "to_practise": lessons }), |style| {
            let lessons = lessons.as_ref().map(|lessons| summary::lessons(style, lessons, &self.program()));
            format!("{before}{}{}", summary::clock(style, sheet, true), lessons.unwrap_or_default())
        })?)
    }

    /// Broken problems and tracks are reported, and left out.
    pub(super) fn curriculum(&self, workspace: &Workspace, progress: &Progress) -> Curriculum {
        let curriculum = Curriculum::load(workspace, progress);
        for (_, error) in &curriculum.broken {
            self.console.error(&format!("{error}\n"));
        }
        if let Some(warning) = &curriculum.warning {
            self.console.warn(warning);
        }
        curriculum
    }
}
