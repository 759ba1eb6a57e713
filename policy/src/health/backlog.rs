//! Whether a flow's work waits, and for what.

use std::collections::BTreeMap;

use seawall_api::State;

use super::Facts;
use super::condition::{Holdup, Suggestion, Trouble};
use super::vendor::ERRORS;
use crate::evidence::{Response, VENDOR_MEMORY};
use crate::lane::{Lane, SubmitLane};
use crate::routing::{self, Route};
use crate::settings::Settings;
use crate::shared::Shared;
use crate::tally::{STEP, Tally, span_start};
use crate::{Ms, pool};

/// A shorter wait is the ordinary pause between two steps.
const BACKED_UP_AFTER: Ms = 3_000;
/// The span of the tallies from which a larger pool is worked out.
pub const SIZING_WINDOW: Ms = 60_000;
/// Fewer than this behind their order keys are ordinary lines, which the stuck flag covers.
const BLOCKED_PROCESSES: u64 = 20;
/// A pool is not what holds work up while a reply is this overdue.
const OVERDUE_REPLY: Ms = 1_000;

/// How long the oldest must have waited before customers are taken to notice: a quarter of the SLA, within bounds.
pub fn noticeable_wait(settings: &Settings, flow: &str) -> Ms {
    (settings.flow(flow).sla.within / 4).clamp(5_000, 30_000)
}

/// The submit lanes that are not empty, by flow, each with its length and where it leads.
pub(super) struct Queues<'a>(BTreeMap<&'a str, Vec<(&'a SubmitLane, u64, Route<'a>)>>);

impl<'a> Queues<'a> {
    pub fn of(settings: &'a Settings, shared: &'a Shared) -> Self {
        let mut queues = BTreeMap::<&str, Vec<_>>::new();
        for (lane, length) in &shared.global.lanes {
            if let Lane::Submit(lane) = lane {
                queues.entry(&lane.flow).or_default().push((lane, *length, routing::route(shared, settings, lane)));
            }
        }
        Self(queues)
    }

    fn flows_waiting_for(&self, vendor: &str) -> impl Iterator<Item = &str> {
        let leads_there = move |route: &Route| route.vendor() == Some(vendor);
        self.0.iter().filter(move |(_, lanes)| lanes.iter().any(|lane| leads_there(&lane.2))).map(|(flow, _)| *flow)
    }
}

pub(super) struct Backlogs<'a> {
    pub settings: &'a Settings,
    pub shared: &'a Shared,
    pub facts: &'a Facts,
    pub queues: Queues<'a>,
    pub vendor_troubles: &'a BTreeMap<&'a str, Trouble>,
}

