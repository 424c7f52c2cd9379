//! Runs one of a crate's tests, and reads the witness's report of how it ended.

use std::collections::hash_map::{Entry, RandomState};
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

use crate::compare::tokens;
use crate::disk::cache::Cache;
use crate::judge::Fault;
use crate::judge::kind::{Question, Referee};
use crate::judge::outcome::Outcome;
use crate::judge::runner::Runner;
use crate::language::{CrateTest, Fate, Panic, Place, Program, Reply, TestProgram};
use crate::model::limits::Limits;
use crate::model::project::Project;
use crate::model::reason::{Cause, Reason};
use crate::model::stream::TokenRules;
use crate::model::verdict::Verdict;
use crate::model::wire::Reader;
use crate::sandbox::Cancel;

const MAX_DETAIL_LETTERS: usize = 1000;

pub struct CargoReferee {
    limits: Limits,
    /// How the panics of code that is yet to be written begin.
    stubs: Vec<&'static str>,
    cache: Cache,
    cancel: Cancel,
    /// For each program of tests, by its address: a launcher, and the folder that its tests may write to.
    started: HashMap<*const Program, (Runner, TempDir)>,
}

/// A panic, at a line of a file as it was built.
struct Thrown {
    file: String,
    line: usize,
    message: String,
}

impl CargoReferee {
    pub fn new(project: &Project, limits: Limits, cache: Cache, cancel: &Cancel) -> Self {
        // Elsewhere a student may mean `unimplemented!()`, for what a function does not support.
        let is_a_stub = project.starters().any(|(_, file)| file.text.contains("unimplemented!"));
        let stubs = ["not yet implemented"].into_iter().chain(is_a_stub.then_some("not implemented")).collect();
        Self { limits, stubs, cache, cancel: cancel.clone(), started: HashMap::new() }
    }

    fn run_test(
        &mut self,
        test: &CrateTest,
        tests: &TestProgram,
        program: &Program,
        whole: &Runner,
    ) -> Result<Outcome, Fault> {
        let (runner, folder) = match self.started.entry(std::ptr::from_ref(program)) {
            Entry::Occupied(started) => started.into_mut(),
            Entry::Vacant(vacant) => {
                let folder = self.cache.scratch()?;
                vacant.insert((Runner::new(&program.at_home(folder.path()), self.limits, &self.cancel)?, folder))
            }
        };
        refill(folder.path(), tests.data()).map_err(|error| self.cache.error(error))?;
        runner.time_like(whole);
        let secret = RandomState::new().hash_one(&test.path).to_string();
        let mut outcome = runner.fresh(format!("{secret} {}", test.path).as_bytes(), None)?;
        let harness = cut_harness(&mut outcome.printed);
        let Some(report) = outcome.answer.take() else { return Ok(outcome) };
        let mut reader = Reader(&report);
        let mut fields = std::iter::from_fn(|| Some(String::from_utf8_lossy(reader.block()?).into_owned()));
        let (said_secret, code) = (fields.next(), fields.next());
        let panics: Vec<_> = std::iter::from_fn(|| {
            Some(Thrown { file: fields.next()?, line: fields.next()?.parse().ok()?, message: fields.next()? })
        })
        .collect();
        // `todo!()` is not the panic that a `#[should_panic]` test asks for.
        let unfinished = panics
            .iter()
            .find(|panic| self.stubs.iter().any(|stub| panic.message.starts_with(stub)) && is_students(panic, tests));
        let ending = match (code.as_deref(), unfinished.or(decisive(&panics, tests))) {
            _ if said_secret != Some(secret) => Outcome::failed(Verdict::RuntimeError, Reason::NeverReturned, None),
            (Some("0"), _) if unfinished.is_none() => passed(),
            (_, Some(panic)) if unfinished.is_none() && harness.contains("did not contain expected") => {
                let detail = format!("it panics, but with another message: {:.MAX_DETAIL_LETTERS$}", panic.message);
                Outcome::failed(Verdict::WrongAnswer, Reason::TestFails, Some(detail))
            }
            _ if harness.contains("did not panic") => Outcome::failed(Verdict::WrongAnswer, Reason::NoPanic, None),
            (_, Some(panic)) => panicked(panic, tests),
            (_, None) => {
                Outcome::failed(Verdict::WrongAnswer, Reason::TestFails, Some("what it printed says why".into()))
            }
        };
        Ok(Outcome { usage: outcome.usage, printed: outcome.printed, ..ending })
    }
}

