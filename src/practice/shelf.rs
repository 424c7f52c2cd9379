//! Text that was replaced or could not be saved, set aside where it can be brought back.
//!
//! Each text is a plain file, so that it outlasts a damaged history and can be found without the page.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::write::{self, WriteError};

/// Why a text was set aside.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Reset,
    Restore,
    Conflict,
    /// Another editor saved over it.
    Overwritten,
    TimedTest,
}

/// One author's texts for one problem.
pub struct Shelf(PathBuf);

#[cfg(feature = "web")]
pub struct Shelved {
    pub file: PathBuf,
    /// Its path from the shelf.
    pub name: String,
    pub occasion: Occasion,
    /// In milliseconds since the Unix epoch.
    pub at: i64,
}

impl Shelf {
    pub fn of(root: &Path, author: &str, slug: &str) -> Self {
        Self(root.join(".gauntlet/set-aside").join(author).join(slug))
    }

    /// The part for one file of a Cargo project.
    pub fn within(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    /// Sets aside the `contents` of the file `origin`. The same contents take no second file.
    pub fn put(&self, occasion: Occasion, origin: &Path, contents: &[u8]) -> Result<PathBuf, WriteError> {
        self.put_in(contents, occasion, origin, contents)
    }

    /// Replaces what `slot` held, so that text which is still being typed takes one file.
    pub fn put_in(
        &self,
        slot: &[u8],
        occasion: Occasion,
        origin: &Path,
        contents: &[u8],
    ) -> Result<PathBuf, WriteError> {
        let occasion = serde_json::to_value(occasion).unwrap_or_default();
        let name = format!("{}-{:.12}", occasion.as_str().unwrap_or_default(), blake3::hash(slot).to_hex());
        let file = self.0.join(name).with_extension(origin.extension().unwrap_or_default());
        write::replace(&file, contents).map(|()| file)
    }

    /// The newest first.
    #[cfg(feature = "web")]
    pub fn list(&self) -> Vec<Shelved> {
        let shelved = |entry: walkdir::DirEntry| {
            let occasion = serde_json::from_value(entry.file_name().to_str()?.split_once('-')?.0.into()).ok()?;
            let at = jiff::Timestamp::try_from(entry.metadata().ok()?.modified().ok()?).ok()?.as_millisecond();
            Some(Shelved { name: crate::disk::shown(entry.path(), &self.0), file: entry.into_path(), occasion, at })
        };
        let entries = walkdir::WalkDir::new(&self.0).into_iter().flatten();
        let mut all: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).filter_map(shelved).collect();
        all.sort_by_key(|shelved| std::cmp::Reverse(shelved.at));
        all
    }
}
