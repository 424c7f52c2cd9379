//! `gauntlet course`, `login` and `submit`

mod outbox;
mod serve;
mod submit;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use jiff::SignedDuration;
use serde_json::json;

use super::args::Format;
use super::grade::report_faults;
use super::grade::save::{Destination, Saved};
use super::{Context, Exit};
use crate::class::gradebook::Gradebook;
use crate::class::output::{spreadsheet, terminal};
use crate::course::db::Database;
use crate::course::grades::Grades;
use crate::course::settings::{Course, FILE, Member};
use crate::course::{export, scaffold};
use crate::model::names;
use crate::render::style;

const LINK_DAYS: i64 = 14;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a course's site, where a class works with only a browser each
    #[command(subcommand)]
    Course(Task),
    /// Sign this terminal in to your course's site
    Login {
        /// A one-time link, from the staff or from the site's Account page
        link: String,
    },
    /// Send your solution to your course's site, and show Test Results
    Submit(submit::Arguments),
}

#[derive(clap::Subcommand)]
pub enum Task {
    /// Write course.toml, a roster and an assignment to edit
    New,
    /// Serve the site, until stopped
    Serve(serve::Arguments),
    /// Make one-time sign-in links; --format csv suits a mail merge
    Invite {
        /// Logins or email addresses [default: everyone on the roster]
        who: Vec<String>,
        /// The site's address [default: where it was last served]
        #[arg(long, value_name = "URL", value_parser = serve::public_url)]
        public_url: Option<String>,
    },
    /// Write what `grade --out` does, and the submissions
    Export(ExportArguments),
    /// Copy the site's database, even while it runs
    Backup {
        /// A file that does not exist yet
        file: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct ExportArguments {
    /// Its file's name, such as hw1
    assignment: String,
    /// Where to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Your Canvas or Moodle export; a copy is filled in for upload
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the scores, when it has several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
}

impl Command {
    /// Whether it checks `--format` itself.
    pub fn has_more_formats(&self) -> bool {
        matches!(self, Self::Course(Task::Invite { .. }))
    }
}

pub fn run(context: &Context, command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Course(Task::New) => new(context),
        Command::Course(Task::Serve(arguments)) => serve::run(context, arguments),
        Command::Course(Task::Invite { who, public_url }) => invite(context, &who, public_url),
        Command::Course(Task::Export(arguments)) => export(context, &arguments),
        Command::Course(Task::Backup { file }) => backup(context, &file),
        Command::Login { link } => submit::login(context, &link),
        Command::Submit(arguments) => submit::run(context, &arguments),
    }
}

fn new(context: &Context) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    ensure!(!workspace.root().join(FILE).exists(), "this workspace has a {FILE} already. Edit that");
    let usable = workspace.catalog().entries().iter().filter(|entry| !entry.draft && entry.outline().is_ok());
    let mut slugs = usable.map(|entry| entry.slug());
    let first = slugs.next().ok_or_else(|| anyhow!("there is no problem to set. Write one with `gauntlet new`"))?;
    let written = scaffold::write_course(&workspace, first, slugs.next())?;
    context.output(&json!({ "written": written }), |_| {
        let program = context.program();
        format!(
            "Wrote {}. Put your class in the roster, then:\n\n  {program} course serve\n  {program} course invite\n",
            written.join(", ")
        )
    })?;
    Ok(Exit::Done)
}

