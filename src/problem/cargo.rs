//! A problem that is a Cargo project, graded by its `#[test]`s.

use glob::Pattern;

use super::format::{Cargo, Manifest, Placed};
use super::reader::Reader;
use super::streams::refuse_program_keys;
use crate::language::{public_names, test_modules};
use crate::model::interface::Source;
use crate::model::limits::MIB;
use crate::model::project::{
    CARGO_LOCK, CARGO_MANIFEST, Layer, MAX_FOLDER_FILES, MAX_FOLDER_MIB, Project, package_name, plain_manifest,
};

const PROJECT: &str = "project";
const HIDDEN: &str = "hidden";
const REFERENCE: &str = "reference";
/// A published copy's list of its tests. It has no reference to find them with.
pub const TEST_LIST: &str = "tests.json";
const NOT_FOR_CARGO: (&str, &str) = ("means nothing to a Cargo problem, whose tests are its #[test]s", "remove it");

#[derive(Debug)]
pub struct CargoTask {
    pub project: Project,
    /// For each group, the tests that it names.
    pub groups: Vec<Vec<Pattern>>,
    /// The editable files of the reference, of each other solution, and of each mistake.
    solutions: Vec<Vec<Source>>,
}

impl CargoTask {
    pub(super) fn read(manifest: &Manifest, cargo: &Placed<Cargo>, reader: &mut Reader) -> Self {
        refuse_other_keys(manifest, reader);
        let (mut open, hidden) = (layer(PROJECT, reader), layer(HIDDEN, reader));
        let slug = &reader.files.slug;
        let path = reader.files.shown(&format!("{PROJECT}/{CARGO_MANIFEST}"));
        let cargo_toml = open.entry(CARGO_MANIFEST.into()).or_insert_with(|| Source::new(path, implied_manifest(slug)));
        let editable =
            if cargo.editable.is_empty() { &Placed::unplaced(vec!["src/**".into()]) } else { &cargo.editable };
        let mut project = Project {
            package: package_name(&cargo_toml.text),
            test_modules: open.iter().chain(&hidden).flat_map(|(name, file)| test_modules(name, &file.text)).collect(),
            editable: patterns(editable, reader),
            skip: patterns(&cargo.skip, reader),
            features: cargo.features.clone(),
            allows_unsafe: cargo.allow_unsafe,
            expected_files: Vec::new(),
            public_names: Default::default(),
            open,
            hidden,
        };
        let reference = layer(manifest.reference.as_ref().map_or(REFERENCE, |name| name), reader);
        let expected = || project.open.iter().chain(&reference).filter(|(name, _)| project.is_editable(name));
        let mut names: Vec<_> = expected().map(|(name, _)| name.clone()).collect();
        let public = expected().flat_map(|(_, file)| public_names(&file.text)).collect();
        names.sort_by_key(|name| (name != "src/lib.rs", name != "src/main.rs", !name.ends_with(".rs"), name.clone()));
        names.dedup();
        (project.expected_files, project.public_names) = (names, public);
        if !project.open.contains_key(project.main_file()) || !project.is_editable(project.main_file()) {
            let help = format!("add {PROJECT}/{}, or name a file that is there in `editable`", project.main_file());
            reader.faults.add(cargo.span(), format!("{PROJECT}/ has no editable file to start from"), help);
        }
        if let Some(name) = [CARGO_MANIFEST, CARGO_LOCK].into_iter().find(|name| project.hidden.contains_key(*name)) {
            let help = format!("put all dependencies in {PROJECT}/{CARGO_MANIFEST}, and remove it");
            reader.faults.add(cargo.span(), format!("{HIDDEN}/{name} cannot replace the project's"), help);
        }
        if manifest.published && !matches!(reader.files.read(TEST_LIST), Ok(Some(_))) {
            reader.faults.add(cargo.span(), format!("{TEST_LIST} is missing or damaged"), "fetch this problem again");
        }
        let groups = manifest.groups.iter().map(|group| patterns(&group.tests, reader)).collect();
        Self { project, groups, solutions: Vec::new() }
    }

    /// A folder that is laid over the project like a student's files, or one file. It gives the main one.
    pub(super) fn read_solution(&mut self, name: &Placed<String>, reader: &mut Reader) -> Option<Source> {
        let files: Vec<_> = layer(name, reader).into_values().collect();
        if files.is_empty() {
            return reader.listed_source(name, name.span());
        }
        let Some(main) = self.project.main_among(files.iter().map(|file| file.path.as_str())) else {
            let help = format!("add {}/{}", name.value, self.project.main_file());
            reader.faults.add(name.span(), format!("`{}` has no editable file", name.value), help);
            return None;
        };
        let editable: Vec<_> = files.iter().filter(|file| self.project.name_of(&file.path, main).is_some()).collect();
        self.solutions.push(editable.iter().copied().cloned().collect());
        editable.into_iter().find(|file| file.path == main).cloned()
    }

