//! `problems/tracks.toml`: the order in which to take the problems. A workspace need not have one.

use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, Item, Table};

use crate::disk::text::{self, Legacy, TextError};
use crate::model::diagnostic::Diagnostic;
use crate::model::limits::MIB;

pub const TRACKS_FILE: &str = "problems/tracks.toml";
const SHAPE: &str = "write each track as [[tracks]], then title = \"Graphs\" and problems = [\"first\", \"second\"]";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tracks {
    #[serde(default)]
    pub tracks: Vec<Track>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    pub title: String,
    /// Slugs, from easy to hard.
    pub problems: Vec<String>,
}

impl Tracks {
    pub fn read(root: &Path) -> Result<Self, String> {
        Self::parse(&read_text(root)?)
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        toml::from_str(text)
            .map_err(|error| Diagnostic::of_toml(error.message(), error.span(), text, SHAPE).summary(TRACKS_FILE, text))
    }

    pub fn lists(&self, slug: &str) -> bool {
        self.tracks.iter().any(|track| track.problems.iter().any(|listed| listed == slug))
    }
}

/// Empty where there is no such file.
pub(super) fn read_text(root: &Path) -> Result<String, String> {
    match text::read(&root.join(TRACKS_FILE), MIB, Legacy::Windows1252) {
        Err(TextError::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(|error| format!("{TRACKS_FILE}: {error}")),
    }
}

/// Gives each of `arrivals` the place that it has among the `bundled` tracks, and keeps all else as it was written.
/// `None` if there is nothing to add, or if the text is not a list of `[[tracks]]`.
pub(super) fn with_arrivals(text: &str, bundled: &Tracks, arrivals: &[String]) -> Option<String> {
    let (own, mut document) = (Tracks::parse(text).ok()?, text.parse::<DocumentMut>().ok()?);
    let tables = document.entry("tracks").or_insert(toml_edit::array()).as_array_of_tables_mut()?;
    let mut has_changed = false;
    for Track { title, problems } in &bundled.tracks {
        for (place, slug) in problems.iter().enumerate() {
            if !arrivals.contains(slug) || own.lists(slug) {
                continue;
            }
            let is_its_track = |table: &Table| table.get("title").and_then(Item::as_str) == Some(title);
            if !tables.iter().any(is_its_track) {
                let keys = [("title", toml_edit::value(title)), ("problems", toml_edit::value(Array::new()))];
                tables.push(Table::from_iter(keys));
            }
            let listed = tables.iter_mut().find(|table| is_its_track(table))?["problems"].as_array_mut()?;
            insert_after(listed, &problems[..place], slug);
            has_changed = true;
        }
    }
    has_changed.then(|| document.to_string())
}

fn insert_after(listed: &mut Array, easier: &[String], slug: &str) {
    let is_easier = |value: &toml_edit::Value| easier.iter().any(|easier| value.as_str() == Some(easier));
    let last_easier = listed.iter().enumerate().filter(|(_, value)| is_easier(value)).last();
    listed.insert(last_easier.map_or(0, |(index, _)| index + 1), slug);
}
