//! The link between a finished process and the new one that repeats it. A process is sent again once at most.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::send_again::SentAgain;

use crate::store::{Row, Sql, Tx};

pub async fn add(tx: &mut Tx, SentAgain { process, again, at, actor, reason }: SentAgain) -> sqlx::Result<()> {
    let insert = Sql::new("INSERT INTO resends (process, again, at, actor, reason) VALUES ($1, $2, $3, $4, $5)");
    tx.execute(insert.bind(process).bind(again).bind(at).bind(actor).bind(reason)).await.map(drop)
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
    tx.by_id(select, ids).await?.iter().map(|row| Ok((row.get(0)?, row.get(1)?))).collect()
}

async fn find(tx: &mut Tx, column: &str, id: ProcessId) -> sqlx::Result<Option<SentAgain>> {
    let select = format!("SELECT process, again, at, actor, reason FROM resends WHERE {column} = $1");
    let resend = |row: Row| {
        Ok(SentAgain {
            process: row.get(0)?,
            again: row.get(1)?,
            at: row.get(2)?,
            actor: row.get(3)?,
            reason: row.get(4)?,
        })
    };
    tx.fetch_optional(Sql::new(select).bind(id)).await?.map(resend).transpose()
}