impl Referee for CargoReferee {
    fn run(&mut self, runner: &mut Runner, input: &[u8], _: Option<&[u8]>) -> Result<Outcome, Fault> {
        let test: Option<CrateTest> = serde_json::from_slice(input).ok();
        let Some((test, built)) = test.zip(runner.program().as_crate()) else {
            return Err(Fault::Machine("a test of a Cargo problem is damaged. Try again with `--fresh`".into()));
        };
        Ok(match built.fate(&test) {
            Fate::Runs(tests, program) => self.run_test(&test, tests, program, runner)?,
            Fate::DoesNotCompile(errors) => {
                Outcome::failed(Verdict::CompileError, Reason::TestDoesNotCompile, Some(errors))
            }
            Fate::IsRightlyRefused => passed(),
            Fate::IsNotRefused => Outcome::failed(Verdict::WrongAnswer, Reason::Compiles, None),
        })
    }

    fn accepts(&mut self, _: Question, _: &[u8]) -> Result<bool, Fault> {
        Ok(false)
    }
}

fn passed() -> Outcome {
    Outcome::of_reply(Reply::Returned(Vec::new()))
}

/// Leaves nothing of an earlier test. The folder itself stays, since the sandbox knows it.
fn refill(folder: &Path, data: BTreeMap<&str, &str>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
    }
    for (name, text) in data {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// Leaves only the test's own prints, and gives what the harness said after them.
fn cut_harness(printed: &mut String) -> String {
    if let Some(start) = printed.find(" ... ").filter(|_| printed.starts_with("\nrunning 1 test\n")) {
        printed.replace_range(..start + " ... ".len(), "");
    }
    let end = printed.rfind("FAILED\n\nfailures:").or_else(|| printed.rfind("ok\n\ntest result:"));
    printed.split_off(end.unwrap_or(printed.len()))
}

fn is_students(panic: &Thrown, tests: &TestProgram) -> bool {
    matches!(tests.place(&panic.file, panic.line), Some(Place::Students { .. }))
}

/// The last panic fails the test. Unless it is an assertion, it may only pass on one from another thread.
fn decisive<'a>(panics: &'a [Thrown], tests: &TestProgram) -> Option<&'a Thrown> {
    let last = panics.last()?;
    panics.iter().find(|panic| !last.message.starts_with("assertion") && is_students(panic, tests)).or(Some(last))
}

fn panicked(panic: &Thrown, tests: &TestProgram) -> Outcome {
    let brief = |message: &str| format!("{message:.MAX_DETAIL_LETTERS$}");
    let mut crash = Outcome::of_reply(Reply::Panicked(Panic { message: brief(&panic.message), line: None }));
    // A second build would not find the line of a panic in the standard library, as it does for a function.
    crash.has_panicked = false;
    let (path, line, code) = match tests.place(&panic.file, panic.line) {
        None => return crash,
        Some(Place::Students { path, line }) => {
            crash.cause = crash.cause.map(|cause| Cause { file: Some(path.into()), line: Some(line), ..cause });
            return crash;
        }
        Some(Place::Instructors { path, line, code }) => (path, line, code),
    };
    let sides =
        panic.message.split_once("\n  left: ").and_then(|(head, sides)| Some((head, sides.split_once("\n right: ")?)));
    let sides = sides.filter(|(_, (left, right))| left != right);
    let exactly = TokenRules { case_sensitive: true, space_change_sensitive: true, ..TokenRules::default() };
    let difference =
        sides.and_then(|(_, (left, right))| tokens::difference(left.as_bytes(), right.as_bytes(), exactly).ok());
    let message = brief(&tests.unmarked(sides.map_or(&panic.message, |(head, _)| head)));
    let detail = format!("{message}\nat {path}:{line}: {code}");
    Outcome {
        difference: difference.map(Box::new),
        ..Outcome::failed(Verdict::WrongAnswer, Reason::TestFails, Some(detail))
    }
}
