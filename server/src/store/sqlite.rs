//! Connecting to SQLite.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, SqlitePool};

use super::sqlite_writer::SqliteWriter;
use super::{Db, schema, sqlite_file};

/// How long a statement waits for a connection or a lock before the database counts as down.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
const READERS: u32 = 4;
/// Enough that a statement never stops to wait for its reader.
const ROWS_IN_TRANSIT: usize = 2048;
/// Every filter of a list is a statement of its own.
const STATEMENTS: usize = 300;
/// Of every connection that writes.
const PRAGMAS: [(&str, &str); 7] = [
    ("journal_mode", "WAL"),
    ("synchronous", "FULL"),
    // In kB. More is slower: most commits walk the whole cache.
    ("cache_size", "-16384"),
    // Deleted rows would otherwise stay in the file, where an erasure could not reach them.
    ("secure_delete", "ON"),
    ("temp_store", "MEMORY"),
    ("wal_autocheckpoint", "64000"),
    // The log grows for as long as anything reads. It is cut back to this many bytes when it next starts over.
    ("journal_size_limit", "128000000"),
];

pub(super) async fn open(path: &Path) -> anyhow::Result<Db> {
    let _setup = sqlite_file::lock_for_setup(path).await?;
    let options = SqliteConnectOptions::new()
        .filename(path)
        .busy_timeout(BUSY_TIMEOUT)
        .row_buffer_size(ROWS_IN_TRANSIT)
        .statement_cache_capacity(STATEMENTS)
        .disable_statement_logging();
    let writing = PRAGMAS.into_iter().fold(options.clone(), |options, (name, value)| options.pragma(name, value));
    let pool = SqlitePoolOptions::new()
        .acquire_timeout(BUSY_TIMEOUT)
        .test_before_acquire(false)
        .max_lifetime(None)
        .idle_timeout(None);
    let aside = pool.clone().max_connections(1).connect_with(writing).await?;
    schema::SQLITE.run(&aside).await.map_err(schema::explain)?;
    let writer = SqliteWriter::open(path, &PRAGMAS)?;
    // Readers open their files now, so that the dashboard can still say so when Seawall runs short of them.
    let read = (pool.min_connections(READERS).max_connections(READERS))
        .after_connect(|reader, _| Box::pin(async { reader.execute("SELECT 1 FROM sqlite_schema").await.map(drop) }))
        .connect_with(options.read_only(true))
        .await?;
    // Never closed: closing any handle to the file would drop the locks that SQLite holds on it in this process.
    let file = Box::leak(Box::new(File::options().read(true).write(true).open(path)?));
    Ok(Db::Sqlite { read, writer, aside, file, checkpoint: Default::default() })
}

/// Writes the file anew, without what was deleted before `secure_delete` was set. It takes twice the file's size on disk.
pub(super) async fn vacuum(aside: &SqlitePool) -> sqlx::Result<()> {
    let mut connection = (*aside.connect_options()).clone().pragma("temp_store", "FILE").connect().await?;
    connection.execute("VACUUM").await?;
    connection.close().await
}
