//! Finds the examples in the instructor's doc comments, and makes tests of them as rustdoc does.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::laid::{Author, Laid, Origin};
use super::recipe::Target;
use super::salvage::tidy;
use super::tree::Layout;
use crate::language::rust::tokens::lex;
use crate::model::diagnostic::line_of;
use crate::model::interface::Source;
use crate::model::project::folder_of;

/// Before a test's name, so that one called `drop` hides nothing.
pub const FUNCTION_PREFIX: &str = "example_of_";
const DECLARING: [&str; 9] = ["fn", "struct", "enum", "trait", "type", "const", "static", "mod", "macro_rules"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expectation {
    Passes,
    Panics,
    Compiles,
    DoesNotCompile,
}

#[derive(Debug, Clone)]
pub struct Doctest {
    /// After the item that it documents.
    pub name: String,
    pub expectation: Expectation,
    pub code: String,
    pub source: Arc<Source>,
    /// Of its first line of code.
    pub line: usize,
}

/// Those in these files of a library.
pub fn doctests<'a>(files: impl Iterator<Item = &'a Arc<Source>>, library: &Target, layout: &Layout) -> Vec<Doctest> {
    let mut found: Vec<Doctest> = Vec::new();
    let mut add = |subject: &str, markdown: &str, source: &Arc<Source>, lines_before: usize| {
        for (expectation, code, line) in examples(markdown) {
            let mut names = [subject.to_owned()].into_iter().chain((2..).map(|count| format!("{subject}_{count}")));
            let name = names.find(|name| found.iter().all(|test| test.name != *name)).unwrap_or_default();
            found.push(Doctest { name, expectation, code, source: source.clone(), line: lines_before + line });
        }
    };
    for source in files {
        let lines: Vec<_> = source.text.lines().map(str::trim_start).collect();
        let stem = source.path.trim_end_matches(".rs").trim_end_matches("/mod").rsplit('/').next();
        let module = stem.unwrap_or_default().replace('-', "_");
        let mut next = 0;
        for run in lines.chunk_by(|one, other| marker(one) == marker(other)) {
            let (before, after) = (&lines[..next], &lines[next + run.len()..]);
            next += run.len();
            let subject = match marker(run[0]) {
                Some("///") if is_turned_off(before, after, library) => continue,
                Some("///") => documented(after).unwrap_or(&module),
                Some(_) => &module,
                None => {
                    let paths = run.iter().filter_map(|line| included_path(line));
                    let paths = paths.map(|path| tidy(&format!("{}{path}", folder_of(&source.path))));
                    paths
                        .filter_map(|path| layout.given.get(&*path))
                        .for_each(|page| add(&module, &page.text, page, 0));
                    continue;
                }
            };
            let markdown = Vec::from_iter(run.iter().map(|line| &line["///".len()..])).join("\n");
            add(subject, &textwrap::dedent(&markdown), source, before.len());
        }
    }
    found
}

fn marker(line: &str) -> Option<&'static str> {
    ["///", "//!"].into_iter().find(|marker| line.starts_with(marker) && !line.starts_with("////"))
}

/// From `#![doc = include_str!("../README.md")]`.
fn included_path(line: &str) -> Option<&str> {
    line.trim_start_matches(['#', '!']).strip_prefix("[doc = include_str!(\"")?.split('"').next()
}

/// Whether the item around a comment needs a feature that is off.
fn is_turned_off(before: &[&str], after: &[&str], library: &Target) -> bool {
    let is_attribute = |line: &&&str| line.starts_with("#[");
    let attributes = before.iter().rev().take_while(is_attribute).chain(after.iter().take_while(is_attribute));
    let needs_a_feature = |line: &&&str| line.replace(' ', "").starts_with("#[cfg(feature=");
    let mut features = attributes.filter(needs_a_feature).filter_map(|line| line.split('"').nth(1));
    features.any(|feature| !library.flags.contains(&format!("--cfg=feature=\"{feature}\"")))
}

