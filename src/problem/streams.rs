//! Problems without a signature: a solution is a whole program, from stdin to stdout.

use super::contest::{self, Validator};
use super::format::{self, Manifest, Placed, Written};
use super::generate::{self, Generate, Generator};
use super::reader::{Reader, Visibility};
use super::{Files, Label, Test};
use crate::language::Additions;
use crate::model::interface::{RustOptions, Source};
use crate::model::limits::{Limits, MIB};
use crate::model::stream::{Stdin, Stream, TokenRules};

const FOR_FUNCTIONS: (&str, &str) = ("needs a `signature`", "add one, or remove this key");
const TEST_HELP: &str = "give `input` as text, an `input_file`, or a `folder` of .in and .ans files";

#[derive(Debug)]
pub struct StreamsTask {
    /// The examples come first.
    pub tests: Vec<Test<Stdin, Stream>>,
    pub generate: Vec<Generate>,
    pub generator: Option<Generator>,
    /// How outputs are compared, unless a test has flags of its own.
    pub flags: String,
    /// Already among the flags.
    pub tolerance: f64,
    pub checker: Option<Source>,
    pub checker_files: Vec<Source>,
    pub protocol: Protocol,
    /// What a checker's score is out of, unless a test says otherwise.
    pub max_score: Option<f64>,
    pub rust: RustOptions,
    pub validators: Vec<Validator>,
    pub additions: Additions,
    /// What students see in place of the answers to these inputs.
    shown_outputs: Vec<(Stdin, String)>,
}

/// How a checker is run.
#[derive(Debug, Clone, Copy)]
pub struct Protocol {
    pub convention: Convention,
    pub is_interactive: bool,
    pub max_passes: u32,
}

/// A checker's arguments, its exit codes, and where it leaves its message and score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Convention {
    Icpc,
    Testlib,
}

/// Whether a string in a checker's code ends with this name. A comment that speaks of the file does not count.
pub fn names_file(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(start, _)| code[start + name.len()..].starts_with(['"', '\'']))
}

impl Protocol {
    /// Whether the checker decides what the program reads, so that no single output is the answer.
    pub fn is_dialogue(self) -> bool {
        self.is_interactive || self.max_passes > 1
    }
}

/// Refuses the keys that mean something only to a whole program.
pub(super) fn refuse_program_keys(manifest: &Manifest, why: (&str, &str), reader: &mut Reader) {
    contest::refuse_keys(manifest, why, reader);
    refuse_checker_keys(manifest, why, reader);
}

fn refuse_checker_keys(manifest: &Manifest, why: (&str, &str), reader: &mut Reader) {
    let compare = &manifest.compare;
    for (key, switch) in [("interactive", &compare.interactive), ("testlib", &compare.testlib)] {
        reader.refuse(key, (**switch).then_some(switch), why);
    }
    reader.refuse("passes", compare.passes.as_ref(), why);
    let of_tests = manifest.examples.iter().chain(&manifest.tests).map(|test| &test.max_score);
    for max_score in of_tests.chain([&compare.max_score]) {
        reader.refuse("max_score", max_score.as_ref(), why);
    }
}

/// A test's name, input and answer.
type Data = (String, Stream, Option<Stream>);

impl StreamsTask {
    /// An input that is no written test.
    pub fn stdin(&self, text: String) -> Stdin {
        Stdin { stream: Stream::Text(text), flags: self.flags.clone(), max_score: self.max_score }
    }

    pub fn shown_output(&self, stdin: &Stdin) -> Option<&str> {
        self.shown_outputs.iter().find(|(own, _)| own == stdin).map(|(_, shown)| shown.as_str())
    }

    pub fn is_example(&self, stdin: &Stdin) -> bool {
        self.tests.iter().take_while(|test| !test.label.hidden).any(|test| test.input == *stdin)
    }

    pub fn generators(&self) -> Vec<&Generator> {
        generate::makers(&self.generate, self.generator.as_ref()).into_iter().flatten().collect()
    }

