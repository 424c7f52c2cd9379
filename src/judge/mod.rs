//! A problem and a submission become a judgement. Front ends come here through `grading`.

mod arena;
mod behaviour;
mod cargo;
mod crashes;
mod diagnose;
mod explain;
mod function;
mod grade;
mod input_size;
mod kind;
mod memory;
mod outcome;
mod own_input;
mod own_tests;
mod practice;
#[cfg(test)]
mod properties;
mod runner;
mod search;
mod self_test;
mod streams;
mod suite;
mod sweep;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use arena::{Arena, Probe, unsearchable};
pub use crashes::finds_only_crashes;
pub use explain::{Search, lacks_inputs, no_counterexamples};
pub use grade::{Event, Timing};
pub use kind::Referee;
pub use kind::{Inputs, Lane, Purpose, Sample, show_input, show_output, values_of};
pub use memory::Lesson;
pub use own_tests::{OwnTestEnding, OwnTestRun};
pub use runner::{Runner, is_near_miss};
pub use search::{Effort, Hunt};
pub use self_test::self_test;
pub use suite::{Case, Suite};
pub use sweep::Sweep;

use crate::disk::cache::CacheError;
use crate::language::{self, BuildRequest, Built, Language, Languages, Profile, Program};
use crate::model::interface::{Part, Source};
pub use crate::model::judgement::Fault;
use crate::model::judgement::{CompileError, Judgement, Keep, Obstacle};
use crate::model::limits::Limits;
use crate::model::names;
use crate::problem::Problem;
use crate::sandbox::{self, Cancel, Isolation};
use crate::submission::Submission;

/// Each one is a wait, and the rest would likely be no different.
pub const TIME_OUTS_BEFORE_SKIPPING: usize = 3;

/// All that decides a judgement, apart from the toolchain.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub submission: Submission,
    pub options: Options,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Options {
    pub keep: Keep,
    pub examples_only: bool,
}

impl Job {
    /// One of the problem's own files, judged like a submission.
    pub fn of_own_file(problem: &Arc<Problem>, source: &Source) -> Self {
        let mut submission = Submission::new("", source.clone());
        let others = kind::of(problem).files_with(source).iter().filter(|other| other.path != source.path);
        submission.files.others.extend(others.cloned());
        Self { problem: problem.clone(), submission, options: Options::default() }
    }

    fn is_own_file(&self) -> bool {
        self.submission.files.main.path.starts_with(&self.problem.files.shown(""))
    }

    fn build_request(&self) -> BuildRequest<'_> {
        let files = &self.submission.files;
        BuildRequest {
            siblings: &files.others,
            answers_several: self.submission.answers_several,
            ..request(&self.problem, &files.main)
        }
    }
}

impl From<sandbox::Error> for Fault {
    fn from(error: sandbox::Error) -> Self {
        if matches!(error, sandbox::Error::Cancelled) { Self::Cancelled } else { Self::Machine(error.to_string()) }
    }
}

impl From<language::Error> for Fault {
    fn from(error: language::Error) -> Self {
        match error {
            language::Error::Sandbox(error) => error.into(),
            language::Error::Project(fault) => Self::Problem(fault),
            error => Self::Machine(error.to_string()),
        }
    }
}

impl From<CacheError> for Fault {
    fn from(error: CacheError) -> Self {
        Self::Machine(error.to_string())
    }
}

#[derive(Debug, Clone)]
pub struct Settings {
    pub isolation: Isolation,
    /// Reuse no earlier result. Builds are still reused.
    pub fresh: bool,
    /// How many tests of one submission may run at once.
    pub lanes: usize,
    pub languages: Languages,
}

/// Cheap to make, and safe to share between threads.
pub struct Judge {
    pub settings: Settings,
    memory: memory::Memory,
}

impl Judge {
    /// A missing toolchain or cache shows as a fault of each job.
    pub fn new(settings: Settings) -> Self {
        Self { settings, memory: memory::Memory::new() }
    }

    pub fn languages(&self) -> &Languages {
        &self.settings.languages
    }

    pub fn lanes(&self) -> usize {
        self.settings.lanes
    }

