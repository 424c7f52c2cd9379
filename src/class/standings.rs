//! Each student's grade: the best file for each problem, weighted, less any late penalty.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::intake::{Handed, Intake, Layout};
use super::person::{Person, link};
use super::policy::{Lateness, Policy};
use super::roster::{Roster, label};
use crate::model::report::{Report, SubmissionResult, Unmatched};
use crate::model::score::{share, total};
use crate::model::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Graded,
    /// On the roster, but sent nothing.
    Missing,
    /// Sent something, but nothing that could be scored.
    Ungraded,
    JudgeError,
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::Ungraded => "ungraded",
            Self::JudgeError => "judge error",
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Student {
    /// As in the results.
    pub author: String,
    pub name: String,
    pub id: Option<String>,
    pub status: Status,
    /// After the penalty. `None` unless graded: a blank is never a zero.
    pub score: Option<f64>,
    pub max_score: f64,
    pub late: bool,
    /// In points.
    pub penalty: f64,
    pub problems: Vec<ProblemScore>,
    /// What the instructor should check.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub(super) person: Person,
    /// Among the class's results.
    #[serde(skip)]
    pub(super) results: Vec<usize>,
    #[serde(skip)]
    pub(super) unmatched: Vec<Unmatched>,
}

#[derive(Debug, Serialize)]
pub struct ProblemScore {
    pub problem: String,
    /// Weighted, before the penalty.
    pub score: Option<f64>,
    pub max_score: f64,
    /// The file that counts, and its verdict.
    pub path: Option<String>,
    pub verdict: Option<Verdict>,
    #[serde(skip)]
    pub(super) result: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub author: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

/// The scores of an earlier run. A stored `results.json` reads as this.
#[derive(Serialize, Deserialize)]
pub struct Scores {
    students: Vec<Score>,
}

#[derive(Serialize, Deserialize)]
struct Score {
    author: String,
    score: Option<f64>,
}

/// The JSON of `grade`: the report, and what a class adds to it.
#[derive(Serialize)]
pub struct Class {
    #[serde(flatten)]
    pub report: Report,
    pub title: Option<String>,
    pub layouts: Vec<Layout>,
    /// By name.
    pub students: Vec<Student>,
    pub ignored: Vec<Unmatched>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// Slugs, each with its weight.
    #[serde(skip)]
    pub(super) problems: Vec<(String, f64)>,
}

impl Class {
    /// `results` are those of `intake.handed`, in order.
    pub fn new(intake: &Intake, results: Vec<SubmissionResult>, policy: &Policy, roster: Option<&Roster>) -> Self {
        let worth: BTreeMap<_, _> =
            results.iter().map(|result| (result.problem.clone(), f64::from(result.max_score))).collect();
        let problems = policy.problems.clone().unwrap_or_else(|| worth.into_iter().collect());
        let mut students = enrol(intake, roster);
        intake.handed.iter().enumerate().for_each(|(index, handed)| students[handed.sender].results.push(index));
        for (student, sender) in students.iter_mut().zip(&intake.senders) {
            let handed: Vec<_> = student.results.iter().map(|index| &intake.handed[*index]).collect();
            student.notes.extend(sender.doubts(&handed));
        }
        let mut warnings = Vec::new();
        let extensions = extensions(&students, policy, &mut warnings);
        for (index, student) in students.iter_mut().enumerate() {
            let person = student.person.clone();
            let lateness = |handed: &Handed| policy.lateness(handed.receipt, &person, extensions.get(&index).copied());
            student.settle(&problems, &results, &|result| lateness(&intake.handed[result]));
        }
        warnings.extend(unused_penalty(intake, policy, &students).map(str::to_owned));
        warnings.extend(policy.unreadable_time(students.iter().map(|student| &student.person)).map(|time| {
            format!("times such as `{time}` cannot be read, and count as on time. Write them like 2026-10-05 23:59:00")
        }));
        students.sort_by_cached_key(|student| (student.name.to_lowercase(), student.author.clone()));
        let (report, title) = (Report::new(results, intake.unmatched.clone()), policy.title.clone());
        Self {
            report,
            title,
            layouts: intake.layouts.clone(),
            students,
            ignored: intake.ignored.clone(),
            warnings,
            changes: Vec::new(),
            problems,
        }
    }

