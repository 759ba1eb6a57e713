//! Judges health, and writes down the alerts that begin and end.

use seawall_api::reports::AlertKind;
use seawall_policy::alert::{Moved, Transition, Watcher};
use seawall_policy::health::{self, Condition, Subject};

use super::Courier;
use super::message::page;
use crate::config::Config;
use crate::store::reports::{alerts, outbox};
use crate::store::{self, Db, Tx};
use crate::view::alerts::{beginning, ending};
use crate::view::health::Judged;

pub(super) async fn look(db: &Db, config: &Config, courier: &Courier) -> sqlx::Result<()> {
    // Nearly always nothing has moved, and then the batch loop's lock is left alone.
    if !follow(&mut db.read().await?, config, courier, Mode::Peek).await? {
        return Ok(());
    }
    let mut tx = db.write().await?;
    follow(&mut tx, config, courier, Mode::Write).await?;
    tx.commit().await
}

#[derive(PartialEq)]
enum Mode {
    Peek,
    Write,
}

/// Returns whether any watch has moved.
async fn follow(tx: &mut Tx, config: &Config, courier: &Courier, mode: Mode) -> sqlx::Result<bool> {
    let (situation, stored) = (store::health::read(tx).await?, alerts::watches(tx).await?);
    let (settings, shared, now) = (&config.settings, &situation.shared, situation.facts.now);
    // This node is about to adopt a newer one.
    if shared.global.config > config.number {
        return Ok(false);
    }
    let health = health::judge(settings, shared, &situation.facts);
    let moved = Watcher { settings, shared, health: &health, stored: &stored, now }.look();
    let has_moved = !moved.is_empty();
    for moved in moved.into_iter().filter(|_| mode == Mode::Write) {
        record(tx, config, courier, Judged::new(settings, &situation, &health), moved).await?;
    }
    Ok(has_moved)
}

async fn record(
    tx: &mut Tx,
    config: &Config,
    courier: &Courier,
    judged: Judged<'_>,
    moved: Moved<'_>,
) -> sqlx::Result<()> {
    let Moved { watched, watch, change, condition } = moved;
    let (kind, name) = (watched.0, watched.1.as_str());
    alerts::save_watch(tx, &watched, &watch).await?;
    let alert = match change {
        Some(Transition::Began) => {
            let (text, channels) = (beginning(judged, name, condition), channels(config, judged, name, condition));
            Some((alerts::begin(tx, &watched, &text, &page(kind, name), &channels, judged.now).await?, channels))
        }
        Some(Transition::Ended { well_since, spells }) => {
            let vendor = judged.shared.vendor(name);
            let untested = vendor.outage.filter(|_| kind == AlertKind::BreakerOpen && vendor.is_out());
            let at = untested.map_or(well_since, |outage| outage.evidence_at);
            alerts::end(tx, &watched, at, &ending(judged, kind, name, spells)).await?
        }
        None => None,
    };
    let Some((alert, told)) = alert else { return Ok(()) };
    for channel in config.alerts.iter().filter(|channel| told.contains(&channel.name)) {
        outbox::push(tx, &channel.name, &courier.body(channel, &alert, &config.public_url), judged.now).await?;
    }
    Ok(())
}

/// Those that an alert concerns. It stands for all trouble of the same cause, in whichever flow that is.
fn channels(config: &Config, judged: Judged, name: &str, condition: Option<&Condition>) -> Vec<String> {
    let concerns = |flow: &String| {
        let shares_cause = |cause| judged.health.hurting(flow).any(|other| other.causes.contains(cause));
        match condition.map(|condition| (&condition.subject, &condition.causes)) {
            Some((Subject::Seawall, _)) => true,
            Some((Subject::Flow(_), causes)) => flow == name || causes.iter().any(shares_cause),
            Some((Subject::Vendor(_), _)) | None => {
                config.settings.flow(flow).vendors.iter().any(|vendor| vendor == name)
            }
        }
    };
    let told =
        config.alerts.iter().filter(|channel| channel.flows.as_ref().is_none_or(|flows| flows.iter().any(concerns)));
    told.map(|channel| channel.name.clone()).collect()
}
