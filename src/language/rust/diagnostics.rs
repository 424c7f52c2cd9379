//! Turns rustc's JSON errors into messages that mention only the student's own file.

use std::ops::Range;

use serde::Deserialize;

use super::finding::{Edit, Finding, edited};
use super::glue::{ENTRY_FILE, Glue, SOLUTION_FILE};
use crate::language::BuildRequest;
use crate::language::layout::{self, Placed};
use crate::model::diagnostic::{Diagnostic, line_of};
use crate::model::interface::Source;

const MAX_IMPORTS_SHOWN: usize = 5;
/// An impl that does not match its trait.
const TRAIT_MISMATCHES: [&str; 7] = ["E0046", "E0049", "E0050", "E0053", "E0185", "E0186", "E0407"];

/// Everyday errors in names, types and `mut`.
const IN_EVERY_EDITION: [&str; 8] = ["E0061", "E0063", "E0308", "E0384", "E0412", "E0425", "E0596", "E0609"];
/// The words whose meaning depends on the edition, and that could cause those errors after all.
const CHANGED_WORDS: [&str; 5] = ["gen", "into_iter", "try_into", "try_from", "from_iter"];

#[derive(Deserialize)]
pub struct Message {
    message: String,
    code: Option<Code>,
    level: String,
    spans: Vec<Span>,
    children: Vec<Message>,
}

impl Message {
    /// rustc gives a code to most other errors.
    pub fn is_syntax_error(&self) -> bool {
        self.code.is_none()
    }

    pub fn has_code(&self, wanted: &str) -> bool {
        self.code() == wanted
    }

    pub fn code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    /// Its text, and its label if that says more.
    pub fn headline(&self) -> String {
        let label = self.spans.iter().find(|span| span.is_primary).and_then(|span| span.label.as_ref());
        let label = label.filter(|label| label.starts_with("expected ")).map(|label| format!(": {label}"));
        format!("{}{}", self.message, label.unwrap_or_default())
    }

    /// The file and the byte that it points at, then those of each call of a macro that led there.
    pub fn places(&self) -> Vec<(&str, usize)> {
        let primary = self.spans.iter().find(|span| span.is_primary);
        primary.into_iter().flat_map(Span::call_sites).map(|span| (span.file_name.as_str(), span.byte_start)).collect()
    }

    pub fn line(&self) -> Option<usize> {
        self.spans.iter().find(|span| span.is_primary).map(|span| span.line_start)
    }

    pub fn is_in_entry_file(&self, within: &Range<usize>) -> bool {
        let is_there = |span: &Span| span.file_name == ENTRY_FILE && within.contains(&span.byte_start);
        self.spans.iter().filter(|span| span.is_primary).any(is_there)
    }

    /// The `use` lines that it suggests. rustc puts them where it likes, which may be in the glue.
    fn imports(&self) -> Vec<&str> {
        let suggested = self.spans.iter().filter_map(|span| Some(span.suggested_replacement.as_ref()?.trim()));
        suggested.filter(|line| line.starts_with("use ") && line.ends_with(';') && !line.contains("gauntlet")).collect()
    }
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

impl Span {
    fn call_sites(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |span| span.expansion.as_ref().map(|expansion| &expansion.span))
    }
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

pub fn messages(output: &str) -> Vec<Message> {
    output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The errors that point at some source. Any other failure may be the machine's.
pub fn located_errors(output: &str) -> Vec<Message> {
    messages(output).into_iter().filter(|message| message.level == "error" && !message.spans.is_empty()).collect()
}

/// False spares the wait for builds with older editions.
pub fn may_depend_on_edition(errors: &[Message], source: &str) -> bool {
    let is_everyday = |error: &Message| IN_EVERY_EDITION.iter().any(|code| error.has_code(code));
    let mut words = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    !errors.iter().all(is_everyday) || words.any(|word| CHANGED_WORDS.contains(&word))
}

/// The start of a tool's output, as plain text.
pub fn plain_text(output: &str) -> String {
    let describe = |message: Message| {
        let notes = message.children.iter().map(|child| format!(": {}", child.message));
        format!("{}{}", message.message, notes.collect::<String>())
    };
    let lines = output.lines().filter(|line| !line.trim().is_empty());
    let lines = lines.map(|line| serde_json::from_str(line).map_or(line.to_owned(), describe));
    lines.take(3).collect::<Vec<_>>().join("; ").chars().take(1000).collect()
}

pub struct Context<'a> {
    pub source: &'a Source,
    /// The source itself comes first.
    pub files: Vec<File<'a>>,
    pub entry: Option<Range<usize>>,
    pub expected_signature: String,
}

/// One of the student's files, as rustc saw it.
pub struct File<'a> {
    pub source: &'a Source,
    pub name: String,
    /// The bytes that the grader put in.
    pub inserted: Range<usize>,
}

