//! What stays behind in a package.

use std::fmt::Display;

use super::package::is_within;

#[derive(serde::Serialize, PartialEq)]
pub struct Omission {
    /// Within the package.
    pub path: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Omissions(pub Vec<Omission>);

impl Omissions {
    pub fn add(&mut self, path: impl Display, reason: impl Display) {
        let omission = Omission { path: path.to_string(), reason: reason.to_string() };
        if !self.0.contains(&omission) {
            self.0.push(omission);
        }
    }

    /// Nothing more need be said of a file whose folder stays behind. `data/` stands only for some of its files.
    pub fn add_unless_covered(&mut self, path: &str, reason: impl Display) {
        if !self.0.iter().any(|omission| omission.path != "data/" && is_within(path, &omission.path)) {
            self.add(path, reason);
        }
    }
}
