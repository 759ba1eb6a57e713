//! A step of the wall clock is noticed, and a call keeps its whole lease, and so its place in its order.

use seawall_policy::effects::{Request, Send};
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::settings::LEASE_MARGIN;
use seawall_policy::upload::time_to_load;

use super::Before;
use crate::simulation::world::World;
use crate::support::node::Done;

pub fn steps_change_no_lease(world: &mut World, before: &Before, done: &Done) {
    let noticed = world.store.shared().global.clock_steps;
    assert!(noticed == world.skew, "promise 1: the clock has stepped by {} ms, and {noticed} was noticed", world.skew);
    for id in before.entries.keys() {
        let has_lapsed = before.news(world, *id).iter().any(|Entry(_, it)| matches!(it, Happened::Lapsed { .. }));
        assert!(!has_lapsed || world.now >= world.records[id].lease_until, "promise 4: {id} lost its lease early");
    }
    for send in &done.sends {
        let Send::Vendor(Request::Submit, ticket) = send else { continue };
        let vendor = world.settings.vendor(&world.store.processes[&ticket.process].calls[ticket.call].vendor);
        let lease = time_to_load(world.bytes_carried_by(send)) + vendor.gate.timeout + LEASE_MARGIN;
        world.records.get_mut(&ticket.process).unwrap().lease_until = world.now + lease;
    }
}
