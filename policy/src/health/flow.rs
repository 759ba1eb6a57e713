//! What is wrong with one flow's own results.

use seawall_api::State;

use super::Facts;
use super::condition::{Share, Trouble};
use super::vendor::GOOD_RUN;
use crate::Ms;
use crate::evidence::{Ending, VENDOR_MEMORY};
use crate::settings::Settings;
use crate::shared::{FlowState, Shared};
use crate::sla::Budget;
use crate::tally::Tally;

/// Fewer results than this do not show that a flow is failing.
const FAILING_RESULTS: u64 = 10;
const RETRIED_RESULTS: u64 = 5;
const RETRIED_PERCENT: u64 = 25;
/// Work that met an outage is still finishing for this long after it, when its backoff is at its usual longest.
const AFTER_OUTAGE: Ms = 75_000;
/// In a row. A quiet flow takes minutes to open its receiver's breaker, and one failure means nothing.
const FAILING_DELIVERIES: u32 = 3;
/// The spans over which the SLA's verdicts are summed.
pub const BURN_WINDOWS: [Ms; 2] = [5 * 60_000, LONG_BURN_WINDOW];
pub const LONG_BURN_WINDOW: Ms = 60 * 60_000;
/// One or two misses in a quiet hour overspend any budget, and should wake nobody.
const BURN_MISSES: u64 = 3;
const BURN_RATE: f64 = 2.0;

pub(super) fn no_vendor(settings: &Settings, shared: &Shared, name: &str) -> Option<Trouble> {
    let mut vendors = settings.flow(name).vendors.iter().map(|vendor| shared.vendor(vendor));
    let queued = shared.flow(name).counts.backlog();
    vendors.all(|vendor| vendor.pause.is_some() || vendor.is_out()).then_some(Trouble::NoVendor { queued })
}

pub(super) fn receiver_down(FlowState { counts, receiver, evidence, .. }: &FlowState) -> Option<Trouble> {
    // One publication that the application will never take can open the breaker too, by failing for long enough.
    let is_stopped = receiver.breaker.has_no_good_news()
        && (evidence.failed_deliveries > 0 || counts.undelivered >= FAILING_DELIVERIES.into());
    let is_down = counts.undelivered > 0 && (is_stopped || evidence.failed_deliveries >= FAILING_DELIVERIES);
    is_down.then_some(Trouble::ReceiverDown { undelivered: counts.undelivered })
}

pub(super) fn failing(state: &FlowState, now: Ms) -> Option<Trouble> {
    let sample = state.evidence.results.sample(now, Ms::MAX);
    let results = Share { count: sample.count(&Ending::BAD), of: sample.total() };
    let in_review = sample.count(&[Ending::Review]);
    (results.of >= FAILING_RESULTS && results.count * 2 >= results.of)
        .then_some(Trouble::Failing { results, in_review })
}

/// It shows what no vendor's figures do: failures after acceptance, and a small flow's trouble at a busy vendor.
pub(super) fn retrying(settings: &Settings, shared: &Shared, name: &str, now: Ms) -> Option<Trouble> {
    // Retries from before a breaker last moved belong to that outage.
    let moved_at =
        settings.flow(name).vendors.iter().filter_map(|vendor| shared.vendor(vendor).gate.breaker.since).max();
    let age = moved_at.map_or(VENDOR_MEMORY, |at| VENDOR_MEMORY.min(now - at - AFTER_OUTAGE));
    let sample = shared.flow(name).evidence.results.sample(now, age);
    let retried = Share { count: sample.count(&[Ending::Retried]), of: sample.total() };
    let are_many = retried.count >= RETRIED_RESULTS && retried.count * 100 >= retried.of * RETRIED_PERCENT;
    (are_many && !sample.ends_with(Ending::Succeeded, GOOD_RUN)).then_some(Trouble::Retrying(retried))
}

pub(super) fn late(settings: &Settings, state: &FlowState, facts: &Facts, name: &str) -> Option<Trouble> {
    let target_percent = settings.flow(name).sla.percent;
    let budget = |tally: &Tally| Budget::of_span(tally, target_percent);
    let [short, long] = facts.verdicts.get(name).map(|sums| sums.each_ref().map(budget)).unwrap_or_default();
    if long.missed >= BURN_MISSES && !long.is_kept() && !short.is_kept() {
        return Some(Trouble::Late { lately: short, is_burning: short.burns_at(BURN_RATE) });
    }
    // Five quiet minutes after a run of misses do not show that the flow is on time again.
    let sample = state.evidence.misses.sample(facts.now, Ms::MAX);
    let lately = Budget { met: sample.count(&[false]), missed: sample.count(&[true]), target_percent };
    let ends_badly = state.evidence.misses.last().is_some_and(|(is_miss, _)| is_miss);
    (ends_badly && lately.missed >= BURN_MISSES && lately.missed >= lately.met && !lately.is_kept())
        .then_some(Trouble::Late { lately, is_burning: false })
}

/// Work in review is stuck too, and is counted apart.
pub(super) fn stuck(FlowState { counts, .. }: &FlowState) -> Option<Trouble> {
    let count = counts.stuck.values().sum::<u64>().saturating_sub(counts.count(State::Review));
    (count > 0).then_some(Trouble::Stuck { count })
}
