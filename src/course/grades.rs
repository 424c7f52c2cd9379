//! An assignment's grades, derived from its stored submissions by the code of `gauntlet grade`.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rusqlite::Result;

use super::db::Database;
use super::db::submissions::{Outcome, Received};
use super::settings::{Course, Coursework, Member};
use crate::class::assignment::Assignment;
use crate::class::enrolment::Sender;
use crate::class::graded::Class;
use crate::class::intake::{Intake, SentFile};
use crate::class::lateness::Receipt;
use crate::class::standings::Standings;
use crate::class::student::{Attempt, ProblemScore, Student, Work};
use crate::grading::Pairing;
use crate::model::judgement::{Judgement, Obstacle};
use crate::model::report::SubmissionResult;
use crate::render::audience::Audience;
use crate::submission::Sources;

pub struct Grades {
    /// By name.
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
    /// The submissions that could count.
    candidates: Vec<Received>,
    /// The assignment's file, with what staff entered on the site.
    rules: Assignment,
}

impl Grades {
    /// `received` is oldest first. What still waits is left out, and so is the work of staff and of those who left.
    pub fn of(db: &Database, course: &Course, work: &Coursework, received: &[Received]) -> Result<Self> {
        let mut rules = work.rules.clone();
        for (login, text) in db.extensions(&work.id)? {
            if let Err(cause) = rules.extend(&login, &text) {
                rules.warnings.push(format!("the extension for `{login}` was not applied: {cause}"));
            }
        }
        rules.marks.extend(db.marks(&work.id)?.into_iter().map(|(_, mark)| mark));
        let candidates = candidates(course, work, received);
        let (senders, places) = senders(course, &candidates);
        let results: Vec<_> =
            candidates.iter().filter_map(|one| Some((receipt(one), result(one, one.outcome?)))).collect();
        let attempts: Vec<_> = (candidates.iter().zip(&results).zip(places))
            .map(|((one, (receipt, result)), sender)| Attempt { sender, receipt, work: kind(one), result })
            .collect();
        let Standings { students, warnings, .. } = Standings::new(&rules, &course.students, &senders, &attempts);
        Ok(Self { students, warnings, candidates, rules })
    }

    /// Enough for this student's grade.
    pub fn around(db: &Database, course: &Course, work: &Coursework, member: &Member) -> Result<Self> {
        let is_shared = work.rules.group_work == Some(true);
        let received = if is_shared { db.received_for(&work.id) } else { db.received_from(&work.id, &member.login) };
        Self::of(db, course, work, &received?)
    }

    pub fn student(&self, member: &Member) -> Option<&Student> {
        self.students.iter().find(|student| student.row.is_some() && student.row == member.row)
    }

    /// The submission that gave a score.
    pub fn source(&self, problem: &ProblemScore) -> Option<&Received> {
        self.candidates.get(problem.result?)
    }

    /// The submissions that count for somebody, oldest first.
    pub fn counted(&self) -> Vec<&Received> {
        let problems = self.students.iter().flat_map(|student| &student.problems);
        let places: BTreeSet<_> = problems.filter_map(|problem| problem.result).collect();
        places.into_iter().map(|place| &self.candidates[place]).collect()
    }

    /// The same grades with the files and the judgements that count, as `grade` has them.
    pub fn class<'a>(&self, db: &Database, course: &'a Course) -> Result<(Class, Intake<'a>)> {
        let (senders, places) = senders(course, &self.candidates);
        let counted: BTreeSet<_> = self.counted().iter().map(|one| one.id).collect();
        let (mut files, mut judgements) = (Vec::new(), Vec::new());
        for (one, sender) in self.candidates.iter().zip(places).filter(|(one, _)| counted.contains(&one.id)) {
            let found = course.entry(&one.problem).zip(db.judgement(one.id)?);
            let (entry, mut judgement) = found.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
            let mut pairing = Pairing { entry, submission: db.submission(one.id)? };
            move_into(&one.folder(), &mut pairing.submission.files, &mut judgement);
            files.push(SentFile::new(pairing, sender, receipt(one), kind(one)));
            judgements.push(judgement);
        }
        let intake = Intake::of(senders, files);
        Ok((Class::new(&intake, judgements, Audience::Owner, &self.rules, &course.students), intake))
    }
}

/// Reports tell files apart by their paths, and most students' files have the same name.
fn move_into(folder: &str, files: &mut Sources, judgement: &mut Judgement) {
    let mut paths = vec![&mut judgement.path, &mut files.main.path];
    paths.extend(files.others.iter_mut().map(|file| &mut file.path));
    if let Some(Obstacle::Build(error)) = &mut judgement.obstacle {
        paths.extend(error.marks.iter_mut().map(|mark| &mut mark.path));
    }
    paths.extend(judgement.tests.iter_mut().filter_map(|test| test.cause.as_mut()?.file.as_mut()));
    paths.into_iter().for_each(|path| path.insert_str(0, folder));
}

fn candidates(course: &Course, work: &Coursework, received: &[Received]) -> Vec<Received> {
    let is_student = |login: &str| course.members.get(login).is_some_and(|member| !member.is_staff());
    let may_count = |one: &&Received| one.outcome.is_some() && work.has(&one.problem) && is_student(&one.login);
    received.iter().filter(may_count).cloned().collect()
}

/// The senders, and the place among them of each submission's.
fn senders(course: &Course, received: &[Received]) -> (Vec<Sender>, Vec<usize>) {
    let (mut senders, mut known) = (Vec::new(), BTreeMap::new());
    let mut place = |one: &Received| {
        *known.entry(one.login.clone()).or_insert_with(|| {
            let row = course.members.get(&one.login).and_then(|member| member.row);
            let person = row.map(|row| course.students[row].person.clone()).unwrap_or_default();
            senders.push(Sender { author: one.login.clone(), person, row, ..Sender::default() });
            senders.len() - 1
        })
    };
    let places = received.iter().map(&mut place).collect();
    (senders, places)
}

fn receipt(received: &Received) -> Receipt {
    Receipt::at(Timestamp::from_millisecond(received.at).unwrap_or_default())
}

fn kind(received: &Received) -> Work {
    if received.is_starter { Work::Starter } else { Work::Own }
}

/// A result without its tests, which no grade reads.
fn result(received: &Received, Outcome { verdict, score, credit, max_score, .. }: Outcome) -> SubmissionResult {
    let (problem, path) = (received.problem.clone(), received.path.clone());
    let judgement = Judgement { problem, path, score, credit, max_score, ..Judgement::default() };
    SubmissionResult { verdict, ..Audience::Staff.view(&judgement) }
}
