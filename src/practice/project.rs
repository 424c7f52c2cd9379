//! A student's folder for a Cargo problem: an ordinary crate, in which `cargo test` and an editor work.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::disk::write::{self, WriteError};
use crate::disk::{self, is_litter};
use crate::model::project::{CARGO_LOCK, MAX_FILES, Project};

pub struct Folder<'a> {
    pub path: PathBuf,
    project: &'a Project,
}

impl<'a> Folder<'a> {
    /// The crate for which the file `main` stands. `None` for a lone file, such as `clock.rs`.
    pub fn around(main: &Path, project: &'a Project) -> Option<Self> {
        let main = main.to_str()?;
        let name = project.expected_files.iter().find(|name| Path::new(main).ends_with(name));
        let root = name.map(|name| &main[..main.len() - name.len()]).or_else(|| project.root_of(main))?;
        Some(Self { path: Path::new(root).components().collect(), project })
    }

    /// Where an editable file is, or would be. The student may have made `shapes.rs` into `shapes/mod.rs`, or back.
    pub fn file(&self, name: &str) -> PathBuf {
        let other = match name.strip_suffix("/mod.rs") {
            Some(module) => self.path.join(format!("{module}.rs")),
            None => self.path.join(name.strip_suffix(".rs").unwrap_or(name)).join("mod.rs"),
        };
        let usual = self.path.join(name);
        if !usual.exists() && other.exists() { other } else { usual }
    }

    /// The editable files that are there, by their names in the project.
    pub fn own_files(&self) -> Vec<(String, PathBuf)> {
        let named = |file: PathBuf| {
            let expected = self.project.expected_files.iter().find(|name| self.file(name) == file);
            (expected.cloned().unwrap_or_else(|| disk::shown(&file, &self.path)), file)
        };
        files_in(&self.path).map(named).filter(|(name, _)| self.project.is_editable(name)).take(MAX_FILES).collect()
    }

    /// Empty for a file that the student has to add.
    pub fn starter(&self, name: &str) -> &str {
        self.project.open.get(name).map_or("", |file| &file.text)
    }

    /// Writes each of the project's files that is missing.
    pub fn complete(&self) -> Result<(), WriteError> {
        for (name, source) in &self.project.open {
            write::create(&self.file(name), source.text.as_bytes())?;
        }
        write::create(&self.path.join(".gitignore"), b"/target/\n").map(drop)
    }
}

/// Without what Cargo and editors write.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_generated = |entry: &walkdir::DirEntry| {
        is_litter(entry.file_name())
            || entry.depth() == 1 && ["target", CARGO_LOCK].iter().any(|name| entry.file_name() == *name)
    };
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |entry| !is_generated(entry)).flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
}
