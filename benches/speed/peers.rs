//! What Gauntlet is compared with: bare rustc, online-judge-tools and problemtools.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Instant, SystemTime};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use crate::measure;
use crate::table::Table;
use crate::workspace::{SOLUTION, TEST_COUNT, Workspace, write};

#[derive(Clone, Copy)]
pub enum Peer {
    OnlineJudgeTools,
    Problemtools,
}

impl Peer {
    /// Its program. The table notes a peer that is absent.
    pub fn find(self, table: &mut Table) -> Option<PathBuf> {
        let program = self.program();
        if program.is_none() {
            let (name, command) = (self.name(), self.command_name());
            table.note(format!("Left out {name}: `{command}` is neither in BENCH_PEERS nor on the PATH."));
        }
        program
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::OnlineJudgeTools => "online-judge-tools",
            Self::Problemtools => "problemtools",
        }
    }

    fn command_name(self) -> &'static str {
        match self {
            Self::OnlineJudgeTools => "oj",
            Self::Problemtools => "verifyproblem",
        }
    }

    fn program(self) -> Option<PathBuf> {
        let folders = env::var_os("BENCH_PEERS").map(PathBuf::from).into_iter().chain(search_path());
        let found = folders.map(|folder| folder.join(self.command_name())).find(|path| path.is_file())?;
        std::path::absolute(found).ok()
    }
}

/// The tests of dungeon-game as text files.
pub struct Export {
    folder: TempDir,
    /// The toolchain's own compiler, which starts sooner than rustup's proxy.
    direct_rustc: PathBuf,
}

impl Export {
    pub fn new(prepared: &Workspace) -> Result<Self> {
        let sysroot = measure::run(measure::command("rustc").args(["--print", "sysroot"]), 0)?.stdout;
        let export = Self { folder: tempfile::tempdir()?, direct_rustc: Path::new(sysroot.trim()).join("bin/rustc") };
        let report = measure::run(&mut prepared.gauntlet(&["test", SOLUTION, "--reveal", "--format", "json"]), 0)?;
        let report = report.json()?;
        let tests = report["results"][0]["tests"].as_array().context("the report has no tests")?;
        ensure!(tests.len() == TEST_COUNT + 1, "dungeon-game has {} tests, not {TEST_COUNT} and a sweep", tests.len());
        for (index, test) in tests[..TEST_COUNT].iter().enumerate() {
            let input = grid_text(&serde_json::from_value::<Vec<Vec<i32>>>(test["input"]["dungeon"].clone())?);
            let answer = format!("{}\n", test["expected"]);
            export.write(&format!("test/{index:02}.in"), &input)?;
            export.write(&format!("test/{index:02}.out"), &answer)?;
        }
        export.disable_update_check()?;
        Ok(export)
    }

    /// online-judge-tools has no switch for this, but it stays off the network while its last answer is recent.
    fn disable_update_check(&self) -> Result<()> {
        let answer = json!({ "time": SystemTime::UNIX_EPOCH.elapsed()?.as_secs(), "version": "0.0.0" });
        let answers = json!({ "online-judge-tools": answer, "online-judge-api-client": answer });
        self.write("cache/online-judge-tools/pypi.json", &answers.to_string())
    }

    /// Seconds for `rustc -O` alone. The program is then checked, off the clock.
    pub fn compile_only(&self, program: &str) -> Result<f64> {
        self.write("bare.rs", program)?;
        let seconds = self.compile(Path::new("rustc"), "bare")?;
        for index in 0..TEST_COUNT {
            let input = fs::File::open(self.path(&format!("test/{index:02}.in")))?;
            let printed = measure::run(measure::command(self.path("bare")).stdin(input), 0)?.stdout;
            let expected = fs::read_to_string(self.path(&format!("test/{index:02}.out")))?;
            ensure!(printed == expected, "the bare program fails test {index}");
        }
        Ok(seconds)
    }

    /// Seconds to compile and test the programs, which must all be accepted. It takes one built program at a time, so
    /// several are shared between loops, as a script would do it.
    pub fn online_judge_tools(&self, programs: &[String], jobs: usize) -> Result<f64> {
        for (index, program) in programs.iter().enumerate() {
            self.write(&format!("program{index}.rs"), program)?;
        }
        let loops = jobs.min(programs.len());
        let compile_and_test = |index: usize| {
            self.compile(&self.direct_rustc, &format!("program{index}"))?;
            let mut command = self.oj()?;
            command.args(["test", "--tle", "1", "--command", &format!("./program{index}")]);
            if jobs > loops {
                command.args(["--jobs", &(jobs / loops).to_string()]);
            }
            let run = measure::run(&mut command, 0)?.showing(&format!("test success: {TEST_COUNT} cases"))?;
            ensure!(!run.stdout.contains("GET: "), "online-judge-tools checked for updates");
            Ok(())
        };
        let started = Instant::now();
        thread::scope(|scope| {
            let share = |first| (first..programs.len()).step_by(loops);
            let workers: Vec<_> = (0..loops)
                .map(share)
                .map(|mut share| scope.spawn(move || share.try_for_each(compile_and_test)))
                .collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a loop panicked"))
        })?;
        Ok(started.elapsed().as_secs_f64())
    }

    fn compile(&self, rustc: &Path, name: &str) -> Result<f64> {
        let mut command = measure::command(rustc);
        command.args(["-O", "--edition", "2024", &format!("{name}.rs")]).current_dir(self.folder.path());
        Ok(measure::run(&mut command, 0)?.seconds)
    }

    fn oj(&self) -> Result<Command> {
        let mut command = measure::command(Peer::OnlineJudgeTools.program().context("`oj` is gone")?);
        command.current_dir(self.folder.path());
        command.env("XDG_CACHE_HOME", self.path("cache"));
        Ok(command)
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn write(&self, relative: &str, text: &str) -> Result<()> {
        write(&self.path(relative), text)
    }
}

fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

fn grid_text(grid: &[Vec<i32>]) -> String {
    let rows = grid.iter().map(|row| row.iter().map(i32::to_string).collect::<Vec<_>>().join(" ") + "\n");
    format!("{} {}\n{}", grid.len(), grid[0].len(), rows.collect::<String>())
}
