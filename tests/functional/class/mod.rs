//! Grading a class, from the download to the gradebook.

mod archives;
mod assignment;
pub mod crates;
pub mod dialogues;
pub mod download;
mod gradebooks;
#[cfg(target_os = "linux")]
mod gradescope;
mod groups;
mod layouts;
mod outputs;
mod own_files;
mod recovery;
mod regrades;
mod rosters;
mod similar;
