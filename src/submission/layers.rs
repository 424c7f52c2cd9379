//! A submission to a Cargo problem, to and from its files by their paths in the crate.

use super::sources::Sources;
use crate::model::project::{Layer, Project, folder_of};

impl Sources {
    /// The editable files that it has itself.
    pub fn layer(&self, project: &Project) -> Layer {
        project.own_files(&self.main, &self.others)
    }

    /// The files keep their paths. `None` when none of them is one that the project expects.
    pub fn of_layer(mut files: Layer, project: &Project) -> Option<Self> {
        let main = project.expected_files.iter().find_map(|name| files.remove(name))?;
        Some(Self { main, others: files.into_values().collect() })
    }

    /// The files as they would lie in a crate at `root`, which is empty or ends in `/`.
    pub fn under(root: &str, mut files: Layer, project: &Project) -> Option<Self> {
        files.iter_mut().for_each(|(name, file)| file.path = format!("{root}{name}"));
        Self::of_layer(files, project)
    }

    /// Adds those files of an earlier version of the crate that this one does not have itself.
    pub fn borrow_crate(&mut self, earlier: &Self, project: &Project) {
        let (own, mut files) = (self.layer(project), earlier.layer(project));
        if files.keys().any(|name| !own.contains_key(name)) {
            files.extend(own);
            let root = project.root_of(&self.main.path).unwrap_or(folder_of(&self.main.path));
            if let Some(whole) = Self::under(root, files, project) {
                *self = whole;
            }
        }
    }
}
