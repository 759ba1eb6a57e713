//! Health: the judgement, held against the world's own record of what customers and vendors went through.

use std::collections::{BTreeMap, BTreeSet};

use seawall_api::{Breaker, FlowHealth, Level, Outcome, State, VendorHealth};
use seawall_policy::effects::{OutageEdge, Send};
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::lane::Lane;
use seawall_policy::{Ms, ProcessId};

use super::Before;
use super::flagged::FLAGGED;
use crate::simulation::world::World;
use crate::support::node::{Done, Event};

/// A flow is not `ok` this long after ten of its results in a row have been failures or reviews.
const FAILING_SHOWS_WITHIN: Ms = 15_000;
const FAILURES_IN_A_ROW: usize = 10;
/// Nor once work that could be sent has been queued for this long.
const WAIT_SHOWS_WITHIN: Ms = 3_000;
/// Nor once this many deliveries of new results have failed in a row.
const FAILED_DELIVERIES: usize = 3;
/// No vendor is `healthy` for longer than this after it last did anything well.
const GOOD_NEWS_LASTS: Ms = 15 * 60_000;
/// A flow is `ok` again once it has had this many good results.
pub const GOOD_RESULTS: Ms = 20;

/// A process, the number of its publication, and the lease of one try.
type Delivery = (ProcessId, u32, Ms);

#[derive(Default)]
pub struct Experience {
    /// By flow: when each result since its latest success came.
    failures: BTreeMap<String, Vec<Ms>>,
    /// Since when each process has been ready to be sent.
    queued: BTreeMap<ProcessId, Ms>,
    /// By flow: when a delivery last succeeded, and the deliveries of later results that have failed.
    deliveries: BTreeMap<String, (Ms, BTreeSet<Delivery>)>,
    /// When each publication was first sent.
    published: BTreeMap<(ProcessId, u32), Ms>,
    last_good: BTreeMap<String, Ms>,
    /// By vendor: the pings since its last call that have had no reply, or have not come back yet.
    pings: BTreeMap<String, BTreeMap<u64, bool>>,
    outages: BTreeSet<String>,
}

pub fn remember(world: &mut World, before: &Before, done: &Done, changed: &[ProcessId]) {
    for id in changed {
        remember_process(world, before, *id);
    }
    let (now, seen) = (world.now, &mut world.experience);
    for event in &world.inbox {
        match event {
            Event::Pinged(ticket, answer) if answer.outcome == Outcome::Retry && answer.status.is_none() => {
                seen.pings
                    .entry(ticket.vendor.clone())
                    .or_default()
                    .entry(ticket.serial)
                    .and_modify(|is_dead| *is_dead = true);
            }
            Event::Pinged(ticket, answer) => {
                seen.pings.remove(&ticket.vendor);
                seen.last_good.extend((answer.outcome == Outcome::Succeeded).then(|| (ticket.vendor.clone(), now)));
            }
            Event::Delivered { process, number, lease_until, answer } if answer.shortage.is_none() => {
                let (succeeded_at, failed) = seen.deliveries.entry(world.records[process].flow.clone()).or_default();
                if answer.outcome == Outcome::Succeeded {
                    (*succeeded_at, *failed) = (now, BTreeSet::new());
                } else if now < *lease_until
                    && !world.records[process].is_erased
                    && seen.published[&(*process, *number)] > *succeeded_at
                {
                    failed.insert((*process, *number, *lease_until));
                }
            }
            _ => {}
        }
    }
    for send in &done.sends {
        if let Send::Vendor(request, ticket) = send
            && request.is_attempt()
        {
            seen.pings.remove(&world.store.processes[&ticket.process].calls[ticket.call].vendor);
        }
    }
    for ticket in &done.pings {
        // One that never came back may have been overtaken by this one.
        let pings = seen.pings.entry(ticket.vendor.clone()).or_default();
        pings.retain(|_, is_dead| *is_dead);
        pings.insert(ticket.serial, false);
    }
    for (vendor, edge) in &done.outages {
        let is_in_turn = match edge {
            OutageEdge::Began(_) => seen.outages.insert(vendor.clone()),
            OutageEdge::Ended(_) => seen.outages.remove(vendor),
        };
        assert!(is_in_turn, "health: {vendor} had {edge:?} twice in a row");
        if matches!(edge, OutageEdge::Ended(_))
            && world.store.shared().vendor(vendor).gate.breaker.status() != Breaker::Closed
        {
            world.trace.count("outages ended untested");
        }
    }
}

