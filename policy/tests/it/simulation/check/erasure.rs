//! Only a finished case is erased. From then on nothing that a vendor said of it is stored, and nothing is sent for it.

use seawall_policy::ProcessId;
use seawall_policy::effects::Send;
use seawall_policy::entry::Happened;
use seawall_policy::publication::Delivery;

use super::Before;
use crate::simulation::vendor::CUSTOMER;
use crate::simulation::world::World;
use crate::support::node::Done;
use crate::support::store::is_about;

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    for (id, outcome) in &done.erasures {
        match outcome {
            Ok(()) => remember(world, before, *id),
            Err(_) => world.trace.count("erasures refused"),
        }
    }
    for id in before.entries.keys() {
        let is_erased = world.records[id].is_erased;
        assert!(world.store.processes[id].erased.is_some() == is_erased, "erasure: {id} should be erased: {is_erased}");
        if is_erased {
            nothing_is_left(world, *id);
        }
        let has_heard = before.news(world, *id).iter().any(|entry| matches!(entry.1, Happened::Heard(_)));
        if has_heard && before.processes.get(id).is_some_and(|was| was.erased.is_some()) {
            world.trace.count("answers after an erasure");
        }
    }
    for send in &done.sends {
        let id = match send {
            Send::Vendor(_, ticket) => ticket.process,
            Send::Publication { process, .. } => *process,
        };
        assert!(!world.records[&id].is_erased, "erasure: a request was sent for {id}, which is erased");
    }
}

fn remember(world: &mut World, before: &Before, asked: ProcessId) {
    let case = world.store.processes[&asked].case();
    for (id, step) in world.store.processes.iter().filter(|(_, step)| step.case() == case) {
        assert!(!step.is_open(), "erasure: {asked} was erased, and {id} of its case is {:?}", step.state);
        if std::mem::replace(&mut world.records.get_mut(id).unwrap().is_erased, true) {
            continue;
        }
        world.trace.count(if *id == case { "erasures" } else { "erasures of later steps" });
        if before.processes[id].publications.iter().any(|owed| matches!(owed.delivery, Delivery::Out(_))) {
            world.trace.count("erasures with a publication out");
        }
    }
}

fn nothing_is_left(world: &World, id: ProcessId) {
    let (store, process) = (&world.store, &world.store.processes[&id]);
    let quotes = |json: serde_json::Result<String>| json.unwrap().contains(CUSTOMER);
    let remains = [
        ("a vendor's words in its row", quotes(serde_json::to_string(process))),
        ("a vendor's words in its timeline", quotes(serde_json::to_string(&store.timelines[&id]))),
        ("a result", store.results.contains_key(&id)),
        ("a call's body", store.bodies.iter().any(|(call, ..)| call.process == id)),
        ("a kept callback", store.indexes.early.iter().any(|early| is_about(early, process))),
        ("files", process.upload.is_some()),
        ("a publication", !process.publications.is_empty()),
        ("an open spot check", process.awaits_spot_check()),
    ];
    for (what, is_left) in remains {
        assert!(!is_left, "erasure: {id} is erased, and has {what}");
    }
}
