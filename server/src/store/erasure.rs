//! Deletes the personal data that is stored apart from a process. It comes after the batch's other writes, so it takes
//! those with it.

use std::collections::{BTreeMap, BTreeSet};

use seawall_policy::ProcessId;
use seawall_policy::entry::Entry;
use seawall_policy::process::Process;
use serde::de::IgnoredAny;

use super::desk::bulk;
use super::{Rows, Sql, Tx, early, payloads, shared, terms, to_json, uploads};

/// The kind of a row in `shared`. It stands from an erasure until the files have been scrubbed, and each erasure changes it.
const UNSCRUBBED: &str = "unscrubbed";

/// `reasons` are the terms of the reasons that they had. Returns the vendor of each unmatched callback that went.
pub async fn erase(tx: &mut Tx, processes: &[&Process], reasons: &[(String, ProcessId)]) -> sqlx::Result<Vec<String>> {
    let processes = BTreeMap::from_iter(processes.iter().map(|process| (process.id, *process)));
    let ids = || processes.keys().copied();
    tx.execute(Sql::new(shared::PUT).bind((UNSCRUBBED, fastrand::u64(..).to_string()))).await?;
    erase_terms(tx, &processes, reasons).await?;
    erase_timelines(tx, &processes).await?;
    // The idempotency key stays, so that a repeat of the submission still starts nothing.
    tx.by_id("UPDATE inputs SET input = 'null', search_values = NULL WHERE process", ids()).await?;
    for table in ["results", "call_bodies", "notes", "claims"] {
        tx.by_id(&format!("DELETE FROM {table} WHERE process"), ids()).await?;
    }
    uploads::remove_users(tx, ids().collect()).await?;
    bulk::forget_searches_for(tx, &Vec::from_iter(ids())).await?;
    let calls = processes.values().flat_map(|process| &process.calls);
    let refs = calls.flat_map(|call| call.refs.iter().map(|vendor_ref| (&call.vendor, vendor_ref))).collect();
    Ok(early::take::<IgnoredAny>(tx, refs).await?.into_iter().map(|callback| callback.vendor).collect())
}

pub async fn unscrubbed(tx: &mut Tx) -> sqlx::Result<Option<String>> {
    let select = Sql::new("SELECT data FROM shared WHERE kind = $1").bind(UNSCRUBBED);
    Ok(tx.fetch_optional(select).await?.map(|row| row.lossy_text(0)))
}

/// `mark` is what `unscrubbed` gave before the scrub, so an erasure since then still gets its own.
pub async fn note_scrubbed(tx: &mut Tx, mark: &str) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM shared WHERE kind = $1 AND data = $2").bind((UNSCRUBBED, mark))).await.map(drop)
}

/// A `search` value that is also the reference stays, as the reference.
async fn erase_terms(
    tx: &mut Tx,
    processes: &BTreeMap<ProcessId, &Process>,
    reasons: &[(String, ProcessId)],
) -> sqlx::Result<()> {
    let mut rows = Rows::from_iter(reasons);
    for (id, values) in payloads::search_values(tx, Vec::from_iter(processes.keys().copied())).await? {
        let kept = BTreeSet::from_iter(terms::of_process(processes[&id], &[]).into_iter().map(|term| term.text));
        let erased = terms::of_values([], &values).into_iter().filter(|term| !kept.contains(&term.text));
        erased.for_each(|term| rows.push((term.text, id)));
    }
    tx.delete_rows("terms", "term TEXT, process BIGINT", rows).await?;
    terms::save(tx, &Vec::from_iter(processes.iter().map(|(id, process)| (*id, terms::of_outcome(process))))).await
}

/// Entries that cannot be read may hold anything, so they go whole.
async fn erase_timelines(tx: &mut Tx, processes: &BTreeMap<ProcessId, &Process>) -> sqlx::Result<()> {
    let mut rows = Rows::default();
    let ids = Vec::from_iter(processes.keys().copied());
    for row in tx.by_id("SELECT process, upto, entries FROM timeline WHERE process", ids).await? {
        let ((id, upto), mut entries) =
            (row.columns::<(ProcessId, i64)>()?, row.json::<Vec<Entry>>(2).unwrap_or_default());
        entries.iter_mut().for_each(|entry| processes[&id].erase_from(entry));
        let erased = to_json(&entries);
        if erased != row.lossy_text(2) {
            rows.push((id, upto, erased));
        }
    }
    let update = "INSERT INTO timeline (process, upto, entries) SELECT * FROM given WHERE true
                  ON CONFLICT (process, upto) DO UPDATE SET entries = excluded.entries";
    tx.write_rows("process BIGINT, upto BIGINT, entries TEXT", rows, update).await
}
