//! What contest packages bring to a stdin/stdout problem: input validators, and files to build solutions with.

use super::format::{self, Manifest, Placed};
use super::reader::Reader;
use crate::language::{Additions, Include};
use crate::model::interface::Source;

/// A program that reads an input, and exits with 42 if it is valid.
#[derive(Debug)]
pub struct Validator {
    pub source: Source,
    pub files: Vec<Source>,
    pub arguments: Vec<String>,
    /// Names of tests, or of their folders. Empty for all.
    tests: Vec<String>,
}

impl Validator {
    pub fn checks(&self, test: &str) -> bool {
        self.tests.is_empty() || self.tests.iter().any(|listed| covers(listed, test))
    }
}

fn covers(listed: &str, test: &str) -> bool {
    test.strip_prefix(listed).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `tests` are the names of the written ones.
pub(super) fn read_validators(manifest: &Manifest, tests: &[&str], reader: &mut Reader) -> Vec<Validator> {
    let is_sound = reader.faults.0.is_empty();
    let read = |written: &Placed<format::Validator>| {
        let stray = written.tests.iter().find(|listed| !tests.iter().any(|test| covers(listed, test)));
        if let Some(stray) = stray.filter(|_| is_sound) {
            let help = "give a test's name, or the start of some up to a `/`";
            reader.faults.add(written.tests.span(), format!("there is no test `{stray}`"), help);
        }
        Some(Validator {
            files: written.files.iter().filter_map(|name| reader.listed_source(name, written.files.span())).collect(),
            source: reader.named_source(&written.file)?,
            arguments: written.arguments.clone(),
            tests: written.tests.to_vec(),
        })
    };
    manifest.validators.iter().filter_map(read).collect()
}

pub(super) fn read_additions(manifest: &Manifest, reader: &mut Reader) -> Additions {
    if !manifest.include.is_empty() {
        reader.refuse("rules", Some(&manifest.rules), ("cannot go with `include`", "remove one of them"));
    }
    Additions {
        includes: manifest.include.iter().map(|written| read_include(written, reader)).collect(),
        prefers_pypy: *manifest.limits.pypy,
    }
}

fn read_include(written: &Placed<format::Include>, reader: &mut Reader) -> Include {
    let folder = written.folder.as_deref().unwrap_or(".");
    let is_plain = |name: &String| name.split('/').all(|part| !["", ".", ".."].contains(&part));
    if !written.files.iter().chain(&written.solution).all(is_plain) {
        reader.faults.add(written.span(), "a name here leads out of `folder`", "write it without `.` or `..`");
    } else if written.main.as_ref().is_some_and(|main| written.language.is_none() || !written.files.contains(main)) {
        reader.faults.add(written.span(), "`main` must be one of the `files` of a `language`", "correct it");
    }
    let read = |name: &String| Some((name.clone(), reader.listed_source(&format!("{folder}/{name}"), written.span())?));
    Include {
        language: written.language.as_deref().map(str::to_lowercase),
        files: written.files.iter().filter_map(read).collect(),
        main: written.main.clone(),
        solution: written.solution.clone(),
    }
}

/// Refuses these keys in a problem of another kind.
pub(super) fn refuse_keys(manifest: &Manifest, why: (&str, &str), reader: &mut Reader) {
    reader.refuse("validators", manifest.validators.first(), why);
    reader.refuse("include", manifest.include.first(), why);
    reader.refuse("pypy", Some(&manifest.limits.pypy), why);
    for test in manifest.examples.iter().chain(&manifest.tests) {
        reader.refuse("shown_output", test.shown_output.as_ref(), why);
    }
}
