//! Who is asking, and the only ways from them to an assignment, a problem, a student or a submission.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use tower_sessions::Session;

use super::sessions::SignedIn;
use crate::class::roster::Role;
use crate::course::access::Access;
use crate::course::db::Database;
use crate::course::db::staff::Act;
use crate::course::db::submissions::Received;
use crate::course::hand_in::HandIn;
use crate::course::settings::{Course, Coursework, Member};
use crate::course::site::{Site, broken, forbidden, not_found, unusable};
use crate::grading::Pairing;
use crate::model::names;
use crate::problem::{Entry, Problem};
use crate::store::now;
use crate::submission::{Sources, Submission};
use crate::web::reply::{Failure, blocking};

pub struct Visit {
    pub site: Arc<Site>,
    pub course: Arc<Course>,
    /// The student, while a member of staff views the site as one.
    pub member: Member,
    pub signed_in: SignedIn,
    /// When the whole request had arrived. Otherwise a slow sender could go on working past a deadline.
    pub now: i64,
}

/// An assistant or an instructor. To anybody else, their routes do not exist.
pub struct Staff(pub Visit);

pub struct Instructor(pub Visit);

/// A problem that the visitor may see.
pub struct Shown<'a> {
    pub work: &'a Coursework,
    pub access: Access,
    pub entry: &'a Entry,
    pub problem: Arc<Problem>,
}

impl FromRequestParts<Arc<Site>> for Visit {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Failure> {
        let signed_out = || Failure::new(StatusCode::UNAUTHORIZED, "you are signed out");
        let session = parts.extensions.get::<Session>().ok_or_else(signed_out)?;
        let (mut signed_in, course) = (SignedIn::of(session).await?.ok_or_else(signed_out)?, site.live.course());
        let own = course.members.get(&signed_in.login).ok_or_else(signed_out)?;
        site.rates.requests.check(&own.login)?;
        let viewed = signed_in.viewing.as_ref().and_then(|login| course.members.get(login));
        let viewed = viewed.filter(|student| own.oversees(student));
        if viewed.is_none() {
            signed_in.viewing = None;
        } else if !parts.method.is_safe() {
            return Err(forbidden("you are viewing the site as a student, and can change nothing"));
        }
        Ok(Self { site: site.clone(), member: viewed.unwrap_or(own).clone(), course, signed_in, now: now() })
    }
}

impl FromRequestParts<Arc<Site>> for Staff {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Failure> {
        let visit = Visit::from_request_parts(parts, site).await?;
        if visit.member.is_staff() { Ok(Self(visit)) } else { Err(not_found()) }
    }
}

impl FromRequestParts<Arc<Site>> for Instructor {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Failure> {
        let visit = Visit::from_request_parts(parts, site).await?;
        if visit.is_instructor() { Ok(Self(visit)) } else { Err(not_found()) }
    }
}

impl Visit {
    /// Does work that touches the disk. Handlers call it once they have read the request's body.
    pub async fn work<T: Send + 'static>(
        mut self,
        work: impl FnOnce(&Self) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        self.now = now();
        blocking(move || work(&self)).await
    }

    pub fn db(&self) -> &Database {
        &self.site.db
    }

    pub fn login(&self) -> &str {
        &self.member.login
    }

    pub fn is_instructor(&self) -> bool {
        self.member.role == Role::Instructor
    }

    pub fn access(&self, work: &Coursework) -> Result<Access, Failure> {
        self.access_of(work, &self.member)
    }

    pub fn access_of(&self, work: &Coursework, member: &Member) -> Result<Access, Failure> {
        Ok(Access::of(self.db(), &self.course, work, member, self.now)?)
    }

    pub fn coursework(&self, id: &str) -> Result<&Coursework, Failure> {
        self.course.coursework(id).ok_or_else(not_found)
    }

    pub fn problem(&self, slug: &str) -> Result<Shown<'_>, Failure> {
        let work = self.course.coursework.iter().find(|work| work.has(slug)).ok_or_else(not_found)?;
        let access = self.access(work)?;
        let entry = self.course.entry(slug).filter(|_| access.shows_problems()).ok_or_else(not_found)?;
        Ok(Shown { work, access, entry, problem: entry.problem().map_err(broken)? })
    }

    /// All that they may see.
    pub fn problems(&self) -> Result<Vec<Shown<'_>>, Failure> {
        let is_hidden =
            |found: &Result<_, Failure>| matches!(found, Err(failure) if failure.status == StatusCode::NOT_FOUND);
        self.course.entries().map(|entry| self.problem(entry.slug())).filter(|found| !is_hidden(found)).collect()
    }

    /// By a name that they typed. Only problems that they may see are suggested.
    pub fn problem_named(&self, name: &str) -> Result<Shown<'_>, Failure> {
        let mut problems = self.problems()?;
        let slugs: Vec<_> = problems.iter().map(|shown| shown.entry.slug()).collect();
        let unknown = || unusable(format!("there is no problem `{name}`; {}", names::suggest(name, &slugs)));
        let place = names::position(name, &slugs).ok_or_else(unknown)?;
        Ok(problems.swap_remove(place))
    }

    /// Their own submissions to an assignment, oldest first.
    pub fn sent(&self, work: &Coursework) -> Result<Vec<Received>, Failure> {
        Ok(self.db().received_from(&work.id, self.login())?)
    }

    pub fn own_submission(&self, id: i64) -> Result<(Received, Shown<'_>), Failure> {
        let received = self.db().received(id)?.filter(|one| one.login == self.login()).ok_or_else(not_found)?;
        let shown = self.problem(&received.problem)?;
        // A problem that has moved has other rules for feedback than this was sent under.
        if shown.work.id == received.assignment { Ok((received, shown)) } else { Err(not_found()) }
    }

    /// A student whom they may see and mark.
    pub fn student(&self, login: &str) -> Result<&Member, Failure> {
        self.course.members.get(login).filter(|student| self.member.oversees(student)).ok_or_else(not_found)
    }

    pub fn oversees(&self, login: &str) -> bool {
        self.student(login).is_ok()
    }

    pub fn act<'a>(&'a self, assignment: &'a str, student: Option<&'a str>) -> Act<'a> {
        Act { author: self.login(), assignment, student }
    }

    /// Stores a submission, which the caller must then put in line.
    pub fn hand_in(&self, shown: &Shown, files: Sources) -> Result<Received, Failure> {
        let answers_several =
            !shown.entry.is_cargo && self.course.workspace.problems_of(&files.main.text, &files.main.path).1.len() > 1;
        let submission = Submission { author: self.login().into(), files, answers_several };
        let (Shown { work, access, entry, .. }, course) = (shown, &self.course);
        self.site.accept(HandIn { course, work, access: *access, at: self.now, pairing: Pairing { entry, submission } })
    }
}
