//! Notices when a file that a run depends on is deleted or replaced, so that the submission is not blamed.

use std::fs::{self, File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Error;

pub struct Pinned {
    path: PathBuf,
    /// Held open, so that no other file can take its inode number.
    file: File,
}

impl Pinned {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|_| Error::Vanished(path.into()))?;
        Ok(Self { path: path.into(), file })
    }

    /// The same contents in another file will not do: Landlock grants access to an inode.
    pub fn check(&self) -> Result<(), Error> {
        let inode = |file: Metadata| (file.dev(), file.ino());
        match (fs::metadata(&self.path).map(inode), self.file.metadata().map(inode)) {
            (Ok(now), Ok(then)) if now == then => Ok(()),
            _ => Err(Error::Vanished(self.path.clone())),
        }
    }
}
