//! Builds all of a submission's crate: its libraries first, then each program of tests, side by side.

use std::sync::Arc;

use super::built::{BuiltCrate, Refusal, TestProgram};
use super::doctests::{self, Doctest, Expectation};
use super::guard;
use super::outline::test_code;
use super::recipe::{Role, Target};
use super::salvage::{self, Loss, Removed};
use super::tree::{Layout, Stage, Tree};
use super::workshop::{Failure, Libraries, Made, Product, Workshop};
use crate::language::program::{Program, Start};
use crate::language::rust::diagnostics::File;
use crate::language::rust::finding::{Finding, compile_error};
use crate::language::rust::inspector::{Inspector, Package};
use crate::language::rust::tokens::lex;
use crate::language::{BuildRequest, CompileError, Error};
use crate::model::code_rules::Style;
use crate::model::interface::Source;
use crate::model::names;
use crate::model::project::{Layer, MAX_FILES, MAX_MIB, folder_of};
use crate::parallel;

const DOCTESTS: &str = "doc";
const DOCTESTS_FILE: &str = "gauntlet-doctests.rs";
/// The starter's signatures decide these.
const DUE_TO_THE_STARTER: &[&str] = &["dead_code"];

/// One program of tests, or one example that must not compile.
struct Job<'a> {
    stage: Stage,
    target: Target,
    tree: Tree,
    layout: &'a Layout<'a>,
    examples: Vec<Doctest>,
}

