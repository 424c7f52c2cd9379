//! What a command printed, and assertions that show it when they fail.

use std::process::{Command, Output};

use super::{Report, SubmissionResult, Verdict};

#[derive(Debug)]
pub struct Outcome {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the grader prints only UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        self.parse()
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        self.parse()
    }

    #[track_caller]
    pub fn only_result(&self) -> SubmissionResult {
        let mut results = self.report().results;
        assert_eq!(results.len(), 1, "\n{}\n{}", self.stdout, self.stderr);
        results.remove(0)
    }

    #[track_caller]
    fn parse<T: serde::de::DeserializeOwned>(&self) -> T {
        match serde_json::from_str(&self.stdout) {
            Ok(parsed) => parsed,
            Err(error) => panic!("{error}, after exit {:?}:\n{}\n{}", self.code, self.stdout, self.stderr),
        }
    }
}

pub fn message(result: &SubmissionResult) -> &str {
    result.message.as_deref().unwrap_or_default()
}

/// Requires the verdict, and each phrase in the result's message.
#[track_caller]
pub fn assert_verdict(result: &SubmissionResult, verdict: Verdict, phrases: &[&str]) {
    assert_eq!(result.verdict, verdict, "{}\n{:?}", message(result), result.tests.first());
    assert_has(message(result), phrases);
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is missing from:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "{phrase:?} should not be in:\n{text}");
    }
}
