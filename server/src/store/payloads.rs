//! What is kept apart from a process so that its row stays narrow: input, result and timeline.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::batch::Loaded;
use seawall_policy::call::CallName;
use seawall_policy::entry::Entry;
use seawall_policy::process::Process;

use super::{Given, Row, Rows, Sql, Tx, call_bodies, damage, to_json};
use crate::ids::process_id;

pub struct NewInput<'a> {
    pub process: ProcessId,
    /// The key and its hash.
    pub idempotency: Option<(&'a str, i64)>,
    /// Kept so that retention can find their terms again, whatever the config says by then.
    pub search_values: &'a [String],
    pub input: &'a str,
}

pub async fn save_inputs(tx: &mut Tx, inputs: &[NewInput<'_>]) -> sqlx::Result<()> {
    let (mut rows, mut hashes) = (Rows::default(), Rows::default());
    for NewInput { process, idempotency, search_values, input } in inputs {
        let search_values = (!search_values.is_empty()).then(|| to_json(search_values));
        rows.push((process, idempotency.map(|(key, _)| key), search_values, input));
        idempotency.iter().for_each(|(_, hash)| hashes.push((hash, process)));
    }
    let insert = "INSERT INTO inputs (process, idempotency_key, search_values, input) SELECT * FROM given";
    let columns = "process BIGINT, idempotency_key TEXT, search_values TEXT, input TEXT";
    tx.change("inputs", [Given::new(columns, rows, insert)]).await?;
    let insert = "INSERT INTO idempotency (hash, process) SELECT * FROM given";
    tx.change("idempotency", [Given::new("hash BIGINT, process BIGINT", hashes, insert)]).await
}

/// A stored process whose idempotency key has one of the hashes that were asked for.
pub struct Earlier {
    pub process: ProcessId,
    pub hash: i64,
    /// None, like `input`, if it cannot be read or is gone.
    pub key: Option<String>,
    pub input: Option<String>,
}

pub(super) async fn earlier(tx: &mut Tx, hashes: Vec<i64>) -> sqlx::Result<Vec<Earlier>> {
    let select = format!(
        "SELECT i.process, i.hash, (SELECT idempotency_key FROM inputs WHERE process = i.process),
             (SELECT input FROM inputs WHERE process = i.process) FROM given {}",
        tx.join("idempotency", "i", "i.hash = given.hash")
    );
    let rows = tx.read_rows("hash BIGINT", hashes.into_iter().collect(), select).await?;
    let earlier = |row: &Row| {
        let text = |column| row.get(column).ok().flatten();
        Ok(Earlier { process: row.get(0)?, hash: row.get(1)?, key: text(2), input: text(3) })
    };
    rows.iter().map(earlier).collect()
}

pub async fn inputs(
    tx: &mut Tx,
    ids: impl IntoIterator<Item = ProcessId>,
) -> sqlx::Result<BTreeMap<ProcessId, String>> {
    texts(tx.by_id("SELECT process, input FROM inputs WHERE process", ids).await?)
}

/// Those that have none, or whose list cannot be read, are left out.
pub async fn search_values(tx: &mut Tx, ids: Vec<ProcessId>) -> sqlx::Result<BTreeMap<ProcessId, Vec<String>>> {
    let rows = tx.by_id("SELECT process, search_values FROM inputs WHERE process", ids).await?;
    Ok(rows.iter().filter_map(|row| row.get(0).ok().zip(row.json(1).ok())).collect())
}

pub async fn results(
    tx: &mut Tx,
    ids: impl IntoIterator<Item = ProcessId>,
) -> sqlx::Result<BTreeMap<ProcessId, String>> {
    texts(tx.by_id("SELECT process, result FROM results WHERE process", ids).await?)
}

/// For staff, who also see a flagged result while it waits for them.
pub async fn results_for_staff(tx: &mut Tx, processes: &[&Process]) -> sqlx::Result<BTreeMap<ProcessId, String>> {
    let flagged = Vec::from_iter(processes.iter().filter(|process| process.flagged().is_some()));
    let calls = flagged.iter().filter_map(|process| Some(CallName { process: process.id, call: process.latest? }));
    let calls = Vec::from_iter(calls);
    let mut found = results(tx, processes.iter().map(|process| process.id)).await?;
    found.extend(call_bodies::flagged(tx, &calls).await?);
    Ok(found)
}

/// Bytes that are not text come back empty, which no reader takes for JSON.
fn texts(rows: Vec<Row>) -> sqlx::Result<BTreeMap<ProcessId, String>> {
    rows.iter().map(|row| Ok((row.get(0)?, row.get(1).unwrap_or_default()))).collect()
}

pub async fn save_results(tx: &mut Tx, results: &[(ProcessId, String)]) -> sqlx::Result<()> {
    let insert = "INSERT INTO results (process, result) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING";
    tx.change("results", [Given::new("process BIGINT, result TEXT", results.iter().collect(), insert)]).await
}

pub async fn save_entries(tx: &mut Tx, changed: &[&Loaded]) -> sqlx::Result<()> {
    let rows = changed
        .iter()
        .filter(|loaded| !loaded.entries.is_empty())
        .map(|loaded| (loaded.process.id, loaded.process.entries, to_json(&loaded.entries)));
    let insert = "INSERT INTO timeline (process, upto, entries) SELECT * FROM given WHERE true ON CONFLICT DO NOTHING";
    tx.change("timeline", [Given::new("process BIGINT, upto BIGINT, entries TEXT", rows.collect(), insert)]).await
}

/// Oldest first, without those that cannot be read.
pub async fn timeline(tx: &mut Tx, id: ProcessId) -> sqlx::Result<Vec<Entry>> {
    let select = Sql::new("SELECT upto, entries FROM timeline WHERE process = $1 ORDER BY upto").bind(id);
    Ok(tx.fetch(select).await?.iter().filter_map(|row| readable_entries(id, row)).flatten().collect())
}

/// From a row that begins with `upto, entries`.
pub(super) fn readable_entries(id: ProcessId, row: &Row) -> Option<Vec<Entry>> {
    damage::readable(row, &format!("timeline/{}", process_id(id)), &[0], |row| row.json(1))
}