/// The name of the item that these lines begin with.
fn documented<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let line = lines.iter().find(|line| !line.starts_with(['#', '/']) && !line.is_empty())?;
    let words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    words.skip_while(|word| !DECLARING.contains(word)).find(|word| !DECLARING.contains(word))
}

/// Each with the number of its first line.
fn examples(markdown: &str) -> Vec<(Expectation, String, usize)> {
    let mut events = Parser::new(markdown).into_offset_iter();
    let mut examples = Vec::new();
    while let Some((event, span)) = events.next() {
        let (expectation, fence_lines) = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tags))) => (expectation(&tags), 1),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => (Some(Expectation::Passes), 0),
            _ => continue,
        };
        let mut text = String::new();
        while let Some((Event::Text(more), _)) = events.next() {
            text += &more;
        }
        let code = text.lines().map(revealed).collect::<Vec<_>>().join("\n");
        if let Some(expectation) = expectation.filter(|_| !code.is_empty()) {
            examples.push((expectation, code, line_of(markdown, span.start) + fence_lines));
        }
    }
    examples
}

/// `None` for a block that is not Rust, or is marked `ignore`.
fn expectation(tags: &str) -> Option<Expectation> {
    tags.split([',', ' ', '\t']).try_fold(Expectation::Passes, |so_far, tag| match tag {
        "should_panic" => Some(Expectation::Panics),
        "no_run" if so_far != Expectation::DoesNotCompile => Some(Expectation::Compiles),
        "compile_fail" => Some(Expectation::DoesNotCompile),
        "" | "rust" | "no_run" | "standalone_crate" => Some(so_far),
        _ => (tag.starts_with("edition") || tag.starts_with("E0")).then_some(so_far),
    })
}

/// A line without the `#` that hides it from readers.
fn revealed(line: &str) -> &str {
    match line.trim_start() {
        "#" => "",
        trimmed if trimmed.starts_with("##") => &trimmed[1..],
        trimmed => trimmed.strip_prefix("# ").unwrap_or(line),
    }
}

/// One crate with a `#[test]` for each example, which builds in a fraction of the time that one crate each would.
pub fn as_crate(tests: &[Doctest], library: &str, layout: &Layout) -> Laid {
    let mut laid = Laid::default();
    let macros = if tests.iter().any(|test| test.code.contains("#[macro_use]")) { "#[macro_use]" } else { "" };
    for (position, Doctest { name, expectation, code, source, line }) in tests.iter().enumerate() {
        let at = |index: usize| Origin { author: Author::Instructor, source: source.clone(), line: line + index };
        if position == 0 {
            laid.push_line(&format!("{macros} extern crate {library};"), at(0));
        }
        let panics = if *expectation == Expectation::Panics { "#[should_panic]" } else { "" };
        let (returns, unwrap) = match code.trim_end().ends_with("(())") {
            true => ("-> Result<(), impl ::std::fmt::Debug>", ".unwrap()"),
            false => ("", ""),
        };
        laid.push_line(&format!("#[test] {panics} fn {FUNCTION_PREFIX}{name}() {{ fn example() {returns} {{"), at(0));
        for (index, line) in layout.qualified(code).lines().enumerate() {
            let is_for_a_crate = line.trim_start().strip_prefix("#![").is_some_and(|rest| !rest.starts_with("deny"));
            laid.push_line(&if is_for_a_crate { String::new() } else { line.replace("#[macro_use]", "") }, at(index));
        }
        let has_main = lex(code).unwrap_or_default().windows(2).any(|two| [two[0].text, two[1].text] == ["fn", "main"]);
        let main = "::std::assert!(::std::process::Termination::report(main()) == ::std::process::ExitCode::SUCCESS);";
        let (main, runs) = (if has_main { main } else { "" }, *expectation != Expectation::Compiles);
        laid.push_line(&format!("{main} }} if {runs} {{ example(){unwrap}; }} }}"), at(code.lines().count() - 1));
    }
    laid
}
