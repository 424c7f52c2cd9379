//! The checker as an output validator, and the input validators.

use std::collections::BTreeSet;

use super::package::{Content, Package, numbered};
use super::scoring::gives_scores;
use super::test_data::Test;
use crate::language::{Languages, java_classes};
use crate::model::interface::Source;
use crate::model::names::file_name;
use crate::problem::{Convention, StreamsTask, Validator, names_file};

/// problemtools takes each entry of `output_validator/` for a program of its own.
const FOLDER: &str = "output_validator/checker";
/// The name under which testlib_adapter.cpp includes the checker.
const ADAPTED: &str = "checker.inc";

/// A package must have one.
pub fn add_for_inputs(package: &mut Package, task: &StreamsTask, tests: &[Test], languages: &Languages) {
    let (general, particular): (Vec<_>, Vec<_>) = task.validators.iter().partition(|validator| {
        validator.arguments.is_empty() && tests.iter().all(|test| validator.checks(&test.label.name))
    });
    for path in BTreeSet::from_iter(particular.iter().map(|validator| &validator.source.path)) {
        package.leave_out(format!("{path}, where it takes arguments or checks only some tests"));
    }
    for (index, Validator { source, files, .. }) in general.iter().enumerate() {
        let folder = format!("input_validators/{}", numbered(index, general.len(), "validator"));
        let name = match languages.of_source(source).name.as_str() {
            "python" => "main.py".into(),
            "java" => format!("{}.java", java_classes(&source.text).file),
            _ => file_name(&source.path).to_owned(),
        };
        package.add_text(format!("{folder}/{name}"), &source.text);
        files.iter().for_each(|file| package.add_text(format!("{folder}/{}", file_name(&file.path)), &file.text));
    }
    if general.is_empty() {
        package.add_text("input_validators/is_text.c", include_str!("is_text.c"));
        package.leave_out("a check of the inputs' bounds: input_validators/is_text.c checks only that they are text");
    }
}

pub fn add_checker(
    package: &mut Package,
    task: &StreamsTask,
    tests: &[Test],
    languages: &Languages,
) -> Result<(), String> {
    let Some(checker) = &task.checker else { return Ok(()) };
    for source in &task.checker_files {
        package.add_text(format!("{FOLDER}/{}", file_name(&source.path)), &source.text);
    }
    let language = languages.of_source(checker).name.as_str();
    if task.protocol.convention == Convention::Testlib {
        if language != "cpp" {
            return Err(format!("a testlib checker must be in C++. Make {} follow ICPC's convention", checker.path));
        }
        package.add_text(format!("{FOLDER}/{ADAPTED}"), &checker.text);
        let interactive = if task.protocol.is_interactive { "#define ADAPTER_IS_INTERACTIVE\n" } else { "" };
        // Only a validator that names this file is taken to give scores.
        let scores = if gives_scores(task, tests) { "#define ADAPTER_SCORE_FILE \"score.txt\"\n" } else { "" };
        let adapter = [interactive, scores, include_str!("testlib_adapter.cpp")].concat();
        package.add_text(format!("{FOLDER}/testlib_adapter.cpp"), &adapter);
        return Ok(());
    }
    if names_file(&checker.text, "score.txt") && !gives_scores(task, tests) {
        let cause = "writes score.txt, which counts for nothing here but would in a package";
        return Err(format!("{} {cause}. Set `max_score`, or make it write no score", checker.path));
    }
    if names_file(&checker.text, "score_multiplier.txt") {
        package.leave_out("scores in score_multiplier.txt: problemtools does not read it, and gives the whole test");
    }
    let name = match language {
        "c" => "checker.c".into(),
        "cpp" => "checker.cpp".into(),
        "python" if task.checker_files.is_empty() => "checker.py".into(),
        "python" => "main.py".into(),
        "rust" => add_rust_scripts(package),
        "java" => add_java_scripts(package, checker),
        _ => return Err(format!("judges cannot run a checker in {language}. Write {} in C++ or Python", checker.path)),
    };
    package.add_text(format!("{FOLDER}/{name}"), &checker.text);
    Ok(())
}

/// Gives the source's name.
fn add_rust_scripts(package: &mut Package) -> String {
    let compile = |edition| format!("rustc -O --edition {edition} -o checker checker.rs");
    add_scripts(package, &format!("{} || {}", compile(2024), compile(2021)), "\"$here/checker\"");
    "checker.rs".into()
}

fn add_java_scripts(package: &mut Package, checker: &Source) -> String {
    let classes = java_classes(&checker.text);
    add_scripts(package, "javac -encoding UTF-8 -d . ./*.java", &format!("java -cp \"$here\" '{}'", classes.main));
    format!("{}.java", classes.file)
}

/// The format knows how to build a validator only in C, C++ and Python.
fn add_scripts(package: &mut Package, build: &str, run: &str) {
    let start = "#!/bin/sh\nhere=$(dirname \"$0\")\n";
    package.add(format!("{FOLDER}/build"), Content::Script(format!("{start}cd \"$here\" || exit\n{build}\n")));
    package.add(format!("{FOLDER}/run"), Content::Script(format!("{start}exec {run} \"$@\"\n")));
}
