//! A run from the editor, streamed as lines of JSON. A scored run is a submission, and outlives the tab.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::header::{CONTENT_TYPE, HeaderName};
use axum::response::IntoResponse;
use tokio::sync::mpsc;

use super::visit::Visit;
use crate::course::db::submissions::{Received, Version};
use crate::course::site::{Task, broken, not_found, unusable};
use crate::grading::{self, Event, Fault, Job, Options, Pairing, Search};
use crate::model::judgement::Obstacle;
use crate::model::report::SubmissionResult;
use crate::practice::cases::OwnCase;
use crate::problem::Problem;
use crate::render::audience::{Audience, Feedback};
use crate::sandbox::Cancel;
use crate::submission::Submission;
use crate::web::files::Choice;
use crate::web::reply::{Failure, blocking};
use crate::web::run::{CancelOnDrop, Mode, Request, RunEvent, next_lines};
use crate::web::view::{ResultView, TestView};

pub const JUDGE_ERROR: &str =
    "This could not be judged, through no fault of yours. It costs no attempt, and the staff can see why.";

pub async fn start(
    mut visit: Visit,
    Path(slug): Path<String>,
    Query(choice): Query<Choice>,
    Json(request): Json<Request>,
) -> Result<impl IntoResponse, Failure> {
    visit.now = crate::store::now();
    let ((sender, lines), cancel) = (mpsc::unbounded_channel(), Cancel::default());
    let held = (lines, CancelOnDrop(cancel.clone()));
    blocking(move || {
        let visit = Arc::new(visit);
        let shown = visit.problem(&slug)?;
        let version = visit.save(&shown, &choice, &request.edit)?.version;
        let files = visit.in_editor(&shown, &choice, request.edit.text)?;
        let submission = Submission { author: visit.login().into(), files, answers_several: false };
        let (problem, audience) = (shown.problem.clone(), shown.access.audience());
        let run = Run { visit: visit.clone(), sender: sender.clone(), cancel, problem, audience, submission };
        // The editor must learn of the save, even if the run is refused.
        run.send(RunEvent::Saved { version });
        let task: Result<Task, Failure> = match request.mode {
            Mode::Tests => visit.hand_in(&shown, run.submission.files.clone()).map(|received| {
                run.send(RunEvent::Received { id: received.id, at: received.at });
                Box::new(move |_: &_, workers: Option<&dyn grading::Queue>| run.scored(workers, &received)) as _
            }),
            Mode::Examples => run.unscored(Run::examples),
            Mode::Input => run.unscored(|run| run.own_input(OwnCase { input: request.input, expected: None })),
            Mode::Growth => Err(unusable("the course site does not measure growth")),
        };
        match task {
            Ok(task) => visit.site.queue.push(visit.login(), task),
            Err(Failure { error, .. }) => drop(sender.send(RunEvent::Error { error })),
        }
        Ok(())
    })
    .await?;
    let stream = futures_util::stream::unfold(held, |mut held| async {
        Some((Ok::<_, Infallible>(next_lines(&mut held.0).await?), held))
    });
    // The second keeps nginx from holding the lines back.
    let headers = [(CONTENT_TYPE, "application/x-ndjson"), (HeaderName::from_static("x-accel-buffering"), "no")];
    Ok((headers, Body::from_stream(stream)))
}

struct Run {
    visit: Arc<Visit>,
    sender: mpsc::UnboundedSender<RunEvent>,
    /// Only unscored runs heed it.
    cancel: Cancel,
    problem: Arc<Problem>,
    audience: Audience,
    submission: Submission,
}

impl Run {
    fn send(&self, event: RunEvent) {
        // The tab may have been closed.
        let _ = self.sender.send(event);
    }

    fn send_result(&self, result: &SubmissionResult) {
        self.send(RunEvent::Result { result: ResultView::of(result, &self.problem) });
    }

    fn relay(&self, event: Event) {
        let shows_tests = self.audience != Audience::Student(Feedback::Examples);
        match event {
            Event::Building => self.send(RunEvent::Building),
            Event::Running { total } if shows_tests => self.send(RunEvent::Running { total }),
            Event::Tested(test) if shows_tests => {
                let test = self.audience.test(test, &self.submission.files.main.path);
                self.send(RunEvent::Tested { test: TestView::of(&test, &self.problem) });
            }
            Event::Running { .. } | Event::Tested(_) => {}
            Event::Judged(judgement) => {
                let mut result = self.audience.view(judgement);
                if let Some(Obstacle::Fault(_)) = judgement.obstacle {
                    result.message = Some(JUDGE_ERROR.into());
                }
                self.send_result(&result);
            }
        }
    }

    fn scored(&self, workers: Option<&dyn grading::Queue>, received: &Received) {
        let judgement = self.visit.site.judge(workers, received, Version::Current, &mut |event| self.relay(event));
        if let Ok(progress) = self.visit.problem(&received.problem).and_then(|shown| self.visit.progress(&shown)) {
            self.send(RunEvent::Progress { progress });
        }
        if let Some(judgement) = judgement {
            self.send(RunEvent::advice(&self.audience.view(&judgement), &self.problem, ""));
        }
    }

    fn unscored(self, work: impl FnOnce(&Self) -> Result<(), Failure> + Send + 'static) -> Result<Task, Failure> {
        self.visit.site.admit(self.visit.login())?;
        Ok(Box::new(move |_, _| {
            if !self.cancel.is_cancelled()
                && let Err(Failure { error, .. }) = work(&self)
            {
                self.send(RunEvent::Error { error });
            }
        }))
    }

    fn examples(&self) -> Result<(), Failure> {
        let entry = self.visit.course.entry(&self.problem.slug).ok_or_else(not_found)?;
        let pairing = Pairing { entry, submission: self.submission.clone() };
        let options = Options { examples_only: true, ..Options::default() };
        self.visit.site.grader.grade(&pairing, options, Search::NONE, &self.cancel, &mut |event| self.relay(event));
        Ok(())
    }

    fn own_input(&self, case: OwnCase) -> Result<(), Failure> {
        let job =
            Job { problem: self.problem.clone(), submission: self.submission.clone(), options: Options::default() };
        let input = case.without_labels(&self.problem).input;
        match self.visit.site.grader.try_input(&job, &input, None, &self.cancel) {
            Ok(tried) => self.send_result(&self.audience.view_own_input(&tried.map_err(unusable)?)),
            Err(Fault::Cancelled) => {}
            Err(fault) => return Err(broken(fault)),
        }
        Ok(())
    }
}
