//! Adds tests to `problem.toml`, leaving its comments and layout as they are.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use toml_edit::{Array, Item, RawString, Value};

use crate::authoring::{Error, data, toml_text};
use crate::disk::{text, write};
use crate::judge::{Fault, Probe, show_input, show_output};
use crate::model::report::Json;
use crate::problem::{MANIFEST, Problem};
use crate::render::style;

/// A larger input is too long for `problem.toml`, and gets a file.
pub const WRITABLE_SIZE: usize = 300;

pub struct NewTest {
    number: usize,
    pub probe: Probe,
    pub group: usize,
    /// The wrong solutions that it is there for.
    pub exposes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct ProposedTest {
    pub name: String,
    pub input: Option<Json>,
    pub output: Option<Json>,
    /// In place of both, for a large input.
    pub input_file: Option<String>,
    pub exposes: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub seed: u64,
    pub count: u64,
}

#[derive(Default)]
pub struct Amendment {
    pub tests: Vec<NewTest>,
    pub block: Option<Block>,
}

fn test_name(number: usize) -> String {
    format!("hardened {number}")
}

fn file_name(number: usize) -> String {
    format!("hardened/{number}.txt")
}

/// The group where a failure costs most.
fn heaviest_group(problem: &Problem) -> usize {
    let groups = &problem.groups;
    (0..groups.len()).max_by_key(|index| (groups[*index].all_or_nothing, groups[*index].weight)).unwrap_or(0)
}

fn group_line(problem: &Problem, group: usize) -> String {
    match problem.groups.len() {
        1 => String::new(),
        _ => format!("group = {}\n", toml_text::string(&problem.groups[group].name)),
    }
}

impl NewTest {
    fn file(&self) -> Option<String> {
        (self.probe.size > WRITABLE_SIZE).then(|| file_name(self.number))
    }

    pub fn proposal(&self, problem: &Problem) -> ProposedTest {
        let (input, output) = match self.file() {
            Some(_) => (None, None),
            None => (show_input(&self.probe.input, problem), show_output(&self.probe.expected, problem)),
        };
        ProposedTest {
            name: test_name(self.number),
            input,
            output,
            input_file: self.file(),
            exposes: self.exposes.clone(),
        }
    }

    fn table(&self, problem: &Problem) -> Option<String> {
        let data = match self.file() {
            Some(file) => format!("input_file = \"{file}\"\n"),
            None => toml_text::test(&self.probe.input, &self.probe.expected, problem)?,
        };
        let (name, group) = (test_name(self.number), group_line(problem, self.group));
        Some(format!("\n# Rejects {}\n[[tests]]\nname = \"{name}\"\n{group}{data}", style::line(self.exposes.first()?)))
    }
}

impl Amendment {
    pub fn add(&mut self, problem: &Problem, probe: Probe, exposes: &str) -> &mut NewTest {
        let labels = problem.kind.labels();
        let is_free = |number: &usize| {
            labels.iter().all(|label| label.name != test_name(*number))
                && problem.files.size(&file_name(*number)).is_none()
        };
        let number = (self.tests.last().map_or(1, |last| last.number + 1)..).find(is_free).unwrap_or_default();
        self.tests.push_mut(NewTest { number, probe, group: heaviest_group(problem), exposes: vec![exposes.into()] })
    }

    pub fn large_tests(&self) -> usize {
        self.tests.iter().filter_map(NewTest::file).count()
    }

    /// Each new file's name and text.
    fn files(&self, problem: &Problem) -> impl Iterator<Item = (String, String)> {
        self.tests
            .iter()
            .filter_map(|test| Some((test.file()?, data::input_text(&test.probe.input, problem)?.into_text())))
    }

    /// Each new table's array, and its text.
    fn tables(&self, problem: &Problem) -> Vec<(&'static str, String)> {
        let tests = self.tests.iter().filter_map(|test| Some(("tests", test.table(problem)?)));
        let block = self.block.map(|Block { seed, count }| {
            let group = group_line(problem, heaviest_group(problem));
            let size = problem.widest_size().map(|size| format!("size = \"{}\"\n", size.text())).unwrap_or_default();
            let name =
                if problem.kind.generated().is_empty() { "varied".into() } else { format!("varied (seed {seed})") };
            ("generate", format!("\n[[generate]]\nname = \"{name}\"\n{group}count = {count}\nseed = {seed}\n{size}"))
        });
        tests.chain(block).collect()
    }

    pub fn text(&self, problem: &Problem) -> String {
        self.tables(problem).into_iter().map(|(_, text)| text).collect()
    }

    fn manifest(&self, problem: &Problem) -> Result<String, Error> {
        let mut manifest = problem.files.text(MANIFEST).unwrap_or_default().to_owned();
        for (array, table) in self.tables(problem) {
            let mut document = toml_text::parse(&manifest, problem)?;
            // An array that was written inline cannot be continued by a [[table]].
            if let Some(inline) = document.get_mut(array).and_then(Item::as_array_mut) {
                let added =
                    toml_text::parse(&table, problem)?.remove(array).and_then(|tables| tables.into_value().ok());
                added.iter().filter_map(Value::as_array).flatten().for_each(|table| append(inline, table.clone()));
                manifest = document.to_string();
            } else {
                manifest += if manifest.ends_with('\n') { "" } else { "\n" };
                manifest += &table;
            }
        }
        Ok(manifest)
    }

    /// The problem as it would be.
    pub fn apply(&self, problem: &Problem) -> Result<Arc<Problem>, Error> {
        let files = problem.files.with(MANIFEST, self.manifest(problem)?);
        let amended = Problem::try_from(self.files(problem).fold(files, |files, (name, text)| files.with(&name, text)));
        Ok(Arc::new(amended.map_err(|error| Fault::Problem(error.to_string()))?))
    }

    /// Refuses if the file was edited since the problem was read.
    pub fn write(&self, problem: &Problem, folder: &Path) -> Result<(), Error> {
        let path = folder.join(MANIFEST);
        let saved = std::fs::read(&path).unwrap_or_default();
        if text::decode(&saved, text::Legacy::Refuse).ok().as_deref() != problem.files.text(MANIFEST) {
            let reason = "changed while the search ran, and was left alone; run the command again";
            return Err(Error::InTheWay { path, reason });
        }
        self.files(problem).try_for_each(|(name, text)| write::replace(&folder.join(name), text.as_bytes()))?;
        Ok(write::replace(&path, &text::saved_like(&saved, &self.manifest(problem)?))?)
    }
}

/// Follows the array's layout, and leaves a comment after its last item beside that item.
fn append(array: &mut Array, item: Value) {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let last = array.iter().last().map(|last| last.decor().clone()).unwrap_or_default();
    let ending = text(last.suffix()) + &text(Some(array.trailing()));
    array.iter_mut().last().into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    match ending.rfind('\n') {
        Some(line_end) => {
            let before = text(last.prefix());
            let indent = before.rsplit_once('\n').map_or("  ", |(_, indent)| indent);
            array.push_formatted(item.decorated(format!("{}\n{indent}", &ending[..line_end]), ""));
            array.set_trailing(&ending[line_end..]);
        }
        None => array.push_formatted(item.decorated(if array.is_empty() { "" } else { " " }, "")),
    }
}
