//! Lists the files of a folder or an archive, and reads those that matter. Nothing is ever unpacked to disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use super::archive::{self, Allowance, Member};
use super::crates::CargoProblems;
use crate::disk::is_litter;
use crate::disk::text::{self, Legacy, TextError};
use crate::model::interface::Source;
use crate::model::limits::{MAX_SOURCE_BYTES, MIB};
use crate::submission::{MAX_DEPTH, Walked, decode_source, is_header, is_packages, walk};

const MAX_INNER_ARCHIVE_BYTES: u64 = 64 * MIB;
const MAX_NOTE_BYTES: u64 = 64 << 10;
const MAX_NESTING: usize = 3;
const LITTER: &str = "it is hidden, or an editor's or a build's leftover";

pub enum Content {
    /// Its path is yet to be filled in.
    Source(Source),
    Header(Source),
    /// A small text file, which may be a course site's record, or any that a Cargo problem may take.
    Text(Source),
    /// A `Cargo.toml`. It is never used, but names its package.
    Manifest(Source),
    /// It may be work, but cannot be read.
    Refused(String),
    /// Neither work nor litter, such as a PDF.
    Other,
    Ignored(&'static str),
}

impl Content {
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Source(source) | Self::Header(source) | Self::Text(source) | Self::Manifest(source) => Some(source),
            Self::Refused(_) | Self::Other | Self::Ignored(_) => None,
        }
    }

    /// Whether it says nothing of how a download is laid out.
    pub fn is_ignored(&self) -> bool {
        matches!(self, Self::Ignored(_) | Self::Manifest(_))
    }
}

pub const PROJECT_FILE: &str = "it is a project file, which is not used";
pub const NOT_SOURCE: &str = "it is not a source file in a known language, or a zip or tar.gz of some";

/// By path, in which an archive counts as a folder.
pub type Files = BTreeMap<Vec<String>, Content>;

pub struct Listing<'a> {
    cargo: &'a CargoProblems<'a>,
    /// What the paths start from.
    pub base: PathBuf,
    pub files: Files,
    /// Entries whose paths cannot be trusted to say whose they are.
    pub refused: Vec<(Vec<String>, String)>,
    copies: BTreeMap<Vec<String>, usize>,
}

pub fn list<'a>(path: &Path, cargo: &'a CargoProblems) -> Result<Listing<'a>, String> {
    let mut listing = Listing::new(path, cargo);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut allowance = Allowance::CLASS;
    if path.is_dir() {
        path.read_dir().map_err(|error| format!("it cannot be read: {error}. Check its permissions"))?;
        for (file, walked) in walk(path) {
            let inside = file.strip_prefix(path).unwrap_or(&file);
            let mut parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy().into_owned()).collect();
            allowance.count_entry()?;
            match walked {
                Walked::Litter => listing.put(parts, Content::Ignored(LITTER)),
                Walked::Refused(reason) => {
                    // With an empty name in it, a folder that cannot be entered is still a student's folder.
                    parts.extend(file.is_dir().then(String::new));
                    listing.put(parts, Content::Refused(reason));
                }
                Walked::File => listing.add_from_disk(parts, &file, &mut allowance)?,
            }
        }
    } else if cargo.workspace.languages().of(&name).is_some() {
        listing.base.pop();
        listing.add_from_disk(vec![name], path, &mut allowance)?;
    } else {
        let file = path.is_file().then(|| File::open(path)).ok_or("it is not a file or a folder")?;
        listing.unpack(file.map_err(|error| format!("it cannot be read: {error}"))?, &[], 0, &mut allowance)?;
    }
    Ok(listing)
}

/// Files that came by their names and bytes, from one student.
#[cfg(feature = "web")]
pub fn list_uploads<'a>(uploads: &[(String, Vec<u8>)], cargo: &'a CargoProblems) -> Result<Listing<'a>, String> {
    let (mut listing, mut allowance) = (Listing::new(Path::new(""), cargo), Allowance::STUDENT);
    for (name, bytes) in uploads {
        allowance.count_entry()?;
        if let Some(parts) = listing.place(&[], name) {
            listing.add(parts, bytes.len() as u64, &mut bytes.as_slice(), 0, &mut allowance)?;
        }
    }
    Ok(listing)
}

