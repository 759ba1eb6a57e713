//! What a vendor said that a call's later requests read, or that a person must check. It is kept apart so that the
//! process's row stays narrow.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::call::CallName;
use seawall_policy::effects::BodyKind;

use super::{Row, Tx};

type Key = (ProcessId, usize, BodyKind);

pub async fn save(tx: &mut Tx, bodies: &[(CallName, BodyKind, String)]) -> sqlx::Result<()> {
    // One statement cannot write a row twice, so the latest stands.
    let latest = BTreeMap::from_iter(bodies.iter().map(|(name, kind, body)| ((name.process, name.call, *kind), body)));
    let rows = latest.into_iter().map(|((process, call, kind), body)| (process, call, <&str>::from(kind), body));
    let upsert = "INSERT INTO call_bodies (process, call, kind, body) SELECT * FROM given WHERE true
                  ON CONFLICT (process, call, kind) DO UPDATE SET body = excluded.body";
    tx.write_rows("process BIGINT, call BIGINT, kind TEXT, body TEXT", rows.collect(), upsert).await
}

/// Makes each call's flagged result its process's own.
pub async fn confirm(tx: &mut Tx, calls: &[CallName]) -> sqlx::Result<()> {
    let rows = calls.iter().map(|name| (name.process, name.call, <&str>::from(BodyKind::Flagged)));
    let copy = "INSERT INTO results (process, result) SELECT b.process, b.body FROM given
                JOIN call_bodies b ON b.process = given.process AND b.call = given.call AND b.kind = given.kind
                WHERE true ON CONFLICT DO NOTHING";
    tx.write_rows("process BIGINT, call BIGINT, kind TEXT", rows.collect(), copy).await
}

/// The flagged result of each of these calls, by process.
pub async fn flagged(tx: &mut Tx, calls: &[CallName]) -> sqlx::Result<BTreeMap<ProcessId, String>> {
    let rows = calls.iter().map(|name| (name.process, name.call, <&str>::from(BodyKind::Flagged)));
    let bodies =
        tx.join("call_bodies", "b", "b.process = given.process AND b.call = given.call AND b.kind = given.kind");
    let select = format!("SELECT b.process, b.body FROM given {bodies}");
    let rows = tx.read_rows("process BIGINT, call BIGINT, kind TEXT", rows.collect(), select).await?;
    Ok(rows.iter().filter_map(|row| row.columns().ok()).collect())
}

/// One that cannot be read is left out, and the request that needs it then names what it lacks.
pub async fn of(tx: &mut Tx, ids: Vec<ProcessId>) -> sqlx::Result<BTreeMap<Key, String>> {
    let rows = tx.by_id("SELECT process, call, kind, body FROM call_bodies WHERE process", ids).await?;
    let entry = |row: &Row| {
        let (call, kind): (i64, String) = (row.get(1).ok()?, row.get(2).ok()?);
        Some(((row.get(0).ok()?, call.try_into().ok()?, kind.parse().ok()?), row.get(3).ok()?))
    };
    Ok(rows.iter().filter_map(entry).collect())
}
