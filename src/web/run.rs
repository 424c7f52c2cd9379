//! A run: saves the editor's text, judges it, and streams what happens as lines of JSON.

use std::convert::Infallible;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio::time::{Duration, Instant, timeout_at};

use super::files::{Choice, Edit};
use super::history::ProgressView;
use super::own_work::RunsView;
use super::reply::{self, AUDIENCE, Failure, with_workspace};
use super::view::{DetailView, ResultView, TestView};
use super::{App, Shared, html};
use crate::disk;
use crate::grading::{Event, Job, Options, Search};
use crate::model::interface::Source;
use crate::model::judgement::{Judgement, Obstacle};
use crate::model::report::{SubmissionResult, Unmatched};
use crate::practice::cases::{CaseFile, OwnCase};
use crate::practice::{self, growth, own_work};
use crate::problem::Problem;
use crate::sandbox::Cancel;
use crate::submission::{Candidate, Sources, Submission};
use crate::workspace::{Pairing, Workspace};

const BATCH: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub edit: Edit,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default)]
    pub input: String,
    pub expected: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Tests,
    Examples,
    Input,
    Growth,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum RunEvent {
    Saved {
        version: Option<String>,
    },
    /// A course's site has stored the submission, and will judge it whatever becomes of the tab.
    Received {
        id: i64,
        at: i64,
    },
    Building,
    Running {
        total: usize,
    },
    Tested {
        test: TestView,
    },
    Result {
        result: ResultView,
    },
    Progress {
        progress: ProgressView,
    },
    Advice {
        counterexample: Option<DetailView>,
        diagnosis: Option<String>,
        case: Option<OwnCase>,
    },
    OwnWork {
        cases: RunsView,
        tests: RunsView,
    },
    Growth {
        label: String,
        growth: growth::Growth,
    },
    Error {
        error: String,
    },
}

impl RunEvent {
    pub fn advice(result: &SubmissionResult, problem: &Problem, token: &str) -> Self {
        let found = result.counterexample.as_ref();
        Self::Advice {
            counterexample: found.map(|found| DetailView::of(&found.into(), problem)),
            case: found.map(|found| OwnCase::of(found, problem)),
            diagnosis: result.diagnosis.as_ref().map(|text| html::render(text, &problem.slug, token)),
        }
    }
}

