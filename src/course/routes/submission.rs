//! One submission: its upload, its receipt and results, and the staff's comments on its lines.

use axum::Form;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Path};
use axum::response::Redirect;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{self, Page};
use super::runs::JUDGE_ERROR;
use super::visit::{Shown, Staff, Visit};
use crate::class::output::{feedback, page};
use crate::course::access::Stage;
use crate::course::db::staff::Comment;
use crate::course::db::submissions::{Received, Version};
use crate::course::site::{broken, not_found, unusable};
use crate::model::interface::Source;
use crate::model::judgement::{Judgement, Obstacle};
use crate::problem::Problem;
use crate::render::advice;
use crate::render::audience::{Audience, Feedback};
use crate::render::results::View;
use crate::render::style::Style;
use crate::submission::{Sources, decode_source, defines, has_main, is_named_for};
use crate::web::reply::Failure;

pub const MAX_COMMENT_CHARS: usize = 4000;

/// Test Results as the terminal gives them.
pub fn results(style: Style, audience: Audience, judgement: &Judgement, problem: &Problem, files: &Sources) -> String {
    if matches!(judgement.obstacle, Some(Obstacle::Fault(_))) && audience != Audience::Staff {
        return format!("{JUDGE_ERROR}\n");
    }
    let result = &audience.view(judgement);
    let source = files.marked_in(result);
    let view = View { style, result, problem: Some(problem), source, audience, verbose: audience == Audience::Staff };
    let mut text =
        view.render() + &advice::render(style, result, problem, &format!("gauntlet test {}", result.path), false);
    if audience == Audience::Student(Feedback::Examples) {
        text += "\nOnly the examples are shown until grades are released.\n";
    }
    text
}

pub async fn upload(visit: Visit, Path(slug): Path<String>, mut form: Multipart) -> Result<Redirect, Failure> {
    let unreadable = |error: MultipartError| {
        Failure::new(
            error.status(),
            "the upload is incomplete, or larger than the limit of 1 MiB. Leave `target/` out of a zip",
        )
    };
    let mut uploads = Vec::new();
    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        if let Some(name) = field.file_name().filter(|name| !name.is_empty()).map(str::to_owned) {
            uploads.push((name, field.bytes().await.map_err(unreadable)?.to_vec()));
        }
    }
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            let files = match shown.entry.project() {
                Some(project) => visit.uploaded_project(&shown, project, &uploads)?,
                None => uploaded_files(visit, &shown, uploads)?,
            };
            let received = visit.hand_in(&shown, files)?;
            let address = format!("/submissions/{}", received.id);
            visit.site.put_in_line(received, Version::Current);
            Ok(Redirect::to(&address))
        })
        .await
}

fn uploaded_files(visit: &Visit, shown: &Shown, uploads: Vec<(String, Vec<u8>)>) -> Result<Sources, Failure> {
    let decode = |(name, bytes): (String, _)| {
        decode_source(bytes, &name).map_err(|error| unusable(format!("{name} cannot be used: {error}")))
    };
    let mut others = uploads.into_iter().map(decode).collect::<Result<Vec<_>, _>>()?;
    let main = others.remove(main_file(visit, shown, &others)?);
    Ok(Sources { main, others })
}

/// The one that answers the problem. The rest are its helpers.
fn main_file(visit: &Visit, shown: &Shown, files: &[Source]) -> Result<usize, Failure> {
    let (identity, languages) = (&shown.entry.identity, visit.course.workspace.languages());
    let evidence: [&dyn Fn(&Source) -> bool; 4] = [
        &|_| true,
        &|file| is_named_for(&file.path, identity),
        &|file| defines(&languages.clues(&file.text, &file.path), identity),
        &|file| has_main(&file.text),
    ];
    let only = |supports: &dyn Fn(&Source) -> bool| {
        let supported: Vec<_> = (0..files.len()).filter(|place| supports(&files[*place])).collect();
        if let [place] = supported[..] { Some(place) } else { None }
    };
    let unclear = || unusable(format!("choose one file, or several of which one is named after {}", identity.slug));
    evidence.into_iter().find_map(only).ok_or_else(unclear)
}

/// A student's submission that this member of staff may read. Instructors may also read those of people who left.
fn overseen(visit: &Visit, id: i64) -> Result<Option<Received>, Failure> {
    let may_read = |one: &Received| one.login != visit.login() && (visit.is_instructor() || visit.oversees(&one.login));
    Ok(visit.db().received(id)?.filter(may_read))
}

