//! A large class with its share of failures: does the time grow linearly, and the memory stay small?

use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::classroom::{self, LOWEST_PREFIX};
use crate::measure;
use crate::table::Figure::{Mebibytes, Seconds};
use crate::table::Table;
use crate::table::Target::AtMost;
use crate::workspace::{self, SOLUTION, Workspace};

/// How much dearer a submission may be in the larger class, for growth to count as linear.
const LINEAR: f64 = 1.1;

pub fn run(table: &mut Table) -> Result<()> {
    let sizes = sizes()?;
    let (mut times, mut peaks) = ([vec![], vec![]], [0.0_f64; 2]);
    for _ in 0..measure::repeats(1)? {
        for (index, size) in sizes.into_iter().enumerate() {
            let (seconds, peak) = grade(size)?;
            times[index].push(seconds);
            peaks[index] = peaks[index].max(peak);
        }
    }
    let times = times.map(measure::median);
    for ((size, seconds), peak) in sizes.into_iter().zip(times).zip(peaks) {
        table.absolute(&format!("Class of {size}"), Seconds(seconds), None);
        table.absolute("Its peak memory", Mebibytes(peak), Some(AtMost(200.0)));
    }
    let [small, large] = sizes;
    table.share(
        &format!("Time per submission, of {large}"),
        times[1] / large as f64,
        (&format!("of {small}"), times[0] / small as f64),
        Some(LINEAR),
    );
    Ok(())
}

fn sizes() -> Result<[usize; 2]> {
    let Ok(text) = env::var("BENCH_SIZES") else { return Ok([200, 2000]) };
    let size = |text: &str| text.trim().parse().ok().filter(|&size| size > 0);
    let sizes = text.split_once(',').and_then(|(small, large)| Some([size(small)?, size(large)?]));
    sizes.context("BENCH_SIZES must be two class sizes, such as 50,100")
}

/// Seconds, and peak MiB.
fn grade(size: usize) -> Result<(f64, f64)> {
    let (workspace, students) = (Workspace::prepared()?, classroom::mixed(size));
    // Building the known mistakes is paid once. On the clock it would slow the small class and flatter the large.
    workspace.write(SOLUTION, LOWEST_PREFIX)?;
    measure::run(&mut workspace.gauntlet(&["grade", SOLUTION]), 0)?;
    workspace.enrol(&students)?;

    let (run, peak) = measure::run_watching_memory(&mut workspace.gauntlet(&["grade", "class", "--out", "out"]), 0)?;
    workspace::check_verdicts(&serde_json::from_slice(&fs::read(workspace.path("out/results.json"))?)?, &students)?;
    let pages = fs::read_dir(workspace.path("out/feedback"))?.count();
    ensure!(pages == size, "{pages} feedback pages for {size} students");
    Ok((run.seconds, peak))
}