    pub fn scores(&self) -> Scores {
        Scores {
            students: self
                .students
                .iter()
                .map(|student| Score { author: student.author.clone(), score: student.score })
                .collect(),
        }
    }

    /// Notes whose score differs from an earlier run's.
    pub fn compare_with(&mut self, earlier: Scores) {
        let earlier: BTreeMap<_, _> =
            earlier.students.into_iter().map(|student| (student.author, student.score)).collect();
        let change = |student: &Student| {
            let before = *earlier.get(&student.author).filter(|before| **before != student.score)?;
            Some(Change { author: student.author.clone(), before, after: student.score })
        };
        self.changes = self.students.iter().filter_map(change).collect();
    }

    /// The result that counts, for each student and problem.
    pub fn counted(&self) -> impl Iterator<Item = &SubmissionResult> {
        self.students
            .iter()
            .flat_map(|student| &student.problems)
            .filter_map(|problem| Some(&self.report.results[problem.result?]))
    }

    pub fn max_score(&self) -> f64 {
        total(self.problems.iter().map(|(_, weight)| *weight))
    }
}

/// Why a late penalty can apply to nobody.
fn unused_penalty(intake: &Intake, policy: &Policy, students: &[Student]) -> Option<&'static str> {
    let has_times = intake.layouts.contains(&Layout::Blackboard)
        || students.iter().any(|student| student.person.submitted.is_some());
    if !policy.has_penalty() || intake.layouts.contains(&Layout::Canvas) {
        None
    } else if !has_times {
        Some(
            "this download does not record when work came in, so nobody is late. Give a roster with a `submitted` column",
        )
    } else {
        (!policy.has_due()).then_some("the assignment has a late penalty but no `due`, so nobody is late")
    }
}

/// The senders, in their order, and then those on the roster who are not among them.
fn enrol(intake: &Intake, roster: Option<&Roster>) -> Vec<Student> {
    let listed = roster.map(Roster::persons).unwrap_or_default();
    let senders: Vec<_> = intake.senders.iter().map(|sender| &sender.person).collect();
    let mut links = link(&senders, &listed);
    for (sender, link) in senders.iter().zip(&mut links) {
        link.take_if(|row| sender.has_other_login_than(listed[*row]));
    }
    let sent = intake.senders.iter().zip(&links).map(|(sender, link)| {
        let person = link.map_or(sender.person.clone(), |link| sender.person.merged(listed[link]));
        let mut student = Student::new(sender.author.clone(), person, Status::Ungraded);
        student.unmatched.clone_from(&sender.unmatched);
        student
            .notes
            .extend((roster.is_some() && link.is_none()).then(|| "has no row of their own in the roster".into()));
        student
    });
    let mut students: Vec<_> = sent.collect();
    let linked: BTreeSet<_> = links.iter().flatten().collect();
    let mut authors: BTreeSet<_> = students.iter().map(|student| student.author.clone()).collect();
    for (_, person) in listed.iter().enumerate().filter(|(row, _)| !linked.contains(row)) {
        let mut names = [label(person)].into_iter().chain((2..).map(|number| format!("{} ({number})", label(person))));
        let author = names.find(|name| authors.insert(name.clone())).unwrap_or_default();
        students.push(Student::new(author, (*person).clone(), Status::Missing));
    }
    students
}

