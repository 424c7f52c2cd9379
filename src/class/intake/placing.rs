//! What becomes of each file of a download. Those that were sent together are looked at together.

use std::collections::BTreeMap;

use super::claims::{Claim, Fate, Scope};
use super::crates::{CargoProblems, Found, Remark};
use super::files::Content;
use super::origin::Origin;
use super::tree::OwnFile;
use crate::model::interface::Source;
use crate::problem::Entry;
use crate::submission::Sources;

pub struct Item {
    /// As it is shown.
    pub path: String,
    pub origin: Option<Origin>,
    pub content: Content,
}

impl Item {
    /// `unread` stands for the text of a file that has none.
    pub fn own<'f>(&'f self, unread: &'f Source) -> Option<OwnFile<'f>> {
        Some(OwnFile { origin: self.origin.as_ref()?, source: self.content.source().unwrap_or(unread) })
    }

    pub fn source(&self) -> Option<Source> {
        Some(Source { path: self.path.clone(), ..self.content.source()?.clone() })
    }
}

pub struct Placed<'a> {
    pub outcome: Outcome<'a>,
    /// Every problem for which the file holds an answer, graded or not.
    pub answered: Vec<&'a Entry>,
}

pub enum Outcome<'a> {
    /// For each of these problems, with all that it is built with there.
    Graded(Vec<(Claim<'a>, Sources)>),
    Ignored(&'static str),
    Refused(String),
}

/// By index. A file that is neither source nor a part of a Cargo project has no entry.
pub fn place<'a>(items: &[Item], scope: &Scope<'a>, cargo: &CargoProblems<'a>) -> BTreeMap<usize, Placed<'a>> {
    let unread = Source::new("", "");
    let mut uploads = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (index, item) in items.iter().enumerate() {
        if let Some(file) = item.own(&unread).filter(|_| !matches!(item.content, Content::Ignored(_))) {
            let (indices, own) = uploads.entry((&file.origin.key, file.origin.receipt.time())).or_default();
            indices.push(index);
            own.push(file);
        }
    }
    let mut placed = BTreeMap::new();
    for (indices, own) in uploads.into_values() {
        let items: Vec<_> = indices.iter().map(|index| &items[*index]).collect();
        let outcomes = of_crates(cargo.find(&own), &items, &own);
        let is_source = |at: &usize| matches!(items[*at].content, Content::Source(_) | Content::Header(_));
        let rest: Vec<_> = (0..own.len()).filter(|at| is_source(at) && !outcomes.contains_key(at)).collect();
        let placings = scope.sort(&Vec::from_iter(rest.iter().map(|at| own[*at])));
        for (at, placing) in rest.into_iter().zip(placings) {
            let outcome = match placing.fate {
                Fate::Graded { claims, helpers } => {
                    let main = Source { path: items[at].path.clone(), ..own[at].source.clone() };
                    let files = Sources::with_helpers(main, helpers);
                    Outcome::Graded(claims.into_iter().map(|claim| (claim, files.clone())).collect())
                }
                Fate::Ignored(reason) => Outcome::Ignored(reason),
                Fate::Refused(reason) => Outcome::Refused(reason),
            };
            placed.insert(indices[at], Placed { outcome, answered: placing.answered });
        }
        placed
            .extend(outcomes.into_iter().map(|(at, outcome)| (indices[at], Placed { outcome, answered: Vec::new() })));
    }
    placed
}

pub fn of_crates<'a>(found: Found<'a>, items: &[&Item], own: &[OwnFile]) -> BTreeMap<usize, Outcome<'a>> {
    let outcome = |remark| match remark {
        Remark::Ignored(reason) => Outcome::Ignored(reason),
        Remark::Refused(reason) => Outcome::Refused(reason),
    };
    let mut outcomes: BTreeMap<_, _> = found.remarks.into_iter().map(|(at, remark)| (at, outcome(remark))).collect();
    for one in found.crates {
        let unread = one.files.values().filter(|at| items[**at].content.source().is_none());
        outcomes.extend(
            unread.map(|at| (*at, Outcome::Ignored("it is not a text of up to 1 MiB, so its project goes without it"))),
        );
        match (one.sources(items, own[one.main]), outcomes.get_mut(&one.main)) {
            (Ok(files), Some(Outcome::Graded(answers))) => answers.push((one.claim, files)),
            (Ok(files), _) => drop(outcomes.insert(one.main, Outcome::Graded(vec![(one.claim, files)]))),
            (Err(reason), _) => drop(outcomes.insert(one.main, Outcome::Refused(reason))),
        }
    }
    outcomes
}
