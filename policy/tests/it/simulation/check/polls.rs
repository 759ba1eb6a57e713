//! Polls get their turn and leave submits theirs, wait when the vendor says so, and go on in review.

use seawall_api::State;
use seawall_policy::ProcessId;
use seawall_policy::effects::{Request, Send};
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::lane::Lane;
use seawall_policy::routing::lanes_to;
use seawall_policy::shared::Shared;

use super::Before;
use crate::simulation::world::World;
use crate::support::node::{Done, Event};

/// Four, and a little more for work that turns out to have ended as it is about to start.
const MOST_IN_A_ROW: u32 = 6;

/// The requests of one kind that a vendor has had in a row, while the other kind waited for its rate.
#[derive(Default)]
pub struct Turns {
    submits: u32,
    polls: u32,
}

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    for event in &world.inbox {
        if let Event::Polled(ticket, answer) = event
            && let Some(wait) = answer.retry_after
            && !done.interventions.iter().any(|(id, ..)| *id == ticket.process)
        {
            world.records.get_mut(&ticket.process).unwrap().no_poll_before.insert(ticket.call, world.now + wait);
        }
    }
    before.entries.keys().for_each(|id| was_asked_before_silence(world, before, *id));
    for send in &done.sends {
        let Send::Vendor(request, ticket) = send else { continue };
        let record = world.records.get_mut(&ticket.process).unwrap();
        let asked = record.no_poll_before.remove(&ticket.call).unwrap_or(0);
        if !request.is_attempt() {
            assert!(world.now >= asked, "limits: {} was polled before its Retry-After", ticket.process);
            record.last_polled_at = world.now;
        }
    }
    world.settings.vendors.clone().into_keys().for_each(|vendor| share_the_rate(world, before, done, vendor));
}

fn was_asked_before_silence(world: &World, before: &Before, id: ProcessId) {
    let (process, record) = (&world.store.processes[&id], &world.records[&id]);
    for Entry(_, happened) in before.news(world, id) {
        let Happened::Silence { vendor } = happened else { continue };
        let (settings, call) =
            (world.settings.vendor(vendor), process.calls.iter().rfind(|call| call.vendor == *vendor).unwrap());
        let answer_by = call.accepted_at.zip(settings.answer_within).map(|(at, within)| process.steady(at) + within);
        let due = answer_by.unwrap_or(record.deadline_at).min(record.deadline_at);
        // A ref can come in the very batch that finds the silence.
        let could_be_asked = settings.poll.is_some_and(|poll| !poll.needs_ref) && record.granted.is_empty();
        assert!(!could_be_asked || record.last_polled_at >= due, "promise 1: {id} was called silent, and not asked");
    }
}

fn share_the_rate(world: &mut World, before: &Before, done: &Done, vendor: String) {
    let settings = &world.settings;
    let submits_wait = |shared: &Shared| {
        let (gate, limits) = (&shared.vendor(&vendor).gate, shared.limits(settings, &vendor));
        lanes_to(shared, settings, &vendor).next().is_some()
            && gate.pool_room(&limits) > 0
            && !shared.vendor(&vendor).is_full_of_files
    };
    let polls_wait = |shared: &Shared| {
        let state = shared.vendor(&vendor);
        let has_room = state.polls_held_until.is_none() && state.polls_out < shared.limits(settings, &vendor).pool.max;
        has_room
            && shared.global.lanes.keys().any(|lane| matches!(lane, Lane::Poll { vendor: to, .. } if *to == *vendor))
    };
    let both_wait =
        [&before.shared, world.store.shared()].iter().all(|shared| submits_wait(shared) && polls_wait(shared));
    let turns = world.turns.entry(vendor.clone()).or_default();
    for send in &done.sends {
        let Send::Vendor(request, ticket) = send else { continue };
        if world.store.processes[&ticket.process].calls[ticket.call].vendor != vendor {
            continue;
        }
        *turns = match request {
            Request::Token => continue,
            Request::Poll | Request::Fetch => Turns { submits: 0, polls: turns.polls + u32::from(both_wait) },
            Request::Prepare | Request::Submit => Turns { submits: turns.submits + u32::from(both_wait), polls: 0 },
        };
        assert!(turns.submits <= MOST_IN_A_ROW, "promise 7: submits keep polls from the rate of {vendor}");
        assert!(turns.polls <= MOST_IN_A_ROW / 2, "promise 7: polls keep submits from the rate of {vendor}");
        if both_wait {
            world.trace.count("rates shared with polls");
        }
    }
}

pub fn settle_what_they_can(world: &World, id: ProcessId) {
    let (process, jobs) = (&world.store.processes[&id], &world.records[&id].jobs);
    for (index, call) in process.calls.iter().enumerate().filter(|(_, call)| call.verdict.is_none()) {
        let vendor = world.settings.vendor(&call.vendor);
        let is_known = call.can_be_polled(vendor) && call.may_be_done() && call.attempts == 1;
        let asked = call.ref_to_poll().filter(|_| vendor.poll.is_some_and(|poll| poll.needs_ref));
        let is_done = is_known && jobs.iter().any(|job| job.ends_well_for(index, asked));
        let awaits_vendor = process.state == State::Review && !world.records[&id].awaits_person;
        assert!(!is_done || !awaits_vendor, "promise 1: {id} is in review, and a poll would settle it");
    }
}
