//! What every command starts from: the shared flags, worked out.

use std::num::NonZeroUsize;

use anyhow::anyhow;
use serde::Serialize;

use super::args::{Format, Shared};
use super::console::{Console, OutputError};
use crate::judge::{Judge, Settings};
use crate::render::style::Style;
use crate::sandbox::{self, Isolation};
use crate::workspace::{self, Workspace};

pub struct Context {
    pub shared: Shared,
    pub console: Console,
}

/// Whose code a command runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    OwnCode,
    OthersCode,
}

impl Context {
    pub fn new(shared: Shared, console: Console) -> anyhow::Result<Self> {
        if let Some(directory) = &shared.directory {
            std::env::set_current_dir(directory)
                .map_err(|error| anyhow!("cannot enter {}: {error}. Check the path after -C", directory.display()))?;
        }
        Ok(Self { shared, console })
    }

    pub fn workspace(&self) -> Result<Workspace, workspace::Error> {
        Workspace::open(".")
    }

    pub fn jobs(&self) -> usize {
        self.shared.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(256)
    }

    pub fn author(&self) -> String {
        let login = || {
            ["USER", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok().filter(|login| !login.is_empty()))
        };
        self.shared.author.clone().or_else(login).unwrap_or_else(|| "me".into())
    }

    /// Says so whenever code will run without the sandbox.
    pub fn settings(&self, trust: Trust, lanes: usize) -> Result<Settings, workspace::Error> {
        let without = match (self.shared.no_sandbox, sandbox::unavailable()) {
            (true, _) => Some("--no-sandbox".to_owned()),
            (false, Some(reason)) if trust == Trust::OthersCode => return Err(workspace::Error::NoSandbox(reason)),
            (false, reason) => reason,
        };
        if let Some(reason) = &without {
            self.console.warn(&format!(
                "running without the sandbox, with limits only ({reason}): the code can reach your files"
            ));
        }
        let isolation = if without.is_some() { Isolation::LimitsOnly } else { Isolation::Full };
        Ok(Settings { isolation, fresh: self.shared.fresh, lanes })
    }

    /// A judge for the user's own code, one file at a time.
    pub fn own_judge(&self) -> Result<Judge, workspace::Error> {
        self.settings(Trust::OwnCode, self.jobs()).map(Judge::new)
    }

    pub fn is_json(&self) -> bool {
        self.shared.format == Format::Json
    }

    /// Prints `data` with `"format": 1` added, or else the text.
    pub fn output(&self, data: &impl Serialize, text: impl FnOnce(Style) -> String) -> Result<(), OutputError> {
        #[derive(Serialize)]
        struct Versioned<T> {
            format: u32,
            #[serde(flatten)]
            data: T,
        }
        if self.is_json() {
            self.console.json(&Versioned { format: 1, data })
        } else {
            self.console.print(&text(self.console.style()))
        }
    }
}
