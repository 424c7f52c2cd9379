//! Reads an exercise of Exercism's Rust track as a Cargo problem. Its tests are all open, as they are there.

mod docs;
mod manifest;

use serde::Deserialize;
use toml_edit::value;

use super::error::{Error, refusal};
use super::omissions::Omissions;
use super::package::{Package, is_within};
use super::staging::{NewFile, Place};
use super::tables::{document, list, number, optional, switch, table};
use crate::model::names::{self, file_name};
use crate::model::project::CARGO_MANIFEST;

pub const CONFIG: &str = ".meta/config.json";
const USUAL_SOLUTION: &str = "src/lib.rs";
const USUAL_EXAMPLES: [&str; 2] = [".meta/example.rs", ".meta/exemplar.rs"];
/// Exercism limits only the whole run, and generously.
const TIME_MS: u64 = 10_000;
const MEMORY_MIB: u64 = 1024;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    blurb: Option<String>,
    source: Option<String>,
    source_url: Option<String>,
    authors: Vec<String>,
    files: Roles,
    custom: Custom,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Roles {
    solution: Vec<String>,
    example: Vec<String>,
    exemplar: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Custom {
    test_in_release_mode: bool,
}

/// Writes the problem's files, and gives its `problem.toml`.
pub fn convert(
    package: &Package,
    place: &Place,
    time_ms: Option<u64>,
    left_out: &mut Omissions,
) -> Result<String, Error> {
    let config: Config =
        serde_json::from_str(&package.text(CONFIG)?).map_err(|cause| refusal(CONFIG, cause, "Correct that file"))?;
    if !package.has(CARGO_MANIFEST) {
        return Err(refusal(CARGO_MANIFEST, "there is no such file", "Give an exercise of the Rust track"));
    }
    ["src", "tests"].iter().try_for_each(|folder| package.require(folder))?;
    let stubs = config.files.stubs();
    let (mut files, mut allows_unsafe) = (project(package, left_out)?, false);
    let cargo_manifest = manifest::merged(package, config.custom.test_in_release_mode, left_out)?;
    files.push(NewFile::text(format!("project/{CARGO_MANIFEST}"), cargo_manifest));
    for (stub, example) in config.files.examples(package, &stubs)? {
        let text = package.text(example)?;
        allows_unsafe |= has_unsafe(&package.text(stub)?) || has_unsafe(&text);
        files.push(NewFile::text(format!("reference/{stub}"), text));
    }
    let statement = docs::statement(package, config.blurb.as_deref(), left_out)?;
    place.fill(package, files.into_iter().chain(statement.images))?;

    // The files beside the stubs are given, and may hold tests.
    let has_given_files = package.under("src").any(|path| !stubs.contains(&path));
    let editable = if has_given_files { &stubs[..] } else { &[] };
    Ok(document(table([
        ("title", value(names::title(place.slug))),
        ("summary", optional(config.blurb.as_deref().map(str::trim))),
        ("source", value(config.source())),
        ("statement", value(statement.markdown)),
        ("hints", list(docs::hints(package)?)),
        ("limits", table([("time_ms", number(time_ms.unwrap_or(TIME_MS))), ("memory_mib", number(MEMORY_MIB))]).into()),
        ("cargo", table([("editable", list(editable)), ("allow_unsafe", switch(allows_unsafe))]).into()),
    ])))
}

/// All but the manifest.
fn project(package: &Package, left_out: &mut Omissions) -> Result<Vec<NewFile>, Error> {
    let lists_benches = package.text(CARGO_MANIFEST)?.contains("[[bench]]");
    let mut files = Vec::new();
    for path in package.under("").filter(|path| !path.starts_with('.') && *path != CARGO_MANIFEST) {
        let place = format!("project/{path}");
        if is_within(path, "benches") && !lists_benches {
            left_out.add("benches/", "benchmarks are not run");
        } else if path.ends_with(".rs") {
            let code = package.text(path)?;
            if code.contains("Command::new") {
                left_out.add(path, "a test cannot start a process; name those that do in `skip`");
            }
            // Like `#[ignore]`, this only lets students take the tests one by one.
            files.push(NewFile::text(place, code.replace("```compile_fail,ignore", "```compile_fail")));
        } else if package.text(path).is_ok() {
            files.push(NewFile::copy(place, path));
        } else {
            left_out.add(path, "a project holds only text files");
        }
    }
    Ok(files)
}

impl Roles {
    /// The files that a student fills in. There is at least one.
    fn stubs(&self) -> Vec<&str> {
        let listed: Vec<_> = self.solution.iter().map(String::as_str).filter(|path| path.ends_with(".rs")).collect();
        if listed.is_empty() { vec![USUAL_SOLUTION] } else { listed }
    }

    /// Each with the stub that it replaces: the one of its name, or else the first.
    fn examples<'a>(&'a self, package: &Package, stubs: &[&'a str]) -> Result<Vec<(&'a str, &'a str)>, Error> {
        let listed = self.example.iter().chain(&self.exemplar).map(String::as_str);
        let mut examples: Vec<_> = listed.filter(|path| path.ends_with(".rs") && package.has(path)).collect();
        if examples.is_empty() {
            examples.extend(USUAL_EXAMPLES.into_iter().find(|path| package.has(path)));
        }
        if examples.is_empty() {
            return Err(refusal(USUAL_EXAMPLES[0], "there is no such file", "Add a solution that passes the tests"));
        }
        let stub_for = |example| stubs.iter().find(|stub| file_name(stub) == file_name(example)).unwrap_or(&stubs[0]);
        Ok(examples.into_iter().map(|example| (*stub_for(example), example)).collect())
    }
}

impl Config {
    fn source(&self) -> String {
        let authors = (!self.authors.is_empty()).then(|| format!("by {}", self.authors.join("; ")));
        let parts = [Some("Exercism".into()), authors, self.source.clone(), self.source_url.clone()];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

fn has_unsafe(code: &str) -> bool {
    let code = code.lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .any(|word| word == "unsafe")
}
