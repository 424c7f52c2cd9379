//! The Cargo projects among one student's files, for `test` and the course site. They are found as in a download.

use std::path::Path;

use super::Scope;
use super::crates::CargoProblems;
use super::files::{self, Content, Listing};
use super::layout::Reader;
use super::placing::{Item, Outcome, of_crates};
use super::tree::OwnFile;
use crate::disk;
use crate::model::interface::Source;
use crate::model::report::Unmatched;
use crate::problem::Entry;
use crate::submission::Sources;

pub struct Answer<'a> {
    pub entry: &'a Entry,
    /// Loose files are shown where they would lie in a crate.
    pub files: Sources,
    /// Where the main one really is.
    pub path: String,
}

#[derive(Default)]
pub struct Projects<'a> {
    pub found: Vec<Answer<'a>>,
    /// What belongs to a project, but cannot be graded.
    pub refused: Vec<Unmatched>,
    /// What belongs to no project, and cannot be read.
    pub unreadable: Vec<Unmatched>,
    /// The paths of the other files that belong to no project.
    pub rest: Vec<String>,
}

impl<'a> Projects<'a> {
    /// `uploads` are paths and bytes. An archive among them counts as a folder.
    #[cfg(feature = "web")]
    pub fn in_uploads(uploads: &[(String, Vec<u8>)], scope: &Scope<'a>) -> Result<Self, String> {
        let mut cargo = CargoProblems::of(scope);
        // A student may not learn of the others.
        cargo.all.retain(|problem| scope.set.iter().flatten().any(|entry| entry.slug() == problem.entry.slug()));
        Ok(Self::among(files::list_uploads(uploads, &cargo)?, &cargo, |parts| parts.join("/")))
    }

    pub fn in_folder(folder: &Path, scope: &Scope<'a>) -> Result<Self, String> {
        let cargo = CargoProblems::of(scope);
        let mut listing = files::list(folder, &cargo)?;
        // The folder's own name may be all that says what it is for.
        let (outer, name) = (folder.parent().unwrap_or(folder), folder.file_name().unwrap_or_default());
        let named = |parts: Vec<String>| [vec![name.to_string_lossy().into_owned()], parts].concat();
        listing.files = listing.files.into_iter().map(|(parts, content)| (named(parts), content)).collect();
        Ok(Self::among(listing, &cargo, |parts| disk::shown(&outer.join(parts.join("/")), scope.workspace.root())))
    }

    fn among(listing: Listing, cargo: &CargoProblems<'a>, shown: impl Fn(&[String]) -> String) -> Self {
        let unreadable = listing.refused.into_iter().map(|(parts, reason)| Unmatched { path: shown(&parts), reason });
        let mut projects = Self { unreadable: unreadable.collect(), ..Self::default() };

        let reader = Reader::one_author("");
        let files = listing.files.into_iter().filter(|(_, content)| !matches!(content, Content::Ignored(_)));
        let items = files.map(|(parts, content)| Item { path: shown(&parts), origin: reader.origin(&parts), content });
        let (items, unread): (Vec<_>, _) = (items.collect(), Source::new("", ""));
        let (items, own): (Vec<_>, Vec<OwnFile>) =
            items.iter().filter_map(|item| Some((item, item.own(&unread)?))).unzip();
        let mut outcomes = of_crates(cargo.find(&own), &items, &own);
        for (index, Item { path, content, .. }) in items.into_iter().enumerate() {
            let file = |reason: &str| Unmatched { path: path.clone(), reason: reason.into() };
            match (content, outcomes.remove(&index)) {
                (Content::Refused(reason), None) => projects.unreadable.push(file(reason)),
                (Content::Refused(reason), _) => projects.refused.push(file(reason)),
                (_, Some(Outcome::Refused(reason))) => projects.refused.push(file(&reason)),
                (_, Some(Outcome::Graded(answers))) => {
                    projects.found.extend(answers.into_iter().map(|(claim, files)| Answer {
                        entry: claim.entry,
                        files,
                        path: path.clone(),
                    }))
                }
                (_, Some(Outcome::Ignored(_))) => {}
                (_, None) => projects.rest.push(path.clone()),
            }
        }
        projects
    }
}
