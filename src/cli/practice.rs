//! `gauntlet start`, `hint`, `history` and `clock`

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, anyhow};
use serde_json::json;

use super::choice::Choice;
use super::{Context, Exit};
use crate::model::names;
use crate::practice::progress::{self, Help, Progress};
use crate::practice::start::{self, Moved};
use crate::practice::{assessment, clock, editor, mistakes, summary};
use crate::render::style;
use crate::store::{Code, Filter, Opened, Store};
use crate::workspace::Workspace;

const DRAWING_FLAGS: [&str; 4] = ["count", "topic", "tag", "difficulty"];

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("drawing").args(DRAWING_FLAGS).multiple(true).requires("timed").conflicts_with("problems")))]
pub struct StartArguments {
    /// The problems' names, or the starts of them; without any, --timed draws some that you have not seen
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// The language to write in, such as python [default: rust]
    #[arg(long, short)]
    language: Option<String>,
    /// Make it a practice test: from the starter, with earlier work set aside, and a clock set from the problems' minutes
    #[arg(long)]
    timed: bool,
    /// Set the clock to this instead
    #[arg(long, requires = "timed", value_name = "N", value_parser = minutes)]
    minutes: Option<f64>,
    /// How many problems to draw [default: 3]
    #[arg(long, short = 'n', value_name = "N")]
    count: Option<NonZeroUsize>,
    #[command(flatten)]
    choice: Choice,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|minutes| *minutes > 0.0 && *minutes <= 100_000.0)
        .ok_or("give a number above 0, up to 100000")
}

#[derive(clap::Args)]
pub struct HintArguments {
    /// The problem's name, or the start of it
    problem: String,
    /// Show the editorial, which gives the solution away
    #[arg(long)]
    editorial: bool,
}

#[derive(clap::Args)]
pub struct HistoryArguments {
    /// List only this problem's attempts
    problem: Option<String>,
    /// Print the code of the attempt with this number
    #[arg(long, value_name = "NUMBER")]
    source: Option<i64>,
    /// Print only this file of a Cargo project, such as src/lib.rs
    #[arg(long, requires = "source", value_name = "NAME")]
    file: Option<String>,
    /// List the mistakes that you make most
    #[arg(long, conflicts_with_all = ["source", "limit"])]
    mistakes: bool,
    /// How many attempts to list [default: 20, or all as JSON]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
}

#[derive(clap::Args)]
pub struct ClockArguments {
    /// End the practice test now
    #[arg(long)]
    stop: bool,
}

pub fn start(context: &Context, arguments: &StartArguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let student = context.student(&workspace)?;
    let mut problems = Vec::new();
    let chosen =
        if arguments.problems.is_empty() { &draw(context, &workspace, arguments)? } else { &arguments.problems };
    for name in chosen {
        let problem = workspace.catalog().find(name)?.problem()?;
        if !problems.iter().any(|known| Arc::ptr_eq(known, &problem)) {
            problems.push(problem);
        }
    }
    let language =
        |problem: &Arc<_>| start::language_for(&workspace, &student.name, problem, arguments.language.as_deref());
    let languages = problems.iter().map(language).collect::<Result<Vec<_>, _>>().map_err(anyhow::Error::msg)?;
    let tasks: Vec<_> = problems.into_iter().zip(languages).collect();
    let shown = |file: &Path| crate::disk::shown(file, workspace.root());
    let (mut moved, mut sheet) = (Vec::new(), None);
    if arguments.timed {
        moved = clock::start(&workspace, &student.name, &tasks, arguments.minutes)?;
        sheet = clock::latest(&Store::open(workspace.root())?, &student.name)?;
    }
    let (mut files, mut set_aside, mut text) = (Vec::new(), Vec::new(), String::new());
    for Moved { from, to } in &moved {
        text += &(style::line(&format!("Set {} aside as {}", shown(from), shown(to))) + "\n");
        set_aside.push(json!({ "from": shown(from), "to": shown(to) }));
    }
    for (problem, language) in &tasks {
        let (file, is_new) = start::start(&workspace, &student.name, problem, language)?;
        let is_new = is_new || arguments.timed;
        let (shown, slug) = (shown(&file), style::shell_word(&problem.slug));
        text += &style::line(&if is_new {
            format!("Wrote {shown}")
        } else {
            format!("Kept {shown}, which you had already begun")
        });
        // The problem's name finds the file only as long as the author stays the same.
        let target = if context.shared.author.is_some() { context.path_word(&file) } else { slug.clone() };
        text += &format!("\n  {0} show {slug}\n  {0} test {target} --watch\n", context.program());
        if file.is_dir() {
            text += "It is a Cargo project. Open it in your editor; `cargo test` runs the open tests.\n";
        }
        files.push(json!({ "problem": problem.slug, "path": shown, "created": is_new }));
    }
    if let Err(error) = editor::refresh(&workspace, &student.name) {
        context.console.warn(&format!("your editor may not understand the file: {error}"));
    }
    context.output(&json!({ "files": files, "set_aside": set_aside, "clock": sheet }), |style| {
        let Some(sheet) = &sheet else { return text };
        let unscored = summary::unscored(sheet).map(|note| style.wrap("", &note)).unwrap_or_default();
        format!("{text}\n{unscored}{}", summary::clock(style, sheet, false))
    })?;
    Ok(Exit::Done)
}

