//! About when a queued process will be sent.

use seawall_policy::process::Process;
use seawall_policy::routing::{self, Lane, Route};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, health};

use crate::store::{Tx, lines};
use crate::view::QueueWait;

/// An application may read a process many times a second, so a longer queue is not counted through.
const MAX_COUNTED: u64 = 10_000;

/// None unless it stands in the queue of a vendor whose pace can be told.
pub async fn estimate(
    tx: &mut Tx,
    settings: &Settings,
    shared: &Shared,
    process: &Process,
) -> sqlx::Result<Option<QueueWait>> {
    let lane = Lane::to_submit(process);
    let Route::To { vendor, .. } = routing::route(shared, settings, &process.flow, &lane) else { return Ok(None) };
    if !routing::lanes(process).contains(&lane) {
        return Ok(None);
    }
    let now = tx.now().await?;
    let Some(per_second) = health::pace(settings, shared, vendor, now) else { return Ok(None) };
    let (lanes, lengths): (Vec<&str>, Vec<u64>) =
        routing::lanes_to(shared, settings, vendor).map(|(lane, length)| (lane.as_str(), length)).unzip();
    let counted = lines::count_ahead(tx, lanes, process.id, MAX_COUNTED).await?;
    let is_exact = counted < MAX_COUNTED;
    let place = if is_exact { counted + 1 } else { lengths.into_iter().sum() };
    let wait = (place as f64 * 1000.0 / per_second) as Ms;
    Ok(Some(QueueWait { wait, sent_at: now + wait, is_exact }))
}