impl Workshop<'_> {
    /// With an inspector, what the problem's rules forbid is a compile error.
    pub fn build(
        &self,
        request: &BuildRequest,
        inspector: Option<&Inspector>,
    ) -> Result<Result<(Program, Style), CompileError>, Error> {
        let main = request.source;
        let own = self.project.editable_files(main, request.siblings);
        if own.len() > MAX_FILES || own.values().map(|file| file.text.len()).sum::<usize>() > MAX_MIB << 20 {
            return Ok(Err(plain_error(&format!(
                "the editable files are more than the limit of {MAX_FILES} files or {MAX_MIB} MiB; remove some"
            ))));
        }
        let (open, hidden) =
            (Layout::new(self.project, &own, Stage::Open), Layout::new(self.project, &own, Stage::Hidden));
        let mut notes = Vec::new();
        let (libraries, checked) = match self.libraries(open.library(), &mut notes)? {
            Ok(built) => built,
            Err(made) => return Ok(Err(explain(&made, &own, main))),
        };
        let breaches = if self.project.allows_unsafe { Vec::new() } else { guard::unsafe_uses(&own) };
        if !breaches.is_empty() {
            return Ok(Err(compile_error(main, &breaches)));
        }
        let is_code = |tree: Tree| {
            Vec::from_iter(tree.into_iter().filter(|(name, _)| name.starts_with("src/") || name.ends_with(".rs")))
        };
        let hidden_libraries = match is_code(hidden.library()) == is_code(open.library()) {
            true => Some(libraries.clone()),
            false => self.libraries(hidden.library(), &mut Vec::new())?.ok().map(|(libraries, _)| libraries),
        };

        let mut jobs = self.jobs(&open, Stage::Open, &[]);
        let hidden_jobs =
            hidden_libraries.iter().flat_map(|_| self.jobs(&hidden, Stage::Hidden, &jobs)).collect::<Vec<_>>();
        jobs.extend(hidden_jobs);
        let libraries_of =
            |job: &Job| hidden_libraries.as_ref().filter(|_| job.stage == Stage::Hidden).unwrap_or(&libraries);
        let review = || {
            inspector.map_or(Ok(Ok(Style::default())), |inspector| self.review(inspector, &checked, &own, &libraries))
        };
        let (done, style) = parallel::both(
            if inspector.is_some() { request.lanes } else { 1 },
            || parallel::map(request.lanes, &jobs, |job| self.finish(job, libraries_of(job))),
            review,
        );
        let mut built = BuiltCrate::default();
        for finished in done {
            match finished? {
                Finished::Program(program) => built.programs.push(*program),
                Finished::Refusal(refusal) => built.refusals.push(refusal),
            }
        }
        notes.extend(self.note_on_hidden_tests(&built, &own));
        let mut program =
            Program::new(self.language, Start::Crate(Arc::new(built)), main.path.clone(), self.host.clone());
        program.notes = notes;
        Ok(style?.map(|style| (program, style)))
    }

    /// Also gives each crate that the student's code is in, as it was built.
    #[expect(clippy::type_complexity)]
    fn libraries(
        &self,
        tree: Tree,
        notes: &mut Vec<String>,
    ) -> Result<Result<(Libraries, Vec<(&Target, Tree)>), Made>, Error> {
        let (mut libraries, mut checked) = (Libraries::default(), Vec::new());
        let is_own_program = |target: &Target| {
            target.role == Role::Tests && self.is_in_source(target) && self.library_at(&target.root).is_none()
        };
        for target in &self.recipe.targets {
            let (product, target_as_built) = match target.role {
                Role::Library => (Product::Library, target.clone()),
                // A program of the instructor's is not needed by any test, and costs nothing if it does not compile.
                _ if is_own_program(target) && (self.project.is_editable(&target.root) || libraries.0.is_empty()) => {
                    (Product::Check, Target { role: Role::Program, ..target.clone() })
                }
                _ => continue,
            };
            let made = self.make(&target_as_built, product, tree.clone(), &libraries)?;
            let (Ok(file), false) = (&made.file, made.losses.iter().any(|loss| loss.kind == Removed::Other)) else {
                return Ok(Err(made));
            };
            notes.extend(
                made.losses
                    .first()
                    .map(|loss| format!("Part of the project was left out: {}", loss.error.replace('\n', " "))),
            );
            libraries.0.extend((product == Product::Library).then(|| (file.clone(), made.folder.clone())));
            checked.push((target, made.tree));
        }
        Ok(Ok((libraries, checked)))
    }

    fn is_in_source(&self, target: &Target) -> bool {
        !target.root.split('/').any(|part| ["tests", "benches"].contains(&part))
    }

    fn library_at(&self, root: &str) -> Option<&Target> {
        self.recipe.targets.iter().find(|target| target.role == Role::Library && target.root == root)
    }

    /// Those that this stage has, apart from what `earlier` jobs build just the same.
    fn jobs<'l>(&self, layout: &'l Layout, stage: Stage, earlier: &[Job]) -> Vec<Job<'l>> {
        let tree = layout.with_tests();
        let brought = || {
            (if stage == Stage::Open { &self.project.open } else { &self.project.hidden })
                .iter()
                .filter(|(name, _)| name.ends_with(".rs"))
        };
        let is_root = |name: &str| self.recipe.targets.iter().any(|target| target.root == name);
        let has_tests = |name: &str, file: &Source| {
            self.project.is_test_file(name) || !test_code(&lex(&file.text).unwrap_or_default()).is_empty()
        };
        let mut jobs = Vec::new();
        for target in
            self.recipe.targets.iter().filter(|target| target.role == Role::Tests && tree.contains_key(&target.root))
        {
            let is_wanted = match self.is_in_source(target) {
                true => brought().any(|(name, file)| !name.starts_with("tests/") && has_tests(name, file)),
                false => {
                    let may_be_its_own =
                        |name: &str| name == target.root || name.starts_with(folder_of(&target.root)) && !is_root(name);
                    !self.project.skips(&format!("{}::", target.name))
                        && brought().any(|(name, _)| may_be_its_own(name))
                }
            };
            jobs.extend(is_wanted.then(|| Job {
                stage,
                target: target.clone(),
                tree: tree.clone(),
                layout,
                examples: Vec::new(),
            }));
        }

        let Some(library) = self.recipe.targets.iter().rfind(|target| target.role == Role::Library) else {
            return jobs;
        };
        let is_program = |name: &str| name.contains("/bin/") || is_root(name) && name != library.root;
        let is_documented = |name: &str| {
            name.starts_with(folder_of(&library.root))
                && name.ends_with(".rs")
                && !is_program(name)
                && !self.project.is_test_file(name)
        };
        let mut examples =
            doctests::doctests(layout.given.iter().filter(|(name, _)| is_documented(name)).map(|(_, file)| file));
        let is_built =
            |example: &Doctest| earlier.iter().flat_map(|job| &job.examples).any(|other| other.code == example.code);
        examples.retain(|example| !is_built(example) && !self.project.skips(&format!("{DOCTESTS}::{}", example.name)));
        let (refused, run): (Vec<_>, Vec<_>) =
            examples.into_iter().partition(|example| example.expectation == Expectation::DoesNotCompile);
        let target = self.doctests_target(library);
        for examples in
            refused.into_iter().map(|example| vec![example]).chain([run]).filter(|examples| !examples.is_empty())
        {
            let mut tree = tree.clone();
            tree.insert(DOCTESTS_FILE.into(), doctests::as_crate(&Vec::from_iter(&examples), &library.name, layout));
            jobs.push(Job { stage, target: target.clone(), tree, layout, examples });
        }
        jobs
    }

    /// Examples can use the library, and all that its own tests can.
    fn doctests_target(&self, library: &Target) -> Target {
        let own_tests =
            self.recipe.targets.iter().find(|target| target.role == Role::Tests && target.root == library.root);
        let mut target = own_tests.unwrap_or(library).clone();
        target.externs.retain(|(name, _)| *name != library.name);
        target.externs.push((library.name.clone(), library.library_file().into()));
        Target { name: DOCTESTS.into(), root: DOCTESTS_FILE.into(), role: Role::Tests, ..target }
    }

    fn finish(&self, job: &Job, libraries: &Libraries) -> Result<Finished, Error> {
        if let [example @ Doctest { expectation: Expectation::DoesNotCompile, .. }] = &job.examples[..] {
            let made = self.make(&job.target, Product::Check, job.tree.clone(), libraries)?;
            return Ok(Finished::Refusal(Refusal::new(example, DOCTESTS, job.stage, &made)));
        }
        let Made { folder, tree, mut losses, file } =
            self.make(&job.target, Product::Tests, job.tree.clone(), libraries)?;
        let is_a_lost_check =
            losses.iter().any(|loss| loss.kind != Removed::Import) && losses.iter().all(|loss| loss.tests.is_empty());
        let errors = match &file {
            Ok(_) => Vec::new(),
            Err(Failure::Errors(errors)) => errors.iter().map(|error| salvage::describe(error, &tree)).collect(),
            Err(Failure::Whole(cause)) => vec![cause.clone()],
        };
        losses.extend(errors.into_iter().map(|error| Loss { error, tests: Vec::new(), kind: Removed::Other }));
        let file = file.ok().filter(|_| !is_a_lost_check);
        let listed = file.as_ref().map(|file| self.list(file)).transpose()?.unwrap_or_default();
        let start = file.map(|file| Start::Tests {
            readable: [&self.runtime, &[file.clone()][..]].concat(),
            file,
            home: Default::default(),
            _folder: folder,
            environment: job.target.environment.clone(),
        });
        Ok(Finished::Program(Box::new(TestProgram {
            root: job.target.root.clone(),
            prefix: if self.is_in_source(&job.target) && job.examples.is_empty() {
                String::new()
            } else {
                format!("{}::", job.target.name)
            },
            stage: job.stage,
            program: start.map(|start| Program::new(self.language, start, job.target.root.clone(), self.host.clone())),
            mark: job.layout.mark.clone(),
            examples: job.examples.clone(),
            listed,
            losses,
            tree,
        })))
    }

    fn review(
        &self,
        inspector: &Inspector,
        checked: &[(&Target, Tree)],
        own: &Layer,
        libraries: &Libraries,
    ) -> Result<Result<Style, CompileError>, Error> {
        let mut style = Style::default();
        for (target, tree) in checked {
            let mut flags = self.flags(target, libraries);
            flags.extend(
                (target.role == Role::Library)
                    .then(|| if target.is_macro { "--crate-type=proc-macro" } else { "--crate-type=lib" }.into()),
            );
            let mut package = Package {
                files: tree.iter().map(|(name, file)| (name.clone(), file.as_written().into())).collect(),
                own: own_files(own),
                root: &target.root,
                environment: target.environment.clone(),
                readable: libraries
                    .0
                    .iter()
                    .map(|(_, folder)| folder.path().into())
                    .chain(self.runtime.iter().cloned())
                    .collect(),
                editions: vec![target.edition],
                excused: DUE_TO_THE_STARTER,
                flags,
            };
            match inspector.review(&package)? {
                Ok(found) => (style.rustfmt, _) = (found.rustfmt, style.clippy.extend(found.clippy)),
                refused => return Ok(refused),
            }
            // The tests in the crate see the student's code as it is under `cfg(test)`.
            if own.keys().any(|name| tree[name].text.contains("cfg") && tree[name].text.contains("test")) {
                package.flags.push("--cfg=test".into());
                let mut breaches = inspector.breaches(&package)?;
                breaches.retain(|finding| finding.is_breach);
                if let Some(first) = breaches.first() {
                    return Ok(Err(compile_error(first.source, &breaches)));
                }
            }
        }
        Ok(Ok(style))
    }

    /// A hidden test's errors are never shown, so this names only what the starter or the reference makes public.
    fn note_on_hidden_tests(&self, built: &BuiltCrate, own: &Layer) -> Option<String> {
        let hidden = built.programs.iter().filter(|program| program.stage == Stage::Hidden);
        let errors: Vec<_> =
            hidden.flat_map(|program| &program.losses).filter_map(|loss| loss.error.lines().next()).collect();
        let defined: Vec<_> = own.values().flat_map(|file| super::public_names(&file.text)).collect();
        let is_missed =
            |name: &&String| !defined.contains(name) && errors.iter().any(|error| error.contains(&format!("{name}`")));
        let missing: Vec<_> = self.project.public_names.iter().filter(is_missed).collect();
        (!missing.is_empty())
            .then(|| format!("Hidden tests need {}, which your code lacks or keeps private.", names::quoted(&missing)))
    }
}

