//! The list of problems, and one problem. Each answer is built from what a student may see.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::files::Choice;
use super::history::ProgressView;
use super::reply::{self, Failure, Reply, with_workspace};
use super::view::ExampleView;
use super::{Shared, html};
use crate::disk;
use crate::grading::Fault;
use crate::language::Language;
use crate::model::limits::MIB;
use crate::model::score;
use crate::practice::curriculum::Curriculum;
use crate::practice::progress::Standing;
use crate::practice::{clock, growth, start};
use crate::problem::{Entry, Kind, Problem};
use crate::render::markdown;
use crate::render::problem_page::{Card, Example, Page, ProjectFile};

const MAX_IMAGE_BYTES: u64 = 16 * MIB;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    pub author: String,
    pub problems: Vec<Listed>,
    pub broken: Vec<Broken>,
    pub score: f64,
    pub clock: Option<clock::Sheet>,
    pub warning: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listed {
    pub card: Card,
    pub standing: Standing,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Broken {
    pub slug: String,
    pub error: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProblemView {
    author: String,
    card: Card,
    worth: String,
    statement: String,
    constraints: Vec<String>,
    limits: String,
    examples: Vec<ExampleView>,
    language: String,
    languages: Vec<String>,
    starter: String,
    /// A tab for each. Empty unless the solution is a Cargo project.
    files: Vec<Tab>,
    open_tests: Vec<ProjectFile>,
    /// The source and the licence.
    credits: [Option<String>; 2],
    progress: ProgressView,
    is_streams: bool,
    can_measure_growth: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Tab {
    name: String,
    starter: String,
}

impl ProblemView {
    pub fn of(
        author: &str,
        problem: &Problem,
        language: &Language,
        allowed: Vec<String>,
        examples: Vec<Example>,
        progress: ProgressView,
        token: &str,
    ) -> Self {
        let page = Page::of(problem, examples, language);
        let render = |text: &str| html::render(text, &problem.slug, token);
        let examples =
            page.examples.iter().map(|one| ExampleView::of(one, problem, one.explanation.as_deref().map(render)));
        // A file that the student has to add needs a tab too.
        let tabs = problem.project().into_iter().flat_map(|project| {
            let starter = |name| project.open.get(name).map(|file| file.text.clone()).unwrap_or_default();
            project.expected_files.iter().map(move |name| Tab { name: name.clone(), starter: starter(name) })
        });
        Self {
            files: tabs.collect(),
            open_tests: page.open_tests.clone(),
            author: author.into(),
            worth: page.card.worth(),
            statement: render(page.statement),
            limits: page.limits(),
            examples: examples.collect(),
            languages: allowed,
            credits: [problem.source.clone(), problem.license.clone()],
            progress,
            is_streams: matches!(problem.kind, Kind::Streams(_)),
            can_measure_growth: growth::unmeasurable(problem).is_none(),
            card: page.card,
            constraints: page.constraints,
            language: page.language,
            starter: page.starter,
        }
    }
}

pub async fn list(State(app): Shared) -> Reply<Listing> {
    with_workspace(app, |app, workspace| {
        let (progress, warning) = app.progress();
        let Curriculum { steps, broken, .. } = Curriculum::load(workspace, &progress);
        let problems: Vec<_> =
            steps.into_iter().map(|step| Listed { card: step.card, standing: step.standing }).collect();
        let broken = broken.into_iter().map(|(slug, error)| Broken { slug, error: error.discreet }).collect();
        let score = score::total(problems.iter().filter_map(|listed| listed.standing.best_score));
        let clock = app.clock().unwrap_or_default();
        Ok(Json(Listing { author: app.student.name.clone(), problems, broken, score, clock, warning }))
    })
    .await
}

pub async fn problem(State(app): Shared, Path(slug): Path<String>, Query(choice): Query<Choice>) -> Reply<ProblemView> {
    with_workspace(app, move |app, workspace| {
        let problem = reply::problem(workspace, &slug)?;
        let language = start::language_for(workspace, &app.student.name, &problem, choice.language.as_deref())
            .map_err(|cause| Failure::new(StatusCode::UNPROCESSABLE_ENTITY, cause))?;
        let allowed =
            problem.languages_among(workspace.languages()).map_err(|fault| app.fault(Fault::Problem(fault)))?;
        let examples = app.grader.examples(&problem).map_err(|fault| app.fault(fault))?;
        let allowed = allowed.iter().map(|one| one.name.clone()).collect();
        let progress = app.standing(workspace, &problem);
        let mut view = ProblemView::of(&app.student.name, &problem, language, allowed, examples, progress, &app.token);
        match app.folder(workspace, &slug) {
            Some((folder, _)) => {
                let added = folder.own_files().into_iter().filter(|(name, _)| name.ends_with(".rs"));
                let added: Vec<_> = added.filter(|(name, _)| view.files.iter().all(|tab| tab.name != *name)).collect();
                view.files.extend(added.into_iter().map(|(name, _)| Tab { name, starter: String::new() }));
            }
            // One file may stand for a whole project.
            None => view.files.clear(),
        }
        Ok(Json(view))
    })
    .await
}

pub async fn image(State(app): Shared, Path((slug, name)): Path<(String, String)>) -> Result<Response, Failure> {
    with_workspace(app, move |_, workspace| {
        let problem = reply::problem(workspace, &slug)?;
        image_of(reply::entry(workspace, &slug)?, problem.public_texts().chain(&problem.editorial), &name)
    })
    .await
}

/// Only an image that one of `texts` shows: the problem's folder also holds the reference.
pub fn image_of<'a>(entry: &Entry, texts: impl Iterator<Item = &'a String>, name: &str) -> Result<Response, Failure> {
    let shown =
        texts.flat_map(|text| markdown::local_images(text)).find(|shown| shown.trim_start_matches("./") == name);
    let bytes = shown.and_then(|shown| disk::text::read_bytes(&entry.folder.join(shown), MAX_IMAGE_BYTES).ok());
    let bytes = bytes.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "there is no such image"))?;
    let kind = match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "svg" => "image/svg+xml".into(),
        "jpg" => "image/jpeg".into(),
        kind => format!("image/{kind}"),
    };
    Ok(([(CONTENT_TYPE, kind)], bytes).into_response())
}
