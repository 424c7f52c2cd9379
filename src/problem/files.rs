//! The files of one problem, as text.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::cache::Key;
use crate::disk::text::{self, Legacy, TextError};
use crate::model::interface::Source;
use crate::model::limits::{MAX_SOURCE_BYTES, MIB};

pub const MANIFEST: &str = "problem.toml";
const MAX_MANIFEST_BYTES: u64 = 8 * MIB;
const MAX_DATA_BYTES: u64 = 64 * MIB;

/// Reads from the problem's folder, and remembers what it read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Files {
    pub slug: String,
    texts: BTreeMap<String, String>,
    #[serde(skip)]
    folder: Option<PathBuf>,
}

impl Files {
    pub fn in_folder(folder: &Path) -> Self {
        let slug = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { slug, texts: BTreeMap::new(), folder: Some(folder.into()) }
    }

    pub fn shown(&self, name: &str) -> String {
        format!("problems/{}/{name}", self.slug)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.get(name).map(String::as_str)
    }

    /// `None` when there is no such file.
    pub fn read(&mut self, name: &str) -> Result<Option<&str>, String> {
        let name = name.replace('\\', "/");
        if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err("it lies outside the problem's folder".into());
        }
        if let Some(folder) = self.folder.as_ref().filter(|_| !self.texts.contains_key(&name)) {
            let (limit, legacy) = match name.as_str() {
                MANIFEST => (MAX_MANIFEST_BYTES, Legacy::Refuse),
                source if source.ends_with(".rs") => (MAX_SOURCE_BYTES, Legacy::Windows1252),
                _ => (MAX_DATA_BYTES, Legacy::Refuse),
            };
            match text::read(&folder.join(&name), limit, legacy) {
                Ok(text) => drop(self.texts.insert(name.clone(), text)),
                Err(TextError::Io(error)) if error.kind() == std::io::ErrorKind::NotFound => {}
                Err(error) => return Err(error.to_string()),
            }
        }
        Ok(self.text(&name))
    }

    pub fn source(&mut self, name: &str) -> Result<Option<Source>, String> {
        let path = self.shown(name);
        Ok(self.read(name)?.map(|text| Source { path, text: text.into() }))
    }

    /// The same files, with one replaced.
    pub fn with(&self, name: &str, text: String) -> Self {
        let mut files = self.clone();
        files.texts.insert(name.into(), text);
        files
    }

    pub fn digest(&self) -> Key {
        self.texts.iter().fold(Key::new("problem").with(&self.slug), |key, (name, text)| key.with(name).with(text))
    }
}
