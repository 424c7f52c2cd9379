//! Finds candidate files, and says which problem each one answers.

mod discover;
mod helpers;
mod layers;
mod matching;
mod read;
mod sources;

pub use discover::{Candidate, Found, LINK, MAX_DEPTH, Walked, discover, is_packages, txt_ending, walk};
pub use helpers::{Neighbours, has_main, helpers, is_header};
pub use matching::{answered_problems, defines, is_named_for, match_problem, without_problem};
pub use read::decode_source;
pub use sources::{Sources, Submission};
