//! The languages that a workspace knows: the built-in ones, and what its `languages.toml` adds or changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::installation::on_path;
use super::{python, rust};
use crate::disk::text::{self, Legacy};
use crate::model::diagnostic::Diagnostic;
use crate::model::interface::{Clues, Form, Lexeme, Source};
use crate::model::limits::MIB;
use crate::model::names;

pub const FILE: &str = "languages.toml";
pub const RUST: &str = "rust";
pub const PYTHON: &str = "python";
pub const PYPY: &str = "pypy";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    /// Never empty. The first is given to new files.
    pub extensions: Vec<String>,
    #[serde(default)]
    pub(super) locate: Vec<String>,
    #[serde(default)]
    pub(super) version: Vec<String>,
    pub(super) source: Option<String>,
    #[serde(default)]
    pub(super) build: Vec<String>,
    #[serde(default)]
    pub(super) dialects: Vec<String>,
    pub(super) precompile: Option<String>,
    pub(super) run: Vec<String>,
    #[serde(default)]
    pub(super) readable: Vec<PathBuf>,
    #[serde(default)]
    pub(super) environment: BTreeMap<String, String>,
    pub(super) time_factor: Option<f64>,
    #[serde(default)]
    pub(super) extra_memory_mib: u32,
    #[serde(default)]
    starter: String,
    pub interactive_starter: Option<String>,
    idle: Option<String>,
    /// Runs the same files, in problems that ask for it.
    pypy: Option<Arc<Language>>,
}

impl Language {
    /// A function needs a driver, which only two languages have.
    pub fn suits(&self, form: Form) -> bool {
        match form {
            Form::Function(interface) => self.name == RUST || self.name == PYTHON && interface.signature.suits_python(),
            Form::Program(_) => true,
            Form::Crate(_) => self.name == RUST,
        }
    }

    /// PyPy, if this is Python and that is installed.
    pub fn pypy(&self) -> Option<&Arc<Self>> {
        self.pypy.as_ref().filter(|pypy| pypy.run.first().and_then(|program| on_path(program)).is_some())
    }

    pub fn has(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, end)| self.extensions.iter().any(|own| own.eq_ignore_ascii_case(end)))
    }

    pub fn starter(&self, form: Form) -> String {
        match form {
            Form::Function(interface) if self.name == PYTHON => python::starter(&interface.signature),
            Form::Function(interface) => rust::starter(interface),
            Form::Program(_) => self.starter.clone(),
            Form::Crate(project) => project.starters().next().map(|(_, file)| file.text.clone()).unwrap_or_default(),
        }
    }

    /// A whole program that does nothing. To an interpreter, that is an empty file.
    pub fn idle_program(&self) -> Option<Source> {
        let text = self.idle.clone().or_else(|| self.build.is_empty().then(String::new))?;
        Some(Source::new(format!("idle.{}", self.extensions[0]), text))
    }

    /// A starter as it is saved for a student.
    pub fn for_editor(&self, starter: &str, form: Form) -> String {
        if self.name == RUST && matches!(form, Form::Function(_)) { rust::for_editor(starter) } else { starter.into() }
    }
}

/// Clones share the languages.
#[derive(Debug, Clone)]
pub struct Languages(Arc<[Arc<Language>]>);

impl Languages {
    pub fn load(root: Option<&Path>) -> Result<Self, String> {
        let Some(path) = root.map(|root| root.join(FILE)).filter(|path| path.symlink_metadata().is_ok()) else {
            return Self::parse("");
        };
        Self::parse(&text::read(&path, MIB, Legacy::Refuse).map_err(|error| format!("{FILE}: {error}"))?)
    }

    fn parse(own: &str) -> Result<Self, String> {
        const HELP: &str = "a language needs `extensions` and `run`, such as [ruby] extensions = [\"rb\"], run = [\"ruby\", \"{source}\"]";
        let mut tables: toml::Table =
            toml::from_str(include_str!("languages.toml")).map_err(|error| error.to_string())?;
        let added: BTreeMap<toml::Spanned<String>, toml::Table> = toml::from_str(own)
            .map_err(|error| Diagnostic::of_toml(error.message(), error.span(), own, HELP).render(FILE, own))?;
        let fault = |name: &str, cause: &str| {
            let span = added.keys().find(|key| key.get_ref() == name).map(toml::Spanned::span);
            Diagnostic::new(format!("in [{name}], {}", cause.trim()), span, HELP).render(FILE, own)
        };
        for (name, keys) in &added {
            let table = tables.entry(name.get_ref().clone()).or_insert(toml::Table::new().into());
            table.as_table_mut().into_iter().for_each(|table| table.extend(keys.clone()));
        }
        let mut languages: Vec<Language> = Vec::new();
        for (name, table) in tables {
            let mut language: Language =
                table.try_into().map_err(|error: toml::de::Error| fault(&name, &error.to_string()))?;
            language
                .extensions
                .iter_mut()
                .for_each(|extension| *extension = extension.trim_start_matches('.').to_lowercase());
            if language.extensions.is_empty()
                || language.run.is_empty()
                || language.time_factor.is_some_and(|factor| !(0.1..=100.0).contains(&factor))
            {
                return Err(fault(
                    &name,
                    "`extensions` and `run` cannot be empty, and `time_factor` must be from 0.1 to 100",
                ));
            }
            if let Some(rival) =
                languages.iter().find(|other| language.extensions.iter().any(|own| other.extensions.contains(own)))
            {
                return Err(fault(&name, &format!("an extension is also [{}]'s", rival.name)));
            }
            if let Some(pypy) = language.pypy.as_mut().and_then(Arc::get_mut) {
                if pypy.extensions.is_empty() {
                    return Err(fault(&name, "`extensions` of `pypy` cannot be empty"));
                }
                pypy.name = PYPY.into();
            }
            languages.push(Language { name, ..language });
        }
        Ok(Self(languages.into_iter().map(Arc::new).collect()))
    }

    /// Rust comes first.
    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    /// By its name or one of its extensions.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>, String> {
        let found = self
            .0
            .iter()
            .find(|language| language.name.eq_ignore_ascii_case(name) || language.has(&format!(".{name}")));
        let known: Vec<_> = self.0.iter().map(|language| language.name.as_str()).collect();
        found.ok_or_else(|| format!("there is no language `{name}`; {}", names::suggest(name, &known)))
    }

    pub fn of(&self, path: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.has(path))
    }

    /// A file that was named on purpose, and has no known extension, is taken for Rust.
    pub fn of_source(&self, source: &Source) -> &Arc<Language> {
        self.of(&source.path).unwrap_or(&self.0[0])
    }

    pub fn clues(&self, source: &str, path: &str) -> Clues {
        match self.of(path).map_or(RUST, |language| &language.name) {
            RUST => rust::clues(source),
            PYTHON => python::clues(source),
            _ => Clues::default(),
        }
    }

    pub fn lexemes<'a>(&self, source: &'a Source) -> Vec<Lexeme<'a>> {
        match self.of_source(source).name.as_str() {
            RUST => rust::lexemes(&source.text),
            name => super::words::lexemes(&source.text, name == PYTHON),
        }
    }
}
