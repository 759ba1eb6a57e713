//! A person gives up on damaged rows. A process then lets go of its order key, and is never taken back.

use std::collections::BTreeSet;

use seawall_api::AuditAction;
use seawall_policy::ProcessId;

use super::mend::{commit, line_up};
use super::survey::{PAGE_ENTRIES, each_rank};
use crate::store::audit::{self, Audited, By, Fact, Target};
use crate::store::damage::shared::load_or_replace;
use crate::store::damage::{Damage, register};
use crate::store::{Db, Row, Sql, Tx, lines, refs};

/// A live request waits for one such write at most.
const ENTRIES_PER_WRITE: usize = 1_000;

/// Returns how many order keys were let go.
pub async fn all(db: &Db, by: &By, entries: &[Damage]) -> sqlx::Result<usize> {
    let ids: BTreeSet<ProcessId> = entries.iter().filter_map(|damage| damage.process).collect();
    // The data that names these cannot be read, and nothing adds to them while it is set aside.
    let mut keys = Vec::new();
    each_rank(&mut db.read().await?, "key_holders", "order_key", |key, holder| {
        keys.extend(ids.contains(&holder.process).then_some((key, holder)))
    })
    .await?;
    let terms = entries_of(db, &ids, "terms", ["term"]).await?;
    let vendor_refs = entries_of(db, &ids, "refs", ["vendor", "vendor_ref"]).await?;
    let mut released = 0;
    for entries in entries.chunks(ENTRIES_PER_WRITE) {
        let mut tx = db.write_patiently().await?;
        let (mut shared, now) = (load_or_replace(&mut tx, &[], &[]).await?, tx.now().await?);
        // A recount may have taken one back meanwhile.
        let aside =
            register::of_processes(&mut tx, &Vec::from_iter(entries.iter().filter_map(|entry| entry.process))).await?;
        let terms = terms.iter().filter(|(_, id)| aside.contains_key(id)).map(|([term], id)| (term, id)).collect();
        tx.delete_rows("terms", "term TEXT, process BIGINT", terms).await?;
        let vendor_refs = vendor_refs.iter().filter(|(_, id)| aside.contains_key(id));
        refs::delete(&mut tx, vendor_refs.map(|([vendor, vendor_ref], id)| (vendor, vendor_ref, id)).collect()).await?;
        let keys = Vec::from_iter(keys.iter().filter(|(_, holder)| aside.contains_key(&holder.process)).cloned());
        released += keys.len();
        lines::move_on_keys(&mut tx, &keys, &[]).await?;
        line_up(&mut tx, &mut shared, keys.into_iter().map(|(key, _)| key).collect()).await?;
        register::dismiss(&mut tx, &Vec::from_iter(entries.iter().map(|entry| entry.name.as_str())), now).await?;
        let audited = |Damage { name, process, why, .. }: &Damage| {
            let target = process.map_or_else(|| Target::Row(name.clone()), Target::Process);
            Audited::new(by, AuditAction::Dismiss, target).change(Fact::Damaged(why.clone()), Fact::Dismissed)
        };
        audit::record(&mut tx, now, &Vec::from_iter(entries.iter().map(audited))).await?;
        commit(tx, shared).await?;
    }
    Ok(released)
}

async fn entries_of<const N: usize>(
    db: &Db,
    ids: &BTreeSet<ProcessId>,
    table: &str,
    columns: [&str; N],
) -> sqlx::Result<Vec<([String; N], ProcessId)>> {
    let mut found = Vec::new();
    if !ids.is_empty() {
        let keep = |key: [String; N], id: ProcessId| found.extend(ids.contains(&id).then_some((key, id)));
        each_entry(&mut db.read().await?, table, columns, keep).await?;
    }
    Ok(found)
}

/// Goes through a table whose key is these `TEXT` columns and a process, in the order of that key.
async fn each_entry<const N: usize>(
    tx: &mut Tx,
    table: &str,
    columns: [&str; N],
    mut visit: impl FnMut([String; N], ProcessId),
) -> sqlx::Result<()> {
    let (key, slots) = (columns.join(", "), Vec::from_iter((1..=N + 1).map(|slot| format!("${slot}"))).join(", "));
    let select = format!(
        "SELECT {key}, process FROM {table} WHERE ({key}, process) > ({slots}) ORDER BY {key}, process LIMIT {PAGE_ENTRIES}"
    );
    let texts = |row: &Row| std::array::from_fn(|column| row.lossy_text(column));
    let mut after = (columns.map(|_| String::new()), ProcessId::MIN);
    loop {
        let rows = tx.fetch(after.0.into_iter().fold(Sql::new(select.clone()), Sql::bind).bind(after.1)).await?;
        for row in &rows {
            visit(texts(row), row.get(N)?);
        }
        let Some(last) = rows.get(PAGE_ENTRIES as usize - 1) else { return Ok(()) };
        after = (texts(last), last.get(N)?);
    }
}
