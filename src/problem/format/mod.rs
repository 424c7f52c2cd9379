//! The keys of `problem.toml`. These types give its parsing, its checks, its JSON Schema and its page of the manual.
//!
//! A key that is missing or faulty is `None` here, even a required one, so that all faults can be told together.

mod check;
mod fields;
mod rules;
mod schema;

use schemars::JsonSchema;
use serde::Deserialize;

pub use check::parse;
pub use fields::{Edition, Level, PerParameter, Placed, Ranges, Written};
pub use rules::Rules;
pub use schema::{SCHEMA_FILE, schema};

use crate::model::verdict::Verdict;

pub const DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(title = "A Gauntlet problem")]
pub struct Manifest {
    /// This file format's version.
    #[schemars(range(min = 1, max = 1))]
    #[expect(dead_code, reason = "there is one version so far")]
    pub format: Option<u32>,
    /// The problem's name.
    #[schemars(required)]
    pub title: Option<String>,
    /// One line for lists.
    pub summary: Option<String>,
    /// Topics to filter by.
    #[serde(default)]
    pub tags: Vec<String>,
    /// How hard it is.
    #[schemars(extend("enum" = DIFFICULTIES))]
    pub difficulty: Option<String>,
    /// What it is worth. Default: 100.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub points: Option<u32>,
    /// Time to solve it.
    #[schemars(range(min = 1, max = 100_000))]
    pub minutes: Option<u32>,
    /// Rust functions or an impl block. Without it, solutions use stdin and stdout.
    pub signature: Option<Placed<String>>,
    /// The only languages allowed.
    #[serde(default)]
    pub languages: Vec<String>,
    /// The trusted solution. Default: the file called reference.
    pub reference: Option<Placed<String>>,
    /// Where the problem comes from.
    pub source: Option<String>,
    /// Its terms of use.
    pub license: Option<String>,
    /// The trait's name. Default: the folder's, in CamelCase.
    #[serde(rename = "trait")]
    pub trait_name: Option<Placed<String>>,
    /// The task, in Markdown.
    #[schemars(required)]
    pub statement: Option<String>,
    /// Revealed one at a time, in order.
    #[serde(default)]
    pub hints: Vec<String>,
    /// Markdown, shown once solved or on request.
    pub editorial: Option<String>,
    /// Whether to look for a small failing input. Default: true.
    pub counterexamples: Option<bool>,
    /// Adds a hidden test of up to 2000 small inputs, in the costliest group.
    #[serde(default)]
    pub sweep: Placed<bool>,
    /// Set by publish on a students' copy.
    #[serde(default)]
    pub published: bool,
    /// Set by publish on a copy with practice tests.
    #[serde(default)]
    pub practice: Placed<bool>,
    /// Keeps it out of publish, unless it is named.
    #[serde(default)]
    pub draft: bool,
    /// What each test may use.
    #[serde(default)]
    pub limits: Placed<Limits>,
    /// Makes it a Cargo problem, which is graded by the tests in project/ and hidden/.
    pub cargo: Option<Placed<Cargo>>,
    /// How submissions are built.
    #[serde(default)]
    pub rust: Rust,
    /// Bans and style points for Rust, which becomes the default for `languages`.
    #[serde(default)]
    pub rules: Placed<CodeRules>,
    /// How answers are compared.
    #[serde(default)]
    pub compare: Placed<Compare>,
    /// One entry per parameter.
    pub constraints: Option<Placed<PerParameter<Rules>>>,
    /// Shares of the points.
    #[serde(default)]
    pub groups: Vec<Placed<Group>>,
    /// Tests that students see. A stdin/stdout problem may say `[]`.
    #[serde(default)]
    pub examples: Placed<Vec<Placed<Test>>>,
    /// Hidden tests.
    #[serde(default)]
    pub tests: Vec<Placed<Test>>,
    /// Hidden tests made from a seed.
    #[serde(default)]
    pub generate: Vec<Placed<Generate>>,
    /// More right solutions, for verify.
    #[serde(default)]
    pub solutions: Vec<Solution>,
    /// Known wrong solutions.
    #[serde(default)]
    pub mistakes: Vec<Mistake>,
    /// Stdin/stdout: programs that verify runs on the inputs.
    #[serde(default)]
    pub validators: Vec<Placed<Validator>>,
    /// Stdin/stdout: files that solutions are built with.
    #[serde(default)]
    pub include: Vec<Placed<Include>>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Cargo {
    /// The files that are taken from a student. The default is ["src/**"].
    #[serde(default)]
    pub editable: Placed<Vec<String>>,
    /// Tests that do not count, such as "week3::*".
    #[serde(default)]
    pub skip: Placed<Vec<String>>,
    /// The project's features to turn on.
    #[serde(default)]
    pub features: Vec<String>,
    /// Whether students may write unsafe code.
    #[serde(default)]
    pub allow_unsafe: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct CodeRules {
    /// "unsafe", or paths such as "slice::sort". Using one is a compile error.
    #[serde(default)]
    pub forbid: Placed<Vec<String>>,
    /// Percent of the points for a clean clippy run.
    #[schemars(range(min = 0, max = 99))]
    pub clippy: Option<u32>,
    /// Percent of the points for formatted code.
    #[schemars(range(min = 0, max = 99))]
    pub rustfmt: Option<u32>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Limits {
    /// CPU time. Default: 1000.
    #[schemars(range(min = 10, max = 600_000))]
    pub time_ms: Option<u64>,
    /// Peak resident memory. Default: 256.
    #[schemars(range(min = 8, max = 65_536))]
    pub memory_mib: Option<u64>,
    /// Prints, or a program's stdout. Default: 8.
    #[schemars(range(min = 1, max = 1024))]
    pub output_mib: Option<u64>,
    /// Whether slower languages get more time. Default: true.
    pub time_factors: Option<bool>,
    /// CPU time for the build. Default: 20000.
    #[schemars(range(min = 100, max = 600_000))]
    pub compile_ms: Option<u64>,
    /// Stdin/stdout: Python runs under PyPy, where it is installed.
    #[serde(default)]
    pub pypy: Placed<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Rust {
    /// Default: the newest that compiles.
    pub edition: Option<Edition>,
    /// Whether integer overflow panics. Default: true.
    pub overflow_checks: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Compare {
    /// The absolute or relative error allowed in floats.
    #[schemars(range(min = 0, max = 1))]
    pub tolerance: Option<f64>,
    /// How many levels of nesting may be in any order; true is 1.
    pub unordered: Option<Placed<Level>>,
    /// Whether any Err matches an expected one.
    #[serde(default)]
    pub any_err: Placed<bool>,
    /// A file that decides which answers are right. Default: the file called checker.
    pub checker: Option<Placed<String>>,
    /// Stdin/stdout: other files that the checker needs.
    #[serde(default)]
    pub checker_files: Placed<Vec<String>>,
    /// Stdin/stdout: ICPC flags, such as "case_sensitive", or a checker's arguments.
    pub flags: Option<Placed<String>>,
    /// Stdin/stdout: whether the checker talks with the program.
    #[serde(default)]
    pub interactive: Placed<bool>,
    /// Stdin/stdout: the most runs of the program on one test. Default: 1.
    #[schemars(range(min = 1, max = 100))]
    pub passes: Option<Placed<u32>>,
    /// Stdin/stdout: whether the checker follows testlib.
    #[serde(default)]
    pub testlib: Placed<bool>,
    /// Stdin/stdout: what a checker's score is out of.
    #[schemars(range(min = 0.000001, max = 1_000_000_000))]
    pub max_score: Option<Placed<f64>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Group {
    /// What tests call it.
    #[schemars(required)]
    pub name: Option<Placed<String>>,
    /// Its relative share. Default: 1.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub weight: Option<u32>,
    /// Earlier groups that must pass for it to score.
    #[serde(default)]
    pub requires: Placed<Vec<String>>,
    /// Whether one failure forfeits it. Otherwise its tests share equally.
    #[serde(default)]
    pub all_or_nothing: bool,
    /// With weight 0: full marks do not need it.
    #[serde(default)]
    pub optional: bool,
    /// For a Cargo problem: its tests, such as "*display*".
    #[serde(default)]
    pub tests: Placed<Vec<String>>,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Test {
    /// Shown even for a hidden test.
    pub name: Option<String>,
    /// Its group. Default: the first.
    pub group: Option<Placed<String>>,
    /// A table with a value for each parameter, or the text of stdin.
    pub input: Option<Placed<Written>>,
    /// A file with the input: as text, JSON, or one value a line.
    pub input_file: Option<Placed<String>>,
    /// The right answer. Default: the reference's.
    pub output: Option<Placed<Written>>,
    /// A file with the answer: JSON, or the text of stdout.
    pub output_file: Option<Placed<String>>,
    /// Stdin/stdout: a folder of .in and .ans files.
    pub folder: Option<Placed<String>>,
    /// Stdin/stdout: replaces the problem's.
    pub flags: Option<Placed<String>>,
    /// Stdin/stdout: replaces the problem's.
    #[schemars(range(min = 0.000001, max = 1_000_000_000))]
    pub max_score: Option<Placed<f64>>,
    /// Stdin/stdout: what students see in place of the answer.
    pub shown_output: Option<Placed<String>>,
    /// Markdown, shown with an example.
    pub explanation: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Generate {
    /// What its tests are called. Default: "generated".
    pub name: Option<String>,
    /// Their group. Default: the first.
    pub group: Option<Placed<String>>,
    /// Which function to test. Default: each.
    pub function: Option<Placed<String>>,
    /// How many tests to make. Default: 30.
    #[schemars(range(min = 1, max = 1000))]
    pub count: Option<usize>,
    /// Another seed gives other tests. Default: 0.
    #[schemars(range(min = 0, max = i64::MAX))]
    pub seed: Option<u64>,
    /// Narrows the problem's constraints, or filters a generator's inputs.
    pub constraints: Option<Placed<PerParameter<Rules>>>,
    /// The sizes that the generator is asked for. Default: "1..=100".
    pub size: Option<Placed<Ranges>>,
    /// What makes them. Default: the file called generator, else the constraints.
    pub generator: Option<Placed<String>>,
    /// More for the generator, such as "3 chain".
    pub arguments: Option<Placed<String>>,
    /// How often a test calls the function, within one time limit.
    #[schemars(range(min = 2, max = 10_000_000))]
    pub calls: Option<Placed<u32>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Validator {
    /// It reads an input, and exits with 42 if that is valid.
    #[schemars(required)]
    pub file: Option<Placed<String>>,
    /// Other files that it needs.
    #[serde(default)]
    pub files: Placed<Vec<String>>,
    /// Its arguments.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// Only these tests or folders, such as "secret/small".
    #[serde(default)]
    pub tests: Placed<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Include {
    /// Default: all.
    pub language: Option<String>,
    /// Where the files are.
    #[schemars(required)]
    pub folder: Option<String>,
    /// Their names there.
    #[serde(default)]
    pub files: Vec<String>,
    /// The one where the program starts.
    pub main: Option<String>,
    /// What `main` calls the solution's file.
    pub solution: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Solution {
    /// A right solution.
    #[schemars(required)]
    pub file: Option<Placed<String>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Mistake {
    /// A wrong solution, such as "mistakes/greedy.rs".
    #[schemars(required)]
    pub file: Option<Placed<String>>,
    /// What it must get. Default: wrong_answer.
    #[schemars(with = "Option<String>", extend("enum" = Verdict::OF_MISTAKES))]
    pub verdict: Option<Verdict>,
    /// In place of verdict: some test must get one of these.
    #[serde(default)]
    pub any_of: Placed<Vec<String>>,
    /// With any_of: the other verdicts that tests may get.
    #[serde(default)]
    pub permitted: Placed<Vec<String>>,
    /// Told to a student whose code fails alike.
    pub message: Option<String>,
}