    pub(super) fn read_reference(&mut self, manifest: &Manifest, reader: &mut Reader) -> Option<Source> {
        let usual = [REFERENCE, "reference.rs"].into_iter().find(|name| !reader.files.list_below(name).is_empty());
        let usual = usual.map(|name| Placed::unplaced(name.to_owned()));
        let Some(name) = manifest.reference.as_ref().or(usual.as_ref()) else {
            if !manifest.published {
                let help = format!("put a solution in {REFERENCE}/{}", self.project.main_file());
                reader.faults.add(None, "a Cargo problem needs a reference, by which its tests are found", help);
            }
            return None;
        };
        self.read_solution(name, reader)
    }

    /// All the files of the problem's own solution that has a file with this one's path.
    pub fn files_with(&self, source: &Source) -> &[Source] {
        let has_it = |files: &&Vec<Source>| files.iter().any(|file| file.path == source.path);
        self.solutions.iter().find(has_it).map_or(&[], Vec::as_slice)
    }

    /// The first group that names a test by one of these names, or else the first of all.
    pub fn group_of(&self, names: &[&str]) -> usize {
        let matches = |pattern: &Pattern| names.iter().any(|name| pattern.matches(name));
        self.groups.iter().position(|patterns| patterns.iter().any(matches)).unwrap_or(0)
    }
}

/// For a project without one. `cargo package` leaves out any folder that has a manifest, so bundled problems do not.
fn implied_manifest(slug: &str) -> String {
    let name = slug.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-");
    let start = if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) { "" } else { "problem-" };
    plain_manifest(&format!("{start}{name}"))
}

/// The files under one of the problem's folders, without what Cargo built there.
fn layer(folder: &str, reader: &mut Reader) -> Layer {
    let prefix = format!("{}/", folder.replace('\\', "/").trim_start_matches("./").trim_end_matches('/'));
    let mut below = reader.files.list_below(&prefix);
    below.retain(|name| name.strip_prefix(&prefix).is_some_and(|own| !own.is_empty() && !own.starts_with("target/")));
    // A `.cargo` folder could make Cargo run anything.
    below.retain(|name| !name.split('/').any(|part| crate::disk::is_litter(part.as_ref())));

    let bytes: u64 = below.iter().filter_map(|name| reader.files.size(name)).sum();
    if below.len() > MAX_FOLDER_FILES || bytes > MAX_FOLDER_MIB * MIB {
        let message = format!("{prefix} holds more than the limit of {MAX_FOLDER_FILES} files or {MAX_FOLDER_MIB} MiB");
        reader.faults.add(None, message, "remove what the tests do not need");
        return Layer::new();
    }
    let names = below.iter().filter(|name| !reader.files.is_folder(name) && !crate::disk::is_image(name.as_ref()));
    let names: Vec<_> = names.collect();
    names
        .into_iter()
        .filter_map(|name| Some((name[prefix.len()..].to_owned(), reader.optional_source(name)?)))
        .collect()
}

fn patterns(written: &Placed<Vec<String>>, reader: &mut Reader) -> Vec<Pattern> {
    let read = |text: &String| {
        let help = "`*` stands for any letters, and `**` for any folders";
        let fault = |error: glob::PatternError| format!("`{text}` is not a pattern: {}", error.msg);
        Pattern::new(text.trim_start_matches("./"))
            .map_err(|error| reader.faults.add(written.span(), fault(error), help))
            .ok()
    };
    written.iter().filter_map(read).collect()
}

fn refuse_other_keys(manifest: &Manifest, reader: &mut Reader) {
    refuse_program_keys(manifest, NOT_FOR_CARGO, reader);
    reader.refuse("signature", manifest.signature.as_ref(), NOT_FOR_CARGO);
    reader.refuse("trait", manifest.trait_name.as_ref(), NOT_FOR_CARGO);
    reader.refuse("constraints", manifest.constraints.as_ref(), NOT_FOR_CARGO);
    reader.refuse("compare", Some(&manifest.compare), NOT_FOR_CARGO);
    reader.refuse("examples", manifest.examples.first(), NOT_FOR_CARGO);
    reader.refuse("tests", manifest.tests.first(), NOT_FOR_CARGO);
    reader.refuse("generate", manifest.generate.first(), NOT_FOR_CARGO);
    for (key, switch) in [("sweep", &manifest.sweep), ("practice", &manifest.practice)] {
        reader.refuse(key, (**switch).then_some(switch), NOT_FOR_CARGO);
    }
    if manifest.rust.edition.is_some() || manifest.rust.overflow_checks.is_some() {
        let help = format!("set `edition`, or `overflow-checks` under [profile.test], in {PROJECT}/{CARGO_MANIFEST}");
        reader.faults.add(None, "[rust] is not for a Cargo problem", help);
    }
}
