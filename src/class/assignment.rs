//! The assignment file: which problems count for how much, and what lateness costs.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};
use serde::Deserialize;
use toml::{Spanned, Value};

pub use super::schedule::Window;

use super::InputError;
use super::enrolment::{Enrolled, Enrolment};
use super::lateness::Deadline;
use super::listed::Listed;
use super::marks::{self, Mark};
use super::schedule::{Extension, Schedule};
use super::time::{Calendar, DateOrder, length, own_zone, rough_seconds};
use crate::disk::text::{self, Legacy};
use crate::model::diagnostic::Diagnostic;
use crate::model::limits::MIB;
use crate::model::names;
use crate::problem::Catalog;
use crate::render::audience::Feedback;

const TIME_HELP: &str = "write a date and time such as 2026-10-05T23:59:00, with `time_zone = \"Europe/Berlin\"` or an offset such as -05:00";
const DURATION_HELP: &str = "write a length of time such as \"15m\", \"2h\" or \"3 days\"";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    title: Option<String>,
    roster: Option<PathBuf>,
    problems: Option<Spanned<Value>>,
    opens: Option<Spanned<Value>>,
    due: Option<Spanned<Value>>,
    closes: Option<Spanned<Value>>,
    duration: Option<Spanned<String>>,
    attempts: Option<NonZeroU32>,
    counts: Option<Counts>,
    time_zone: Option<Spanned<String>>,
    date_order: Option<DateOrder>,
    grace: Option<Spanned<String>>,
    group_work: Option<bool>,
    marks: Option<PathBuf>,
    feedback: Option<Feedback>,
    #[serde(default)]
    sections: BTreeMap<String, WrittenWindow>,
    late: Option<WrittenLate>,
    #[serde(default)]
    extensions: BTreeMap<String, Spanned<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLate {
    percent: Spanned<f64>,
    per: Option<Spanned<String>>,
    max_percent: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenWindow {
    opens: Option<Spanned<Value>>,
    due: Option<Spanned<Value>>,
    closes: Option<Spanned<Value>>,
    duration: Option<Spanned<String>>,
}

/// Which of a student's attempts at a problem gives the score.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counts {
    Best,
    Last,
}

#[derive(Clone, Default)]
pub struct Assignment {
    pub title: Option<String>,
    pub roster: Option<PathBuf>,
    /// Slugs, each with the points that it is worth here.
    pub problems: Option<Vec<(String, f64)>>,
    pub(super) schedule: Schedule,
    /// By a student's or a group's name, as the file gives it.
    pub(super) extensions: BTreeMap<String, Extension>,
    pub(super) deadline: Deadline,
    /// How many scored attempts the course site allows at each problem.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub attempts: Option<u32>,
    /// By default the best, but the last in a download that keeps earlier attempts.
    pub counts: Option<Counts>,
    /// Whether one member's work is their group's. `None` leaves that to what was handed in.
    pub group_work: Option<bool>,
    pub feedback: Feedback,
    pub marks_file: Option<PathBuf>,
    pub marks: Vec<Mark>,
    /// About how its files were read.
    pub warnings: Vec<String>,
}

