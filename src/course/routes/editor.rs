//! The practice page's client, and the routes that it calls. Here a student's file is a draft in the database.

use std::sync::LazyLock;

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use maud::html;

use super::guard;
use super::visit::{Shown, Visit};
use crate::course::access::Stage;
use crate::course::db::accounts::secret;
use crate::course::db::drafts::{Place, SetAside};
use crate::course::db::submissions::Received;
use crate::course::site::{broken, not_found, unusable};
use crate::language::Language;
use crate::model::interface::Source;
use crate::model::limits::MAX_SOURCE_BYTES;
use crate::model::project::Layer;
use crate::model::score;
use crate::model::verdict::Verdict;
use crate::practice::draft::{Draft, SaveError};
use crate::practice::progress::{Help, Standing};
use crate::practice::shelf::Occasion;
use crate::render::audience::Feedback;
use crate::render::problem_page::Card;
use crate::store::{Attempt, Opened};
use crate::submission::Sources;
use crate::web::api::{self, Listed, Listing, ProblemView};
use crate::web::files::{Choice, EarlierText, Edit, FileReply, Replaced, Saved, ShelvedView, language_of};
use crate::web::history::{HelpView, ProgressView, Terms, WhichHint};
use crate::web::reply::{Failure, Reply};
use crate::web::view::AttemptView;
use crate::web::{INDEX, SCRIPT, STYLE};

const RECENT: usize = 5;
const KEEP: &str = "public, max-age=31536000, immutable";

/// In the addresses of the client's files, so that a browser may keep them until they change.
static EDITION: LazyLock<String> =
    LazyLock::new(|| format!("{:.12}", blake3::hash([SCRIPT, STYLE].concat().as_bytes()).to_hex()));

pub async fn script() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/javascript; charset=utf-8"), (CACHE_CONTROL, KEEP)], SCRIPT)
}

pub async fn style() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/css; charset=utf-8"), (CACHE_CONTROL, KEEP)], STYLE)
}

pub async fn index(visit: Visit) -> impl IntoResponse {
    let (nonce, mark) = (secret(), html! { meta name="course" content=(visit.course.title); }.into_string());
    let page = INDEX.replace("TOKEN", &EDITION).replace("NONCE", &nonce).replace("</head>", &format!("{mark}</head>"));
    ([(CONTENT_SECURITY_POLICY, guard::policy(&format!("'self' 'nonce-{nonce}'")))], Html(page))
}

impl Visit {
    /// The language that was asked for, or else that of their latest draft, or else the problem's first.
    pub(super) fn language(&self, shown: &Shown, choice: &Choice) -> Result<&Language, Failure> {
        let allowed = shown.problem.languages_among(self.course.workspace.languages()).map_err(broken)?;
        let named = |name: &str| allowed.iter().find(|language| language.name == name).copied();
        if let Some(asked) = &choice.language {
            return Ok(named(asked).ok_or_else(|| unusable(format!("this problem does not take {asked}")))?);
        }
        let latest = self.db().latest_language(self.login(), &shown.problem.slug)?;
        Ok(latest.as_deref().and_then(named).unwrap_or(allowed[0]))
    }

    fn place<'a>(&'a self, shown: &'a Shown, choice: &Choice) -> Result<Place<'a>, Failure> {
        let file = match (shown.problem.project(), &choice.file) {
            (None, _) => "",
            (Some(project), None) => project.main_file(),
            (Some(project), Some(asked)) => {
                let tab = project.expected_files.iter().find(|name| *name == asked);
                tab.ok_or_else(|| unusable(format!("{asked} is not an editable file of this problem")))?
            }
        };
        Ok(Place {
            login: self.login(),
            problem: &shown.problem.slug,
            language: &self.language(shown, choice)?.name,
            file,
        })
    }

    /// What a run judges: the open tab's text and, in a Cargo project, the drafts or starters of the others.
    pub(super) fn in_editor(&self, shown: &Shown, choice: &Choice, text: String) -> Result<Sources, Failure> {
        let open = self.place(shown, choice)?;
        let Some(project) = shown.problem.project() else {
            let main = Source::new(file_name(open.problem, self.language(shown, choice)?), text);
            return Ok(Sources { main, others: Vec::new() });
        };
        let mut files: Layer = project.starters().map(|(name, starter)| (name.into(), starter.clone())).collect();
        for file in &project.expected_files {
            let draft = self.db().draft(Place { file, ..open })?.text;
            files.extend(draft.map(|draft| (file.clone(), Source::new(file, draft))));
        }
        files.insert(open.file.into(), Source::new(open.file, text));
        Sources::under("", files, project).ok_or_else(not_found)
    }

