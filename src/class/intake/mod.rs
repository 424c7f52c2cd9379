//! Reads a download, and says of every file in it whose it is and what becomes of it.

mod archive;
mod claims;
mod crates;
mod detect;
mod files;
mod layout;
mod origin;
mod placing;
pub mod projects;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use claims::Scope;
pub use crates::no_editable_file;
pub use layout::Layout;

use super::InputError;
use super::assignment::Counts;
use super::enrolment::Sender;
use super::lateness::Receipt;
use super::student::Work;
use crate::disk;
use crate::grading::Pairing;
use crate::model::names;
use crate::model::report::Unmatched;
use crate::submission::Submission;
use claims::Basis;
use crates::CargoProblems;
use detect::Detector;
use files::{Content, Listing, NOT_SOURCE, PROJECT_FILE};
use layout::Reader;
use origin::Origin;
use placing::{Item, Outcome, Placed, place};

/// A file that is graded, with one problem that it answers.
pub struct SentFile<'a> {
    pub pairing: Pairing<'a>,
    /// Among the intake's senders.
    pub sender: usize,
    pub receipt: Receipt,
    pub work: Work,
    /// A later file for the same problem replaces it only if this is the same too.
    series: String,
}

impl<'a> SentFile<'a> {
    pub fn new(pairing: Pairing<'a>, sender: usize, receipt: Receipt, work: Work) -> Self {
        Self { pairing, sender, receipt, work, series: String::new() }
    }
}

/// What a sender's files promise, to be held against what is graded.
#[derive(Default)]
struct Promised {
    /// The problems of those of their files that answer several.
    problems: BTreeSet<String>,
    last_receipt: Receipt,
}

#[derive(Default)]
pub struct Intake<'a> {
    pub layouts: Vec<Layout>,
    pub senders: Vec<Sender>,
    pub files: Vec<SentFile<'a>>,
    pub unmatched: Vec<Unmatched>,
    /// Litter, project files, helpers and earlier attempts: nothing that needs a look.
    pub ignored: Vec<Unmatched>,
    /// The downloads that lie outside the workspace, and so are shown by their whole paths.
    pub outside: Vec<PathBuf>,
    by_key: BTreeMap<String, usize>,
    /// For each sender.
    promised: Vec<Promised>,
}

pub struct Request<'a> {
    pub scope: Scope<'a>,
    /// Every file is this author's, unless it lies in the workspace's `submissions/`.
    pub sole_author: Option<String>,
    /// Whose a lone source file is.
    pub owner: String,
    /// Of the attempts in a download that keeps them all.
    pub counts: Counts,
}

/// One of the paths that were given.
struct Download<'c> {
    path: PathBuf,
    listing: Listing<'c>,
}

impl<'c> Download<'c> {
    fn read(given: &Path, cargo: &'c CargoProblems) -> Result<Self, InputError> {
        let path = given
            .canonicalize()
            .map_err(|error| InputError::new(given, format!("it cannot be read: {error}. Check the path")))?;
        Ok(Self { listing: files::list(&path, cargo).map_err(|cause| InputError::new(given, cause))?, path })
    }

    fn reader(&self, request: &Request, cargo: &CargoProblems, may_be_student: bool) -> Reader {
        let (workspace, Listing { base, files, .. }) = (request.scope.workspace, &self.listing);
        let slugs: Vec<_> = workspace.catalog().entries().iter().map(|entry| names::fold(entry.slug())).collect();
        let problem_of =
            |text: &str| Some(request.scope.problem.or_else(|| workspace.problem_of(text, "").ok())?.slug().into());
        let modules = cargo.all.iter().flat_map(|problem| &problem.project.expected_files);
        let modules: Vec<_> = modules.map(|name| names::fold(layout::stem(tree::split_folder(name).1))).collect();
        let mut reader = match (base.strip_prefix(workspace.submissions_folder()), &request.sole_author) {
            (Ok(inside), _) if base.is_dir() => Reader::in_workspace(inside, files),
            (_, Some(author)) => Reader::one_author(author),
            _ if *base != self.path => Reader::one_author(&request.owner),
            _ => Detector { files, slugs: &slugs, modules: &modules, problem_of: &problem_of, may_be_student }
                .reader(&self.path),
        };
        reader.slugs = slugs;
        reader
    }
}