struct Reader<'a> {
    catalog: &'a Catalog,
    faults: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn check<T>(&mut self, span: Range<usize>, help: &str, read: Result<T, String>) -> Option<T> {
        read.map_err(|cause| self.faults.push(Diagnostic::new(cause, Some(span), help))).ok()
    }

    fn duration(&mut self, written: Option<&Spanned<String>>) -> Option<Span> {
        let length = length(written?.get_ref()).ok_or("this is not a length of time".into());
        self.check(written?.span(), DURATION_HELP, length)
    }

    fn time(&mut self, written: Option<&Spanned<Value>>, calendar: &Calendar) -> Option<Timestamp> {
        self.check(written?.span(), TIME_HELP, calendar.deadline(&as_text(written?)))
    }

    /// What is not written is as in `general`.
    fn window(&mut self, written: &WrittenWindow, general: Window, calendar: &Calendar) -> Window {
        // A date alone opens as it begins.
        let opens = written.opens.as_ref().and_then(|opens| {
            let at_midnight = calendar.deadline(&format!("{} 00:00", as_text(opens)));
            at_midnight.ok().or_else(|| self.time(Some(opens), calendar))
        });
        let seconds = self.duration(written.duration.as_ref()).and_then(rough_seconds);
        let window = Window {
            opens: opens.or(general.opens),
            due: self.time(written.due.as_ref(), calendar).or(general.due),
            closes: self.time(written.closes.as_ref(), calendar).or(general.closes),
            duration: seconds.map(|seconds| SignedDuration::from_secs(seconds as i64)).or(general.duration),
        };
        let is_ordered = [window.opens, window.due, window.closes].into_iter().flatten().is_sorted();
        if let Some(last) = [&written.closes, &written.due, &written.opens].into_iter().flatten().next()
            && !is_ordered
        {
            let help = "put `opens` no later than `due`, and `due` no later than `closes`";
            self.faults.push(Diagnostic::new("these times are out of order", Some(last.span()), help));
        }
        window
    }

    fn percent(&mut self, written: Option<&Spanned<f64>>) -> Option<f64> {
        let percent = Some(*written?.get_ref()).filter(|percent| (0.0..=100.0).contains(percent));
        self.check(written?.span(), "write a number from 0 to 100", percent.ok_or("this is not a percentage".into()))
    }

    fn problems(&mut self, written: &Spanned<Value>) -> Vec<(String, f64)> {
        const HELP: &str = "write `problems = [\"max-gap\"]`, or a [problems] table with the points that each is worth";
        let listed: Vec<(Option<&str>, Option<&Value>)> = match written.get_ref() {
            Value::Table(weights) if !weights.is_empty() => {
                weights.iter().map(|(name, weight)| (Some(name.as_str()), Some(weight))).collect()
            }
            Value::Array(names) if !names.is_empty() => names.iter().map(|name| (name.as_str(), None)).collect(),
            _ => vec![(None, None)],
        };
        let catalog = self.catalog;
        let read = |(name, weight): (Option<&str>, Option<&Value>)| {
            let entry = catalog.find(name.ok_or("this does not name problems")?).map_err(|error| error.to_string())?;
            let weight = weight.map_or(Some(entry.points.into()), |weight| {
                weight.as_float().or(weight.as_integer().map(|whole| whole as f64))
            });
            let weight = weight
                .filter(|weight| (0.0..=1e6).contains(weight))
                .ok_or(format!("the weight of {} must be from 0 to 1,000,000", entry.slug()))?;
            Ok((entry.slug().to_owned(), weight))
        };
        let problems: Vec<_> =
            listed.into_iter().map(read).filter_map(|read| self.check(written.span(), HELP, read)).collect();
        let repeated = names::first_repeated(problems.iter().map(|(slug, _)| slug));
        self.check(written.span(), HELP, repeated.map_or(Ok(()), |slug| Err(format!("{slug} is listed twice"))));
        problems
    }
}

impl Assignment {
    pub fn read(path: &Path, catalog: &Catalog) -> Result<Self, InputError> {
        let text = text::read(path, MIB, Legacy::Windows1252).map_err(|error| InputError::new(path, error))?;
        let mut reader = Reader { catalog, faults: Vec::new() };
        let mut assignment = match toml::from_str(&text) {
            Ok(written) => Self::of(written, path, &mut reader),
            Err(error) => {
                let help = "correct this line; docs/class.md lists the keys";
                reader.faults.push(Diagnostic::of_toml(error.message(), error.span(), &text, help));
                Self::default()
            }
        };
        let faults: Vec<_> = reader.faults.iter().map(|fault| fault.render(&path.to_string_lossy(), &text)).collect();
        if !faults.is_empty() {
            return Err(InputError::new(path, format!("it cannot be used\n\n{}", faults.join("\n\n"))));
        }
        if text.trim().is_empty() {
            assignment.warnings.push(format!("{} is empty, so there are no weights and no due date", path.display()));
        }
        if let Some(file) = &assignment.marks_file {
            assignment.marks = marks::read(file, catalog, &mut assignment.warnings)?;
        }
        Ok(assignment)
    }

