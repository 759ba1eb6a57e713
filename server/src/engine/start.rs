//! What is settled before the first batch.

use anyhow::bail;
use seawall_api::{State, Time};
use seawall_policy::batch::Batch;
use seawall_policy::overrides::{AUTOMATION, Change, Command};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use strum::IntoEnumIterator;

use crate::ids::{Ids, random_bytes};
use crate::store::audit::{self, Audited};
use crate::store::{self, Db, Tx, backup, marks};

pub(super) async fn prepare(db: &Db, settings: &Settings) -> anyhow::Result<Ids> {
    store::format::upgrade(db).await?;
    let mut tx = db.write().await?;
    let shared = load_shared(&mut tx, settings).await?;
    let secret = store::secret::load_or_choose(&mut tx, hex::encode(random_bytes::<32>())).await?;
    refuse_orphans(&shared, settings)?;
    store::reports::listings::follow(&mut tx, settings, &shared).await?;
    if !db.has_other_nodes() {
        // Whatever was still arriving broke off with the last run.
        store::uploads::abandon(&mut tx, None).await?;
    }
    if let Some(at) = backup::take_mark(&mut tx).await? {
        tracing::warn!("this database is a restored copy, so every vendor is paused until a person resumes it");
        let reason = format!("this is a restored copy, marked {}. Its open work may have been done since", Time(at));
        pause_all(&mut tx, settings, &shared, reason).await?;
    } else if secret.replaces_lost {
        let reason = "the installation's secret was lost, so open work would be sent under new call ids";
        tracing::warn!("every vendor is paused until a person resumes it: {reason}");
        pause_all(&mut tx, settings, &shared, reason.to_owned()).await?;
    }
    tx.commit().await?;
    Ok(Ids::new(&secret.text))
}

pub(super) async fn load_shared(tx: &mut Tx, settings: &Settings) -> sqlx::Result<Shared> {
    let (vendors, flows) = (settings.vendors.keys().map(String::as_str), settings.flows.keys().map(String::as_str));
    store::damage::shared::load_or_replace(tx, &Vec::from_iter(vendors), &Vec::from_iter(flows)).await
}

async fn pause_all(tx: &mut Tx, settings: &Settings, stored: &Shared, reason: String) -> sqlx::Result<()> {
    let (now, mut shared) = (tx.now().await?, stored.clone());
    // A pause that was set to run out would otherwise end by itself.
    shared.vendors.values_mut().for_each(|vendor| vendor.pause = None);
    let mut batch = Batch::begin(now, settings, &mut shared, 0);
    let mut audited: Vec<Audited> = batch.effects.expired.drain(..).map(Audited::of_expiry).collect();
    for vendor in settings.vendors.keys().cloned() {
        let pause = Command {
            change: Change::Pause { vendor },
            actor: AUTOMATION.to_owned(),
            reason: reason.clone(),
            until: None,
            version: None,
        };
        audited.extend(batch.command(&pause).ok().map(|changed| Audited::of_override(changed, &reason)));
    }
    marks::save(tx, now, &batch.effects.marks).await?;
    audit::record(tx, now, &audited).await?;
    shared.global.revision += 1;
    store::shared::save(tx, &shared, stored).await
}

/// Work whose flow or vendor has left the config could never finish.
fn refuse_orphans(shared: &Shared, settings: &Settings) -> anyhow::Result<()> {
    let open_states = || State::iter().filter(|state| !state.is_final());
    let mut orphans = Vec::new();
    for (name, flow) in shared.flows.iter().filter(|(name, _)| !settings.flows.contains_key(*name)) {
        let (open, undelivered) =
            (open_states().map(|state| flow.counts.count(state)).sum::<u64>(), flow.counts.undelivered);
        if open + undelivered > 0 {
            orphans.push(format!("flow {name} ({open} open, {undelivered} with an undelivered publication)"));
        }
    }
    for name in shared.vendors.keys().filter(|name| !settings.vendors.contains_key(*name)) {
        let open: u64 =
            shared.flows.values().flat_map(|flow| open_states().map(|state| flow.counts.count_at(state, name))).sum();
        if open > 0 {
            orphans.push(format!("vendor {name} ({open} open)"));
        }
    }
    if !orphans.is_empty() {
        bail!(
            "the config no longer has {}. Put it back until that work is finished or cancelled. \
             To retire a vendor, keep its section and take it out of every flow's `vendors`",
            orphans.join(" and ")
        );
    }
    Ok(())
}
