//! A workspace's history, in SQLite: attempts, revealed hints and practice tests.

mod attempts;
mod help;
mod slip;
mod timers;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

pub use attempts::{Attempt, Code, Effort, Filter};
pub use help::Opened;
pub use slip::Slip;
pub use timers::Timer;

/// Released migrations never change; a new version appends one.
const MIGRATIONS: [&str; 4] = [
    include_str!("1-initial.sql"),
    include_str!("2-openings.sql"),
    include_str!("3-mistakes.sql"),
    include_str!("4-projects.sql"),
];
/// "Gntl". It tells our database from any other that may lie at its path.
const APPLICATION_ID: i32 = 0x476e_746c;
/// How long to wait for another program's write.
const PATIENCE: Duration = Duration::from_secs(20);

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
        store.connection.busy_timeout(PATIENCE).map_err(store.error())?;
        store.connection.pragma_update(None, "synchronous", "NORMAL").map_err(store.error())?;
        if !store.is_current()? {
            store.migrate()?;
        }
        Ok(store)
    }

    fn is_current(&self) -> Result<bool, StoreError> {
        const STATE: &str = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id";
        let state = self
            .connection
            .query_row(STATE, [], |row| Ok((row.get::<_, i64>(0)?, row.get::<_, i32>(1)?, row.get::<_, i64>(2)?)));
        let cause = match state.map_err(self.error())? {
            (version, APPLICATION_ID, _) if version > MIGRATIONS.len() as i64 => {
                "a newer gauntlet wrote it. It was left as it is; update gauntlet"
            }
            (version, APPLICATION_ID, _) => return Ok(version == MIGRATIONS.len() as i64),
            (0, 0, 0) => return Ok(false),
            _ => "it is some other program's database. It was left as it is; move it away",
        };
        Err(StoreError { path: self.path.clone(), cause: cause.into() })
    }

    fn migrate(&mut self) -> Result<(), StoreError> {
        self.connection.set_transaction_behavior(TransactionBehavior::Immediate);
        match Migrations::new(MIGRATIONS.map(M::up).into()).to_latest(&mut self.connection) {
            Ok(()) => Ok(()),
            // Two first runs may race. The loser's migration fails, and it then finds the work done.
            Err(_) if self.is_current()? => Ok(()),
            Err(rusqlite_migration::Error::RusqliteError { err, .. }) => Err(self.error()(err)),
            Err(error) => Err(StoreError { path: self.path.clone(), cause: error.to_string() }),
        }
    }

    fn error(&self) -> impl Fn(rusqlite::Error) -> StoreError + use<> {
        let path = self.path.clone();
        move |error| StoreError { path: path.clone(), cause: advise(&error) }
    }

    /// A number that grows with every change.
    #[cfg(feature = "web")]
    pub fn revision(&self) -> Result<i64, StoreError> {
        let query = "SELECT (SELECT count(*) + count(diagnosis) FROM attempts) + (SELECT count(*) FROM openings)
            + (SELECT count(*) + count(ended) FROM timers)";
        self.connection.query_row(query, [], |row| row.get(0)).map_err(self.error())
    }
}

fn advise(error: &rusqlite::Error) -> String {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            "it is damaged. It was left as it is; move it away to start a new history".into()
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked | ErrorCode::FileLockingProtocolFailed) => {
            "another program keeps it locked, such as a database viewer or a suspended gauntlet. \
             Close that program, and try again"
                .into()
        }
        Some(ErrorCode::DiskFull) => "the disk is full. Make room, and try again".into(),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            format!("{error}. Check that the file and its folder are yours to write to")
        }
        Some(ErrorCode::SystemIoFailure) => format!("{error}. Check that the drive is connected and has room"),
        _ => error.to_string(),
    }
}

/// Milliseconds since the Unix epoch.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_named_and_the_disk_is_not_blamed() {
        let root = tempfile::tempdir().unwrap();
        let [holder, waiter] = [(); 2].map(|()| Store::open(root.path()).unwrap());
        holder.connection.execute_batch("BEGIN EXCLUSIVE").unwrap();
        waiter.connection.busy_timeout(Duration::ZERO).unwrap();
        for error in [waiter.is_current().unwrap_err(), waiter.open_editorial("ada", "double").unwrap_err()] {
            assert!(error.cause.contains("keeps it locked") && !error.cause.contains("disk"), "{error}");
        }
    }
}
