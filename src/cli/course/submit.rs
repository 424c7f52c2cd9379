//! `gauntlet login` and `gauntlet submit`

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::outbox::Outbox;
use crate::cli::{Context, Exit};
use crate::course::client::{ClientError, Judged, Login, Look, Receipt};
use crate::grading::Fault;
use crate::model::report::{Report, Unmatched};
use crate::model::verdict::Verdict;
use crate::render::style::{self, Tone};

#[derive(clap::Args)]
pub struct Arguments {
    /// A solution, a Cargo project, or a folder of them. A solution's own modules go with it
    #[arg(value_name = "FILE or FOLDER", default_value = ".")]
    path: PathBuf,
    /// The problem that it answers, when its contents and name do not say
    #[arg(long)]
    problem: Option<String>,
}

/// The JSON of `test`, with the receipts.
#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    report: Report,
    receipts: Vec<Receipt>,
}

fn for_exit(error: ClientError) -> anyhow::Error {
    match error {
        ClientError::NoAnswer { .. } | ClientError::Unsaved(..) => Fault::Machine(error.to_string()).into(),
        _ => error.into(),
    }
}

pub fn login(context: &Context, link: &str) -> anyhow::Result<Exit> {
    let (login, welcome) = Login::with_link(link).map_err(for_exit)?;
    context.output(&json!({ "url": login.url, "course": welcome.course, "name": welcome.name }), |_| {
        style::line(&format!(
            "Signed in to {} as {}. Send work with `gauntlet submit FILE`.",
            welcome.course, welcome.name
        )) + "\n"
    })?;
    Ok(Exit::Done)
}

pub fn run(context: &Context, arguments: &Arguments) -> anyhow::Result<Exit> {
    let (login, console) = (Login::load()?, context.console);
    let mut output = Output { report: Report::new(Vec::new(), Vec::new()), receipts: Vec::new() };
    let say = |text: &str| if context.is_json() { Ok(()) } else { console.print(text) };
    let outbox = Outbox::of(&arguments.path, arguments.problem.as_ref(), &login);
    let Outbox { parcels, mut refused, .. } =
        outbox.map_err(|error| error.downcast().map_or_else(|other| other, for_exit))?;
    // Everything is sent before anything is waited for, since a deadline may be near.
    for (file, parcel) in parcels {
        match login.submit(&parcel) {
            Ok(receipt) => {
                let Receipt { id, problem, received, url, .. } = &receipt;
                let left = receipt.attempts_left.map(|left| format!(" Attempts left: {left}.")).unwrap_or_default();
                say(&(style::block(&format!(
                    "Submission {id}, for {problem}, was received at {received}.{left}\n{url}"
                )) + "\n"))?;
                output.receipts.push(receipt);
            }
            Err(ClientError::Refused(reason)) => refused.push((file, reason)),
            Err(error) => return Err(for_exit(error)),
        }
    }
    for (file, reason) in refused {
        let path = context.path_word(&file);
        console.error(&style::line(&format!("cannot submit {path}: {reason}")));
        output.report.unmatched.push(Unmatched { path, reason });
    }
    let style = console.style();
    let look = Look { color: style.paint(Tone::Bad, "x") != "x", width: Some(style.width) };
    for receipt in &output.receipts {
        let waiting = console.waiting("Waiting for the judge. It is judged even if you stop waiting".into());
        let Judged { result, text } = verdict(&login, receipt, &look)?;
        drop(waiting);
        say(&format!("\n{text}"))?;
        output.report.results.push(result);
    }
    if context.is_json() {
        console.json(&output)?;
    }
    let exits = output.report.results.iter().map(|result| match result.verdict {
        Verdict::Accepted => Exit::Done,
        Verdict::JudgeError => Exit::Broken,
        _ => Exit::Failed,
    });
    Ok(exits.chain(output.report.unmatched.first().map(|_| Exit::BadInput)).max().unwrap_or(Exit::Done))
}

fn verdict(login: &Login, receipt: &Receipt, look: &Look) -> Result<Judged, Fault> {
    let lost = |error| {
        Fault::Machine(format!("the submission is safe, and its results will be at {}. But {error}", receipt.url))
    };
    loop {
        if let Some(judged) = login.verdict(receipt.id, look).map_err(lost)? {
            return Ok(judged);
        }
    }
}
