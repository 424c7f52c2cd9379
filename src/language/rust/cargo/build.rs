//! Builds all of a submission's crate: its libraries first, then each program of tests, side by side.

use std::cmp::Reverse;
use std::sync::Arc;

use super::built::{BuiltCrate, Refusal, TestProgram};
use super::doctests::Expectation;
use super::library::{self, Compiled};
use super::plan::{Planner, Unit};
use super::salvage::{self, Loss, Removed};
use super::tree::{Layout, Stage, Tree};
use super::workshop::{Failure, Libraries, Made, Product, Workshop};
use super::{guard, public_names};
use crate::language::program::{Program, Start};
use crate::language::rust::finding::compile_error;
use crate::language::rust::inspector::Inspector;
use crate::language::{BuildRequest, CompileError, Error};
use crate::model::code_rules::Style;
use crate::model::names;
use crate::model::project::{Layer, MAX_FILES, MAX_MIB, is_past_the_limit};
use crate::parallel;

enum Finished {
    Program(Box<TestProgram>),
    Refusal(Box<Refusal>),
}

impl Workshop<'_> {
    /// With an inspector, what the problem's rules forbid is a compile error.
    pub fn build(
        &self,
        request: &BuildRequest,
        inspector: Option<&Inspector>,
    ) -> Result<Result<(Program, Style), CompileError>, Error> {
        let main = request.source;
        let mut own = self.project.editable_files(main, request.siblings);
        if is_past_the_limit(&own) {
            let limit = format!("the limit of {MAX_FILES} files or {MAX_MIB} MiB");
            return Ok(Err(library::plain_error(&format!("the editable files are more than {limit}; remove some"))));
        }
        let has_unsafe = !self.project.allows_unsafe && !guard::unsafe_uses(&own).is_empty();
        if has_unsafe {
            self.leave_out_unsafe_strays(&mut own)?;
        }
        let open = Layout::new(self.project, &own, Stage::Open);
        let mut compiled = self.compile_without_tests(&open.library())?;
        if let Some((_, made)) = compiled.broken.first() {
            let error = library::explain(made, &own, main);
            if compiled.crates.is_empty() {
                return Ok(Err(error));
            }
            let places =
                error.marks.iter().take(1).map(|mark| format!("{}:{}: {}", mark.path, mark.line, mark.message));
            compiled.notes.extend(places.map(|place| format!("Part of your code does not compile. {place}")));
        }
        let breaches = if has_unsafe { guard::unsafe_uses(&own) } else { Vec::new() };
        if !breaches.is_empty() {
            return Ok(Err(compile_error(main, &breaches)));
        }
        let (built, style) = parallel::both(
            if inspector.is_some() { request.lanes } else { 1 },
            || self.build_tests(&own, &open, &compiled, request.lanes),
            || inspector.map_or(Ok(Ok(Style::default())), |inspector| self.review(inspector, &compiled, &own)),
        );
        let built = built?;
        let notes = compiled.notes.into_iter().chain(self.note_on_hidden_tests(&built, &own)).collect();
        let mut program = self.program(Start::Crate(Arc::new(built)), &main.path);
        program.notes = notes;
        Ok(style?.map(|style| (program, style)))
    }

    /// A file that merely lies in the student's folder costs nothing, whatever is in it.
    fn leave_out_unsafe_strays(&self, own: &mut Layer) -> Result<(), Error> {
        let unsafe_files: Vec<_> = guard::unsafe_uses(own).iter().map(|finding| finding.source.path.clone()).collect();
        let mut rest = own.clone();
        rest.retain(|name, file| self.project.expected_files.contains(name) || !unsafe_files.contains(&file.path));
        if rest.len() < own.len()
            && self.compile_without_tests(&Layout::new(self.project, &rest, Stage::Open).library())?.broken.is_empty()
        {
            *own = rest;
        }
        Ok(())
    }

    fn program(&self, start: Start, file_name: &str) -> Program {
        Program::new(self.language, start, file_name.into(), self.host.clone())
    }

    fn build_tests(&self, own: &Layer, open: &Layout, compiled: &Compiled, lanes: usize) -> Result<BuiltCrate, Error> {
        let mut built = BuiltCrate::default();
        let mut planner = Planner { project: self.project, recipe: &self.recipe, units: Vec::new() };
        planner.add(open);

        // Hidden files seldom change more than tests, and then the same libraries serve.
        let hidden = Layout::new(self.project, own, Stage::Hidden);
        let code = |tree: Tree| {
            Vec::from_iter(tree.into_iter().filter(|(name, _)| name.starts_with("src/") || name.ends_with(".rs")))
        };
        let is_same = code(hidden.library()) == code(open.library());
        let with_hidden = (!is_same).then(|| self.compile_without_tests(&hidden.library())).transpose()?;
        let compiled_at = |stage| with_hidden.as_ref().filter(|_| stage == Stage::Hidden).unwrap_or(compiled);
        planner.add(&hidden);

        let mut units = Vec::new();
        for (position, unit) in planner.units.iter().enumerate() {
            match compiled_at(unit.stage).obstacle_to(&unit.target) {
                Some(made) => built.unbuilt.push((unit.stage, salvage::summary(losses_of(made).iter()))),
                None => units.push((position, unit)),
            }
        }
        // The slowest starts first, so that the others fit beside it.
        units.sort_by_key(|(_, unit)| Reverse(unit.weight()));
        let mut done = parallel::map(lanes, &units, |(position, unit)| {
            (*position, self.finish(unit, &compiled_at(unit.stage).libraries, &open.mark))
        });
        done.sort_by_key(|(position, _)| *position);
        for (_, finished) in done {
            match finished? {
                Finished::Program(program) => built.programs.push(*program),
                Finished::Refusal(refusal) => built.refusals.push(*refusal),
            }
        }
        Ok(built)
    }

    fn finish(&self, unit: &Unit, libraries: &Libraries, mark: &str) -> Result<Finished, Error> {
        let target = &unit.target;
        if let Some(example) =
            unit.examples.first().filter(|example| example.expectation == Expectation::DoesNotCompile)
        {
            let made = self.make(target, Product::Refusal, unit.tree.clone(), libraries)?;
            return Ok(Finished::Refusal(Refusal::new(example, &target.prefix(), unit.stage, &made).into()));
        }
        let made = self.make(target, Product::Tests, unit.tree.clone(), libraries)?;
        let losses = losses_of(&made);
        // What no test names may be a check that passes by compiling. Its failure must cost something.
        let is_a_check =
            |loss: &Loss| loss.kind == Removed::Other || loss.kind == Removed::Function && !target.is_in_source();
        let has_lost_a_check = losses.iter().any(is_a_check) && losses.iter().all(|loss| loss.tests.is_empty());
        let file = made.file.ok().filter(|_| !has_lost_a_check);
        let listed = file.as_ref().map(|file| self.list(file)).transpose()?.unwrap_or_default();
        let start = file.map(|file| Start::Tests {
            readable: [&self.runtime, std::slice::from_ref(&file)].concat(),
            file,
            environment: target.environment.clone(),
            home: Default::default(),
            _folder: made.folder,
        });
        Ok(Finished::Program(Box::new(TestProgram {
            root: target.root.clone(),
            prefix: target.prefix(),
            package_folder: target.package_folder(),
            stage: unit.stage,
            program: start.map(|start| self.program(start, &target.root)),
            mark: mark.into(),
            is_changed: unit.is_changed,
            examples: unit.examples.clone(),
            tree: made.tree,
            listed,
            losses,
        })))
    }

    /// A hidden test's errors are never shown, so this names only what the starter or the reference makes public.
    fn note_on_hidden_tests(&self, built: &BuiltCrate, own: &Layer) -> Option<String> {
        let hidden = built.programs.iter().filter(|program| program.stage == Stage::Hidden);
        let headlines = hidden.flat_map(|program| &program.losses).filter_map(|loss| loss.error.lines().next());
        let named: Vec<_> = headlines.flat_map(|headline| headline.split(['`', ':'])).collect();
        let defined: Vec<_> = own.values().flat_map(|file| public_names(&file.text)).collect();
        let is_missed = |name: &&String| named.contains(&name.as_str()) && !defined.contains(name);
        let missing: Vec<_> = self.project.public_names.iter().filter(is_missed).collect();
        let note = format!("Hidden tests need {}, which your code lacks or keeps private.", names::quoted(&missing));
        (!missing.is_empty()).then_some(note)
    }
}

/// What was taken out of a crate, and then the errors that were left.
fn losses_of(made: &Made) -> Vec<Loss> {
    let left = match &made.file {
        Ok(_) => Vec::new(),
        Err(Failure::Errors(errors)) => errors.iter().map(|error| salvage::describe(error, &made.tree)).collect(),
        Err(Failure::Whole(cause)) => vec![cause.clone()],
    };
    let left = left.into_iter().map(|error| Loss { error, tests: Vec::new(), kind: Removed::Other });
    made.losses.iter().cloned().chain(left).collect()
}
