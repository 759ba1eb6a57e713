//! The number of the storage format, and the upgrades that lead to today's. Migrations shape the tables; an upgrade
//! rewrites what is in them.
//!
//! Only `serve` upgrades. Another command may run beside a server of the last release, which would go on writing the
//! old format into a store that is marked as new.

mod audit_to_2;
mod copies_to_2;
mod outages_to_2;
mod process_from_1;
mod to_2;

use anyhow::{Context, ensure};

pub use process_from_1::process_of_format_1;

use super::postgres::LOCK_NOT_AVAILABLE;
use super::{Db, Sql, Tx, has_code, shared, sqlite};

pub const FORMAT: u32 = 2;

pub(super) const SELECT: &str = "SELECT data FROM shared WHERE kind = 'format'";

/// A newer release has upgraded the store under a node that is running.
#[derive(Debug, thiserror::Error)]
#[error(
    "a newer release has upgraded the database to format {0}, and this one reads formats up to {FORMAT}. Start the newer release"
)]
pub struct Outgrown(pub u32);

/// The store's format, unless it is one that this release does not know.
pub async fn stored(tx: &mut Tx) -> anyhow::Result<u32> {
    known(tx.fetch_optional(Sql::new(SELECT)).await?.map(|row| row.get(0)).transpose()?)
}

/// For a command that rewrites stored rows.
pub async fn ensure_current(db: &Db) -> anyhow::Result<()> {
    let remedy = "this release has not served the database yet. Start `seawall serve`, which upgrades it, first";
    ensure!(stored(&mut db.read().await?).await? == FORMAT, remedy);
    Ok(())
}

/// Format 1 has no number stored.
pub(super) fn known(number: Option<String>) -> anyhow::Result<u32> {
    let Some(number) = number else { return Ok(1) };
    let format = number.parse().with_context(|| format!("its format is given as {number:?}, which is no number"))?;
    ensure!(
        format <= FORMAT,
        "it was upgraded by a newer release of Seawall: it has format {format}, and release {} reads formats up to \
         {FORMAT}. Nothing was changed. Run the newer release, or restore a backup from before the upgrade",
        env!("CARGO_PKG_VERSION")
    );
    Ok(format)
}

/// Brings the store to today's format in one transaction. Of nodes that start together one does it, and the rest wait.
pub async fn upgrade(db: &Db) -> anyhow::Result<()> {
    if let Db::Sqlite { aside, .. } = db
        && stored(&mut db.read().await?).await? < 2
        && let Err(error) = sqlite::vacuum(aside).await
    {
        tracing::warn!(%error, "cannot clear out rows that were deleted earlier, so an erasure may leave copies. Stop Seawall, and run VACUUM");
    }
    while stored(&mut db.read().await?).await? < FORMAT {
        match db.write().await {
            Err(error) if has_code(&error, LOCK_NOT_AVAILABLE) => {
                tracing::info!("waiting for another node to upgrade the database")
            }
            tx => run(tx?).await.context("cannot upgrade the database, so it is left in its old format")?,
        }
    }
    Ok(())
}

async fn run(mut tx: Tx) -> anyhow::Result<()> {
    let format = stored(&mut tx).await?;
    if format < 2 {
        to_2::run(&mut tx).await?;
        audit_to_2::run(&mut tx).await?;
        outages_to_2::run(&mut tx).await?;
        copies_to_2::run(&mut tx).await?;
        if let Tx::Postgres(_) = tx {
            fence_out_format_1(&mut tx).await?;
        }
    }
    // A node that is still running then reads the shared rows again, and finds the new format among them.
    shared::advance_revision(&mut tx).await?;
    tx.execute(Sql::new(shared::PUT).bind(("format", FORMAT.to_string()))).await?;
    Ok(tx.commit().await?)
}

/// A node of format 1 never looks at the format again. It does write the global state in every batch, without the field
/// `config`. So from now on each of its batches fails, and the constraint's name is in its log.
pub(super) async fn fence_out_format_1(tx: &mut Tx) -> sqlx::Result<()> {
    let alter = r#"ALTER TABLE shared ADD CONSTRAINT "a newer release has upgraded the database: stop this node"
                   CHECK (kind <> 'ledger' OR data NOT LIKE '{"revision":%"lanes":%' OR data LIKE '%"config":%') NOT VALID"#;
    tx.execute(Sql::new(alter)).await.map(drop)
}
