//! Promises 1 and 7: accepted work comes to an end, and work that can run does, whatever else cannot.

use seawall_api::State;
use seawall_policy::breaker::Phase;
use seawall_policy::call::{Call, Poll};
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::gate::Gate;
use seawall_policy::process::Process;
use seawall_policy::publication::Delivery;
use seawall_policy::settings::{GateSettings, OrderUntil};
use seawall_policy::{Ms, ProcessId};

use super::order;
use crate::simulation::world::World;

pub fn nothing_is_overdue(world: &World) {
    let now = world.now;
    for (id, record) in &world.records {
        let Some(process) = world.store.processes.get(id) else { panic!("promise 1: {id} is not stored") };
        assert!(timers(process).all(|at| at > now), "promise 1: a timer of {id} is left in the past");
        let awaits_last_poll = process.state == State::Waiting
            && process.latest_call().is_some_and(|call| call.last_poll.is_some() && call.poll != Poll::None);
        let is_in_time = now < record.deadline_at || awaits_last_poll;
        assert!(!process.is_running() || is_in_time, "promise 1: {id} is {:?} past its deadline", process.state);

        let is_unasked = |call: &&Call| call.poll == Poll::None && call.fits_poll(world.settings.vendor(&call.vendor));
        let is_forgotten = process.state == State::Waiting && process.latest_call().filter(is_unasked).is_some();
        assert!(!is_forgotten, "promise 1: {id} waits, and its vendor's poll is not planned");

        let stuck_after = world.settings.flow(&record.flow).stuck_after;
        let granted_at = record.deadline_at - world.settings.flow(&record.flow).deadline;
        let is_stuck = process.state == State::Review
            || (process.is_running() && now >= granted_at + stuck_after)
            || process.publications.iter().any(|owed| {
                let is_owed = |number| process.publications.iter().any(|other| other.number == number);
                (owed.number..=process.published).all(is_owed) && now >= process.steady(owed.at) + stuck_after
            });
        let may_lag = record.ended_before_reload.as_ref() == Some(process);
        assert!(process.stuck.is_some() == is_stuck || may_lag, "promise 6: {id} is flagged {:?}", process.stuck);
    }
}

/// In true time.
fn timers(process: &Process) -> impl Iterator<Item = Ms> {
    let lease = process.in_flight.map(|attempt| attempt.lease.until);
    let resend = process.resend_until().filter(|_| lease.is_none());
    ([process.wake_at, process.retry_at, lease, resend].into_iter())
        .chain(process.calls.iter().map(|call| call.wake_at()))
        .chain(process.publications.iter().map(|owed| owed.wake_at()))
        .flatten()
        .map(|at| process.steady(at))
}

/// Called with the last moment before the next batch, so whatever could run by then has been kept waiting.
pub fn nothing_could_run(world: &World, at: Ms) {
    let (shared, settings) = (world.store.shared(), &world.settings);
    let (true_at, at) = (at, at + world.skew);
    let has_ended = |until: &Option<Ms>| until.is_some_and(|until| until <= at);
    assert!(!world.overrides.pauses.values().any(has_ended), "promise 7: a pause lasts past its end at {at}");
    for process in world.store.processes.values() {
        let id = process.id;
        assert!(timers(process).all(|timer| timer > true_at), "promise 1: the loop slept through a timer of {id}");
        let is_late = world.records[&id].is_scheduled && world.records[&id].not_before <= Some(at);
        assert!(!is_late, "promise 11: the loop slept through the `not_before` of {id}");
        if let Some(vendor) = waits_for(world, process, at) {
            let has_room = has_room(&shared.vendor(vendor).gate, &shared.limits(settings, vendor), at);
            let has_room = has_room && world.files.has_room_for(vendor);
            assert!(!has_room, "promise 7: {id} is queued, though {vendor} has room for it");
        }
        for call in process.calls.iter().filter(|call| matches!(call.poll, Poll::Due(_))) {
            let (vendor, limits) = (shared.vendor(&call.vendor), shared.limits(settings, &call.vendor));
            // A rate's timer may be rounded up by a millisecond.
            let has_room = vendor.polls_held_until.is_none_or(|until| until <= at)
                && vendor.polls_out < limits.pool.max
                && vendor.gate.rate_room(&limits, at - 1) > 0;
            assert!(!has_room, "promise 7: {id} waits to poll {}, which has room", call.vendor);
        }
        if process.publications.iter().any(|owed| owed.delivery == Delivery::Due) {
            let (gate, limits) = (&shared.flow(&process.flow).receiver, settings.flow(&process.flow).receiver.unwrap());
            let has_room = breaker_admits(gate, &limits, at) && has_room(gate, &limits, at);
            assert!(!has_room, "promise 7: {id} waits to be published, though the receiver has room");
        }
    }
}

