//! The audit log. An entry is written in the transaction of the change that it records.

use std::collections::BTreeMap;

use seawall_api::{AuditEntry, AuditQuery, Time};
use seawall_policy::Ms;
use seawall_policy::overrides::{AUTOMATION, Change};

use super::access::fold;
use super::{Row, Rows, Sql, Tx, id_rows};
use crate::ids::{parse_process_id, process_id};

/// It holds no inputs, results or bodies.
#[derive(Clone, Debug, Default)]
pub struct Audited {
    pub actor: String,
    pub action: &'static str,
    pub target_kind: &'static str,
    pub target: String,
    pub reason: String,
    pub forced: bool,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Audited {
    pub fn change(Change { action, target_kind, target, before, after }: Change, actor: &str, reason: &str) -> Self {
        let (actor, reason) = (actor.to_owned(), reason.to_owned());
        Self { actor, action, target_kind, target, reason, forced: false, before: Some(before), after: Some(after) }
    }

    pub fn expiry(change: Change) -> Self {
        Self::change(change, AUTOMATION, "The time that was set has passed")
    }
}

/// A process that an entry is about must be stored already, since the entry takes its reference.
pub async fn record(tx: &mut Tx, at: Ms, entries: &[Audited]) -> sqlx::Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let references = references(tx, entries.iter().map(|entry| (entry.target_kind, &*entry.target))).await?;
    let mut rows = Rows::default();
    for Audited { actor, action, target_kind, target, reason, forced, before, after } in entries {
        let reference = references.get(target).filter(|_| *target_kind == "process");
        let (folded_actor, folded_name) = (fold(actor), fold(reference.unwrap_or(target)));
        rows.push((
            actor,
            action,
            target_kind,
            target,
            reason,
            forced,
            before,
            after,
            reference,
            folded_actor,
            folded_name,
        ));
    }
    let insert = Sql::with_rows(
        "actor TEXT, action TEXT, target_kind TEXT, target TEXT, reason TEXT, forced BIGINT, was TEXT, became TEXT, \
         reference TEXT, folded_actor TEXT, folded_name TEXT",
        rows,
        "INSERT INTO audit (actor, action, target_kind, target, reason, forced, was, became,
                            reference, folded_actor, folded_name, at)
         SELECT given.*, $2 FROM given",
    );
    tx.execute(insert.bind(at)).await.map(drop)
}

/// The references of the processes among these kinds and targets, by target. A row that cannot be read has none.
pub(super) async fn references<'t>(
    tx: &mut Tx,
    targets: impl Iterator<Item = (&'t str, &'t str)>,
) -> sqlx::Result<BTreeMap<String, String>> {
    #[derive(serde::Deserialize)]
    struct Referenced {
        reference: String,
    }
    let ids =
        id_rows(targets.filter(|(kind, _)| *kind == "process").filter_map(|(_, target)| parse_process_id(target)));
    let rows =
        tx.read_rows("id BIGINT", ids, "SELECT id, data FROM processes WHERE id IN (SELECT id FROM given)").await?;
    let read = |row: &Row| Some((process_id(row.get(0).ok()?), row.json::<Referenced>(1).ok()?.reference));
    // PostgreSQL would fail the whole change over a NUL.
    Ok(rows.iter().filter_map(read).filter(|(_, reference)| !reference.contains('\0')).collect())
}

/// Newest first, below the entry `before`.
pub async fn list(tx: &mut Tx, query: &AuditQuery, before: Option<i64>, limit: u32) -> sqlx::Result<Vec<AuditEntry>> {
    let mut found = BTreeMap::<i64, AuditEntry>::new();
    // A process is found by its id and by its reference. Each has an index that is in order already.
    for by_target in ["AND folded_name = ?"].into_iter().chain(query.target.is_some().then_some("AND target = ?")) {
        let mut sql = Sql::new(
            "SELECT id, at, actor, action, target_kind, target, reason, forced, was, became, reference
             FROM audit WHERE id < $1",
        )
        .bind(before.unwrap_or(i64::MAX));
        for (clause, value) in
            [("AND folded_actor = ?", &query.actor), ("AND action = ?", &query.action), (by_target, &query.target)]
        {
            if let Some(value) = value {
                sql.push(clause, fold(value));
            }
        }
        for (clause, time) in [("AND at >= ?", query.from), ("AND at < ?", query.to)] {
            if let Some(Time(at)) = time {
                sql.push(clause, at);
            }
        }
        sql.push("ORDER BY id DESC LIMIT ?", i64::from(limit));
        for row in tx.fetch(sql).await? {
            found.insert(row.get(0)?, entry(&row)?);
        }
    }
    Ok(found.into_values().rev().take(limit as usize).collect())
}

fn entry(row: &Row) -> sqlx::Result<AuditEntry> {
    Ok(AuditEntry {
        id: row.get::<i64>(0)?.to_string(),
        at: Time(row.get(1)?),
        actor: row.lossy_text(2),
        action: row.lossy_text(3),
        target_kind: row.lossy_text(4),
        target: row.lossy_text(5),
        reference: row.lossy_text_or_null(10),
        reason: row.lossy_text(6),
        forced: row.get::<i64>(7)? != 0,
        before: row.lossy_text_or_null(8),
        after: row.lossy_text_or_null(9),
    })
}
