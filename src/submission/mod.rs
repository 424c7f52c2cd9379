//! Finds candidate files, and says which problem each one answers.

mod discover;
mod matching;

pub use discover::{Candidate, Found, discover};
pub use matching::match_problem;

use crate::model::interface::Source;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Submission {
    pub author: String,
    pub source: Source,
}
