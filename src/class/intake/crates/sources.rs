//! Makes a submission of a crate that was found.

use super::Crate;
use crate::class::intake::placing::Item;
use crate::class::intake::tree::{OwnFile, split_folder};
use crate::model::project::{Layer, MAX_FILES, MAX_MIB, is_past_the_limit};
use crate::submission::Sources;

impl Crate<'_> {
    /// A crate is graded whole or not at all: without one of its files, the starter's would be graded in its place.
    pub fn sources(&self, items: &[&Item], main: OwnFile) -> Result<Sources, String> {
        let mut files = Layer::new();
        for (name, index) in &self.files {
            match items[*index].source() {
                Some(source) => drop(files.insert(name.clone(), source)),
                None if name.ends_with(".rs") || self.project.expected_files.contains(name) => {
                    return Err(format!("its project is not graded, because {name} cannot be read"));
                }
                None => {}
            }
        }
        if is_past_the_limit(&files) {
            return Err(format!(
                "its project has more than the limit of {MAX_FILES} editable files, or {MAX_MIB} MiB; remove some"
            ));
        }
        let shown = &items[self.main].path;
        let is_in_place = |(name, file): (&String, &_)| self.project.name_of(file, shown).as_ref() == Some(name);
        let sources = if files.iter().map(|(name, file)| (name, file.path.as_str())).all(is_in_place) {
            Sources::of_layer(files, self.project)
        } else if let Some(root) = self.project.root_of(shown) {
            Sources::under(root, files, self.project)
        } else {
            // A site has renamed the files, so they are shown in a folder named after what it put before them.
            let start = shown.strip_suffix(split_folder(&main.origin.own_path).1).unwrap_or(shown);
            Sources::under(&format!("{}/", start.trim_end_matches(['_', '/'])), files, self.project)
        };
        sources.ok_or_else(|| super::no_editable_file(self.claim.entry.slug(), self.project))
    }
}
