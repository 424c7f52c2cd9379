//! Grading a class, from the download to the gradebook.

mod archives;
mod assignment;
mod download;
mod gradebooks;
#[cfg(target_os = "linux")]
mod gradescope;
mod layouts;
mod outputs;
mod recovery;
mod rosters;
mod similar;
