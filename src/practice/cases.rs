//! A student's own cases: a file beside their solution, written as practice sites print examples.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::examples;
use crate::disk::text::{self, Legacy, TextError};
use crate::disk::write::{self, WriteError};
use crate::model::limits::MIB;
use crate::model::notation::arguments_text;
use crate::model::report::{Counterexample, Json};
use crate::problem::{Kind, Problem};

const MAX_BYTES: u64 = MIB;
const MAX_CASES: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OwnCase {
    pub input: String,
    /// Without it, the reference supplies the answer, if there is one.
    pub expected: Option<String>,
}

impl OwnCase {
    /// What a user typed or pasted may have the labels of an example, and its answer.
    pub fn without_labels(self, problem: &Problem) -> Self {
        let first_line = self.input.trim_start().lines().next().unwrap_or_default();
        let is_labelled = examples::is_heading(first_line) || examples::after_label(first_line, "Input").is_some();
        let labelled = match (&problem.kind, is_labelled) {
            (Kind::Streams(_), false) | (Kind::Cargo(_), _) => return self,
            (Kind::Streams(_), true) => self.input.clone(),
            (Kind::Function(_), false) => format!("Input: {}", break_before_output(&self.input)),
            (Kind::Function(_), true) => break_before_output(&self.input),
        };
        match examples::split(&labelled).into_iter().next() {
            Some(example) => Self { input: example.input, expected: example.output.or(self.expected) },
            None => self,
        }
    }

    pub fn of(found: &Counterexample, problem: &Problem) -> Self {
        let (named, expected) = (found.input.named(), found.expected.as_ref().map(Json::value));
        match &problem.kind {
            Kind::Function(_) => {
                Self { input: arguments_text(&named), expected: expected.map(|value| value.to_string()) }
            }
            // A report may hold only part of a long answer, so a reference is asked each time.
            Kind::Streams(_) | Kind::Cargo(_) => Self {
                input: named.first().map_or("", |(_, stdin)| stdin.text()).into(),
                expected: if problem.reference.is_some() { None } else { expected.map(|value| value.text().into()) },
            },
        }
    }

    fn written(&self) -> String {
        let part = |label: &str, text: &str| match text.contains('\n') || text.starts_with(char::is_whitespace) {
            true => format!("{label}:\n{text}\n"),
            false => format!("{label}: {text}\n"),
        };
        part("Input", &self.input) + &self.expected.as_ref().map(|text| part("Output", text)).unwrap_or_default()
    }
}

/// A shell's command line, or a box of one line, puts `Output:` on the input's own line.
fn break_before_output(text: &str) -> String {
    let is_outside_strings =
        |at: &usize| text[..*at].replace("\\\\", "").replace("\\\"", "").matches('"').count().is_multiple_of(2);
    match text.rfind("Output:").filter(is_outside_strings) {
        Some(at) => format!("{}\n{}", text[..at].trim_end(), &text[at..]),
        None => text.into(),
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CasesError {
    #[error("{}: {}", .0.display(), .1)]
    Unreadable(PathBuf, TextError),
    #[error("{}: no line begins with `Input:`. Write each case as `Input: …`, then `Output: …` if you know the answer", .0.display())]
    Unlabelled(PathBuf),
    #[error("{}: the limit is {MAX_CASES} cases and {} MiB. Remove some", .0.display(), MAX_BYTES / MIB)]
    Full(PathBuf),
    #[error("this case cannot be kept, because one of its lines reads as a label, such as `Input:`")]
    Ambiguous,
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// The file of cases for a solution. Its solutions in other languages share it.
pub struct CaseFile {
    pub path: PathBuf,
    /// The path in messages.
    pub shown: PathBuf,
}

impl CaseFile {
    pub fn beside(solution: &Path, slug: &str, root: &Path) -> Self {
        let path = solution.with_file_name(format!("{slug}.cases.txt"));
        Self { shown: crate::disk::shown(&path, root).into(), path }
    }

    fn text(&self) -> Result<String, CasesError> {
        match text::read(&self.path, MAX_BYTES, Legacy::Refuse) {
            Err(TextError::Io(error)) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
            read => read.map_err(|error| CasesError::Unreadable(self.shown.clone(), error)),
        }
    }

    pub fn read(&self) -> Result<Vec<OwnCase>, CasesError> {
        let text = self.text()?;
        match cases_in(&text) {
            cases if cases.len() > MAX_CASES => Err(CasesError::Full(self.shown.clone())),
            cases if cases.is_empty() && !text.trim().is_empty() => Err(CasesError::Unlabelled(self.shown.clone())),
            cases => Ok(cases),
        }
    }

    /// Adds a case below what the file holds, and returns its number. One that is there already is not added again.
    pub fn keep(&self, case: &OwnCase) -> Result<usize, CasesError> {
        let trimmed = |text: &str| text.trim_end_matches('\n').to_owned();
        let case = OwnCase { input: trimmed(&case.input), expected: case.expected.as_deref().map(trimmed) };
        if cases_in(&case.written()).iter().ne([&case]) {
            return Err(CasesError::Ambiguous);
        }
        let earlier = self.text()?;
        let kept = cases_in(&earlier);
        if let Some(index) = kept.iter().position(|kept| *kept == case) {
            return Ok(index + 1);
        }
        let text = match earlier.trim_end_matches('\n') {
            "" => case.written(),
            earlier => format!("{earlier}\n\n{}", case.written()),
        };
        if kept.len() >= MAX_CASES || text.len() as u64 > MAX_BYTES {
            return Err(CasesError::Full(self.shown.clone()));
        }
        self.write(&text).map(|()| kept.len() + 1)
    }

    /// The rest of the file stays as it was written.
    #[cfg(feature = "web")]
    pub fn remove(&self, case: &OwnCase) -> Result<(), CasesError> {
        let text = self.text()?;
        let mut all = examples::split(&text).into_iter();
        let Some(found) = all.find(|one| one.input == case.input && one.output == case.expected) else { return Ok(()) };
        let others = text.split_inclusive('\n').enumerate().filter(|(index, _)| !found.lines.contains(index));
        self.write(&others.map(|(_, line)| line).collect::<String>())
    }

    fn write(&self, text: &str) -> Result<(), CasesError> {
        let earlier = text::read_bytes(&self.path, MAX_BYTES).unwrap_or_default();
        Ok(write::replace(&self.path, &text::saved_like(&earlier, text))?)
    }
}

fn cases_in(text: &str) -> Vec<OwnCase> {
    examples::split(text)
        .into_iter()
        .map(|example| OwnCase { input: example.input, expected: example.output })
        .collect()
}
