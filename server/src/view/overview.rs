//! The snapshot that the dashboard lives on. It is made from counts and rollups, never from history.

use std::collections::BTreeMap;

use seawall_api::reports::Alert;
use seawall_api::{
    Backlog, CHART_RANGE_MS, CHART_STEP_MS, Cause, Flow, FlowPoint, LatestResults, Mark, Override, Overview, Priority,
    Receiver, State, StuckCount, Time,
};
use seawall_policy::Ms;
use seawall_policy::evidence::{Ending, Latest};
use seawall_policy::health::{self, Subject, Trouble};
use seawall_policy::overrides::{Overridden, in_order};
use seawall_policy::tally::{STEP, Series, Tally, span_start};
use strum::IntoEnumIterator;

use super::health::Judged;
use super::shares;
use super::vendor::{self, percent};
use crate::config::Config;
use crate::store::health::Situation;

/// Arrivals and finishes are averaged over this long: short enough to follow a rush.
const PACE_RANGE: Ms = 15_000;

/// What was read for a snapshot, all at one moment. Series cover the chart's range, in the finest span.
pub struct Recent {
    pub situation: Situation,
    pub vendors: BTreeMap<String, VendorPast>,
    pub flows: BTreeMap<String, Series>,
    pub alerts: Vec<Alert>,
}

pub struct VendorPast {
    pub series: Series,
    pub marks: Vec<Mark>,
    /// The breaker's, with the last before the range. Empty if it has not moved within the range.
    pub transitions: Vec<Mark>,
}

pub fn overview(config: &Config, recent: &Recent, demo: bool) -> Overview {
    let (settings, Situation { shared, facts, .. }) = (&config.settings, &recent.situation);
    let health = health::judge(settings, shared, facts);
    let judged = Judged::new(settings, &recent.situation, &health);
    let flows: Vec<Flow> = recent.flows.iter().map(|(name, series)| flow(judged, recent, name, series)).collect();
    let mut vendors =
        Vec::from_iter(recent.vendors.iter().map(|(name, past)| vendor::read(judged, &flows, name, past)));
    // As the flows list them in the config, so that a change of priority moves none.
    let listed: Vec<&String> = flows.iter().flat_map(|flow| &flow.configured_vendors).collect();
    vendors.sort_by_cached_key(|vendor| listed.iter().position(|name| **name == vendor.name).unwrap_or(usize::MAX));

    let stuck_for =
        |cause: Cause| flows.iter().filter_map(|flow| shared.flow(&flow.name).counts.stuck.get(&cause)).sum();
    let stuck = Cause::iter()
        .map(|cause| StuckCount { cause, count: stuck_for(cause) })
        .filter(|stuck| stuck.count > 0)
        .collect();
    Overview {
        at: Time(facts.now),
        revision: shared.global.revision,
        level: health.level(),
        sentence: judged.headline(),
        attention: judged.attention(),
        stuck,
        alerts: recent.alerts.clone(),
        flows,
        vendors,
        public_url: config.public_url.clone(),
        demo,
    }
}