fn invite(context: &Context, who: &[String], url: Option<String>) -> anyhow::Result<Exit> {
    let format = context.shared.format;
    ensure!(matches!(format, Format::Text | Format::Json | Format::Csv), "use the format text, json or csv");
    let course = Course::read(Path::new("."))?;
    let known: Vec<_> = course.members.keys().map(String::as_str).collect();
    let unknown = |name| anyhow!("the roster has no `{name}`; {}", names::suggest(name, &known));
    let named = who.iter().map(|name| course.member_called(name).ok_or_else(|| unknown(name)));
    let members: Vec<_> =
        if who.is_empty() { course.members.values().collect() } else { named.collect::<Result<_, _>>()? };
    let db = Database::open(course.workspace.root())?;
    let Some(url) = url.or(db.url()?) else {
        bail!("the site's address is not known yet. Run `gauntlet course serve` first, or pass --public-url");
    };
    let logins: Vec<_> = members.iter().map(|member| member.login.as_str()).collect();
    let links = db.new_links(&url, &logins, SignedDuration::from_hours(24 * LINK_DAYS))?;
    let invited = || members.iter().zip(&links);
    if format == Format::Csv {
        let row = |(Member { name, login, email, .. }, link): (&&Member, &String)| {
            [name, login, email.as_deref().unwrap_or_default(), link].map(spreadsheet::text).join(",") + "\r\n"
        };
        context.console.print(&format!("name,login,email,link\r\n{}", invited().map(row).collect::<String>()))?;
        return Ok(Exit::Done);
    }
    let entry = |(Member { name, login, email, .. }, link): (&&Member, &String)| json!({ "name": name, "login": login, "email": email, "link": link });
    context.output(&json!({ "invitations": invited().map(entry).collect::<Vec<_>>() }), |_| {
        let lines = invited().map(|(member, link)| format!("{link}  {}\n", style::line(&member.name)));
        format!("{}\nEach link works once, for {LINK_DAYS} days.\n", lines.collect::<String>())
    })?;
    Ok(Exit::Done)
}

fn export(context: &Context, arguments: &ExportArguments) -> anyhow::Result<Exit> {
    let course = Course::read(Path::new("."))?;
    let id = arguments.assignment.trim_end_matches(".toml");
    let ids: Vec<_> = course.coursework.iter().map(|work| work.id.as_str()).collect();
    let unknown = || anyhow!("the course has no assignment `{id}`; {}", names::suggest(id, &ids));
    let work = course.coursework(id).ok_or_else(unknown)?;
    let gradebook = arguments.gradebook.as_deref();
    let gradebook =
        gradebook.map(|path| Gradebook::read(path, arguments.column.as_deref(), &work.rules)).transpose()?;
    let destination = Destination {
        out: Some(&arguments.out),
        gradebook: gradebook.as_ref(),
        inputs: course.files.iter().collect(),
        problem: None,
    };
    destination.check(&course.files.iter().chain(&arguments.gradebook).collect::<Vec<_>>())?;
    ensure!(
        arguments.out.canonicalize().ok().as_deref() != Some(course.workspace.root()),
        "the export would mix with the workspace's own submissions/. Choose another folder for --out"
    );

    let db = Database::open(course.workspace.root())?;
    let received = db.received_for(id)?;
    let waiting = received.iter().filter(|one| one.outcome.is_none()).count();
    ensure!(
        waiting == 0,
        "the judge has {} to go. Let the site run, and export then",
        names::count(waiting, "submission")
    );
    let grades = Grades::of(&db, &course, work, &received)?;
    let (mut class, intake) = grades.class(&db, &course)?;
    let saved = destination.save(context, &course.workspace, &mut class, &intake)?;
    if let Saved::Written(lines) = &saved {
        export::write_submissions(&db, &received, &grades, &arguments.out)?;
        if context.is_json() {
            context.console.json(&class)?;
        } else {
            let written: String = lines.iter().map(|line| style::line(line) + "\n").collect();
            let (grades, count) =
                (terminal::render(context.console.style(), &class), names::count(received.len(), "submission"));
            context.console.print(&format!(
                "{grades}\n{written}Wrote {count} to submissions/ there, listed in submissions.csv\n"
            ))?;
        }
    }
    Ok(report_faults(context, &course.workspace, &class, &saved))
}

fn backup(context: &Context, file: &Path) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    ensure!(workspace.root().join(FILE).exists(), "this workspace has no {FILE}, and so no site to back up");
    Database::open(workspace.root())?.back_up(file)?;
    context.output(&json!({ "backup": file }), |_| format!("Wrote {}\n", style::line(&file.to_string_lossy())))?;
    Ok(Exit::Done)
}