impl<'a> Intake<'a> {
    /// For work that came in by another way than a download.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub fn of(senders: Vec<Sender>, files: Vec<SentFile<'a>>) -> Self {
        Self { senders, files, ..Self::default() }
    }

    /// With no paths, the workspace's `submissions/` is read.
    pub fn read(paths: &[PathBuf], request: &Request<'a>) -> Result<Self, InputError> {
        let own =
            Some(request.scope.workspace.submissions_folder()).filter(|folder| paths.is_empty() && folder.exists());
        let cargo = CargoProblems::of(&request.scope);
        let downloads: Vec<_> =
            paths.iter().chain(&own).map(|path| Download::read(path, &cargo)).collect::<Result<_, _>>()?;
        // As in `gauntlet grade class/*`.
        let are_students = downloads.len() > 1
            && downloads.iter().all(|download| download.reader(request, &cargo, true).layout == Layout::OneAuthor);
        let (mut intake, mut seen) = (Self::default(), BTreeSet::new());
        for download in downloads {
            intake.add(
                &download.reader(request, &cargo, are_students),
                download.listing,
                &request.scope,
                &cargo,
                &mut seen,
            );
        }
        if request.counts == Counts::Last {
            intake.drop_earlier_attempts();
        }
        intake.name_authors();
        intake.find_aliases();
        intake.note_lost_work();
        Ok(intake)
    }

    fn add(
        &mut self,
        reader: &Reader,
        listing: Listing,
        scope: &Scope<'a>,
        cargo: &CargoProblems<'a>,
        seen: &mut BTreeSet<String>,
    ) {
        let Listing { base, files, refused, .. } = listing;
        let root = scope.workspace.root();
        let shown = |parts: &[String]| disk::shown(&base.join(parts.join("/").trim_end_matches('/')), root);
        self.unmatched.extend(refused.into_iter().map(|(parts, reason)| Unmatched { path: shown(&parts), reason }));
        self.outside.extend((!base.starts_with(root)).then(|| base.clone()));
        if !self.layouts.contains(&reader.layout) {
            self.layouts.push(reader.layout);
        }
        let items = files.into_iter().map(|(parts, content)| Item {
            path: shown(&parts),
            origin: reader.origin(&parts),
            content,
        });
        let items: Vec<_> = items.filter(|item| seen.insert(item.path.clone())).collect();
        let mut placed = place(&items, scope, cargo);
        for (index, Item { path, origin, content }) in items.into_iter().enumerate() {
            let file = |reason: &str| Unmatched { path: path.clone(), reason: reason.into() };
            match (content, origin, placed.remove(&index)) {
                (Content::Text(_), Some(origin), _) if origin.is_receipt => {
                    self.sender(&origin);
                    self.ignored.push(file("it is the course site's record of the attempt"));
                }
                (Content::Refused(reason), Some(origin), _) => self.refuse(file(&reason), &origin),
                (_, Some(origin), Some(placed)) => self.take(path, &origin, placed, scope),
                (Content::Ignored(reason), origin, _) => self.pass_over(file(reason), origin, reader),
                (Content::Manifest(_), origin, _) => self.pass_over(file(PROJECT_FILE), origin, reader),
                (_, None, _) => {
                    let layout = reader.layout.label();
                    self.unmatched.push(file(&format!(
                        "its name does not say whose it is, in this layout ({layout}); grade it on its own"
                    )));
                }
                // A stray file beside the students' folders is nobody's.
                (_, Some(origin), _) if origin.is_loose => self.unmatched.push(file(NOT_SOURCE)),
                (_, Some(origin), _) => self.refuse(file(NOT_SOURCE), &origin),
            }
        }
    }

    fn pass_over(&mut self, file: Unmatched, origin: Option<Origin>, reader: &Reader) {
        // A clone with no solution in it yet is a student all the same.
        if let Some(origin) = origin.filter(|origin| !origin.is_loose && reader.layout != Layout::OneAuthor) {
            self.sender(&origin);
        }
        self.ignored.push(file);
    }

    fn sender(&mut self, origin: &Origin) -> usize {
        let index = *self.by_key.entry(origin.key.clone()).or_insert_with(|| {
            let (author, person) = (origin.author.clone(), origin.person.clone());
            self.senders.push(Sender { author, person, ..Sender::default() });
            self.promised.push(Promised::default());
            self.senders.len() - 1
        });
        let last = &mut self.promised[index].last_receipt;
        if origin.receipt.time() >= last.time() {
            last.clone_from(&origin.receipt);
        }
        index
    }

    fn refuse(&mut self, file: Unmatched, origin: &Origin) {
        let sender = self.sender(origin);
        self.senders[sender].unmatched.push(file.clone());
        self.unmatched.push(file);
    }

    /// Takes a file in, once for each problem that it is graded for.
    fn take(&mut self, path: String, origin: &Origin, Placed { outcome, answered }: Placed<'a>, scope: &Scope) {
        let (sender, answers_several) = (self.sender(origin), answered.len() > 1);
        if scope.set.is_none() && answers_several {
            self.promised[sender].problems.extend(answered.iter().map(|entry| entry.slug().into()));
        }
        let answers = match outcome {
            Outcome::Graded(answers) => answers,
            Outcome::Ignored(reason) => return self.ignored.push(Unmatched { path, reason: reason.into() }),
            Outcome::Refused(reason) => return self.refuse(Unmatched { path, reason }, origin),
        };
        for (claim, files) in answers {
            let submission = Submission { author: String::new(), files, answers_several };
            let pairing = Pairing { entry: claim.entry, submission };
            let work = Work::of(&pairing, scope.workspace.languages());
            // A file that may not have been meant for the problem replaces only one of the same name.
            let series = if claim.basis == Basis::Own { String::new() } else { origin.own_name.clone() };
            self.files.push(SentFile { series, ..SentFile::new(pairing, sender, origin.receipt.clone(), work) });
        }
    }

    /// When a sender last handed anything in.
    pub fn last_receipt(&self, sender: usize) -> Receipt {
        self.promised.get(sender).map(|promised| promised.last_receipt.clone()).unwrap_or_default()
    }

    fn note_lost_work(&mut self) {
        let mut has_last = vec![false; self.senders.len()];
        for file in &self.files {
            let promised = &mut self.promised[file.sender];
            promised.problems.remove(file.pairing.entry.slug());
            has_last[file.sender] |= file.receipt.time() == promised.last_receipt.time();
        }
        for ((sender, promised), has_last) in self.senders.iter_mut().zip(&self.promised).zip(has_last) {
            sender.notes.extend(promised.problems.iter().map(|slug| {
                format!(
                    "a file answers several problems, and {slug} is not graded; list `problems` in an assignment file"
                )
            }));
            if promised.last_receipt.time().is_some() && !has_last {
                sender.notes.push("the latest attempt holds nothing that could be graded".into());
            }
        }
    }

    /// Of several attempts at one problem, the latest counts.
    fn drop_earlier_attempts(&mut self) {
        let series = |file: &SentFile<'a>| (file.sender, file.pairing.entry.slug(), file.series.clone());
        let mut latest = BTreeMap::new();
        for file in &self.files {
            let known = latest.entry(series(file)).or_insert(None);
            *known = file.receipt.time().max(*known);
        }
        self.ignore("a later attempt replaces it", |file| file.receipt.time() < latest[&series(file)]);
    }

    /// Grades these files no longer. One that still counts for another problem is not listed.
    pub(super) fn ignore(&mut self, reason: &str, is_dropped: impl Fn(&SentFile<'a>) -> bool) {
        let dropped = self.files.extract_if(.., |file| is_dropped(file));
        let mut paths: BTreeSet<_> = dropped.map(|file| file.pairing.submission.files.main.path).collect();
        let graded = self.graded_paths();
        paths.retain(|path| !graded.contains(path.as_str()));
        self.ignored.extend(paths.into_iter().map(|path| Unmatched { path, reason: reason.into() }));
    }

    pub fn graded_paths(&self) -> BTreeSet<&str> {
        self.files.iter().map(|file| file.pairing.submission.files.main.path.as_str()).collect()
    }

    /// Two students with one name are told apart by their ids.
    fn name_authors(&mut self) {
        let mut counts = BTreeMap::new();
        self.senders.iter().for_each(|sender| *counts.entry(sender.author.clone()).or_insert(0) += 1);
        for sender in self.senders.iter_mut().filter(|sender| counts[&sender.author] > 1) {
            // No two groups have one name.
            sender.person.may_be_group = false;
            if let Some(id) = &sender.person.site_id {
                sender.author = format!("{} ({id})", sender.author);
            }
        }
        for file in &mut self.files {
            file.pairing.submission.author.clone_from(&self.senders[file.sender].author);
        }
    }

    /// Folders such as `hw1-ada` and `hw1-bo` may stand for the logins `ada` and `bo`.
    fn find_aliases(&mut self) {
        let is_break = |letter: char| "-_ ".contains(letter);
        let names = self.senders.iter().filter(|sender| sender.person.site_id.is_none()).map(|sender| &sender.author);
        let names: Vec<Vec<_>> = names.map(|name| name.split_inclusive(is_break).collect()).collect();
        let [first, _, ..] = &names[..] else { return };
        let is_common =
            |count: &usize| names.iter().all(|name| name.len() > *count && name[..*count] == first[..*count]);
        let common = first[..(1..first.len()).take_while(is_common).count()].concat();
        for sender in &mut self.senders {
            // `student-7` is not whoever has the id 7.
            let rest = sender.author.strip_prefix(&common).filter(|rest| rest.contains(char::is_alphabetic));
            sender.person.alias = rest.map(str::to_owned);
        }
    }
}
