//! Chooses how a file is built. A language's toolchain is looked for only when it is first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::commands::{Commands, is_forked};
use super::installation::Installation;
use super::registry::{Language, Languages, RUST};
use super::rust::cargo::Workshop;
use super::{BuildRequest, Built, CompileError, Error, Program, rust};
use crate::disk::cache::{Cache, Key};
use crate::model::code_rules::{CodeRules, Style};
use crate::model::interface::{Form, Part, Source};
use crate::model::project::Project;
use crate::sandbox::{Cancel, Isolation};

pub struct Builder {
    languages: Languages,
    /// Every language needs it, because it builds the launcher.
    rust: rust::Compiler,
    cache: Cache,
    isolation: Isolation,
    installations: Mutex<HashMap<String, Arc<Installation>>>,
}

impl Builder {
    pub fn new(languages: Languages, cache: Cache, isolation: Isolation) -> Result<Self, Error> {
        Ok(Self {
            languages,
            rust: rust::Compiler::new(cache.clone(), isolation)?,
            cache,
            isolation,
            installations: Mutex::default(),
        })
    }

    fn installation(&self, language: &Language) -> Result<Arc<Installation>, Error> {
        let mut installations = self.installations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = installations.get(language.name.as_str()) {
            return Ok(known.clone());
        }
        let found = Arc::new(Installation::find(language, self.rust.program(), &self.cache)?);
        Ok(installations.entry(language.name.clone()).or_insert(found).clone())
    }

    pub fn version(&self, language: &Language) -> Result<String, Error> {
        if language.name == RUST {
            Ok(self.rust.version().into())
        } else {
            Ok(self.installation(language)?.version.clone())
        }
    }

    /// Changes whenever one of these files could build or run differently.
    pub fn identity<'a>(&self, sources: impl IntoIterator<Item = &'a Source>) -> Key {
        let languages = sources.into_iter().map(|source| self.languages.of_source(source));
        languages.flat_map(|language| std::iter::once(language).chain(language.pypy())).fold(
            self.rust.identity(),
            |key, language| {
                let found = (language.name != RUST).then(|| self.installation(language).ok()).flatten();
                found.map_or_else(
                    || key.with(format!("{language:?}")),
                    |installation| key.with(installation.identity(language)),
                )
            },
        )
    }

    pub fn build(&self, request: &BuildRequest, cancel: &Cancel) -> Result<Built, Error> {
        let mut built = self.build_in_language(request, cancel)?;
        if let Ok(program) = &mut built {
            program.path.clone_from(&request.source.path);
        }
        Ok(built)
    }

    fn build_in_language(&self, request: &BuildRequest, cancel: &Cancel) -> Result<Built, Error> {
        let language = self.languages.of_source(request.source);
        if let Form::Function(interface) = request.form {
            let refuse = |message| Ok(Err(CompileError { message, marks: Vec::new(), mended: None }));
            if language.name == RUST {
                return self.rust.build(language, request, interface, cancel);
            }
            if !language.suits(request.form) {
                let (path, name) = (&request.source.path, &language.name);
                let taken = if interface.signature.suits_python() { "Rust or Python" } else { "only Rust" };
                return refuse(format!("error: {path} is {name}, but a problem with this signature takes {taken}"));
            }
            if request.part != Part::Solution {
                return refuse("error: the helpers of a problem with a signature are written in Rust".into());
            }
        }
        if let Form::Crate(project) = request.form {
            return Ok(self.workshop(project, request, cancel)?.build(request, None)?.map(|(program, _)| program));
        }
        if language.name == RUST && request.part == Part::OwnTests {
            return self.rust.build_tests(language, request, cancel);
        }
        // What PyPy cannot read may be newer Python.
        if request.additions.prefers_pypy
            && request.part == Part::Solution
            && let Some(pypy) = language.pypy()
            && let Ok(mut program) = self.commands(pypy, request, cancel)?.build(cancel)?
        {
            program.notes.push("Run with PyPy.".into());
            return Ok(Ok(program));
        }
        self.commands(language, request, cancel)?.build(cancel)
    }

    /// Builds Rust under a problem's rules. What they forbid is a compile error.
    pub fn build_by_rules(
        &self,
        request: &BuildRequest,
        rules: &CodeRules,
        cancel: &Cancel,
    ) -> Result<Result<(Program, Style), CompileError>, Error> {
        let inspector = rust::Inspector::new(&self.cache, self.isolation, rules, request.limits, cancel)?;
        let interface = match request.form {
            Form::Function(interface) => interface,
            Form::Crate(project) => return self.workshop(project, request, cancel)?.build(request, Some(&inspector)),
            Form::Program(_) => {
                return Ok(match self.build(request, cancel)? {
                    Ok(program) => inspector.review_program(request)?.map(|style| (program, style)),
                    Err(error) => Err(error),
                });
            }
        };
        let language = self.languages.of_source(request.source);
        Ok(match self.rust.build_inspected(language, request, interface, Some(&inspector), cancel)? {
            (Ok(program), clippy) => {
                let rustfmt = inspector.rustfmt_findings(std::iter::once(request.source).chain(request.siblings))?;
                Ok((program, Style { clippy, rustfmt }))
            }
            (Err(error), _) => Err(error),
        })
    }

    fn workshop<'a>(
        &'a self,
        project: &'a Project,
        request: &BuildRequest,
        cancel: &'a Cancel,
    ) -> Result<Workshop<'a>, Error> {
        let language = self.languages.named(RUST).map_err(Error::Toolchain)?;
        Workshop::new(project, &self.rust, (language, &*self.installation(language)?), request.limits, cancel)
    }

    /// Whether a whole program in the language of this request can be built now, whatever the cache holds.
    pub fn check_toolchain(&self, request: &BuildRequest, cancel: &Cancel) -> Result<(), Error> {
        self.commands(self.languages.of_source(request.source), request, cancel)?.check_toolchain(cancel)
    }

    fn commands<'a>(
        &'a self,
        language: &'a Arc<Language>,
        request: &'a BuildRequest,
        cancel: &Cancel,
    ) -> Result<Commands<'a>, Error> {
        let installation = self.installation(language)?;
        let host = self.rust.launcher_host(is_forked(language, request), cancel)?;
        Ok(Commands { language, installation, request, host, cache: &self.cache })
    }
}
