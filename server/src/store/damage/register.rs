//! The `damaged` table: one entry for each row that could not be read, until it is repaired or a person dismisses it.

use std::collections::BTreeMap;

use seawall_policy::{Ms, ProcessId};

use super::Damage;
use crate::store::{Db, Row, Sql, Tx, desk, uploads};

/// Entries deleted in one batch.
const MAX_EXPIRED: i64 = 2_000;

fn from_row(row: &Row) -> sqlx::Result<Damage> {
    Ok(Damage { name: row.get(0)?, process: row.get(1)?, why: row.get(2)?, kept: None })
}

/// A known entry is not news again, unless its row has been replaced once more.
pub async fn add(tx: &mut Tx, found: &[Damage]) -> sqlx::Result<()> {
    let rows = found.iter().map(|damage| (&damage.name, damage.process, &damage.why, &damage.kept)).collect();
    let insert = "INSERT INTO damaged (name, process, why, kept) SELECT * FROM given WHERE true
                  ON CONFLICT (name) DO UPDATE SET kept = excluded.kept, dismissed_at = NULL, logged = 0
                  WHERE excluded.kept IS NOT NULL AND excluded.process IS NULL";
    tx.write_rows("name TEXT, process BIGINT, why TEXT, kept TEXT", rows, insert).await?;
    // A repair that falls short leaves another reason.
    let reasons = found.iter().map(|damage| (&damage.name, &damage.why)).collect();
    let update = "INSERT INTO damaged (name, why) SELECT * FROM given WHERE true
                  ON CONFLICT (name) DO UPDATE SET why = excluded.why WHERE damaged.why <> excluded.why";
    tx.write_rows("name TEXT, why TEXT", reasons, update).await
}

/// The entries of these processes, each with whether it is dismissed.
pub async fn of_processes(tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<BTreeMap<ProcessId, (Damage, bool)>> {
    let select = "SELECT name, process, why, dismissed_at FROM damaged WHERE process";
    let rows = tx.by_id(select, ids.iter().copied()).await?;
    rows.iter().map(|row| Ok((row.get(1)?, (from_row(row)?, row.get::<Option<Ms>>(3)?.is_some())))).collect()
}

/// How many are not dismissed, and the first `limit` of them by name.
pub async fn open(tx: &mut Tx, limit: i64) -> sqlx::Result<(u64, Vec<Damage>)> {
    let select = "SELECT name, process, why, (SELECT count(*) FROM damaged WHERE dismissed_at IS NULL)
                  FROM damaged WHERE dismissed_at IS NULL ORDER BY name LIMIT $1";
    let rows = tx.fetch(Sql::new(select).bind(limit)).await?;
    let count: i64 = rows.first().map_or(Ok(0), |row| row.get(3))?;
    Ok((count as u64, rows.iter().map(from_row).collect::<sqlx::Result<_>>()?))
}

/// Gives each entry out once, to one node.
pub async fn take_unlogged(tx: &mut Tx) -> sqlx::Result<Vec<Damage>> {
    tx.fetch_as(Sql::new("UPDATE damaged SET logged = 1 WHERE logged = 0 RETURNING name, process, why"), from_row).await
}

pub async fn dismiss(tx: &mut Tx, names: &[&str], now: Ms) -> sqlx::Result<()> {
    let update =
        tx.among("UPDATE damaged SET dismissed_at = (SELECT max(at) FROM given) WHERE name", "SELECT name FROM given");
    tx.write_rows("name TEXT, at BIGINT", names.iter().map(|name| (name, now)).collect(), update).await
}

pub async fn remove_processes(tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<()> {
    tx.by_id("DELETE FROM damaged WHERE process", ids.iter().copied()).await.map(drop)
}

/// Forgets the rows that are only passed over. One that is still damaged is named again when it is next read.
pub async fn forget_passed_over(db: &Db) -> sqlx::Result<Vec<Damage>> {
    let mut tx = db.write_patiently().await?;
    let delete = "DELETE FROM damaged WHERE process IS NULL AND kept IS NULL AND dismissed_at IS NULL
                  RETURNING name, process, why";
    let forgotten = tx.fetch_as(Sql::new(delete), from_row).await?;
    tx.commit().await.map(|()| forgotten)
}

/// Deletes what is left of the processes that were dismissed before `cutoff`, as retention does for finished ones.
pub async fn expire(tx: &mut Tx, cutoff: Ms) -> sqlx::Result<()> {
    let select = "SELECT name, process, why FROM damaged WHERE dismissed_at < $1 AND process IS NOT NULL LIMIT $2";
    let expired = tx.fetch_as(Sql::new(select).bind((cutoff, MAX_EXPIRED)), from_row).await?;
    let forget_content = "UPDATE damaged SET kept = NULL WHERE dismissed_at < $1 AND kept IS NOT NULL";
    tx.execute(Sql::new(forget_content).bind(cutoff)).await?;
    let ids = || expired.iter().filter_map(|damage| damage.process);
    for table in ["inputs", "results", "call_bodies", "timeline", "held_events", "damaged", "processes"] {
        let column = if table == "processes" { "id" } else { "process" };
        tx.by_id(&format!("DELETE FROM {table} WHERE {column}"), ids()).await?;
    }
    uploads::remove_users(tx, ids().collect()).await?;
    match ids().min().zip(ids().max()) {
        Some((first, last)) => desk::forget(tx, first..=last).await,
        None => Ok(()),
    }
}
