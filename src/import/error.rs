//! Why a package was not imported.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::disk::write::WriteError;
use crate::grading::Fault;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error("{} already exists; remove it, or choose another name with --name", .0.display())]
    Exists(PathBuf),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Error {
    /// Says which package was refused.
    pub(super) fn about(self, package: impl Display) -> Self {
        match self {
            Self::Refused(cause) => Self::Refused(format!("cannot import {package}: {cause}")),
            other => other,
        }
    }

    /// Whether the fault is one package's, so that others can still be imported.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Exists(_))
    }
}

/// `path` is within the package.
pub fn refusal(path: impl Display, cause: impl Display, next_step: impl Display) -> Error {
    Error::Refused(format!("{path}: {cause}. {next_step}"))
}

/// For a feature that no change to the package's settings can replace.
pub fn unsupported(path: impl Display, feature: impl Display) -> Error {
    refusal(path, format!("{feature} are not supported"), "Use another judge for this problem")
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> Error {
    let next_step = "Check that the disk has room and that the folder is yours to write to";
    Fault::Machine(format!("cannot write {}: {error}. {next_step}", path.display())).into()
}
