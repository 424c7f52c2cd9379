//! A file as it is built, which remembers where each of its lines came from.

use std::ops::Range;
use std::sync::Arc;

use crate::model::diagnostic::line_of;
use crate::model::interface::Source;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Author {
    Student,
    Instructor,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Origin {
    pub author: Author,
    pub source: Arc<Source>,
    pub line: usize,
}

impl Origin {
    pub fn code(&self) -> &str {
        self.source.text.lines().nth(self.line - 1).unwrap_or_default().trim()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Laid {
    pub text: String,
    origins: Vec<Origin>,
}

impl Laid {
    /// Adds lines that stand for those of `source` from the byte `start` on.
    pub fn push(&mut self, text: &str, author: Author, source: &Arc<Source>, start: usize) {
        let first = line_of(&source.text, start);
        for (index, line) in text.split('\n').enumerate() {
            self.push_line(line, Origin { author, source: source.clone(), line: first + index });
        }
    }

    pub fn push_line(&mut self, line: &str, origin: Origin) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }

    /// A line of ours, at the end.
    pub fn append(&mut self, line: &str) {
        if let Some(last) = self.origins.last() {
            self.push_line(line, last.clone());
        }
    }

    pub fn whole(text: &str, author: Author, source: &Arc<Source>) -> Self {
        let mut laid = Self::default();
        laid.push(text, author, source, 0);
        laid
    }

    /// Without the end that laying it out gave its last line, which would change what `include_str!` gives.
    pub fn as_written(&self) -> &str {
        self.text.strip_suffix('\n').unwrap_or_default()
    }

    /// Of a line, counted from 1.
    pub fn origin(&self, line: usize) -> Option<&Origin> {
        self.origins.get(line.checked_sub(1)?)
    }

    pub fn origin_at(&self, byte: usize) -> Option<&Origin> {
        self.origin(line_of(&self.text, byte))
    }

    pub fn is_instructors(&self, span: &Range<usize>) -> bool {
        [span.start, span.end]
            .iter()
            .all(|byte| self.origin_at(*byte).is_some_and(|at| at.author == Author::Instructor))
    }
}
