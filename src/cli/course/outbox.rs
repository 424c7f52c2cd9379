//! What `gauntlet submit` sends for a path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use glob::Pattern;

use crate::course::client::{ClientError, Folder, Login, Parcel};
use crate::disk::{self, text};
use crate::model::interface::Source;
use crate::model::limits::{MAX_SOURCE_BYTES, MIB};
use crate::model::project::CARGO_MANIFEST;
use crate::submission::{Sources, Walked, decode_source, discover, walk};
use crate::workspace;

/// More than this in one folder is more likely the wrong folder than a student's answers.
const MAX_SOLUTIONS: usize = 10;
/// Of the files among which the site looks for Cargo projects.
const MAX_FOLDER_MIB: u64 = 2;

#[derive(Default)]
pub struct Outbox {
    /// Each with the file that stands for it.
    pub parcels: Vec<(PathBuf, Parcel)>,
    /// Files of Cargo projects that the site cannot take, each with its reason.
    pub refused: Vec<(PathBuf, String)>,
    /// The files that belong to Cargo projects.
    taken: BTreeSet<PathBuf>,
}

impl Outbox {
    pub fn of(path: &Path, problem: Option<&String>, login: &Login) -> anyhow::Result<Self> {
        let path = path.canonicalize().map_err(|error| unreadable(path, &error))?;
        let mut outbox = Self::of_projects(&path, problem, login)?;
        for (file, files) in solutions(&path, &outbox.taken)? {
            outbox.parcels.push((file, Parcel { problem: problem.cloned(), files }));
        }
        match outbox.parcels.len() {
            0 if outbox.refused.is_empty() => bail!("no solution was found in {}. Name its file", path.display()),
            0..=MAX_SOLUTIONS => Ok(outbox),
            count => {
                bail!("{} holds {count} solutions, and the limit is {MAX_SOLUTIONS}. Name one file", path.display())
            }
        }
    }

    /// Only the site has the problems, so it is the site that picks the projects out.
    fn of_projects(path: &Path, problem: Option<&String>, login: &Login) -> anyhow::Result<Self> {
        let patterns: Vec<_> = match login.editable() {
            Ok(patterns) => patterns.iter().filter_map(|pattern| Pattern::new(pattern).ok()).collect(),
            // An older site has no such route, and no Cargo problems.
            Err(ClientError::Refused(_)) => Vec::new(),
            Err(error) => return Err(error.into()),
        };
        if patterns.is_empty() {
            return Ok(Self::default());
        }
        let is_editable = |file: &Path, root: &Path| {
            file.strip_prefix(root).is_ok_and(|name| patterns.iter().any(|pattern| pattern.matches_path(name)))
        };
        // An editable file stands for its whole project.
        let is_its_root = |folder: &&Path| folder.join(CARGO_MANIFEST).exists() && is_editable(path, folder);
        let folder = if path.is_dir() { Some(path) } else { path.ancestors().skip(1).find(is_its_root) };
        // The folder's own name may say what is in it.
        let base = folder.or(path.parent()).and_then(Path::parent).unwrap_or(Path::new("/"));
        let files = match folder {
            Some(folder) => wanted_files(folder, base, &is_editable)?,
            None => Sources::beside(path, read(path, &disk::shown(path, base))?).all().cloned().collect(),
        };
        let mut taken: BTreeSet<_> = files.iter().map(|file| base.join(&file.path)).collect();
        let sorted = login.sort(&Folder { problem: problem.cloned(), files })?;
        for other in &sorted.rest {
            taken.remove(&base.join(other));
        }
        if !path.is_dir() && !taken.contains(path) {
            return Ok(Self::default());
        }
        let refused: Vec<_> = sorted.refused.into_iter().map(|file| (base.join(file.path), file.reason)).collect();
        let parcels = sorted.parcels.into_iter().map(|parcel| (base.join(&parcel.files.main.path), parcel));
        Ok(Self { parcels: parcels.collect(), refused, taken })
    }
}

fn unreadable(file: &Path, error: &dyn std::fmt::Display) -> anyhow::Error {
    anyhow!("cannot read {}: {error}", file.display())
}

fn read(file: &Path, name: &str) -> anyhow::Result<Source> {
    let source = text::read_bytes(file, MAX_SOURCE_BYTES).and_then(|bytes| decode_source(bytes, name));
    source.map_err(|error| unreadable(file, &error))
}

/// The manifests, the Rust files and whatever else may be editable. Their paths start at `base`.
fn wanted_files(folder: &Path, base: &Path, is_editable: &dyn Fn(&Path, &Path) -> bool) -> anyhow::Result<Vec<Source>> {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for (file, walked) in walk(folder) {
        let is_rust = file.extension().is_some_and(|ending| ending == "rs");
        let mut roots = file.ancestors().skip(1).take_while(|root| root.starts_with(folder));
        let is_data = file.ends_with(CARGO_MANIFEST) || roots.any(|root| is_editable(&file, root));
        let source = match walked {
            Walked::File if is_rust => Some(read(&file, &disk::shown(&file, base))?),
            // What is not text is never taken from a student.
            Walked::File if is_data => read(&file, &disk::shown(&file, base)).ok(),
            Walked::Refused(cause) if is_rust => return Err(unreadable(&file, &cause)),
            _ => None,
        };
        bytes += source.as_ref().map_or(0, |source| source.text.len() as u64);
        files.extend(source);
        ensure!(
            bytes <= MAX_FOLDER_MIB * MIB,
            "{} holds more than the limit of {MAX_FOLDER_MIB} MiB of source. Name one project or file",
            folder.display()
        );
    }
    Ok(files)
}

/// Each file that is not another's helper, with its own.
fn solutions(path: &Path, taken: &BTreeSet<PathBuf>) -> anyhow::Result<Vec<(PathBuf, Sources)>> {
    let files = if path.is_dir() {
        let languages = workspace::languages_at(path)?;
        let found = discover(path, &|name| languages.of(name).is_some(), path).candidates;
        found.into_iter().map(|candidate| candidate.file).collect()
    } else {
        vec![path.to_owned()]
    };
    let mut all = Vec::new();
    for file in files.into_iter().filter(|file| !taken.contains(file)) {
        let main = read(&file, &file.file_name().unwrap_or_default().to_string_lossy())?;
        all.push((file.clone(), Sources::beside(&file, main)));
    }
    let helpers =
        all.iter().flat_map(|(file, sources)| sources.others.iter().map(|helper| file.with_file_name(&helper.path)));
    let helpers: Vec<_> = helpers.collect();
    all.retain(|(file, _)| !helpers.contains(file));
    Ok(all)
}