enum Finished {
    Program(Box<TestProgram>),
    Refusal(Refusal),
}

fn own_files(own: &Layer) -> Vec<File<'_>> {
    let code = own.iter().filter(|(name, _)| name.ends_with(".rs"));
    code.map(|(name, source)| File { source, name: name.clone(), inserted: 0..0 }).collect()
}

fn plain_error(message: &str) -> CompileError {
    CompileError { message: format!("error: {message}"), marks: Vec::new(), mended: None }
}

/// Why the crate itself does not build. An error in the instructor's part is only an echo if the student's has some.
fn explain(made: &Made, own: &Layer, main: &Source) -> CompileError {
    let errors = match &made.file {
        Err(Failure::Whole(cause)) => return plain_error(cause),
        Err(Failure::Errors(errors)) => &errors[..],
        Ok(_) => &[],
    };
    let files = own_files(own);
    let findings: Vec<Finding> =
        errors.iter().filter_map(|error| files.iter().find_map(|file| file.finding(error, ""))).collect();
    if let Some(first) = findings.first() {
        let main = findings.iter().map(|finding| finding.source).find(|source| source.path == main.path);
        let mut error = compile_error(main.unwrap_or(first.source), &findings);
        error.mended = error.mended.filter(|_| main.is_some());
        return error;
    }
    let described = made
        .losses
        .iter()
        .map(|loss| loss.error.clone())
        .chain(errors.iter().map(|error| salvage::describe(error, &made.tree)));
    plain_error(&format!(
        "the project's own code does not compile with yours:\n{}",
        described.take(5).collect::<Vec<_>>().join("\n")
    ))
}
