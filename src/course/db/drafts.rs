//! What a student has in hand: drafts, texts that were set aside, opened hints, and the start of an exam.

use rusqlite::{OptionalExtension, Result, params};

use super::{Database, Json};
use crate::practice::draft::Draft;
use crate::practice::shelf::Occasion;
use crate::store::{Opened, now};

/// For each student and problem.
const MAX_SET_ASIDE: u32 = 20;

/// One student's draft of one problem in one language.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub login: &'a str,
    pub problem: &'a str,
    pub language: &'a str,
    /// Its path in a Cargo project. For any other problem it is empty.
    pub file: &'a str,
}

pub struct SetAside {
    pub name: String,
    pub language: String,
    pub file: String,
    pub occasion: Occasion,
    pub at: i64,
}

const DRAFT: &str = "SELECT text FROM drafts WHERE login = ? AND problem = ? AND language = ? AND file = ?";

impl Database {
    pub fn draft(&self, Place { login, problem, language, file }: Place) -> Result<Draft> {
        self.value(DRAFT, [login, problem, language, file]).map(Draft::of_text)
    }

    /// Saves only over the version that was `seen`. The inner error is the draft that stands in the way.
    pub fn save_draft(&self, place: Place, text: &str, seen: Option<&str>) -> Result<Result<Draft, Draft>> {
        let Place { login, problem, language, file } = place;
        self.jot(|db| {
            let current =
                Draft::of_text(db.query_row(DRAFT, [login, problem, language, file], |row| row.get(0)).optional()?);
            if current.text.as_deref().is_some_and(|own| own != text) && current.version.as_deref() != seen {
                return Ok(Err(current));
            }
            db.execute(
                "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)",
                params![login, problem, language, file, now(), text],
            )?;
            Ok(Ok(Draft::of_text(Some(text.into()))))
        })
    }

    pub fn latest_language(&self, login: &str, problem: &str) -> Result<Option<String>> {
        self.value("SELECT language FROM drafts WHERE login = ? AND problem = ? ORDER BY at DESC", [login, problem])
    }

    /// Each login with a problem of which they have a draft.
    pub fn drafted(&self) -> Result<Vec<(String, String)>> {
        self.all("SELECT DISTINCT login, problem FROM drafts", [], |row| row.try_into())
    }

    /// Replaces what `slot` held, so that text which is still being typed takes one row.
    pub fn set_aside(&self, place: Place, slot: &str, occasion: Occasion, text: &str) -> Result<()> {
        let Place { login, problem, language, file } = place;
        let name = format!("{:.12}", blake3::hash([file, slot].concat().as_bytes()).to_hex());
        let prune = "DELETE FROM set_aside WHERE rowid IN
            (SELECT rowid FROM set_aside WHERE login = ? AND problem = ? ORDER BY at DESC LIMIT -1 OFFSET ?)";
        self.jot(|db| {
            let row = params![login, problem, name, language, Json(occasion), now(), text, file];
            db.execute("REPLACE INTO set_aside VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
            db.execute(prune, params![login, problem, MAX_SET_ASIDE]).map(drop)
        })
    }

    /// The newest first.
    pub fn shelf(&self, login: &str, problem: &str) -> Result<Vec<SetAside>> {
        let query =
            "SELECT name, language, file, occasion, at FROM set_aside WHERE login = ? AND problem = ? ORDER BY at DESC";
        self.all(query, [login, problem], |row| {
            let (name, language, file, Json(occasion), at) = row.try_into()?;
            Ok(SetAside { name, language, file, occasion, at })
        })
    }

    /// The text, its language and its file.
    pub fn shelved(&self, login: &str, problem: &str, name: &str) -> Result<Option<(String, String, String)>> {
        let query = "SELECT text, language, file FROM set_aside WHERE login = ? AND problem = ? AND name = ?";
        self.one(query, [login, problem, name], |row| row.try_into())
    }

    pub fn opened(&self, login: &str, problem: &str) -> Result<Opened> {
        let query = "SELECT hints, editorial FROM openings WHERE login = ? AND problem = ?";
        let opened = self.one(query, [login, problem], |row| Ok(Opened { hints: row.get(0)?, editorial: row.get(1)? }));
        Ok(opened?.unwrap_or_default())
    }

    pub fn set_opened(&self, login: &str, problem: &str, opened: Opened) -> Result<()> {
        let row = params![login, problem, opened.hints, opened.editorial];
        self.jot(|db| db.execute("REPLACE INTO openings VALUES (?, ?, ?, ?)", row).map(drop))
    }

    pub fn began(&self, assignment: &str, login: &str) -> Result<Option<i64>> {
        self.value("SELECT began FROM sittings WHERE assignment = ? AND login = ?", [assignment, login])
    }

    /// A clock that runs is never started again.
    pub fn begin(&self, assignment: &str, login: &str, at: i64) -> Result<()> {
        let row = params![assignment, login, at];
        self.commit(|db| db.execute("INSERT OR IGNORE INTO sittings VALUES (?, ?, ?)", row).map(drop))
    }
}
