//! `gauntlet list` and `gauntlet show`

use serde::Serialize;

use super::choice::Choice;
use super::{Context, Exit};
use crate::model::{names, score};
use crate::practice::curriculum::{Curriculum, Step, Topic};
use crate::practice::progress::{Help, Standing, State};
use crate::practice::{start, summary};
use crate::render::problem_page::{Page, Scoring};
use crate::render::style::{self, Style, Tone};
use crate::render::table::{Column, sections, table};
use crate::store::{Attempt, Opened};

#[derive(clap::Args)]
pub struct ListArguments {
    #[command(flatten)]
    choice: Choice,
    /// Only problems that you have not solved
    #[arg(long)]
    unsolved: bool,
}

#[derive(clap::Args)]
pub struct ShowArguments {
    /// The problem's name, or the start of it
    problem: String,
    /// Show the starter and the time limit for this language
    #[arg(long, short)]
    language: Option<String>,
}

pub fn list(context: &Context, arguments: &ListArguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let mut curriculum = context.curriculum(&workspace, &context.progress(&workspace)?);
    let (wanted, tags) = (arguments.choice.wanted(), Vec::from_iter(curriculum.tags()));
    let mut unknown = wanted.tags.iter().filter(|tag| !tags.contains(&tag.as_str()));
    let typo = unknown.find_map(|tag| names::nearest(tag, tags.iter().copied()));
    let typo = typo.map(|tag| format!(" Did you mean the tag `{}`?", style::line(tag))).unwrap_or_default();
    curriculum.narrow(&wanted)?;
    curriculum.steps.retain(|step| !(arguments.unsolved && step.standing.solved));
    let listed = &curriculum.steps;
    let earned = score::total(listed.iter().filter_map(|row| row.standing.best_score));
    let possible = score::total(listed.iter().map(|row| row.card.points.into()));
    let tracks: Vec<_> = curriculum.topics.iter().filter(|topic| topic.title.is_some()).collect();
    let data = serde_json::json!({ "problems": listed, "score": earned, "max_score": possible, "tracks": tracks });
    context.output(&data, |style| {
        if workspace.catalog().entries().is_empty() {
            let folder = style::line(&workspace.root().join("problems").to_string_lossy());
            return format!("There are no problems in {folder}. `gauntlet init` writes the bundled ones here.\n");
        }
        if listed.is_empty() {
            return format!("No problem matches.{typo}\n");
        }
        format!("{}\n{}\n", list_table(style, &curriculum), totals(listed, earned))
    })?;
    Ok(if curriculum.broken.is_empty() { Exit::Done } else { Exit::BadInput })
}

/// Points that this workspace cannot award are left out.
fn totals(listed: &[Step], earned: f64) -> String {
    let count = |state| listed.iter().filter(|row| row.standing.state == state).count();
    let possible = score::total(listed.iter().map(|row| row.card.points_here().into()));
    if possible == 0.0 {
        let passing = count(State::ExamplesPass);
        return format!("The examples pass for {passing} of {} · this workspace cannot score", listed.len());
    }
    let (solved, points) = (count(State::Solved), crate::render::score(Some(earned), possible));
    if listed.iter().any(|row| row.card.scoring == Scoring::Practice) {
        return format!("{solved} of {} solved · practice score {points}, which is not a grade", listed.len());
    }
    format!("{solved} of {} solved · {points} points", listed.len())
}

fn list_table(style: Style, curriculum: &Curriculum) -> String {
    // Where most titles only repeat the name, tags and minutes say more.
    let repeating =
        curriculum.steps.iter().filter(|step| names::fold(&step.card.title) == names::fold(&step.card.slug));
    let title_rank = if 2 * repeating.count() > curriculum.steps.len() { 6 } else { 3 };
    let columns = [
        Column::text("Problem"),
        Column::text("Title").expendable(title_rank),
        Column::text("Difficulty").expendable(2),
        Column::number("Points"),
        Column::number("Minutes").expendable(5),
        Column::text("State").expendable(1),
        Column::number("Best"),
        Column::text("Tags").expendable(4),
    ];
    let row = |Step { card, standing, .. }: &Step| {
        vec![
            style::line(&card.slug),
            style::line(&card.title),
            card.difficulty.clone().unwrap_or_default(),
            card.points.to_string(),
            card.minutes.map(|minutes| minutes.to_string()).unwrap_or_default(),
            standing.state.render(style),
            standing.best_score.map(score::format_points).unwrap_or_default(),
            style::cut(&style::line(&card.tags.join(", ")), (style.width / 4).max(24)),
        ]
    };
    if curriculum.topics.iter().all(|topic| topic.title.is_none()) {
        return table(style, &columns, &curriculum.steps.iter().map(row).collect::<Vec<_>>());
    }
    let section = |topic: &Topic| {
        let title = style.paint(Tone::Strong, &style::line(topic.title.as_deref().unwrap_or("Other problems")));
        let heading = format!("{title} · {} of {}", topic.done, topic.problems.len());
        (heading, curriculum.steps_of(topic).map(row).collect::<Vec<_>>())
    };
    sections(style, &columns, curriculum.topics.iter().map(section).filter(|(_, rows)| !rows.is_empty()).collect())
}

pub fn show(context: &Context, arguments: &ShowArguments) -> anyhow::Result<Exit> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        page: &'a Page<'a>,
        #[serde(flatten)]
        help: &'a Help<'a>,
        #[serde(flatten)]
        standing: Standing,
        recent_submissions: &'a [Attempt],
    }
    let workspace = context.workspace()?;
    let problem = workspace.catalog().find(&arguments.problem)?.outline()?;
    let language =
        start::language_for(&workspace, &context.student(&workspace)?.name, &problem, arguments.language.as_deref());
    let page = Page::of(&problem, context.own_grader()?.examples(&problem)?, language.map_err(anyhow::Error::msg)?);
    let progress = context.progress(&workspace)?;
    let help = progress.help(&problem).unwrap_or_else(|_| Help::new(&problem, Opened::default()));
    let recent = progress.recent(&problem.slug);
    context.output(
        &Shown {
            page: &page,
            help: &help,
            standing: progress.standing(&problem.slug, problem.points),
            recent_submissions: &recent,
        },
        |style| {
            let attempts = match recent.is_empty() {
                true => {
                    style.wrap("  ", &format!("None yet. Begin with `gauntlet start {}`.", style::line(&problem.slug)))
                }
                false => style::indent(&summary::attempts(style.narrower(2), &recent, false), "  "),
            };
            let mut recent_text = format!("{}\n{attempts}", style.paint(Tone::Strong, "Recent Submissions"));
            let count = progress.attempts(&problem.slug).count();
            if count > recent.len() {
                let command = format!("gauntlet history {} -n {count}", style::line(&problem.slug));
                recent_text += &style.wrap("  ", &style.paint(Tone::Faint, &format!("`{command}` lists them all.")));
            }
            [page.render(style), summary::help(style, &help, 0, &problem.slug), recent_text].join("\n")
        },
    )?;
    Ok(Exit::Done)
}
