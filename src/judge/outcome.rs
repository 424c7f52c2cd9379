//! What verdict the end of a process earns. Nothing here does I/O.

use crate::language::{Panic, Reply, line_named_in};
use crate::model::difference::Difference;
use crate::model::limits::Limits;
use crate::model::reason::{Cause, Reason};
use crate::model::report::Usage;
use crate::model::score::Credit;
use crate::model::verdict::Verdict;
use crate::render::reason::describe;
use crate::sandbox::{Ending, Exceeded, Run};

/// How a language's runtime begins the text of a panic or an exception.
const PANICS: &[(&str, Reason)] = &[
    ("java.lang.ArithmeticException: / by zero", Reason::DivisionByZero),
    ("java.lang.ArrayIndexOutOfBoundsException", Reason::IndexOutOfBounds),
    ("java.lang.IndexOutOfBoundsException", Reason::IndexOutOfBounds),
    ("ZeroDivisionError", Reason::DivisionByZero),
    ("IndexError", Reason::IndexOutOfBounds),
    ("KeyError", Reason::MissingKey),
    ("NotImplementedError", Reason::Unfinished),
    ("RecursionError", Reason::StackOverflow),
    ("SystemExit", Reason::NeverReturned),
    ("MemoryError", Reason::OutOfMemory),
    ("attempt to divide by zero", Reason::DivisionByZero),
    ("attempt to calculate the remainder with a divisor of zero", Reason::DivisionByZero),
    ("attempt to subtract with overflow", Reason::SubtractionOverflow),
    ("attempt to ", Reason::Overflow),
    ("index out of bounds", Reason::IndexOutOfBounds),
    ("called `Option::unwrap()`", Reason::UnwrapOnNone),
    ("called `Result::unwrap()`", Reason::UnwrapOnError),
    ("not yet implemented", Reason::Unfinished),
    ("not implemented", Reason::Unfinished),
    ("RefCell already", Reason::AlreadyBorrowed),
];

#[derive(Debug, Clone)]
pub struct Outcome {
    /// `Accepted` at first means only that it returned; the referee then rules on the answer.
    pub verdict: Verdict,
    /// What it earns if it is accepted.
    pub credit: Credit,
    pub answer: Option<Vec<u8>>,
    /// Where the right answer is too long to show: its lines around the difference.
    pub expected_excerpt: Option<Vec<u8>>,
    pub difference: Option<Box<Difference>>,
    pub cause: Option<Cause>,
    pub has_panicked: bool,
    pub usage: Usage,
    pub printed: String,
}

impl Outcome {
    pub fn blank(verdict: Verdict) -> Self {
        let (answer, expected_excerpt, cause, usage, printed) = Default::default();
        Self {
            verdict,
            credit: Credit::FULL,
            answer,
            expected_excerpt,
            difference: None,
            cause,
            has_panicked: false,
            usage,
            printed,
        }
    }

    pub fn failed(verdict: Verdict, reason: Reason, detail: Option<String>) -> Self {
        Self { cause: Some(Cause::new(reason, detail)), ..Self::blank(verdict) }
    }

    pub fn of_reply(reply: Reply) -> Self {
        match reply {
            Reply::Returned(answer) => Self { answer: Some(answer), ..Self::blank(Verdict::Accepted) },
            Reply::WrongType(detail) => Self::failed(Verdict::WrongAnswer, Reason::WrongType, Some(detail)),
            Reply::Panicked(Panic { message, line }) => {
                let reason = reason_for_panic(&message);
                let verdict = if reason == Reason::OutOfMemory { Verdict::MemoryLimit } else { Verdict::RuntimeError };
                let cause = Cause { line, ..Cause::new(reason, Some(message).filter(|text| !text.is_empty())) };
                Self { cause: Some(cause), has_panicked: true, ..Self::blank(verdict) }
            }
        }
    }

    pub fn of(run: &Run, reply: Option<Reply>, limits: &Limits) -> Self {
        let mut printed = run.printed.text();
        let crashed = |reason| Self::failed(Verdict::RuntimeError, reason, None);
        let outcome = match (run.ending, reply) {
            (Ending::Exceeded(exceeded), _) => {
                let (verdict, reason) = past_limit(exceeded, limits);
                Self::failed(verdict, reason, None)
            }
            (Ending::Exited(0), Some(reply)) => Self::of_reply(reply),
            (Ending::Exited(code), _) => {
                Self::failed(Verdict::RuntimeError, Reason::NeverReturned, Some(format!("exit code {code}")))
            }
            (Ending::Signalled(libc::SIGABRT), _) => {
                if cut_last_words(&mut printed, "\nthread '", "has overflowed its stack") {
                    crashed(Reason::StackOverflow)
                } else if cut_last_words(&mut printed, "memory allocation of ", " bytes failed") {
                    Self::failed(Verdict::MemoryLimit, Reason::HugeAllocation { limit_mib: limits.memory_mib }, None)
                } else {
                    crashed(Reason::Aborted)
                }
            }
            (Ending::Signalled(libc::SIGSEGV | libc::SIGBUS), _) => crashed(Reason::InvalidAccess),
            (Ending::Signalled(signal), _) => crashed(Reason::Signal(signal)),
        };
        let usage = Usage { time_ms: (run.cpu.as_micros() / 10) as f64 / 100.0, memory_kib: run.memory_kib };
        Self { usage, printed, ..outcome }
    }

