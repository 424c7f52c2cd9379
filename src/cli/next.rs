//! `gauntlet next`

use serde_json::json;

use super::choice::Choice;
use super::{Context, Exit};
use crate::practice::clock;
use crate::practice::curriculum::{Curriculum, Step};
use crate::practice::next::{Adviser, Motive, Suggestion};
use crate::render::style::{self, Style, Tone};
use crate::store::{self, Store};

pub fn run(context: &Context, choice: &Choice) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let progress = context.progress(&workspace)?;
    let mut curriculum = context.curriculum(&workspace, &progress);
    curriculum.narrow(&choice.wanted())?;
    let author = context.student(&workspace)?.name;
    // A history that cannot be read has been reported.
    let store = Store::existing(workspace.root()).unwrap_or_default();
    let sheet = store.and_then(|store| clock::latest(&store, &author).unwrap_or_default());
    let efforts = progress.efforts();
    let adviser = Adviser { curriculum: &curriculum, efforts: &efforts, clock: sheet.as_ref(), now: store::now() };
    let suggestions = adviser.suggestions();
    context.output(&json!({ "suggestions": suggestions }), |style| {
        let Some((best, others)) = suggestions.split_first() else {
            return style.wrap("", nothing(&curriculum));
        };
        let step = curriculum.step(&best.problem);
        let mut text = step.map(|step| in_full(style, &context.program(), best, step)).unwrap_or_default();
        if !others.is_empty() {
            text += &format!("\n{}\n", style.paint(Tone::Strong, "Or"));
        }
        let width = others.iter().map(|other| other.problem.len()).max().unwrap_or(0);
        for Suggestion { problem, reason, .. } in others {
            text += &style.wrap(&format!("  {:width$}  ", style::line(problem)), &style::line(reason));
        }
        text
    })?;
    Ok(Exit::Done)
}

fn nothing(curriculum: &Curriculum) -> &'static str {
    match curriculum.steps.is_empty() {
        true => "No problem matches. `gauntlet list` shows what there is.",
        false => "You have solved them all, and none is due again. `gauntlet init` adds any new bundled problems.",
    }
}

fn in_full(style: Style, program: &str, suggestion: &Suggestion, Step { card, .. }: &Step) -> String {
    let slug = style::shell_word(&style::line(&card.slug));
    let command = match suggestion.motive {
        Motive::InTheTest | Motive::Unfinished => format!("test {slug} --watch"),
        Motive::RecurringMistake | Motive::NextStep => format!("start {slug}"),
        Motive::DueAgain if card.minutes.is_some() => format!("start {slug} --timed"),
        Motive::DueAgain => format!("start {slug} --timed --minutes 30"),
    };
    let facts: Vec<_> = card.difficulty.clone().into_iter().chain([card.worth()]).collect();
    let title = style.paint(Tone::Strong, &style::line(&card.title));
    style.wrap("", &format!("{title} · {}", style::line(&facts.join(" · "))))
        + &style.wrap("", &style::line(&suggestion.reason))
        + &format!("  {program} show {slug}\n  {program} {command}\n")
}
