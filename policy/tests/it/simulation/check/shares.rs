//! Work begins at the vendor in whose share it fell, and fails over from there like any other.

use seawall_api::Breaker;
use seawall_policy::ProcessId;
use seawall_policy::effects::Send;

use super::Before;
use crate::simulation::world::World;
use crate::support::node::Done;

impl World {
    /// The vendors of a process in the order in which it would try them, were all of them well.
    pub fn choices(&self, id: ProcessId) -> Vec<&String> {
        let record = &self.records[&id];
        let (priority, split) = (self.ordered_priority(&record.flow), self.ordered_split(&record.flow));
        let own = priority.iter().copied().find(|vendor| {
            record.share.as_ref() == Some(*vendor) && split.get(*vendor).is_some_and(|percent| *percent > 0)
        });
        let first = own.or(priority.iter().copied().find(|vendor| !split.contains_key(*vendor)));
        first.into_iter().chain(priority.into_iter().filter(|vendor| Some(*vendor) != first)).collect()
    }
}

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    for &id in before.entries.keys() {
        let has_just_begun = before.processes.get(&id).is_none_or(|was| was.is_scheduled);
        if has_just_begun && world.records[&id].began.is_some() {
            world.records.get_mut(&id).unwrap().share = world.store.processes[&id].share.clone();
            // Otherwise it may have begun under the split before.
            if done.commands.is_empty() {
                is_drawn_from_the_split(world, id);
            }
        }
    }
    for send in &done.sends {
        let Send::Vendor(request, ticket) = send else { continue };
        if request.is_attempt() && ticket.serial == 1 && world.records[&ticket.process].chosen_vendor.is_none() {
            goes_to_its_first_usable_choice(world, ticket.process);
        }
    }
}

fn is_drawn_from_the_split(world: &mut World, id: ProcessId) {
    let record = &world.records[&id];
    let (share, split) = (&record.share, world.ordered_split(&record.flow).clone());
    let percent = share.as_ref().map_or(100 - split.values().sum::<u32>(), |it| split.get(it).copied().unwrap_or(0));
    assert!(percent > 0, "shares: {id} fell in the share {share:?} of {split:?}");
    if let Some(key) = record.order_key.clone() {
        let first = world.traffic.draws.entry((split, key)).or_insert(share.clone());
        assert!(first == share, "shares: {id} fell in the share {share:?}, and its key in {first:?} before");
    }
}

fn goes_to_its_first_usable_choice(world: &mut World, id: ProcessId) {
    let (vendor, choices) = (&world.store.processes[&id].calls[0].vendor, world.choices(id));
    for passed in choices.iter().take_while(|choice| **choice != vendor) {
        let is_stopped = world.store.shared().vendor(passed).gate.breaker.status() != Breaker::Closed;
        let is_unusable = is_stopped || world.overrides.pauses.contains_key(*passed);
        assert!(is_unusable, "shares: {id} went to {vendor}, though {passed} comes first and is well");
    }
    if choices[0] != vendor && world.records[&id].share.as_ref() == Some(choices[0]) {
        world.trace.count("shares failed over");
    }
}
