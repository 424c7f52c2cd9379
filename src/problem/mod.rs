//! Loads and validates problems. A [`Problem`] exists only when its files are valid.

mod cargo;
mod catalog;
mod contest;
mod files;
mod format;
mod function;
mod generate;
mod load;
mod reader;
mod rules;
mod streams;

use std::sync::Arc;

pub use cargo::{CargoTask, TEST_LIST};
pub use catalog::{Catalog, Entry, Outline};
pub use contest::Validator;
pub use files::{Files, MANIFEST, PRACTICE_FILE};
pub use format::{DIFFICULTIES, SCHEMA_FILE, schema};
pub use function::{FunctionTask, trait_name};
pub use generate::{Generate, Generator};
pub use load::MAX_TESTS;
pub use streams::{Convention, StreamsTask, names_file};

use crate::disk::cache::Key;
use crate::language::{Additions, Language, Languages};
use crate::model::code_rules::CodeRules;
use crate::model::interface::{Form, Source};
use crate::model::limits::Limits;
use crate::model::project::Project;
use crate::model::range::Range;
use crate::model::score::Group;
use crate::model::verdict::Verdict;

/// In `license`, between a package's licence and its owner.
pub const OWNED_BY: &str = ", rights owned by ";

#[derive(Debug, serde::Deserialize)]
#[serde(try_from = "Files")]
pub struct Problem {
    pub slug: String,
    pub title: String,
    pub summary: Option<String>,
    pub tags: Vec<String>,
    pub difficulty: Option<String>,
    pub points: u32,
    pub minutes: Option<u32>,
    pub statement: String,
    pub hints: Vec<String>,
    pub editorial: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    pub kind: Kind,
    pub limits: Limits,
    pub rules: CodeRules,
    /// Never empty.
    pub groups: Vec<Group>,
    pub reference: Option<Source>,
    /// More that are right.
    pub solutions: Vec<Source>,
    pub mistakes: Vec<Mistake>,
    /// Empty when any will do.
    pub languages: Vec<String>,
    /// Replaces the usual starter of its language.
    pub starter: Option<Source>,
    pub counterexamples: bool,
    /// The test that tries many small inputs, if there is one.
    pub sweep: Option<Label>,
    /// A students' copy, which has no hidden tests.
    pub published: bool,
    /// Such a copy, with practice tests in their place.
    pub practice: bool,
    /// All that the problem was read from.
    pub files: Files,
    pub digest: Key,
}

/// What a solution is, with the tests and helpers that suit it.
#[derive(Debug)]
pub enum Kind {
    Function(Box<FunctionTask>),
    Streams(Box<StreamsTask>),
    Cargo(Box<CargoTask>),
}

impl Kind {
    /// Of the written tests, examples first.
    pub fn labels(&self) -> Vec<&Label> {
        match self {
            Self::Function(task) => task.tests.iter().map(|test| &test.label).collect(),
            Self::Streams(task) => task.tests.iter().map(|test| &test.label).collect(),
            Self::Cargo(_) => Vec::new(),
        }
    }

    pub fn generated(&self) -> &[Generate] {
        match self {
            Self::Function(task) => &task.generate,
            Self::Streams(task) => &task.generate,
            Self::Cargo(_) => &[],
        }
    }

    /// The file called generator.
    pub fn usual_generator(&self) -> Option<&Generator> {
        match self {
            Self::Function(task) => task.generator.as_ref(),
            Self::Streams(task) => task.generator.as_ref(),
            Self::Cargo(_) => None,
        }
    }

    /// Whether its parts earn their points apart, so that no one test may cover them all.
    pub fn has_parts(&self) -> bool {
        match self {
            Self::Function(task) => task.signature().has_several_names(),
            Self::Streams(_) => false,
            Self::Cargo(_) => true,
        }
    }

    pub fn checker(&self) -> Option<&Source> {
        match self {
            Self::Function(task) => task.checker.as_ref(),
            Self::Streams(task) => task.checker.as_ref(),
            Self::Cargo(_) => None,
        }
    }
}

