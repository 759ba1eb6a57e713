//! Promise 4: requests reach vendors in the order of their key.

use seawall_policy::ProcessId;
use seawall_policy::settings::OrderUntil;

use super::Record;
use crate::simulation::world::World;

fn was_handed_over(world: &World, record: &Record) -> bool {
    world.settings.flow(&record.flow).order_until == OrderUntil::Accepted && !record.jobs.is_empty()
}

pub fn is_ahead(world: &World, id: ProcessId, of: ProcessId) -> bool {
    (world.records[&id].in_line_from, id) < (world.records[&of].in_line_from, of)
}

pub fn on_arrival(world: &mut World, id: ProcessId) {
    let record = &world.records[&id];
    let same_key =
        world.records.iter().filter(|(_, other)| other.order_key.is_some() && other.order_key == record.order_key);
    for (other_id, other) in same_key {
        if is_ahead(world, *other_id, id) {
            let has_let_go = other.ended.is_some() || was_handed_over(world, other);
            assert!(has_let_go, "promise 4: {id} reached a vendor while {other_id} was still before it");
            let is_a_race = world.now < other.in_flight_until && !was_handed_over(world, other);
            assert!(!is_a_race, "promise 4: {id} reached a vendor while a request of {other_id} was in flight");
        } else if *other_id != id && other.has_arrived {
            assert!(was_handed_over(world, record), "promise 4: {id} reached a vendor after {other_id}");
        } else if *other_id < id {
            world.trace.count("scheduled work overtaken on its key");
        }
    }
}
