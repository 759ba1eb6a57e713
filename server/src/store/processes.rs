//! The `processes` table. Its `wake_at` is in steady time: less the global state's `clock_steps`.

use std::collections::BTreeSet;

use seawall_api::Cause;
use seawall_policy::batch::Loaded;
use seawall_policy::index::listed_under;
use seawall_policy::process::{Process, Sla};
use seawall_policy::{Ms, ProcessId};

use super::cells::Cells;
use super::damage::{self, Damage, examine};
use super::{Given, Row, Rows, Sql, Tx, format, to_json};

pub(super) const COLUMNS: &str = "id BIGINT, flow TEXT, state TEXT, vendor TEXT, order_key TEXT, stuck TEXT, missed TEXT, \
    late BIGINT, wake_at BIGINT, settled_at BIGINT, spot_check BIGINT, wall_wake_at BIGINT, place BIGINT, data TEXT";

/// From a row that begins with `id, data`. The error says what is wrong with it.
pub(super) fn from_row(row: &Row) -> Result<Process, String> {
    let data = row.json(1).or_else(|error| row.json(1).ok().and_then(format::process_of_format_1).ok_or(error));
    let read = || Ok(Process { id: row.get(0)?, ..data? });
    let process = read().map_err(|error| format!("its data {}", damage::fault(&error)))?;
    process.flaw().map_or(Ok(process), |flaw| Err(damage::why_flawed(flaw).to_owned()))
}

/// The same, with damage noticed and passed over.
pub(super) fn readable(row: &Row) -> Option<Process> {
    from_row(row).map_err(|why| row.get(0).map(|id| damage::notice(Damage::of_process(id, why)))).ok()
}

/// A damaged process is an error that `damage::of` knows, so a batch must not call this.
pub async fn get(tx: &mut Tx, id: ProcessId) -> sqlx::Result<Option<Process>> {
    let found = get_many(tx, [id]).await?.pop();
    if found.is_none() {
        examine::explain(tx, id).await?;
    }
    Ok(found)
}

/// In no particular order; ids that are not stored, or are damaged, are passed over.
pub async fn get_many(tx: &mut Tx, ids: impl IntoIterator<Item = ProcessId>) -> sqlx::Result<Vec<Process>> {
    let select = "SELECT id, data FROM processes WHERE state <> 'set_aside' AND id";
    Ok(tx.by_id(select, ids).await?.iter().filter_map(readable).collect())
}

/// Those of `ids` that Seawall is still working on.
pub async fn running(tx: &mut Tx, ids: impl IntoIterator<Item = ProcessId>) -> sqlx::Result<BTreeSet<ProcessId>> {
    // With only columns that `processes_by_kind` has, PostgreSQL may read all of that index in place of the table.
    let rows = tx.by_id("SELECT id, state, settled_at FROM processes WHERE id", ids).await?;
    let is_running = |row: &&Row| matches!(row.get(1), Ok("queued" | "calling" | "retrying" | "waiting"));
    rows.iter().filter(is_running).map(|row| row.get(0)).collect()
}

pub async fn due(tx: &mut Tx, now: Ms, limit: usize) -> sqlx::Result<Vec<Process>> {
    let select = "SELECT id, data FROM processes WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2";
    Ok(tx.fetch(Sql::new(select).bind((now, limit))).await?.iter().filter_map(readable).collect())
}

/// Timers that a mass of older ones would keep waiting: the latest to fall due, and those of the newest processes.
pub async fn due_in_live_work(tx: &mut Tx, now: Ms, limit: usize) -> sqlx::Result<BTreeSet<ProcessId>> {
    let select = "SELECT id FROM (SELECT id FROM processes WHERE wake_at <= $1 ORDER BY wake_at DESC LIMIT $2) latest
                  UNION ALL SELECT id FROM (
                      SELECT id FROM (SELECT id, wake_at FROM processes ORDER BY id DESC LIMIT 4096) newest
                      WHERE wake_at <= $1 LIMIT $2) due";
    tx.fetch(Sql::new(select).bind((now, limit))).await?.iter().map(|row| row.get(0)).collect()
}

pub async fn next_timer(tx: &mut Tx) -> sqlx::Result<Option<Ms>> {
    earliest(tx, "wake_at").await
}

pub async fn due_by_wall_clock(tx: &mut Tx, now: Ms, limit: usize) -> sqlx::Result<Vec<Process>> {
    let select = "SELECT id, data FROM processes WHERE wall_wake_at <= $1 ORDER BY wall_wake_at LIMIT $2";
    Ok(tx.fetch(Sql::new(select).bind((now, limit))).await?.iter().filter_map(readable).collect())
}

pub async fn next_wall_timer(tx: &mut Tx) -> sqlx::Result<Option<Ms>> {
    earliest(tx, "wall_wake_at").await
}

async fn earliest(tx: &mut Tx, column: &str) -> sqlx::Result<Option<Ms>> {
    let select = format!("SELECT {column} FROM processes WHERE {column} IS NOT NULL ORDER BY {column} LIMIT 1");
    // One that is not a number counts as due, and the batch that then finds nothing to do asks for a recount.
    Ok(tx.fetch_optional(Sql::new(select)).await?.map(|row| row.get(0).unwrap_or(0)))
}

/// In the order of `COLUMNS`.
pub(super) fn columns(process: &Process) -> impl Cells {
    let missed = match process.sla {
        Sla::Missed(cause) => Some(cause.as_str()),
        Sla::Open | Sla::Met | Sla::LeftOut => None,
    };
    (
        process.id,
        &process.flow,
        process.state.as_str(),
        listed_under(process),
        &process.order_key,
        process.stuck.map(|(cause, _)| Cause::as_str(cause)),
        missed,
        process.late_answer.then_some(true),
        process.wake_at.map(|at| process.steady(at)),
        process.finished_at.filter(|_| process.is_settled()),
        process.awaits_spot_check().then_some(true),
        process.wall_timer(),
        Some(process.rank().place).filter(|place| *place != process.id),
        to_json(process),
    )
}

pub async fn save(tx: &mut Tx, changed: &[&Loaded]) -> sqlx::Result<()> {
    let rows: Rows = changed.iter().map(|loaded| columns(&loaded.process)).collect();
    let upsert = "INSERT INTO processes (id, flow, state, vendor, order_key, stuck, missed, late, wake_at, settled_at,
                                spot_check, wall_wake_at, place, data)
         SELECT * FROM given WHERE true
         ON CONFLICT (id) DO UPDATE SET state = excluded.state, vendor = excluded.vendor, stuck = excluded.stuck,
             missed = excluded.missed, late = excluded.late, wake_at = excluded.wake_at,
             settled_at = excluded.settled_at, spot_check = excluded.spot_check,
             wall_wake_at = excluded.wall_wake_at, place = excluded.place, data = excluded.data";
    tx.change("processes", [Given::new(COLUMNS, rows, upsert)]).await
}