    fn of(written: Written, path: &Path, reader: &mut Reader) -> Self {
        let general = WrittenWindow {
            opens: written.opens,
            due: written.due,
            closes: written.closes,
            duration: written.duration,
        };
        let zone = written.time_zone.as_ref().and_then(|name| {
            let zone = TimeZone::get(name.get_ref()).map_err(|_| format!("there is no time zone `{}`", name.get_ref()));
            reader.check(name.span(), "write a name such as \"America/New_York\" or \"UTC\"", zone)
        });
        let WrittenWindow { opens, due, closes, .. } = &general;
        // A time's own offset stands in for a zone, for the times in the download.
        let zone =
            zone.or_else(|| [due, closes, opens].into_iter().flatten().find_map(|time| own_zone(&as_text(time))));
        let times = [opens, due, closes].into_iter().flatten().chain(written.extensions.values());
        let times: Vec<_> = times.map(as_text).collect();
        let calendar = Calendar { zone, order: written.date_order };
        // The file's own dates say nothing of how a roster's are written.
        let own = calendar.settled_by(times.iter().map(String::as_str));
        let general = reader.window(&general, Window::default(), &own);
        let sections =
            written.sections.iter().map(|(name, window)| (name.to_lowercase(), reader.window(window, general, &own)));
        let schedule = Schedule { general, sections: sections.collect() };
        let extension = |(name, text): (&String, &Spanned<Value>)| {
            let help = format!("{DURATION_HELP}, a date and time, or in an exam a factor such as \"1.5x\"");
            Some((name.clone(), reader.check(text.span(), &help, schedule.extension(&as_text(text), &own))?))
        };
        let extensions = written.extensions.iter().filter_map(extension).collect();
        let late = written.late.as_ref();
        let problems = written.problems.as_ref().map(|problems| reader.problems(problems));
        let deadline = Deadline {
            grace: reader.duration(written.grace.as_ref()).unwrap_or_default(),
            percent: reader.percent(late.map(|late| &late.percent)).unwrap_or(0.0),
            period: reader.duration(late.and_then(|late| late.per.as_ref())).filter(|period| !period.is_zero()),
            max_percent: reader.percent(late.and_then(|late| late.max_percent.as_ref())).unwrap_or(100.0),
            due: general.due,
            calendar,
        };
        let is_exam = schedule.sections.values().chain([&general]).any(|window| window.duration.is_some());
        let beside = |file: PathBuf| path.with_file_name("").join(file);
        Self {
            title: written.title,
            roster: written.roster.map(beside),
            marks_file: written.marks.map(beside),
            feedback: written.feedback.unwrap_or(if is_exam { Feedback::Examples } else { Feedback::Full }),
            attempts: written.attempts.map(NonZeroU32::get),
            counts: written.counts,
            schedule,
            group_work: written.group_work,
            problems,
            extensions,
            deadline,
            ..Self::default()
        }
    }

    /// As a line under `[extensions]` would.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub fn extend(&mut self, student: &str, text: &str) -> Result<(), String> {
        self.extensions.insert(student.into(), self.schedule.extension(text, &self.deadline.calendar)?);
        Ok(())
    }

    /// For each row of the roster.
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub fn windows(&self, roster: &[Listed]) -> Vec<Window> {
        let enrolment = Enrolment::new(&[], roster, self.group_work);
        let mut windows: Vec<_> = roster.iter().map(|listed| self.schedule.window(Some(listed))).collect();
        for (student, window) in enrolment.students.iter().zip(self.windows_of(&enrolment, &mut Vec::new())) {
            student.row.into_iter().for_each(|row| windows[row] = window);
        }
        windows
    }

    /// For each enrolled student.
    pub(super) fn windows_of(&self, enrolment: &Enrolment, warnings: &mut Vec<String>) -> Vec<Window> {
        let mut granted = vec![Vec::new(); enrolment.students.len()];
        for (name, extension) in &self.extensions {
            enrolment
                .named(name, "extension", warnings)
                .into_iter()
                .for_each(|student| granted[student].push(*extension));
        }
        let sections: BTreeSet<_> = enrolment
            .students
            .iter()
            .filter_map(|student| Some(student.listed?.section.as_ref()?.to_lowercase()))
            .collect();
        for name in self.schedule.sections.keys().filter(|name| !sections.contains(*name)) {
            warnings
                .push(format!("no student has `{name}` in a roster's `section` column, so its times were not used"));
        }
        let calendar = &self.deadline.calendar;
        let window = |(student, mut extensions): (&Enrolled, Vec<_>)| {
            let window = self.schedule.window(student.listed);
            let listed_due = student.listed.and_then(|listed| calendar.instant(listed.due?));
            extensions.extend(listed_due.filter(|due| Some(*due) > window.due.or(window.closes)).map(Extension::Until));
            window.with(&extensions, calendar)
        };
        enrolment.students.iter().zip(granted).map(window).collect()
    }
}

/// A time may be written as one of TOML's own, or as text.
fn as_text(written: &Spanned<Value>) -> String {
    match written.get_ref() {
        Value::String(text) => text.clone(),
        Value::Datetime(time) => time.to_string(),
        _ => String::new(),
    }
}
