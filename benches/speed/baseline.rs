//! This build against an older one, for work that no peer does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::measure::{self, Trial};
use crate::table::{Figure, Table};
use crate::workspace::GAUNTLET;

const VARIABLE: &str = "BENCH_BASELINE";

/// Adds a row for the trial that `trial_of` makes for each build. Without an older one, it has only our time.
pub fn compare(
    table: &mut Table,
    measure: &str,
    repeats: usize,
    at_most: f64,
    trial_of: impl Fn(PathBuf) -> Result<Trial<'static>>,
) -> Result<()> {
    let mut trials = vec![trial_of(GAUNTLET.into())?];
    let Some(named) = std::env::var_os(VARIABLE) else {
        table.note(format!("Left out an older release: {VARIABLE} names no binary."));
        table.absolute(measure, Figure::Seconds(measure::interleave(repeats, &mut trials)?[0]), None);
        return Ok(());
    };
    let older = Path::new(&named).canonicalize().with_context(|| format!("{VARIABLE} names no file"))?;
    let name = older.file_name().unwrap_or_default().display().to_string();
    trials.push(trial_of(older)?);
    let medians = measure::interleave(repeats, &mut trials)?;
    table.share(measure, medians[0], (&name, medians[1]), Some(at_most));
    Ok(())
}
