//! Connecting to SQLite.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Executor, SqlitePool};

use super::{Db, schema, sqlite_file};

/// How long a statement waits for a connection or a lock before the database counts as down.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
const READERS: u32 = 4;
/// Enough that a statement never stops to wait for its reader.
const ROWS_IN_TRANSIT: usize = 2048;
/// The batch loop's statements, in every size of list.
const STATEMENTS: usize = 300;

pub(super) async fn open(path: &Path) -> anyhow::Result<Db> {
    let _setup = sqlite_file::lock_for_setup(path).await?;
    let options = SqliteConnectOptions::new()
        .filename(path)
        .busy_timeout(BUSY_TIMEOUT)
        .row_buffer_size(ROWS_IN_TRANSIT)
        .statement_cache_capacity(STATEMENTS)
        .disable_statement_logging();
    let writing = options
        .clone()
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // In kB. More is slower: most commits walk the whole cache.
        .pragma("cache_size", "-16384")
        // Deleted rows would otherwise stay in the file, where an erasure could not reach them.
        .pragma("secure_delete", "ON")
        .pragma("temp_store", "MEMORY")
        .pragma("wal_autocheckpoint", "64000");
    let pool = SqlitePoolOptions::new()
        .acquire_timeout(BUSY_TIMEOUT)
        .test_before_acquire(false)
        .max_lifetime(None)
        .idle_timeout(None);
    let write = pool.clone().max_connections(1).connect_with(writing).await?;
    schema::SQLITE.run(&write).await.map_err(schema::explain)?;
    // Readers open their files now, so that the dashboard can still say so when Seawall runs short of them.
    let read = (pool.min_connections(READERS).max_connections(READERS))
        .after_connect(|reader, _| Box::pin(async { reader.execute("SELECT 1 FROM sqlite_schema").await.map(drop) }))
        .connect_with(options.read_only(true))
        .await?;
    // Never closed: closing any handle to the file would drop the locks that SQLite holds on it in this process.
    let file = Box::leak(Box::new(File::options().read(true).write(true).open(path)?));
    Ok(Db::Sqlite { read, write, file, checkpoint: Default::default() })
}

/// Writes the file anew, without what was deleted before `secure_delete` was set. It takes twice the file's size on disk.
pub(super) async fn vacuum(write: &SqlitePool) -> sqlx::Result<()> {
    let mut connection = (*write.connect_options()).clone().pragma("temp_store", "FILE").connect().await?;
    connection.execute("VACUUM").await?;
    connection.close().await
}