/// A request's source and its helpers.
pub fn own_files<'a>(request: &BuildRequest<'a>, glue: &Glue) -> Vec<File<'a>> {
    let taken: Vec<_> = glue.files.iter().map(|(name, _)| *name).collect();
    let main = File { source: request.source, name: SOLUTION_FILE.into(), inserted: glue.inserted.clone() };
    let helpers = layout::helpers(request, &taken).into_iter();
    std::iter::once(main).chain(helpers.map(|Placed { name, source }| File { source, name, inserted: 0..0 })).collect()
}

impl<'a> Context<'a> {
    pub fn explain(&self, errors: &[Message]) -> Vec<Finding<'a>> {
        let own_error = |error| self.files.iter().find_map(|file| file.finding(error, &self.expected_signature));
        let own: Vec<_> = errors.iter().filter_map(own_error).collect();
        // An error in the glue is only an echo when the file has errors of its own.
        if !own.is_empty() {
            return own;
        }
        vec![Finding { is_in_glue: true, ..Finding::new(self.source, self.glue_error(&errors[0])) }]
    }

    fn glue_error(&self, error: &Message) -> Diagnostic {
        // An error in assembly, for one, has no place in the file.
        if error.is_syntax_error() && error.spans.iter().all(|span| span.file_name != SOLUTION_FILE) {
            return Diagnostic::new(error.message.clone(), None, "use only Rust, and this one file");
        }
        if error.is_syntax_error() {
            let end = self.source.text[..self.files[0].inserted.start].trim_end().len();
            let last_byte = end.saturating_sub(1)..end;
            return Diagnostic::new("the code stops in the middle of an item", Some(last_byte), "finish or remove it");
        }
        let labels = error.spans.iter().filter(|span| span.is_primary).filter_map(|span| span.label.as_ref());
        let detail = labels.into_iter().find(|label| label.starts_with("expected `")).unwrap_or(&error.message);
        // The glue holds the right types, so to the compiler it is the student's parameter that is "expected".
        let detail = match detail.strip_prefix("expected ").and_then(|types| types.split_once(", found ")) {
            Some((first, second)) => format!("{first} and {second} do not match"),
            None => detail.replace("__gauntlet::", ""),
        };
        let mut wrong = Diagnostic::new(
            "this does not have the signature that the problem asks for",
            None,
            &self.expected_signature,
        );
        wrong.labels.extend(self.entry.clone().map(|span| (span, Some(detail))));
        wrong
    }
}

impl<'a> File<'a> {
    /// The span's bytes in the file as its author saved it, looking through macros.
    fn own_range(&self, span: &Span) -> Option<Range<usize>> {
        let restore =
            |at: usize| if at >= self.inserted.end { at - self.inserted.len() } else { at.min(self.inserted.start) };
        let span = span.call_sites().find(|span| span.file_name == self.name)?;
        let is_glue = self.inserted.contains(&span.byte_start) || restore(span.byte_start) > self.source.text.len();
        (!is_glue).then(|| restore(span.byte_start)..restore(span.byte_end))
    }

