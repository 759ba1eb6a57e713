//! Writes what a survey found. Each process is examined again under the lock, since it may have moved on.

use seawall_policy::ProcessId;
use seawall_policy::batch::Loaded;
use seawall_policy::index::IndexEntry;
use seawall_policy::recount::{Corrections, Count, Peer};
use seawall_policy::shared::Shared;

use super::survey::{Places, Survey, Suspect, stays_aside};
use super::{Repaired, Report};
use crate::ids::process_id;
use crate::store::damage::examine::{self, MISSING};
use crate::store::damage::held::{self, Held, NO_PROCESS};
use crate::store::damage::shared::{last_id, load_or_replace};
use crate::store::damage::{Damage, WANT_RECORD, register, set_aside};
use crate::store::{self, Db, Tx, lines, processes, refs, terms};

/// A live request waits for one such write at most.
const SUSPECTS_PER_WRITE: usize = 200;

/// Replaces the rows of `shared` that cannot be read, and mends what the global state knows of ids and timers.
pub(super) async fn global(db: &Db, report: &mut Report) -> sqlx::Result<()> {
    let mut tx = db.write_patiently().await?;
    let (mut shared, last_id) = (load_or_replace(&mut tx, &[], &[]).await?, last_id(&mut tx).await?);
    if shared.global.last_id < last_id {
        shared.global.last_id = last_id;
        report.rows.insert("Raised the last id to the highest that is stored".to_owned());
    }
    if shared.global.wake_at.is_none() && processes::next_timer(&mut tx).await?.is_some() {
        report.rows.insert("Restarted the timers".to_owned());
    }
    if shared.global.wall_wake_at.is_none() && processes::next_wall_timer(&mut tx).await?.is_some() {
        report.rows.insert("Restarted the schedule".to_owned());
    }
    commit(tx, shared).await
}

pub(super) async fn all(db: &Db, survey: Survey, repaired: Repaired, report: &mut Report) -> sqlx::Result<()> {
    let Survey { stamp, mut suspects, corrections, stalled_keys } = survey;
    let (vendors, flows) = owners(&corrections);
    loop {
        let mut tx = db.write_patiently().await?;
        let mut shared = load_or_replace(&mut tx, &vendors, &flows).await?;
        let some: Vec<_> = std::iter::from_fn(|| suspects.pop_first()).take(SUSPECTS_PER_WRITE).collect();
        mend_processes(&mut tx, &mut shared, some, repaired, report).await?;
        if !suspects.is_empty() {
            commit(tx, shared).await?;
            continue;
        }
        for (order_key, head) in &stalled_keys {
            line_up(&mut tx, &mut shared, vec![order_key.clone()]).await?;
            report.rows.insert(format!("Let {} go on: nothing is ahead of it on its order key", process_id(*head)));
        }
        if super::stamp(&mut tx).await? == stamp {
            super::change_stamp(&mut tx).await?;
            for (count, by) in &corrections {
                count.correct(&mut shared, *by);
                *report.counts.entry(count.clone()).or_default() += by;
            }
        }
        return commit(tx, shared).await;
    }
}

/// The vendors and the flows whose rows these corrections write.
fn owners(corrections: &Corrections) -> (Vec<&str>, Vec<&str>) {
    let (mut vendors, mut flows) = (Vec::new(), Vec::new());
    for count in corrections.keys() {
        match count {
            Count::Polls { vendor } | Count::EarlyCallbacks { vendor } | Count::InFlight(Peer::Vendor(vendor)) => {
                vendors.push(vendor.as_str())
            }
            Count::Processes { flow, .. } => flows.push(flow.as_str()),
            // These come only with one of the above, or belong to a row that exists.
            Count::Stuck { .. }
            | Count::Blocked { .. }
            | Count::Undelivered { .. }
            | Count::SpotChecks { .. }
            | Count::Lane(_)
            | Count::InFlight(Peer::ReceiverOf(_))
            | Count::Probes(..) => {}
        }
    }
    (vendors, flows)
}

