//! Finds candidate files, and says which problem each one answers.

mod discover;
mod matching;

pub use discover::{Candidate, Found, LINK, MAX_DEPTH, Walked, discover, txt_ending, walk};
pub use matching::{answered_problems, match_problem};

use crate::model::interface::Source;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Submission {
    pub author: String,
    pub source: Source,
}

impl Submission {
    pub fn digest(&self) -> String {
        blake3::hash(self.source.text.as_bytes()).to_string()
    }
}
