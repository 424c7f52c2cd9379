//! What a judge keeps from one job to the next: a bounded amount in memory, more in the cache, and never a fault.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use moka::policy::EvictionPolicy;
use moka::sync::Cache as Kept;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Fault, Job, Judge, Probe, Suite};
use crate::disk::cache::{Cache, Key};
use crate::language::Builder;
use crate::model::interface::Source;
use crate::problem::Problem;
use crate::sandbox::Cancel;
use crate::submission::Submission;

/// Toolchains are then looked for again, so that one that was installed or upgraded meanwhile is noticed.
const TOOLS_LIFE: Duration = Duration::from_secs(60);
const UNUSED_LIFE: Duration = Duration::from_secs(600);

/// Of the grader's own build, as it was when it started.
static IDENTITY: LazyLock<Key> =
    LazyLock::new(|| Key::new(env!("CARGO_PKG_VERSION")).with_file(&std::env::current_exe().unwrap_or_default()));

pub struct Tools {
    pub cache: Cache,
    pub builder: Builder,
}

pub struct Memory {
    tools: Kept<(), Arc<Tools>>,
    suites: Kept<Key, Arc<Suite>>,
    /// The small inputs of searches, with their answers.
    pub batches: Kept<Key, Arc<[Probe]>>,
    /// The outputs that a checker has accepted, each with its test. Right programs mostly print the same.
    pub approvals: Kept<Key, ()>,
}

impl Memory {
    pub fn new() -> Self {
        Self {
            tools: Kept::builder().time_to_live(TOOLS_LIFE).build(),
            suites: bounded(1024, |suite| {
                let cases: usize = suite.cases.iter().map(|case| case.input.len() + case.expected.len()).sum();
                cases + suite.sweep.as_ref().map_or(0, |sweep| bytes_of(&sweep.probes))
            }),
            batches: bounded(64, |batch| bytes_of(batch)),
            approvals: bounded(8, |()| 0),
        }
    }
}

fn bytes_of(probes: &[Probe]) -> usize {
    probes.iter().map(|probe| size_of::<Probe>() + probe.input.len() + probe.expected.len()).sum()
}

fn bounded<T: Clone + Send + Sync + 'static>(mib: u64, bytes: fn(&T) -> usize) -> Kept<Key, T> {
    const BYTES_OF_AN_ENTRY: usize = 256;
    let weigh = move |_: &Key, kept: &T| u32::try_from(BYTES_OF_AN_ENTRY + bytes(kept)).unwrap_or(u32::MAX);
    let builder = Kept::builder().max_capacity(mib << 20).weigher(weigh).time_to_idle(UNUSED_LIFE);
    builder.eviction_policy(EvictionPolicy::lru()).build()
}

/// What some work gave, and whether it is worth remembering.
pub enum Lesson<T> {
    Lasting(T),
    /// Doing it again may give more.
    CutShort(T),
    TooLarge(T),
}

impl Judge {
    pub(super) fn tools(&self) -> Result<Arc<Tools>, Fault> {
        let find = || {
            let cache = Cache::open()?;
            let builder = Builder::new(self.languages().clone(), cache.clone(), self.settings.isolation)?;
            Ok(Arc::new(Tools { cache, builder }))
        };
        self.memory
            .tools
            .try_get_with((), find)
            .map_err(|error: Arc<crate::language::Error>| Fault::Setup(error.to_string()))
    }

    /// After a fault: the cache may have been deleted, or a toolchain replaced.
    pub fn forget_tools(&self) {
        self.memory.tools.invalidate(&());
    }

    /// Covers the problem, and the toolchains of its programs and of one more.
    pub(super) fn key(&self, kind: &str, problem: &Problem, source: Option<&Source>) -> Result<Key, Fault> {
        let toolchains = self.tools()?.builder.identity(self.programs(problem).chain(source));
        let key = Key::new(kind).with(*IDENTITY).with(problem.digest).with(toolchains);
        Ok(source.map_or(key, |source| key.with(&source.path).with(&source.text)))
    }

    pub fn job_key(&self, kind: &str, job: &Job) -> Result<Key, Fault> {
        let Submission { files, answers_several, .. } = &job.submission;
        let rest =
            serde_json::to_vec(&(&files.main.legacy, &files.others, answers_several, job.options)).unwrap_or_default();
        Ok(self.key(kind, &job.problem, Some(&files.main))?.with(rest))
    }

    /// What `work` gave before under this key, or else what it gives now.
    pub fn remembered<T: Serialize + DeserializeOwned, E: From<Fault>>(
        &self,
        key: Key,
        work: impl FnOnce() -> Result<Lesson<T>, E>,
    ) -> Result<T, E> {
        let cache = &self.tools()?.cache;
        if !self.settings.fresh
            && let Some(known) = cache.get_json(key)
        {
            return Ok(known);
        }
        match work()? {
            Lesson::CutShort(done) | Lesson::TooLarge(done) => Ok(done),
            Lesson::Lasting(done) => {
                // A full disk only slows the next run.
                let _ = cache.put_json(key, &done);
                Ok(done)
            }
        }
    }

    /// The problem's tests with their answers. Threads that ask for the same one wait for the first.
    pub fn suite(&self, problem: &Problem, examples_only: bool, cancel: &Cancel) -> Result<Arc<Suite>, Fault> {
        let cache = &self.tools()?.cache;
        let key = self.key("suite", problem, None)?.with([u8::from(examples_only)]);
        let load = || {
            if !self.settings.fresh
                && let Some(stored) = cache.get(key).and_then(|bytes| Suite::from_bytes(&bytes))
            {
                return Ok(Arc::new(stored));
            }
            let suite = Suite::prepare(self, problem, examples_only, cancel)?;
            let _ = cache.put(key, &suite.to_bytes());
            Ok(Arc::new(suite))
        };
        loop {
            match self.memory.suites.try_get_with(key, load).map_err(Arc::unwrap_or_clone) {
                // The thread that this one waited for was cancelled.
                Err(Fault::Cancelled) if !cancel.is_cancelled() => {}
                loaded => return loaded,
            }
        }
    }
}
