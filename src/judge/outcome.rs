//! What verdict the end of a process earns. Nothing here does I/O.

use crate::language::{Panic, Reply, line_named_in};
use crate::model::limits::Limits;
use crate::model::report::Usage;
use crate::model::verdict::Verdict;
use crate::sandbox::{Ending, Exceeded, Run};

pub const UNFINISHED: &str = "unfinished code";

pub const WRONG_TYPE: &str = "wrong type";
const STACK_OVERFLOW: &str = "stack overflow: the recursion is too deep, or never ends";
const PROGRAM_FAILED: &str = "it ended with an error";
const OUT_OF_MEMORY: &str = "it ran out of memory";

/// The start of a panic's text, and what to call it.
const PANICS: &[(&str, &str)] = &[
    ("java.lang.ArithmeticException: / by zero", "division by zero"),
    ("java.lang.ArrayIndexOutOfBoundsException", "index out of bounds"),
    ("java.lang.IndexOutOfBoundsException", "index out of bounds"),
    ("ZeroDivisionError", "division by zero"),
    ("IndexError", "index out of bounds"),
    ("KeyError", "missing key"),
    ("NotImplementedError", UNFINISHED),
    ("RecursionError", STACK_OVERFLOW),
    ("SystemExit", "it ended without returning"),
    ("MemoryError", OUT_OF_MEMORY),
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
    /// Where the right answer is too long to show: its lines around the difference.
    pub expected_excerpt: Option<Vec<u8>>,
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
        let name = panic.message.split([':', '\n']).next().unwrap_or_default();
        let is_exception =
            !name.contains(' ') && ["Error", "Exception", "Iteration"].iter().any(|end| name.ends_with(end));
        let known = PANICS.iter().find(|(start, _)| panic.message.starts_with(start)).map(|(_, summary)| *summary);
        let summary = known.unwrap_or(if is_exception { "exception" } else { "panic" });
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
        Self { verdict, answer: None, expected_excerpt: None, cause, usage: Usage::default(), printed: String::new() }
    }

    pub fn of_reply(reply: Reply) -> Self {
        match reply {
            Reply::Returned(answer) => Self { answer: Some(answer), ..Self::blank(Verdict::Accepted, None) },
            Reply::WrongType(detail) => Self::blank(Verdict::WrongAnswer, Some(Cause::new(WRONG_TYPE, Some(detail)))),
            Reply::Panicked(panic) => {
                let cause = Cause::of_panic(panic);
                Self::blank(
                    if cause.summary == OUT_OF_MEMORY { Verdict::MemoryLimit } else { Verdict::RuntimeError },
                    Some(cause),
                )
            }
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
                failed(Verdict::RuntimeError, STACK_OVERFLOW, None)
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

    /// A whole program says why it failed only on stderr, each language in its own words.
    pub fn of_program(mut run: Run, file_name: &str, stack_bytes: u64, limits: &Limits) -> Self {
        if run.ending == Ending::Exceeded(Exceeded::Reply) {
            run.ending = Ending::Exceeded(Exceeded::Output);
        }
        let mut outcome = Self::of(&run, Some(Reply::Returned(Vec::new())), limits);
        outcome.answer = None;
        let (said, Some(cause)) =
            (&outcome.printed, outcome.cause.as_mut().filter(|_| outcome.verdict == Verdict::RuntimeError))
        else {
            return outcome;
        };
        let says = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
        let has_filled_stack = run.ending == Ending::Signalled(libc::SIGSEGV) && run.memory_kib << 10 >= stack_bytes;
        if says(&["MemoryError", "std::bad_alloc"]) {
            (outcome.verdict, cause.summary) = (Verdict::MemoryLimit, OUT_OF_MEMORY.into());
        } else if has_filled_stack || says(&["RecursionError", "StackOverflowError"]) {
            cause.summary = STACK_OVERFLOW.into();
        } else if matches!(run.ending, Ending::Exited(_)) {
            cause.summary = PROGRAM_FAILED.into();
        }
        if let Some(message) = uncaught_error(said) {
            let named = Cause::of_panic(Panic { message: message.chars().take(1000).collect(), line: None });
            cause.detail = named.detail;
            if outcome.verdict == Verdict::RuntimeError && cause.summary != STACK_OVERFLOW {
                cause.summary = named.summary;
            }
        }
        // Python lists the innermost call last, and the others first.
        let mut lines = said.lines().filter_map(|line| line_named_in(line, file_name));
        cause.line = if says(&["Traceback"]) { lines.next_back() } else { lines.next() };
        // An exit code adds nothing to a line or a named cause.
        cause.detail.take_if(|detail| {
            detail.starts_with("exit code") && (cause.line.is_some() || cause.summary != PROGRAM_FAILED)
        });
        outcome
    }

    /// Why it gave no answer.
    pub fn failure(&self, path: &str, with_detail: bool) -> String {
        self.cause
            .as_ref()
            .map_or_else(|| self.verdict.label().to_lowercase(), |cause| cause.describe(path, with_detail))
    }
}

/// The text of the exception or panic that ended a program, as Python, Java and Rust print it.
fn uncaught_error(said: &str) -> Option<&str> {
    if let Some((_, traceback)) = said.rsplit_once("Traceback (most recent call last):\n") {
        return traceback.lines().find(|line| !line.starts_with(' '));
    }
    let thrown = said.lines().find_map(|line| Some(line.strip_prefix("Exception in thread \"")?.split_once("\" ")?.1));
    thrown.or_else(|| said.split_once(" panicked at ")?.1.lines().nth(1))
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
