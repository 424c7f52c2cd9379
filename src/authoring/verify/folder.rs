//! Finds the files in a problem's folder that play no part in it.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::disk::{is_image, is_litter, shown};
use crate::model::names;
use crate::problem::Problem;

/// Files for people to read, by the start of their names.
const NOTES: [&str; 4] = ["readme", "license", "licence", "notes"];
const NAMED_FILES: usize = 3;

/// One warning for each folder and next step.
pub fn unused_files(problem: &Problem, folder: &Path) -> Vec<String> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let is_built = |entry: &DirEntry| problem.project().is_some() && entry.file_name() == "target";
    let entries = walk.filter_entry(|entry| !is_litter(entry.file_name()) && !is_built(entry)).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| shown(entry.path(), folder));
    let mut unused: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for name in files.filter(|name| !is_used(problem, name)) {
        let parent = name.rsplit_once('/').map_or("", |(parent, _)| parent).to_owned();
        unused.entry((parent, advice(&name))).or_default().push(name);
    }
    let warning = |((_, advice), files): ((_, &str), Vec<String>)| match &files[..] {
        [only] => format!("{only} {advice}"),
        [first, ..] if files.len() > NAMED_FILES => {
            format!("{first}, like {} beside it, {advice}", names::count(files.len() - 1, "more file"))
        }
        _ => format!("each of {} {advice}", files.join(", ")),
    };
    unused.into_iter().map(warning).collect()
}

fn is_used(problem: &Problem, name: &str) -> bool {
    let is_note = NOTES.iter().any(|note| name.to_lowercase().starts_with(note));
    let is_mentioned = problem.public_texts().chain(&problem.editorial).any(|text| text.contains(name));
    let is_read = problem.files.text(name).is_some() || problem.files.blobs.contains_key(name);
    let is_crates_picture = name.starts_with("project/") && is_image(Path::new(name));
    is_read || is_crates_picture || is_note || is_mentioned
}

fn advice(name: &str) -> &'static str {
    match name.split(['/', '.']).next().unwrap_or_default() {
        "mistakes" => "is not checked; list it under [[mistakes]]",
        "solutions" => "is not checked; list it under [[solutions]]",
        _ if [".in", ".ans", ".out"].iter().any(|ending| name.ends_with(ending)) => {
            "is not a test; name its `folder` under [[examples]] or [[tests]]"
        }
        _ => "is not used; name it in problem.toml, correct its name, or remove it",
    }
}
