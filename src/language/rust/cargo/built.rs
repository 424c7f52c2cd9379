//! A crate's built tests: which there are, and what became of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::doctests::{Doctest, FUNCTION_PREFIX};
use super::laid::Author;
use super::outline::{function_name, is_test_function, is_within, members};
use super::overlay;
use super::salvage::{self, Loss};
use super::tree::{Stage, Tree};
use super::workshop::{Failure, Made};
use crate::language::Program;
use crate::language::rust::tokens::lex;
use crate::model::project::Project;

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
    /// For an example that must not compile: the code of each error that it gets, and the name that this is about.
    errors: Option<Vec<String>>,
}

#[derive(Debug, Default)]
pub struct BuiltCrate {
    pub(super) programs: Vec<TestProgram>,
    pub(super) refusals: Vec<Refusal>,
    /// The errors of the libraries and programs for lack of which some of a stage's tests were not built.
    pub(super) unbuilt: Vec<(Stage, String)>,
}

#[derive(Debug)]
pub struct TestProgram {
    pub(super) root: String,
    pub(super) prefix: String,
    pub(super) package_folder: String,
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
    /// The code and name, and the text, of each error.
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
            Err(Failure::Errors(errors)) => errors
                .iter()
                .map(|error| {
                    (
                        format!("{} {}", error.code(), error.headline().split('`').nth(1).unwrap_or_default()),
                        salvage::describe(error, &made.tree),
                    )
                })
                .collect(),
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
        if let Some((_, error)) = self.unbuilt.first() {
            return Err(error.clone());
        }
        let rewritten = overlay::changes(project).tests;
        let mut tests: Vec<CrateTest> = Vec::new();
        for program in &self.programs {
            let counts = |test: &String| !project.skips(&format!("{}{test}", program.prefix)) && !project.skips(test);
            let costs = |loss: &&Loss| program.program.is_none() || loss.tests.iter().any(counts);
            let errors = salvage::summary(program.losses.iter().filter(costs));
            if !errors.is_empty() {
                return Err(errors);
            }
            for test in program.tests().into_iter().filter(|test| counts(&test.path)) {
                let is_open = tests.iter().any(|open| (&open.root, &open.path) == (&test.root, &test.path));
                if !is_open || program.is_changed || rewritten.iter().any(|name| is_within(&test.path, name)) {
                    tests.push(test);
                }
            }
        }
        tests.extend(self.refusals.iter().map(|refusal| refusal.test.clone()));
        tests.sort_by_key(|test| test.hidden);
        Ok(tests)
    }

    fn unbuilt(&self, test: &CrateTest) -> Fate<'_> {
        let own = self.unbuilt.iter().find(|(stage, _)| (*stage == Stage::Hidden) == test.hidden);
        Fate::DoesNotCompile(own.map(|(_, errors)| errors.clone()).unwrap_or_default())
    }

    pub fn fate(&self, test: &CrateTest) -> Fate<'_> {
        if let Some(expected) = &test.errors {
            let refusal =
                self.refusals.iter().find(|own| (&own.test.name, own.test.hidden) == (&test.name, test.hidden));
            let Some(Refusal { errors, .. }) = refusal else { return self.unbuilt(test) };
            return match errors.iter().find(|(code, _)| {
                MISSING_NAMES.iter().any(|missing| code.starts_with(missing)) && !expected.contains(code)
            }) {
                Some((_, error)) => Fate::DoesNotCompile(error.clone()),
                None if errors.is_empty() => Fate::IsNotRefused,
                None => Fate::IsRightlyRefused,
            };
        }
        let own = self.programs.iter().find(|own| own.root == test.root && (own.stage == Stage::Hidden) == test.hidden);
        let Some(own) = own else { return self.unbuilt(test) };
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
                let position = self.position_among(&written, path);
                let test = CrateTest {
                    name: format!("{}{}", self.prefix, path.replace("r#", "").trim_start_matches(FUNCTION_PREFIX)),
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

    /// Of functions with its name, the one in the file that its path leads to.
    fn position_among(&self, written: &[(&str, String, String)], path: &str) -> Option<usize> {
        let fit = |(file, own, _): &(&str, String, String)| {
            let modules = path.split_once(own.as_str()).map_or("", |(modules, _)| modules).replace("::", "/");
            let module_file = format!("{}/", file.trim_end_matches(".rs").trim_end_matches("/mod"));
            let is_there = if modules.is_empty() { *file == self.root } else { module_file.ends_with(&modules) };
            (is_there, own.len())
        };
        (0..written.len()).filter(|at| is_within(path, &written[*at].1)).max_by_key(|at| fit(&written[*at]))
    }

    /// The file, the path within it, and the code of each test that is written out.
    fn written(&self) -> Vec<(&str, String, String)> {
        if !self.examples.is_empty() {
            return self
                .examples
                .iter()
                .map(|example| (self.root.as_str(), format!("{FUNCTION_PREFIX}{}", example.name), example.code.clone()))
                .collect();
        }
        let mut written = Vec::new();
        for (name, file) in self.tree.iter().filter(|(name, _)| name.ends_with(".rs")) {
            let tokens = lex(&file.text).unwrap_or_default();
            for member in members(&tokens, &|_| true).into_iter().filter(|member| is_test_function(&member.item)) {
                let item = &member.item;
                let named = function_name(item, &tokens);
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
        let own = self.losses.iter().filter(|loss| loss.tests.iter().any(|test| is_within(path, test)));
        // One that cost no test at once may be why a helper is missing.
        let general = self.losses.iter().filter(|loss| loss.tests.is_empty());
        Some(salvage::summary(own.chain(general)))
            .filter(|errors| !errors.is_empty())
            .unwrap_or_else(|| format!("the file that holds `{path}` is not part of your crate. Keep each module in the file where the starter has it, and check your `mod` lines"))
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
        let files = self.tree.iter().filter(|(name, _)| !name.ends_with(".rs"));
        let files = files.map(|(name, file)| (name.as_str(), file.as_written()));
        // Cargo starts a member's tests in that member's folder, so they find its files from here too.
        let near = files.clone().filter_map(|(name, text)| Some((name.strip_prefix(&self.package_folder)?, text)));
        files.chain(near).collect()
    }
}
