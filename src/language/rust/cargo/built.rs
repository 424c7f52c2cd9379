//! A crate's built tests: which there are, and what became of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::doctests::Doctest;
use super::laid::Author;
use super::outline::{is_test_function, members};
use super::salvage::{self, Loss};
use super::tree::{Stage, Tree};
use super::workshop::{Failure, Made};
use crate::language::Program;
use crate::language::rust::tokens::lex;
use crate::model::project::Project;

const MAX_ERRORS_SHOWN: usize = 3;
/// An example that fails with one of these may only have named what the student has yet to write.
const MISSING_NAMES: [&str; 7] = ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0599"];

/// One test, as the reference's build has it. A published copy stores these, so they are part of its format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CrateTest {
    /// Its path, after the name of its file if that is under `tests/`.
    pub name: String,
    /// What its program calls it.
    pub path: String,
    pub hidden: bool,
    /// Empty for a test that a macro makes.
    pub code: String,
    /// Of its crate.
    root: String,
    /// The module that the instructor's tests were put in, where a student's file leads to it.
    marked_module: Option<String>,
    /// For an example that must not compile: the codes of the errors that it gets.
    errors: Option<Vec<String>>,
}

#[derive(Debug, Default)]
pub struct BuiltCrate {
    pub(super) programs: Vec<TestProgram>,
    pub(super) refusals: Vec<Refusal>,
    /// Why the crate does not compile with the hidden files, so that no hidden test was built.
    pub(super) hidden_error: Option<String>,
}

#[derive(Debug)]
pub struct TestProgram {
    pub(super) root: String,
    pub(super) prefix: String,
    pub(super) stage: Stage,
    /// `None` if none of its tests could be built.
    pub(super) program: Option<Program>,
    pub(super) listed: Vec<String>,
    pub(super) mark: String,
    pub(super) is_changed: bool,
    pub(super) examples: Vec<Doctest>,
    pub(super) losses: Vec<Loss>,
    pub(super) tree: Tree,
}

/// What the compiler said to an example that must not compile.
#[derive(Debug)]
pub(super) struct Refusal {
    test: CrateTest,
    /// The code and the text of each error.
    errors: Vec<(String, String)>,
}

pub enum Fate<'a> {
    Runs(&'a TestProgram, &'a Program),
    /// With the compiler's errors.
    DoesNotCompile(String),
    IsRightlyRefused,
    IsNotRefused,
}

/// A line that a program of tests was built from.
pub enum Place<'a> {
    Students { path: &'a str, line: usize },
    Instructors { path: &'a str, line: usize, code: &'a str },
}

impl Refusal {
    pub fn new(example: &Doctest, prefix: &str, stage: Stage, made: &Made) -> Self {
        let errors: Vec<(String, String)> = match &made.file {
            Ok(_) => Vec::new(),
            Err(Failure::Whole(cause)) => vec![(MISSING_NAMES[0].into(), cause.clone())],
            Err(Failure::Errors(errors)) => {
                errors.iter().map(|error| (error.code().into(), salvage::describe(error, &made.tree))).collect()
            }
        };
        let test = CrateTest {
            name: format!("{prefix}{}", example.name),
            path: example.name.clone(),
            hidden: stage == Stage::Hidden,
            code: format!("// This must not compile.\n{}", example.code),
            root: String::new(),
            marked_module: None,
            errors: Some(errors.iter().map(|(code, _)| code.clone()).collect()),
        };
        Self { test, errors }
    }
}

impl BuiltCrate {
    /// Of the reference's build: every test that counts, open ones first. An error says which do not compile.
    pub fn tests(&self, project: &Project) -> Result<Vec<CrateTest>, String> {
        if let Some(error) = &self.hidden_error {
            return Err(error.trim_end().into());
        }
        let mut tests: Vec<CrateTest> = Vec::new();
        for program in &self.programs {
            let counts = |test: &String| !project.skips(&format!("{}{test}", program.prefix)) && !project.skips(test);
            let costs = |loss: &&Loss| program.program.is_none() || loss.tests.iter().any(counts);
            let errors: Vec<_> = program.losses.iter().filter(costs).map(|loss| loss.error.as_str()).collect();
            if !errors.is_empty() {
                return Err(errors[..errors.len().min(MAX_ERRORS_SHOWN)].join("\n"));
            }
            for test in program.tests().into_iter().filter(|test| counts(&test.path)) {
                let is_open = |open: &CrateTest| {
                    !open.hidden && (&open.root, &open.path, &open.code) == (&test.root, &test.path, &test.code)
                };
                if !test.hidden || program.is_changed || !tests.iter().any(is_open) {
                    tests.push(test);
                }
            }
        }
        tests.extend(self.refusals.iter().map(|refusal| refusal.test.clone()));
        tests.sort_by_key(|test| test.hidden);
        Ok(tests)
    }

