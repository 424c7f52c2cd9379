//! Why a test failed, in words.

use crate::model::reason::{Cause, Reason};

const WRAPPING: &str = ". On practice sites a subtraction wraps around instead: write `wrapping_sub` if you mean that \
    (a problem can set `overflow_checks = false`)";

pub fn describe(cause: &Cause, path: &str) -> String {
    let reason = words(cause.reason);
    if let (Reason::DoesNotCompile | Reason::TestDoesNotCompile, Some(errors)) = (cause.reason, &cause.detail) {
        return format!("{reason}\n{errors}");
    }
    let path = cause.file.as_deref().unwrap_or(path);
    let place = cause.line.map(|line| format!(" at {path}:{line}")).unwrap_or_default();
    // A panic's own text may begin with the same words.
    let detail = cause.detail.as_deref().map(|detail| detail.strip_prefix(&format!("{reason}: ")).unwrap_or(detail));
    let advice = if cause.reason == Reason::SubtractionOverflow { WRAPPING } else { "" };
    format!("{reason}{place}{}{advice}", detail.map(|detail| format!(": {detail}")).unwrap_or_default())
}

fn words(reason: Reason) -> String {
    match reason {
        Reason::DoesNotCompile => "the function that this test calls is missing, or does not compile".into(),
        Reason::TestDoesNotCompile => {
            "the test does not compile: something that it needs is missing, or has another type".into()
        }
        Reason::TestFails => "the test fails".into(),
        Reason::Compiles => "the example compiles, but it must not".into(),
        Reason::NoPanic => "it returned, but it should have panicked".into(),
        Reason::WrongType => "wrong type".into(),
        Reason::InvalidValue => "what it returned is not a valid value of its type".into(),
        Reason::OutputDiffers => "the output differs".into(),
        Reason::CheckerRejects => "the checker rejects it".into(),
        Reason::PartlyRight => "the checker gives it only part of the points".into(),
        Reason::BothWait => {
            "it and the judge wait for each other. Flush the output after each line, and read each reply".into()
        }
        Reason::TooSlow { limit_ms } => format!("it ran past the time limit of {limit_ms} ms"),
        Reason::Asleep { limit_ms } => format!("it slept or was deadlocked past the time limit of {limit_ms} ms"),
        Reason::TooMuchMemory { limit_mib } => format!("it used more than the memory limit of {limit_mib} MiB"),
        Reason::HugeAllocation { limit_mib } => format!("it asked for far more than the limit of {limit_mib} MiB"),
        Reason::OutOfMemory => "it ran out of memory".into(),
        Reason::TooMuchOutput { limit_mib } => {
            format!("it printed too much: the limit is {limit_mib} MiB, or fewer in short lines")
        }
        Reason::EndlessOutput => "it printed without end".into(),
        Reason::HugeAnswer => "it returned a value far larger than the answer".into(),
        Reason::TooManyThreads => "it started too many threads".into(),
        Reason::NeverReturned => "it ended without returning".into(),
        Reason::ErrorExit => "it ended with an error".into(),
        Reason::Aborted => "it aborted".into(),
        Reason::InvalidAccess => "it crashed on an invalid memory access".into(),
        Reason::Signal(signal) => format!("it crashed with signal {signal}"),
        Reason::StackOverflow => "stack overflow: the recursion is too deep, or never ends".into(),
        Reason::Unfinished => "unfinished code".into(),
        Reason::DivisionByZero => "division by zero".into(),
        Reason::IndexOutOfBounds => "index out of bounds".into(),
        Reason::MissingKey => "missing key".into(),
        Reason::Overflow | Reason::SubtractionOverflow => "integer overflow".into(),
        Reason::UnwrapOnNone => "unwrap on None".into(),
        Reason::UnwrapOnError => "unwrap on an error".into(),
        Reason::AlreadyBorrowed => "RefCell already borrowed".into(),
        Reason::Exception => "exception".into(),
        Reason::Panic => "panic".into(),
    }
}