fn remember_process(world: &mut World, before: &Before, id: ProcessId) {
    let (news, now) = (before.news(world, id).to_vec(), world.now);
    let (process, seen) = (&world.store.processes[&id], &mut world.experience);
    let was_decided = process.decided_by.is_some();
    let was_reviewed = |until: usize| {
        let earlier = world.store.timelines[&id].iter().rev().skip(news.len() - until);
        earlier.into_iter().any(|entry| matches!(entry.1, Happened::Entered { state: State::Review, .. }))
    };
    for (place, Entry(_, happened)) in news.iter().enumerate() {
        let failures = seen.failures.entry(process.flow.clone()).or_default();
        match happened {
            Happened::Entered { state: State::Succeeded, .. } if !was_decided => failures.clear(),
            Happened::Entered { reason, .. } if *reason == FLAGGED => failures.clear(),
            Happened::Entered { state: State::Review, .. } => failures.push(now),
            // One process is one bad result, even if it fails after its review.
            Happened::Entered { state: State::Failed, .. } if !was_decided && !was_reviewed(place) => {
                failures.push(now)
            }
            Happened::Attempt { .. } | Happened::Preparing { .. } => drop(seen.queued.remove(&id)),
            Happened::Heard(heard)
                if matches!(heard.outcome, Outcome::Succeeded | Outcome::Pending) && !heard.inconclusive =>
            {
                seen.last_good.insert(heard.vendor.clone(), now);
            }
            Happened::Unconfirmed { vendor } => drop(seen.last_good.insert(vendor.clone(), now)),
            _ => {}
        }
    }
    for publication in &process.publications {
        seen.published.entry((id, publication.number)).or_insert(now);
    }
    if process.state == State::Queued && !process.is_scheduled && !process.is_blocked() && process.in_flight.is_none() {
        seen.queued.entry(id).or_insert(now);
    } else {
        seen.queued.remove(&id);
    }
}

/// Nothing has happened since the last batch, and it is now `at`.
pub fn tells_the_truth(world: &mut World, at: Ms) {
    let (health, seen) = (world.store.health(&world.settings, at + world.skew), &world.experience);
    // Ages are told by when work was accepted, which a step of the clock does not move.
    let is_clock_steady = !world.trace.counts.keys().any(|what| what.starts_with("clock steps"));
    for name in world.settings.flows.keys() {
        let tenth = seen.failures.get(name).and_then(|failures| failures.get(FAILURES_IN_A_ROW - 1));
        let mut queued = seen.queued.iter().filter(|(id, _)| world.records[*id].flow == *name);
        let failed = seen.deliveries.get(name).map_or(0, |(_, failed)| failed.len());
        let is_owed = || world.store.processes.values().any(|each| each.flow == *name && !each.publications.is_empty());
        let troubles = [
            ("flows seen failing", FlowHealth::Failing, tenth.is_some_and(|since| at - since >= FAILING_SHOWS_WITHIN)),
            (
                "flows seen held up",
                FlowHealth::BackedUp,
                is_clock_steady && queued.any(|(_, since)| at - since >= WAIT_SHOWS_WITHIN),
            ),
            ("receivers seen down", FlowHealth::Down, failed >= FAILED_DELIVERIES && is_owed()),
        ];
        for (what, at_best, _) in troubles.into_iter().filter(|(.., is_so)| *is_so) {
            assert!(health.flow(name) <= at_best, "health: {name} is {:?}, and is among the {what}", health.flow(name));
            world.trace.count(what);
        }
        assert!(
            health.flow(name) == FlowHealth::Ok || health.level() != Level::Ok,
            "health: all is well, but not {name}"
        );
    }
    for (name, word) in &health.vendors {
        let has_good_news = seen.last_good.get(name).is_some_and(|last| at - last <= GOOD_NEWS_LASTS);
        assert!(
            *word != VendorHealth::Healthy || has_good_news,
            "health: {name} is healthy, and has done nothing well lately"
        );
        let dead_pings = seen.pings.get(name).map_or(0, |pings| pings.values().filter(|is_dead| **is_dead).count());
        if dead_pings >= 2 && world.settings.vendor(name).ping_every.is_some() {
            let is_told = !matches!(word, VendorHealth::Healthy | VendorHealth::Untested);
            assert!(is_told, "health: {name} is {word:?} after {dead_pings} pings that got no reply");
            world.trace.count("vendors seen dead by ping");
        }
    }
}

/// A time left over from a queue that has emptied would make the next one look old.
pub fn only_a_queue_has_an_age(world: &World) {
    let shared = world.store.shared();
    for name in world.settings.flows.keys() {
        let is_queued = shared.global.lanes.keys().any(|lane| matches!(lane, Lane::Submit(lane) if lane.flow == *name));
        let since = shared.flow(name).evidence.queued_since;
        assert!(since.is_some() == is_queued, "health: {name} is queued since {since:?}, and has a queue: {is_queued}");
    }
}

pub fn no_outage_is_left_open(world: &World) {
    assert!(world.experience.outages.is_empty(), "health: the outage of {:?} never ended", world.experience.outages);
}

/// A flow whose limits are too tight even for a healthy vendor is rightly late, and is passed over. So is one whose
/// split leaves each vendor too little of the run to outweigh its errors.
pub fn is_ok_again(world: &mut World, began_at: Ms) {
    let health = world.store.health(&world.settings, world.wall());
    for (name, flow) in &world.settings.flows {
        let records = world.records.values().filter(|record| record.flow == *name);
        let mut run = records.filter_map(|record| Some((record, record.began?.at))).filter(|(_, at)| *at > began_at);
        let went_well = run.all(
            |(record, since)| matches!(record.ended, Some((State::Succeeded, at, _)) if at - since < flow.sla.within),
        );
        let is_divided = world.ordered_split(name).values().any(|percent| (1..100).contains(percent));
        if went_well && !is_divided {
            assert!(
                health.flow(name) == FlowHealth::Ok,
                "health: {name} has recovered, and has {:?}",
                health.hurting(name).next()
            );
            world.trace.count("flows seen ok again");
        }
    }
}
