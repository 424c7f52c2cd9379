//! A workspace's history, in SQLite: attempts, revealed hints and practice tests.

mod attempts;
mod timers;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use rusqlite_migration::{M, Migrations};

pub use attempts::{Attempt, Filter};
pub use timers::Timer;

/// Released migrations never change; a new version appends one.
const MIGRATIONS: [&str; 1] = [include_str!("1-initial.sql")];
/// "Gntl". It tells our database from any other that may lie at its path.
const APPLICATION_ID: i32 = 0x476e_746c;

#[derive(Debug, thiserror::Error)]
#[error("the history in {} cannot be used: {cause}", path.display())]
pub struct StoreError {
    path: PathBuf,
    cause: String,
}

pub struct Store {
    connection: Connection,
    path: PathBuf,
}

impl Store {
    fn path(root: &Path) -> PathBuf {
        root.join(".gauntlet/history.db")
    }

    /// For commands that only read: they create nothing.
    pub fn existing(root: &Path) -> Result<Option<Self>, StoreError> {
        Self::path(root).exists().then(|| Self::open(root)).transpose()
    }

    /// A damaged, foreign or newer database is refused, and left as it is.
    pub fn open(root: &Path) -> Result<Self, StoreError> {
        let path = Self::path(root);
        let refuse = |cause: String| StoreError { path: path.clone(), cause };
        std::fs::create_dir_all(root.join(".gauntlet"))
            .map_err(|error| refuse(format!("{error}. Check that the folder is yours to write to")))?;
        let connection = Connection::open(&path).map_err(|error| refuse(advise(&error)))?;
        let mut store = Self { connection, path: path.clone() };
        // A rollback journal rather than WAL, which is unsafe on the network drives that hold many students' homes.
        store.connection.busy_timeout(Duration::from_secs(20)).map_err(store.error())?;
        store.connection.pragma_update(None, "synchronous", "NORMAL").map_err(store.error())?;
        // Two first runs may race. The loser's migration fails, and it then finds the work done.
        store.migrate().or_else(|_| store.migrate())?;
        Ok(store)
    }

    fn migrate(&mut self) -> Result<(), StoreError> {
        const STATE: &str = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id";
        let state = self
            .connection
            .query_row(STATE, [], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, i32>(1)?, row.get::<_, i64>(2)?)));
        let cause = match state.map_err(self.error())? {
            (version, APPLICATION_ID, _) if version > MIGRATIONS.len() as i64 => {
                "a newer gauntlet wrote it. It was left as it is; update gauntlet".into()
            }
            (version, APPLICATION_ID, _) if version == MIGRATIONS.len() as i64 => return Ok(()),
            (_, APPLICATION_ID, _) | (0, 0, 0) => {
                self.connection.set_transaction_behavior(TransactionBehavior::Immediate);
                match Migrations::new(MIGRATIONS.map(M::up).into()).to_latest(&mut self.connection) {
                    Ok(()) => return Ok(()),
                    Err(error) => format!("{error}. Check that the disk has room"),
                }
            }
            _ => "it is some other program's database. It was left as it is; move it away".into(),
        };
        Err(StoreError { path: self.path.clone(), cause })
    }

    fn error(&self) -> impl Fn(rusqlite::Error) -> StoreError + use<> {
        let path = self.path.clone();
        move |error| StoreError { path: path.clone(), cause: advise(&error) }
    }

    pub fn hints_revealed(&self, author: &str, problem: &str) -> Result<usize, StoreError> {
        let query = "SELECT revealed FROM hints WHERE author = ?1 AND problem = ?2";
        let revealed = self.connection.query_row(query, [author, problem], |row| row.get::<_, u32>(0)).optional();
        Ok(revealed.map_err(self.error())?.unwrap_or(0) as usize)
    }

    /// Reveals one more of `available` hints, and returns how many are revealed now.
    pub fn reveal_hint(&self, author: &str, problem: &str, available: usize) -> Result<usize, StoreError> {
        let query =
            "INSERT INTO hints VALUES (?1, ?2, min(1, ?3)) ON CONFLICT DO UPDATE SET revealed = min(revealed + 1, ?3)";
        self.connection.execute(query, params![author, problem, available as u32]).map_err(self.error())?;
        self.hints_revealed(author, problem)
    }
}

fn advise(error: &rusqlite::Error) -> String {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase) => {
            "it is damaged. It was left as it is; move it away to start a new history".into()
        }
        _ => format!("{error}. Check that the disk has room and that the file is yours to write to"),
    }
}

/// Milliseconds since the Unix epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
