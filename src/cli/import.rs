//! `gauntlet import`

use std::path::PathBuf;

use serde::Serialize;

use super::authoring::root_for_new_problem;
use super::context::Context;
use super::exit::Exit;
use crate::grading::WhoseCode;
use crate::import::{self, Choices, Found, Import, Imported};
use crate::model::names::count;
use crate::render::style::{self, Style};

#[derive(clap::Args)]
pub struct Arguments {
    /// A package or an Exercism exercise, a folder of them, or a .zip or .kpp
    package: PathBuf,
    /// The problem's folder name [default: the package's]
    #[arg(long, value_name = "SLUG")]
    name: Option<String>,
    /// CPU time per test [default: the package's, or derived from its solutions]
    #[arg(long, value_name = "SECONDS", value_parser = milliseconds)]
    time_limit: Option<u64>,
}

/// What came of a folder of packages.
#[derive(Default, Serialize)]
struct Collection {
    imported: Vec<Imported>,
    refused: Vec<Refusal>,
}

#[derive(Serialize)]
struct Refusal {
    path: String,
    message: String,
}

fn milliseconds(seconds: &str) -> Result<u64, String> {
    import::milliseconds(seconds.parse().unwrap_or(f64::NAN)).map_err(|cause| format!("it {cause}"))
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let import = Import::begin(&arguments.package, &root_for_new_problem(context)?)?;
    let choices = Choices { slug: arguments.name.as_deref(), time_ms: arguments.time_limit };
    if choices.slug.is_some() && import.found.len() > 1 {
        anyhow::bail!("--name names one problem, but there are {}. Give one of them", import.found.len());
    }
    let convert = |found: &Found| {
        let spinner = context.console.waiting(format!("Importing {}", style::line(&found.shown)));
        import.convert(found, choices, || {
            // Timed now and one test at a time, so that neither an old result nor a neighbour sets the limit.
            anyhow::Ok(spinner.suspend(|| context.grader(WhoseCode::Others, 1))?.afresh())
        })
    };
    let verify = format!("Next: {} verify", context.program());
    if !import.is_collection {
        let imported = convert(&import.found[0])?;
        context.output(&imported, |style| format!("{}{verify} {}\n", summary(style, &imported), imported.problem))?;
        return Ok(Exit::Done);
    }
    let mut collection = Collection::default();
    for found in &import.found {
        match convert(found) {
            Ok(imported) => collection.imported.push(imported),
            Err(error) if error.downcast_ref().is_some_and(import::Error::is_refusal) => {
                collection.refused.push(Refusal { path: found.shown.clone(), message: error.to_string() });
            }
            Err(error) => return Err(error),
        }
    }
    context.output(&collection, |style| collection.summary(style, &verify))?;
    Ok(if collection.refused.is_empty() { Exit::Done } else { Exit::BadInput })
}

impl Collection {
    fn summary(&self, style: Style, verify: &str) -> String {
        let mut text: String = self.imported.iter().map(|imported| summary(style, imported) + "\n").collect();
        text.extend(self.refused.iter().map(|refusal| format!("{}\n\n", style::block(&refusal.message))));
        let all = count(self.imported.len() + self.refused.len(), "problem");
        text += &format!("Imported {} of {all}.\n", self.imported.len());
        if self.imported.is_empty() { text } else { format!("{text}{verify}\n") }
    }
}

fn summary(style: Style, imported: &Imported) -> String {
    let (points, limit) = (count(imported.points as usize, "point"), format!("time limit {} ms", imported.time_ms));
    let facts = match &imported.contents {
        None => vec![format!("a Cargo project worth {points}"), limit],
        Some(contents) => {
            let origin = contents.slowest.as_ref();
            let origin = origin.map(|run| format!(", derived from {:.0} ms of {}", run.time_ms, run.path));
            vec![
                format!("{} and {}", count(contents.examples, "example"), count(contents.hidden_tests, "hidden test")),
                format!("{points} in {}", count(contents.groups, "group")),
                format!("{} and {}", count(contents.solutions, "solution"), count(contents.mistakes, "mistake")),
                limit + &origin.unwrap_or_default(),
            ]
        }
    };
    let mut text = format!("Imported {} to {}/\n", style::line(&imported.title), imported.path);
    text.extend(facts.iter().map(|fact| style.wrap("  ", &style::line(fact))));
    if !imported.left_out.is_empty() {
        text += "Left out:\n";
    }
    for omission in &imported.left_out {
        text += &style.wrap("  - ", &style::line(&format!("{}: {}", omission.path, omission.reason)));
    }
    text
}
