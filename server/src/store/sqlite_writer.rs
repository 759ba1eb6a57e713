//! The one connection through which this program writes SQLite. Its statements run on the caller's own thread.
//!
//! sqlx runs each on a thread of its own. On busy cores, every such hand-over waits for the system's scheduler, which
//! took half of the batch loop's time.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{CachedStatement, Connection, ErrorCode};
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::{Instant, sleep, timeout_at};

use super::cells::Cell;
use super::sql::Sql;
use super::sqlite_row::{Value, Values};

/// The batch loop's statements, in every size of list.
const STATEMENTS: usize = 300;
/// Waiting inside SQLite would hold up the thread.
const RETRY_LOCK_AFTER: Duration = Duration::from_millis(2);

/// None once it is closed.
#[derive(Clone)]
pub struct SqliteWriter(Arc<Mutex<Option<Connection>>>);

/// Nobody else in this program writes while it is held. A transaction that is still open is rolled back with it.
pub struct Turn(OwnedMutexGuard<Option<Connection>>);

impl SqliteWriter {
    pub(super) fn open(path: &Path, pragmas: &[(&str, &str)]) -> rusqlite::Result<Self> {
        let connection = Connection::open(path)?;
        pragmas.iter().try_for_each(|(name, value)| connection.pragma_update(None, name, value))?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.set_prepared_statement_cache_capacity(STATEMENTS);
        Ok(Self(Arc::new(Mutex::new(Some(connection)))))
    }

    pub(super) async fn turn(&self) -> Turn {
        Turn(self.0.clone().lock_owned().await)
    }

    /// An error of the kind `TimedOut` means that somebody else has kept the lock for all of `patience`.
    pub(super) async fn begin(&self, patience: Duration) -> sqlx::Result<Turn> {
        let (deadline, locked) =
            (Instant::now() + patience, || io::Error::new(io::ErrorKind::TimedOut, "database is locked"));
        let turn = timeout_at(deadline, self.turn()).await.map_err(|_| locked())?;
        loop {
            let begun = turn.connection()?.execute_batch("BEGIN IMMEDIATE");
            match begun {
                Ok(()) => return Ok(turn),
                Err(error) if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) => return Err(failed(error)),
                Err(_) if Instant::now() >= deadline => return Err(locked().into()),
                Err(_) => sleep(RETRY_LOCK_AFTER).await,
            }
        }
    }

    pub(super) async fn close(&self) {
        self.0.lock().await.take();
    }
}

impl Turn {
    /// Returns how many rows changed.
    pub(super) fn execute(&mut self, sql: &Sql) -> sqlx::Result<u64> {
        self.fetch(sql)?;
        Ok(self.connection()?.changes())
    }

    pub(super) fn fetch(&mut self, sql: &Sql) -> sqlx::Result<Vec<Values>> {
        let mut statement = prepare(self.connection()?, sql).map_err(failed)?;
        let width = statement.column_count();
        let read = |row: &rusqlite::Row| (0..width).map(|column| row.get_ref(column).map(Value::from)).collect();
        statement.raw_query().mapped(read).map(|row| row.map(Values).map_err(failed)).collect()
    }

    fn connection(&self) -> sqlx::Result<&Connection> {
        self.0.as_ref().ok_or(sqlx::Error::PoolClosed)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // If this fails too, the next transaction cannot begin, and says why.
        _ = self.0.as_ref().filter(|connection| !connection.is_autocommit()).map(|open| open.execute_batch("ROLLBACK"));
    }
}

fn prepare<'c>(connection: &'c Connection, sql: &Sql) -> rusqlite::Result<CachedStatement<'c>> {
    let mut statement = connection.prepare_cached(&sql.text)?;
    // SQLite numbers `$2` by where it first stands. A list's many `?` are in order, and their names are slow to ask for.
    let is_numbered = sql.text.contains('$');
    for slot in 1..=statement.parameter_count() {
        let number = is_numbered.then(|| statement.parameter_name(slot)?.strip_prefix('$')?.parse().ok()).flatten();
        let value = match sql.args.get(number.unwrap_or(slot) - 1) {
            Some(Cell::Int(Some(number))) => ValueRef::Integer(*number),
            Some(Cell::Text(Some(text))) => ValueRef::Text(text.as_bytes()),
            Some(Cell::Bytes(bytes)) => ValueRef::Blob(bytes),
            // A statement comes out of the cache with nothing bound.
            Some(Cell::Int(None) | Cell::Text(None)) | None => continue,
        };
        statement.raw_bind_parameter(slot, ToSqlOutput::Borrowed(value))?;
    }
    Ok(statement)
}

fn failed(error: rusqlite::Error) -> sqlx::Error {
    io::Error::other(error).into()
}
