//! One ICPC package, verified by Gauntlet and by problemtools.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::measure::{self, Trial};
use crate::peers::Peer;
use crate::table::{Figure, Table};
use crate::workspace::{Workspace, write};

const REPEATS: usize = 2;
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/packages/pairsum");
const TOOLS: [&str; 5] = ["gcc", "g++", "javac", "java", "python3"];
/// How many tests have each number of prices.
const SIZES: [(usize, u64); 4] = [(10, 10), (10, 1_000), (10, 20_000), (4, 200_000)];
const ACCEPTED: [&str; 5] = ["PairSum.java", "hashed.rs", "seen.py", "sorted.cpp", "table.c"];
/// Each with its verdict as Gauntlet and as problemtools spell it.
const MISTAKES: [(&str, &str, &str); 3] = [
    ("run_time_error/narrow.rs", "runtime_error", "RTE"),
    ("time_limit_exceeded/all_pairs.c", "time_limit", "TLE"),
    ("wrong_answer/same_item.py", "wrong_answer", "WA"),
];

const ALL_PAIRS: &str = r#"#include <stdio.h>
static long long prices[200000];
int main(void) {
    int count;
    long long target;
    if (scanf("%d %lld", &count, &target) != 2) return 1;
    for (int last = 0; last < count && scanf("%lld", &prices[last]) == 1; last++)
        for (int first = 0; first < last; first++)
            if (prices[first] + prices[last] == target) return printf("%d %d\n", first + 1, last + 1) < 0;
    return puts("none") < 0;
}
"#;

pub fn run(table: &mut Table) -> Result<()> {
    if !table.has_tools("the package", &TOOLS) {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let package = &folder.path().join("pairsum");
    write_package(package)?;
    let mut trials: Vec<Trial> =
        vec![Box::new(|_| verify(&imported(package)?.0)), Box::new(|_| Ok(imported(package)?.1))];
    let peer = Peer::Problemtools;
    if let Some(program) = peer.find(table) {
        let settings = folder.path().join("settings");
        write(&settings.join("problemtools/languages.yaml"), &same_toolchains()?)?;
        trials.push(Box::new(move |_| verifyproblem(&program, package, &settings)));
    }
    let medians = measure::interleave(REPEATS, &mut trials)?;
    let [verifying, importing, ref theirs @ ..] = medians[..] else { unreachable!() };
    table.speedup("Package verified", verifying, (peer.name(), theirs), 3.0);
    table.absolute("Package imported", Figure::Seconds(importing), None);
    Ok(())
}

/// The test suite's package, with tests up to its stated bounds and a solution that is too slow for them.
fn write_package(package: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(FIXTURE) {
        let path = entry?.into_path();
        if path.is_file() {
            write(&package.join(path.strip_prefix(FIXTURE)?), &fs::read_to_string(&path)?)?;
        }
    }
    write(&package.join("submissions/time_limit_exceeded/all_pairs.c"), ALL_PAIRS)?;
    let sizes = SIZES.iter().flat_map(|&(tests, size)| std::iter::repeat_n(size, tests));
    for (size, number) in sizes.zip(10u64..) {
        // The target is odd and so is at most the last price, which decides whether there is a pair.
        let mut prices: Vec<_> = (1..=size).map(|index| (index + number) * 2_654_435_761 % 499_999_993 * 2).collect();
        let has_pair = number % 2 == 0;
        let last = prices.len() - 1;
        prices[last] += u64::from(has_pair);
        let target = (prices[last / 2] + prices[last]) | 1;
        let answer = if has_pair { format!("{} {size}\n", last / 2 + 1) } else { "none\n".into() };
        let prices: Vec<_> = prices.iter().map(u64::to_string).collect();
        write(&package.join(format!("data/secret/{number}.in")), &format!("{size} {target}\n{}\n", prices.join(" ")))?;
        write(&package.join(format!("data/secret/{number}.ans")), &answer)?;
    }
    Ok(())
}

/// With a limit given, importing builds nothing, so the cache stays empty.
fn imported(package: &Path) -> Result<(Workspace, f64)> {
    let workspace = Workspace::cold()?;
    let seconds = measure::run(workspace.gauntlet(&["import", "--time-limit", "1"]).arg(package), 0)?.seconds;
    Ok((workspace, seconds))
}

fn verify(workspace: &Workspace) -> Result<f64> {
    let run = measure::run(&mut workspace.gauntlet(&["verify", "pairsum", "--format", "json"]), 0)?;
    let report = run.json()?;
    let mistakes = report["problems"][0]["mistakes"].as_array().context("the report has no mistakes")?;
    for (file, verdict, _) in MISTAKES {
        let result = mistakes.iter().find(|mistake| mistake["file"] == format!("mistakes/{file}"));
        ensure!(result.is_some_and(|result| result["verdict"] == verdict), "{file} did not get {verdict}: {report}");
    }
    let manifest = fs::read_to_string(workspace.path("problems/pairsum/problem.toml"))?;
    ensure!(ACCEPTED.iter().all(|file| manifest.contains(&format!("solutions/{file}"))), "a solution was left out");
    Ok(run.seconds)
}

/// problemtools asks for PyPy and Java 21. This gives it what Gauntlet uses, and spares it the proxies.
fn same_toolchains() -> Result<String> {
    let ask = |program, arguments: &[&str]| measure::run(measure::command(program).args(arguments), 0);
    let python = ask("python3", &["-c", "import sys; print(sys.executable)"])?.stdout;
    let sysroot = ask("rustc", &["--print", "sysroot"])?.stdout;
    let (python, rustc) = (python.trim(), format!("{}/bin/rustc", sysroot.trim()));
    let settings = json!({
        "python3": { "compile": format!("{python} -m py_compile {{files}}"), "run": format!("{python} {{mainfile}}") },
        "java": { "compile": "javac -encoding UTF-8 -d {path} {files}" },
        "rust": { "compile": format!("{rustc} -C opt-level=3 --edition 2021 {{mainfile}} -o {{mainfile}}.out") },
    });
    Ok(settings.to_string())
}

fn verifyproblem(program: &Path, package: &Path, settings: &Path) -> Result<f64> {
    let mut command = measure::command(program);
    command.arg(package).env("XDG_CONFIG_HOME", settings);
    command.args(["--parts", "submissions", "--fixed_timelim", "1", "--threads", &measure::cores().to_string()]);
    let run = measure::run(&mut command, 0)?.showing("tested: 0 errors")?;
    let expected = ACCEPTED.map(|file| (file, "AC")).into_iter().chain(MISTAKES.map(|(file, _, code)| (file, code)));
    for (file, code) in expected {
        let agrees = run.stdout.lines().any(|line| line.contains(file) && line.contains(&format!("OK: {code}")));
        ensure!(agrees, "problemtools did not give {file} {code}:\n{}", run.stdout);
    }
    Ok(run.seconds)
}