    /// `expected` is the signature that the file must have, if there is one.
    pub fn finding(&self, error: &Message, expected: &str) -> Option<Finding<'a>> {
        let (primary, secondary): (Vec<_>, Vec<_>) = error.spans.iter().partition(|span| span.is_primary);
        primary.iter().find_map(|span| self.own_range(span))?;
        let labels =
            primary.into_iter().chain(secondary).filter_map(|span| Some((self.own_range(span)?, span.label.clone())));
        let code = error.code.as_ref().map(|code| code.code.clone());
        let mut help: Vec<_> = error.children.iter().filter_map(|child| self.advice(child)).collect();
        let labels: Vec<_> = labels.collect();
        let texts = labels.iter().filter_map(|(_, label)| label.as_ref());
        let names_a_crate = texts.chain([&error.message]).any(|text| text.contains("crate"));
        match code.as_deref() {
            _ if expected.is_empty() => {}
            Some(code) if TRAIT_MISMATCHES.contains(&code) => help = vec![expected.into()],
            Some("E0432" | "E0433" | "E0463") if names_a_crate => {
                let advice = "outside crates are not available: use only `std`, and this one file";
                help = vec![format!("{advice}\n{expected}")];
            }
            _ => {}
        }
        let diagnostic = Diagnostic { code, message: error.message.clone(), labels, help, quotes_hidden: false };
        Some(Finding {
            is_importable: error.children.iter().any(|child| !child.imports().is_empty()),
            fix: error.children.iter().find_map(|child| self.fix(child)).unwrap_or_default(),
            ..Finding::new(self.source, diagnostic)
        })
    }

    /// A suggestion that needs no judgement: rustc marks it so, or it is the only import from `std` that fits.
    fn fix(&self, child: &Message) -> Option<Vec<Edit>> {
        if let [only] = child.imports().into_iter().filter(|line| line.starts_with("use std::")).collect::<Vec<_>>()[..]
        {
            // At the end, it moves no line.
            let end = self.source.text.len();
            return Some(vec![(end..end, format!("\n{only}"))]);
        }
        let is_sure = |span: &Span| span.suggestion_applicability.as_deref() == Some("MachineApplicable");
        let edits = self.edits(&child.spans);
        (!edits.is_empty() && child.spans.iter().all(is_sure)).then_some(edits)
    }

    fn edits(&self, spans: &[Span]) -> Vec<Edit> {
        let edits = spans.iter().filter_map(|span| Some((self.own_range(span)?, span.suggested_replacement.clone()?)));
        let mut edits: Vec<_> = edits.collect();
        edits.sort_by_key(|(range, _)| range.start);
        // Edits at one place are alternatives.
        edits.dedup_by_key(|(range, _)| range.start);
        edits
    }

    fn advice(&self, child: &Message) -> Option<String> {
        let imports = child.imports();
        if !imports.is_empty() {
            return Some(format!("{}:\n{}", child.message, imports[..imports.len().min(MAX_IMPORTS_SHOWN)].join("\n")));
        }
        let is_about_elsewhere = child.spans.iter().any(|span| self.own_range(span).is_none());
        if is_about_elsewhere || child.message.contains("gauntlet") {
            return None;
        }
        let Some(first) = child.spans.first() else { return Some(child.message.clone()) };
        let line = line_of(&self.source.text, self.own_range(first)?.start);
        Some(match self.suggested_line(&child.spans) {
            Some(suggested) => format!("{}:\n{suggested}", child.message),
            None => format!("{} (line {line})", child.message),
        })
    }

    /// The first line that a suggestion changes, as it would read afterwards.
    fn suggested_line(&self, spans: &[Span]) -> Option<String> {
        let edits = self.edits(spans);
        let (range, replacement) = edits.first()?;
        let change = range.start + replacement.len() - replacement.trim_start().len();
        let text = edited(&self.source.text, &edits);
        let start = text.get(..change)?.rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next()?.trim().to_owned();
        (1..200).contains(&line.len()).then_some(line)
    }
}
