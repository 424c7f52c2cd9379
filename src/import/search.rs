//! Finds the packages in what was given.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::allowance::Allowance;
use super::error::{Error, refusal};
use super::{archive, exercism, icpc};
use crate::disk::is_litter;

/// Enough for `exercises/practice/clock` in a track's repository.
const MAX_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub enum Format {
    Icpc,
    Exercism,
}

const MARKS: [(&str, Format); 3] =
    [(icpc::PROBLEM_YAML, Format::Icpc), (icpc::DOMJUDGE_INI, Format::Icpc), (exercism::CONFIG, Format::Exercism)];

pub struct Found {
    pub(super) folder: PathBuf,
    pub(super) format: Format,
    pub name: String,
    /// What the user would call it.
    pub shown: String,
}

impl Found {
    pub(super) fn at(folder: &Path, name: String, shown: &Path) -> Option<Self> {
        let (_, format) = MARKS.into_iter().find(|(mark, _)| folder.join(mark).symlink_metadata().is_ok())?;
        Some(Self { folder: folder.into(), format, name, shown: shown.display().to_string() })
    }
}

/// The top folder, and its name. An archive is unpacked in `scratch`.
pub fn open(path: &Path, scratch: &Path) -> Result<(PathBuf, String), Error> {
    let unreadable = |error| Error::Refused(format!("{error}. Give a package's folder, or a .zip or .kpp of it"));
    let given = path.canonicalize().map_err(unreadable)?;
    if given.is_dir() {
        return Ok((given.clone(), text(given.file_name())));
    }
    archive::unpack(&given, scratch)?;
    let scratch = scratch.canonicalize().map_err(unreadable)?;
    Ok(match only_folder(&scratch) {
        Some(inner) => (inner.clone(), text(inner.file_name())),
        None => (scratch, text(path.file_stem())),
    })
}

fn text(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder that an archive wraps its package in.
fn only_folder(unpacked: &Path) -> Option<PathBuf> {
    let mut entries = unpacked.read_dir().ok()?.flatten();
    let first = entries.next().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))?;
    entries.next().is_none().then(|| first.path())
}

/// `given` is what the user calls `top`.
pub fn below(top: &Path, given: &Path) -> Result<Vec<Found>, Error> {
    let (mut found, mut allowance) = (Vec::new(), Allowance::default());
    let walk = WalkDir::new(top).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    let mut folders = walk.filter_entry(|entry| entry.file_type().is_dir() && !is_litter(entry.file_name()));
    while let Some(entry) = folders.next() {
        let entry = entry.map_err(|error| Error::Refused(format!("{error}. Check that it can be read")))?;
        let path = crate::disk::shown(entry.path(), top);
        allowance.count(&path, 0)?;
        if let Some(package) = Found::at(entry.path(), text(Some(entry.file_name())), &given.join(path)) {
            found.push(package);
            folders.skip_current_dir();
        }
    }
    if found.is_empty() {
        let next_step = "Give a package with that file at its top, an Exercism exercise, or a folder of them";
        return Err(refusal(icpc::PROBLEM_YAML, "there is no such file", next_step));
    }
    Ok(found)
}
