//! One problem's page, and its data for JSON. Neither holds anything hidden.

use serde::Serialize;

use super::failure::field;
use super::style::{self, Style, Tone};
use super::{dialogue, lines, markdown, values};
use crate::language::Language;
use crate::model::names;
use crate::model::project::Project;
use crate::model::report::Json;
use crate::problem::{Kind, Problem, trait_name};

/// What a run of a problem can earn in this workspace.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    Full,
    /// A score on a practice copy's tests, which is not a grade.
    Practice,
    /// There are only the examples.
    None,
}

/// What a list says about a problem.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    pub slug: String,
    pub title: String,
    pub summary: Option<String>,
    pub tags: Vec<String>,
    pub difficulty: Option<String>,
    pub points: u32,
    pub minutes: Option<u32>,
    pub scoring: Scoring,
}

impl Card {
    pub fn of(problem: &Problem) -> Self {
        Self {
            slug: problem.slug.clone(),
            title: problem.title.clone(),
            summary: problem.summary.clone(),
            tags: problem.tags.clone(),
            difficulty: problem.difficulty.clone(),
            points: problem.points,
            minutes: problem.minutes,
            scoring: match (problem.practice, problem.is_examples_only()) {
                (true, _) => Scoring::Practice,
                (_, true) => Scoring::None,
                _ => Scoring::Full,
            },
        }
    }

    pub fn points_here(&self) -> u32 {
        if self.scoring == Scoring::None { 0 } else { self.points }
    }

    /// `30 points ~30 min`
    pub fn worth(&self) -> String {
        let minutes = self.minutes.map(|minutes| format!(" ~{minutes} min")).unwrap_or_default();
        format!("{}{minutes}", names::count(self.points as usize, "point"))
    }
}

#[derive(Serialize)]
pub struct Example {
    pub input: Json,
    pub output: Option<Json>,
    pub explanation: Option<String>,
}

/// A file of a Cargo project.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProjectFile {
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
pub struct Page<'a> {
    #[serde(flatten)]
    pub card: Card,
    pub statement: &'a str,
    pub signature: String,
    #[serde(rename = "trait")]
    pub trait_name: String,
    pub constraints: Vec<String>,
    pub time_ms: u64,
    pub memory_mib: u64,
    pub examples: Vec<Example>,
    /// The starter and the limits are those of this language.
    pub language: String,
    pub starter: String,
    /// Of a Cargo project: the starters of its editable files, and the files that hold its open tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<ProjectFile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open_tests: Vec<ProjectFile>,
    pub source: Option<&'a str>,
    pub license: Option<&'a str>,
    #[serde(skip)]
    kind: &'a Kind,
    #[serde(skip)]
    is_dialogue: bool,
}

impl<'a> Page<'a> {
    pub fn of(problem: &'a Problem, examples: Vec<Example>, language: &Language) -> Self {
        let margin =
            |error: f64| (error > 0.0).then(|| format!("an absolute or relative error of {error:e} is accepted"));
        let (signature, trait_name, mut constraints) = match &problem.kind {
            Kind::Function(task) => {
                let mut constraints = task.constraints.describe(task.signature());
                constraints.extend(task.signature().remarks());
                constraints.extend((task.comparison.unordered > 0).then(|| "the answer may be in any order".into()));
                constraints.extend(margin(task.comparison.tolerance));
                (task.signature().plain(), task.interface.trait_name.clone(), constraints)
            }
            Kind::Streams(task) => {
                ("stdin to stdout".into(), trait_name(&problem.slug, None), Vec::from_iter(margin(task.tolerance)))
            }
            Kind::Cargo(task) => {
                let safety = (!task.project.allows_unsafe).then(|| "safe Rust only".into());
                ("a Cargo project".into(), trait_name(&problem.slug, None), Vec::from_iter(safety))
            }
        };
        constraints.extend(problem.rules.describe());
        let open_files = |is_wanted: fn(&Project, &str) -> bool| {
            let Some(project) = problem.project() else { return Vec::new() };
            let wanted = project.open.iter().filter(|(name, _)| is_wanted(project, name));
            wanted.map(|(name, file)| ProjectFile { name: name.clone(), text: file.text.clone() }).collect()
        };
        Self {
            files: open_files(Project::is_editable),
            open_tests: open_files(|project, name| project.is_test_file(name) && name.ends_with(".rs")),
            card: Card::of(problem),
            statement: &problem.statement,
            signature,
            trait_name,
            constraints,
            time_ms: language.limits(problem.limits).time_ms,
            memory_mib: problem.limits.memory_mib,
            examples,
            starter: problem.starter_in(language),
            language: language.name.clone(),
            source: problem.source.as_deref(),
            license: problem.license.as_deref(),
            kind: &problem.kind,
            is_dialogue: dialogue::is_held(problem),
        }
    }

