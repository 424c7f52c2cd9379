//! Builds the crate without its tests. A library or a program that fails here costs all the tests that need it.

use super::recipe::{Role, Target};
use super::salvage::{self, Removed};
use super::tree::Tree;
use super::workshop::{Failure, Libraries, Made, Product, Workshop};
use crate::language::rust::diagnostics::File;
use crate::language::rust::finding::{Finding, compile_error};
use crate::language::{CompileError, Error};
use crate::model::interface::Source;
use crate::model::project::Layer;

const MAX_ERRORS_SHOWN: usize = 5;

#[derive(Default)]
pub struct Compiled<'a> {
    pub libraries: Libraries,
    /// Each library or program that has the student's code, as it was built.
    pub crates: Vec<(&'a Target, Tree)>,
    /// The others, with why they do not build.
    pub broken: Vec<(&'a Target, Made)>,
    pub notes: Vec<String>,
}

impl Compiled<'_> {
    /// The failure that keeps this target from being built.
    pub fn obstacle_to(&self, target: &Target) -> Option<&Made> {
        let needs =
            |other: &Target| other.root == target.root || target.externs.iter().any(|(_, file)| other.makes(file));
        self.broken.iter().find(|(other, _)| needs(other)).map(|(_, made)| made)
    }
}

impl Workshop<'_> {
    pub(super) fn compile_without_tests(&self, tree: &Tree) -> Result<Compiled<'_>, Error> {
        let mut compiled = Compiled::default();
        for target in &self.recipe.targets {
            let product = match target.role {
                Role::Library => Product::Library,
                Role::Tests if self.is_students_program(target) => Product::Check,
                Role::Tests | Role::Program => continue,
            };
            if product == Product::Check && compiled.obstacle_to(target).is_some() {
                continue;
            }
            let made = self.make(target, product, tree.clone(), &compiled.libraries)?;
            let has_lost_a_check = made.losses.iter().any(|loss| loss.kind == Removed::Other);
            let (Ok(file), false) = (&made.file, has_lost_a_check) else {
                compiled.broken.push((target, made));
                continue;
            };
            if product == Product::Library {
                compiled.libraries.0.push((file.clone(), made.folder.clone()));
            }
            if let Some(loss) = made.losses.first() {
                compiled.notes.push(format!("Part of the project was left out: {}", loss.error.replace('\n', " ")));
            }
            compiled.crates.push((target, made.tree));
        }
        Ok(compiled)
    }

    /// No test runs a program, so one that only calls the student's library need not compile.
    fn is_students_program(&self, tests: &Target) -> bool {
        let mut libraries = self.recipe.libraries().peekable();
        let has_own_code = libraries.peek().is_none() || self.project.is_editable(&tests.root);
        tests.is_in_source() && has_own_code && libraries.all(|library| library.root != tests.root)
    }
}

pub fn own_files(own: &Layer) -> Vec<File<'_>> {
    let code = own.iter().filter(|(name, _)| name.ends_with(".rs"));
    code.map(|(name, source)| File { source, name: name.clone(), inserted: 0..0 }).collect()
}

pub fn plain_error(message: &str) -> CompileError {
    CompileError { message: format!("error: {message}"), marks: Vec::new(), mended: None }
}

/// An error in the instructor's part is only an echo if the student's part has some.
pub fn explain(made: &Made, own: &Layer, main: &Source) -> CompileError {
    let errors = match &made.file {
        Err(Failure::Whole(cause)) => return plain_error(cause),
        Err(Failure::Errors(errors)) => &errors[..],
        Ok(_) => &[],
    };
    let files = own_files(own);
    let own_error = |error| files.iter().find_map(|file| file.finding(error, ""));
    let findings: Vec<Finding> = errors.iter().filter_map(own_error).collect();
    if !findings.is_empty() {
        return compile_error(own.values().find(|file| file.path == main.path).unwrap_or(main), &findings);
    }
    let last = errors.iter().map(|error| salvage::describe(error, &made.tree));
    let all: Vec<_> = made.losses.iter().map(|loss| loss.error.clone()).chain(last).take(MAX_ERRORS_SHOWN).collect();
    plain_error(&format!("the project's own code does not compile with yours:\n{}", all.join("\n")))
}
