//! Promise 11: no attempt leaves before its `not_before` or after its expiry. And work begins and expires on time.

use seawall_api::{Cause, State};
use seawall_policy::effects::Send;
use seawall_policy::lifecycle::{ActionRequest, Refusal};
use seawall_policy::{Ms, ProcessId};

use super::{Before, Beginning, Record};
use crate::simulation::world::World;
use crate::support::node::Done;

impl World {
    /// `expires_after` runs out by the wall clock or by the true time, whichever says so first.
    pub fn is_past_expiry(&self, record: &Record) -> bool {
        let age = record.began.map(|began| (self.now - began.at).max(self.wall() - began.wall));
        record.expires_at.is_some_and(|at| at <= self.wall())
            || age.zip(self.settings.flow(&record.flow).expires_after).is_some_and(|(age, limit)| age >= limit)
    }
}

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    let wall = world.wall();
    for (id, _) in &done.accepted {
        world.traffic.latest_beginning = world.traffic.latest_beginning.max(wall);
        let record = world.records.get_mut(id).unwrap();
        record.in_line_from = record.not_before.unwrap_or(0).max(world.traffic.latest_beginning);
        record.is_scheduled = record.not_before > Some(wall);
        if !record.is_scheduled {
            begin(world, *id, wall);
        }
    }
    for &id in before.entries.keys() {
        follow_schedule(world, id);
        let has_expired = world.is_past_expiry(&world.records[&id]);
        let (process, record) = (&world.store.processes[&id], world.records.get_mut(&id).unwrap());
        record.has_expired |= has_expired && record.ended.is_none();
        if process.ended_by == Some(Cause::Expired) && record.ended.is_none() {
            assert!(record.has_expired, "promise 11: {id} failed as expired before its expiry");
            let was_in_review = before.processes.get(&id).is_some_and(|was| was.state == State::Review);
            world.trace.count(if was_in_review { "expired in review" } else { "expired unsent" });
        }
    }
    for (id, intervention, outcome) in &done.interventions {
        let is_retried = matches!(intervention.request, ActionRequest::Retry { .. }) && outcome.is_ok();
        assert!(!is_retried || !world.records[id].has_expired, "promise 11: {id} was retried after its expiry");
        if *outcome == Err(Refusal::Expired) {
            world.trace.count("retries refused as expired");
        }
    }
    for send in &done.sends {
        let Send::Vendor(request, ticket) = send else { continue };
        let (id, record) = (ticket.process, &world.records[&ticket.process]);
        assert!(record.began.is_some(), "promise 11: {id} was sent before its `not_before`");
        assert!(!request.is_attempt() || !record.has_expired, "promise 11: {id} was sent after its expiry");
    }
}

/// A mass of work may take several batches to begin, so the world learns from the store which batch it was.
fn follow_schedule(world: &mut World, id: ProcessId) {
    let (wall, process, record) = (world.wall(), &world.store.processes[&id], world.records.get_mut(&id).unwrap());
    if process.is_scheduled || !record.is_scheduled {
        return assert!(process.is_scheduled == record.is_scheduled, "promise 11: {id} is wrongly scheduled");
    }
    record.is_scheduled = false;
    match record.not_before.filter(|at| *at <= wall) {
        Some(at) => {
            world.trace.count(if at == wall { "scheduled work begun" } else { "scheduled work begun late" });
            begin(world, id, at);
        }
        None => {
            assert!(process.state == State::Cancelled, "promise 11: {id} began before its `not_before`");
            world.trace.count("scheduled work cancelled");
        }
    }
}

fn begin(world: &mut World, id: ProcessId, wall: Ms) {
    let (at, record) = (wall - world.skew, world.records.get_mut(&id).unwrap());
    record.began = Some(Beginning { at, wall });
    record.deadline_at = at + world.settings.flow(&record.flow).deadline;
    world.traffic.latest_beginning = world.traffic.latest_beginning.max(wall);
}

/// For when no batch is due. A step forward leaves timers their length, so an expiry that it brings is noted late.
pub fn none_is_missed(world: &World) {
    let is_prompt = !world.trace.counts.contains_key("clock steps forward");
    for (id, record) in &world.records {
        let process = &world.store.processes[id];
        let is_late = record.is_scheduled && record.not_before <= Some(world.wall());
        assert!(!is_late, "promise 11: {id} is still scheduled after its `not_before`");
        let is_unsent = matches!(process.state, State::Queued | State::Retrying)
            || (process.state == State::Review && record.submitted.is_empty());
        let has_expired = record.has_expired || (is_prompt && world.is_past_expiry(record));
        let lingers = has_expired && is_unsent && process.in_flight.is_none();
        assert!(!lingers, "promise 11: {id} is {:?} after its expiry", process.state);
    }
}
