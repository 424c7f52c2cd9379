//! `gauntlet grade`

mod download;
pub mod save;
mod similar;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;

pub use similar::{SimilarArguments, similar};

use super::args::Format;
use super::console::OutputError;
use super::{Context, Exit, queue};
use crate::class::assignment::Assignment;
use crate::class::gradebook::Gradebook;
use crate::class::graded::Class;
use crate::class::intake::Intake;
use crate::class::output::{feedback, gradescope, junit, spreadsheet, terminal};
use crate::class::repairs::Repairs;
use crate::class::roster::{Listed, Roster};
use crate::class::selection::Selection;
use crate::class::student::Deduction;
use crate::class::uncompiled;
use crate::grading::{Fault, Grader, Options, Pairing, Search, Venue, WhoseCode};
use crate::model::judgement::{Judgement, Keep, Obstacle};
use crate::render::audience::{Audience, Feedback};
use crate::render::style;
use crate::workspace::Workspace;
use download::Download;
use save::{Destination, Saved};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    download: Download,
    /// Write the gradebook, the JSON, JUnit XML, a class report and feedback pages here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A TOML file with the problems, their weights, the due date and late penalties
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// A CSV file that names the students
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Your Canvas or Moodle export; a copy is filled in for upload
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the scores, when it has several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// How much the feedback pages tell [default: the assignment's `feedback`, or full]
    #[arg(long, value_name = "LEVEL", value_enum, ignore_case = true)]
    feedback: Option<Feedback>,
    /// A folder per student, with files to judge in place of their own
    #[arg(long, value_name = "DIR")]
    replace: Option<PathBuf>,
    /// What a replaced file costs on each problem that it answers, such as 10% or 2.5
    #[arg(long, value_name = "AMOUNT", requires = "replace")]
    deduct: Option<Deduction>,
    /// With --format gradescope: give the results so far after this long
    #[arg(long, value_name = "SECONDS", conflicts_with = "queue", value_parser = clap::value_parser!(u32).range(1..))]
    deadline: Option<u32>,
    /// Show the input, answers and prints of hidden tests: in the JSON, or in the text with --author
    #[arg(long, conflicts_with = "out")]
    reveal: bool,
    /// With --queue: give up after this long without a worker that can take the jobs
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "queue")]
    wait: u64,
    #[command(flatten)]
    queue: Box<queue::Arguments>,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let deadline = arguments.deadline.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
    let (workspace, is_gradescope) = (context.workspace()?, context.shared.format == Format::Gradescope);
    ensure!(
        !(arguments.reveal && is_gradescope),
        "students read Gradescope's results, so --reveal cannot go with them"
    );
    ensure!(deadline.is_none() || is_gradescope, "--deadline goes only with --format gradescope");
    let assignment = arguments.assignment.as_deref().map(|path| Assignment::read(path, workspace.catalog()));
    let mut assignment = assignment.transpose()?.unwrap_or_default();
    assignment.feedback = arguments.feedback.unwrap_or(assignment.feedback);
    let roster_file = arguments.roster.clone().or(assignment.roster.clone());
    let roster = roster_file.as_deref().map(|path| Roster::read(path, &assignment)).transpose()?;
    let gradebook =
        arguments.gradebook.as_deref().map(|path| Gradebook::read(path, arguments.column.as_deref(), &assignment));
    let gradebook = gradebook.transpose()?;
    let rosters: Vec<_> = roster.iter().chain(gradebook.iter().map(|gradebook| &gradebook.roster)).collect();
    assignment.warnings.extend(rosters.iter().filter_map(|roster| roster.warning()));
    let listed = match rosters[..] {
        [roster, export] => roster.joined(export),
        _ => rosters.first().map(|roster| roster.students.clone()).unwrap_or_default(),
    };

    let inputs = arguments.download.paths.iter().chain(&arguments.assignment).collect();
    let problem = arguments.download.problem.as_deref();
    let destination = Destination { out: arguments.out.as_deref(), gradebook: gradebook.as_ref(), inputs, problem };
    let lists: Vec<_> = [&roster_file, &arguments.gradebook, &assignment.marks_file].into_iter().flatten().collect();
    destination.check(&lists)?;
    let mut intake = read(context, arguments, &workspace, &assignment, &listed)?;
    ensure!(
        !is_gradescope || intake.senders.len() <= 1,
        "Gradescope's results are for one student; name that student's folder"
    );
    let selection = chosen_student(context).map(|name| Selection::of(name, &mut intake, &mut assignment, &listed));
    let selection = selection.transpose().map_err(anyhow::Error::msg)?.flatten();

    let whose = if arguments.queue.queue.is_some() { WhoseCode::Nobodys } else { WhoseCode::Others };
    let judges = Judges { context, arguments, grader: context.grader(whose, 1)?, deadline };
    let reader = if arguments.reveal { Audience::Staff } else { Audience::Owner };
    let students_read = arguments.out.is_some() || is_gradescope;
    let keep = if students_read { Audience::Student(assignment.feedback).needs() } else { reader.needs() };
    // A diagnosis is always looked for; a counterexample only when something will show it.
    let shows_counterexamples = students_read || context.is_json() || selection.is_some();
    let search = if shows_counterexamples { Search::BATCH } else { Search::DIAGNOSIS_ONLY };
    let pairings: Vec<_> = intake.files.iter().map(|file| &file.pairing).collect();
    let mut class =
        Class::new(&intake, judges.grade("Grading", &pairings, keep, search)?, reader, &assignment, &listed);
    if !is_gradescope {
        let try_fixes = |mended: &[&Pairing]| judges.grade("Trying fixes", mended, Keep::Essentials, Search::NONE);
        uncompiled::note_zeros(&mut class, &intake.files, try_fixes)?;
    }

    let saved = match &selection {
        Some(selection) => {
            selection.narrow(&mut class);
            if arguments.out.is_some() || gradebook.is_some() {
                class.warnings.push("nothing was written, since the results of one student would replace the class's. Leave out --author".into());
            }
            Saved::Written(Vec::new())
        }
        None => destination.save(context, &workspace, &mut class, &intake)?,
    };
    print(context, &class, &intake, selection.map(|_| reader), &saved)?;
    Ok(report_faults(context, &workspace, &class, &saved))
}

