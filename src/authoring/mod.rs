//! An instructor's work on a problem: scaffolding, checking, hardening and publishing.

mod data;
pub mod export;
pub mod harden;
mod lazy;
mod notes;
pub mod publish;
pub mod scaffold;
pub mod survey;
mod toml_text;
pub mod verify;

use std::path::PathBuf;

use crate::disk::write::WriteError;
use crate::judge::Fault;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{} {reason}", path.display())]
    InTheWay { path: PathBuf, reason: &'static str },
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Write(#[from] WriteError),
}
