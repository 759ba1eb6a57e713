//! The snapshot that the dashboard lives on. It is made from counts and rollups, never from history.

use std::collections::BTreeMap;

use seawall_api::reports::Alert;
use seawall_api::{
    Backlog, Breaker, CHART_STEP_MS, Cause, Flow, FlowPoint, Mark, Override, Overview, Priority, Receiver, State,
    StuckCount, Time,
};
use seawall_policy::Ms;
use seawall_policy::overrides::Overridden;
use seawall_policy::priority::in_order;
use seawall_policy::routing::{Lane, Route, route};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::tally::{STEP, Series, Tally, span_start};

use super::{attention, damage, vendor};
use crate::config::Config;
use crate::store::damage::Damage;

pub const CHART_RANGE: Ms = 15 * 60_000;
/// Arrivals and finishes are averaged over this long: short enough to follow a rush.
const PACE_RANGE: Ms = 15_000;
/// In a row. A quiet flow takes minutes to open its receiver's breaker, and one failure means nothing.
const FAILING_DELIVERIES: u32 = 3;

/// What was read for a snapshot, all at one moment.
#[derive(Default)]
pub struct Recent {
    pub now: Ms,
    pub shared: Shared,
    /// The chart's range, in the finest span.
    pub vendors: BTreeMap<String, (Series, Vec<Mark>)>,
    pub flows: BTreeMap<String, Series>,
    /// When each flow's oldest queued process was accepted.
    pub oldest_queued: BTreeMap<String, Ms>,
    pub alerts: Vec<Alert>,
    /// How many rows are damaged, and the first few.
    pub damaged: (u64, Vec<Damage>),
}

pub fn overview(config: &Config, recent: &Recent, demo: bool) -> Overview {
    let (settings, shared) = (&config.settings, &recent.shared);
    let flows: Vec<Flow> = recent.flows.iter().map(|(name, series)| flow(settings, recent, name, series)).collect();
    let mut vendors: Vec<_> =
        recent.vendors.keys().map(|name| vendor::health(settings, recent, &flows, name)).collect();
    // As the flows list them in the config, so that a change of priority moves no card.
    let listed: Vec<&String> = flows.iter().flat_map(|flow| &flow.configured_vendors).collect();
    vendors.sort_by_key(|vendor| listed.iter().position(|name| **name == vendor.name).unwrap_or(usize::MAX));

    let stuck_for =
        |cause: Cause| flows.iter().filter_map(|flow| shared.flow(&flow.name).census.stuck.get(&cause)).sum();
    let stuck = Cause::ALL
        .into_iter()
        .map(|cause| StuckCount { cause, count: stuck_for(cause) })
        .filter(|stuck| stuck.count > 0)
        .collect();
    let damage = damage::attention(recent.damaged.0, &recent.damaged.1);
    let shortage = shared.ledger.recent_shortage(recent.now).map(attention::of_shortage);
    let attention = attention::list(&flows, &vendors, &recent.alerts, [damage, shortage]);
    let (level, sentence) = attention::status(&attention, &flows);
    let (revision, public_url) = (shared.ledger.revision, config.public_url.clone());
    let (at, alerts) = (Time(recent.now), recent.alerts.clone());
    Overview { at, revision, level, sentence, attention, stuck, alerts, flows, vendors, public_url, demo }
}

fn flow(settings: &Settings, recent: &Recent, name: &str, series: &Series) -> Flow {
    let (shared, flow) = (&recent.shared, settings.flow(name));
    let state = shared.flow(name);
    let serving = match route(shared, settings, name, &Lane::of_flow(name)) {
        Route::To { vendor, .. } => Some(vendor.to_owned()),
        Route::Wait | Route::NoVendorLeft => None,
    };
    let breaker = &state.receiver.breaker;
    Flow {
        name: name.to_owned(),
        vendors: shared.priority(settings, name).into_iter().map(str::to_owned).collect(),
        configured_vendors: flow.vendors.clone(),
        priority_override: state.priority.as_ref().map(|(_, by)| overridden(by)),
        covered_priorities: (state.covered_priorities.iter().rev())
            .map(|(order, by)| Priority {
                vendors: in_order(&flow.vendors, order).into_iter().map(str::to_owned).collect(),
                overridden: overridden(by),
            })
            .collect(),
        version: state.revision.version,
        serving,
        counts: State::ALL.into_iter().map(|each| (each, state.census.count(each))).collect(),
        stuck: state.census.stuck.values().sum(),
        stuck_causes: state.census.stuck.iter().map(|(&cause, &count)| StuckCount { cause, count }).collect(),
        safe_to_repeat: flow.safe_to_repeat,
        receiver: flow.receiver.map(|_| Receiver {
            breaker: breaker.status(),
            next_test_at: breaker.next_test_at().map(Time),
            failing: state.census.undelivered > 0
                && (breaker.status() != Breaker::Closed || breaker.failures_in_a_row() >= FAILING_DELIVERIES),
            undelivered: state.census.undelivered,
        }),
        backlog: backlog(settings, recent, name, series),
        chart: chart(series, recent.now, |at, tally| FlowPoint {
            at,
            arrived: tally.arrived,
            finished: tally.finished,
        }),
    }
}

fn backlog(settings: &Settings, recent: &Recent, name: &str, series: &Series) -> Backlog {
    let (now, census) = (recent.now, &recent.shared.flow(name).census);
    let from = span_start(now - PACE_RANGE, STEP) + STEP;
    let lately = Tally::sum(series.range(from..).map(|(_, tally)| tally));
    let per_second = |count: u64| count as f64 * 1000.0 / (now - from) as f64;
    let (arrivals_per_second, finishes_per_second) = (per_second(lately.arrived), per_second(lately.finished));
    let (queued, gain) = (census.count(State::Queued), finishes_per_second - arrivals_per_second);
    Backlog {
        arrivals_per_second,
        finishes_per_second,
        queued,
        blocked: census.blocked,
        limit: settings.flow(name).queue,
        oldest_wait_ms: recent.oldest_queued.get(name).map(|accepted| (now - accepted).max(0)),
        drain_ms: (queued > 0 && gain > 0.0).then(|| (queued as f64 / gain * 1000.0) as Ms),
    }
}

pub(super) fn chart<P>(series: &Series, now: Ms, point: impl Fn(Time, Tally) -> P) -> Vec<P> {
    let last = span_start(now, CHART_STEP_MS);
    let starts = (0..CHART_RANGE / CHART_STEP_MS).rev().map(|steps_ago| last - steps_ago * CHART_STEP_MS);
    starts.map(|at| point(Time(at), Tally::sum(series.range(at..at + CHART_STEP_MS).map(|(_, tally)| tally)))).collect()
}

pub(super) fn overridden(by: &Overridden) -> Override {
    Override { by: by.by.clone(), at: Time(by.at), reason: by.reason.clone(), until: by.until.map(Time) }
}
