//! Workers against a local run, and how many jobs the queue alone carries.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::classroom;
use crate::measure::{self, Run, Trial};
use crate::table::{Figure, Table, Target};
use crate::workspace::{self, TEST_COUNT, Workspace};

const REPEATS: usize = 3;
const CLASS_SIZE: usize = 20;
const CACHED_JOBS: usize = 300;

pub fn run(table: &mut Table) -> Result<()> {
    let is_installed = |name: &&str| measure::run(measure::command(name).arg("--version"), 0).is_ok();
    let Some(server) = ["nats-server", "/usr/sbin/nats-server"].into_iter().find(is_installed) else {
        table.note("`queue` is left out: nats-server is not installed.".into());
        return Ok(());
    };
    let workspace = Workspace::prepared()?;
    against_a_local_run(table, server, &workspace)?;
    the_queue_alone(table, server, &workspace)
}

fn against_a_local_run(table: &mut Table, server: &str, workspace: &Workspace) -> Result<()> {
    let grade = |serial: usize, flags: [&str; 2]| {
        let mut students = classroom::all_right(CLASS_SIZE);
        students.iter_mut().for_each(|student| student.source = classroom::edited(&student.source, serial));
        workspace.enrol(&students)?;
        let run = measure::run(workspace.gauntlet(&["grade", "class", "--format", "json"]).args(flags), 0)?;
        workspace::check_verdicts(&run.json()?, &students)?;
        Ok(run.seconds)
    };
    let mut trials: [Trial; 2] = [
        Box::new(|serial| grade(serial, ["--jobs", "2"])),
        Box::new(|serial| {
            let cluster = Cluster::start(server, workspace, "1")?;
            grade(serial, ["--queue", &cluster.url])
        }),
    ];
    let [local, queued] = measure::interleave(REPEATS, &mut trials)?[..] else { unreachable!() };
    table.share(&format!("Class of {CLASS_SIZE} on two workers"), queued, ("`--jobs 2`", local), None);
    table.absolute("Their throughput, % of local", Figure::Count(100.0 * local / queued), Some(Target::AtLeast(85.0)));
    Ok(())
}

fn the_queue_alone(table: &mut Table, server: &str, workspace: &Workspace) -> Result<()> {
    let head = "title = 'Same'\nstatement = 'Return it.'\nsignature = 'fn same(n: i32) -> i32'\n";
    let test = |n| format!("[[{}]]\ninput = {{ n = {n} }}\noutput = {n}\n", if n == 0 { "examples" } else { "tests" });
    workspace
        .write("problems/same/problem.toml", &format!("{head}{}", (0..TEST_COUNT).map(test).collect::<String>()))?;
    for number in 0..CACHED_JOBS {
        workspace.write(&format!("crowd/student{number}/same.rs"), "fn same(n: i32) -> i32 { n }\n")?;
    }
    let grade = |flags: &[&str]| -> Result<Run> {
        let run = measure::run(workspace.gauntlet(&["grade", "crowd", "--format", "json"]).args(flags), 0)?;
        let report = run.json()?;
        let accepted =
            report["results"].as_array().into_iter().flatten().filter(|result| result["verdict"] == "accepted");
        ensure!(accepted.count() == CACHED_JOBS, "not every file was accepted");
        Ok(run)
    };
    // Fills the cache from which the workers answer.
    grade(&[])?;
    let trial: Trial = Box::new(|_| {
        let cluster = Cluster::start(server, workspace, "4")?;
        Ok(grade(&["--queue", &cluster.url])?.seconds)
    });
    let seconds = measure::interleave(REPEATS, &mut [trial])?[0];
    table.absolute("Jobs a second, the queue alone", Figure::Count(CACHED_JOBS as f64 / seconds), None);
    Ok(())
}

/// An empty server and two workers, which share the workspace's cache.
struct Cluster {
    url: String,
    processes: Vec<Child>,
    folder: TempDir,
}

impl Cluster {
    fn start(server: &str, workspace: &Workspace, jobs_each: &str) -> Result<Self> {
        let mut cluster = Self { url: String::new(), processes: Vec::new(), folder: tempfile::tempdir()? };
        let mut command = measure::command(server);
        command.args(["-js", "-a", "127.0.0.1", "-p", "-1", "-sd"]).arg(cluster.folder.path());
        let log = cluster.launch(&mut command, "Server is ready")?;
        let (_, address) = log.lines().find_map(|line| line.split_once("connections on ")).context("no address")?;
        cluster.url = format!("nats://{address}");
        for _ in 0..2 {
            let mut worker = workspace.gauntlet(&["worker", "--jobs", jobs_each, "--queue", &cluster.url]);
            cluster.launch(&mut worker, "ready at")?;
        }
        Ok(cluster)
    }

    fn launch(&mut self, command: &mut Command, ready: &str) -> Result<String> {
        let log = self.folder.path().join(format!("{}.log", self.processes.len()));
        self.processes.push(command.stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?);
        wait_for(&log, ready)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            let _may_have_ended = process.kill().and_then(|()| process.wait());
        }
    }
}

fn wait_for(log: &Path, phrase: &str) -> Result<String> {
    let started = Instant::now();
    loop {
        let text = fs::read_to_string(log)?;
        if text.contains(phrase) {
            return Ok(text);
        }
        ensure!(started.elapsed() < Duration::from_secs(30), "expected `{phrase}` in:\n{text}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
