//! The practice page: a server on the loopback address, over the same judge, files and history as the terminal.

pub mod api;
#[cfg(test)]
mod bindings;
mod figure;
pub mod files;
mod guard;
pub mod history;
pub mod html;
mod own_work;
mod plan;
pub mod reply;
pub mod run;
pub mod view;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tokio::sync::Semaphore;

use crate::grading::Grader;
use crate::practice::student::Student;

/// The client, which a course's site serves too.
pub const INDEX: &str = include_str!("client/index.html");
pub const SCRIPT: &str = include_str!("client/dist/app.js");
pub const STYLE: &str = include_str!("client/dist/app.css");
/// Room for the largest source file, with JSON's escapes.
const MAX_BODY_BYTES: usize = 3 << 20;
/// One run is judged at a time, so that runs do not slow each other. This many more may wait.
const MAX_WAITING: usize = 3;

/// Tells the person at the terminal what the page may not show.
pub type Log = Box<dyn Fn(&str) + Send + Sync>;

pub struct App {
    root: PathBuf,
    student: Student,
    grader: Grader,
    port: u16,
    token: String,
    /// Lets the editor add its style sheet under the content policy.
    nonce: String,
    places: Arc<Semaphore>,
    turn: Arc<Semaphore>,
    /// Makes the check of a file's version and its replacement one step.
    saving: Mutex<()>,
    log: Log,
}

type Shared = State<Arc<App>>;

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

impl Server {
    pub fn listen(port: u16) -> io::Result<TcpListener> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
    }

    pub fn new(listener: TcpListener, root: &Path, student: Student, grader: Grader, log: Log) -> io::Result<Self> {
        let (places, turn) = (Arc::new(Semaphore::new(1 + MAX_WAITING)), Arc::new(Semaphore::new(1)));
        let (port, token, nonce) = (listener.local_addr()?.port(), secret()?, secret()?);
        let app =
            App { root: root.into(), student, grader, port, token, nonce, places, turn, saving: Mutex::default(), log };
        Ok(Self { listener, app: Arc::new(app) })
    }

    pub fn link(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.app.port, self.app.token)
    }

    /// Serves until the process ends.
    pub fn run(self) -> io::Result<()> {
        let asset = |kind: &'static str, text: &'static str| get(move || async move { ([(CONTENT_TYPE, kind)], text) });
        let routes = Router::new()
            .route("/", get(index))
            .route("/app.js", asset("text/javascript; charset=utf-8", SCRIPT))
            .route("/app.css", asset("text/css; charset=utf-8", STYLE))
            .route("/api/problems", get(api::list))
            .route("/api/problems/{slug}", get(api::problem))
            .route("/api/problems/{slug}/file", get(files::read).put(files::save))
            .route("/api/problems/{slug}/set-aside", post(files::set_aside))
            .route("/api/problems/{slug}/set-aside/{name}", get(files::shelved))
            .route("/api/problems/{slug}/cases", get(own_work::list).post(own_work::keep).delete(own_work::remove))
            .route("/api/problems/{slug}/progress", get(history::progress))
            .route("/api/problems/{slug}/attempts", get(history::attempts))
            .route("/api/problems/{slug}/run", post(run::start))
            .route("/api/problems/{slug}/hint", post(history::hint))
            .route("/api/problems/{slug}/editorial", post(history::editorial))
            .route("/api/problems/{slug}/images/{*name}", get(api::image))
            .route("/api/attempts/{id}", get(history::attempt))
            .route("/api/plan", get(plan::plan))
            .route("/api/clock/lessons", get(plan::lessons))
            .route("/api/clock", get(history::clock).post(history::start_clock).delete(history::stop_clock))
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(middleware::from_fn_with_state(self.app.clone(), guard::guard))
            .with_state(self.app);
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(16).build()?.block_on(async {
            // Results stream in small pieces, which must not wait for one another.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, routes).await
        })
    }
}

async fn index(State(app): Shared) -> Html<String> {
    Html(INDEX.replace("TOKEN", &app.token).replace("NONCE", &app.nonce))
}

fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