fn flow(judged: Judged, recent: &Recent, name: &str, series: &Series) -> Flow {
    let Judged { settings, shared, health, now, .. } = judged;
    let flow = settings.flow(name);
    let state = shared.flow(name);
    let shares = shares::of(settings, shared, name, series);
    let serving = shares.iter().rev().filter(|share| share.routed_percent > 0).max_by_key(|share| share.routed_percent);
    let serving = serving.map(|share| share.vendor.clone());
    let breaker = &state.receiver.breaker;
    Flow {
        name: name.to_owned(),
        health: health.flow(name),
        reason: judged.flow_reason(name),
        vendors: shared.priority(settings, name).into_iter().map(str::to_owned).collect(),
        configured_vendors: flow.vendors.clone(),
        split: shared.split(settings, name).clone(),
        configured_split: flow.split.clone(),
        shares: if flow.vendors.len() > 1 { shares } else { Vec::new() },
        urgency: flow.urgency,
        priority_override: state.priority.as_ref().map(|priority| overridden(&priority.overridden)),
        covered_priorities: (state.covered_priorities.iter().rev())
            .map(|covered| Priority {
                vendors: in_order(&flow.vendors, &covered.vendors).into_iter().map(str::to_owned).collect(),
                split: covered.split.clone(),
                overridden: overridden(&covered.overridden),
            })
            .collect(),
        version: state.revision.version,
        serving,
        counts: State::iter().map(|each| (each, state.counts.count(each))).collect(),
        stuck: state.counts.stuck.values().sum(),
        stuck_causes: state.counts.stuck.iter().map(|(&cause, &count)| StuckCount { cause, count }).collect(),
        spot_checks: state.counts.spot_checks,
        safe_to_repeat: flow.safe_to_repeat,
        receiver: flow.receiver.map(|_| Receiver {
            breaker: breaker.status(),
            next_test_at: breaker.next_test_at().map(Time),
            failing: health.conditions.iter().any(|each| {
                matches!((&each.subject, &each.trouble), (Subject::Flow(of), Trouble::ReceiverDown { .. }) if of == name)
            }),
            undelivered: state.counts.undelivered,
        }),
        backlog: backlog(flow.queue, &recent.situation, name, series),
        latest: latest_results(&state.evidence.results, now),
        chart: chart(series, now, |at, tally| FlowPoint {
            at,
            arrived: tally.arrived,
            finished: tally.finished,
            succeeded: tally.just_succeeded,
            failed: tally.just_failed,
        }),
    }
}

fn latest_results(results: &Latest<Ending>, now: Ms) -> LatestResults {
    let sample = results.sample(now, Ms::MAX);
    let share = |endings: &[Ending]| percent(sample.count(endings), sample.total());
    LatestResults {
        count: sample.total(),
        last_at: results.last().map(|(_, at)| Time(at)),
        success_percent: share(&Ending::GOOD),
        error_percent: share(&Ending::BAD),
        retry_percent: share(&[Ending::Retried]),
    }
}

fn backlog(limit: u64, Situation { shared, facts, .. }: &Situation, name: &str, series: &Series) -> Backlog {
    let (now, counts) = (facts.now, &shared.flow(name).counts);
    let from = span_start(now - PACE_RANGE, STEP) + STEP;
    let lately = Tally::sum(series.range(from..).map(|(_, tally)| tally));
    let per_second = |count: u64| count as f64 * 1000.0 / (now - from) as f64;
    let (arrivals_per_second, finishes_per_second) = (per_second(lately.arrived), per_second(lately.finished));
    let (queued, gain) = (counts.backlog(), finishes_per_second - arrivals_per_second);
    Backlog {
        arrivals_per_second,
        finishes_per_second,
        queued,
        blocked: counts.blocked,
        scheduled: counts.scheduled(),
        limit,
        oldest_wait_ms: facts.oldest_queued.get(name).map(|accepted| (now - accepted).max(0)),
        drain_ms: (queued > 0 && gain > 0.0).then(|| (queued as f64 / gain * 1000.0) as Ms),
    }
}

pub(super) fn chart<P>(series: &Series, now: Ms, point: impl Fn(Time, Tally) -> P) -> Vec<P> {
    let last = span_start(now, CHART_STEP_MS);
    let starts = (0..CHART_RANGE_MS / CHART_STEP_MS).rev().map(|steps_ago| last - steps_ago * CHART_STEP_MS);
    starts.map(|at| point(Time(at), Tally::sum(series.range(at..at + CHART_STEP_MS).map(|(_, tally)| tally)))).collect()
}

pub(super) fn overridden(by: &Overridden) -> Override {
    Override { by: by.by.clone(), at: Time(by.at), reason: by.reason.clone(), until: by.until.map(Time) }
}