impl<'a> Listing<'a> {
    fn new(base: &Path, cargo: &'a CargoProblems) -> Self {
        Self { cargo, base: base.into(), files: Files::new(), refused: Vec::new(), copies: BTreeMap::new() }
    }

    /// An archive may hold a path twice. Each later copy gets a number, as it would when unpacked by hand.
    fn put(&mut self, mut parts: Vec<String>, content: Content) {
        if self.files.contains_key(&parts) && !content.is_ignored() {
            let copies = self.copies.entry(parts.clone()).or_insert(1);
            *copies += 1;
            let name = parts.pop().unwrap_or_default();
            let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
            parts.push(format!("{stem} ({copies}){ending}"));
        }
        self.files.entry(parts).or_insert(content);
    }

    fn add_from_disk(&mut self, parts: Vec<String>, file: &Path, allowance: &mut Allowance) -> Result<(), String> {
        match File::open(file).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, mut file)) => self.add(parts, size, &mut file, 0, allowance),
            Err(error) => {
                self.put(parts, Content::Refused(TextError::from(error).to_string()));
                Ok(())
            }
        }
    }

    fn unpack(
        &mut self,
        archive: impl Read + Seek,
        prefix: &[String],
        nesting: usize,
        allowance: &mut Allowance,
    ) -> Result<(), String> {
        archive::read(archive, allowance, &mut |Member { name, size, body }, allowance| {
            let listed = self.files.len() + self.refused.len();
            match (self.place(prefix, name), body) {
                (Some(parts), Ok(body)) => self.add(parts, size, body, nesting, allowance)?,
                (Some(parts), Err(reason)) => self.put(parts, Content::Refused(reason)),
                (None, _) => {}
            }
            // A folder of litter is one entry, however much it holds.
            if self.files.len() + self.refused.len() > listed { allowance.count_entry() } else { Ok(()) }
        })
    }

    /// An entry's path, unless it is litter or points outside the archive.
    fn place(&mut self, prefix: &[String], name: &str) -> Option<Vec<String>> {
        let own = name.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".").map(str::to_owned);
        let parts: Vec<_> = prefix.iter().cloned().chain(own.take(MAX_DEPTH + 1)).collect();
        let reason = if name.starts_with(['/', '\\']) || parts.iter().any(|part| part == "..") {
            "its path leads outside the archive".into()
        } else if parts.len() == prefix.len() || name.ends_with('\\') || self.is_litter(&parts) {
            return None;
        } else if parts.len() > MAX_DEPTH || name.len() > 4096 {
            format!("its path is longer than the limit of {MAX_DEPTH} folders or 4,096 bytes")
        } else {
            return Some(parts);
        };
        self.refused.push((parts.into_iter().map(|part| part.chars().take(255).collect()).collect(), reason));
        None
    }

    /// Whether a path inside an archive is litter. If so, the litter's own name is listed, once.
    fn is_litter(&mut self, parts: &[String]) -> bool {
        let is_build = |at: usize| {
            parts[at] == "target"
                && parts
                    .get(at + 1)
                    .is_some_and(|next| ["debug", "release", "doc", "tmp", "CACHEDIR.TAG"].contains(&next.as_str()))
        };
        let found =
            (0..parts.len()).find(|at| is_litter(parts[*at].as_ref()) || is_packages(&parts[*at]) || is_build(*at));
        found.map(|at| self.put(parts[..=at].to_vec(), Content::Ignored(LITTER))).is_some()
    }

    /// A fault of the file is noted against it. The error is for a limit on the whole download.
    fn add(
        &mut self,
        parts: Vec<String>,
        size: u64,
        reader: &mut dyn Read,
        nesting: usize,
        allowance: &mut Allowance,
    ) -> Result<(), String> {
        let name = parts.last().map(|name| name.to_lowercase()).unwrap_or_default();
        // The declared size is only a hint: no more than the limit is ever read.
        let mut read = |limit: u64| {
            let mut bytes = Vec::new();
            let length = if size > limit { size } else { reader.take(limit + 1).read_to_end(&mut bytes)? as u64 };
            if length > limit { Err(TextError::TooLarge(limit)) } else { Ok(bytes) }
        };
        let mut read_as = |kind: fn(Source) -> Content| {
            let source = read(MAX_SOURCE_BYTES).and_then(|bytes| decode_source(bytes, ""));
            source.map_or_else(|error| Content::Refused(error.to_string()), kind)
        };
        let (languages, is_editable) = (self.cargo.workspace.languages(), self.cargo.may_take(&parts.join("/")));
        let content = match name.rsplit_once('.').unwrap_or((&name, "")) {
            ("build", "rs") | ("setup", "py") if !is_editable => {
                Content::Ignored("it is a build script, which never runs")
            }
            _ if languages.of(&name).is_some() => read_as(Content::Source),
            _ if is_header(&name) => read_as(Content::Header),
            ("cargo", "toml") => {
                Some(read_as(Content::Manifest)).filter(Content::is_ignored).unwrap_or(Content::Ignored(PROJECT_FILE))
            }
            ("cargo" | "rust-toolchain" | "rustfmt" | "readme" | "license" | "licence" | "makefile", _)
            | ("package" | "package-lock" | "result" | "results", "json")
            | ("requirements" | "cmakelists", "txt")
            | ("pyproject", "toml")
                if !is_editable =>
            {
                Content::Ignored(PROJECT_FILE)
            }
            (stem, "txt") if stem.ends_with(".cases") => Content::Ignored("it holds the student's own cases"),
            ("thumbs", "db")
            | ("desktop", "ini")
            | (_, "bak" | "orig" | "swp" | "tmp" | "class" | "pyc" | "o" | "iml") => Content::Ignored(LITTER),
            (stem, "txt") if languages.of(stem).is_some() => Content::Refused(crate::submission::txt_ending(stem)),
            (_, "zip" | "gz" | "tgz" | "tar") if nesting == MAX_NESTING => {
                Content::Refused(format!("it lies inside more than the limit of {MAX_NESTING} archives"))
            }
            (_, "zip" | "gz" | "tgz" | "tar") => match read(MAX_INNER_ARCHIVE_BYTES) {
                Ok(bytes) => return self.add_archive(parts, bytes, nesting + 1, allowance),
                Err(error) => Content::Refused(error.to_string()),
            },
            (_, "rar" | "7z" | "xz" | "bz2") => {
                Content::Refused("only zip and tar.gz archives are read; unpack it and grade it on its own".into())
            }
            _ if is_editable => {
                Some(read_as(Content::Text)).filter(|text| text.source().is_some()).unwrap_or(Content::Other)
            }
            (_, "txt") => read(MAX_NOTE_BYTES)
                .and_then(|bytes| text::decode(&bytes, Legacy::Windows1252))
                .map_or(Content::Other, |text| Content::Text(Source::new("", text))),
            _ => Content::Other,
        };
        allowance.count_text(content.source().map_or(0, |source| source.text.len()))?;
        self.put(parts, content);
        Ok(())
    }

    /// A student's archive has limits of its own, so that a bad one costs only that student.
    fn add_archive(
        &mut self,
        parts: Vec<String>,
        bytes: Vec<u8>,
        nesting: usize,
        outer: &mut Allowance,
    ) -> Result<(), String> {
        let (mut inner, mut own) = (Self::new(&self.base, self.cargo), Allowance::STUDENT);
        outer.count_bytes(bytes.len() as u64)?;
        let allowance = if nesting == 1 { &mut own } else { &mut *outer };
        match inner.unpack(Cursor::new(bytes), &parts, nesting, allowance) {
            Ok(()) if inner.files.is_empty() && inner.refused.is_empty() => {
                self.put(parts, Content::Refused("it is an empty archive".into()))
            }
            Ok(()) => {
                outer.count_text(own.text_used())?;
                self.files.extend(inner.files);
                // Whatever such an entry calls itself, it is this archive's owner who sent it.
                for (path, reason) in inner.refused {
                    self.put([&parts[..], &[path[parts.len()..].join("/")]].concat(), Content::Refused(reason));
                }
            }
            Err(reason) => self.put(parts, Content::Refused(reason)),
        }
        Ok(())
    }
}
