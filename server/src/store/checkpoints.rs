//! Copies SQLite's log into the database beside the writer, not in its way. Left to itself, SQLite does that inside
//! whichever commit fills the log, and every submitter waits for it.

use std::fs::File;
use std::time::Duration;

use sqlx::{ConnectOptions, Row, SqliteConnection, SqlitePool};
use tokio::sync::Mutex;

use super::sqlite_writer::SqliteWriter;

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Of 4 kB each. A longer log writes a busy page fewer times, and makes each read search further.
const LOG_PAGES: i64 = 16_000;
/// So few are left over that the writer may as well wait for them.
const LAST_PAGES: i64 = 400;
const MAX_ROUNDS: usize = 4;

/// Runs for as long as the server does. Should it fail, SQLite's own checkpoints still bound the log.
pub async fn keep_log_short(
    aside: &SqlitePool,
    writer: &SqliteWriter,
    database: &'static File,
    under_way: &Mutex<()>,
) -> anyhow::Result<()> {
    let mut beside = (*aside.connect_options()).clone().pragma("cache_size", "-1024").connect().await?;
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        if let Err(error) = shorten(&mut beside, database, writer, under_way).await {
            tracing::debug!(%error, "a checkpoint failed, and will be tried again");
        }
    }
}

async fn shorten(
    beside: &mut SqliteConnection,
    database: &'static File,
    writer: &SqliteWriter,
    under_way: &Mutex<()>,
) -> anyhow::Result<()> {
    let (logged, copied) = progress(beside).await?;
    if logged < LOG_PAGES || logged == copied {
        return Ok(());
    }
    let _under_way = under_way.lock().await;
    for _ in 0..MAX_ROUNDS {
        copy(beside).await?;
        // SQLite syncs only once it has caught up, which would leave all of this to the last round.
        tokio::task::spawn_blocking(|| database.sync_data()).await??;
        let (logged, copied) = progress(beside).await?;
        if logged - copied <= LAST_PAGES {
            break;
        }
    }
    // The log starts over only if a write begins with all of it copied, so the last round keeps the writer out.
    let _turn = writer.turn().await;
    Ok(copy(beside).await?)
}

pub(super) async fn copy(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(connection).await.map(drop)
}

/// The pages in the log, and how many of them are copied.
pub(super) async fn progress(connection: &mut SqliteConnection) -> sqlx::Result<(i64, i64)> {
    let row = sqlx::query("PRAGMA wal_checkpoint(NOOP)").fetch_one(connection).await?;
    Ok((row.try_get(1)?, row.try_get(2)?))
}
