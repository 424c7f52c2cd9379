//! What verdict the end of a process earns. Nothing here does I/O.

use crate::language::{Panic, Reply};
use crate::model::limits::Limits;
use crate::model::report::Usage;
use crate::model::verdict::Verdict;
use crate::sandbox::{Ending, Exceeded, Run};

pub const UNFINISHED: &str = "unfinished code";

/// The start of a panic's text, and what to call it.
const PANICS: [(&str, &str); 8] = [
    ("attempt to divide by zero", "division by zero"),
    ("attempt to calculate the remainder with a divisor of zero", "division by zero"),
    ("attempt to ", "integer overflow"),
    ("index out of bounds", "index out of bounds"),
    ("called `Option::unwrap()`", "unwrap on None"),
    ("called `Result::unwrap()`", "unwrap on an error"),
    ("not yet implemented", UNFINISHED),
    ("RefCell already", "RefCell already borrowed"),
];

#[derive(Debug, Clone)]
pub struct Outcome {
    /// `Accepted` at first means only that it returned; the referee then rules on the answer.
    pub verdict: Verdict,
    pub answer: Option<Vec<u8>>,
    pub cause: Option<Cause>,
    pub usage: Usage,
    pub printed: String,
}

#[derive(Debug, Clone)]
pub struct Cause {
    /// In the grader's own words, so that it can be shown for a hidden test.
    pub summary: String,
    /// Text that the submission or the input had a hand in.
    pub detail: Option<String>,
    pub line: Option<usize>,
    pub is_panic: bool,
}

impl Cause {
    pub fn new(summary: impl Into<String>, detail: Option<String>) -> Self {
        Self { summary: summary.into(), detail, line: None, is_panic: false }
    }

    fn of_panic(panic: Panic) -> Self {
        let summary =
            PANICS.iter().find(|(start, _)| panic.message.starts_with(start)).map_or("panic", |(_, summary)| summary);
        Self {
            line: panic.line,
            is_panic: true,
            ..Self::new(summary, Some(panic.message).filter(|text| !text.is_empty()))
        }
    }

    pub fn describe(&self, path: &str, with_detail: bool) -> String {
        let place = self.line.map(|line| format!(" at {path}:{line}")).unwrap_or_default();
        let detail = self.detail.as_deref().filter(|_| with_detail);
        let detail = detail.map(|detail| detail.strip_prefix(&format!("{}: ", self.summary)).unwrap_or(detail));
        format!("{}{place}{}", self.summary, detail.map(|detail| format!(": {detail}")).unwrap_or_default())
    }
}

impl Outcome {
    pub fn blank(verdict: Verdict, cause: Option<Cause>) -> Self {
        Self { verdict, answer: None, cause, usage: Usage::default(), printed: String::new() }
    }

    pub fn of_reply(reply: Reply) -> Self {
        match reply {
            Reply::Returned(answer) => Self { answer: Some(answer), ..Self::blank(Verdict::Accepted, None) },
            Reply::Panicked(panic) => Self::blank(Verdict::RuntimeError, Some(Cause::of_panic(panic))),
        }
    }

    pub fn of(run: &Run, reply: Option<Reply>, limits: &Limits) -> Self {
        let mut printed = run.printed.text();
        let failed = |verdict, summary: &str, detail| Self::blank(verdict, Some(Cause::new(summary, detail)));
        let outcome = match (run.ending, reply) {
            (Ending::Exceeded(exceeded), _) => {
                let (verdict, summary) = past_limit(exceeded, limits);
                failed(verdict, &summary, None)
            }
            (Ending::Exited(0), Some(reply)) => Self::of_reply(reply),
            (Ending::Exited(code), _) => {
                failed(Verdict::RuntimeError, "it ended without returning", Some(format!("exit code {code}")))
            }
            (Ending::Signalled(libc::SIGABRT), _)
                if cut_last_words(&mut printed, "\nthread '", "has overflowed its stack") =>
            {
                failed(Verdict::RuntimeError, "stack overflow: the recursion is too deep, or never ends", None)
            }
            (Ending::Signalled(libc::SIGABRT), _)
                if cut_last_words(&mut printed, "memory allocation of ", " bytes failed") =>
            {
                failed(
                    Verdict::MemoryLimit,
                    &format!("it asked for far more than the limit of {} MiB", limits.memory_mib),
                    None,
                )
            }
            (Ending::Signalled(libc::SIGABRT), _) => failed(Verdict::RuntimeError, "it aborted", None),
            (Ending::Signalled(libc::SIGSEGV | libc::SIGBUS), _) => {
                failed(Verdict::RuntimeError, "it crashed on an invalid memory access", None)
            }
            (Ending::Signalled(signal), _) => {
                failed(Verdict::RuntimeError, &format!("it crashed with signal {signal}"), None)
            }
        };
        let usage = Usage { time_ms: (run.cpu.as_micros() / 10) as f64 / 100.0, memory_kib: run.memory_kib };
        Self { usage, printed, ..outcome }
    }

    /// Why it gave no answer.
    pub fn failure(&self, path: &str, with_detail: bool) -> String {
        self.cause
            .as_ref()
            .map_or_else(|| self.verdict.label().to_lowercase(), |cause| cause.describe(path, with_detail))
    }
}

fn past_limit(exceeded: Exceeded, limits: &Limits) -> (Verdict, String) {
    let Limits { time_ms, memory_mib, output_mib, .. } = limits;
    match exceeded {
        Exceeded::Cpu => (Verdict::TimeLimit, format!("it ran past the time limit of {time_ms} ms")),
        Exceeded::Sleep => {
            (Verdict::TimeLimit, format!("it slept or was deadlocked past the time limit of {time_ms} ms"))
        }
        Exceeded::Memory => (Verdict::MemoryLimit, format!("it used more than the memory limit of {memory_mib} MiB")),
        Exceeded::Output => (
            Verdict::OutputLimit,
            format!("it printed too much: the limit is {output_mib} MiB, or fewer in short lines"),
        ),
        Exceeded::Reply => (Verdict::OutputLimit, "it returned a value far larger than the answer".into()),
        Exceeded::Threads => (Verdict::RuntimeError, "it started too many threads".into()),
    }
}

/// Removes what the standard library says as it aborts, which is not the student's print.
fn cut_last_words(printed: &mut String, start: &str, sign: &str) -> bool {
    let Some(at) = printed.rfind(start) else { return false };
    // An unfinished line of the student's is flushed after these, and stays.
    let is_ours = |line: &&str| {
        line.contains(sign) || ["fatal runtime error", "note: run with"].iter().any(|start| line.starts_with(start))
    };
    let words = printed[at..].trim_start_matches('\n');
    let length: usize = words.split_inclusive('\n').take_while(is_ours).map(str::len).sum();
    let end = printed.len() - words.len() + length;
    if length > 0 {
        printed.replace_range(at..end, "");
    }
    length > 0
}
