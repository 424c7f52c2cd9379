//! A student's pages: the list of assignments, and one assignment with its receipts and its grade.

use axum::extract::Path;
use axum::response::Redirect;
use maud::{Markup, html};

use super::layout::{self, Page};
use super::scoreboard;
use super::visit::Visit;
use crate::class::student::{Status, Student};
use crate::course::access::{Access, Stage};
use crate::course::db::staff::describe;
use crate::course::db::submissions::Received;
use crate::course::grades::Grades;
use crate::course::settings::Coursework;
use crate::course::site::forbidden;
use crate::model::score::format_points;
use crate::practice::progress::State;
use crate::render;
use crate::render::audience::Feedback;
use crate::web::reply::Failure;

pub async fn home(visit: Visit) -> Page {
    visit.work(|visit| {
        let lacks_password = visit.signed_in.viewing.is_none() && visit.db().password_hash(visit.login())?.is_none();
        let body = html! {
            @if lacks_password { p { a href="/account" { "Set a password" } ", so that you can sign in again without a link." } }
            @for work in &visit.course.coursework {
                section {
                    h2 { a href={ "/assignments/" (work.id) } { (work.title) } }
                    @if visit.member.is_staff() {
                        p { a href={ "/staff/" (work.id) } { "The class's work" } }
                    } @else {
                        (terms(work, visit.access(work)?))
                    }
                }
            }
        };
        visit.page("Assignments", body)
    }).await
}

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Unopened => "Not open yet",
        Stage::Ready => "Ready to begin",
        Stage::Open => "Open",
        Stage::Closed => "Closed",
        Stage::Missed => "Closed, and never begun",
        Stage::Released => "Grades released",
    }
}

pub fn terms(work: &Coursework, access: Access) -> Markup {
    let Access { window, began, ends, .. } = access;
    html! {
        p {
            strong { @if work.is_practice() { "Always open, and never graded" } @else { (stage(access.stage)) } }
            @if let (Stage::Unopened, Some(opens)) = (access.stage, window.opens) { br; "Opens " (layout::time(opens.as_millisecond())) }
            @if let Some(length) = window.duration { br; "Time allowed: " (format!("{length:#}")) }
            @if let Some(began) = began { br; "Begun " (layout::time(began)) }
            @if let Some(due) = window.due { br; "Due " (layout::time(due.as_millisecond())) }
            @if let Some(ends) = ends { br; "Nothing is accepted after " (layout::time(ends)) }
        }
    }
}

pub async fn page(visit: Visit, Path(id): Path<String>) -> Page {
    visit.work(move |visit| {
        let work = visit.coursework(&id)?;
        let (access, sent) = (visit.access(work)?, visit.sent(work)?);
        let body = html! {
            @if visit.member.is_staff() {
                p { a href={ "/staff/" (id) } { "The class's work" } ". Your own submissions are never graded." }
            } @else {
                (terms(work, access))
            }
            @if access.stage == Stage::Ready {
                section {
                    p { "Your clock starts when you begin. It runs on the server, and does not stop if you close the page." }
                    form method="post" action={ "/assignments/" (id) "/begin" } { button.primary { "Begin" } }
                }
            }
            @if access.stage == Stage::Released
                && let Some(student) = Grades::around(visit.db(), &visit.course, work, &visit.member)?.student(&visit.member)
            {
                section {
                        h2 { "Your grade" }
                        (grade(visit, student))
                        @if sent.iter().any(|one| one.outcome.is_none()) { p.warning { "It may change: a submission is still waiting." } }
                    }
            }
            @if access.shows_problems() {
                (problems(visit, work, access, &sent)?)
                @if scoreboard::is_shown(work, access) { p { a href={ "/assignments/" (id) "/scoreboard" } { "Scoreboard" } } }
                @if !sent.is_empty() {
                    @let commented = if access.has_editorials { visit.db().commented()? } else { Vec::new() };
                    (receipts(visit, &sent, access.feedback, &commented))
                }
            }
        };
        visit.page(&work.title, body)
    }).await
}

fn problems(visit: &Visit, work: &Coursework, access: Access, sent: &[Received]) -> Result<Markup, Failure> {
    Ok(html! {
        @for (slug, points) in work.problems() {
            @let shown = visit.problem(slug)?;
            section {
                h2 { a href={ "/editor#/" (slug) } { (shown.problem.title) } }
                p {
                    (format_points(*points)) " points · "
                    @match visit.standing(&shown)?.state {
                        State::New => "nothing judged yet",
                        State::Attempted => "attempted",
                        State::ExamplesPass => "the examples pass",
                        State::Solved => span.good { "solved" },
                    }
                    @if let Some(left) = access.attempts_left(sent, slug) { " · attempts left: " (left) }
                }
                @if access.stage == Stage::Open {
                    form.row method="post" action={ "/problems/" (slug) "/upload" } enctype="multipart/form-data" {
                        label {
                            "Work in the editor, or upload your files"
                            @if shown.entry.is_cargo { ", or a zip of the project without its target folder" }
                            input type="file" name="files" multiple required;
                        }
                        button { "Submit files" }
                    }
                }
            }
        }
    })
}

pub fn receipts(visit: &Visit, sent: &[Received], feedback: Feedback, commented: &[i64]) -> Markup {
    html! {
        section #receipts data-live[sent.iter().any(|one| one.outcome.is_none())] {
            h2 { "Submissions" }
            table {
                tr {
                    th { "Submission" } th { "Received" }
                    th { @if feedback == Feedback::Examples { "On the examples" } @else { "Verdict" } } th.number { "Score" }
                }
                @for one in sent.iter().rev() {
                    @let outcome = one.outcome.map(|outcome| outcome.told(feedback));
                    tr {
                        td {
                            a href={ "/submissions/" (one.id) } { (one.id) ": " (visit.course.problem_title(&one.problem)) }
                            @if commented.contains(&one.id) { small.warning { "with comments" } }
                        }
                        td { (layout::time(one.at)) } td { (layout::verdict(outcome)) } td.number { (layout::score(outcome)) }
                    }
                }
            }
        }
    }
}

pub fn grade(visit: &Visit, student: &Student) -> Markup {
    html! {
        table {
            @for problem in &student.problems {
                tr { td { (visit.course.problem_title(&problem.problem)) } td.number { (render::score(problem.score, problem.max_score)) } }
            }
            @if student.late { tr { td { "Late" } td.number { "−" (format_points(student.penalty)) } } }
            tr #total { td { strong { "Total" } } td.number { strong { (render::score(student.score, student.max_score)) } } }
        }
        @if student.status == Status::JudgeError { p.warning { "There is no total yet: a submission needs a rejudge by the staff." } }
        @for mark in &student.marks { p.remark { (describe(mark)) } }
    }
}

pub async fn begin(visit: Visit, Path(id): Path<String>) -> Result<Redirect, Failure> {
    visit
        .work(move |visit| {
            match visit.access(visit.coursework(&id)?)?.stage {
                Stage::Ready => visit.db().begin(&id, visit.login(), visit.now)?,
                Stage::Open => {}
                _ => return Err(forbidden("this cannot be begun now")),
            }
            Ok(Redirect::to(&format!("/assignments/{id}")))
        })
        .await
}
