//! `gauntlet test`

use super::select::Selection;
use super::{Context, Exit};
use crate::judge::{Event, Options};
use crate::model::report::Report;
use crate::model::verdict::Verdict;
use crate::render::results::View;
use crate::sandbox::Cancel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders or problems [default: all of your files]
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
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let Selection { assignments, unmatched } =
        Selection::new(context, &workspace, &arguments.targets, arguments.problem.as_deref())?;
    let judge = context.own_judge()?;
    let options = Options { reveal: arguments.reveal, examples_only: false };
    let mut results = Vec::new();
    for (_, assignment) in &assignments {
        let bar = context.console.progress("Building", 1);
        let judged = assignment.judge(&judge, options, &Cancel::default(), &mut |event| match event {
            Event::Building => {}
            Event::Running { total } => {
                bar.set_message("Testing");
                bar.set_length(total as u64);
            }
            Event::Tested { .. } => bar.inc(1),
        });
        drop(bar);
        let Some(result) = judged else { break };
        if !context.is_json() {
            let problem = assignment.entry.problem().ok();
            let source = &assignment.submission.source;
            let view = View {
                style: context.console.style(),
                result: &result,
                problem: problem.as_deref(),
                source,
                verbose: arguments.verbose,
            };
            context.console.print(&format!("{}{}", if results.is_empty() { "" } else { "\n" }, view.render()))?;
        }
        results.push(result);
    }
    let report = Report::new(results, unmatched);
    if context.is_json() {
        context.console.json(&report)?;
    }
    for file in &report.unmatched {
        context.console.error(&format!("cannot judge {}: {}", file.path, file.reason));
    }
    let exits = report.results.iter().map(|result| match result.verdict {
        Verdict::Accepted => Exit::Done,
        Verdict::JudgeError => Exit::Broken,
        _ => Exit::Failed,
    });
    Ok(exits.chain(report.unmatched.first().map(|_| Exit::BadInput)).max().unwrap_or(Exit::Done))
}
