//! The search for failing inputs: its rate, what it adds to a wrong answer, and `harden`.

use anyhow::{Context, Result, ensure};

use crate::classroom::{self, LOWEST_PREFIX};
use crate::measure::{self, Trial};
use crate::table::Figure::{Count, Seconds};
use crate::table::Table;
use crate::table::Target::{AtLeast, AtMost};
use crate::workspace::{self, GAUNTLET, SOLUTION, Workspace};

const REPEATS: usize = 3;

pub fn run(table: &mut Table) -> Result<()> {
    let workspace = Workspace::prepared()?;
    // This builds the known mistakes.
    seconds_of_advice(&workspace, 0)?;
    let mut trials: Vec<Trial> = vec![
        Box::new(|serial| cases_per_second(&workspace, serial)),
        Box::new(|serial| seconds_of_advice(&workspace, serial)),
        Box::new(|_| counterexample_cells(&workspace)),
        Box::new(|_| seconds_to_harden()),
    ];
    let [rate, advice, cells, harden] = measure::interleave(REPEATS, &mut trials)?[..] else { unreachable!() };
    table.absolute("Cases searched a second", Count(rate), Some(AtLeast(20_000.0)));
    table.absolute("Wrong answer explained", Seconds(advice), Some(AtMost(1.0)));
    table.absolute("Cells in its input", Count(cells), Some(AtMost(12.0)));
    table.absolute("`harden`", Seconds(harden), Some(AtMost(20.0)));
    Ok(())
}

fn cases_per_second(workspace: &Workspace, serial: usize) -> Result<f64> {
    workspace.edit(serial)?;
    // `--jobs 1` alone would let the grader, the reference and the solution overlap on several cores.
    let core = measure::status_number("self", "Cpus_allowed_list:").context("cannot tell which cores are allowed")?;
    let arguments = ["--cpu-list", &core.to_string(), GAUNTLET, "test", SOLUTION, "--stress"];
    let run = workspace::accepted(measure::run(&mut workspace.command("taskset", &arguments), 0)?)?;
    let tried = run.stdout.split_once("no failure in ").and_then(|(_, rest)| rest.split_whitespace().next());
    let tried: f64 = tried.context("the stress test gave no count")?.replace(',', "").parse()?;
    // The verdict is printed before the search begins.
    Ok(tried / (run.seconds - run.seconds_to_first_output))
}

/// From the verdict to the end of the run: search, shrinking and diagnosis.
pub fn seconds_of_advice(workspace: &Workspace, serial: usize) -> Result<f64> {
    workspace.write(SOLUTION, &classroom::edited(LOWEST_PREFIX, serial))?;
    let run = measure::run(&mut workspace.gauntlet(&["test", SOLUTION]), 1)?;
    let run = run.showing("Smallest failing input found (wrong answer)")?;
    Ok(run.seconds - run.seconds_to_first_output)
}

/// Of the wrong solution that was saved last.
fn counterexample_cells(workspace: &Workspace) -> Result<f64> {
    let report = measure::run(&mut workspace.gauntlet(&["test", SOLUTION, "--format", "json"]), 1)?.json()?;
    let found = &report["results"][0]["counterexample"];
    ensure!(found["expected"] != found["actual"], "no failing input was found");
    let grid: Vec<Vec<i32>> = serde_json::from_value(found["input"]["dungeon"].clone())?;
    Ok(grid.iter().flatten().count() as f64)
}

fn seconds_to_harden() -> Result<f64> {
    let workspace = Workspace::prepared()?;
    let run = measure::run(&mut workspace.gauntlet(&["harden", "dungeon-game", "--format", "json"]), 0)?;
    let report = run.json()?;
    let suspects = report["suspects"].as_array().context("the report has no suspects")?;
    let caught = |origin: &'static str| {
        suspects.iter().filter(move |suspect| suspect["origin"] == origin).map(|suspect| suspect["fate"] == "caught")
    };
    ensure!(caught("mistake").all(|is_caught| is_caught), "a known mistake survived");
    ensure!(caught("mutant").any(|is_caught| is_caught), "no mutant was caught");
    Ok(run.seconds)
}
