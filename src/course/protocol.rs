//! What `gauntlet submit` and the site say to each other.

use serde::{Deserialize, Serialize};

use crate::model::interface::Source;
use crate::model::report::{SubmissionResult, Unmatched};
use crate::submission::Sources;

pub const COOKIE: &str = "gauntlet_session";

#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub course: String,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct Parcel {
    /// Without it, the site works out which problem the files answer.
    pub problem: Option<String>,
    pub files: Sources,
}

/// Files among which there may be Cargo projects.
#[derive(Serialize, Deserialize)]
pub struct Folder {
    pub problem: Option<String>,
    pub files: Vec<Source>,
}

/// What the site makes of a [`Folder`].
#[derive(Serialize, Deserialize)]
pub struct Sorted {
    /// One for each project.
    pub parcels: Vec<Parcel>,
    pub refused: Vec<Unmatched>,
    /// The paths of the files that belong to no project.
    pub rest: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub id: i64,
    pub problem: String,
    pub received: String,
    pub attempts_left: Option<u32>,
    pub url: String,
}

/// How Test Results are to look.
#[derive(Serialize, Deserialize)]
pub struct Look {
    #[serde(default)]
    pub color: bool,
    pub width: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Judged {
    pub result: SubmissionResult,
    /// Test Results, which only the site can word, since it has the problem.
    pub text: String,
}