    /// A whole program says why it failed only on stderr, each language in its own words.
    pub fn of_program(mut run: Run, file_name: &str, stack_bytes: u64, limits: &Limits) -> Self {
        if run.ending == Ending::Exceeded(Exceeded::Reply) {
            run.ending = Ending::Exceeded(Exceeded::Output);
        }
        let mut outcome = Self { answer: None, ..Self::of(&run, Some(Reply::Returned(Vec::new())), limits) };
        let (Verdict::RuntimeError, Some(cause)) = (outcome.verdict, &mut outcome.cause) else { return outcome };
        let said = &outcome.printed;
        let says = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
        let uncaught: Option<String> = uncaught_error(said).map(|message| message.chars().take(1000).collect());
        let has_filled_stack = run.ending == Ending::Signalled(libc::SIGSEGV) && run.memory_kib << 10 >= stack_bytes;
        if says(&["MemoryError", "std::bad_alloc"]) {
            outcome.verdict = Verdict::MemoryLimit;
            cause.reason = Reason::OutOfMemory;
        } else if has_filled_stack || says(&["RecursionError", "StackOverflowError"]) {
            cause.reason = Reason::StackOverflow;
        } else if let Some(message) = &uncaught {
            cause.reason = reason_for_panic(message);
        } else if matches!(run.ending, Ending::Exited(_)) {
            cause.reason = Reason::ErrorExit;
        }
        // Python lists the innermost call last, and the others first.
        let mut lines = said.lines().filter_map(|line| line_named_in(line, file_name));
        cause.line = if says(&["Traceback"]) { lines.next_back() } else { lines.next() };
        // An exit code adds nothing to a line or a named cause.
        if cause.line.is_some() || cause.reason != Reason::ErrorExit {
            cause.detail = uncaught.filter(|text| !text.is_empty());
        }
        outcome
    }

    /// Why it gave no answer.
    pub fn failure(&self, path: &str) -> String {
        self.cause.as_ref().map_or_else(|| self.verdict.label().to_lowercase(), |cause| describe(cause, path))
    }

    /// The same, with nothing that could quote a hidden test.
    pub fn discreet_failure(&self, path: &str) -> String {
        Self { cause: self.cause.as_ref().map(Cause::without_detail), ..Self::blank(self.verdict) }.failure(path)
    }
}

fn reason_for_panic(message: &str) -> Reason {
    let name = message.split([':', '\n']).next().unwrap_or_default();
    let is_exception = !name.contains(' ') && ["Error", "Exception", "Iteration"].iter().any(|end| name.ends_with(end));
    let known = PANICS.iter().find(|(start, _)| message.starts_with(start)).map(|(_, reason)| *reason);
    known.unwrap_or(if is_exception { Reason::Exception } else { Reason::Panic })
}

/// The text of the exception or panic that ended a program, as Python, Java and Rust print it.
fn uncaught_error(said: &str) -> Option<&str> {
    if let Some((_, traceback)) = said.rsplit_once("Traceback (most recent call last):\n") {
        return traceback.lines().find(|line| !line.starts_with(' '));
    }
    let thrown = said.lines().find_map(|line| Some(line.strip_prefix("Exception in thread \"")?.split_once("\" ")?.1));
    thrown.or_else(|| said.split_once(" panicked at ")?.1.lines().nth(1))
}

fn past_limit(exceeded: Exceeded, limits: &Limits) -> (Verdict, Reason) {
    match exceeded {
        Exceeded::Cpu => (Verdict::TimeLimit, Reason::TooSlow { limit_ms: limits.time_ms }),
        Exceeded::Sleep => (Verdict::TimeLimit, Reason::Asleep { limit_ms: limits.time_ms }),
        Exceeded::Memory => (Verdict::MemoryLimit, Reason::TooMuchMemory { limit_mib: limits.memory_mib }),
        Exceeded::Output => (Verdict::OutputLimit, Reason::TooMuchOutput { limit_mib: limits.output_mib }),
        Exceeded::Reply => (Verdict::OutputLimit, Reason::HugeAnswer),
        Exceeded::Threads => (Verdict::RuntimeError, Reason::TooManyThreads),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_earns_its_verdict_and_reason() {
        let panic = |message: &str| Reply::Panicked(Panic { message: message.into(), line: None });
        for (reply, verdict, reason) in [
            (Reply::Returned(Vec::new()), Verdict::Accepted, None),
            (Reply::WrongType(String::new()), Verdict::WrongAnswer, Some(Reason::WrongType)),
            (panic("attempt to add with overflow"), Verdict::RuntimeError, Some(Reason::Overflow)),
            (panic("attempt to divide by zero"), Verdict::RuntimeError, Some(Reason::DivisionByZero)),
            (panic("MemoryError"), Verdict::MemoryLimit, Some(Reason::OutOfMemory)),
            (panic("ValueError: bad"), Verdict::RuntimeError, Some(Reason::Exception)),
            (panic("unfinished code"), Verdict::RuntimeError, Some(Reason::Panic)),
        ] {
            let outcome = Outcome::of_reply(reply);
            assert_eq!((outcome.verdict, outcome.cause.map(|cause| cause.reason)), (verdict, reason));
        }
    }
}
