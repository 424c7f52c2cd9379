//! Reads `data/`: the tests, and the folders that hold them.

use super::metadata::{Metadata, Version};
use super::samples::{self, ShownSample};
use super::settings::{ANNOTATIONS, Arguments, LEGACY_FILE, MODERN_FILE, Settings};
use crate::import::error::{Error, refusal, unsupported};
use crate::import::omissions::Omissions;
use crate::import::package::{Package, is_within};
use crate::import::staging::NewFile;
use crate::model::names::file_name;

pub const SAMPLE: &str = "data/sample";
pub const SECRET: &str = "data/secret";
/// BAPCtools writes the folders' settings from this, and they are often not committed.
const GENERATORS: &str = "generators/generators.yaml";
const ANNOTATION_ENDINGS: [&str; 7] = ["hint", "desc", "png", "jpg", "jpeg", "svg", "pdf"];
const DISPLAY_ENDINGS: [&str; 3] = ["out", "statement", "interaction"];

pub struct Data {
    /// In the package's order.
    pub tests: Vec<Test>,
    /// `data/` itself, which holds only `sample` and `secret`.
    pub root: Folder,
    pub shown_samples: Vec<ShownSample>,
}

pub struct Test {
    /// Without `.in` or `.ans`.
    pub path: String,
    /// The output validator's arguments.
    pub flags: String,
    pub input_arguments: Option<Arguments>,
    pub shown_output: Option<String>,
    has_answer: bool,
}

pub struct Folder {
    pub path: String,
    /// Its own, if it has the file. Nothing is inherited here.
    pub settings: Option<Settings>,
    /// Never empty.
    pub items: Vec<Item>,
}

pub enum Item {
    /// An index into [`Data::tests`].
    Test(usize),
    Folder(Box<Folder>),
}

impl Test {
    pub fn is_sample(&self) -> bool {
        is_within(&self.path, SAMPLE)
    }

    /// Such as `secret/small/1`.
    pub fn name(&self) -> &str {
        self.path.strip_prefix("data/").unwrap_or(&self.path)
    }

    pub fn files(&self) -> [NewFile; 2] {
        let [input, answer] = ["in", "ans"].map(|ending| format!("{}.{ending}", self.path));
        let answer = if self.has_answer { NewFile::copy(&answer, &answer) } else { NewFile::text(answer, "") };
        [NewFile::copy(&input, &input), answer]
    }
}

impl Folder {
    /// As the package's own files refer to it, such as `secret/small`.
    pub fn name(&self) -> &str {
        self.path.strip_prefix("data/").unwrap_or(&self.path)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Folder(folder) = item { Some(&**folder) } else { None })
    }

    pub fn folder(&self, path: &str) -> Option<&Self> {
        self.folders().find(|folder| folder.path == path)
    }

    /// At any depth.
    pub fn tests(&self) -> Vec<usize> {
        let of_item = |item: &Item| match item {
            Item::Test(index) => vec![*index],
            Item::Folder(folder) => folder.tests(),
        };
        self.items.iter().flat_map(of_item).collect()
    }

    /// The first such settings, in this folder or any below it.
    pub fn find_settings(&self, is_wanted: fn(&Settings) -> bool) -> Option<&Settings> {
        let own = self.settings.as_ref().filter(|settings| is_wanted(settings));
        own.or_else(|| self.folders().find_map(|inner| inner.find_settings(is_wanted)))
    }

    /// Where its settings are, or else would be.
    pub fn settings_path(&self, usual_name: &str) -> String {
        self.settings.as_ref().map_or_else(|| format!("{}/{usual_name}", self.path), |settings| settings.path.clone())
    }
}

