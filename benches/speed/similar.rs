//! Look-alike pairs in a large class.

use anyhow::{Context, Result, ensure};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::classroom;
use crate::measure::{self, Trial};
use crate::table::Figure::Seconds;
use crate::table::Table;
use crate::table::Target::AtMost;
use crate::workspace::Workspace;

const REPEATS: usize = 5;
const SIZE: usize = 1000;

pub fn run(table: &mut Table) -> Result<()> {
    let mut students = classroom::mixed(SIZE);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for student in &mut students {
        student.source += &own_function(&mut random);
    }
    // A renamed copy, which a run that did its work must find.
    students[SIZE - 1].source = students[0].source.replace("dungeon", "rooms").replace("total", "sum");
    let copiers = [&students[0].name, &students[SIZE - 1].name];

    let trial: Trial = Box::new(|_| {
        let workspace = Workspace::cold()?;
        workspace.enrol(&students)?;
        let run = measure::run(&mut workspace.gauntlet(&["similar", "class", "--format", "json"]), 0)?;
        let report = run.json()?;
        ensure!(report["files"] == SIZE, "{} of {SIZE} files were compared", report["files"]);
        let closest = report["pairs"][0]["files"].as_array().context("no pair was found")?;
        let is_copy = copiers.iter().all(|name| closest.iter().any(|file| file["author"] == **name));
        ensure!(is_copy, "the copy is not the closest pair");
        Ok(run.seconds)
    });
    let seconds = measure::interleave(REPEATS, &mut [trial])?[0];
    table.absolute(&format!("`similar`, {SIZE} files"), Seconds(seconds), Some(AtMost(5.0)));
    Ok(())
}

/// Code with a structure of its own, since fingerprints see through new names and constants.
fn own_function(random: &mut ChaCha8Rng) -> String {
    let statements: String = (0..10 + random.next_u32() % 20)
        .map(|_| {
            let (first, second) = (expression(random, 2), expression(random, 2));
            match random.next_u32() % 4 {
                0 => format!("    total += {first};\n"),
                1 => format!("    if {first} > total {{\n        total = {second};\n    }}\n"),
                2 => format!("    for step in 0..{first} {{\n        total -= step * {second};\n    }}\n"),
                _ => format!("    while total < {first} {{\n        total += {second};\n    }}\n"),
            }
        })
        .collect();
    format!("\nfn estimate(row: &[i32]) -> i32 {{\n    let mut total = 0_i32;\n{statements}    total\n}}\n")
}

fn expression(random: &mut ChaCha8Rng, depth: usize) -> String {
    let choice = random.next_u32() as usize;
    if depth == 0 {
        return ["total", "row[0]", "1_i32", "(row.len() as i32)", "total.abs()"][choice % 5].into();
    }
    let (left, right) = (expression(random, depth - 1), expression(random, depth - 1));
    match ["+", "-", "*", "/", "%", "min", "max"][choice % 7] {
        method @ ("min" | "max") => format!("{left}.{method}({right})"),
        operator => format!("({left} {operator} {right})"),
    }
}
