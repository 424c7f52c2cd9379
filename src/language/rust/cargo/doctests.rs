//! Finds the examples in the instructor's doc comments, and makes tests of them as rustdoc does.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::laid::{Author, Laid, Origin};
use super::tree::Layout;
use crate::model::diagnostic::line_of;
use crate::model::interface::Source;

const DECLARING: [&str; 8] = ["fn", "struct", "enum", "trait", "type", "static", "mod", "macro_rules"];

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

pub fn doctests<'a>(files: impl Iterator<Item = &'a Arc<Source>>) -> Vec<Doctest> {
    let mut found: Vec<Doctest> = Vec::new();
    for source in files {
        let lines: Vec<_> = source.text.lines().map(str::trim_start).collect();
        let mut next = 0;
        for run in lines.chunk_by(|one, other| marker(one) == marker(other)) {
            let first = next;
            next += run.len();
            let subject = match marker(run[0]) {
                Some("///") => documented(&lines[next..]),
                Some(_) => None,
                None => continue,
            };
            let stem = source.path.trim_end_matches(".rs").trim_end_matches("/mod").rsplit('/').next();
            let subject = subject.or(stem).unwrap_or_default().replace('-', "_");
            for (expectation, code, line) in examples(run) {
                let names = [subject.clone()].into_iter().chain((2..).map(|count| format!("{subject}_{count}")));
                let name =
                    names.into_iter().find(|name| found.iter().all(|test| test.name != *name)).unwrap_or_default();
                found.push(Doctest { name, expectation, code, source: source.clone(), line: first + line });
            }
        }
    }
    found
}

fn marker(line: &str) -> Option<&'static str> {
    ["///", "//!"].into_iter().find(|marker| line.starts_with(marker) && !line.starts_with("////"))
}

/// The name of the item that these lines begin with.
fn documented<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let line = lines.iter().find(|line| !line.starts_with(['#', '/']) && !line.is_empty())?;
    let words: Vec<_> =
        line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()).collect();
    words.windows(2).find(|two| DECLARING.contains(&two[0])).map(|two| two[1])
}

/// Each with the number of its first line among these.
fn examples(comment: &[&str]) -> Vec<(Expectation, String, usize)> {
    let bare = comment.iter().map(|line| line[3..].strip_prefix(' ').unwrap_or(&line[3..]));
    let markdown = bare.collect::<Vec<_>>().join("\n");
    let mut events = Parser::new(&markdown).into_offset_iter();
    let mut examples = Vec::new();
    while let Some((event, span)) = events.next() {
        let (expectation, fence_lines) = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tags))) => (expectation(&tags), 1),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => (Some(Expectation::Passes), 0),
            _ => continue,
        };
        let text = events
            .by_ref()
            .map_while(|(event, _)| if let Event::Text(text) = event { Some(text.into_string()) } else { None });
        let code = text.collect::<String>().lines().map(revealed).collect::<Vec<_>>().join("\n");
        examples
            .extend(expectation.map(|expectation| (expectation, code, line_of(&markdown, span.start) + fence_lines)));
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
    let at = |test: &Doctest, index: usize| Origin {
        author: Author::Instructor,
        source: test.source.clone(),
        line: test.line + index,
    };
    if let Some(test) = tests.iter().find(|test| test.code.contains("#[macro_use]")) {
        laid.push_line(&format!("#[macro_use] extern crate {library};"), at(test, 0));
    }
    for test in tests {
        let Doctest { name, code, .. } = test;
        let panics = if test.expectation == Expectation::Panics { "#[should_panic]" } else { "" };
        let returns = if code.trim_end().ends_with("(())") { "-> Result<(), impl ::std::fmt::Debug>" } else { "" };
        laid.push_line(&format!("#[test] {panics} fn r#{name}() {{ fn example() {returns} {{"), at(test, 0));
        for (index, line) in layout.qualified(code).lines().enumerate() {
            let is_for_a_crate = line.trim_start().starts_with("#![");
            laid.push_line(
                &if is_for_a_crate { String::new() } else { line.replace("#[macro_use]", "") },
                at(test, index),
            );
        }
        let main = if code.contains("fn main(") {
            "::std::assert!(::std::process::Termination::report(main()) == ::std::process::ExitCode::SUCCESS);"
        } else {
            ""
        };
        let unwrap = if returns.is_empty() { "" } else { ".unwrap()" };
        let runs = test.expectation != Expectation::Compiles;
        let last = code.lines().count().saturating_sub(1);
        laid.push_line(&format!("{main} }} if {runs} {{ example(){unwrap}; }} }}"), at(test, last));
    }
    laid
}