/// The stream owns this. When the tab closes, the stream is dropped and the run stops.
pub struct CancelOnDrop(pub Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub async fn start(
    State(app): Shared,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(request): Json<Request>,
) -> Result<impl IntoResponse, Failure> {
    let began = crate::store::now();
    let busy = |_| {
        Failure::new(StatusCode::SERVICE_UNAVAILABLE, "busy: other runs are waiting their turn. Try again in a moment")
    };
    let place = app.places.clone().try_acquire_owned().map_err(busy)?;
    let Request { edit, mode, input, expected } = request;
    let own_slug = slug.clone();
    let (files, version) = with_workspace(app.clone(), move |app, workspace| {
        let (file, saved) = app.save(workspace, &own_slug, &choice, &edit)?;
        let files = match app.folder(workspace, &own_slug).filter(|_| choice.file.is_some()) {
            Some((_, main)) => project_files(app, workspace, &main)?,
            None => Sources::beside(&file, Source::new(disk::shown(&file, &app.root), edit.text)),
        };
        Ok((files, saved.version))
    })
    .await?;
    let (sender, lines) = mpsc::unbounded_channel();
    let run = Run { sender, cancel: Cancel::default(), mode, case: OwnCase { input, expected }, began };
    let held = (lines, CancelOnDrop(run.cancel.clone()));
    run.send(RunEvent::Saved { version });
    tokio::spawn(async move {
        let turn = tokio::select! {
            turn = app.turn.clone().acquire_owned() => turn,
            () = run.sender.closed() => return,
        };
        let sender = run.sender.clone();
        let judged = with_workspace(app, move |app, workspace| run.judge(app, workspace, &slug, files)).await;
        if let Err(Failure { error, .. }) = judged {
            // The tab may have been closed.
            let _ = sender.send(RunEvent::Error { error });
        }
        drop((place, turn));
    });
    let stream = futures_util::stream::unfold(held, |mut held| async {
        Some((Ok::<_, Infallible>(next_lines(&mut held.0).await?), held))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(stream)))
}

/// As the terminal reads them. The page has saved every tab by now.
fn project_files(app: &App, workspace: &Workspace, main: &std::path::Path) -> Result<Sources, Failure> {
    let candidate = Candidate::new(main.into(), &app.root, &workspace.submissions_folder(), &app.student.name);
    let refusal = |unmatched: Unmatched| Failure::new(StatusCode::UNPROCESSABLE_ENTITY, unmatched.reason);
    Ok(workspace.pair(&candidate, None).map_err(refusal)?.submission.files)
}

/// Progress is sent in batches: a browser that draws each test by itself takes the processor from the tests.
pub async fn next_lines(events: &mut mpsc::UnboundedReceiver<RunEvent>) -> Option<String> {
    let mut batch = vec![events.recv().await?];
    let deadline = Instant::now() + BATCH;
    while matches!(batch.last(), Some(RunEvent::Running { .. } | RunEvent::Tested { .. }))
        && let Ok(Some(event)) = timeout_at(deadline, events.recv()).await
    {
        batch.push(event);
    }
    batch.iter().map(|event| Some(serde_json::to_string(event).ok()? + "\n")).collect()
}

struct Run {
    sender: mpsc::UnboundedSender<RunEvent>,
    cancel: Cancel,
    mode: Mode,
    case: OwnCase,
    began: i64,
}

impl Run {
    fn send(&self, event: RunEvent) {
        // The tab may have been closed.
        let _ = self.sender.send(event);
    }

    fn judge(&self, app: &App, workspace: &Workspace, slug: &str, files: Sources) -> Result<(), Failure> {
        let submission = Submission { author: app.student.name.clone(), files, answers_several: false };
        let options = Options { examples_only: self.mode == Mode::Examples, ..Options::default() };
        let job = Job { problem: reply::problem(workspace, slug)?, submission, options };
        match self.mode {
            Mode::Tests | Mode::Examples => {
                self.tests(
                    app,
                    workspace,
                    &job,
                    &Pairing { entry: reply::entry(workspace, slug)?, submission: job.submission.clone() },
                );
            }
            Mode::Input => {
                let OwnCase { input, expected } = self.case.clone().without_labels(&job.problem);
                let tried = app.grader.try_input(&job, &input, expected.as_deref(), &self.cancel);
                let tried = tried.map_err(|fault| app.fault(fault))?;
                self.result(app, &tried.map_err(|cause| Failure::new(StatusCode::UNPROCESSABLE_ENTITY, cause))?, &job);
            }
            Mode::Growth => {
                let growth = growth::measure(&app.grader, &job, &self.cancel).map_err(|fault| app.fault(fault))?;
                self.send(RunEvent::Growth { label: growth.label(), growth });
            }
        }
        Ok(())
    }

    fn result(&self, app: &App, judgement: &Judgement, job: &Job) {
        let mut result =
            if self.mode == Mode::Input { AUDIENCE.view_own_input(judgement) } else { AUDIENCE.view(judgement) };
        if let Some(Obstacle::Fault(fault)) = &judgement.obstacle {
            result.message = Some(app.fault(fault.clone()).error);
        }
        self.send(RunEvent::Result { result: ResultView::of(&result, &job.problem) });
    }

    fn tests(&self, app: &App, workspace: &Workspace, job: &Job, pairing: &Pairing) {
        let (problem, path) = (&*job.problem, &job.submission.files.main.path);
        let mut on_event = |event: Event| match event {
            Event::Building => self.send(RunEvent::Building),
            Event::Running { total } => self.send(RunEvent::Running { total }),
            Event::Tested(test) => {
                self.send(RunEvent::Tested { test: TestView::of(&AUDIENCE.test(test, path), problem) })
            }
            Event::Judged(judgement) => {
                self.result(app, judgement, job);
                self.send(RunEvent::Progress { progress: app.standing(workspace, problem) });
            }
        };
        let request = practice::Request { pairing, options: job.options, search: Search::QUICK, began: self.began };
        let attempted = practice::attempt(&app.grader, &app.root, request, &self.cancel, &mut on_event);
        let Some(judgement) = attempted.map(|attempted| attempted.judgement) else { return };
        self.send(RunEvent::advice(&AUDIENCE.view(&judgement), problem, &app.token));
        if judgement.obstacle.is_none() {
            self.own_work(app, job);
        }
    }

    fn own_work(&self, app: &App, job: &Job) {
        let problem = &*job.problem;
        let cases = CaseFile::beside(&app.root.join(&job.submission.files.main.path), &problem.slug, &app.root);
        let work = own_work::run(&app.grader, job, &cases, &self.cancel).unwrap_or_else(|fault| {
            let cases = own_work::Runs { error: Some(app.fault(fault).error), ..Default::default() };
            own_work::OwnWork { cases, ..Default::default() }
        });
        if !work.is_empty() {
            self.send(RunEvent::OwnWork {
                cases: RunsView::of(work.cases, problem),
                tests: RunsView::of(work.tests, problem),
            });
        }
    }
}
