//! Each vendor's part of a flow's new work: as it is planned, as it is routed now, and as it has lately been sent.

use seawall_api::Share;
use seawall_policy::routing::{allowed, new_work, route};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::tally::{Series, Tally};

/// Enough to tell 10% from 13%, and few enough to follow a change within seconds in a rush.
const SAMPLE: u64 = 1_000;

/// In today's priority.
pub(super) fn of(settings: &Settings, shared: &Shared, flow: &str, series: &Series) -> Vec<Share> {
    let since = shared.flow(flow).priority.as_ref().map_or(0, |priority| priority.overridden.at);
    let mut latest = Tally::default();
    for (_, tally) in series.range(since..).rev() {
        if latest.first_sent.values().sum::<u64>() < SAMPLE {
            latest.merge(&Tally { first_sent: tally.first_sent.clone(), ..Tally::default() });
        }
    }
    let lanes = new_work(shared, settings, flow);
    let share = |vendor: &str| {
        let planned = lanes.iter().filter(|(lane, _)| allowed(shared, settings, lane).first() == Some(&vendor));
        let routed = lanes.iter().filter(|(lane, _)| route(shared, settings, lane).vendor() == Some(vendor));
        Share {
            vendor: vendor.to_owned(),
            planned_percent: planned.map(|(_, percent)| percent).sum(),
            routed_percent: routed.map(|(_, percent)| percent).sum(),
            sent: latest.first_sent.get(vendor).copied().unwrap_or(0),
        }
    };
    shared.priority(settings, flow).into_iter().map(share).collect()
}
