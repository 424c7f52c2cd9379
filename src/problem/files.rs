//! The files of one problem, as text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, Metadata};
use std::io::{BufRead, Cursor};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::disk::cache::Key;
use crate::disk::is_litter;
use crate::disk::text::{self, Legacy, TextError};
use crate::model::interface::Source;
use crate::model::limits::{MAX_SOURCE_BYTES, MIB};
use crate::model::stream::Stream;

pub const MANIFEST: &str = "problem.toml";
pub const PRACTICE_FILE: &str = "practice.gz";
const MAX_MANIFEST_BYTES: u64 = 8 * MIB;
const MAX_HELD_BYTES: u64 = 16 << 10;
const MAX_BLOB_BYTES: u64 = 2048 * MIB;
const MAX_DATA_BYTES: u64 = 64 * MIB;

/// Reads from the problem's folder, and remembers what it read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Files {
    pub slug: String,
    texts: BTreeMap<String, String>,
    /// Test data that is too large to hold.
    pub blobs: BTreeMap<String, Blob>,
    #[serde(skip)]
    folder: Option<PathBuf>,
    #[serde(skip)]
    pub(super) depth: Depth,
}

/// How much of a problem is read.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Depth {
    #[default]
    Whole,
    /// The files of hidden tests are only looked for.
    Outline,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Blob {
    pub digest: String,
    pub length: u64,
    #[serde(skip)]
    pub path: PathBuf,
}

fn is_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

impl Files {
    pub fn in_folder(folder: &Path) -> Self {
        let slug = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { slug, texts: BTreeMap::new(), blobs: BTreeMap::new(), folder: Some(folder.into()), depth: Depth::Whole }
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
        if !is_inside(&name) {
            return Err("it lies outside the problem's folder".into());
        }
        if let Some(folder) = self.folder.as_ref().filter(|_| !self.texts.contains_key(&name)) {
            let (limit, legacy) = match name.as_str() {
                MANIFEST => (MAX_MANIFEST_BYTES, Legacy::Refuse),
                source
                    if [".rs", ".py", ".c", ".cc", ".cpp", ".h", ".java"].iter().any(|end| source.ends_with(end)) =>
                {
                    (MAX_SOURCE_BYTES, Legacy::Windows1252)
                }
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

    /// A file that must be there.
    pub fn needed(&mut self, name: &str) -> Result<&str, String> {
        let text = self.read(name).and_then(|text| text.ok_or_else(|| "there is no such file".into()));
        text.map_err(|cause| format!("cannot use `{name}`: {cause}"))
    }

    pub fn source(&mut self, name: &str) -> Result<Option<Source>, String> {
        let path = self.shown(name);
        Ok(self.read(name)?.map(|text| Source::new(path, text)))
    }

    /// The names of the files directly in a folder, in order. The problem's own folder is `""`.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{}/", folder.replace('\\', "/").trim_end_matches('/'))
        };
        let on_disk = self
            .folder
            .iter()
            .filter(|_| is_inside(&prefix))
            .flat_map(|own| own.join(&prefix).read_dir())
            .flatten()
            .flatten();
        let on_disk = on_disk
            .filter(|entry| !is_litter(&entry.file_name()))
            .map(|entry| format!("{prefix}{}", entry.file_name().to_string_lossy()));
        let known = self
            .texts
            .keys()
            .chain(self.blobs.keys())
            .filter(|name| name.strip_prefix(&prefix).is_some_and(|own| !own.contains('/')));
        on_disk.chain(known.cloned()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The names of the files in a folder and in those below it, in order.
    pub fn list_below(&self, folder: &str) -> Vec<String> {
        let on_disk = self.folder.iter().flat_map(|own| {
            let walk = WalkDir::new(own.join(folder)).follow_links(true).into_iter();
            let entries = walk.filter_entry(|entry| !is_litter(entry.file_name())).flatten();
            entries.filter_map(move |entry| Some(entry.path().strip_prefix(own).ok()?.to_str()?.to_owned()))
        });
        let known = self.texts.keys().chain(self.blobs.keys()).filter(|name| Path::new(name).starts_with(folder));
        on_disk.chain(known.cloned()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A test's data: its text, or only its name if it is large or not text, and `may_stay_on_disk`.
    pub fn stream(&mut self, name: &str, may_stay_on_disk: bool) -> Result<Option<Stream>, String> {
        let describe = |cause| format!("cannot use `{name}`: {cause}");
        if self.blobs.contains_key(name) || may_stay_on_disk && self.depth == Depth::Outline {
            return Ok(self.size(name).map(|_| Stream::File(name.into())));
        }
        let path = self.folder.as_ref().filter(|_| is_inside(name) && may_stay_on_disk).map(|folder| folder.join(name));
        let file = path.as_ref().and_then(|path| path.metadata().ok()).filter(Metadata::is_file);
        if let Some((path, length)) = path
            .zip(file.map(|file| file.len()))
            .filter(|(_, length)| *length > MAX_HELD_BYTES || self.read(name).is_err())
        {
            if length > MAX_BLOB_BYTES {
                return Err(describe(TextError::TooLarge(MAX_BLOB_BYTES).to_string()));
            }
            let digest = File::open(&path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
            self.blobs.insert(
                name.into(),
                Blob { digest: digest.map_err(|error| describe(error.to_string()))?.to_string(), length, path },
            );
        }
        if self.blobs.contains_key(name) {
            return Ok(Some(Stream::File(name.into())));
        }
        Ok(self.read(name).map_err(describe)?.map(|text| Stream::Text(text.into())))
    }

    pub fn is_folder(&self, name: &str) -> bool {
        self.folder.as_ref().is_some_and(|own| own.join(name).is_dir())
    }

    /// `None` when there is no such file. It is not read.
    pub fn size(&self, name: &str) -> Option<u64> {
        let name = name.replace('\\', "/");
        let known = self.text(&name).map(|text| text.len() as u64).or(self.blobs.get(&name).map(|blob| blob.length));
        let on_disk = || self.folder.as_ref()?.join(&name).metadata().ok().map(|file| file.len());
        if is_inside(&name) { known.or_else(on_disk) } else { None }
    }

    pub fn length(&self, stream: &Stream) -> u64 {
        match stream {
            Stream::Text(text) => text.len() as u64,
            Stream::File(name) => self.blobs.get(name).map_or(0, |blob| blob.length),
        }
    }

    pub fn open(&self, stream: &Stream) -> Result<Box<dyn BufRead>, String> {
        match stream {
            Stream::Text(text) => Ok(Box::new(Cursor::new(text.clone()))),
            Stream::File(name) => {
                let file =
                    File::open(self.blobs.get(name).map_or(Path::new(""), |blob| &blob.path)).and_then(text::stream);
                Ok(Box::new(file.map_err(|error| format!("cannot read {}: {error}", self.shown(name)))?))
            }
        }
    }

    /// The same files, with one replaced.
    pub fn with(&self, name: &str, text: String) -> Self {
        let mut files = self.clone();
        files.texts.insert(name.into(), text);
        files
    }

    pub fn digest(&self) -> Key {
        let contents = self.texts.iter().chain(self.blobs.iter().map(|(name, blob)| (name, &blob.digest)));
        contents.fold(Key::new("problem").with(&self.slug), |key, (name, content)| key.with(name).with(content))
    }
}
