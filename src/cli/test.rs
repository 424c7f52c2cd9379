//! `gauntlet test`

use std::io::{IsTerminal, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Context as _;
use serde::Serialize;

use super::select::Selection;
use super::{Context, Exit, watch};
use crate::class::student::Work;
use crate::grading::{Event, Grader, Options, Search, finds_only_crashes, no_counterexamples};
use crate::model::judgement::Advice;
use crate::model::names;
use crate::model::report::{Report, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::practice::assessment::{self, Lesson};
use crate::practice::cases::{CaseFile, OwnCase};
use crate::practice::clock::Sheet;
use crate::practice::growth::{self, Growth};
use crate::practice::own_work::{self, OwnWork};
use crate::practice::{self, Attempted, growth_chart, summary};
use crate::problem::Problem;
use crate::render::audience::Audience;
use crate::render::results::View;
use crate::render::{advice, reason, style};
use crate::sandbox::Cancel;
use crate::workspace::{Pairing, Workspace};

const MAX_INPUT_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders or problems [default: the Cargo project that you are in, or all of your files]
    #[arg(value_name = "FILE or PROBLEM")]
    targets: Vec<String>,
    /// The problem that the files answer, when their contents and names do not say
    #[arg(long)]
    problem: Option<String>,
    /// List every test
    #[arg(long, short)]
    verbose: bool,
    /// Show the input, answers and prints of hidden tests
    #[arg(long)]
    reveal: bool,
    /// Run only the examples, or a Cargo project's open tests
    #[arg(long)]
    examples: bool,
    /// Run on your own input, such as 'xs = [1,2], k = 3', beside the reference or a following 'Output: 7'; `-` reads it from stdin
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["examples", "stress", "growth"])]
    input: Option<String>,
    /// Keep that input, or the failing input that is found, as a case that runs with every test
    #[arg(long, conflicts_with = "watch")]
    keep: bool,
    /// Search for a failing input even when every test passes
    #[arg(long)]
    stress: bool,
    /// Plot how time and memory grow, beside the reference's
    #[arg(long)]
    growth: bool,
    /// Run again on every save
    #[arg(long, short)]
    watch: bool,
}

/// The JSON of `test`: the report, and what the practice flags add to it.
#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<Sheet>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_practise: Option<Vec<Lesson>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    growth: Vec<FileGrowth>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    own_work: Vec<OwnWork>,
    /// What `--stress` found on an input that is too large to show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    large_failures: Vec<LargeFailure>,
}

#[derive(Serialize)]
struct LargeFailure {
    path: String,
    size: usize,
    verdict: Verdict,
    message: String,
}

#[derive(Serialize)]
struct FileGrowth {
    path: String,
    #[serde(flatten)]
    growth: Growth,
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    // Inside a Cargo project, that project is meant, as it is by `cargo test`.
    let here = workspace.project_around(Path::new(".")).map(|folder| folder.to_string_lossy().into_owned());
    let targets = if arguments.targets.is_empty() { here.as_slice() } else { &arguments.targets };
    let mut selection = Selection::new(context, &workspace, targets, arguments.problem.as_deref())?;
    if selection.is_samples {
        context.console.warn("these are the samples, since you have no solution yet. Begin one with `gauntlet start`");
    }
    // An input fits one problem: the one being worked on.
    if arguments.input.is_some() && arguments.targets.is_empty() {
        let slug = selection.latest().map(|(_, pairing)| pairing.entry.slug());
        selection.pairings.retain(|(_, pairing)| Some(pairing.entry.slug()) == slug);
    }
    let input = arguments.input.as_deref().map(read_input).transpose()?;
    let tester = Tester { context, arguments, input, keepable: Mutex::default() };
    if arguments.watch && !selection.pairings.is_empty() {
        let test =
            &|workspace: &Workspace, selection: Selection, cancel: &Cancel| tester.test(workspace, selection, cancel);
        let problem = arguments.problem.as_deref();
        return watch::run(&watch::Watched { context, targets, problem, test, keep: &|| tester.keep() }, &selection);
    }
    let Report { results, unmatched, .. } = tester.test(&workspace, selection, &Cancel::default())?;
    let exits = results.iter().map(|result| match result.verdict {
        Verdict::Accepted => Exit::Done,
        Verdict::JudgeError => Exit::Broken,
        _ => Exit::Failed,
    });
    Ok(exits.chain(unmatched.first().map(|_| Exit::BadInput)).max().unwrap_or(Exit::Done))
}