    pub fn toolchain(&self, language: &Language) -> Result<String, Fault> {
        self.tools()?.builder.version(language).map_err(|error| Fault::Setup(error.to_string()))
    }

    /// With every answer written down, a reference whose toolchain is missing keeps nobody from being graded.
    fn reference<'a>(&self, problem: &'a Problem) -> Option<&'a Source> {
        let source = problem.reference.as_ref()?;
        let is_usable = || self.toolchain(self.languages().of_source(source)).is_ok();
        (kind::of(problem).needs_reference() || problem.sweep.is_some() || is_usable()).then_some(source)
    }

    /// The problem's own files that run when it is graded.
    pub fn programs<'a>(&self, problem: &'a Problem) -> impl Iterator<Item = &'a Source> + use<'a> {
        self.reference(problem).into_iter().chain(kind::of(problem).helpers())
    }

    /// A judgement that says only what was to be judged.
    fn blank(&self, job: &Job) -> Judgement {
        Judgement {
            problem_digest: Some(job.problem.digest.hex()),
            toolchain: self.toolchain(self.languages().of_source(&job.submission.files.main)).ok(),
            ..job.submission.unjudged(&job.problem.slug, job.problem.points)
        }
    }

    pub fn faulted(&self, job: &Job, fault: Fault) -> Judgement {
        Judgement { obstacle: Some(Obstacle::Fault(fault)), ..self.blank(job) }
    }

    pub fn build(&self, problem: &Problem, source: &Source, cancel: &Cancel) -> Result<Built, Fault> {
        self.build_request(&request(problem, source), cancel)
    }

    pub fn build_submission(&self, job: &Job, cancel: &Cancel) -> Result<Built, Fault> {
        match self.check_language(job)? {
            Ok(()) => self.build_request(&job.build_request(), cancel),
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    /// A language that the problem does not take is a compile error. The problem's own files may be in any.
    fn check_language(&self, job: &Job) -> Result<Result<(), CompileError>, Fault> {
        let source = &job.submission.files.main;
        let language = self.languages().of_source(source);
        let allowed = job.problem.languages_among(self.languages()).map_err(Fault::Problem)?;
        let allowed: Vec<_> = allowed.iter().map(|allowed| &allowed.name).collect();
        if job.is_own_file() || allowed.contains(&&language.name) {
            return self.toolchain(language).map(|_| Ok(()));
        }
        let (path, allowed) = (&source.path, names::quoted(&allowed));
        let message = format!("error: {path} is {}, but this problem takes only {allowed}", language.name);
        Ok(Err(CompileError { message, marks: Vec::new(), mended: None }))
    }

    fn with_lanes<'a>(&self, request: &BuildRequest<'a>) -> BuildRequest<'a> {
        BuildRequest { lanes: self.lanes(), ..*request }
    }

    fn build_request(&self, request: &BuildRequest, cancel: &Cancel) -> Result<Built, Fault> {
        Ok(self.tools()?.builder.build(&self.with_lanes(request), cancel)?)
    }

    /// Builds one of the problem's own files, whose compile errors are the problem's fault.
    pub fn build_part(
        &self,
        problem: &Problem,
        source: &Source,
        part: Part,
        cancel: &Cancel,
    ) -> Result<Program, Fault> {
        let generous = problem.limits.generous();
        let limits = if part == Part::Solution {
            Limits { compile_ms: generous.compile_ms, ..problem.limits }
        } else {
            generous
        };
        let kind = kind::of(problem);
        let siblings = if part == Part::Solution { kind.files_with(source) } else { kind.built_with(part) };
        let built = self.build_request(&BuildRequest { part, limits, siblings, ..request(problem, source) }, cancel)?;
        built.map_err(|error| Fault::Problem(format!("{} does not build:\n{}", source.path, error.message)))
    }
}

fn request<'a>(problem: &'a Problem, source: &'a Source) -> BuildRequest<'a> {
    BuildRequest {
        source,
        siblings: kind::of(problem).files_with(source),
        answers_several: false,
        part: Part::Solution,
        form: problem.form(),
        limits: problem.limits,
        additions: problem.additions(),
        lanes: 1,
        profile: Profile::Usual,
    }
}
