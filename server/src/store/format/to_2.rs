//! From format 1 to 2: refs get their index, the search index is built anew, those who wait in a line get their places,
//! and work in review gets a timer that is due, so that its vendor is polled again.
//!
//! Rows are read as plain JSON, because the stored types will move on and this must not.

use seawall_policy::{Ms, ProcessId};
use serde_json::{Map, Value};

use crate::ids::process_id;
use crate::store::terms::Term;
use crate::store::{Row, Rows, Sql, Tx, refs, terms, to_json};

/// Processes read at a time, so that memory stays flat and no statement comes near its time limit.
const PAGE: i64 = 1_000;
/// Pages between two lines of the log.
const LOG_EVERY: i64 = 250;
/// Format 1 kept no longer ref.
const MAX_REF_BYTES: usize = 256;
/// Bytes of `search` values read at a time. One process may have megabytes of them.
const VALUE_BYTES: i64 = 1 << 20;

type Object = Map<String, Value>;

pub(super) async fn run(tx: &mut Tx) -> sqlx::Result<()> {
    let (now, mut after) = (tx.now().await?, ProcessId::MIN);
    tx.empty("terms").await?;
    for page in 0.. {
        let select = "SELECT id, data,
                          (SELECT CAST(octet_length(search_values) AS BIGINT) FROM inputs WHERE process = p.id)
                      FROM processes p WHERE id > $1 ORDER BY id LIMIT $2";
        let rows = tx.fetch(Sql::new(select).bind((after, PAGE))).await?;
        let Some(last) = rows.last() else { break };
        after = last.get(0)?;
        if page % LOG_EVERY == 0 {
            tracing::info!(processes_done = page * PAGE, "upgrading the database to format 2");
        }
        upgrade_page(tx, &rows, now).await?;
        index_search_values(tx, &rows).await?;
    }
    for table in ["lanes", "key_holders"] {
        tx.execute(Sql::new(format!("UPDATE {table} SET place = process WHERE place = 0"))).await?;
    }
    wake_global(tx, now).await
}

async fn upgrade_page(tx: &mut Tx, rows: &[Row], now: Ms) -> sqlx::Result<()> {
    let (mut indexed, mut woken, mut names) = (Rows::default(), Rows::default(), Vec::new());
    for row in rows {
        let id: ProcessId = row.get(0)?;
        let Ok(mut process) = row.json::<Object>(1) else {
            tracing::warn!(process = process_id(id), "the upgrade passes over a process that cannot be read");
            continue;
        };
        for call in items(process.get("calls")) {
            let Some(vendor) = indexable(&call["vendor"]) else { continue };
            items(call.get("refs")).filter_map(indexable).for_each(|vendor_ref| indexed.push((vendor, vendor_ref, id)));
        }
        let vendor_refs = items(process.get("calls")).flat_map(|call| items(call.get("refs")));
        let own = ["reference", "order_key"].into_iter().filter_map(|field| process.get(field));
        names.push((id, terms::of_values(own.chain(vendor_refs).filter_map(Value::as_str), &[])));
        names.push((id, outcome_terms(&process)));
        if process.get("state").is_some_and(|state| state == "review") {
            woken.push((id, wake(&mut process, now), to_json(&process)));
        }
    }
    refs::save(tx, indexed).await?;
    terms::save(tx, &names).await?;
    // Every row exists. The insert is the form of update by key that both databases run as lookups.
    let update = "INSERT INTO processes (id, flow, state, vendor, wake_at, data)
                  SELECT id, '', '', '', wake_at, data FROM given WHERE true
                  ON CONFLICT (id) DO UPDATE SET wake_at = excluded.wake_at, data = excluded.data";
    tx.write_rows("id BIGINT, wake_at BIGINT, data TEXT", woken, update).await
}

fn outcome_terms(process: &Object) -> Vec<Term> {
    let field = |name: &str| process.get(name).filter(|value| value.is_string() && process.contains_key("finished_at"));
    let label = field("label").and_then(Value::as_str).map(terms::of_label);
    label.into_iter().chain(field("reason").map(|reason| Term::digest('r', &to_json(reason)))).collect()
}

async fn index_search_values(tx: &mut Tx, rows: &[Row]) -> sqlx::Result<()> {
    let (mut ids, mut bytes) = (Vec::new(), 0);
    for row in rows {
        let Some(size) = row.get::<Option<i64>>(2)? else { continue };
        ids.push(row.get(0)?);
        bytes += size;
        if bytes >= VALUE_BYTES {
            terms::save_stored_values(tx, std::mem::take(&mut ids)).await?;
            bytes = 0;
        }
    }
    terms::save_stored_values(tx, ids).await
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}

/// Only a damaged row has any other name or ref, and PostgreSQL would fail the whole upgrade over it.
fn indexable(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| text.len() <= MAX_REF_BYTES && !text.contains('\0'))
}

/// No batch looks for timers before the global state's `wake_at`.
async fn wake_global(tx: &mut Tx, now: Ms) -> sqlx::Result<()> {
    let row = tx.fetch_optional(Sql::new("SELECT data FROM shared WHERE kind = 'ledger'")).await?;
    let Some(mut global) = row.and_then(|row| row.json::<Object>(0).ok()) else { return Ok(()) };
    wake(&mut global, now);
    tx.execute(Sql::new("UPDATE shared SET data = $1 WHERE kind = 'ledger'").bind(to_json(&global))).await.map(drop)
}

/// Returns the new `wake_at`.
fn wake(stored: &mut Object, now: Ms) -> Ms {
    let wake_at = stored.get("wake_at").and_then(Value::as_i64).map_or(now, |at| at.min(now));
    stored.insert("wake_at".to_owned(), wake_at.into());
    wake_at
}
