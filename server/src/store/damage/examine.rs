//! A close look at stored processes. A batch reads only a process's own row, and comes here when that fails.

use std::collections::BTreeMap;

use seawall_policy::ProcessId;
use seawall_policy::process::Process;
use serde::de::IgnoredAny;

use super::set_aside::SET_ASIDE;
use super::{Damage, fault, notice, register};
use crate::store::cells::{Cell, Cells};
use crate::store::rows::names_and_kinds;
use crate::store::{Row, Tx, processes};
use crate::vendor::Input;

pub const MISSING: &str = "its row is missing";
pub const BAD_INPUT: &str = "its input is missing or is not JSON";
pub const BAD_RESULT: &str = "its result is not JSON";

/// Places in the row that `rows` selects.
const ID: usize = 0;
const INPUT: usize = 2;
const SEARCH_VALUES: usize = 3;
const RESULT: usize = 4;
const TIMELINE_LENGTH: usize = 5;
const FIRST_COLUMN: usize = 6;

pub struct Examined {
    /// Or why it cannot be used.
    pub process: Result<Process, String>,
    pub is_set_aside: bool,
    /// The columns that do not repeat what its data says.
    pub wrong_columns: Vec<&'static str>,
}

/// Those of `ids` that have a row.
pub async fn rows(tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<BTreeMap<ProcessId, Examined>> {
    let columns: Vec<&str> = names_and_kinds(processes::COLUMNS).map(|(name, _)| name).collect();
    let select = format!(
        "SELECT id, data, (SELECT input FROM inputs WHERE process = p.id),
             (SELECT search_values FROM inputs WHERE process = p.id), (SELECT result FROM results WHERE process = p.id),
             (SELECT upto FROM timeline WHERE process = p.id ORDER BY upto DESC LIMIT 1), {}
         FROM processes p WHERE id",
        columns.join(", ")
    );
    let state = FIRST_COLUMN + columns.iter().position(|name| *name == "state").expect("it is a column");
    let examine = |row: &Row| {
        let process = processes::from_row(row);
        let wrong_columns = process.as_ref().map(|process| wrong_columns(row, process)).unwrap_or_default();
        let process = process.and_then(|process| flaw(row, &process, &wrong_columns).map_or(Ok(process), Err));
        Ok((row.get(ID)?, Examined { process, is_set_aside: row.lossy_text(state) == SET_ASIDE, wrong_columns }))
    };
    tx.by_id(&select, ids.iter().copied()).await?.iter().map(examine).collect()
}

fn wrong_columns(row: &Row, process: &Process) -> Vec<&'static str> {
    let mut cells = Vec::new();
    processes::columns(process).append_to(&mut cells);
    let agrees = |column: usize, kind: &str, cell: &Cell| match kind {
        "TEXT" => row.get::<Option<&str>>(column).is_ok_and(|text| text == cell.text()),
        _ => row.get::<Option<i64>>(column).is_ok_and(|number| number == cell.integer()),
    };
    let columns = (FIRST_COLUMN..).zip(names_and_kinds(processes::COLUMNS)).zip(&cells);
    let wrong = columns.filter(|((column, (name, kind)), cell)| *name != "data" && !agrees(*column, kind, cell));
    wrong.map(|((_, (name, _)), _)| name).collect()
}

/// What is wrong besides its own data.
fn flaw(row: &Row, process: &Process, wrong_columns: &[&str]) -> Option<String> {
    let timeline_length = row.get::<Option<i64>>(TIMELINE_LENGTH).ok().flatten().unwrap_or(0);
    // These two are written once, so there is no telling which side has changed since.
    if let Some(column) = wrong_columns.iter().find(|name| ["flow", "order_key"].contains(name)) {
        Some(format!("its data and its `{column}` column disagree"))
    } else if timeline_length > process.entries.into() {
        Some("its row is older than its timeline, so it might repeat what has been done".to_owned())
    } else if !row.get(INPUT).is_ok_and(|input| Input::parse(input).is_ok()) {
        Some(BAD_INPUT.to_owned())
    } else if !row.is_null(RESULT) && row.json::<IgnoredAny>(RESULT).is_err() {
        Some(BAD_RESULT.to_owned())
    } else if process.is_settled() && !row.is_null(SEARCH_VALUES) {
        // Only retention reads them.
        row.json::<Vec<String>>(SEARCH_VALUES).err().map(|error| format!("its `search_values` {}", fault(&error)))
    } else {
        None
    }
}

/// Why each of `ids` cannot be used. Those that are sound, or of which there is no trace, are left out.
pub async fn unusable(tx: &mut Tx, ids: &[ProcessId]) -> sqlx::Result<BTreeMap<ProcessId, Damage>> {
    let (mut damaged, mut rows) = (BTreeMap::new(), rows(tx, ids).await?);
    // Retention deletes an input together with its process.
    let select = "SELECT process FROM inputs WHERE process";
    for row in tx.by_id(select, ids.iter().copied()).await? {
        let id = row.get(0)?;
        damaged.extend((!rows.contains_key(&id)).then(|| (id, Damage::of_process(id, MISSING))));
    }
    for (id, (entry, _)) in register::of_processes(tx, ids).await? {
        if rows.get(&id).is_none_or(|examined| examined.is_set_aside) {
            rows.remove(&id);
            damaged.insert(id, entry);
        }
    }
    let flawed = rows.into_iter().filter_map(|(id, row)| Some((id, Damage::of_process(id, row.process.err()?))));
    damaged.extend(flawed);
    Ok(damaged)
}

/// For a read by id that found nothing to use: fails with the damage, if that is why.
pub async fn explain(tx: &mut Tx, id: ProcessId) -> sqlx::Result<()> {
    if let Some((known, _)) = register::of_processes(tx, &[id]).await?.remove(&id) {
        return Err(known.into());
    }
    match unusable(tx, &[id]).await?.remove(&id) {
        Some(damage) => {
            notice(damage.clone());
            Err(damage.into())
        }
        None => Ok(()),
    }
}
