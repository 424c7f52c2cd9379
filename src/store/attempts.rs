//! Attempts: one row for each run of `test`, with its source.

use std::collections::BTreeMap;

use rusqlite::{OptionalExtension, Row, params};
use serde::Serialize;

use super::{Slip, Store, StoreError};
use crate::model::report::SubmissionResult;
use crate::model::verdict::Verdict;

const COLUMNS: &str =
    "id, at, author, problem, path, verdict, score, max_score, passed, total, examples_only, time_ms, practice";

#[derive(Debug, Clone, Serialize)]
pub struct Attempt {
    pub id: i64,
    /// When the run began.
    #[serde(serialize_with = "as_timestamp")]
    pub at: i64,
    pub author: String,
    pub problem: String,
    pub path: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: u32,
    pub passed: u32,
    pub total: u32,
    pub examples_only: bool,
    pub time_ms: Option<f64>,
    /// Its score is a practice copy's, and not a grade.
    pub practice: bool,
}

/// What was judged.
pub struct Code {
    /// The main file's text.
    pub source: String,
    /// For a Cargo problem, the text of each editable file by its name.
    pub files: BTreeMap<String, String>,
}

/// An attempt that shows new work, and what went wrong in it.
pub struct Effort {
    pub attempt: Attempt,
    pub slip: Option<Slip>,
    pub diagnosis: Option<String>,
}

fn as_timestamp<S: serde::Serializer>(at: &i64, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&jiff::Timestamp::from_millisecond(*at).unwrap_or_default())
}

impl Attempt {
    /// A checker may accept an answer for part of the credit.
    pub fn solves(&self) -> bool {
        self.verdict == Verdict::Accepted && self.score >= Some(self.max_score.into())
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            at: row.get(1)?,
            author: row.get(2)?,
            problem: row.get(3)?,
            path: row.get(4)?,
            verdict: serde_json::from_value(row.get::<_, String>(5)?.into()).unwrap_or(Verdict::JudgeError),
            score: row.get(6)?,
            max_score: row.get(7)?,
            passed: row.get(8)?,
            total: row.get(9)?,
            examples_only: row.get(10)?,
            time_ms: row.get(11)?,
            practice: row.get(12)?,
        })
    }
}

#[derive(Default, Clone, Copy)]
pub struct Filter<'a> {
    pub author: Option<&'a str>,
    pub problem: Option<&'a str>,
    pub limit: Option<u32>,
}

impl Store {
    /// Gives the attempt's number.
    pub fn record(
        &self,
        at: i64,
        result: &SubmissionResult,
        slip: Option<Slip>,
        code: &Code,
    ) -> Result<i64, StoreError> {
        let SubmissionResult { author, problem, path, verdict, score, max_score, passed, total, examples_only, .. } =
            result;
        let query = format!(
            "INSERT INTO attempts ({COLUMNS}, slip, source, files) VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        );
        let slip = serde_json::json!(slip);
        let time_ms = result.usage().map(|usage| usage.time_ms);
        let values = params![
            at,
            author,
            problem,
            path,
            verdict.key(),
            score,
            max_score,
            *passed as u32,
            *total as u32,
            examples_only,
            time_ms,
            result.practice,
            slip.as_str(),
            code.source,
            serde_json::json!(code.files).to_string()
        ];
        self.connection.execute(&query, values).map_err(self.error())?;
        Ok(self.connection.last_insert_rowid())
    }

    /// A diagnosis comes some time after the verdict.
    pub fn add_diagnosis(&self, id: i64, diagnosis: &str) -> Result<(), StoreError> {
        let query = "UPDATE attempts SET diagnosis = ?2 WHERE id = ?1";
        self.connection.execute(query, params![id, diagnosis]).map(drop).map_err(self.error())
    }

    /// The newest first. Running earlier code again is no new work, unless a timed test has begun its problem anew.
    pub fn efforts(&self) -> Result<Vec<Effort>, StoreError> {
        let timer = "SELECT max(id) FROM timers
            WHERE timers.author = attempts.author AND started <= at AND instr(problems, json_quote(problem))";
        // Beside `min`, SQLite takes the other columns from the row that has the least.
        let query = format!(
            "SELECT {COLUMNS}, slip, diagnosis, min(id) FROM attempts
            GROUP BY author, problem, source, files, verdict, examples_only, ({timer}) ORDER BY id DESC"
        );
        let read = |row: &Row| {
            let slip = serde_json::from_value(row.get::<_, Option<String>>("slip")?.into()).unwrap_or_default();
            Ok(Effort { attempt: Attempt::read(row)?, slip, diagnosis: row.get("diagnosis")? })
        };
        self.connection.prepare(&query).and_then(|mut query| query.query_map([], read)?.collect()).map_err(self.error())
    }

    /// The newest first.
    pub fn attempts(&self, filter: Filter) -> Result<Vec<Attempt>, StoreError> {
        let query = format!(
            "SELECT {COLUMNS} FROM attempts WHERE author = coalesce(?1, author) AND problem = coalesce(?2, problem) ORDER BY id DESC LIMIT ?3"
        );
        let values = params![filter.author, filter.problem, filter.limit.map_or(-1, i64::from)];
        self.connection
            .prepare(&query)
            .and_then(|mut query| query.query_map(values, Attempt::read)?.collect())
            .map_err(self.error())
    }

    /// An attempt with its code.
    pub fn attempt(&self, id: i64) -> Result<Option<(Attempt, Code)>, StoreError> {
        let query = format!("SELECT {COLUMNS}, source, files FROM attempts WHERE id = ?1");
        let read = |row: &Row| {
            let files = serde_json::from_str(&row.get::<_, String>("files")?).unwrap_or_default();
            Ok((Attempt::read(row)?, Code { source: row.get("source")?, files }))
        };
        self.connection.query_row(&query, [id], read).optional().map_err(self.error())
    }
}