async fn mend_processes(
    tx: &mut Tx,
    shared: &mut Shared,
    suspects: Vec<(ProcessId, Suspect)>,
    repaired: Repaired,
    report: &mut Report,
) -> sqlx::Result<()> {
    let ids: Vec<ProcessId> = suspects.iter().map(|(id, _)| *id).collect();
    let (mut rows, entries) = (examine::rows(tx, &ids).await?, register::of_processes(tx, &ids).await?);
    let (mut damaged, mut sound) = (Vec::new(), Vec::new());
    let (mut old_lanes, mut new_lanes, mut old_keys, mut new_keys) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (id, Suspect { places: was, is_missing, has_wrong_places }) in suspects {
        let (name, is_dismissed) = (process_id(id), entries.get(&id).map(|(_, is_dismissed)| *is_dismissed));
        old_lanes.extend(was.lanes);
        let (process, wrong_columns) = match rows.remove(&id) {
            // Retention has deleted it since.
            None if !is_missing => continue,
            None => (Err(MISSING.to_owned()), Vec::new()),
            Some(row) if stays_aside(&row, is_dismissed, repaired) => continue,
            Some(row) => (row.process, row.wrong_columns),
        };
        let process = match process {
            Ok(process) => process,
            Err(why) => {
                let damage = Damage::of_process(id, why);
                report.set_aside.extend(is_dismissed.is_none().then(|| damage.clone()));
                damaged.push(damage);
                continue;
            }
        };
        if is_dismissed.is_some() {
            shared.global.has_released_events = true;
            report.rows.insert(format!("Took back {name}"));
        } else if !wrong_columns.is_empty() {
            report.rows.insert(format!("Corrected the columns of {name}: {}", wrong_columns.join(", ")));
        } else if has_wrong_places {
            report.rows.insert(format!("Corrected the place of {name} in its lanes and on its order key"));
        }
        let is = Places::of(&process);
        new_lanes.extend(is.lanes);
        old_keys.extend(was.keys);
        new_keys.extend(is.keys);
        let index_entry = IndexEntry::of(&process);
        sound.push(Loaded { process, stored: None, index_entry, changed: true, entries: Vec::new() });
    }
    lines::move_in_lanes(tx, &old_lanes, &new_lanes).await?;
    lines::move_on_keys(tx, &old_keys, &new_keys).await?;
    processes::save(tx, &Vec::from_iter(&sound)).await?;
    // An upgrade passes over a damaged process, and so leaves its refs and terms out of their indexes.
    refs::save(tx, sound.iter().flat_map(|loaded| refs::rows_of(&loaded.process)).collect()).await?;
    let names = Vec::from_iter(sound.iter().map(|loaded| (loaded.process.id, terms::of_process(&loaded.process, &[]))));
    terms::save(tx, &names).await?;
    terms::save_stored_values(tx, Vec::from_iter(names.iter().map(|(id, _)| *id))).await?;
    register::remove_processes(tx, &Vec::from_iter(sound.iter().map(|loaded| loaded.process.id))).await?;
    set_aside::all(tx, shared, damaged).await?;
    line_up(tx, shared, old_keys.into_iter().chain(new_keys).map(|(key, _)| key).collect()).await
}

/// Has a server start whichever process is now first on each of these order keys.
pub(super) async fn line_up(tx: &mut Tx, shared: &mut Shared, keys: Vec<String>) -> sqlx::Result<()> {
    let events: Vec<_> = keys.into_iter().map(|order_key| (NO_PROCESS, Held::LineUp { order_key })).collect();
    shared.global.has_released_events |= !events.is_empty();
    held::save(tx, &events).await
}

/// The new revision makes every server read again, and the early timer makes it look for the true one.
pub(super) async fn commit(mut tx: Tx, mut shared: Shared) -> sqlx::Result<()> {
    shared.global.revision += 1;
    (shared.global.wake_at, shared.global.wall_wake_at) = (Some(0), Some(0));
    store::shared::save(&mut tx, &mut shared).await?;
    tx.commit().await?;
    WANT_RECORD.raise();
    Ok(())
}
