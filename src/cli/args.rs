//! The commands, and the flags that they share. Each command's own flags are beside its code.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::{authoring, choice, grade, help, import, init, practice, problems, test};

const EXIT_CODES: &str = "Exit codes:
  0  done; for `test`, all accepted
  1  `test`: something was not accepted; `verify`: a problem has a fault
  2  wrong usage, or input that cannot be read
  3  the grader could not do its job";

/// An online-judge style grader: problems in TOML, solutions in Rust, run in a sandbox
#[derive(Parser)]
#[command(name = "gauntlet", version, after_help = EXIT_CODES, max_term_width = 100)]
pub struct Arguments {
    #[command(flatten)]
    pub shared: Shared,
    #[command(subcommand)]
    pub command: Command,
}

impl Arguments {
    /// Exits with a message if they are wrong.
    pub fn read() -> Self {
        let matches = help::grouped(Self::command()).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a workspace with the bundled problems, or add the new ones
    Init(init::Arguments),
    /// Say what to practise now, and why
    Next(choice::Choice),
    /// List the problems, track by track
    List(problems::ListArguments),
    /// Show one problem's page
    Show(problems::ShowArguments),
    /// Write the starter for a problem, or begin a timed practice test
    Start(practice::StartArguments),
    /// Judge your solution, and show Test Results in full
    Test(test::Arguments),
    /// Reveal the next hint, or the editorial
    Hint(practice::HintArguments),
    /// List your attempts or mistakes, or print the code of an attempt
    History(practice::HistoryArguments),
    /// Show the time left in a practice test, or its score sheet
    Clock(practice::ClockArguments),
    /// Open the practice page, in your browser and on this machine
    #[cfg(feature = "web")]
    Serve(super::serve::Arguments),
    #[cfg(feature = "web")]
    #[command(flatten)]
    Course(super::course::Command),
    /// Take problems from a contest site, by the Competitive Companion extension
    #[cfg(feature = "web")]
    Listen(super::listen::Arguments),
    /// Grade a class: submissions/, a folder, or a course site's download
    Grade(grade::Arguments),
    /// Rank look-alike pairs of submissions
    Similar(grade::SimilarArguments),
    /// Grade for a queue, until stopped
    Worker(super::queue::Arguments),
    /// Scaffold a problem: a function, a stdin/stdout program or a Cargo project
    New(authoring::NewArguments),
    /// List a problem's tests, print one, or write them all out
    Tests(super::suite::Arguments),
    /// Check problems: their tests, their reference and their mistakes
    Verify(authoring::VerifyArguments),
    /// Find the tests that a problem lacks
    Harden(authoring::HardenArguments),
    /// Write the students' workspace, with nothing hidden in it
    Publish(super::publish::Arguments),
    /// Convert an ICPC or Kattis problem package to a problem
    Import(import::Arguments),
    /// Write stdin/stdout problems as ICPC packages
    Export(super::export::Arguments),
    /// Print the JSON Schema of problem.toml
    Schema,
    /// Check the toolchain, and say which protections are active
    Doctor,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gauntlet", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// The form of the results; csv, junit and gradescope are for `grade`
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,
    /// How much to run at once [default: one per core]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
    /// Reuse no earlier result
    #[arg(long, global = true)]
    pub fresh: bool,
    /// Run code with limits only; use it only on code that you trust
    #[arg(long, global = true)]
    pub no_sandbox: bool,
    /// Whose work it is [default: the workspace's setting, or the login name]
    #[arg(long, global = true, value_name = "NAME", env = "GAUNTLET_AUTHOR")]
    pub author: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    Junit,
    Gradescope,
}