    /// Text that meets a conflict is set aside.
    pub(super) fn save(&self, shown: &Shown, choice: &Choice, edit: &Edit) -> Result<Draft, Failure> {
        check_size(&edit.text)?;
        let place = self.place(shown, choice)?;
        let saved = self.db().save_draft(place, &edit.text, edit.version.as_deref())?;
        if saved.is_err() {
            self.db().set_aside(place, edit.slot.as_ref().unwrap_or(&edit.text), Occasion::Conflict, &edit.text)?;
        }
        Ok(saved.map_err(SaveError::Conflict)?)
    }

    fn attempt_views(&self, attempts: &[Attempt]) -> Vec<AttemptView> {
        attempts.iter().map(|one| AttemptView::of(one, language_of(&self.course.workspace, &one.path))).collect()
    }

    fn help<'a>(&self, shown: &'a Shown, standing: Standing) -> Result<Help<'a>, Failure> {
        let opened = self.db().opened(self.login(), &shown.problem.slug)?;
        let (has_hints, has_editorials) = (shown.access.has_hints(), shown.access.has_editorials);
        let hints = if has_hints { opened.hints } else { 0 };
        let editorial = has_editorials && (opened.editorial || standing.solved);
        let mut help = Help::new(&shown.problem, Opened { hints, editorial });
        help.hint_count = if has_hints { help.hint_count } else { 0 };
        help.has_editorial &= has_editorials;
        Ok(help)
    }

    pub(super) fn progress(&self, shown: &Shown) -> Result<ProgressView, Failure> {
        let Shown { work, access, problem, .. } = shown;
        let sent = self.sent(work)?;
        let attempts = told(shown, &sent);
        let standing = Standing::of(attempts.iter(), problem.points);
        let shelved = |SetAside { name, language, file, occasion, at }| ShelvedView {
            name,
            path: if file.is_empty() { problem.slug.clone() } else { file },
            language,
            occasion,
            at,
        };
        let terms = Terms {
            title: work.title.clone(),
            address: format!("/assignments/{}", work.id),
            now: crate::store::now(),
            due: access.window.due.map(jiff::Timestamp::as_millisecond),
            ends: access.ends,
            is_exam: access.is_exam(),
            is_open: access.stage == Stage::Open,
            attempts_left: access.attempts_left(&sent, &problem.slug),
        };
        Ok(ProgressView {
            standing,
            help: HelpView::of(problem, &self.help(shown, standing)?, ""),
            recent: self.attempt_views(&attempts[..attempts.len().min(RECENT)]),
            attempt_count: attempts.len(),
            set_aside: self.db().shelf(self.login(), &problem.slug)?.into_iter().map(shelved).collect(),
            clock: None,
            warning: None,
            terms: Some(terms),
        })
    }

    pub(super) fn standing(&self, shown: &Shown) -> Result<Standing, Failure> {
        Ok(Standing::of(told(shown, &self.sent(shown.work)?).iter(), shown.problem.points))
    }
}

/// Their judged attempts at a problem as they may know them, the newest first.
fn told(shown: &Shown, sent: &[Received]) -> Vec<Attempt> {
    let feedback = shown.access.feedback;
    let attempt = |one: &Received| {
        let outcome = one.outcome?.told(feedback);
        Some(Attempt {
            id: one.id,
            at: one.at,
            author: one.login.clone(),
            problem: one.problem.clone(),
            path: one.path.clone(),
            verdict: outcome.verdict,
            score: outcome.score,
            max_score: outcome.max_score,
            passed: 0,
            total: 0,
            examples_only: feedback == Feedback::Examples && outcome.verdict != Verdict::JudgeError,
            time_ms: None,
            practice: false,
        })
    };
    sent.iter().rev().filter(|one| one.problem == shown.problem.slug).filter_map(attempt).collect()
}

fn check_size(text: &str) -> Result<(), Failure> {
    let limit = || unusable(format!("this is larger than the limit of {} MiB for a file", MAX_SOURCE_BYTES >> 20));
    if text.len() as u64 > MAX_SOURCE_BYTES { Err(limit()) } else { Ok(()) }
}

fn file_name(slug: &str, language: &Language) -> String {
    format!("{slug}.{}", language.extensions[0])
}

pub async fn list(visit: Visit) -> Reply<Listing> {
    visit
        .work(|visit| {
            let listed =
                |shown: &Shown| Ok(Listed { card: Card::of(&shown.problem), standing: visit.standing(shown)? });
            let problems: Vec<_> = visit.problems()?.iter().map(listed).collect::<Result<_, Failure>>()?;
            let score = score::total(problems.iter().filter_map(|listed| listed.standing.best_score));
            Ok(Json(Listing {
                author: visit.member.name.clone(),
                problems,
                broken: Vec::new(),
                score,
                clock: None,
                warning: None,
            }))
        })
        .await
}

