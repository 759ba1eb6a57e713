//! Promise 8: with default retries, an outage that ends well before the deadline leaves no work for a person, unless a
//! vendor may have done that work. And a vendor that is merely slow is not taken for one that is out.

use seawall_api::{Breaker, Outcome, State};
use seawall_policy::call::Probe;
use seawall_policy::entry::{Entry, Happened, Relevance};
use seawall_policy::{Ms, ProcessId};

use super::Before;
use crate::simulation::world::World;

/// Time for the longest `Retry-After`, for breakers to close, and for the slowest rate to carry a rush.
const WELL_BEFORE: Ms = 600_000;

pub fn leave_no_work_for_a_person(world: &mut World, id: ProcessId) {
    let (record, timeline) = (&world.records[&id], &world.store.timelines[&id]);
    let has = |wanted: fn(&Happened) -> bool| timeline.iter().any(|Entry(_, happened)| wanted(happened));
    let (flow, calm_since) = (world.settings.flow(&record.flow), world.calm_since.unwrap());
    let is_covered = flow.retry.attempts.is_none()
        && record.began.is_some_and(|began| began.at + flow.deadline >= began.at.max(calm_since) + WELL_BEFORE)
        && record.expires_at.or(flow.expires_after).is_none()
        && !record.met_more_than_outages
        && !has(|happened| matches!(happened, Happened::Lapsed { .. } | Happened::Intervened { .. }))
        // It may stand behind work that does need a person.
        && record.order_key.is_none();
    if !is_covered {
        return;
    }
    let was_given_up =
        has(|happened| matches!(happened, Happened::Entered { state: State::Review | State::Failed, .. }));
    assert!(!was_given_up || !record.jobs.is_empty(), "promise 8: {id} was given up, and met only outages that ended");
    if world.store.processes[&id].attempts() > 3 * flow.vendors.len() as u32 && !was_given_up {
        world.trace.count("outages outlasted");
    }
}

pub fn only_silence_opens_a_breaker(world: &mut World, before: &Before) {
    for id in before.entries.keys() {
        let calls = &world.store.processes[id].calls;
        if calls.iter().any(|call| call.probe() == Some(Probe::Released)) {
            world.trace.count("probes released");
        }
    }
    for (name, settings) in world.settings.vendors.clone() {
        let is_silence = |happened: &Happened| matches!(happened, Happened::Silence { vendor } if *vendor == name);
        let fell_silent =
            before.entries.keys().filter(|id| before.news(world, **id).iter().any(|entry| is_silence(&entry.1)));
        let shares: Vec<u64> = fell_silent.map(|id| silent_percent(world, &name, *id)).collect();
        let is_mostly_silent = shares.iter().any(|share| *share >= settings.gate.breaker.failure_percent.into());
        let (was, is) = (&before.shared.vendor(&name).gate.breaker, &world.store.shared().vendor(&name).gate.breaker);
        let has_opened = was.status() == Breaker::Closed && is.status() == Breaker::Open && is.by_silence;
        assert!(
            !has_opened || is_mostly_silent,
            "promise 8: {name} was stopped, having left only {shares:?}% unanswered"
        );
        if !shares.is_empty() && !is_mostly_silent {
            world.trace.count("silences outweighed");
        }
    }
}

/// Of all that the vendor has finished or left unanswered since it took this process, by the timelines.
fn silent_percent(world: &World, vendor: &str, id: ProcessId) -> u64 {
    // Entries from before and after a step of the clock cannot be compared.
    if world.trace.counts.keys().any(|what| what.starts_with("clock steps")) {
        return 100;
    }
    let calls = world.store.processes[&id].calls.iter().filter(|call| call.vendor == vendor);
    let since = calls.filter_map(|call| call.accepted_at).max().unwrap_or(world.now);
    let (mut silent, mut answered) = (0, 0);
    for Entry(at, happened) in world.store.timelines.values().flatten().filter(|Entry(at, _)| *at >= since) {
        match happened {
            Happened::Silence { vendor: by } if by == vendor => silent += 1,
            Happened::Heard(heard) if heard.vendor == vendor && since < *at && *at < world.now => {
                answered += u64::from((heard.outcome, heard.relevance) == (Outcome::Succeeded, Relevance::Counted))
            }
            _ => {}
        }
    }
    silent * 100 / (silent + answered)
}