fn read_input(argument: &str) -> anyhow::Result<String> {
    if argument != "-" {
        return Ok(argument.into());
    }
    if std::io::stdin().is_terminal() {
        eprintln!("Paste the input, then press Ctrl-D on a line of its own.");
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).context("cannot read the input from stdin")?;
    anyhow::ensure!(
        bytes.len() as u64 <= MAX_INPUT_BYTES,
        "the input is larger than the limit of {} MiB",
        MAX_INPUT_BYTES >> 20
    );
    crate::disk::text::decode(&bytes, crate::disk::text::Legacy::Refuse)
        .map_err(|error| anyhow::anyhow!("cannot use the input: {error}"))
}

struct Tester<'a> {
    context: &'a Context,
    arguments: &'a Arguments,
    input: Option<String>,
    /// The input of the last run that is worth keeping, and where it would go.
    keepable: Mutex<Option<(CaseFile, OwnCase)>>,
}

impl Tester<'_> {
    fn test(&self, workspace: &Workspace, selection: Selection, cancel: &Cancel) -> anyhow::Result<Report> {
        let (context, grader) = (self.context, self.context.own_grader()?);
        let report = Report::new(Vec::new(), selection.unmatched);
        let mut output = Output {
            report,
            clock: None,
            to_practise: None,
            growth: Vec::new(),
            own_work: Vec::new(),
            large_failures: Vec::new(),
        };
        for (index, (file, pairing)) in selection.pairings.iter().enumerate() {
            self.say(|_| if index > 0 { "\n".into() } else { String::new() })?;
            self.offer(None);
            let result = match &self.input {
                Some(input) => self.own_input(&grader, workspace, (file, pairing), input, cancel)?,
                None => self.whole(&grader, workspace, (file, pairing), cancel, &mut output)?,
            };
            match result {
                Some(result) if !cancel.is_cancelled() => output.report.results.push(result),
                _ => return Ok(output.report),
            }
            if self.arguments.keep {
                self.keep()?;
            }
        }
        if context.is_json() {
            context.console.json(&output)?;
        }
        for file in &output.report.unmatched {
            context.console.error(&style::line(&format!("cannot judge {}: {}", file.path, file.reason)));
        }
        Ok(output.report)
    }

    fn offer(&self, keepable: Option<(CaseFile, OwnCase)>) {
        *self.keepable.lock().unwrap_or_else(PoisonError::into_inner) = keepable;
    }

    fn keep(&self) -> anyhow::Result<()> {
        let Some((file, case)) = &*self.keepable.lock().unwrap_or_else(PoisonError::into_inner) else {
            self.context.console.warn("no failing input was found, so there is none to keep");
            return Ok(());
        };
        let kept = format!("Kept as case {} in {}", file.keep(case)?, file.shown.display());
        self.say(|style| format!("\n{}", style.wrap("", &style::line(&kept))))
    }

    /// Text is printed as it comes, so that the verdict does not wait for the advice.
    fn say(&self, text: impl FnOnce(style::Style) -> String) -> anyhow::Result<()> {
        let console = self.context.console;
        if !self.context.is_json() {
            console.print(&text(console.style()))?;
        }
        Ok(())
    }

    fn whole(
        &self,
        grader: &Grader,
        workspace: &Workspace,
        (file, pairing): (&Path, &Pairing),
        cancel: &Cancel,
        output: &mut Output,
    ) -> anyhow::Result<Option<SubmissionResult>> {
        let (console, arguments) = (self.context.console, self.arguments);
        let audience = if arguments.reveal { Audience::Staff } else { Audience::Owner };
        let options = Options { keep: audience.needs(), examples_only: arguments.examples };
        let search = if arguments.stress { Search::STRESS } else { Search::QUICK };
        let job = pairing.job(options).ok();
        let (problem, files) = (job.as_ref().map(|job| &*job.problem), &pairing.submission.files);
        let (mut bar, mut said) = (console.progress("Building", 1), Ok(()));
        let request = practice::Request { pairing, options, search, began: crate::store::now() };
        let attempted = practice::attempt(grader, workspace.root(), request, cancel, &mut |event| match event {
            Event::Building => bar.reset(),
            Event::Running { total } => {
                bar.set_message("Testing");
                bar.set_length(total as u64);
            }
            Event::Tested(_) => bar.inc(1),
            Event::Judged(judgement) => {
                bar.finish_and_clear();
                let result = &audience.view(judgement);
                let source = files.marked_in(result);
                said = self.say(|style| {
                    View { style, result, problem, source, audience, verbose: arguments.verbose }.render()
                });
                if arguments.stress || result.verdict != Verdict::Accepted {
                    bar = console.waiting("Looking for the cause".into());
                }
            }
        });
        drop(bar);
        said?;
        let Some(Attempted { judgement, clock }) = attempted else { return Ok(None) };
        let result = audience.view(&judgement);
        if let (Some(job), None) = (&job, &judgement.obstacle) {
            self.advise(&job.problem, file, &result)?;
            if result.score > Some(0.0) && Work::of(pairing, workspace.languages()) == Work::Starter {
                console.warn("this is the starter, unchanged, so `grade` gives it no points");
            }
            if arguments.stress && result.counterexample.is_none() && !cancel.is_cancelled() {
                self.report_stress(&job.problem, &judgement.advice, &result.path, output)?;
            }
            let cases = CaseFile::beside(file, &job.problem.slug, workspace.root());
            match own_work::run(grader, job, &cases, cancel) {
                Ok(work) if work.is_empty() => {}
                Ok(work) => {
                    self.say(|style| work.render(style, &job.problem, arguments.verbose))?;
                    output.own_work.push(work);
                }
                Err(_) if cancel.is_cancelled() => return Ok(None),
                Err(fault) => console.warn(&format!("your own cases and tests did not run: {fault}")),
            }
            self.offer(result.counterexample.as_ref().map(|found| (cases, OwnCase::of(found, &job.problem))));
            if arguments.growth {
                let waiting = console.waiting("Measuring growth".into());
                let growth = growth::measure(grader, job, cancel)?;
                drop(waiting);
                self.say(|style| format!("\n{}", growth_chart::chart(style, &growth)))?;
                output.growth.push(FileGrowth { path: result.path.clone(), growth });
            } else if result.verdict == Verdict::TimeLimit && growth::unmeasurable(&job.problem).is_none() {
                self.say(|style| style.wrap("", "\nAdd --growth to see how its time grows."))?;
            }
        }
        match clock {
            Ok(Some(sheet)) => {
                self.say(|style| format!("\n{}", summary::clock(style, &sheet, false)))?;
                if !sheet.running {
                    output.to_practise = assessment::lessons(workspace, &self.context.progress(workspace)?, &sheet);
                }
                if let Some(lessons) = &output.to_practise {
                    self.say(|style| summary::lessons(style, lessons, &self.context.program()))?;
                }
                output.clock = Some(sheet);
            }
            Ok(None) => {}
            Err(error) => console.warn(&format!("this attempt was not recorded, because {error}")),
        }
        Ok(Some(result))
    }

    /// For a stress test that has no small failing input to show.
    fn report_stress(&self, problem: &Problem, advice: &Advice, path: &str, output: &mut Output) -> anyhow::Result<()> {
        let text = if let Some((size, test)) = &advice.large_failure {
            let message = test.cause.as_ref().map(|cause| reason::describe(cause, path)).unwrap_or_default();
            let (verdict, values) = (test.verdict.label().to_lowercase(), names::grouped(*size as i128));
            let text =
                format!("Stress test: {verdict} on a random input of {values} values, too large to show: {message}.");
            output.large_failures.push(LargeFailure { path: path.into(), size: *size, verdict: test.verdict, message });
            text
        } else if finds_only_crashes(problem) {
            let tried = names::count(advice.tried, "random input");
            format!("Stress test: no panic or time-out in {tried}. With no reference, no answer was checked.")
        } else if let Some(reason) = no_counterexamples(problem) {
            format!("No stress test was run, because {reason}.")
        } else {
            format!("Stress test: no failure in {}.", names::count(advice.tried, "small random input"))
        };
        self.say(|style| format!("\n{}", style.wrap("", &style::line(&text))))
    }

    fn advise(&self, problem: &Problem, file: &Path, result: &SubmissionResult) -> anyhow::Result<()> {
        let mut rerun = format!("{} test {}", self.context.program(), self.context.path_word(file));
        if self.arguments.problem.is_some() {
            rerun += &format!(" --problem {}", style::shell_word(&problem.slug));
        }
        self.say(|style| advice::render(style, result, problem, &rerun, self.arguments.verbose))
    }

    fn own_input(
        &self,
        grader: &Grader,
        workspace: &Workspace,
        (file, pairing): (&Path, &Pairing),
        text: &str,
        cancel: &Cancel,
    ) -> anyhow::Result<Option<SubmissionResult>> {
        let job = pairing.job(Options::default())?;
        let case = OwnCase { input: text.into(), expected: None }.without_labels(&job.problem);
        let tried = grader.try_input(&job, &case.input, case.expected.as_deref(), cancel)?;
        let result = Audience::Owner.view_own_input(&tried.map_err(anyhow::Error::msg)?);
        self.offer(Some((CaseFile::beside(file, &job.problem.slug, workspace.root()), case)));
        self.say(|style| advice::own_input(style, &result, &job.problem))?;
        Ok(Some(result))
    }
}
