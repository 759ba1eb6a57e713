//! What is settled before the first batch.

use seawall_api::Time;
use seawall_policy::batch::Batch;
use seawall_policy::overrides::{AUTOMATION, Change, Command};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;

use crate::ids::{Ids, random_bytes};
use crate::store::audit::{self, Audited};
use crate::store::{self, Db, Tx, backup, marks};

pub(super) async fn prepare(db: &Db, settings: &Settings) -> anyhow::Result<Ids> {
    let mut tx = db.write().await?;
    let shared = store::damage::shared::load_for(&mut tx, settings).await?;
    let secret = store::secret::load_or_choose(&mut tx, hex::encode(random_bytes::<32>())).await?;
    if !db.has_other_nodes() {
        // Whatever was still arriving broke off with the last run.
        store::uploads::abandon(&mut tx, None).await?;
    }
    if let Some(at) = backup::take_mark(&mut tx).await? {
        tracing::warn!("this database is a restored copy, so every vendor is paused until a person resumes it");
        let reason = format!("this is a restored copy, marked {}. Its open work may have been done since", Time(at));
        pause_all(&mut tx, settings, shared, reason).await?;
    } else if secret.replaces_lost {
        let reason = "the installation's secret was lost, so open work would be sent under new call ids";
        tracing::warn!("every vendor is paused until a person resumes it: {reason}");
        pause_all(&mut tx, settings, shared, reason.to_owned()).await?;
    }
    tx.commit().await?;
    Ok(Ids::new(&secret.text))
}

async fn pause_all(tx: &mut Tx, settings: &Settings, mut shared: Shared, reason: String) -> sqlx::Result<()> {
    let now = tx.now().await?;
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
    store::shared::save(tx, &mut shared).await
}
