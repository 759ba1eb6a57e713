//! Reads every row at one moment, and finds what disagrees with the processes.

use std::collections::{BTreeMap, BTreeSet};

use seawall_policy::ProcessId;
use seawall_policy::index::IndexEntry;
use seawall_policy::process::{Process, Rank};
use seawall_policy::recount::{Corrections, Recount};

use super::Repaired;
use crate::store::damage::examine::{self, Examined};
use crate::store::damage::register;
use crate::store::{self, Sql, Tx};

/// Their inputs and results are read with them, so this bounds memory.
const PAGE_PROCESSES: i64 = 200;
/// Few enough for any statement to end well within the database's time limit.
pub(super) const PAGE_ENTRIES: i64 = 10_000;

/// The lanes and order keys that name a process.
#[derive(Default, PartialEq)]
pub(super) struct Places {
    pub lanes: Vec<(String, Rank)>,
    pub keys: Vec<(String, Rank)>,
}

impl Places {
    pub fn of(process: &Process) -> Self {
        let index_entry = IndexEntry::of(process);
        let mut lanes = Vec::from_iter(index_entry.lanes.iter().map(|lane| (lane.to_string(), lane.rank_of(process))));
        lanes.sort_unstable();
        let key = process.order_key.clone().filter(|_| index_entry.holds_key);
        Self { lanes, keys: Vec::from_iter(key.map(|key| (key, process.rank()))) }
    }
}

/// A process that needs mending, as the snapshot had it.
pub(super) struct Suspect {
    pub places: Places,
    pub is_missing: bool,
    pub has_wrong_places: bool,
}

#[derive(Default)]
pub(super) struct Survey {
    pub stamp: Option<String>,
    pub suspects: BTreeMap<ProcessId, Suspect>,
    pub corrections: Corrections,
    /// Order keys whose first holder waits, though nothing is ahead of it.
    pub stalled_keys: BTreeMap<String, ProcessId>,
}

impl Survey {
    pub fn is_clean(&self) -> bool {
        self.suspects.is_empty() && self.corrections.is_empty() && self.stalled_keys.is_empty()
    }
}

/// Whether a process that can be read stays set aside. `is_dismissed` is from its entry in the register, if it has one.
pub(super) fn stays_aside(examined: &Examined, is_dismissed: Option<bool>, repaired: Repaired) -> bool {
    examined.is_set_aside && is_dismissed.is_some_and(|is_dismissed| is_dismissed || repaired == Repaired::Leave)
}

pub(super) async fn take(tx: &mut Tx, repaired: Repaired) -> sqlx::Result<Survey> {
    let shared = store::shared::load(tx).await?;
    let (mut recount, mut survey) =
        (Recount::begin(&shared), Survey { stamp: super::stamp(tx).await?, ..Survey::default() });
    let (mut places, mut heads) = (BTreeMap::<ProcessId, Places>::new(), BTreeMap::<String, ProcessId>::new());
    each_rank(tx, "lanes", "lane", |lane, at| places.entry(at.process).or_default().lanes.push((lane, at))).await?;
    each_rank(tx, "key_holders", "order_key", |key, holder| {
        places.entry(holder.process).or_default().keys.push((key.clone(), holder));
        heads.entry(key).or_insert(holder.process);
    })
    .await?;

    let mut after = Some(ProcessId::MIN);
    while let Some(from) = after {
        let ids;
        (ids, after) = page(tx, from, &places).await?;
        let (mut rows, entries) = (examine::rows(tx, &ids).await?, register::of_processes(tx, &ids).await?);
        for id in ids {
            let (places, row) = (places.remove(&id).unwrap_or_default(), rows.remove(&id));
            let is_dismissed = entries.get(&id).map(|(_, is_dismissed)| *is_dismissed);
            let sound = row.as_ref().filter(|row| !stays_aside(row, is_dismissed, repaired));
            let (has_wrong_places, is_right) = match sound.and_then(|row| Some((row, row.process.as_ref().ok()?))) {
                Some((row, process)) => {
                    recount.add(process);
                    // A server has yet to take the released events, which may start it.
                    let key = process.blocked_key().filter(|_| !shared.global.has_released_events);
                    let stalled = key.filter(|key| heads.get(*key) == Some(&id));
                    survey.stalled_keys.extend(stalled.map(|key| (key.into(), id)));
                    (places != Places::of(process), row.wrong_columns.is_empty() && is_dismissed.is_none())
                }
                None => {
                    let why = row.as_ref().and_then(|row| row.process.as_ref().err());
                    let is_known = entries.get(&id).is_some_and(|(entry, _)| why.is_none_or(|why| *why == entry.why));
                    (!places.lanes.is_empty(), is_known && row.as_ref().is_none_or(|row| row.is_set_aside))
                }
            };
            if has_wrong_places || !is_right {
                survey.suspects.insert(id, Suspect { places, is_missing: row.is_none(), has_wrong_places });
            }
        }
    }
    for row in tx.fetch(Sql::new("SELECT vendor, count(*) FROM early_callbacks GROUP BY vendor")).await? {
        recount.add_early_callbacks(&row.lossy_text(0), row.get::<i64>(1)? as u64);
    }
    Ok(Survey { corrections: recount.corrections(), ..survey })
}

/// The next ids that a process, an input or a place has, and where to go on from unless these were the last.
async fn page(
    tx: &mut Tx,
    after: ProcessId,
    places: &BTreeMap<ProcessId, Places>,
) -> sqlx::Result<(Vec<ProcessId>, Option<ProcessId>)> {
    let limit = PAGE_PROCESSES as usize;
    let mut ids: BTreeSet<ProcessId> = places.keys().take(limit).copied().collect();
    for (table, column) in [("processes", "id"), ("inputs", "process")] {
        let select =
            format!("SELECT {column} FROM {table} WHERE {column} > $1 ORDER BY {column} LIMIT {PAGE_PROCESSES}");
        ids.extend(tx.fetch_as(Sql::new(select).bind(after), |row| row.get::<ProcessId>(0)).await?);
    }
    let ids: Vec<ProcessId> = ids.into_iter().take(limit).collect();
    let next = ids.get(limit - 1).copied();
    Ok((ids, next))
}

/// Goes through every line of this table, each in its order. The column `name` tells the lines apart.
pub(super) async fn each_rank(
    tx: &mut Tx,
    table: &str,
    name: &str,
    mut visit: impl FnMut(String, Rank),
) -> sqlx::Result<()> {
    let select = format!(
        "SELECT {name}, place, process FROM {table} WHERE ({name}, place, process) > ($1, $2, $3)
         ORDER BY {name}, place, process LIMIT $4"
    );
    let mut after = (String::new(), i64::MIN, ProcessId::MIN);
    loop {
        let rows = tx.fetch(Sql::new(select.clone()).bind(&after).bind(PAGE_ENTRIES)).await?;
        for row in &rows {
            after = (row.lossy_text(0), row.get(1)?, row.get(2)?);
            visit(after.0.clone(), Rank { place: after.1, process: after.2 });
        }
        if rows.len() < PAGE_ENTRIES as usize {
            return Ok(());
        }
    }
}
