//! Reads `include/`: the files that every solution is built with.

use super::language::{self, Language};
use super::metadata::Metadata;
use super::program;
use super::solutions::Solution;
use crate::import::error::Error;
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::import::staging::NewFile;
use crate::model::names::file_name;

pub struct Include {
    /// `None` is every language.
    pub language: Option<Language>,
    pub folder: String,
    pub files: Vec<NewFile>,
    pub main: Option<String>,
    /// What `main` calls the solution's file.
    pub solution: Option<String>,
}

impl Include {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &file.path[self.folder.len() + 1..])
    }
}

pub fn read(
    package: &Package,
    metadata: &Metadata,
    solutions: &[Solution],
    left_out: &mut Omissions,
) -> Result<Vec<Include>, Error> {
    package.require("include")?;
    let mut includes: Vec<Include> = Vec::new();
    for folder in package.children("include") {
        let language = Language::of_code(file_name(folder));
        let is_known = language.is_some() || file_name(folder) == "default";
        if !is_known || package.has(folder) {
            left_out.add(package.shown(folder), "it is not for C, C++, Java, Python 3 or Rust");
            continue;
        }
        let mut include = Include { language, folder: folder.into(), files: Vec::new(), main: None, solution: None };
        for path in package.under(folder) {
            let text = metadata.constants.substitute(&program::text_of(package, path)?);
            let own = language.filter(|language| Language::of_path(path) == Some(*language));
            let name = &path[folder.len() + 1..];
            let new_name = own.map_or(name.into(), |language| language.file_name(name));
            if let Some(language) = own.filter(|language| language.is_driver(name, &text)) {
                include.main = Some(new_name.clone());
                include.solution = name_for_solutions(&text, language, solutions);
                left_out.add(path, "the starter has a `main` of its own; write one that suits this driver");
            }
            include.files.push(NewFile::text(format!("{folder}/{new_name}"), text));
        }
        includes.push(include);
    }
    Ok(includes)
}

/// A package does not say it, but its own solutions must have the name that the driver uses.
fn name_for_solutions(driver: &str, language: Language, solutions: &[Solution]) -> Option<String> {
    let is_import = |line: &&str| ["import", "mod ", "#include \""].iter().any(|word| line.contains(word));
    let own = solutions.iter().filter(|solution| solution.language == language && language != Language::Java);
    let mut names = own.map(|solution| file_name(&solution.path));
    names.find(|name| driver.lines().filter(is_import).any(|line| language::mentions(line, name))).map(Into::into)
}