    pub(super) fn read(manifest: &Manifest, rust: RustOptions, reader: &mut Reader) -> Self {
        let compare = &manifest.compare;
        reader.refuse("constraints", manifest.constraints.as_ref(), FOR_FUNCTIONS);
        reader.refuse("sweep", Some(&manifest.sweep), FOR_FUNCTIONS);
        reader.refuse("trait", manifest.trait_name.as_ref(), FOR_FUNCTIONS);
        reader.refuse("unordered", compare.unordered.as_ref(), FOR_FUNCTIONS);
        reader.refuse("any_err", Some(&compare.any_err), FOR_FUNCTIONS);
        // It is never run, but it has always been part of the problem's digest.
        reader.optional_source("validator.rs");
        let name = reader.name_in_any_language("generator");
        // One that cannot be read matters only to a block, which then says that it has none.
        let generator = reader.files.source(&name).ok().flatten().map(Generator::plain);
        let mut generate = Vec::new();
        for block in &manifest.generate {
            reader.refuse("constraints", block.constraints.as_ref(), FOR_FUNCTIONS);
            if generator.is_none() && block.generator.is_none() {
                let help = "add generator.py, or one in another language, or name one in `generator`";
                reader.faults.add(block.span(), "without a `signature`, tests are made only by a generator", help);
            }
            reader.refuse("calls", block.calls.as_ref(), ("is for problems with a signature", "remove it"));
            generate.push(Generate::read(block, generator.as_ref(), reader));
        }
        let usual_checker = reader.source_in_any_language("checker");
        let beside_checker = &compare.checker_files;
        let tolerance = compare.tolerance.map(|error| format!("float_tolerance {error}"));
        let flags: Vec<_> = tolerance.into_iter().chain(compare.flags.as_deref().cloned()).collect();
        let mut task = Self {
            tests: Vec::new(),
            generate,
            generator,
            flags: flags.join(" "),
            tolerance: compare.tolerance.unwrap_or(0.0),
            checker: reader.named_source(&compare.checker).or(usual_checker),
            checker_files: beside_checker
                .iter()
                .filter_map(|name| reader.listed_source(name, beside_checker.span()))
                .collect(),
            protocol: Protocol {
                convention: if *compare.testlib { Convention::Testlib } else { Convention::Icpc },
                is_interactive: *compare.interactive,
                max_passes: compare.passes.as_deref().copied().unwrap_or(1),
            },
            max_score: compare.max_score.as_deref().copied(),
            rust,
            validators: Vec::new(),
            additions: contest::read_additions(manifest, reader),
            shown_outputs: Vec::new(),
        };
        if task.checker.is_none() && compare.checker.is_none() {
            refuse_checker_keys(manifest, ("needs a checker", "add checker.py, or one in another language"), reader);
        }
        if *compare.testlib {
            reader.refuse("passes", compare.passes.as_ref(), ("is not for a `testlib` checker", "remove one of them"));
        }
        task.add_tests(&manifest.examples, Visibility::Example, compare, reader);
        task.add_tests(&manifest.tests, Visibility::Hidden, compare, reader);
        let names: Vec<_> = task.tests.iter().map(|test| test.label.name.as_str()).collect();
        task.validators = contest::read_validators(manifest, &names, reader);
        task
    }

