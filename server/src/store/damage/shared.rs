//! Starts a lost row of `shared` afresh. A recount then restores its counts, but two things cannot wait for that: a
//! person's pause, which the audit log still has, and the last id that was given out.

use seawall_policy::ProcessId;
use seawall_policy::effects::OutageEdge;
use seawall_policy::overrides::Overridden;
use seawall_policy::settings::Settings;
use seawall_policy::shared::{GlobalState, Shared, VendorState};

use super::{Damage, WANT_RECORD, register};
use crate::store::reports::outages;
use crate::store::{self, Sql, Tx};

/// Batches are far rarer than this in a millisecond, so a new global state's revision is above any that went before.
const REVISIONS_PER_MS: i64 = 100;

/// `Shared` for a writer, with each row that is damaged or missing replaced. `vendors` and `flows` should have rows.
pub async fn load_or_replace(tx: &mut Tx, vendors: &[&str], flows: &[&str]) -> sqlx::Result<Shared> {
    let store::shared::Read { mut shared, has_global, mut damaged } = store::shared::read(tx).await?;
    let mut absent: Vec<(&str, &str)> = Vec::new();
    absent.extend(vendors.iter().filter(|name| !shared.vendors.contains_key(**name)).map(|name| ("vendor", *name)));
    absent.extend(flows.iter().filter(|name| !shared.flows.contains_key(**name)).map(|name| ("flow", *name)));
    absent.extend((!has_global).then_some(("ledger", "")));
    for (kind, name) in absent {
        let key = (kind.to_owned(), name.to_owned());
        if !damaged.contains_key(&key) && has_history(tx, &shared, kind, name).await? {
            let name = format!("shared/{kind}/{name}").trim_end_matches('/').to_owned();
            damaged.insert(key, Damage { name, process: None, why: "it is missing".into(), kept: Some(String::new()) });
        }
    }
    if damaged.is_empty() {
        return Ok(shared);
    }
    for ((kind, name), damage) in &mut damaged {
        let loss = match kind.as_str() {
            "vendor" => {
                *shared.vendor_mut(name) =
                    VendorState { pause: pause_on_record(tx, name).await?, ..Default::default() };
                let lost_at = tx.now().await?;
                outages::follow(tx, &[(name.clone(), OutageEdge::Ended(lost_at))]).await?;
                "its breaker and any pool size that a person set; a pause stands"
            }
            "flow" => {
                shared.flow_mut(name);
                "any priority that a person set"
            }
            _ => {
                shared.global = new_global(tx).await?;
                "the last second of statistics"
            }
        };
        damage.why = format!("{}, and was started afresh without {loss}", damage.why);
    }
    shared.global.revision += 1;
    store::shared::save(tx, &mut shared).await?;
    register::add(tx, &Vec::from_iter(damaged.into_values())).await?;
    WANT_RECORD.raise();
    Ok(shared)
}

/// The same, for a config whose vendors and flows should all have rows.
pub async fn load_for(tx: &mut Tx, settings: &Settings) -> sqlx::Result<Shared> {
    let (vendors, flows) = (settings.vendors.keys().map(String::as_str), settings.flows.keys().map(String::as_str));
    load_or_replace(tx, &Vec::from_iter(vendors), &Vec::from_iter(flows)).await
}

/// Tells a row that has gone missing from one that was never written.
async fn has_history(tx: &mut Tx, shared: &Shared, kind: &str, name: &str) -> sqlx::Result<bool> {
    let tallies = &shared.global.tallies;
    let has_tallies = match kind {
        "vendor" => tallies.vendors.contains_key(name),
        "flow" => tallies.flows.contains_key(name),
        _ => return Ok(!shared.flows.is_empty() || last_id(tx).await? > 0),
    };
    let select = "SELECT 1 WHERE EXISTS (SELECT 1 FROM rollups WHERE kind = $1 AND name = $2)
                      OR EXISTS (SELECT 1 FROM audit WHERE target = $2 AND target_kind = $1)";
    Ok(has_tallies || tx.fetch_optional(Sql::new(select).bind((kind, name))).await?.is_some())
}

/// A pause that was set to run out comes back without an end, which is the safe side.
async fn pause_on_record(tx: &mut Tx, vendor: &str) -> sqlx::Result<Option<Overridden>> {
    let select = "SELECT action, actor, reason, at FROM audit
                  WHERE target = $1 AND target_kind = 'vendor' AND action IN ('pause', 'resume') ORDER BY id DESC LIMIT 1";
    let latest = tx.fetch_optional(Sql::new(select).bind(vendor)).await?;
    let pause = latest.filter(|row| row.lossy_text(0) == "pause");
    pause
        .map(|row| Ok(Overridden { by: row.lossy_text(1), reason: row.lossy_text(2), at: row.get(3)?, until: None }))
        .transpose()
}

async fn new_global(tx: &mut Tx) -> sqlx::Result<GlobalState> {
    let last_id = last_id(tx).await?;
    // Starting from none would move every timer by all the steps that the clock has ever made.
    let clock_steps = store::processes::get_many(tx, [last_id]).await?.pop().map_or(0, |newest| newest.clock_steps);
    Ok(GlobalState {
        revision: tx.now().await? * REVISIONS_PER_MS,
        config: store::configs::number_in_force(tx).await?.unwrap_or(0),
        last_id,
        clock_steps,
        wake_at: Some(0),
        wall_wake_at: Some(0),
        has_released_events: true,
        ..GlobalState::default()
    })
}

/// The highest id of which there is a trace.
pub async fn last_id(tx: &mut Tx) -> sqlx::Result<ProcessId> {
    let select =
        "SELECT (SELECT max(id) FROM processes), (SELECT max(process) FROM inputs), (SELECT max(process) FROM damaged)";
    let row = tx.fetch_one(Sql::new(select)).await?;
    (0..3).try_fold(0, |last, column| Ok(row.get::<Option<ProcessId>>(column)?.unwrap_or(0).max(last)))
}
