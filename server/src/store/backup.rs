//! Copies of a database. A copy carries a mark, because what it holds as open may have been done since.

use std::path::Path;

use seawall_policy::Ms;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::{Sql, Tx, format, shared};

/// The mark's kind in `shared`.
pub(super) const MARK: &str = "restored";

/// Fills the empty file `copy` with one moment of `live`, which is only read, and not migrated.
pub async fn copy_sqlite(live: &Path, copy: &Path, now: Ms) -> anyhow::Result<()> {
    let mut source = SqliteConnectOptions::new().filename(live).read_only(true).connect().await?;
    // A newer release might not heed this one's mark.
    format::known(sqlx::query_scalar(format::SELECT).fetch_optional(&mut source).await?)?;
    sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy()).execute(&mut source).await?;
    source.close().await?;
    let mut target = SqliteConnectOptions::new().filename(copy).connect().await?;
    sqlx::query(shared::PUT).bind(MARK).bind(now.to_string()).execute(&mut target).await?;
    Ok(target.close().await?)
}

pub async fn mark_restored(tx: &mut Tx, now: Ms) -> sqlx::Result<()> {
    tx.execute(Sql::new(shared::PUT).bind((MARK, now.to_string()))).await.map(drop)
}

/// Removes the mark, and returns when it was made.
pub async fn take_mark(tx: &mut Tx) -> sqlx::Result<Option<Ms>> {
    let delete = Sql::new("DELETE FROM shared WHERE kind = 'restored' RETURNING data");
    tx.fetch_optional(delete).await?.map(|row| row.json(0)).transpose()
}
