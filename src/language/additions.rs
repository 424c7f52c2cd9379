//! What a problem adds to the build of a whole program: files of its own, and a choice of interpreter.

use super::registry::{Language, PYPY, PYTHON};
use crate::model::interface::Source;

#[derive(Debug, Default)]
pub struct Additions {
    pub includes: Vec<Include>,
    /// Python runs under PyPy, where that is installed.
    pub prefers_pypy: bool,
}

/// Files that every solution in a language is built with.
#[derive(Debug)]
pub struct Include {
    /// `None` is every language.
    pub language: Option<String>,
    /// With their names beside the solution.
    pub files: Vec<(String, Source)>,
    /// The name of the one where the program starts.
    pub main: Option<String>,
    /// What that one calls the solution's file.
    pub solution: Option<String>,
}

impl Additions {
    pub const NONE: &Self = &Self { includes: Vec::new(), prefers_pypy: false };

    /// A language's own come before those for all.
    pub(super) fn includes_for(&self, language: &Language) -> Vec<&Include> {
        let name = if language.name == PYPY { PYTHON } else { &language.name };
        let own = self.includes.iter().filter(|include| include.language.as_deref() == Some(name));
        own.chain(self.includes.iter().filter(|include| include.language.is_none())).collect()
    }
}

impl Include {
    pub(super) fn driver(&self) -> Option<&Source> {
        self.files.iter().find(|(name, _)| Some(name) == self.main.as_ref()).map(|(_, source)| source)
    }
}