fn extensions(students: &[Student], policy: &Policy, warnings: &mut Vec<String>) -> BTreeMap<usize, jiff::Timestamp> {
    let people: Vec<_> = students.iter().map(|student| &student.person).collect();
    let find = |name: &String| {
        let named = Person { name: name.clone(), login: Some(name.clone()), ..Person::default() };
        let by_author = students.iter().position(|student| student.author == *name);
        let by_site_id = || people.iter().position(|person| person.site_id.as_ref() == Some(name));
        by_author.or_else(|| link(&[&named], &people)[0]).or_else(by_site_id)
    };
    let found = policy.extensions.iter().filter_map(|(name, until)| {
        let index = find(name);
        warnings.extend(index.is_none().then(|| {
            format!("the extension for `{name}` fits no one student, and was not applied. Name them by id or login")
        }));
        Some((index?, *until))
    });
    found.collect()
}

impl Student {
    fn new(author: String, person: Person, status: Status) -> Self {
        Self {
            name: if person.name.is_empty() { author.clone() } else { person.name.clone() },
            id: person.id.clone().or(person.site_id.clone()),
            score: None,
            max_score: 0.0,
            late: false,
            penalty: 0.0,
            problems: Vec::new(),
            notes: Vec::new(),
            results: Vec::new(),
            unmatched: Vec::new(),
            author,
            person,
            status,
        }
    }

    /// Answers in several folders may be several people's, as when a download has a folder for each section.
    fn scattered(&self, slug: &str, results: &[SubmissionResult]) -> Option<String> {
        let own = self.results.iter().map(|index| &results[*index]);
        let answers = own.filter(|result| result.problem == slug && result.verdict != Verdict::CompileError);
        let folders: BTreeSet<_> = answers.map(|result| Path::new(&result.path).parent()).collect();
        (folders.len() > 1).then(|| format!("best of {} folders for {slug}; is this one student?", folders.len()))
    }

    fn settle(
        &mut self,
        problems: &[(String, f64)],
        results: &[SubmissionResult],
        lateness: &dyn Fn(usize) -> Lateness,
    ) {
        let mut earned = Vec::new();
        for (slug, weight) in problems {
            self.notes.extend(self.scattered(slug, results));
            let files = self.results.iter().copied().filter(|index| results[*index].problem == *slug).map(|index| {
                let (result, lateness) = (&results[index], lateness(index));
                let weighted = result.score.map(|score| share(*weight, score, result.max_score.into()));
                (index, weighted, weighted.map(|weighted| share(weighted, 100.0 - lateness.percent, 100.0)), lateness)
            });
            // A file without a score might have been the best, so it outranks all but full marks.
            let rank = |net: Option<f64>| net.unwrap_or(weight - 0.001);
            let best = files.rev().max_by(|a, b| rank(a.2).total_cmp(&rank(b.2)));
            let result = best.as_ref().map(|best| &results[best.0]);
            let (path, verdict) = (result.map(|result| result.path.clone()), result.map(|result| result.verdict));
            let (index, score) = best.as_ref().map_or((None, None), |best| (Some(best.0), best.1));
            self.problems.push(ProblemScore {
                problem: slug.clone(),
                score,
                max_score: *weight,
                path,
                verdict,
                result: index,
            });
            if let Some((_, _, net, lateness)) = best {
                earned.push(net);
                self.late |= lateness.is_late;
                self.notes.extend(lateness.doubt.filter(|doubt| !self.notes.contains(doubt)));
            }
        }
        self.max_score = total(problems.iter().map(|(_, weight)| *weight));
        self.score = earned.iter().copied().collect::<Option<Vec<_>>>().filter(|scores| !scores.is_empty()).map(total);
        if let Some(score) = self.score {
            self.status = Status::Graded;
            self.penalty = total(self.problems.iter().filter_map(|problem| problem.score).chain([-score]));
        } else if self.problems.iter().any(|problem| problem.verdict == Some(Verdict::JudgeError)) {
            self.status = Status::JudgeError;
        }
        if !self.unmatched.is_empty() && self.problems.iter().any(|problem| problem.verdict.is_none()) {
            self.notes.push(format!(
                "sent {} that could not be graded",
                crate::model::names::count(self.unmatched.len(), "file")
            ));
        }
    }
}
