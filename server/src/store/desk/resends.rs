//! The link between a finished process and the new one that repeats it. A process is sent again once at most.

use std::collections::{BTreeMap, BTreeSet};

use seawall_policy::ProcessId;
use seawall_policy::send_again::SentAgain;

use crate::store::{Row, Sql, Tx};

pub async fn add(tx: &mut Tx, SentAgain { process, again, at, actor, reason }: SentAgain) -> sqlx::Result<()> {
    let insert = Sql::new("INSERT INTO resends (process, again, at, actor, reason) VALUES ($1, $2, $3, $4, $5)");
    tx.execute(insert.bind((process, again, at, actor, reason))).await.map(drop)
}

/// How `process` was sent again.
pub async fn of(tx: &mut Tx, process: ProcessId) -> sqlx::Result<Option<SentAgain>> {
    find(tx, "process", process).await
}

/// The sending again that made `again`.
pub async fn behind(tx: &mut Tx, again: ProcessId) -> sqlx::Result<Option<SentAgain>> {
    find(tx, "again", again).await
}

/// For each of these that repeats a process, that process.
pub async fn originals(
    tx: &mut Tx,
    ids: impl IntoIterator<Item = ProcessId>,
) -> sqlx::Result<BTreeMap<ProcessId, ProcessId>> {
    let select = "SELECT again, process FROM resends WHERE again";
    tx.by_id(select, ids).await?.iter().map(Row::columns).collect()
}

/// Those of these that have been sent again.
pub async fn with_copies(tx: &mut Tx, ids: impl IntoIterator<Item = ProcessId>) -> sqlx::Result<BTreeSet<ProcessId>> {
    tx.by_id("SELECT process FROM resends WHERE process", ids).await?.iter().map(|row| row.get(0)).collect()
}

async fn find(tx: &mut Tx, column: &str, id: ProcessId) -> sqlx::Result<Option<SentAgain>> {
    let select = format!("SELECT process, again, at, actor, reason FROM resends WHERE {column} = $1");
    let Some(row) = tx.fetch_optional(Sql::new(select).bind(id)).await? else { return Ok(None) };
    let (process, again, at, actor, reason) = row.columns()?;
    Ok(Some(SentAgain { process, again, at, actor, reason }))
}
