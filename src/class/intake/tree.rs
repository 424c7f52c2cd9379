//! A student's files as their code knows them.

use std::collections::{BTreeMap, BTreeSet};

use super::origin::Origin;
use crate::model::interface::Source;
use crate::model::project::folder_of;
use crate::submission::{Neighbours, helpers};

/// One of the files that a student sent together.
#[derive(Clone, Copy)]
pub struct OwnFile<'f> {
    pub origin: &'f Origin,
    pub source: &'f Source,
}

impl OwnFile<'_> {
    /// Its own name, without its folder or a mark of being a copy.
    pub fn name(&self) -> &str {
        split_folder(&self.origin.own_name).1
    }
}

/// The folder, with its slash, and the name.
pub fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(folder_of(path).len())
}

pub fn is_in_tests(name: &str) -> bool {
    split_folder(name).0.split('/').any(|folder| ["test", "tests", "benches", "examples"].contains(&folder))
}

pub fn is_named_as_test(name: &str) -> bool {
    let stem = split_folder(name).1.split('.').next().unwrap_or_default();
    let mut words = stem.split(['_', '-']);
    let ends = [words.next(), words.next_back()];
    ends.into_iter().flatten().any(|word| ["test", "tests", "conftest"].contains(&word)) || stem.ends_with("Test")
}

pub struct Tree<'f> {
    files: &'f [OwnFile<'f>],
    /// The index of the file at each path.
    places: BTreeMap<String, usize>,
    names: BTreeMap<String, BTreeSet<String>>,
}

impl<'f> Tree<'f> {
    pub fn new(files: &'f [OwnFile<'f>]) -> Self {
        // A site may have renamed `helper.py` to `helper-1.py`.
        let renamed = files.iter().map(|file| format!("{}{}", split_folder(&file.origin.own_path).0, file.name()));
        let exact = files.iter().map(|file| file.origin.own_path.clone());
        let places: BTreeMap<_, _> = renamed.zip(0..).chain(exact.zip(0..)).collect();
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for path in places.keys() {
            let mut start = 0;
            for name in path.split('/') {
                names.entry(path[..start].to_owned()).or_default().insert(name.to_owned());
                start += name.len() + 1;
            }
        }
        Self { files, places, names }
    }

    pub fn find(&self, path: &str) -> Option<usize> {
        self.places.get(path).copied()
    }

    /// The files in and under a folder, each with the path that it was sent under.
    pub fn below<'t>(&'t self, folder: &'t str) -> impl Iterator<Item = (&'t str, usize)> {
        let below = self.places.range(folder.to_owned()..).take_while(move |(path, _)| path.starts_with(folder));
        below.filter(|(path, at)| self.files[**at].origin.own_path == **path).map(|(path, at)| (path.as_str(), *at))
    }

    /// Each with its index. Their paths start at the file's folder.
    pub fn helpers_of(&self, index: usize) -> Vec<(usize, Source)> {
        let (folder, name) = split_folder(&self.files[index].origin.own_path);
        let found = helpers(name, &self.files[index].source.text, &Under { tree: self, folder });
        let found = found.into_iter().map(|helper| (self.places[&format!("{folder}{}", helper.path)], helper));
        found.filter(|(at, _)| *at != index).collect()
    }
}

struct Under<'t> {
    tree: &'t Tree<'t>,
    folder: &'t str,
}

impl Neighbours for Under<'_> {
    fn names(&self, folder: &str) -> Vec<String> {
        self.tree.names.get(&format!("{}{folder}", self.folder)).into_iter().flatten().cloned().collect()
    }

    fn source(&self, path: &str) -> Option<Source> {
        let index = self.tree.find(&format!("{}{path}", self.folder))?;
        Some(Source { path: path.into(), ..self.tree.files[index].source.clone() })
    }
}
