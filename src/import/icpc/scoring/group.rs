//! Tests that score together.

use crate::import::icpc::test_data::Folder;

#[derive(Clone)]
pub struct Group {
    pub name: String,
    /// Indices into `Data::tests`.
    pub tests: Vec<usize>,
    pub all_or_nothing: bool,
    /// Earlier groups that must pass wholly, with all that those require.
    pub requires: Vec<String>,
    pub score: f64,
}

impl Group {
    pub fn whole(folder: &Folder, score: f64) -> Self {
        let name = if folder.path == "data" { "tests" } else { folder.name() };
        Self { name: name.into(), tests: folder.tests(), all_or_nothing: true, requires: Vec::new(), score }
    }

    pub fn require(&mut self, earlier: &Self) {
        for name in earlier.requires.iter().chain([&earlier.name]) {
            if !self.requires.contains(name) {
                self.requires.push(name.clone());
            }
        }
    }
}
