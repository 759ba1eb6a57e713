//! Puts a config in force for all nodes, in one transaction with everything that follows from it.

use anyhow::bail;
use seawall_api::{AuditAction, State};
use seawall_policy::overrides::AUTOMATION;
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use strum::IntoEnumIterator;

use crate::config::Config;
use crate::config::changes::{self, Change};
use crate::store::audit::{self, Audited, By, Fact, Target};
use crate::store::configs::{self, Origin, Version};
use crate::store::reports::{listings, outbox};
use crate::store::{self, Tx};
use crate::view;

/// It writes nothing of the config if it refuses it.
pub(super) async fn put_in_force(
    tx: &mut Tx,
    own: &Config,
    origin: Origin,
    new_secrets: Vec<Change>,
) -> anyhow::Result<()> {
    let mut shared = store::damage::shared::load_for(tx, &own.settings).await?;
    refuse_orphans(&shared, &own.settings)?;
    let (earlier, at) = (configs::in_force(tx).await?, tx.now().await?);
    let mut version = Version { number: 1, at, origin, changes: Vec::new() };
    if let Some(earlier) = earlier {
        version.number += earlier.number;
        version.changes = [changes::of_texts(&earlier.text, &own.stored_text), new_secrets].concat();
        // If it was a newer release's, any timer may differ.
        shared.follow_settings(&own.settings_of(&earlier.text).unwrap_or_default(), &own.settings);
        let by = By { actor: AUTOMATION.to_owned(), reason: view::system::origin(&version.origin) };
        let entry = Audited::new(&by, AuditAction::Config, Target::Config(version.number));
        audit::record(tx, at, &[entry.change(None, Fact::Config(version.changes.clone()))]).await?;
    }
    configs::add(tx, &version, &own.stored_text).await?;
    listings::follow(tx, &own.settings, &shared).await?;
    outbox::keep_only(tx, own.alerts.iter().map(|channel| &channel.name)).await?;
    shared.global.config = version.number;
    shared.global.revision += 1;
    Ok(store::shared::save(tx, &mut shared).await?)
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
