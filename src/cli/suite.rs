//! `gauntlet tests`

use std::path::PathBuf;

use serde_json::json;

use super::context::Context;
use super::exit::Exit;
use crate::authoring::survey::{self, Survey, files};
use crate::model::names;
use crate::render::style::{self, Tone};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's name, or the start of it
    problem: String,
    /// Print this test's input and answer; give its name or its number
    test: Option<String>,
    /// Write every test here, as an .in and an .ans file
    #[arg(long, value_name = "DIR", conflicts_with = "test")]
    out: Option<PathBuf>,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let problem = context.workspace()?.catalog().find(&arguments.problem)?.problem()?;
    let spinner = context.console.waiting(format!("Making the tests of {}", style::line(&problem.slug)));
    let suite = survey::suite(&context.own_grader()?, &problem)?;
    drop(spinner);
    if let Some(wanted) = &arguments.test {
        let test = files::read(&suite, &problem, wanted)?;
        context.output(&test, |style| {
            let part = |heading, text: &str| format!("{}\n{}\n", style.paint(Tone::Faint, heading), style::block(text));
            match &test.answer {
                Some(answer) => part("Input", &test.input) + &part("Answer", answer),
                None => part(&style::line(&test.name), &test.input),
            }
        })?;
    } else if let Some(folder) = &arguments.out {
        files::write_all(&suite, &problem, folder)?;
        let (count, folder) = (suite.cases.len(), folder.to_string_lossy());
        context.output(&json!({ "problem": problem.slug, "tests": count, "path": folder }), |_| {
            format!("Wrote {} to {}, hidden ones included.\n", names::count(count, "test"), style::line(&folder))
        })?;
    } else {
        let survey = Survey::of(&problem, &suite);
        context.output(&survey, |style| match problem.project() {
            Some(_) => survey::summary::crate_tests(style, &survey),
            None => survey::summary::survey(style, &survey),
        })?;
    }
    Ok(Exit::Done)
}
