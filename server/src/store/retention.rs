//! Deleting finished processes. They are found by walking the oldest ids, which spares every process an index entry.
//! A flow that keeps its processes for less long than another does is walked by itself too, through the lists' index.

use seawall_api::{Order, ProcessQuery, Time};
use seawall_policy::process::{Process, first_id_at};
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, ProcessId};

use super::damage::{self, Damage};
use super::list::{self, ListQuery};
use super::{Row, Rows, Sql, Tx, desk, processes, refs, terms, uploads};

/// Index entries looked at for each deleted process. About one in this many is left over at any time.
const HASHES_PER_DELETION: usize = 8;
const MIN_HASHES: usize = 2_000;
/// A walk ends early at this many `search` values. Each has rows to delete, and live work waits meanwhile.
const SEARCH_VALUES_PER_WALK: usize = 16_000;

pub struct Expired {
    pub process: Process,
    search_values: Vec<String>,
}

impl Expired {
    /// None for a process that stays, as a damaged one does.
    fn from_row(row: &Row) -> Option<Self> {
        if row.is_null(1) {
            return None;
        }
        let process = processes::readable(row).filter(Process::is_settled)?;
        let search_values = if row.is_null(2) { Ok(Vec::new()) } else { row.json(2) };
        let notice = |_| damage::notice(Damage::of_process(process.id, "its `search_values` cannot be read"));
        Some(Self { search_values: search_values.map_err(notice).ok()?, process })
    }
}

pub struct Walk {
    /// In the order of ids.
    pub expired: Vec<Expired>,
    /// Whether a process that stays was among them.
    has_gaps: bool,
    /// Where to go on from, unless this was the end.
    pub next: Option<ProcessId>,
}

/// Looks at up to `limit` processes after `after`, and gives those that were settled before `cutoff`.
pub async fn walk(tx: &mut Tx, after: ProcessId, cutoff: Ms, limit: usize) -> sqlx::Result<Walk> {
    let select = "SELECT p.id, CASE WHEN p.settled_at < $3 THEN p.data END,
                      (SELECT search_values FROM inputs WHERE process = p.id)
                  FROM processes p WHERE p.id > $1 AND p.id < $2 ORDER BY p.id LIMIT $4";
    let rows = tx.fetch(Sql::new(select).bind((after, first_id_at(cutoff), cutoff, limit))).await?;
    let mut walk = sift(&rows, limit)?;
    if let Some((first, last)) = walk.expired.first().zip(walk.expired.last()).filter(|_| !walk.has_gaps) {
        // What is left of a process whose own row is missing must stay too.
        let select = Sql::new("SELECT 1 FROM damaged WHERE process BETWEEN $1 AND $2 LIMIT 1");
        walk.has_gaps = tx.fetch_optional(select.bind((first.process.id, last.process.id))).await?.is_some();
    }
    Ok(walk)
}

/// The same, among one flow's finished processes.
pub async fn walk_flow(
    tx: &mut Tx,
    shared: &Shared,
    flow: &str,
    after: ProcessId,
    cutoff: Ms,
    limit: usize,
) -> sqlx::Result<Walk> {
    let (flow, to, order) = (Some(flow.to_owned()), Some(Time(cutoff)), Some(Order::Oldest));
    let query = ProcessQuery { flow, open: Some(false), to, order, ..ProcessQuery::default() };
    let ids = list::ids(tx, shared, &ListQuery { after: Some(after), ..ListQuery::new(&query, limit) }).await?;
    let select = format!(
        "SELECT p.id, CASE WHEN p.settled_at < given.cutoff THEN p.data END,
             (SELECT search_values FROM inputs WHERE process = p.id) FROM given {}",
        tx.join("processes", "p", "p.id = given.id")
    );
    let mut rows =
        tx.read_rows("id BIGINT, cutoff BIGINT", ids.iter().map(|id| (id, cutoff)).collect(), select).await?;
    rows.sort_by_key(|row| row.get::<ProcessId>(0).ok());
    Ok(Walk { has_gaps: true, ..sift(&rows, limit)? })
}

fn sift(rows: &[Row], limit: usize) -> sqlx::Result<Walk> {
    let (mut expired, mut has_gaps, mut has_kept) = (Vec::new(), false, false);
    let (mut values, mut stopped_at) = (0, rows.get(limit - 1));
    for row in rows {
        if let Some(found) = Expired::from_row(row) {
            values += found.search_values.len();
            expired.push(found);
            has_gaps |= has_kept;
            if values >= SEARCH_VALUES_PER_WALK {
                stopped_at = Some(row);
                break;
            }
        } else {
            has_kept = !expired.is_empty();
        }
    }
    let next = stopped_at.map(|last| last.get(0)).transpose()?;
    Ok(Walk { expired, has_gaps, next })
}

pub async fn delete(tx: &mut Tx, Walk { expired, has_gaps, .. }: &Walk) -> sqlx::Result<()> {
    let Some((first, last)) = expired.first().zip(expired.last()) else { return Ok(()) };
    let (first, last, mut terms) = (first.process.id, last.process.id, Rows::default());
    for Expired { process, search_values } in expired {
        terms::of_process(process, search_values).into_iter().for_each(|term| terms.push((term.text, process.id)));
    }
    tx.delete_rows("terms", "term TEXT, process BIGINT", terms).await?;
    refs::delete(tx, expired.iter().flat_map(|expired| refs::rows_of(&expired.process)).collect()).await?;
    for table in ["inputs", "results", "call_bodies", "timeline", "processes"] {
        let column = if table == "processes" { "id" } else { "process" };
        if *has_gaps {
            tx.by_id(&format!("DELETE FROM {table} WHERE {column}"), expired.iter().map(|each| each.process.id))
                .await?;
        } else {
            let delete = format!("DELETE FROM {table} WHERE {column} BETWEEN $1 AND $2");
            tx.execute(Sql::new(delete).bind((first, last))).await?;
        }
    }
    let with_files = expired.iter().filter(|each| each.process.upload.is_some()).map(|each| each.process.id);
    uploads::remove_users(tx, with_files.collect()).await?;
    desk::forget(tx, first..=last).await
}

/// Clears the hashes of deleted processes from the next stretch of the idempotency index, and returns where that ends.
/// Deleting each with its process would write a page for each, and one that is left over finds nothing.
pub async fn clear_hashes(tx: &mut Tx, from: Option<i64>, cutoff: Ms, deleted: usize) -> sqlx::Result<Option<i64>> {
    let (from, stretch) = (from.unwrap_or(i64::MIN), MIN_HASHES.max(deleted * HASHES_PER_DELETION) as i64);
    let select = "SELECT hash FROM idempotency WHERE hash >= $1 ORDER BY hash LIMIT 1 OFFSET $2";
    let end: Option<i64> =
        tx.fetch_optional(Sql::new(select).bind((from, stretch))).await?.map(|row| row.get(0)).transpose()?;
    let delete = "DELETE FROM idempotency WHERE hash BETWEEN $1 AND $2 AND process < $3
                  AND NOT EXISTS (SELECT 1 FROM processes p WHERE p.id = idempotency.process)
                  AND NOT EXISTS (SELECT 1 FROM damaged d WHERE d.process = idempotency.process)";
    tx.execute(Sql::new(delete).bind((from, end.unwrap_or(i64::MAX), first_id_at(cutoff)))).await?;
    Ok(end)
}