pub async fn problem(visit: Visit, Path(slug): Path<String>, Query(choice): Query<Choice>) -> Reply<ProblemView> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            let (problem, language) = (&shown.problem, visit.language(&shown, &choice)?);
            let allowed = problem.languages_among(visit.course.workspace.languages()).map_err(broken)?;
            let allowed = allowed.iter().map(|language| language.name.clone()).collect();
            let examples = visit.site.grader.examples(problem).map_err(broken)?;
            Ok(Json(ProblemView::of(
                &visit.member.name,
                problem,
                language,
                allowed,
                examples,
                visit.progress(&shown)?,
                "",
            )))
        })
        .await
}

/// Only an image of a text that they may read.
pub async fn image(visit: Visit, Path((slug, name)): Path<(String, String)>) -> Result<Response, Failure> {
    visit
        .work(move |visit| {
            let Shown { access, entry, problem, .. } = visit.problem(&slug)?;
            let texts = problem.public_texts().filter(|text| access.has_hints() || !problem.hints.contains(text));
            let editorial = problem.editorial.iter().filter(|_| access.has_editorials);
            api::image_of(entry, texts.chain(editorial), &name).map_err(|_| not_found())
        })
        .await
}

pub async fn file(visit: Visit, Path(slug): Path<String>, Query(choice): Query<Choice>) -> Reply<FileReply> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            let place = visit.place(&shown, &choice)?;
            let path = match place.file {
                "" => file_name(&slug, visit.language(&shown, &choice)?),
                name => format!("{slug}/{name}"),
            };
            let file = visit.db().draft(place)?;
            // `home` keeps apart the unsaved text of students who share a browser.
            Ok(Json(FileReply { path, home: visit.login().into(), file }))
        })
        .await
}

pub async fn save(
    visit: Visit,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(edit): Json<Edit>,
) -> Reply<Saved> {
    visit
        .work(move |visit| Ok(Json(Saved { version: visit.save(&visit.problem(&slug)?, &choice, &edit)?.version })))
        .await
}

pub async fn set_aside(
    visit: Visit,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(Replaced { text, occasion }): Json<Replaced>,
) -> Reply<()> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            check_size(&text)?;
            Ok(Json(visit.db().set_aside(visit.place(&shown, &choice)?, &text, occasion, &text)?))
        })
        .await
}

pub async fn shelved(visit: Visit, Path((slug, name)): Path<(String, String)>) -> Reply<EarlierText> {
    visit
        .work(move |visit| {
            visit.problem(&slug)?;
            let (source, language, file) = visit.db().shelved(visit.login(), &slug, &name)?.ok_or_else(not_found)?;
            Ok(Json(if file.is_empty() {
                EarlierText::of_file(source, language)
            } else {
                EarlierText::of_project([(file, source)])
            }))
        })
        .await
}

pub async fn progress(visit: Visit, Path(slug): Path<String>) -> Reply<ProgressView> {
    visit.work(move |visit| visit.progress(&visit.problem(&slug)?).map(Json)).await
}

pub async fn attempts(visit: Visit, Path(slug): Path<String>) -> Reply<Vec<AttemptView>> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            Ok(Json(visit.attempt_views(&told(&shown, &visit.sent(shown.work)?))))
        })
        .await
}

pub async fn attempt(visit: Visit, Path(id): Path<i64>) -> Reply<EarlierText> {
    visit
        .work(move |visit| {
            let ((received, shown), files) = (visit.own_submission(id)?, visit.db().submission(id)?.files);
            Ok(Json(if shown.entry.is_cargo {
                EarlierText::of_project(files.all().map(|file| (file.path.clone(), file.text.clone())))
            } else {
                EarlierText::of_file(files.main.text, language_of(&visit.course.workspace, &received.path))
            }))
        })
        .await
}

pub async fn hint(visit: Visit, Path(slug): Path<String>, Query(which): Query<WhichHint>) -> Reply<HelpView> {
    open(visit, slug, move |shown, opened| {
        let has_next = shown.access.has_hints() && (opened.hints as usize) < shown.problem.hints.len();
        let is_wanted = which.number.is_none_or(|number| number > opened.hints);
        Opened { hints: opened.hints + u32::from(has_next && is_wanted), ..opened }
    })
    .await
}

pub async fn editorial(visit: Visit, Path(slug): Path<String>) -> Reply<HelpView> {
    open(visit, slug, |shown, opened| Opened { editorial: shown.access.has_editorials, ..opened }).await
}

async fn open(
    visit: Visit,
    slug: String,
    more: impl FnOnce(&Shown, Opened) -> Opened + Send + 'static,
) -> Reply<HelpView> {
    visit
        .work(move |visit| {
            let shown = visit.problem(&slug)?;
            visit.db().set_opened(visit.login(), &slug, more(&shown, visit.db().opened(visit.login(), &slug)?))?;
            Ok(Json(visit.progress(&shown)?.help))
        })
        .await
}
