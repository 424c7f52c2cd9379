//! The result of `harden` as text.

use super::Hardening;
use super::class::{Dispute, Loss};
use super::suspects::{Fate, Origin, Suspect};
use crate::authoring::notes;
use crate::model::names;
use crate::model::score::format_points;
use crate::render::style::{self, Style, Tone};
use crate::render::table::{Column, table};

const NOUNS: [(Origin, &str); 4] = [
    (Origin::Mutant, "mutant"),
    (Origin::Mistake, "mistake"),
    (Origin::Submission, "submission"),
    (Origin::Shape, "single-shape bug"),
];

pub fn hardening(style: Style, hardening: &Hardening) -> String {
    let section = |heading: &str, body: String| match body.is_empty() {
        true => body,
        false => format!("\n{}{body}", style.wrap("", &style.paint(Tone::Strong, heading))),
    };
    let listed = |is_listed: fn(&&Suspect) -> bool| -> String {
        hardening.suspects.iter().filter(is_listed).map(|suspect| suspect_lines(style, suspect)).collect()
    };
    let too_generous = hardening.lazy_answers.iter().filter(|lazy| lazy.earns_too_much);
    let lazy: String = too_generous
        .map(|lazy| style.wrap("  ", &format!("{} earns {}", lazy.strategy.name(), lazy.percent())))
        .collect();
    let additions = style::block(&hardening.additions);
    [
        format!("{}\n", style.paint(Tone::Strong, &style::line(&hardening.problem))),
        NOUNS.into_iter().filter_map(|(origin, noun)| tally(style, hardening, origin, noun)).collect(),
        section("Wrong, but passing today's tests", listed(|suspect| suspect.fate == Fate::Exposed)),
        section("Passing every test", listed(|suspect| suspect.fate == Fate::Uncaught)),
        section("Lazy, but scoring on today's tests", lazy),
        section(
            "Possibly equivalent: no input was found that they fail",
            listed(|suspect| suspect.fate == Fate::PossiblyEquivalent && suspect.origin == Origin::Mutant),
        ),
        section("New tests", if additions.is_empty() { additions } else { additions + "\n" }),
        section("Who would lose points", losses(style, &hardening.losses)),
        section(
            "The reference may be what is wrong",
            hardening.dispute.iter().map(|found| dispute(style, found)).collect(),
        ),
        section("Still weak", notes::warnings(style, &hardening.warnings)),
        format!("\n{}", style.wrap("", &conclusion(hardening))),
    ]
    .concat()
}

fn tally(style: Style, hardening: &Hardening, origin: Origin, noun: &str) -> Option<String> {
    let suspects = || hardening.suspects.iter().filter(|suspect| suspect.origin == origin);
    let count = |fate| suspects().filter(|suspect| suspect.fate == fate).count();
    let (total, caught, exposed) = (suspects().count(), count(Fate::Caught), count(Fate::Exposed));
    let share = (100 * caught).checked_div(total)?;
    let mut line = format!("The tests catch {caught} of {} ({share}%)", names::count(total, noun));
    if exposed > 0 {
        line += &format!("; with the new tests, {} ({}%)", caught + exposed, 100 * (caught + exposed) / total);
    }
    Some(style.wrap("  ", &line))
}

fn suspect_lines(style: Style, suspect: &Suspect) -> String {
    let code = suspect.code.as_ref().map(|code| style::cut(&style::line(code), style.narrower(6).width));
    style.wrap("  ", &style::line(&suspect.name))
        + &code.map(|code| format!("      {}\n", style.paint(Tone::Faint, &code))).unwrap_or_default()
}

fn losses(style: Style, losses: &[Loss]) -> String {
    let row = |loss: &Loss| {
        vec![style::line(&loss.author), style::line(&loss.path), format_points(loss.before), format_points(loss.after)]
    };
    let columns =
        [Column::text("Author"), Column::text("File").expendable(1), Column::number("Now"), Column::number("Then")];
    let rows: Vec<_> = losses.iter().map(row).collect();
    if rows.is_empty() { String::new() } else { style::indent(&table(style.narrower(2), &columns, &rows), "  ") }
}

fn dispute(style: Style, dispute: &Dispute) -> String {
    let Dispute { input, reference_answer, their_answer, agreeing, accepted } = dispute;
    let text = format!(
        "On {input}, {agreeing} of the {accepted} accepted submissions answer {their_answer}, and the reference answers {reference_answer}."
    );
    style.wrap("  ", &style::line(&text))
}

fn conclusion(hardening: &Hardening) -> String {
    let file = format!("problems/{}/problem.toml", style::line(&hardening.problem));
    if hardening.dispute.is_some() {
        "Nothing was written. Work that input out by hand; then correct the reference, or copy in the tests above."
            .into()
    } else if hardening.written {
        format!("Added to {file}.")
    } else if !hardening.additions.is_empty() {
        format!("Run again with --write to add these to {file}.")
    } else if hardening.suspects.iter().any(|suspect| suspect.fate == Fate::Uncaught) {
        let folder = format!("problems/{}/hidden/tests/", style::line(&hardening.problem));
        format!("For each of these that is wrong, write a #[test] in {folder}. Some slips change nothing.")
    } else if hardening.warnings.is_empty() {
        "No missing test was found.".into()
    } else {
        "No test was found that would mend this.".into()
    }
}
