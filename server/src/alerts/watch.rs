//! Judges health, and writes down the alerts that begin and end.

use seawall_api::reports::AlertKind;
use seawall_policy::alert::{Moved, Transition, Watcher};
use seawall_policy::health;

use super::message::{message, page};
use crate::config::Config;
use crate::store::reports::{alerts, outbox};
use crate::store::{self, Db, Tx};
use crate::view::alerts::{beginning, ending};
use crate::view::health::Judged;

pub(super) async fn look(db: &Db, config: &Config) -> sqlx::Result<()> {
    // Nearly always nothing has moved, and then the batch loop's lock is left alone.
    if !follow(&mut db.read().await?, config, Mode::Peek).await? {
        return Ok(());
    }
    let mut tx = db.write().await?;
    follow(&mut tx, config, Mode::Write).await?;
    tx.commit().await
}

#[derive(PartialEq)]
enum Mode {
    Peek,
    Write,
}

/// Returns whether any watch has moved.
async fn follow(tx: &mut Tx, config: &Config, mode: Mode) -> sqlx::Result<bool> {
    let (situation, stored) = (store::health::read(tx).await?, alerts::watches(tx).await?);
    let (settings, shared, now) = (&config.settings, &situation.shared, situation.facts.now);
    let health = health::judge(settings, shared, &situation.facts);
    let moved = Watcher { settings, shared, health: &health, stored: &stored, now }.look();
    let has_moved = !moved.is_empty();
    for moved in moved.into_iter().filter(|_| mode == Mode::Write) {
        record(tx, config, Judged::new(settings, &situation, &health), moved).await?;
    }
    Ok(has_moved)
}

async fn record(tx: &mut Tx, config: &Config, judged: Judged<'_>, moved: Moved<'_>) -> sqlx::Result<()> {
    let Moved { watched, watch, change, condition } = moved;
    let (kind, name) = (watched.0, watched.1.as_str());
    alerts::save_watch(tx, &watched, &watch).await?;
    let alert = match change {
        Some(Transition::Began) => {
            let text = beginning(judged, name, condition);
            Some(alerts::begin(tx, &watched, &text, &page(kind, name), judged.now).await?)
        }
        Some(Transition::Ended { well_since, spells }) => {
            let vendor = judged.shared.vendor(name);
            let untested = vendor.outage.filter(|_| kind == AlertKind::BreakerOpen && vendor.is_out());
            let at = untested.map_or(well_since, |outage| outage.evidence_at);
            alerts::end(tx, &watched, at, &ending(judged, kind, name, spells)).await?
        }
        None => None,
    };
    match alert.filter(|_| config.alerts.is_some()) {
        Some(alert) => outbox::push(tx, &message(&alert, &config.public_url), judged.now).await,
        None => Ok(()),
    }
}
