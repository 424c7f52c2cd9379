//! Picks a Cargo problem's editable files out of an upload, or out of what `gauntlet submit` has found.

use axum::Json;

use super::visit::{Shown, Visit};
use crate::class::intake::projects::{Answer, Projects};
use crate::class::intake::{Scope, no_editable_file};
use crate::course::protocol::{Folder, Parcel, Sorted};
use crate::course::site::unusable;
use crate::model::names;
use crate::model::project::Project;
use crate::problem::Entry;
use crate::submission::Sources;
use crate::web::reply::{Failure, Reply};

impl Visit {
    fn projects<'a>(
        &'a self,
        files: &[(String, Vec<u8>)],
        problem: Option<&'a Entry>,
    ) -> Result<Projects<'a>, Failure> {
        let set = Some(self.problems()?.iter().map(|shown| shown.entry).collect());
        let found = Projects::in_uploads(files, &Scope { workspace: &self.course.workspace, problem, set });
        let mut found = found.map_err(|cause| unusable(format!("this cannot be used: {cause}")))?;
        found.refused.append(&mut found.unreadable);
        Ok(found)
    }

    /// The one project in an upload: a zip of it, or its editable files.
    pub(super) fn uploaded_project(
        &self,
        shown: &Shown,
        project: &Project,
        files: &[(String, Vec<u8>)],
    ) -> Result<Sources, Failure> {
        let Projects { mut found, refused, .. } = self.projects(files, Some(shown.entry))?;
        // Nothing is submitted without a file that may have been meant to go with it.
        if !refused.is_empty() {
            let lines: Vec<_> = refused.iter().take(5).map(|file| format!("{}: {}", file.path, file.reason)).collect();
            return Err(unusable(format!("nothing was submitted. {}", lines.join(". "))));
        }
        if found.len() > 1 {
            let paths: Vec<_> = found.iter().map(|answer| &answer.files.main.path).collect();
            return Err(unusable(format!("this holds several projects ({}). Send one of them", names::quoted(&paths))));
        }
        Ok(found.pop().ok_or_else(|| unusable(no_editable_file(shown.entry.slug(), project)))?.files)
    }
}

/// The patterns of the editable files, in all the problems that they may see.
pub async fn editable(visit: Visit) -> Reply<Vec<String>> {
    visit
        .work(|visit| {
            let problems = visit.problems()?;
            let patterns =
                problems.iter().filter_map(|shown| shown.entry.project()).flat_map(|project| &project.editable);
            Ok(Json(patterns.map(ToString::to_string).collect()))
        })
        .await
}

/// Nothing is stored: the terminal then submits each parcel.
pub async fn sort(visit: Visit, Json(Folder { problem, files }): Json<Folder>) -> Reply<Sorted> {
    visit
        .work(move |visit| {
            let problem = problem.map(|name| visit.problem_named(&name)).transpose()?;
            let files: Vec<_> = files.into_iter().map(|file| (file.path, file.text.into_bytes())).collect();
            let Projects { found, refused, rest, .. } = visit.projects(&files, problem.map(|shown| shown.entry))?;
            let parcel = |Answer { entry, files, .. }| Parcel { problem: Some(entry.slug().into()), files };
            Ok(Json(Sorted { parcels: found.into_iter().map(parcel).collect(), refused, rest }))
        })
        .await
}