fn draw(context: &Context, workspace: &Workspace, arguments: &StartArguments) -> anyhow::Result<Vec<String>> {
    anyhow::ensure!(
        arguments.timed,
        "name a problem to start. `gauntlet next` suggests one, and `gauntlet start --timed` draws a practice test"
    );
    let (author, progress) = (context.student(workspace)?.name, context.progress(workspace)?);
    let mut curriculum = context.curriculum(workspace, &progress);
    curriculum.narrow(&arguments.choice.wanted())?;
    let request = assessment::Request {
        count: arguments.count.map(NonZeroUsize::get),
        language: arguments
            .language
            .as_deref()
            .map(|name| workspace.languages().named(name))
            .transpose()
            .map_err(anyhow::Error::msg)?
            .map(Arc::as_ref),
        has_minutes: arguments.minutes.is_some(),
    };
    Ok(assessment::draw(workspace, &author, &progress, &curriculum, request)?)
}

pub fn hint(context: &Context, arguments: &HintArguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let problem = workspace.catalog().find(&arguments.problem)?.problem()?;
    let student = context.student(&workspace)?;
    if arguments.editorial {
        if let Err(error) = progress::open_editorial(workspace.root(), &student, &problem) {
            context.console.warn(&format!("this was not recorded, because {error}"));
        }
        let help = Help::new(&problem, Opened { hints: u32::MAX, editorial: true });
        context.output(&help, |style| {
            help.editorial
                .map_or("This problem has no editorial here.\n".into(), |text| summary::editorial(style, text))
        })?;
    } else {
        let help = progress::open_hint(workspace.root(), &student, &problem, None)?;
        context.output(&help, |style| summary::help(style, &help, 0, &problem.slug))?;
    }
    Ok(Exit::Done)
}

pub fn history(context: &Context, arguments: &HistoryArguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let store = Store::existing(workspace.root())?;
    if let Some(id) = arguments.source {
        let found = store.map(|store| store.attempt(id)).transpose()?.flatten();
        let (attempt, code) =
            found.with_context(|| format!("there is no attempt {id}; `gauntlet history` lists their numbers"))?;
        let source = code_text(&code, arguments.file.as_deref())?;
        // Into a file or a pipe it goes exactly, so that it can be restored.
        let text = if std::io::stdout().is_terminal() { style::block(&source) + "\n" } else { source };
        context.output(&json!({ "attempt": attempt, "source": code.source, "files": code.files }), |_| text)?;
        return Ok(Exit::Done);
    }
    let problem = arguments.problem.as_deref().map(|name| workspace.catalog().find(name)).transpose()?;
    let student = context.student(&workspace)?;
    if arguments.mistakes {
        let mut efforts = Progress::load(workspace.root(), &student)?.efforts();
        efforts.retain(|effort| problem.is_none_or(|entry| entry.slug() == effort.attempt.problem));
        let habits = mistakes::habits(&efforts);
        context.output(&json!({ "mistakes": habits }), |style| match habits.is_empty() {
            true => "No mistakes so far.\n".into(),
            false => habits.iter().map(|habit| summary::habit(style, habit)).collect::<Vec<_>>().join("\n"),
        })?;
        return Ok(Exit::Done);
    }
    let mut attempts = store.map(|store| store.attempts(Filter::default())).transpose()?.unwrap_or_default();
    let authors: Vec<_> = attempts.iter().map(|attempt| attempt.author.clone()).collect();
    let stands_in = student.among(authors.iter().map(String::as_str));
    let is_own = |author: &str| student.owns(author) || stands_in(author);
    attempts.retain(|attempt| is_own(&attempt.author) && problem.is_none_or(|entry| entry.slug() == attempt.problem));
    attempts.truncate(arguments.limit.unwrap_or(if context.is_json() { usize::MAX } else { 20 }));
    context.output(&json!({ "attempts": attempts }), |style| match attempts.is_empty() {
        true => style.wrap("", "No attempts yet. Each run of `gauntlet test` is recorded here."),
        false => {
            let footer = style.wrap("", "`gauntlet history --source NUMBER` prints an attempt's code.");
            format!("{}\n{footer}", summary::attempts(style, &attempts, true))
        }
    })?;
    Ok(Exit::Done)
}

/// The one file that is asked for or that there is, or else each under its name.
fn code_text(Code { source, files }: &Code, wanted: Option<&str>) -> anyhow::Result<String> {
    let Some(wanted) = wanted else {
        let named = files.iter().map(|(name, text)| format!("// ==== {name} ====\n{text}"));
        return Ok(if files.len() > 1 { named.collect::<Vec<_>>().join("\n") } else { source.clone() });
    };
    anyhow::ensure!(!files.is_empty(), "that attempt is one file, and no Cargo project; leave out --file");
    let known: Vec<_> = files.keys().map(String::as_str).collect();
    files
        .get(wanted)
        .cloned()
        .with_context(|| format!("that attempt has no {wanted}; {}", names::suggest(wanted, &known)))
}

pub fn clock(context: &Context, arguments: &ClockArguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let author = context.student(&workspace)?.name;
    let read = if arguments.stop { clock::stop } else { clock::latest };
    let sheet = Store::existing(workspace.root())?.map(|store| read(&store, &author)).transpose()?.flatten();
    let sheet =
        sheet.ok_or_else(|| anyhow!("{author} has taken no practice test. Begin one with `gauntlet start --timed`"))?;
    context.output_sheet(&workspace, &sheet, "")?;
    Ok(Exit::Done)
}
