//! Every address of the site. Who may use one follows from what its handler takes: a `Visit` needs a signed-in
//! member, `Staff` and `Instructor` need the role, and a handler with none of them is public.

mod account;
mod assignment;
mod drafts;
mod editor;
mod grid;
mod guard;
mod insight;
mod layout;
mod marking;
mod projects;
mod rejudge;
mod runs;
mod scoreboard;
mod sessions;
mod sign_in;
mod submission;
mod terminal;
mod visit;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};
use axum::{Router, middleware};

use super::site::Site;
use crate::web::reply::{Failure, blocking};

/// Room for the largest submission, with JSON's escapes.
const MAX_BODY_BYTES: usize = 3 << 20;

pub fn all(site: Arc<Site>) -> Router {
    Router::new()
        .route("/health", get(health))
        .route("/site.css", get(layout::style))
        .route("/site.js", get(layout::script))
        .route("/app.css", get(editor::style))
        .route("/app.js", get(editor::script))
        .route("/sign-in", get(sign_in::form).post(sign_in::with_password))
        .route("/join/{token}", get(sign_in::invitation).post(sign_in::with_link))
        .route("/api/join/{token}", post(sign_in::from_terminal))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/", get(assignment::home))
        .route("/account", get(account::page))
        .route("/account/password", post(account::set_password))
        .route("/account/link", post(account::terminal_link))
        .route("/assignments/{id}", get(assignment::page))
        .route("/assignments/{id}/begin", post(assignment::begin))
        .route("/assignments/{id}/scoreboard", get(scoreboard::page))
        .route("/problems/{slug}/upload", post(submission::upload))
        .route("/submissions/{id}", get(submission::page))
        .route("/editor", get(editor::index))
        .route("/api/problems", get(editor::list))
        .route("/api/problems/{slug}", get(editor::problem))
        .route("/api/problems/{slug}/images/{*name}", get(editor::image))
        .route("/api/problems/{slug}/file", get(drafts::file).put(drafts::save))
        .route("/api/problems/{slug}/set-aside", post(drafts::set_aside))
        .route("/api/problems/{slug}/set-aside/{name}", get(drafts::shelved))
        .route("/api/problems/{slug}/progress", get(editor::progress))
        .route("/api/problems/{slug}/attempts", get(editor::attempts))
        .route("/api/problems/{slug}/hint", post(editor::hint))
        .route("/api/problems/{slug}/editorial", post(editor::editorial))
        .route("/api/problems/{slug}/run", post(runs::start))
        .route("/api/attempts/{id}", get(editor::attempt))
        .route("/api/projects", get(projects::editable).post(projects::sort))
        .route("/api/submissions", post(terminal::submit))
        .route("/api/submissions/{id}", get(terminal::verdict))
        .route("/view-as-self", post(marking::view_as_self))
        .route("/staff/{id}", get(grid::page))
        .route("/staff/{id}/mistakes", get(insight::mistakes))
        .route("/staff/{id}/similar", get(insight::similar))
        .route("/staff/{id}/changes", get(insight::changes))
        .route("/staff/{id}/gradebook.csv", get(grid::gradebook))
        .route("/staff/{id}/release", post(grid::release))
        .route("/staff/{id}/rejudge", get(rejudge::page).post(rejudge::act))
        .route("/staff/{id}/students/{login}", get(marking::page).post(marking::act))
        .route("/staff/{id}/students/{login}/view-as", post(marking::view_as))
        .route("/submissions/{id}/comments", post(submission::comment))
        .fallback(guard::nothing)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(sessions::layer(&site))
        .layer(middleware::from_fn_with_state(site.clone(), guard::guard))
        .with_state(site)
}

async fn health(State(site): State<Arc<Site>>) -> Result<axum::Json<serde_json::Value>, Failure> {
    blocking(move || {
        site.db.url()?;
        Ok(axum::Json(serde_json::json!({ "status": "ok", "waiting": site.queue.waiting() })))
    })
    .await
}