    fn unbuilt(&self) -> Fate<'_> {
        Fate::DoesNotCompile(self.hidden_error.clone().unwrap_or_default())
    }

    pub fn fate(&self, test: &CrateTest) -> Fate<'_> {
        if let Some(expected) = &test.errors {
            let refusal =
                self.refusals.iter().find(|own| (&own.test.path, own.test.hidden) == (&test.path, test.hidden));
            let Some(Refusal { errors, .. }) = refusal else { return self.unbuilt() };
            return match errors
                .iter()
                .find(|(code, _)| MISSING_NAMES.contains(&code.as_str()) && !expected.contains(code))
            {
                Some((_, error)) => Fate::DoesNotCompile(error.clone()),
                None if errors.is_empty() => Fate::IsNotRefused,
                None => Fate::IsRightlyRefused,
            };
        }
        let own = self.programs.iter().find(|own| own.root == test.root && (own.stage == Stage::Hidden) == test.hidden);
        let Some(own) = own else { return self.unbuilt() };
        match &own.program {
            Some(program) if own.listed.contains(&test.path) && own.marked_module(&test.path) == test.marked_module => {
                Fate::Runs(own, program)
            }
            _ => Fate::DoesNotCompile(own.errors_of(&test.path)),
        }
    }
}

impl TestProgram {
    /// In the order in which they are written.
    fn tests(&self) -> Vec<CrateTest> {
        let written = self.written();
        let mut tests: Vec<_> = self
            .listed
            .iter()
            .filter(|path| !path.ends_with(&self.mark))
            .map(|path| {
                let bare = path.replace("r#", "");
                let is_it = |own: &str| bare == own || bare.ends_with(&format!("::{own}"));
                let has_it = |file: &str| {
                    file == self.root
                        || bare.split("::").any(|module| file.split(['/', '.']).any(|part| part == module))
                };
                let position = written.iter().position(|(file, own, _)| is_it(own) && has_it(file));
                let test = CrateTest {
                    name: format!("{}{bare}", self.prefix),
                    path: path.clone(),
                    hidden: self.stage == Stage::Hidden,
                    code: position.map(|at| written[at].2.clone()).unwrap_or_default(),
                    root: self.root.clone(),
                    marked_module: self.marked_module(path),
                    errors: None,
                };
                (position.unwrap_or(usize::MAX), test)
            })
            .collect();
        tests.sort_by_key(|(position, _)| *position);
        tests.into_iter().map(|(_, test)| test).collect()
    }

    /// The file, the path within it, and the code of each test that is written out.
    fn written(&self) -> Vec<(&str, String, String)> {
        if !self.examples.is_empty() {
            return self
                .examples
                .iter()
                .map(|example| (self.root.as_str(), example.name.clone(), example.code.clone()))
                .collect();
        }
        let mut written = Vec::new();
        for (name, file) in self.tree.iter().filter(|(name, _)| name.ends_with(".rs")) {
            let tokens = lex(&file.text).unwrap_or_default();
            for member in members(&tokens, &|_| true).into_iter().filter(|member| is_test_function(&member.item)) {
                let item = &member.item;
                let named = item.parts.iter().map(|part| tokens[*part].text).skip_while(|word| *word != "fn").nth(1);
                let (Some(named), Some(first), Some(last)) =
                    (named, file.origin_at(item.span.start), file.origin_at(item.span.end))
                else {
                    continue;
                };
                let lines = first.source.text.lines().take(last.line).skip(first.line - 1);
                let shown: Vec<_> = lines.filter(|line| !["#[test]", "#[ignore]"].contains(&line.trim())).collect();
                written.push((name.as_str(), format!("{}{named}", member.path), textwrap::dedent(&shown.join("\n"))));
            }
        }
        written
    }

    /// The innermost module around a test that has the mark.
    fn marked_module(&self, path: &str) -> Option<String> {
        let marked = self.listed.iter().filter_map(|other| other.strip_suffix(&self.mark));
        marked.filter(|module| path.starts_with(module)).max_by_key(|module| module.len()).map(str::to_owned)
    }

    fn errors_of(&self, path: &str) -> String {
        let path = path.replace("r#", "");
        let has_it = |loss: &&Loss| loss.tests.iter().any(|test| path == *test || path.ends_with(&format!("::{test}")));
        let own: Vec<_> = self.losses.iter().filter(has_it).collect();
        let general =
            self.losses.iter().filter(|loss| own.is_empty() && (loss.tests.is_empty() || self.program.is_none()));
        let mut errors: Vec<_> = own.iter().copied().chain(general).map(|loss| loss.error.as_str()).collect();
        errors.dedup();
        match errors.len() {
            0 => format!("the module of `{path}` is not part of your crate. Check your `mod` lines"),
            count => errors[..count.min(MAX_ERRORS_SHOWN)].join("\n"),
        }
    }

    /// Where a line of one of its files, as built, came from.
    pub fn place(&self, file: &str, line: usize) -> Option<Place<'_>> {
        let laid = self.tree.get(&salvage::tidy(file))?;
        let origin = laid.origin(line)?;
        let (path, line) = (origin.source.path.as_str(), origin.line);
        Some(match origin.author {
            Author::Student => Place::Students { path, line },
            Author::Instructor => Place::Instructors { path, line, code: origin.code() },
        })
    }

    /// A message that quotes its code, as the instructor wrote that.
    pub fn unmarked(&self, message: &str) -> String {
        message.replace(&format!("::{}::", self.mark), "")
    }

    /// The files that its tests may open: all but the code.
    pub fn data(&self) -> BTreeMap<&str, &str> {
        let files = self.tree.iter().filter(|(name, _)| !name.ends_with(".rs") && !name.starts_with("Cargo."));
        files.map(|(name, file)| (name.as_str(), file.as_written())).collect()
    }
}
