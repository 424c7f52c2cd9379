//! All that people do on the site, in `.gauntlet/course.db`.

pub mod accounts;
pub mod drafts;
pub mod staff;
pub mod submissions;

use std::fs::{self, OpenOptions};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Result, Row, ToSql, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Released migrations never change; a new version appends one.
const MIGRATIONS: [&str; 2] = [include_str!("1-initial.sql"), include_str!("2-files.sql")];
const APPLICATION_ID: i32 = 0x476e_7463;
/// How long to wait for another program's write.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    path: PathBuf,
    cause: String,
}

/// With a write-ahead log, the reader never waits for the writer's disk.
pub struct Database {
    reader: Mutex<Connection>,
    writer: Mutex<Connection>,
}

type Cause = Box<dyn std::error::Error>;

impl Database {
    /// A damaged, foreign or newer database is refused, and left as it is.
    pub fn open(root: &Path) -> Result<Self, FileError> {
        let path = root.join(".gauntlet/course.db");
        let open = || -> Result<Self, Cause> {
            fs::create_dir_all(root.join(".gauntlet"))?;
            OpenOptions::new().append(true).create(true).mode(0o600).open(&path)?;
            let (reader, mut writer) = (Connection::open(&path)?, Connection::open(&path)?);
            reader.busy_timeout(PATIENCE)?;
            writer.busy_timeout(PATIENCE)?;
            writer.set_transaction_behavior(TransactionBehavior::Immediate);
            migrate(&mut writer)?;
            Ok(Self { reader: reader.into(), writer: writer.into() })
        };
        open().map_err(|cause| {
            let cause = format!(
                "it cannot be used, and was left as it is: {cause}. docs/course.md says how to restore a backup"
            );
            FileError { path: path.clone(), cause }
        })
    }

    /// The copy appears whole or not at all, and never replaces a file.
    pub fn back_up(&self, file: &Path) -> Result<(), FileError> {
        let copy = || -> Result<(), Cause> {
            let draft = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name(""))?;
            lock(&self.reader).execute("VACUUM INTO ?", [draft.path().to_string_lossy()])?;
            draft.as_file().sync_all()?;
            draft.persist_noclobber(file).map_err(|failed| failed.error)?;
            Ok(())
        };
        let advise = |cause| format!("the backup was not written: {cause}. Name a new file, in a folder with room");
        copy().map_err(|cause| FileError { path: file.into(), cause: advise(cause) })
    }

    fn all<T>(&self, query: &str, values: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        lock(&self.reader).prepare_cached(query)?.query_map(values, read)?.collect()
    }

    fn one<T>(&self, query: &str, values: impl Params, read: impl FnOnce(&Row) -> Result<T>) -> Result<Option<T>> {
        lock(&self.reader).prepare_cached(query)?.query_row(values, read).optional()
    }

    fn value<T: FromSql>(&self, query: &str, values: impl Params) -> Result<Option<T>> {
        self.one(query, values, |row| row.get(0))
    }

    /// Once this returns, the change outlasts a power cut.
    fn commit<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.write("FULL", change)
    }

    /// For what is frequent and can be done again. It outlasts a crash, but a power cut may undo it.
    fn jot<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.write("NORMAL", change)
    }

    fn write<T>(&self, synchronous: &str, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        writer.pragma_update(None, "synchronous", synchronous)?;
        let transaction = writer.transaction()?;
        let outcome = change(&transaction)?;
        transaction.commit().map(|()| outcome)
    }
}

fn lock(connection: &Mutex<Connection>) -> MutexGuard<'_, Connection> {
    connection.lock().unwrap_or_else(PoisonError::into_inner)
}

fn migrate(connection: &mut Connection) -> Result<(), Cause> {
    const STATE: &str = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_user_version, pragma_application_id";
    match connection.query_row(STATE, [], |row| <(u32, i32, u32)>::try_from(row))? {
        (version, APPLICATION_ID, _) if version as usize > MIGRATIONS.len() => {
            return Err("a newer gauntlet wrote it, so update gauntlet".into());
        }
        (_, APPLICATION_ID, _) | (0, 0, 0) => {}
        _ => return Err("it is some other program's database".into()),
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    Ok(Migrations::new(MIGRATIONS.map(M::up).into()).to_latest(connection)?)
}

/// A column that holds JSON.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(Into::into).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(|error| FromSqlError::Other(error.into()))
    }
}
