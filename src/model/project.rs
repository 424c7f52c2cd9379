//! The Cargo project of a problem: the instructor's files, and which of them a student may replace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use glob::{MatchOptions, Pattern};

use super::interface::Source;
use super::names::{file_name, fold};

pub const CARGO_MANIFEST: &str = "Cargo.toml";
pub const CARGO_LOCK: &str = "Cargo.lock";
/// Of the files that are taken from one student.
pub const MAX_FILES: usize = 200;
pub const MAX_MIB: usize = 4;
/// Of each of the instructor's folders.
pub const MAX_FOLDER_FILES: usize = 1000;
pub const MAX_FOLDER_MIB: u64 = 32;

/// Files by their paths from the crate's root.
pub type Layer = BTreeMap<String, Source>;

#[derive(Debug)]
pub struct Project {
    /// A workspace of several crates has none.
    pub package: Option<String>,
    /// What students get.
    pub open: Layer,
    /// What is laid over that for grading.
    pub hidden: Layer,
    pub editable: Vec<Pattern>,
    /// The files and folders of `#[cfg(test)]` modules, without `.rs`.
    pub test_modules: Vec<String>,
    /// The editable files of the starter and of the reference. The first is the one that a lone file stands for.
    pub expected_files: Vec<String>,
    /// What those files make public.
    pub public_names: BTreeSet<String>,
    /// Tests that do not count.
    pub skip: Vec<Pattern>,
    pub features: Vec<String>,
    pub allows_unsafe: bool,
}

impl Project {
    pub fn main_file(&self) -> &str {
        self.expected_files.first().map_or("src/lib.rs", String::as_str)
    }

    pub fn has_package(&self, name: &str) -> bool {
        self.package.as_deref().is_some_and(|own| fold(own) == fold(name))
    }

    pub fn is_test_file(&self, name: &str) -> bool {
        let module = Path::new(name.strip_suffix(".rs").unwrap_or(name));
        name.starts_with("tests/") || self.test_modules.iter().any(|tests| module.starts_with(tests))
    }

    /// The manifest, the lock file, the build script and the tests are always the instructor's.
    pub fn is_editable(&self, name: &str) -> bool {
        let path = Path::new(name);
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        path.components().all(|part| matches!(part, Component::Normal(_)))
            && name != "build.rs"
            && ![CARGO_MANIFEST, CARGO_LOCK].iter().any(|fixed| path.ends_with(fixed))
            && !self.is_test_file(name)
            && self.editable.iter().any(|pattern| pattern.matches_with(name, options))
    }

    /// The editable files as students get them, the main one first.
    pub fn starters(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.expected_files.iter().filter_map(|name| Some((name.as_str(), self.open.get(name)?)))
    }

    pub fn skips(&self, test: &str) -> bool {
        self.skip.iter().any(|pattern| pattern.matches(test))
    }

