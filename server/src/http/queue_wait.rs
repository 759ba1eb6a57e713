//! About when a queued process will be sent.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use seawall_api::Urgency;
use seawall_policy::batch::URGENT_PER_TURN;
use seawall_policy::lane::{Lane, SubmitLane, lanes};
use seawall_policy::process::Process;
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::{Ms, health, routing};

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
    let lane = SubmitLane::of(process);
    let vendor = routing::route(shared, settings, &lane).vendor();
    let Some(vendor) = vendor.filter(|_| lanes(process).contains(&Lane::Submit(lane))) else { return Ok(None) };
    let now = tx.now().await?;
    let Some(per_second) = health::pace(settings, shared, vendor, now) else { return Ok(None) };
    let own = settings.flow(&process.flow).urgency;
    let (mut equals, mut lengths) = (Vec::new(), BTreeMap::<Urgency, u64>::new());
    for (lane, length) in routing::lanes_to(shared, settings, vendor) {
        equals.extend((lane.urgency(settings) == own).then_some(lane));
        *lengths.entry(lane.urgency(settings)).or_default() += length;
    }
    let counted = lines::count_ahead(tx, equals, process.rank(), MAX_COUNTED).await?;
    let is_exact = counted < MAX_COUNTED;
    let among_equals = if is_exact { counted + 1 } else { lengths.get(&own).copied().unwrap_or(counted) };
    let between = |(urgency, length): (&Urgency, &u64)| match urgency.cmp(&own) {
        Ordering::Less => (among_equals * u64::from(URGENT_PER_TURN)).min(*length),
        Ordering::Equal => among_equals,
        Ordering::Greater => (among_equals / u64::from(URGENT_PER_TURN)).min(*length),
    };
    let place: u64 = lengths.iter().map(between).sum();
    let wait = (place as f64 * 1000.0 / per_second) as Ms;
    Ok(Some(QueueWait { wait, sent_at: now + wait, is_exact }))
}
