//! A graded class in each of its forms.

mod feedback;
pub mod gradescope;
pub mod junit;
pub mod page;
mod report;
pub mod spreadsheet;
pub mod terminal;

use std::path::Path;

use super::intake::Handed;
use super::similar::Pair;
use super::standings::{Class, Scores};
use crate::disk::write::{self, WriteError};

const JSON_FILE: &str = "results.json";

/// Each file appears whole or not at all. The JSON comes last, since the next run compares its scores with it.
pub fn write_all(class: &Class, handed: &[Handed], pairs: &[Pair], folder: &Path) -> Result<(), WriteError> {
    let pages = feedback::file_names(&class.students);
    for (student, name) in class.students.iter().zip(&pages) {
        if let Some(name) = name {
            write::replace_unsynced(
                &folder.join("feedback").join(name),
                feedback::page(class, student, handed).as_bytes(),
            )?;
        }
    }
    // The mark makes Excel read accents rightly.
    write::replace(&folder.join("gradebook.csv"), format!("\u{feff}{}", spreadsheet::gradebook(class)).as_bytes())?;
    write::replace_with(&folder.join("junit.xml"), |file| junit::write(class, file))?;
    write::replace(&folder.join("report.html"), report::page(class, &pages, pairs).as_bytes())?;
    write::replace_with(&folder.join(JSON_FILE), |file| Ok(serde_json::to_writer_pretty(file, class)?))
}

/// The scores that an earlier run left in the folder.
pub fn earlier_scores(folder: &Path) -> Option<Scores> {
    serde_json::from_reader(std::io::BufReader::new(std::fs::File::open(folder.join(JSON_FILE)).ok()?)).ok()
}
