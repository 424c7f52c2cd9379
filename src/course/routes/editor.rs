//! The practice page's client, and the routes that it calls. Those of its drafts are in `drafts`.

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
use crate::course::db::drafts::SetAside;
use crate::course::db::submissions::Received;
use crate::course::site::{broken, not_found};
use crate::model::score;
use crate::model::verdict::Verdict;
use crate::practice::progress::{Help, Standing};
use crate::render::audience::Feedback;
use crate::render::problem_page::Card;
use crate::store::{Attempt, Opened};
use crate::web::api::{self, Listed, Listing, ProblemView};
use crate::web::files::{Choice, EarlierText, ShelvedView, language_of};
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