/// `GAUNTLET_AUTHOR` says who the user is, which is no reason to grade only them.
fn chosen_student(context: &Context) -> Option<&str> {
    let is_typed = std::env::args_os().any(|word| word.as_encoded_bytes().starts_with(b"--author"));
    if is_typed && context.shared.format != Format::Gradescope { context.shared.author.as_deref() } else { None }
}

/// The download, with any repairs in place.
fn read<'a>(
    context: &Context,
    arguments: &'a Arguments,
    workspace: &'a Workspace,
    assignment: &Assignment,
    roster: &[Listed],
) -> anyhow::Result<Intake<'a>> {
    for (flag, folder) in [("--out", &arguments.out), ("--replace", &arguments.replace)] {
        if let Some(folder) = folder
            && let Some(download) = arguments.download.holding(folder)
        {
            let (folder, download) = (folder.display(), download.display());
            anyhow::bail!(
                "{folder} lies inside {download}, where it would be taken for a student. Choose another folder for {flag}"
            );
        }
    }
    let mut set = Vec::new();
    for (slug, _) in assignment.problems.iter().flatten() {
        let entry = workspace.catalog().find(slug)?;
        // Answers to a problem that cannot be read may go unrecognised, and so count as not handed in.
        entry.problem().map_err(|fault| Fault::Problem(fault.to_string()))?;
        set.push(entry);
    }
    let mut request = arguments.download.request(context, workspace, assignment.problems.is_some().then_some(set))?;
    request.counts = assignment.counts.unwrap_or(request.counts);
    let mut intake = arguments.download.read(&request)?;
    if let Some(folder) = &arguments.replace {
        let deduction = arguments.deduct.unwrap_or(Deduction::Points(0.0));
        let repairs = Repairs { folder, intake: Intake::read(std::slice::from_ref(folder), &request)?, deduction };
        repairs.apply(&mut intake, assignment, roster)?;
    }
    Ok(intake)
}