    /// For one of the expected files, the start of its path that leads to its crate: empty, or ending in `/`.
    pub fn root_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let mut starts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
        starts.find(|start| self.position(&path[*start..]).is_some()).map(|start| &path[..start])
    }

    /// Among the expected files. `shapes/mod.rs` and `shapes.rs` are one module.
    fn position(&self, name: &str) -> Option<usize> {
        let module = |name: &str| name.strip_suffix("/mod.rs").map_or(name.into(), |module| format!("{module}.rs"));
        self.expected_files.iter().position(|expected| module(expected) == module(name))
    }

    /// Which of a folder's files stands for its crate, if any is expected. Files without their `src` will do.
    pub fn main_among<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Option<&'p str> {
        let rank = |path: &str| match self.root_of(path) {
            Some(root) => Some((false, root.matches('/').count(), self.position(&path[root.len()..])?)),
            None => Some((true, path.matches('/').count(), self.namesake(path)?)),
        };
        let code = paths.into_iter().filter(|path| path.ends_with(".rs"));
        code.filter_map(|path| Some((rank(path)?, path))).min().map(|(_, path)| path)
    }

    /// The place among the expected files of the one with this file's own name.
    fn namesake(&self, path: &str) -> Option<usize> {
        self.expected_files.iter().position(|name| file_name(name) == file_name(path))
    }

    /// The expected file with this file's own name.
    pub fn expected_as(&self, path: &str) -> Option<&str> {
        self.namesake(path).map(|at| self.expected_files[at].as_str())
    }

    /// A loose file stands for the main one, unless it has the name of another module of the project.
    pub fn place_of_loose(&self, path: &str) -> &str {
        let modules = self.open.keys().filter(|name| name.starts_with("src/") && !name.starts_with("src/bin/"));
        let given = || modules.map(String::as_str).find(|name| file_name(name) == file_name(path));
        self.expected_as(path).or_else(given).unwrap_or(self.main_file())
    }

    /// What a file that lies with `main` is in the crate, if it is editable.
    pub fn name_of(&self, path: &str, main: &str) -> Option<String> {
        let name = match self.root_of(main) {
            Some(root) => path.strip_prefix(root)?.to_owned(),
            None => {
                let stands_for = self.expected_as(main).unwrap_or(self.main_file());
                match path.strip_prefix(folder_of(main))? {
                    _ if path == main => stands_for.to_owned(),
                    beside => format!("{}{beside}", folder_of(stands_for)),
                }
            }
        };
        // The instructor's tests go by the instructor's spelling.
        Some(self.position(&name).map_or(name, |at| self.expected_files[at].clone()))
            .filter(|name| self.is_editable(name))
    }

    /// The editable files that a submission has itself.
    pub fn own_files(&self, main: &Source, others: &[Source]) -> Layer {
        let named = |file: &Source| Some((self.name_of(&file.path, &main.path)?, file.clone()));
        others.iter().chain([main]).filter_map(named).collect()
    }

    /// The crate's editable files: a submission's own, and the starter's for those that it lacks.
    pub fn editable_files(&self, main: &Source, others: &[Source]) -> Layer {
        let starters = self.starters().map(|(name, file)| (name.to_owned(), file.clone()));
        starters.chain(self.own_files(main, others)).collect()
    }
}

pub fn is_past_the_limit(own_files: &Layer) -> bool {
    own_files.len() > MAX_FILES || own_files.values().map(|file| file.text.len()).sum::<usize>() > MAX_MIB << 20
}

pub fn package_name(manifest: &str) -> Option<String> {
    Some(manifest.parse::<toml::Table>().ok()?.get("package")?.get("name")?.as_str()?.into())
}

/// The manifest of a crate with no dependencies.
pub fn plain_manifest(package: &str) -> String {
    format!("[package]\nname = \"{package}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n")
}

/// With its slash.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project() -> Project {
        let (open, hidden, public_names, skip, features) = Default::default();
        Project {
            package: None,
            editable: vec![Pattern::new("src/**").unwrap()],
            test_modules: vec!["src/tests".into()],
            expected_files: vec!["src/lib.rs".into(), "src/shapes.rs".into()],
            allows_unsafe: false,
            open,
            hidden,
            public_names,
            skip,
            features,
        }
    }

    #[test]
    fn a_students_files_find_their_places_in_the_crate() {
        for (path, main, name) in [
            ("ada/src/clock/src/a/b.rs", "ada/src/clock/src/lib.rs", Some("src/a/b.rs")),
            ("ada/clock.rs", "ada/clock.rs", Some("src/lib.rs")),
            ("/home/ada/src/clock.rs", "/home/ada/src/clock.rs", Some("src/lib.rs")),
            ("ada/shapes.rs", "ada/lib.rs", Some("src/shapes.rs")),
            ("ada/shapes.rs", "ada/shapes.rs", Some("src/shapes.rs")),
            ("src/shapes/mod.rs", "src/lib.rs", Some("src/shapes.rs")),
            ("src/tests.rs", "src/lib.rs", None),
            ("src/tests/more.rs", "src/lib.rs", None),
            ("src/../tests/open.rs", "src/lib.rs", None),
            ("Cargo.toml", "src/lib.rs", None),
            ("week2/src/lib.rs", "week1/src/lib.rs", None),
        ] {
            assert_eq!(project().name_of(path, main).as_deref(), name, "{path} with {main}");
        }
    }

    #[test]
    fn the_outermost_expected_file_stands_for_a_folder() {
        let main = |paths: &[&'static str]| project().main_among(paths.iter().copied());
        assert_eq!(main(&["a/src/extra.rs", "a/old/src/lib.rs", "a/src/lib.rs"]), Some("a/src/lib.rs"));
        assert_eq!(main(&["a/shapes.rs", "a/lib.rs"]), Some("a/lib.rs"));
        assert_eq!(main(&["a/Cargo.toml", "a/tests/open.rs"]), None);
    }
}
