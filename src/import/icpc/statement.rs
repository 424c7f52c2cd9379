//! Chooses one of the package's statements, and gives it as Markdown with its images.

use super::metadata::Metadata;
use super::samples::ShownSample;
use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::package::{Package, parent};
use crate::import::staging::{Content, NewFile};
use crate::import::{html, latex, markdown};
use crate::model::names::{self, file_name};

/// DOMjudge keeps its statement at the top.
const FOLDERS: [&str; 3] = ["statement", "problem_statement", ""];
const PDF_NAME: &str = "statement.pdf";

#[derive(Default)]
pub struct Statement {
    pub title: Option<String>,
    pub markdown: String,
    pub files: Vec<NewFile>,
    /// Within the package.
    origin: Option<String>,
}

/// Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Markdown,
    Latex,
    Html,
    Text,
    Pdf,
}

struct Candidate<'a> {
    path: &'a str,
    language: &'a str,
    kind: Kind,
}

impl<'a> Candidate<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let ending = file_name(path).strip_prefix("problem.")?;
        let (language, ending) = ending.split_once('.').unwrap_or(("en", ending));
        let kind = match ending {
            "md" => Kind::Markdown,
            "tex" => Kind::Latex,
            "html" => Kind::Html,
            "txt" => Kind::Text,
            "pdf" => Kind::Pdf,
            _ => return None,
        };
        Some(Self { path, language, kind })
    }

    fn rank(&self) -> impl Ord + use<> {
        (self.language.split('-').next() != Some("en"), self.kind)
    }

    fn convert(&self, package: &Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Statement, Error> {
        let (path, mut statement) = (self.path, Statement::default());
        statement.markdown = match self.kind {
            Kind::Markdown => {
                let text = metadata.constants.substitute(&package.text(path)?);
                markdown::convert(&text.replace("{{nextsample}}", "").replace("{{remainingsamples}}", ""))
            }
            Kind::Latex => {
                let surroundings =
                    latex::Surroundings { package, folder: parent(path), constants: &metadata.constants.0 };
                let converted = latex::convert(&package.text(path)?, &surroundings)
                    .map_err(|cause| refusal(path, cause, "Simplify it, or add the statement as problem.en.md"))?;
                if !converted.unconverted.is_empty() {
                    let commands = names::quoted(&Vec::from_iter(converted.unconverted));
                    left_out.add(path, format!("{commands} did not convert; check `statement` in problem.toml"));
                }
                statement.title = converted.title;
                converted.markdown
            }
            Kind::Html => html::convert(&package.text(path)?),
            Kind::Text => latex::fenced(&package.text(path)?),
            Kind::Pdf => {
                left_out.add(path, format!("a PDF does not convert; it is kept as {PDF_NAME}, for you to hand out"));
                statement.files.push(NewFile::copy(PDF_NAME, path));
                format!("The statement is in `{PDF_NAME}`.")
            }
        };
        statement.files.extend(markdown::images(&statement.markdown, path, package, left_out));
        statement.title = metadata.names.get(self.language).cloned().or(statement.title);
        Ok(Statement { origin: Some(path.into()), ..statement })
    }
}

impl Statement {
    /// The package's files that it was made of.
    pub fn origins(&self) -> impl Iterator<Item = &str> {
        let copied = self.files.iter().filter_map(|file| match &file.content {
            Content::Copy(origin) => Some(origin.as_str()),
            Content::Text(_) => None,
        });
        copied.chain(self.origin.as_deref())
    }
}

pub fn read(
    package: &Package,
    metadata: &Metadata,
    samples: &[ShownSample],
    left_out: &mut Omissions,
) -> Result<Statement, Error> {
    let files = FOLDERS.iter().flat_map(|folder| package.children(folder)).filter(|path| package.has(path));
    let mut candidates: Vec<_> = files.filter_map(Candidate::of).collect();
    candidates.sort_by_key(Candidate::rank);
    let mut statement = Statement::default();
    for candidate in candidates {
        match statement.origin.as_deref().filter(|_| !statement.markdown.trim().is_empty()) {
            Some(chosen) => left_out.add(candidate.path, format!("a problem has one statement: {}", file_name(chosen))),
            None => {
                let converted = candidate.convert(package, metadata, left_out)?;
                statement = Statement { title: converted.title.or(statement.title), ..converted };
            }
        }
    }
    if statement.markdown.trim().is_empty() {
        let path = statement.origin.as_deref().unwrap_or("statement/");
        left_out.add(path, "there is no text for a statement; write `statement` in problem.toml");
        statement.markdown = "The package has no statement.".into();
    }
    statement.markdown = markdown::tidy(&statement.markdown);
    for (index, sample) in samples.iter().enumerate() {
        for (part, text) in &sample.parts {
            statement.markdown += &format!("\n## Sample {part} {}\n\n{}\n", index + 1, latex::fenced(text));
        }
    }
    statement.title = statement.title.or_else(|| metadata.names.values().next().cloned());
    Ok(statement)
}
