//! A temporary workspace, and the `gauntlet` command run in it.

mod outcome;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use gauntlet_judge::{Report, SubmissionResult, Verdict};
pub use outcome::{Outcome, assert_has, assert_lacks, assert_verdict, message};
use tempfile::TempDir;
pub use tools::has_tools;
#[cfg(feature = "web")]
pub use tools::leave_out;

/// Set when the suite runs itself as another user, who may be unable to reach `target/`.
pub const STAGE_VARIABLE: &str = "GAUNTLET_TEST_STAGE";

/// One example, so that a submission runs once. Tables such as `[limits]` can be appended.
pub const DOUBLE: &str = r#"title = "Double"
signature = "fn double(n: i32) -> i32"
statement = "Return twice `n`."

[[examples]]
input = { n = 21 }
output = 42
"#;

/// A file for [`DOUBLE`]. The body starts on line 2.
pub fn double(body: &str) -> String {
    format!("fn double(n: i32) -> i32 {{\n{body}\n}}\n")
}

/// A manifest with one example for each pair of input and output.
pub fn manifest(signature: &str, examples: &[(&str, &str)]) -> String {
    let examples = examples.iter().map(|(input, output)| format!("[[examples]]\ninput = {input}\noutput = {output}\n"));
    format!("title = 'Tiny'\nstatement = 'Solve it.'\nsignature = '''{signature}'''\n{}", examples.collect::<String>())
}

pub fn program() -> PathBuf {
    staged("gauntlet").unwrap_or_else(|| env!("CARGO_BIN_EXE_gauntlet").into())
}

pub fn shared_cache() -> PathBuf {
    staged("cache").unwrap_or_else(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
}

fn staged(name: &str) -> Option<PathBuf> {
    std::env::var_os(STAGE_VARIABLE).map(|stage| Path::new(&stage).join(name))
}

/// Looks until it holds, and gives up only after far longer than a busy machine needs.
#[must_use]
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !holds() {
        if started.elapsed() > Duration::from_secs(180) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

pub struct Workspace {
    pub root: PathBuf,
    pub cache: PathBuf,
    folder: TempDir,
}

impl Workspace {
    /// An empty folder. Its name has a space and an accent, so that every test covers such paths.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("café class");
        fs::create_dir(&root).unwrap();
        Self { root, cache: shared_cache(), folder }
    }

    pub fn with_problem(slug: &str, manifest: &str) -> Self {
        let workspace = Self::new();
        workspace.problem(slug, manifest);
        workspace
    }

    pub fn double() -> Self {
        Self::with_problem("double", DOUBLE)
    }

    /// Starts from an empty cache, which costs a few seconds.
    pub fn with_own_cache(self) -> Self {
        Self { cache: self.folder.path().join("own caché"), ..self }
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn problem(&self, slug: &str, manifest: &str) {
        self.write(&format!("problems/{slug}/problem.toml"), manifest);
    }

    pub fn reference(&self, slug: &str, code: &str) {
        self.write(&format!("problems/{slug}/reference.rs"), code);
    }

    /// Saves `submissions/ada/<name>.rs`.
    pub fn submit(&self, name: &str, code: impl AsRef<[u8]>) {
        self.write(&format!("submissions/ada/{name}.rs"), code);
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.launch(program());
        command.args(arguments);
        command
    }

    /// Any program, set up as `gauntlet` would be.
    pub fn launch(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).stdin(Stdio::null()).env("GAUNTLET_CACHE", &self.cache).env("USER", "ada");
        for name in ["COLUMNS", "NO_COLOR", "GAUNTLET_AUTHOR"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Grades everything anew.
    pub fn grade(&self, flags: &[&str]) -> Report {
        self.run(&[&["grade", "--fresh", "--format=json"], flags].concat()).exits(0).report()
    }

    /// Saves the code as `submissions/ada/answer.rs`, and tests it anew.
    pub fn judge(&self, code: impl AsRef<[u8]>) -> SubmissionResult {
        self.judge_with(code, &[])
    }

    pub fn judge_with(&self, code: impl AsRef<[u8]>, flags: &[&str]) -> SubmissionResult {
        self.submit("answer", code);
        self.run(&[&["test", "submissions/ada/answer.rs", "--fresh", "--format=json"], flags].concat()).only_result()
    }

    /// Grades the named files together, and requires each to be accepted.
    #[track_caller]
    pub fn accepts_all(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, code)| self.submit(name, code));
        let report = self.grade(&[]);
        let refused = report.results.iter().filter(|result| result.verdict != Verdict::Accepted);
        let refused: Vec<_> =
            refused.map(|result| format!("{}: {:?}\n{}", result.path, result.verdict, message(result))).collect();
        assert!(refused.is_empty(), "{}", refused.join("\n\n"));
        assert_eq!(report.results.len(), files.len(), "{:?}", report.unmatched);
    }
}
