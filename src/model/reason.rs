//! Why a test failed. A reason holds nothing of the test, so it can be told of a hidden one.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// Of several functions, the one that the test calls.
    DoesNotCompile,
    /// Of a Cargo problem's tests.
    TestDoesNotCompile,
    TestFails,
    /// An example that is marked `compile_fail` does.
    Compiles,
    NoPanic,
    WrongType,
    InvalidValue,
    OutputDiffers,
    CheckerRejects,
    /// The test is accepted, but earns less than all of its points.
    PartlyRight,
    /// In an interactive problem.
    BothWait,
    TooSlow {
        limit_ms: u64,
    },
    Asleep {
        limit_ms: u64,
    },
    TooMuchMemory {
        limit_mib: u64,
    },
    HugeAllocation {
        limit_mib: u64,
    },
    OutOfMemory,
    TooMuchOutput {
        limit_mib: u64,
    },
    EndlessOutput,
    HugeAnswer,
    TooManyThreads,
    NeverReturned,
    ErrorExit,
    Aborted,
    InvalidAccess,
    Signal(i32),
    StackOverflow,
    Unfinished,
    DivisionByZero,
    IndexOutOfBounds,
    MissingKey,
    Overflow,
    /// Which code for practice sites often does on purpose, counting down past 0.
    SubtractionOverflow,
    UnwrapOnNone,
    UnwrapOnError,
    AlreadyBorrowed,
    Exception,
    Panic,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cause {
    pub reason: Reason,
    /// Text that the submission or the input had a hand in.
    pub detail: Option<String>,
    pub line: Option<usize>,
    /// Which of the submission's files has that line, where that need not be the main one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Cause {
    pub fn new(reason: Reason, detail: Option<String>) -> Self {
        Self { reason, detail, line: None, file: None }
    }

    /// What may be told of a hidden test.
    pub fn without_detail(&self) -> Self {
        Self { detail: None, ..self.clone() }
    }
}