    pub fn limits(&self) -> String {
        format!("{} ms of CPU time and {} MiB of memory for each test", self.time_ms, self.memory_mib)
    }

    pub fn render(&self, style: Style) -> String {
        let heading = |title: &str| style.wrap("", &style.paint(Tone::Strong, &style::line(title)));
        let card = &self.card;
        let tags = (!card.tags.is_empty()).then(|| card.tags.join(", "));
        let facts: Vec<_> = card.difficulty.clone().into_iter().chain([card.worth()]).chain(tags).collect();
        let mut sections = vec![
            heading(&card.title)
                + &style.wrap("", &style::block(card.summary.as_deref().unwrap_or_default()))
                + &style.wrap("", &style.paint(Tone::Faint, &style::line(&facts.join(" · ")))),
            markdown::render(style, self.statement),
        ];
        let limits = self.limits();
        let constraints =
            self.constraints.iter().chain([&limits]).map(|constraint| style.wrap("  - ", &style::line(constraint)));
        sections.push(heading("Constraints") + &constraints.collect::<String>());
        let inner = style.narrower(12);
        sections.extend(self.examples.iter().enumerate().map(|(index, example)| {
            let explanation =
                example.explanation.as_ref().map(|text| markdown::render(inner, text)).unwrap_or_default();
            let (input, output) = (example.input.named(), example.output.as_ref().map(Json::value));
            let (input, output) = match self.kind {
                Kind::Streams(_) | Kind::Cargo(_) => (
                    lines::whole(input.first().map_or("", |(_, stdin)| stdin.text())),
                    output.map(|output| match self.is_dialogue {
                        true => dialogue::lines(inner, output.text()),
                        false => lines::whole(output.text()),
                    }),
                ),
                Kind::Function(_) => {
                    (values::named_in_full(&input, inner), output.map(|output| values::in_full(&output, inner)))
                }
            };
            let output = output.unwrap_or_default();
            heading(&format!("Example {}", index + 1))
                + &field(style, "input", input)
                + &field(style, if self.is_dialogue { "dialogue" } else { "output" }, output)
                + &field(style, "why", explanation.lines().map(str::to_owned))
        }));
        sections.push(match self.kind {
            Kind::Cargo(_) => heading("Your project") + &self.project(style),
            Kind::Function(_) | Kind::Streams(_) => {
                heading("Your solution") + &style::indent(&style::block(&self.starter), "  ")
            }
        });
        let credits = [("Source", self.source), ("Licence", self.license)]
            .into_iter()
            .filter_map(|(label, text)| Some(format!("{label}: {}", text?)));
        let credits = style::line(&credits.collect::<Vec<_>>().join(" · "));
        sections.extend((!credits.is_empty()).then(|| style.wrap("", &style.paint(Tone::Faint, &credits))));
        sections.join("\n")
    }

    /// Its files are read in an editor, so they are only named here.
    fn project(&self, style: Style) -> String {
        let names = |files: &[ProjectFile]| Vec::from_iter(files.iter().map(|file| style::line(&file.name)));
        field(style, "edit", names(&self.files)) + &field(style, "tests", names(&self.open_tests))
    }
}
