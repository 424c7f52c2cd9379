//! Writes files that appear whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}. {}", path.display(), super::remedy(source))]
pub struct WriteError {
    path: PathBuf,
    source: io::Error,
}

/// Replaces a file, keeping its permissions. A link is followed, not replaced.
pub fn replace(path: &Path, contents: &[u8]) -> Result<(), WriteError> {
    replace_with(path, |file| file.write_all(contents))
}

pub fn replace_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
    swap_in(path, fill, true)
}

/// For many small files that can be made again. It survives a kill, but does not wait for the disk.
pub fn replace_unsynced(path: &Path, contents: &[u8]) -> Result<(), WriteError> {
    swap_in(path, |file| file.write_all(contents), false)
}

fn swap_in(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>, sync: bool) -> Result<(), WriteError> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        let draft = draft(&target, fill)?;
        if let Ok(metadata) = fs::metadata(&target) {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        if sync {
            draft.as_file().sync_all()?;
        }
        draft.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|source| WriteError { path: path.into(), source })
}

/// Writes a new file. Returns false, and changes nothing, if one is there.
pub fn create(path: &Path, contents: &[u8]) -> Result<bool, WriteError> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let created = draft(path, |file| file.write_all(contents)).and_then(|draft| match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        persisted => persisted.map(|_| true).map_err(|failure| failure.error),
    });
    created.map_err(|source| WriteError { path: path.into(), source })
}

/// Writes a new folder with all of its files. Returns false, and changes nothing, if anything but an empty one is there.
pub fn create_folder<'a>(
    path: &Path,
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
) -> Result<bool, WriteError> {
    let is_empty = !path.is_symlink() && path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if path.symlink_metadata().is_ok() && !is_empty {
        return Ok(false);
    }
    let write = || {
        let parent = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(parent)?;
        let draft = tempfile::Builder::new().prefix(".gauntlet-").tempdir_in(parent)?;
        for (name, contents) in files {
            let file = draft.path().join(name);
            fs::create_dir_all(file.parent().unwrap_or(draft.path()))?;
            fs::write(file, contents)?;
        }
        match fs::rename(draft.path(), path) {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(false),
            renamed => renamed.map(|()| true),
        }
    };
    write().map_err(|source| WriteError { path: path.into(), source })
}

fn draft(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().prefix(".gauntlet-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    let mut buffered = io::BufWriter::new(draft.as_file_mut());
    fill(&mut buffered).and_then(|()| buffered.flush())?;
    drop(buffered);
    Ok(draft)
}
