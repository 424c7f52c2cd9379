//! What a language needs to know to build a solution, and what it can tell about one.

use super::project::Project;
use super::signature::Signature;

/// What a source file must be, to be run.
#[derive(Debug, Clone, Copy)]
pub enum Form<'a> {
    Function(&'a Interface),
    /// A whole program, from stdin to stdout.
    Program(RustOptions),
    /// The editable files of a Cargo project.
    Crate(&'a Project),
}

impl Form<'_> {
    pub fn rust(self) -> RustOptions {
        match self {
            Self::Function(interface) => interface.rust,
            Self::Program(options) => options,
            Self::Crate(_) => RustOptions::default(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Interface {
    pub trait_name: String,
    pub signature: Signature,
    pub rust: RustOptions,
    /// How many levels of the answer may be in any order. Only there may Python return a `set` for a list.
    pub free_order: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RustOptions {
    /// Unless the problem sets one, a file that needs an older edition is built with that.
    pub edition: Option<u16>,
    pub overflow_checks: bool,
}

impl Default for RustOptions {
    fn default() -> Self {
        Self { edition: None, overflow_checks: true }
    }
}

impl RustOptions {
    /// Those to try, in order.
    pub fn editions(self) -> Vec<u16> {
        self.edition.map_or(vec![2024, 2021, 2018], |edition| vec![edition])
    }

    pub fn older_edition_note(self, edition: u16) -> String {
        format!("Built with Rust's {edition} edition, because it does not compile with {}.", self.editions()[0])
    }
}

/// A source file. `path` is what messages call it.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Source {
    pub path: String,
    pub text: String,
    /// The file's own bytes, when it is in none of Unicode's encodings and `text` is a guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legacy: Option<Vec<u8>>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), legacy: None }
    }
}

/// The names in a source file that say which problem it answers.
#[derive(Debug, Default)]
pub struct Clues {
    pub traits: Vec<String>,
    /// Functions, and types that have methods.
    pub definitions: Vec<String>,
}

/// How two answers are compared, when no checker decides.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Comparison {
    /// Absolute or relative, for floats only.
    pub tolerance: f64,
    /// How many levels of nesting ignore order.
    pub unordered: usize,
    /// Any `Err` is right where one is expected.
    pub any_err: bool,
}

/// The job of a source file: to solve the problem, or to help judge it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Solution,
    /// A solution's own `#[test]`s. The input is one's index.
    OwnTests,
    Checker,
    Validator,
    /// It takes this many arguments after the size.
    Generator(usize),
}

/// The names by which a file can say that it answers a problem.
#[derive(Debug, Clone)]
pub struct Identity {
    pub slug: String,
    pub trait_name: String,
    /// The functions, or the type of a design problem. A whole program has none.
    pub definitions: Vec<String>,
}

/// A solution with one slip made in it.
#[derive(Debug, Clone)]
pub struct Mutant {
    pub text: String,
    pub line: usize,
    pub column: usize,
    pub change: String,
}

/// A token of a solution, for finding copies.
#[derive(Debug, Clone, Copy)]
pub struct Lexeme<'a> {
    pub text: &'a str,
    /// Its author chose it, and could as well have chosen another.
    pub is_name: bool,
    pub line: usize,
}