fn ending(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

pub fn read(package: &Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Data, Error> {
    for folder in [SAMPLE, SECRET] {
        package
            .require_among(folder, |path| !ANNOTATION_ENDINGS.contains(&ending(path)) && ending(path) != "download")?;
    }
    [LEGACY_FILE, MODERN_FILE].iter().try_for_each(|name| package.require(&format!("data/{name}")))?;
    let shown_samples = samples::without_tests(SAMPLE, package, left_out)?;
    let mut reader = Reader { package, metadata, left_out, tests: Vec::new() };
    let root = reader.folder("data", &Inherited::default())?;
    if root.folder(SECRET).is_none() {
        let next_step = "Add .in and .ans files, or run the generators";
        if let Some(path) = package.misnamed().find(|path| is_within(path, SECRET)) {
            return Err(refusal(path, "such names are ignored, so there are no tests", "Use letters, digits and _.-"));
        } else if root.items.is_empty() || metadata.kind.is_scoring {
            return Err(refusal(format!("{SECRET}/"), "there are no tests", next_step));
        }
        reader.left_out.add(format!("{SECRET}/"), format!("there are no tests, so the samples decide. {next_step}"));
    }
    let sets_flags = package.text(GENERATORS).is_ok_and(|text| text.contains("output_validator_"));
    if sets_flags && root.find_settings(|settings| settings.output_flags().is_some()).is_none() {
        reader.left_out.add(GENERATORS, "its arguments for the output validator. Run the generators, and import again");
    }
    Ok(Data { tests: reader.tests, root, shown_samples })
}

#[derive(Default, Clone)]
struct Inherited {
    output_flags: Vec<String>,
    input_arguments: Option<Arguments>,
}

impl Inherited {
    fn under(&self, settings: Option<&Settings>) -> Self {
        let Some(settings) = settings else { return self.clone() };
        Self {
            output_flags: settings.output_flags().unwrap_or_else(|| self.output_flags.clone()),
            input_arguments: settings.input_validator_args.clone().or_else(|| self.input_arguments.clone()),
        }
    }
}

struct Reader<'a> {
    package: &'a Package,
    metadata: &'a Metadata,
    left_out: &'a mut Omissions,
    tests: Vec<Test>,
}

impl Reader<'_> {
    fn folder(&mut self, path: &str, inherited: &Inherited) -> Result<Folder, Error> {
        let settings = Settings::of_folder(path, self.package, self.metadata, self.left_out)?;
        let (inherited, mut items) = (inherited.under(settings.as_ref()), Vec::new());
        for child in self.package.children(path) {
            if [LEGACY_FILE, MODERN_FILE].contains(&file_name(child)) {
                continue;
            } else if path == "data" && ![SAMPLE, SECRET].contains(&child) {
                self.left_out.add(self.package.shown(child), "only data/sample and data/secret are judged");
            } else if self.package.has(child) {
                items.extend(self.file(child, &inherited)?);
            } else if child.ends_with(".files") {
                return Err(unsupported(format!("{child}/"), "tests with files of their own (.files)"));
            } else {
                let folder = self.folder(child, &inherited)?;
                if !folder.items.is_empty() {
                    items.push(Item::Folder(Box::new(folder)));
                } else if folder.settings.is_some() && child != SAMPLE && child != SECRET {
                    return Err(refusal(format!("{child}/"), "this group has no tests", "Add some, or remove it"));
                }
            }
        }
        Ok(Folder { path: path.into(), settings, items })
    }

    fn file(&mut self, path: &str, inherited: &Inherited) -> Result<Option<Item>, Error> {
        let (ending, is_sample) = (ending(path), is_within(path, SAMPLE));
        let test = &path[..path.len() - ending.len()].trim_end_matches('.');
        match ending {
            "in" => return self.test(test, inherited).map(Some),
            "ans" if !self.package.has(&format!("{test}.in")) && !self.package.has(&format!("{test}.in.statement")) => {
                return Err(refusal(path, "it has no .in file", "Add the input, or remove the answer"));
            }
            "yaml" if self.metadata.version == Version::Legacy => {
                self.left_out.add("data/", "the settings of single tests, which a legacy package cannot have");
            }
            "ans" | "yaml" => {}
            _ if is_sample && DISPLAY_ENDINGS.contains(&ending) => {}
            _ if ANNOTATION_ENDINGS.contains(&ending) => self.left_out.add("data/", ANNOTATIONS),
            _ => self.left_out.add("data/", format!("its .{ending} files play no part in judging")),
        }
        Ok(None)
    }

    fn test(&mut self, path: &str, inherited: &Inherited) -> Result<Item, Error> {
        let has_answer = self.package.has(&format!("{path}.ans"));
        if !has_answer && !self.metadata.is_dialogue() {
            return Err(refusal(format!("{path}.in"), "it has no .ans file", "Add the answer, or remove the input"));
        }
        let settings_path = format!("{path}.yaml");
        let has_settings = self.metadata.version == Version::Modern
            && self.package.has(&settings_path)
            && ![LEGACY_FILE, MODERN_FILE].contains(&file_name(&settings_path));
        let own = has_settings.then(|| Settings::read(&settings_path, self.package, self.metadata, self.left_out));
        let own = own.transpose()?;
        if own.as_ref().is_some_and(|own| own.has_modern_scoring() || own.has_legacy_scoring()) {
            return Err(refusal(settings_path, "one test cannot have a score", format!("Set it in {MODERN_FILE}")));
        }
        let Inherited { output_flags, input_arguments } = inherited.under(own.as_ref());
        self.tests.push(Test {
            path: path.into(),
            flags: [self.metadata.validator_flags.clone(), output_flags].concat().join(" "),
            input_arguments,
            shown_output: if is_within(path, SAMPLE) { samples::shown_output(path, self.package)? } else { None },
            has_answer,
        });
        Ok(Item::Test(self.tests.len() - 1))
    }
}