impl Backlogs<'_> {
    /// One trouble for each thing that the flow's work waits for, the longest queue first.
    pub fn of(&self, flow: &str) -> Vec<Trouble> {
        // No vendor's limit is to blame then.
        if self.facts.nodes.is_none_sending {
            return Vec::new();
        }
        let (now, counts) = (self.facts.now, &self.shared.flow(flow).counts);
        let queued_since = self.shared.flow(flow).evidence.queued_since;
        // After the clock has stepped back, work seems to have been accepted in the future.
        let accepted = self.facts.oldest_queued.get(flow).copied().filter(|accepted| *accepted <= now);
        let oldest = accepted.or(queued_since).map_or(0, |since| now - since);
        let mut waits: Vec<(Holdup, u64)> = Vec::new();
        let mut add = |holdup: Holdup, count: u64| match waits.iter_mut().find(|(same, _)| *same == holdup) {
            Some((_, waiting)) => *waiting += count,
            None => waits.push((holdup, count)),
        };
        let has_waited = oldest >= BACKED_UP_AFTER && self.has_lasted(queued_since);
        for (lane, length, route) in self.queues.0.get(flow).filter(|_| has_waited).into_iter().flatten() {
            self.holdup(lane, route).into_iter().for_each(|holdup| add(holdup, *length));
        }
        // Work that was told to come back later is not queued, but it waits all the same.
        for vendor in self.settings.flow(flow).vendors.iter().filter(|vendor| self.mostly_throttles(vendor)) {
            let put_off = Some(counts.count_at(State::Retrying, vendor)).filter(|count| *count > 0);
            put_off.into_iter().for_each(|count| add(Holdup::Throttling { vendor: vendor.clone() }, count));
        }
        if waits.is_empty() && counts.blocked >= BLOCKED_PROCESSES && oldest >= noticeable_wait(self.settings, flow) {
            waits.push((Holdup::Order, counts.blocked));
        }
        waits.sort_by_key(|(_, waiting)| std::cmp::Reverse(*waiting));
        waits.into_iter().map(|(holdup, waiting)| Trouble::BackedUp { waiting, oldest, holdup }).collect()
    }

    fn holdup(&self, lane: &SubmitLane, route: &Route) -> Option<Holdup> {
        let (now, name) = match route {
            Route::To { vendor, .. } => (self.facts.now, *vendor),
            Route::Wait => {
                let left = routing::allowed(self.shared, self.settings, lane).into_iter();
                return Some(Holdup::Unusable { vendors: left.map(str::to_owned).collect() });
            }
            Route::NoVendorLeft => return None,
        };
        let (gate, limits) = (&self.shared.vendor(name).gate, self.shared.limits(self.settings, name));
        let vendor = name.to_owned();
        Some(if self.shared.global.recent_shortage(now).is_some() {
            Holdup::Connections
        } else if gate.pool.is_throttled(now) {
            Holdup::Throttling { vendor }
        } else if self.shared.vendor(name).is_full_of_files && gate.pool_room(&limits) > 0 {
            Holdup::Files { vendor }
        } else if limits.rate.is_some() && gate.pool_room(&limits) > 0 {
            Holdup::Rate { vendor }
        } else {
            Holdup::Pool { suggestion: self.suggestion(name), vendor }
        })
    }

    fn has_lasted(&self, since: Option<Ms>) -> bool {
        since.is_some_and(|since| self.facts.now - since >= BACKED_UP_AFTER)
    }

    fn mostly_throttles(&self, vendor: &str) -> bool {
        let replies = || self.shared.vendor(vendor).evidence.replies.sample(self.facts.now, VENDOR_MEMORY);
        matches!(self.vendor_troubles.get(vendor), Some(Trouble::Erring(_)))
            && replies().count(&[Response::Throttled]) * 2 > replies().count(&ERRORS)
    }

    /// None unless the vendor answers well, and a larger pool is what would help.
    fn suggestion(&self, vendor: &str) -> Option<Suggestion> {
        let (now, state) = (self.facts.now, self.shared.vendor(vendor));
        let limits = self.shared.limits(self.settings, vendor).pool;
        let is_unwell = self.vendor_troubles.contains_key(vendor)
            || state.evidence.reply_wait.overdue(1, OVERDUE_REPLY, now).is_some();
        if is_unwell || state.gate.pool.size(limits) < limits.max || !self.has_lasted(state.gate.waiting_since) {
            return None;
        }
        let flows = || self.queues.flows_waiting_for(vendor);
        let backlog: u64 = flows().map(|flow| self.shared.flow(flow).counts.backlog()).sum();
        let arrivals_per_second = flows().map(|flow| self.peak_arrivals(flow)).sum();
        let latency_ms = Tally::sum(self.facts.lately.vendors.get(vendor)?.values()).latency.mean()?;
        let pool = pool::suggest(arrivals_per_second, latency_ms, backlog, limits.max)?;
        (backlog > limits.max.into()).then_some(Suggestion { pool, arrivals_per_second, latency_ms, backlog })
    }

    /// A second, in the busiest span. An average would lag a rush, and forget it while its backlog lasts.
    fn peak_arrivals(&self, flow: &str) -> f64 {
        let from = span_start(self.facts.now - SIZING_WINDOW, STEP);
        let spans = self.facts.lately.flows.get(flow).into_iter().flat_map(|series| series.range(from..));
        spans.map(|(_, tally)| tally.arrived).max().unwrap_or(0) as f64 * 1000.0 / STEP as f64
    }
}

/// How many queued processes a second the vendor takes, if that can be told.
pub fn pace(settings: &Settings, shared: &Shared, vendor: &str, now: Ms) -> Option<f64> {
    let (state, limits) = (shared.vendor(vendor), shared.limits(settings, vendor));
    if state.gate.pool.is_throttled(now) || state.evidence.reply_wait.overdue(1, OVERDUE_REPLY, now).is_some() {
        return None;
    }
    let by_pool =
        state.evidence.reply_wait.usual.map(|usual| f64::from(limits.pool.max) * 1000.0 / usual.max(1) as f64);
    limits.rate.map(|rate| rate.per_second()).into_iter().chain(by_pool).reduce(f64::min)
}
