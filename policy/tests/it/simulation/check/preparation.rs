//! Promise 3 around a submit: only the submit puts work in doubt, and nothing before or after it has it sent again.

use seawall_policy::effects::{BodyKind, Request, Send};
use seawall_policy::entry::{Entry, Happened, Relevance};

use super::Before;
use crate::simulation::world::World;
use crate::support::node::Done;

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    for (id, _, outcome) in &done.interventions {
        world.records.get_mut(id).unwrap().must_only_fetch &= outcome.is_err();
    }
    for (name, kind, body) in &done.bodies {
        let (id, process) = (name.process, &world.store.processes[&name.process]);
        // The same batch can make a call current that the process had moved on from when the answer came.
        let was_counted = before.news(world, id).iter().any(|Entry(_, happened)| {
            matches!(happened, Happened::Heard(heard) if heard.asks_for_fetch && heard.relevance == Relevance::Counted)
        });
        let record = world.records.get_mut(&id).unwrap();
        match kind {
            BodyKind::Prepared => {
                let is_new = record.prepared.insert(name.call, body.clone()).is_none();
                assert!(is_new, "promise 3: {id} prepared one call twice, so a resend could differ from the first");
            }
            BodyKind::Answer => {
                record.told_ready.insert(name.call, body.clone());
                let is_touched = done.interventions.iter().any(|(touched, ..)| *touched == id);
                record.must_only_fetch |=
                    was_counted && process.is_current(name.call) && !is_touched && record.jobs.len() == 1;
            }
            BodyKind::Flagged => {}
        }
    }
    for send in &done.sends {
        let Send::Vendor(Request::Submit, ticket) = send else { continue };
        let (id, record) = (ticket.process, world.records.get_mut(&ticket.process).unwrap());
        let vendor = world.settings.vendor(&world.store.processes[&id].calls[ticket.call].vendor);
        let is_prepared = vendor.prepares == 0 || record.prepared.contains_key(&ticket.call);
        assert!(is_prepared, "promise 3: {id} was submitted before `prepared` was stored");
        assert!(!record.must_only_fetch, "promise 3: {id} was submitted again, though only its fetch had failed");
        record.submitted.insert(ticket.call);
    }
    for id in before.entries.keys() {
        let (process, record) = (&world.store.processes[id], &world.records[id]);
        let is_in_doubt = process.may_be_done() && record.submitted.is_empty();
        assert!(!is_in_doubt, "promise 3: {id} is in doubt, and no submit has left");
        if before.news(world, *id).iter().any(|Entry(_, it)| matches!(it, Happened::PreparationLapsed { .. })) {
            world.trace.count("preparations lapsed");
        }
    }
}
