//! At one vendor more urgent work goes first, and less urgent work keeps its turn.

use std::collections::BTreeSet;

use seawall_api::{Breaker, State, Urgency};
use seawall_policy::effects::Send;
use seawall_policy::lane::Lane;
use seawall_policy::process::Process;

use super::{Before, progress};
use crate::simulation::world::World;
use crate::support::node::Done;

/// As the docs have it.
const URGENT_PER_TURN: usize = 9;

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    let attempts = Vec::from_iter(done.sends.iter().filter_map(|send| match send {
        Send::Vendor(request, ticket) if request.is_attempt() => Some(ticket),
        _ => None,
    }));
    let waiting = if attempts.is_empty() { BTreeSet::new() } else { waited_throughout(world, before) };
    for ticket in attempts {
        let (id, process) = (ticket.process, &world.store.processes[&ticket.process]);
        let (vendor, own) = (&process.calls[ticket.call].vendor, world.settings.flow(&process.flow).urgency);
        let passes = world.traffic.passes.remove(&(vendor.clone(), own)).unwrap_or_default();
        for other in [Urgency::High, Urgency::Normal, Urgency::Low] {
            let waits = waiting.contains(&(vendor.clone(), other));
            if other < own && waits {
                let is_its_turn = passes.iter().filter(|(by, _)| *by <= other).count() >= URGENT_PER_TURN;
                assert!(is_its_turn, "urgency: {id} is {own:?}, and went to {vendor} ahead of {other:?} work");
                world.trace.count("turns of less urgent work");
            } else if other > own {
                let passes = world.traffic.passes.entry((vendor.clone(), other)).or_default();
                passes.push((own, waits));
                // One more, since normal and low work can have their turns at once.
                let in_a_row = passes.iter().rev().take_while(|(_, waited)| *waited).filter(|(by, _)| *by == own);
                assert!(in_a_row.count() <= URGENT_PER_TURN + 1, "urgency: {other:?} work starves at {vendor}");
                if waits {
                    world.trace.count("less urgent work passed over");
                }
            }
        }
    }
    for ((_, urgency), passes) in &mut world.traffic.passes {
        if !world
            .store
            .lanes
            .iter()
            .any(|(lane, _)| matches!(lane, Lane::Submit(it) if world.settings.flow(&it.flow).urgency == *urgency))
        {
            passes.iter_mut().for_each(|(_, waited)| *waited = false);
        }
    }
}

/// The vendors and urgencies with work that was ready all through the batch. It names none where that cannot be told:
/// probes turn work to another vendor midway, and stepping over stale work can step over live work too.
fn waited_throughout(world: &World, before: &Before) -> BTreeSet<(String, Urgency)> {
    let is_stale = |process: &Process| {
        let record = &world.records[&process.id];
        process.is_running() && (world.now >= record.deadline_at || world.is_past_expiry(record))
    };
    let all = || world.store.processes.values();
    let has_stale_work = all().chain(before.processes.values()).any(|it| it.state != State::Waiting && is_stale(it));
    let has_probes = world.store.shared().vendors.values().any(|it| it.gate.breaker.status() == Breaker::HalfOpen);
    let untouched = all().filter(|process| !has_stale_work && !has_probes && !before.entries.contains_key(&process.id));
    let waits_for = |process: &Process| {
        let vendor = progress::waits_for(world, process, world.wall())?;
        Some((vendor.clone(), world.settings.flow(&process.flow).urgency))
    };
    untouched.filter_map(waits_for).collect()
}
