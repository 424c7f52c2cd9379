//! A page for one student: their own Test Results, and nothing of anyone else's.

use maud::{Markup, html};

use super::{page, summary};
use crate::class::graded::Class;
use crate::class::intake::{Intake, SentFile};
use crate::class::marks::{Effect, Mark};
use crate::class::person::UniqueNames;
use crate::class::student::{Deduction, ProblemScore, Status, Student, Work};
use crate::model::interface::Source;
use crate::model::judgement::{Fault, Judgement, Keep, Obstacle};
use crate::model::score::format_points;
use crate::model::verdict::Verdict;
use crate::render::audience::Audience;
use crate::render::failure::Detail;
use crate::render::results::View;
use crate::render::style::Style;
use crate::render::{self, advice};

/// A name for each student's page that is safe on any file system. A student who sent nothing has none.
pub fn file_names(students: &[Student]) -> Vec<Option<String>> {
    let mut taken = UniqueNames::default();
    let mut name = |student: &Student| {
        let words = student.author.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let stem: String = if words.is_empty() { "student".into() } else { words.join("-").chars().take(50).collect() };
        taken.take(&stem, |number| format!("{stem}-{number}")) + ".html"
    };
    let has_page = |student: &Student| student.status != Status::Missing || !student.marks.is_empty();
    students.iter().map(|student| has_page(student).then(|| name(student))).collect()
}

/// For text that goes into a file.
pub fn plain() -> Style {
    Style::new(false, 100)
}

/// Test Results as the terminal gives them.
pub fn text(style: Style, audience: Audience, judgement: &Judgement, file: &SentFile) -> String {
    let result = &audience.view(judgement);
    let problem = match (&judgement.obstacle, file.pairing.entry.problem()) {
        _ if file.work == Work::Starter => return format!("{} is the starter, unchanged, and earns 0.\n", result.path),
        (Some(Obstacle::Fault(Fault::Cancelled)), _) => {
            return "Judging this file used up its share of the autograder's time, so it earns 0. Does it loop for ever?\n".into();
        }
        (Some(Obstacle::Fault(_)), _) | (_, Err(_)) => {
            return "The grader could not judge this file. That is not your fault, and it has no score yet.\n".into();
        }
        (_, Ok(problem)) => problem,
    };
    let (source, verbose) = (file.pairing.submission.files.marked_in(result), audience.needs() == Keep::Everything);
    let view = View { style, result, problem: Some(&problem), source, audience, verbose };
    view.render() + &advice::render(style, result, &problem, &format!("gauntlet test {}", result.problem), verbose)
}

pub fn page(class: &Class, student: &Student, intake: &Intake) -> String {
    let body = html! {
        p.quiet {
            (class.title.as_deref().unwrap_or("Test Results"))
            @if let Some(group) = &student.group { " · " (group) }
        }
        section { (scores(student)) }
        @if !student.marks.is_empty() { section { h2 { "From the staff" } @for mark in &student.marks { (self::mark(mark)) } } }
        @if !student.unmatched.is_empty() {
            section {
                h2 { "Not graded" }
                @for file in summary::files(&student.unmatched) { p.path { (file.path) ": " (page::prose(&file.reason)) } }
            }
        }
        @for problem in &student.problems {
            @for index in student.results.iter().filter(|index| class.judgements[**index].problem == problem.problem) {
                (answer(class, problem, *index, &intake.files[*index]))
            }
        }
    };
    page::document(&student.name, body, &intake.outside)
}

fn scores(student: &Student) -> Markup {
    let line = |label: &str, points: String| html! { tr { td colspan="2" { (label) } td.number { (points) } } };
    html! {
        table {
            tr { th { "Problem" } th { "Verdict" } th.number { "Points" } }
            @for problem in &student.problems {
                tr {
                    td { (problem.problem) }
                    td {
                        @match problem.verdict {
                            Some(_) if problem.work == Work::Starter => "The starter, unchanged",
                            Some(verdict) => (page::verdict(verdict)),
                            None => "Nothing was found for it",
                        }
                    }
                    td.number { (render::score(problem.score, problem.max_score)) }
                }
            }
            @if student.deduction > 0.0 { (line("Repaired file", format!("−{}", format_points(student.deduction)))) }
            @if student.late { (line("Late", format!("−{}", format_points(student.penalty)))) }
            @for effect in student.marks.iter().filter(|mark| mark.problem.is_none()).filter_map(|mark| mark.effect) {
                (line("From the staff", describe(effect)))
            }
            tr { td colspan="2" { strong { "Total" } } td.number { strong { (render::score(student.score, student.max_score)) } } }
        }
    }
}

fn describe(effect: Effect) -> String {
    match effect {
        Effect::Add(points) => format!("{}{}", if points < 0.0 { "−" } else { "+" }, format_points(points.abs())),
        Effect::Set(score) => format!("set to {}", format_points(score)),
    }
}

fn mark(mark: &Mark) -> Markup {
    html! {
        p.comment {
            strong { (mark.problem.as_deref().unwrap_or("Overall")) @if let Some(effect) = mark.effect { " " (describe(effect)) } }
            @if let Some(comment) = &mark.comment { ": " (page::prose(&comment.replace('\r', ""))) }
        }
    }
}

fn answer(class: &Class, problem: &ProblemScore, index: usize, file: &SentFile) -> Markup {
    let (judgement, sources) = (&class.judgements[index], &file.pairing.submission.files);
    let marks = &class.report.results[index].marks;
    let listing = |source: &Source| {
        page::code(&source.text, |line| marks.iter().any(|mark| mark.line == line && mark.path == source.path))
    };
    html! {
        section {
            h2 { (problem.problem) }
            @if let Work::Repair(deduction) = file.work {
                p.warning {
                    "The staff judged this file in place of what you handed in"
                    @match deduction {
                        Deduction::Percent(percent) if percent > 0.0 => { ", for a deduction of " (format_points(percent)) "%." }
                        Deduction::Points(points) if points > 0.0 => { ", for a deduction of " (format_points(points)) " points." }
                        _ => ", with no deduction.",
                    }
                }
            }
            @if problem.result != Some(index) {
                p.quiet { "Another of your files counts for this problem." }
            } @else if problem.max_score != f64::from(judgement.max_score) && file.work != Work::Starter {
                p.quiet { "The " (judgement.max_score) " points below are scaled to " (format_points(problem.max_score)) " in this assignment." }
            }
            pre { (text(plain(), class.student_view, judgement, file)) }
            (passed_tests(class.student_view, judgement, file))
            details { summary { @if sources.others.is_empty() { "Your code" } @else { (sources.main.path) } } (listing(&sources.main)) }
            @for helper in &sources.others { details { summary { (helper.path) } (listing(helper)) } }
        }
    }
}

/// The inputs and answers of the tests that passed, for a reader who may see every test.
fn passed_tests(audience: Audience, judgement: &Judgement, file: &SentFile) -> Markup {
    let (Keep::Everything, Ok(problem)) = (audience.needs(), file.pairing.entry.problem()) else { return html! {} };
    let passed = judgement.tests.iter().filter(|test| test.verdict == Verdict::Accepted);
    let tests: Vec<_> = passed.map(|test| audience.test(test, &judgement.path)).collect();
    html! {
        @if !tests.is_empty() {
            details {
                summary { "The tests that passed" }
                @for test in &tests { pre { (test.name) "\n" (Detail::from(test).render(plain(), &problem, false)) } }
            }
        }
    }
}
