//! Which processes go back to one submission: its later steps, its send-again copies, and theirs. Each row names that
//! origin itself, so retention can delete any of them and the rest are still found.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;

use super::{Rows, Tx};

/// The step after the process of the term `t`.
pub(super) const NEXT_STEP: &str = "(SELECT process FROM lineage WHERE previous = t.process)";
/// The condition that no step after the process of the term `t` has that term too.
pub(super) const IS_LATEST_STEP: &str = "(SELECT 1 FROM terms later WHERE later.term = t.term
    AND later.process = (SELECT process FROM lineage WHERE previous = t.process)) IS NULL";

/// Takes each new step, with the one before it.
pub async fn add_steps(tx: &mut Tx, steps: &[(ProcessId, ProcessId)]) -> sqlx::Result<()> {
    add(tx, steps.iter().map(|(step, previous)| (step, previous, Some(previous))).collect()).await
}

pub async fn add_copy(tx: &mut Tx, copy: ProcessId, original: ProcessId) -> sqlx::Result<()> {
    add(tx, Rows::from_iter([(copy, original, None::<ProcessId>)])).await
}

async fn add(tx: &mut Tx, rows: Rows) -> sqlx::Result<()> {
    let insert = "INSERT INTO lineage (process, origin, previous)
                  SELECT process, coalesce((SELECT origin FROM lineage WHERE process = given.parent), parent), previous
                  FROM given";
    tx.write_rows("process BIGINT, parent BIGINT, previous BIGINT", rows, insert).await
}

/// For each of `ids`, all that share its origin, itself included, oldest first. The origin may no longer be stored.
pub async fn relatives(tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<BTreeMap<ProcessId, Vec<ProcessId>>> {
    let mut origins = BTreeMap::from_iter(ids.iter().map(|id| (*id, *id)));
    for row in tx.by_id("SELECT process, origin FROM lineage WHERE process", ids.iter().copied()).await? {
        origins.insert(row.get(0)?, row.get(1)?);
    }
    let mut members = BTreeMap::from_iter(origins.values().map(|origin| (*origin, vec![*origin])));
    let asked = Vec::from_iter(members.keys().copied());
    for row in tx.by_id("SELECT origin, process FROM lineage WHERE origin", asked).await? {
        members.entry(row.get(0)?).or_default().push(row.get(1)?);
    }
    members.values_mut().for_each(|ids| ids.sort_unstable());
    Ok(origins.into_iter().map(|(id, origin)| (id, members[&origin].clone())).collect())
}