/// The vendor that would get the process at `at` by the wall clock, if it had room.
pub fn waits_for<'w>(world: &'w World, process: &Process, at: Ms) -> Option<&'w String> {
    let is_queued = process.state == State::Queued && process.in_flight.is_none();
    if !is_queued || world.records[&process.id].is_scheduled || is_behind_another(world, process) {
        return None;
    }
    let is_usable = |vendor: &&String| {
        process.only_vendor().is_none_or(|only| only == *vendor)
            && !process.has_ruled_out(vendor)
            && !world.overrides.pauses.contains_key(*vendor)
            && breaker_admits(&world.store.shared().vendor(vendor).gate, &world.settings.vendor(vendor).gate, at)
    };
    world.choices(process.id).into_iter().filter(is_usable).min_by_key(|vendor| process.is_resting(vendor))
}

fn is_behind_another(world: &World, process: &Process) -> bool {
    let mut same_key = world.store.processes.values().filter(|other| other.order_key == process.order_key);
    let holds_it = |earlier: &Process| {
        let is_handed_over =
            world.settings.flow(&earlier.flow).order_until == OrderUntil::Accepted && earlier.state == State::Waiting;
        let knows_it = is_handed_over && earlier.latest_call().is_some_and(|call| call.accepted_at.is_some());
        earlier.holds_key() && (earlier.in_flight.is_some() || (earlier.is_open() && !knows_it))
    };
    process.order_key.is_some() && same_key.any(|other| holds_it(other) && order::is_ahead(world, other.id, process.id))
}

fn breaker_admits(gate: &Gate, limits: &GateSettings, at: Ms) -> bool {
    match gate.breaker.phase {
        Phase::Closed => true,
        Phase::Open { until } => until <= at,
        Phase::HalfOpen { out, .. } if gate.breaker.by_silence => out < limits.breaker.probes,
        Phase::HalfOpen { out, passed } => out + passed < limits.breaker.probes,
    }
}

fn has_room(gate: &Gate, limits: &GateSettings, at: Ms) -> bool {
    gate.in_flight < gate.pool.size(limits.pool).max(1) && gate.rate_room(limits, at - 1) > 0
}

pub fn newest_has_succeeded(world: &World) {
    let (id, process) = world.store.processes.last_key_value().unwrap();
    let is_new = world.records[id].began.map(|began| began.at) > world.calm_since;
    assert!(is_new && process.state == State::Succeeded, "promise 7: {id} is {:?}, and all is well", process.state);
}

pub fn has_come_to_rest(world: &World, id: ProcessId) {
    let (process, record) = (&world.store.processes[&id], &world.records[&id]);
    assert!(!process.is_running(), "promise 1: {id} was left {:?}", process.state);
    assert!(process.is_open() || process.is_settled(), "promise 1: {id} is final, and never settles");
    let holds_key = world.store.indexes.holders.iter().any(|(_, holder)| holder.process == id);
    assert!(process.is_open() || !holds_key, "promise 7: {id} is final, and still holds its key");
    if world.settings.flow(&record.flow).receiver.is_some() && record.is_erased {
        let is_told = record.received.iter().any(|number| record.sent[number].0 == process.state);
        assert!(is_told || process.unpublished, "erasure: {id} passes for published, and the receiver was not told");
    } else if world.settings.flow(&record.flow).receiver.is_some() {
        let received: Vec<_> = record.received.iter().map(|number| record.sent[number]).collect();
        let latest = received.iter().max_by_key(|(_, version)| *version);
        assert!(latest == Some(&(process.state, process.version)), "promise 1: the receiver has {id} as {latest:?}");
        let is_conclusion = |entry: &&Entry| matches!(entry.1, Happened::Entered { .. });
        let owed = world.store.timelines[&id].iter().filter(is_conclusion).count() + record.republished;
        assert!(received.len() == owed, "promise 1: the receiver got {received:?} of {id}, and is owed {owed}");
    }
}
