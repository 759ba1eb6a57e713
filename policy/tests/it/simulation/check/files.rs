//! A node holds only so many bytes of files at a time.

use seawall_policy::effects::Send;

use crate::simulation::world::World;
use crate::support::node::Done;

pub fn stay_within_their_bound(world: &mut World, done: &Done) {
    let mut files = world.files.clone();
    for send in &done.sends {
        let (Send::Vendor(_, ticket), bytes @ 1..) = (send, world.bytes_carried_by(send)) else { continue };
        let (id, vendor) = (ticket.process, &world.store.processes[&ticket.process].calls[ticket.call].vendor);
        assert!(files.has_room_for(vendor), "limits: {id} was sent to {vendor}, with no room for its files");
        files.hold(ticket, vendor, bytes);
        world.trace.count("attempts with files");
    }
    if world.store.shared().vendors.values().any(|vendor| vendor.is_full_of_files) {
        world.trace.count("vendors full of files");
    }
}