pub async fn page(visit: Visit, Path(id): Path<i64>) -> Page {
    visit.work(move |visit| {
        let (received, audience, shows_comments) = match overseen(visit, id)? {
            Some(received) => (received, Audience::Staff, true),
            None => {
                let (received, Shown { work, access, .. }) = visit.own_submission(id)?;
                (received, access.audience(), access.stage == Stage::Released || work.is_practice())
            }
        };
        let problem = visit.course.entry(&received.problem).ok_or_else(not_found)?.problem().map_err(broken)?;
        let (files, judgement) = (visit.db().submission(id)?.files, visit.db().judgement(id)?);
        let comments = if shows_comments { visit.db().comments(id)? } else { Vec::new() };
        let is_staff = audience == Audience::Staff;
        let back = if is_staff {
            format!("/staff/{}/students/{}", received.assignment, received.login)
        } else {
            format!("/assignments/{}", received.assignment)
        };
        let body = html! {
            p {
                "Received " (layout::time(received.at)) " from " (visit.course.name_of(&received.login)) ". "
                a href=(back) { "All submissions" }
            }
            p.quiet { "Digest of " (Vec::from_iter(files.all().map(|file| file.path.as_str())).join(" + ")) ": " (files.digest()) }
            section #results data-live[judgement.is_none()] {
                @match &judgement {
                    Some(judgement) => pre tabindex="0" { (results(feedback::plain(), audience, judgement, &problem, &files)) },
                    None => p { "It is stored, and waiting for the judge. You can close this page." },
                }
            }
            @for file in files.all() {
                section { (listing(visit, id, file, &comments, is_staff)) }
            }
        };
        visit.page(&format!("Submission {id}: {}", problem.title), body)
    }).await
}

fn listing(visit: &Visit, id: i64, file: &Source, comments: &[Comment], is_staff: bool) -> Markup {
    let comments: Vec<_> = comments.iter().filter(|comment| comment.path == file.path).collect();
    let address = format!("/submissions/{id}/comments");
    html! {
        h2 { (file.path) }
        (page::code(&file.text, |line| comments.iter().any(|comment| comment.line as usize == line)))
        @for comment in &comments {
            p.remark { strong { "Line " (comment.line) ", " (visit.course.name_of(&comment.author)) ": " } (comment.text) }
            @if is_staff {
                form method="post" action=(address) { button name="withdraw" value=(comment.id) { "Withdraw" } }
            }
        }
        @if is_staff {
            form.row method="post" action=(address) {
                input type="hidden" name="path" value=(file.path);
                label { "Line" input name="line" type="number" min="1" max=(file.text.lines().count()) required; }
                label.wide { "Comment, shown once grades are released" input name="text" maxlength=(MAX_COMMENT_CHARS) required; }
                button { "Add comment" }
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Remark {
    withdraw: Option<i64>,
    path: String,
    line: u32,
    text: String,
}

pub async fn comment(
    Staff(visit): Staff,
    Path(id): Path<i64>,
    Form(remark): Form<Remark>,
) -> Result<Redirect, Failure> {
    visit
        .work(move |visit| {
            let received = overseen(visit, id)?.ok_or_else(not_found)?;
            let act = visit.act(&received.assignment, Some(&received.login));
            if let Some(comment) = remark.withdraw {
                visit.db().remove_comment(act, id, comment)?;
            } else {
                let Sources { main, others } = visit.db().submission(id)?.files;
                let file = others.iter().chain([&main]).find(|file| file.path == remark.path);
                if !file.is_some_and(|file| (1..=file.text.lines().count()).contains(&(remark.line as usize))) {
                    return Err(unusable("the file has no such line"));
                }
                visit.db().add_comment(act, id, &remark.path, remark.line, checked_comment(&remark.text)?)?;
            }
            Ok(Redirect::to(&format!("/submissions/{id}")))
        })
        .await
}

pub fn checked_comment(text: &str) -> Result<&str, Failure> {
    let fits = (1..=MAX_COMMENT_CHARS).contains(&text.trim().chars().count());
    if fits { Ok(text.trim()) } else { Err(unusable(format!("a comment has 1 to {MAX_COMMENT_CHARS} characters"))) }
}
