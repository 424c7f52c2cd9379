//! Runs commands, and takes their time and memory.

use std::ffi::OsStr;
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// A command that ended with the exit code that was expected of it.
pub struct Run {
    pub seconds: f64,
    pub seconds_to_first_output: f64,
    pub stdout: String,
}

/// One timed and checked run. Its argument differs on every call, for making an edit that no cache has seen.
pub type Trial<'a> = Box<dyn FnMut(usize) -> Result<f64> + 'a>;

impl Run {
    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.stdout).with_context(|| format!("expected JSON, got:\n{:.2000}", self.stdout))
    }

    pub fn showing(self, text: &str) -> Result<Self> {
        ensure!(self.stdout.contains(text), "expected `{text}` in:\n{:.4000}", self.stdout);
        Ok(self)
    }
}

pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    // Cargo's library path would add failed look-ups to the start of every process.
    command.env_remove("LD_LIBRARY_PATH").env("NO_COLOR", "1").stdin(Stdio::null());
    command
}

pub fn run(command: &mut Command, exit_code: i32) -> Result<Run> {
    let started = Instant::now();
    let child = spawn(command)?;
    finish(command, child, started, exit_code)
}

/// Also gives the peak resident MiB of the process itself. `getrusage` would count its children, rustc among them.
pub fn run_watching_memory(command: &mut Command, exit_code: i32) -> Result<(Run, f64)> {
    let started = Instant::now();
    let child = spawn(command)?;
    let process = child.id().to_string();
    let watcher = thread::spawn(move || {
        let mut peak_kib = None;
        while let Some(kib) = status_number(&process, "VmHWM:") {
            peak_kib = Some(kib);
            // Seldom enough on a long run to leave its time alone.
            thread::sleep((started.elapsed() / 500).min(Duration::from_millis(5)));
        }
        peak_kib
    });
    let run = finish(command, child, started, exit_code)?;
    let peak_kib = watcher.join().ok().flatten().context("cannot read the peak memory from /proc")?;
    Ok((run, peak_kib as f64 / 1024.0))
}

fn spawn(command: &mut Command) -> Result<Child> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().with_context(|| format!("cannot start {command:?}"))
}

fn finish(command: &Command, mut child: Child, started: Instant, exit_code: i32) -> Result<Run> {
    let (mut stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipes to read")?;
    let errors = thread::spawn(|| std::io::read_to_string(stderr).unwrap_or_default());
    let mut bytes = Vec::new();
    stdout.by_ref().take(1).read_to_end(&mut bytes)?;
    let seconds_to_first_output = started.elapsed().as_secs_f64();
    stdout.read_to_end(&mut bytes)?;
    let status = child.wait()?;
    let seconds = started.elapsed().as_secs_f64();
    let (stdout, stderr) = (String::from_utf8_lossy(&bytes).into_owned(), errors.join().unwrap_or_default());
    ensure!(status.code() == Some(exit_code), "{command:?} ended with {status}:\n{stdout:.4000}\n{stderr:.4000}");
    Ok(Run { seconds, seconds_to_first_output, stdout })
}

/// The first number of a field in a process's status file.
pub fn status_number(process: &str, field: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    value.trim().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The median of each trial. They take turns, so that a change in the machine's load falls on all alike.
pub fn interleave(usual_repeats: usize, trials: &mut [Trial]) -> Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); trials.len()];
    let mut serial = 0;
    for _ in 0..repeats(usual_repeats)? {
        for (trial, samples) in trials.iter_mut().zip(&mut samples) {
            serial += 1;
            samples.push(trial(serial)?);
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

pub fn repeats(usual: usize) -> Result<usize> {
    let Ok(text) = env::var("BENCH_REPEATS") else { return Ok(usual) };
    text.parse().ok().filter(|&count| count > 0).context("BENCH_REPEATS must be a positive number")
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub fn machine() -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo").context("the benchmark needs Linux")?;
    let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let load = fs::read_to_string("/proc/loadavg")?;
    Ok(format!(
        "{} cores of {}, Linux {}, {}. Load at the start: {}.",
        cores(),
        model.map_or(env::consts::ARCH, |(_, name)| name),
        kernel.trim(),
        run(command("rustc").arg("--version"), 0)?.stdout.trim(),
        load.split(' ').next().unwrap_or_default()
    ))
}