impl Problem {
    pub fn form(&self) -> Form<'_> {
        match &self.kind {
            Kind::Function(task) => Form::Function(&task.interface),
            Kind::Streams(task) => Form::Program(task.rust),
            Kind::Cargo(task) => Form::Crate(&task.project),
        }
    }

    pub fn additions(&self) -> &Additions {
        if let Kind::Streams(task) = &self.kind { &task.additions } else { Additions::NONE }
    }

    pub fn project(&self) -> Option<&Project> {
        if let Kind::Cargo(task) = &self.kind { Some(&task.project) } else { None }
    }

    pub fn is_examples_only(&self) -> bool {
        self.published && !self.practice
    }

    /// The languages in which it can be answered. The first is the default, and there is always one.
    pub fn languages_among<'a>(&self, known: &'a Languages) -> Result<Vec<&'a Arc<Language>>, String> {
        let fault = |cause| format!("{}: in `languages`, {cause}", self.files.shown(MANIFEST));
        let listed: Vec<_> =
            self.languages.iter().map(|name| known.named(name).map_err(fault)).collect::<Result<_, _>>()?;
        for name in self.additions().includes.iter().filter_map(|include| include.language.as_ref()) {
            if known.all().iter().all(|language| language.name != *name) {
                return Err(format!("{}: in `include`, there is no language `{name}`", self.files.shown(MANIFEST)));
            }
        }
        let mut languages = if listed.is_empty() { known.all().iter().collect() } else { listed };
        languages.retain(|language| language.suits(self.form()));
        if languages.is_empty() {
            return Err(fault(
                if self.project().is_some() {
                    "a Cargo problem takes only rust; remove the key"
                } else {
                    "none can answer a problem with a signature; list rust or python"
                }
                .into(),
            ));
        }
        Ok(languages)
    }

    /// The file that a student starts from.
    pub fn starter_in(&self, language: &Language) -> String {
        let own = self.starter.as_ref().filter(|starter| language.has(&starter.path));
        let is_interactive = matches!(&self.kind, Kind::Streams(task) if task.protocol.is_interactive);
        let interactive = language.interactive_starter.as_ref().filter(|_| is_interactive);
        own.map(|starter| &starter.text).or(interactive).cloned().unwrap_or_else(|| language.starter(self.form()))
    }

    /// The Markdown that any student may read.
    pub fn public_texts(&self) -> impl Iterator<Item = &String> {
        let examples = self.kind.labels().into_iter().filter(|label| !label.hidden);
        [&self.statement].into_iter().chain(&self.hints).chain(examples.filter_map(|label| label.explanation.as_ref()))
    }

    /// The `size` of the block that asks the generator for the largest inputs.
    pub fn widest_size(&self) -> Option<&Range> {
        let sizes = self.kind.generated().iter().filter_map(|block| block.size.as_ref());
        sizes.max_by_key(|size| size.constant().map(|size| size.ints().1))
    }

    /// A line of `problem.toml`, for a message.
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.files.shown(MANIFEST))
    }
}

/// A problem travels as its files, and is validated again on arrival.
impl serde::Serialize for Problem {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.files.serialize(out)
    }
}

/// An input, encoded as its kind of problem chooses.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub bytes: Vec<u8>,
    pub size: usize,
}

/// A test that its author wrote out.
#[derive(Debug, Clone)]
pub struct Test<Input, Answer> {
    pub label: Label,
    pub input: Input,
    /// Without it, the reference supplies one.
    pub output: Option<Answer>,
}

/// What a test has in every kind of problem.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Label {
    pub name: String,
    pub group: usize,
    pub hidden: bool,
    pub explanation: Option<String>,
    /// Where `problem.toml` asks for it.
    pub line: usize,
}

#[derive(Debug)]
pub struct Mistake {
    pub source: Source,
    pub verdict: Verdict,
    /// When not empty, these stand for `verdict`: some test must get one, and none may fail otherwise than `permitted`.
    pub any_of: Vec<Verdict>,
    pub permitted: Vec<Verdict>,
    pub message: Option<String>,
}

/// Every fault of a problem, each with its file, line and next step.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{full}")]
pub struct ProblemError {
    full: String,
    /// The same faults without quoting the file, and so without anything hidden.
    pub discreet: String,
}

impl ProblemError {
    fn plain(message: String) -> Self {
        Self { full: format!("error: {message}"), discreet: message }
    }
}
