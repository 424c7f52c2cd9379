//! The student's loop: from a saved file to Test Results.

use anyhow::{Result, ensure};

use crate::classroom::{self, edited_reference, whole_program};
use crate::measure::{self, Trial};
use crate::peers::{Export, Peer};
use crate::table::Figure::{Mebibytes, Seconds};
use crate::table::Table;
use crate::table::Target::AtMost;
use crate::workspace::{self, SOLUTION, Workspace};

const REPEATS: usize = 9;
const SWEEP: &str = "sweep = true";
const FEW_TESTS: usize = 10;
const MANY_TESTS: usize = 1000;

pub fn run(table: &mut Table) -> Result<()> {
    side_by_side(table)?;
    cost_of_the_sweep(table)?;
    overhead_per_test(table)?;
    peak_memory(table)
}

fn side_by_side(table: &mut Table) -> Result<()> {
    let workspace = &Workspace::prepared()?;
    let export = &Export::new(workspace)?;
    let program = |serial| whole_program(&edited_reference(serial));
    let mut trials: Vec<Trial> = vec![
        Box::new(|serial| workspace.edit_and_test(serial)),
        Box::new(|_| Ok(workspace.test()?.seconds)),
        Box::new(|serial| export.compile_only(&program(serial))),
    ];
    // Threads can cost a peer more than they save on one program, so each runs both ways.
    let mut job_counts = vec![1, measure::cores()];
    job_counts.dedup();
    let peer = Peer::OnlineJudgeTools;
    if peer.find(table).is_some() {
        for jobs in job_counts {
            trials.push(Box::new(move |serial| export.online_judge_tools(&[program(serial)], jobs)));
        }
    }
    let medians = measure::interleave(REPEATS, &mut trials)?;
    let [edited, unchanged, bare, ref peers @ ..] = medians[..] else { unreachable!() };

    let bare = ("`rustc -O`", bare);
    table.share("Edit to verdict", edited, bare, Some(0.35));
    table.speedup("Edit to verdict", edited, (peer.name(), peers), 8.0);
    table.share("Unchanged file", unchanged, bare, Some(0.1));
    Ok(())
}

fn cost_of_the_sweep(table: &mut Table) -> Result<()> {
    let workspaces = [Workspace::prepared()?, Workspace::prepared()?];
    let manifest = "problems/dungeon-game/problem.toml";
    let swept = std::fs::read_to_string(workspaces[1].path(manifest))?;
    ensure!(swept.contains(SWEEP), "dungeon-game has no sweep");
    workspaces[1].write(manifest, &swept.replace(SWEEP, ""))?;
    workspaces[1].test()?;
    let mut trials =
        workspaces.each_ref().map(|workspace| -> Trial { Box::new(|serial| workspace.edit_and_test(serial)) });
    // A small difference needs more runs to stand out from the compiler's noise.
    let medians = measure::interleave(5 * REPEATS, &mut trials)?;
    table.absolute("The sweep", Seconds(medians[0] - medians[1]), Some(AtMost(0.015)));
    Ok(())
}

fn overhead_per_test(table: &mut Table) -> Result<()> {
    let workspace = &Workspace::cold()?;
    let mut trials: Vec<Trial> = Vec::new();
    for (slug, count) in [("few", FEW_TESTS), ("many", MANY_TESTS)] {
        workspace.write(&format!("problems/{slug}/problem.toml"), &echo_problem(count))?;
        let trial = move |serial| {
            let file = format!("submissions/student/{slug}.rs");
            workspace.write(&file, &classroom::edited("impl Solution { pub fn echo(x: i32) -> i32 { x } }", serial))?;
            // One job, so that more cores cannot hide the cost.
            let arguments = ["test", &file, "--problem", slug, "--jobs", "1", "--format", "json"];
            let run = measure::run(&mut workspace.gauntlet(&arguments), 0)?;
            let passed = &run.json()?["results"][0]["passed"];
            ensure!(*passed == count, "{passed} of {count} trivial tests passed");
            Ok(run.seconds)
        };
        // This fills the cache.
        trial(0)?;
        trials.push(Box::new(trial));
    }
    let medians = measure::interleave(REPEATS, &mut trials)?;
    let per_test = (medians[1] - medians[0]) / (MANY_TESTS - FEW_TESTS) as f64;
    table.absolute("Overhead per test", Seconds(per_test), Some(AtMost(0.0005)));
    Ok(())
}

fn echo_problem(test_count: usize) -> String {
    let case = |x| format!("[[{}]]\ninput = {{ x = {x} }}\noutput = {x}\n", if x == 0 { "examples" } else { "tests" });
    let cases: String = (0..test_count).map(case).collect();
    format!("title = 'Echo'\nsignature = 'fn echo(x: i32) -> i32'\nstatement = 'Return `x`.'\n{cases}")
}

/// Apart from the timed runs, because watching a short run takes a share of a core.
fn peak_memory(table: &mut Table) -> Result<()> {
    let workspace = Workspace::cold()?;
    workspace.edit(0)?;
    let (run, peak) = measure::run_watching_memory(&mut workspace.gauntlet(&["test", SOLUTION]), 0)?;
    workspace::accepted(run)?;
    table.absolute("Peak memory, first run", Mebibytes(peak), Some(AtMost(50.0)));
    Ok(())
}
