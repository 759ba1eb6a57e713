//! The processes that have called one vendor, with their timelines, a page at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use seawall_policy::entry::Entry;
use seawall_policy::process::{Process, first_id_at};
use seawall_policy::{Ms, ProcessId};

use crate::store::damage::set_aside::SET_ASIDE;
use crate::store::{Sql, Tx, payloads, processes};

/// Ids passed over in one page. Most are older than the range, and cost only a look at their row.
const PAGE_IDS: i64 = 20_000;
/// Processes read in one page. Their timelines hold the starts of vendors' bodies, so this bounds memory.
const PAGE_PROCESSES: i64 = 200;

pub struct ProcessHistory {
    pub process: Process,
    pub entries: Vec<Entry>,
    pub is_marked_wrong: bool,
}

pub struct Page {
    pub histories: Vec<ProcessHistory>,
    /// Processes that may have called the vendor, and cannot be read.
    pub damaged: BTreeSet<ProcessId>,
    /// Where to go on from, unless this was the end.
    pub next: Option<ProcessId>,
}

/// Those after `after` that were open at some time in `range`.
pub async fn page(tx: &mut Tx, vendor: &str, range: &Range<Ms>, after: ProcessId) -> sqlx::Result<Page> {
    let beyond = first_id_at(range.end);
    let select = "SELECT id FROM processes WHERE id > $1 AND id < $2 ORDER BY id LIMIT 1 OFFSET $3";
    let last_id = tx.fetch_optional(Sql::new(select).bind((after, beyond, PAGE_IDS))).await?;
    let last_id: Option<ProcessId> = last_id.map(|row| row.get(0)).transpose()?;

    // Most processes never called this vendor, and their text shows that. A damaged one may have.
    let select =
        "SELECT id, data, (SELECT count(*) FROM wrong_results WHERE process = processes.id), state FROM processes
                  WHERE id > $1 AND id <= $2 AND vendor <> '' AND (settled_at IS NULL OR settled_at >= $3)
                    AND (data LIKE $5 OR state = $6 OR data NOT LIKE '{\"flow\":%}')
                  ORDER BY id LIMIT $4";
    let select = Sql::new(select).bind((after, last_id.unwrap_or(beyond - 1), range.start));
    let rows = tx.fetch(select.bind((PAGE_PROCESSES, format!(r#"%"vendor":"{vendor}"%"#), SET_ASIDE))).await?;
    let next = rows.get(PAGE_PROCESSES as usize - 1).map(|row| row.get(0)).transpose()?.or(last_id);

    let (mut histories, mut damaged) = (BTreeMap::new(), BTreeSet::new());
    for row in &rows {
        let Some(process) = Some(row).filter(|row| row.lossy_text(3) != SET_ASIDE).and_then(processes::readable) else {
            damaged.insert(row.get(0)?);
            continue;
        };
        if process.calls.iter().any(|call| call.vendor == vendor) {
            let is_marked_wrong = row.get::<i64>(2)? > 0;
            histories.insert(process.id, ProcessHistory { process, entries: Vec::new(), is_marked_wrong });
        }
    }
    let select = tx.among("SELECT upto, entries, process FROM timeline WHERE process", "SELECT id FROM given");
    for row in tx.read_rows("id BIGINT", histories.keys().collect(), select + " ORDER BY process, upto").await? {
        let id = row.get(2)?;
        match payloads::readable_entries(id, &row) {
            Some(entries) => drop(histories.entry(id).and_modify(|history| history.entries.extend(entries))),
            // With a gap in its timeline, an answer could be put down to the wrong attempt.
            None => damaged.extend(histories.remove(&id).map(|_| id)),
        }
    }
    Ok(Page { histories: histories.into_values().collect(), damaged, next })
}
