//! A new Cargo problem: a sample that works, or a copy of an instructor's crate.

mod standalone;

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::{NewFiles, file, head};
use crate::authoring::Error;
use crate::disk::text::{self, Legacy};
use crate::disk::{is_litter, shown};
use crate::model::limits::MIB;
use crate::model::project::{CARGO_MANIFEST, MAX_FOLDER_FILES, MAX_FOLDER_MIB, plain_manifest};
use crate::problem::MANIFEST;
use crate::render::markdown;

pub const REFERENCE: &str = include_str!("reference.rs");
const USUAL_STATEMENT: &str = "Complete the code in `src/`, so that the tests pass.";

/// Contents, by path from the crate's root.
type Crate = BTreeMap<String, Vec<u8>>;

pub fn sample(slug: &str) -> NewFiles {
    let name = crate_name(slug);
    let tests = |text: &str| text.replace("CRATE", &name);
    vec![
        file(MANIFEST, manifest(slug, USUAL_STATEMENT) + include_str!("sample.toml")),
        file("project/Cargo.toml", plain_manifest(&name)),
        file("project/src/lib.rs", include_str!("starter.rs")),
        file("project/tests/open.rs", tests(include_str!("open.rs"))),
        file("hidden/tests/hidden.rs", tests(include_str!("hidden.rs"))),
        file("reference/src/lib.rs", REFERENCE),
        file("mistakes/last-of-a-tie/src/lib.rs", include_str!("mistake.rs")),
    ]
}

/// One that a test can write after `use`.
fn crate_name(slug: &str) -> String {
    let name = slug.replace('-', "_").to_lowercase();
    let is_taken = ["std", "core", "alloc", "test", "proc_macro"].contains(&name.as_str());
    if crate::model::names::is_identifier(&name) && !is_taken { name } else { format!("problem_{name}") }
}

fn manifest(slug: &str, statement: &str) -> String {
    let statement = toml_edit::Value::from(format!("{}\n", statement.trim()));
    let keys = "points = 100\n# draft = true # Keeps it out of `publish`.";
    format!("{}{keys}\nstatement = {statement}\nhints = []\n{}", head(slug), include_str!("manifest.toml"))
}

/// The crate becomes `project/`. The solution's `src/` becomes the reference, and the tests that only it has are
/// hidden. Gives notes too.
pub fn from_crate(slug: &str, folder: &Path, solution: Option<&Path>) -> Result<(NewFiles, Vec<String>), Error> {
    let mut notes = Vec::new();
    let mut project = read_crate(folder, &mut notes)?;
    project.insert(CARGO_MANIFEST.into(), cargo_manifest(folder, &project)?.into());
    let solved = match solution {
        Some(path) => read_solution(path, &project)?,
        None => project.clone(),
    };
    let readme = project.get("README.md").and_then(|bytes| text::decode(bytes, Legacy::Windows1252).ok());
    let statement = readme.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or(USUAL_STATEMENT);
    let mut files = vec![file(MANIFEST, manifest(slug, statement))];
    for image in markdown::local_images(statement) {
        files.extend(project.get(image.trim_start_matches("./")).map(|bytes| file(&image, bytes.clone())));
    }
    for (name, bytes) in solved {
        if has_further_tests(&name, &bytes, project.get(&name)) {
            notes.push(format!("The solution's {name} has tests that the students' lacks, so it went to hidden/."));
            files.push(file(&format!("hidden/{name}"), bytes.clone()));
        }
        if name.starts_with("src/") {
            files.push(file(&format!("reference/{name}"), bytes));
        }
    }
    files.extend(project.into_iter().map(|(name, bytes)| file(&format!("project/{name}"), bytes)));
    Ok((files, notes))
}

/// Of a hidden file that students edit, only the tests are used.
fn has_further_tests(name: &str, solved: &[u8], given: Option<&Vec<u8>>) -> bool {
    let tests = |bytes: &[u8]| String::from_utf8_lossy(bytes).matches("#[test]").count();
    match given {
        Some(given) if name.starts_with("src/") => tests(solved) > tests(given),
        _ => name.starts_with("tests/") && given.is_none_or(|given| given != solved),
    }
}

fn cargo_manifest(folder: &Path, project: &Crate) -> Result<String, Error> {
    let path = folder.join(CARGO_MANIFEST);
    let refusal = |cause: &str| Error::Usage(format!("{} {cause}", path.display()));
    let bytes = project.get(CARGO_MANIFEST).ok_or_else(|| refusal("is missing. Name the folder of a crate"))?;
    let text = text::decode(bytes, Legacy::Refuse).map_err(|cause| refusal(&format!("cannot be read: {cause}")))?;
    let mut manifest: toml_edit::DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| refusal(&format!("is not valid: {}", error.message())))?;
    if !manifest.contains_key("package") {
        return Err(refusal("is a workspace's. Name the folder of one of its crates"));
    }
    standalone::make(&mut manifest, folder).map_err(|cause| refusal(&cause))?;
    Ok(manifest.to_string())
}

/// A crate, only its `src/`, or one file that stands for the main one.
fn read_solution(path: &Path, project: &Crate) -> Result<Crate, Error> {
    if path.is_file() {
        let main = if project.contains_key("src/lib.rs") { "src/lib.rs" } else { "src/main.rs" };
        let text = text::read(path, MIB, Legacy::Windows1252).map_err(|cause| unreadable(path, cause))?;
        return Ok(Crate::from([(main.into(), text.into())]));
    }
    let mut files = read_crate(path, &mut Vec::new())?;
    if !path.join("src").is_dir() {
        files = files.into_iter().map(|(name, bytes)| (format!("src/{name}"), bytes)).collect();
    }
    if !files.keys().any(|name| name.starts_with("src/") && project.contains_key(name)) {
        let cause = "has none of the crate's files under src/. Name the solved crate, or its lib.rs";
        return Err(Error::Usage(format!("{} {cause}", path.display())));
    }
    Ok(files)
}

fn read_crate(folder: &Path, notes: &mut Vec<String>) -> Result<Crate, Error> {
    // The second may be this very workspace, in the crate's own folder.
    let is_built = |entry: &walkdir::DirEntry| {
        entry.depth() == 1 && ["target", "problems", "submissions"].iter().any(|name| entry.file_name() == *name)
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let (mut files, mut size) = (Crate::new(), 0);
    for entry in walk.filter_entry(|entry| !is_litter(entry.file_name()) && !is_built(entry)) {
        let entry = entry.map_err(|error| match error.io_error() {
            Some(cause) => unreadable(error.path().unwrap_or(folder), cause),
            None => unreadable(folder, error),
        })?;
        if !entry.file_type().is_file() {
            continue;
        }
        size += entry.metadata().map_or(0, |file| file.len());
        if files.len() == MAX_FOLDER_FILES || size > MAX_FOLDER_MIB * MIB {
            let limit = format!("the limit of {MAX_FOLDER_FILES} files or {MAX_FOLDER_MIB} MiB");
            let cause = format!("it holds more than {limit}. Remove some");
            return Err(unreadable(folder, cause));
        }
        let bytes = std::fs::read(entry.path()).map_err(|cause| unreadable(entry.path(), cause))?;
        if text::decode(&bytes, Legacy::Windows1252).is_ok() || crate::disk::is_image(entry.path()) {
            files.insert(shown(entry.path(), folder), bytes);
        } else {
            notes.push(format!("{} is left out, since it is not text.", entry.path().display()));
        }
    }
    Ok(files)
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Usage(format!("cannot read {}: {cause}", path.display()))
}
