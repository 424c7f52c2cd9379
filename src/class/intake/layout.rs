//! The ways in which a download names its files, and whose a file is in each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::civil::DateTime;
use serde::Serialize;

use super::files::{Content, Files};
use super::origin::{Origin, canvas, moodle, plain_name, without_copy_mark};
use crate::class::lateness::Receipt;
use crate::class::person::Person;
use crate::class::time::Time;
use crate::model::names::fold;
use crate::submission::without_problem;

const ATTEMPT: &str = "_attempt_";
const TIME_FORMAT: &str = "%Y-%m-%d-%H-%M-%S";
const TIME_LENGTH: usize = 19;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Folders,
    OneAuthor,
    Canvas,
    Moodle,
    Blackboard,
    GithubClassroom,
}

impl Layout {
    pub fn label(self) -> &'static str {
        match self {
            Self::Folders => "a folder per student",
            Self::OneAuthor => "one author's files",
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
            Self::Blackboard => "Blackboard",
            Self::GithubClassroom => "GitHub Classroom",
        }
    }
}

pub struct Reader {
    pub layout: Layout,
    /// How many folders wrap the download.
    wrappers: usize,
    /// The one author, or what every student's name starts with.
    common: String,
    /// The problems' names, folded.
    pub slugs: Vec<String>,
    /// From Blackboard's records: the user name and the full name, by what their files start with.
    records: BTreeMap<String, (String, String)>,
}

pub fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

pub fn is_archive(name: &str) -> bool {
    [".zip", ".gz", ".tgz", ".tar"].iter().any(|end| name.to_lowercase().ends_with(end))
}

pub fn wanted(files: &Files) -> impl Iterator<Item = &Vec<String>> + Clone {
    files.iter().filter(|(_, content)| !content.is_ignored()).map(|(parts, _)| parts)
}

impl Reader {
    pub fn new(layout: Layout, wrappers: usize, common: &str) -> Self {
        Self { layout, wrappers, common: common.into(), slugs: Vec::new(), records: BTreeMap::new() }
    }

    pub fn one_author(author: &str) -> Self {
        Self::new(Layout::OneAuthor, 0, author)
    }

    /// Under `submissions/` the first folder is the author, unless a site's download was unpacked there.
    pub fn in_workspace(inside: &Path, files: &Files) -> Self {
        Self::of_site(files, 0).unwrap_or_else(|| match inside.iter().next() {
            Some(author) => Self::one_author(&author.to_string_lossy()),
            None => Self::new(Layout::Folders, 0, ""),
        })
    }

    /// The site whose pattern most names at this depth follow.
    pub fn of_site(files: &Files, depth: usize) -> Option<Self> {
        let names: BTreeSet<_> = wanted(files).filter_map(|parts| parts.get(depth)).collect();
        let mut readers =
            [Layout::Moodle, Layout::Blackboard, Layout::Canvas].map(|layout| Self::new(layout, depth, "")).into_iter();
        let mut reader = readers.find(|reader| {
            2 * names.iter().filter(|name| reader.on_site(name).is_some()).count() >= names.len().max(1)
        })?;
        if reader.layout == Layout::Blackboard {
            reader.read_records(files, &names);
        }
        Some(reader)
    }

    /// Both the assignment's title and a user name may hold underscores. The records say where one ends,
    /// and failing that the title is what all names share.
    fn read_records(&mut self, files: &Files, names: &BTreeSet<&String>) {
        let starts: Vec<_> = names.iter().filter_map(|name| name.split_once(ATTEMPT)).map(|(start, _)| start).collect();
        let first = starts.first().copied().unwrap_or_default();
        let titles = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
        self.common = titles
            .into_iter()
            .find(|title| starts.iter().all(|start| start.starts_with(title)))
            .unwrap_or_default()
            .into();
        for (parts, content) in files {
            if let (Content::Text(record), Some((start, _))) =
                (content, parts.get(self.wrappers).and_then(|name| name.split_once(ATTEMPT)))
                && let Some((name, user)) = record
                    .text
                    .lines()
                    .next()
                    .and_then(|line| line.split_once(": ")?.1.trim().strip_suffix(')')?.rsplit_once(" ("))
                && parts.len() == self.wrappers + 1
                && start.ends_with(&format!("_{user}"))
            {
                self.records.entry(start.into()).or_insert((user.into(), name.into()));
            }
        }
    }

    /// `None` when the name does not follow the layout.
    pub fn origin(&self, parts: &[String]) -> Option<Origin> {
        let (first, rest) = parts.get(self.wrappers..)?.split_first()?;
        let (origin, own_first) = match self.layout {
            Layout::OneAuthor => (Origin::of_folder(&self.common), first.as_str()),
            Layout::Folders | Layout::GithubClassroom => {
                // In a folder named after a problem, each file or folder is a student's.
                let (own, is_last) = match rest.first().filter(|_| self.slugs.contains(&fold(first))) {
                    Some(second) => (second, rest.len() == 1),
                    None => (first, rest.is_empty()),
                };
                let name = if is_last || is_archive(own) { stem(own) } else { own };
                let is_loose = is_last && !is_archive(own);
                let name = if is_loose { without_problem(name, &self.slugs) } else { name };
                let origin = Origin::of_folder(name.strip_prefix(&self.common).unwrap_or(name));
                (Origin { is_loose, ..origin }, first.as_str())
            }
            _ => self.on_site(first)?,
        };
        // A problem's own name may end like a copy's mark, and then it stays.
        let plain = |part: &str| match (is_archive(part), self.slugs.contains(&fold(stem(part)))) {
            (true, true) => stem(part).into(),
            (true, false) => without_copy_mark(stem(part)).into(),
            (false, true) => part.into(),
            (false, false) => plain_name(part),
        };
        let own_parts: Vec<_> = [own_first].into_iter().chain(rest.iter().map(String::as_str)).collect();
        let own_name = own_parts.iter().copied().map(plain).collect::<Vec<String>>().join("/");
        Some(Origin { own_path: own_parts.join("/"), own_name, ..origin })
    }

    /// The origin, and what is left of the name.
    fn on_site<'n>(&self, name: &'n str) -> Option<(Origin, &'n str)> {
        match self.layout {
            Layout::Canvas => canvas(name),
            Layout::Moodle => moodle(name),
            _ => self.blackboard(name),
        }
    }

    fn blackboard<'n>(&self, name: &'n str) -> Option<(Origin, &'n str)> {
        let (start, after) = name.split_once(ATTEMPT)?;
        let (written, rest) = after.split_at_checked(TIME_LENGTH)?;
        let time = DateTime::strptime(TIME_FORMAT, written).ok()?;
        let (user, full_name) = match self.records.get(start) {
            Some((user, full_name)) => (user.as_str(), full_name.as_str()),
            None => start.strip_prefix(&self.common).map_or((start, start), |user| (user, user)),
        };
        let origin = Origin {
            receipt: Receipt::At(Time::Local(time)),
            is_receipt: rest == ".txt",
            ..Origin::named(user, Person { name: full_name.into(), login: Some(user.into()), ..Person::default() })
        };
        Some((origin, rest.trim_start_matches('_')))
    }
}