/// This machine, or the queue's workers.
struct Judges<'a> {
    context: &'a Context,
    arguments: &'a Arguments,
    grader: Grader,
    deadline: Option<Instant>,
}

impl Judges<'_> {
    fn grade(
        &self,
        task: &'static str,
        pairings: &[&Pairing],
        keep: Keep,
        search: Search,
    ) -> anyhow::Result<Vec<Judgement>> {
        let options = Options { keep, ..Options::default() };
        if let Some(deadline) = self.deadline {
            return Ok(self.grader.grade_by(deadline, pairings, options, search));
        }
        let bar = self.context.console.progress(task, pairings.len());
        let warn = |message: &str| bar.suspend(|| self.context.console.warn(message));
        let queue = queue::open(&self.arguments.queue, self.arguments.wait, &warn)?;
        let venue = queue.as_deref().map_or(Venue::Here { threads: self.context.jobs() }, Venue::Queue);
        Ok(self.grader.grade_all(pairings, options, search, venue, &|| bar.inc(1))?)
    }
}

/// `in_full` is whom to show each file's Test Results, if anyone.
fn print(
    context: &Context,
    class: &Class,
    intake: &Intake,
    in_full: Option<Audience>,
    saved: &Saved,
) -> Result<(), OutputError> {
    let console = context.console;
    match context.shared.format {
        Format::Text => {
            let mut text = String::new();
            if let Some(reader) = in_full {
                let files = class.judgements.iter().zip(&intake.files);
                text.extend(
                    files.map(|(judgement, file)| feedback::text(console.style(), reader, judgement, file) + "\n"),
                );
            }
            text += &terminal::render(console.style(), class);
            if let Saved::Written(lines) = saved
                && !lines.is_empty()
            {
                text.push('\n');
                text.extend(lines.iter().map(|line| style::line(line) + "\n"));
            }
            console.print(&text)
        }
        Format::Json => console.json(class),
        Format::Csv => console.print(&spreadsheet::gradebook(class)),
        Format::Junit => console.print(&junit::document(class)?),
        Format::Gradescope => {
            gradescope::results(class, &intake.files).map_or(Ok(()), |results| console.json(&results))
        }
    }
}

/// Each fault is told once, however many files it touched.
pub fn report_faults(context: &Context, workspace: &Workspace, class: &Class, saved: &Saved) -> Exit {
    class.warnings.iter().for_each(|warning| context.console.warn(warning));
    let fault = |judgement: &Judgement| match &judgement.obstacle {
        Some(Obstacle::Fault(fault)) if judgement.score.is_none() => Some(fault.to_string()),
        _ => None,
    };
    let mut faults: BTreeSet<_> = class.judgements.iter().filter_map(fault).collect();
    let is_a_students_copy = class.report.results.iter().any(|result| result.examples_only || result.practice);
    if context.shared.format == Format::Gradescope && is_a_students_copy {
        faults
            .insert("a students' copy of the problems gives no scores. Use the workspace with the hidden tests".into());
    }
    let is_withheld = matches!(saved, Saved::Withheld);
    let exit = if faults.is_empty() && !is_withheld { Exit::Done } else { Exit::Broken };
    faults.extend(workspace.catalog().entries().iter().filter_map(|entry| Some(entry.outline().err()?.to_string())));
    faults.iter().for_each(|fault| context.console.error(fault));
    if is_withheld {
        context.console.error("nothing was written: this run lacks scores that the last one has, whose files are kept. Mend the cause and grade again, or choose another folder for --out");
    }
    exit
}
