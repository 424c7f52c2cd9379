//! The Cargo projects among the files that one student sends to the course site. They are found as in a download.

use super::Scope;
use super::crates::CargoProblems;
use super::files::{Content, Listing, list_uploads};
use super::layout::Reader;
use super::placing::{Item, Outcome, of_crates};
use super::tree::OwnFile;
use crate::model::interface::Source;
use crate::model::report::Unmatched;
use crate::problem::Entry;
use crate::submission::Sources;

#[derive(Default)]
pub struct Projects<'a> {
    /// Each with its problem.
    pub found: Vec<(&'a Entry, Sources)>,
    /// What cannot be read, and what belongs to a project but cannot be graded.
    pub refused: Vec<Unmatched>,
    /// The paths of the files that belong to no project.
    pub rest: Vec<String>,
}

/// `uploads` are paths and bytes. An archive among them counts as a folder.
pub fn projects<'a>(uploads: &[(String, Vec<u8>)], scope: &Scope<'a>) -> Result<Projects<'a>, String> {
    let mut cargo = CargoProblems::of(scope);
    // A student may not learn of the others.
    cargo.all.retain(|problem| scope.set.iter().flatten().any(|entry| entry.slug() == problem.entry.slug()));
    let Listing { files, refused, .. } = list_uploads(uploads, &cargo)?;
    let refused = refused.into_iter().map(|(parts, reason)| Unmatched { path: parts.join("/"), reason });
    let mut projects = Projects { refused: refused.collect(), ..Projects::default() };

    let reader = Reader::one_author("");
    let files = files.into_iter().filter(|(_, content)| !matches!(content, Content::Ignored(_)));
    let items = files.map(|(parts, content)| Item { path: parts.join("/"), origin: reader.origin(&parts), content });
    let (items, unread): (Vec<_>, _) = (items.collect(), Source::new("", ""));
    let (items, own): (Vec<_>, Vec<OwnFile>) = items.iter().filter_map(|item| Some((item, item.own(&unread)?))).unzip();
    let mut outcomes = of_crates(cargo.find(&own), &items, &own);
    for (index, Item { path, content, .. }) in items.into_iter().enumerate() {
        let mut refuse = |reason| projects.refused.push(Unmatched { path: path.clone(), reason });
        match (content, outcomes.remove(&index)) {
            (Content::Refused(reason), _) => refuse(reason.clone()),
            (_, Some(Outcome::Refused(reason))) => refuse(reason),
            (_, Some(Outcome::Graded(answers))) => {
                projects.found.extend(answers.into_iter().map(|(claim, files)| (claim.entry, files)));
            }
            (_, Some(Outcome::Ignored(_))) => {}
            (_, None) => projects.rest.push(path.clone()),
        }
    }
    Ok(projects)
}