    /// With none listed, the tests are where a package keeps them.
    fn add_tests(
        &mut self,
        listed: &[Placed<format::Test>],
        visibility: Visibility,
        compare: &format::Compare,
        reader: &mut Reader,
    ) {
        let unlisted = [Placed::default()];
        for (index, test) in if listed.is_empty() { &unlisted } else { listed }.iter().enumerate() {
            let flags = test.flags.as_deref().unwrap_or(&self.flags).clone();
            if let (Err(cause), None) = (flags.parse::<TokenRules>(), &self.checker) {
                let span = test.flags.as_ref().or(compare.flags.as_ref()).and_then(Placed::span);
                if reader.faults.0.iter().all(|known| known.message != cause) {
                    reader.faults.add(
                        span,
                        cause,
                        "use case_sensitive, space_change_sensitive, or float_tolerance with a number",
                    );
                }
                return;
            }
            let max_score = test.max_score.as_deref().copied().or(self.max_score);
            let label = reader.label(test, visibility, index);
            // An example is held in memory, whatever its size.
            if !label.hidden && !reader.can_hold(reader.file_bytes(test), test.span()) {
                return;
            }
            let files = &mut reader.files;
            let data = match &test.folder {
                Some(folder) => read_folder(folder, label.hidden, files),
                None if listed.is_empty() => read_pairs(
                    &files.list_below(if label.hidden { "data/secret" } else { "data/sample" }),
                    label.hidden,
                    files,
                ),
                None => read_one(test, &label, files).map(|data| vec![data]),
            };
            let data = data.map_err(|cause| reader.faults.add(test.span(), cause, TEST_HELP)).unwrap_or_default();
            for (name, stream, output) in data {
                let input = Stdin { stream, flags: flags.clone(), max_score };
                self.shown_outputs.extend(test.shown_output.as_deref().map(|shown| (input.clone(), shown.clone())));
                self.tests.push(Test { label: Label { name, ..label.clone() }, input, output });
            }
        }
    }

    /// What shows only once the tests are read.
    pub(super) fn check(&self, manifest: &Manifest, limits: Limits, has_reference: bool, reader: &mut Reader) {
        if !has_reference
            && !self.protocol.is_dialogue()
            && let Some(test) = self.tests.iter().find(|test| test.output.is_none())
        {
            let message = format!("`{}` has no .ans file, and there is no reference", test.label.name);
            reader.faults.add(None, message, "add one of them");
        }
        // Every right program would pass the limit.
        let is_too_long = |answer: &Stream| reader.files.length(answer) > limits.output_mib * MIB;
        if self.checker.is_none()
            && let Some(test) = self.tests.iter().find(|test| test.output.as_ref().is_some_and(is_too_long))
        {
            let message = format!(
                "the answer to `{}` is longer than the output limit of {} MiB",
                test.label.name, limits.output_mib
            );
            reader.faults.add(manifest.limits.span(), message, "raise `output_mib` under [limits]");
        }
    }
}

fn read_one(test: &format::Test, label: &Label, files: &mut Files) -> Result<Data, String> {
    let mut read = |key: &str, text: Option<&Written>, file: Option<&String>| match (text, file) {
        (Some(_), Some(_)) => Err(format!("`{key}` and `{key}_file` are both given")),
        (Some(text), None) => {
            let text = text.text().ok_or(format!("without a `signature`, `{key}` must be text in quotes"))?;
            Ok(Some(Stream::Text(text.into())))
        }
        (None, Some(name)) => {
            files.stream(name, label.hidden)?.map(Some).ok_or(format!("cannot use `{name}`: there is no such file"))
        }
        (None, None) => Ok(None),
    };
    let input = read("input", test.input.as_deref(), test.input_file.as_deref())?.ok_or("this test has no input")?;
    Ok((label.name.clone(), input, read("output", test.output.as_deref(), test.output_file.as_deref())?))
}

fn read_folder(folder: &str, hidden: bool, files: &mut Files) -> Result<Vec<Data>, String> {
    let pairs = read_pairs(&files.list(folder), hidden, files)?;
    if pairs.is_empty() { Err(format!("there is no .in file in `{folder}`")) } else { Ok(pairs) }
}

fn read_pairs(names: &[String], hidden: bool, files: &mut Files) -> Result<Vec<Data>, String> {
    let read = |stem: &str| {
        let input = files.stream(&format!("{stem}.in"), hidden)?.ok_or(format!("cannot read `{stem}.in`"))?;
        let output = match files.stream(&format!("{stem}.ans"), hidden)? {
            None => files.stream(&format!("{stem}.out"), hidden)?,
            answer => answer,
        };
        Ok((stem.trim_start_matches("data/").to_owned(), input, output))
    };
    names.iter().filter_map(|name| name.strip_suffix(".in")).map(read).collect()
}
