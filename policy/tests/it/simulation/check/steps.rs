//! Each step starts exactly once, in the transaction of the success before it. A hindered one waits for a person.

use seawall_api::{Action, State};
use seawall_policy::ProcessId;
use seawall_policy::answer::Source;
use seawall_policy::effects::Send;
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::process::Process;
use seawall_policy::step::Follows;

use super::Before;
use crate::simulation::world::World;
use crate::support::next;
use crate::support::node::Done;

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    let has_just_succeeded = |world: &World, id: ProcessId| {
        before.processes.get(&id).is_some_and(Process::is_open) && world.store.processes[&id].state == State::Succeeded
    };
    for &id in before.entries.keys() {
        if has_just_succeeded(world, id) {
            is_followed_as_its_result_says(world, before, id);
        }
        if let Some(follows) =
            world.store.processes[&id].follows.as_ref().filter(|_| !before.processes.contains_key(&id))
        {
            assert!(
                has_just_succeeded(world, follows.previous),
                "steps: {id} started with no success of {}",
                follows.previous
            );
        }
        let is_waiting = !world.records[&id].is_hindered || !world.store.processes[&id].is_running();
        assert!(is_waiting, "steps: {id} is hindered, and runs without a person");
    }
    for send in &done.sends {
        let Send::Vendor(_, ticket) = send else { continue };
        let id = ticket.process;
        assert!(!world.records[&id].is_hindered, "steps: {id} is hindered, and was sent without a person");
        assert!(!world.store.processes[&id].lacks_input(), "steps: {id} was sent, and has no input");
    }
}

fn is_followed_as_its_result_says(world: &mut World, before: &Before, id: ProcessId) {
    let (process, result) = (&world.store.processes[&id], world.store.results.get(&id).map(String::as_str));
    let flows = &world.settings.flow(&process.flow).next;
    // Its result is gone. An erasure in the same batch is refused if there is a step.
    let wanted = next::choose(flows, result).filter(|_| !world.records[&id].is_erased);
    let follows_it = |step: &&Process| step.follows.as_ref().is_some_and(|follows| follows.previous == id);
    let steps = Vec::from_iter(world.store.processes.values().filter(follows_it));
    assert!(steps.len() == wanted.iter().len(), "steps: {id} calls for {wanted:?}, and started {}", steps.len());
    assert!(process.next == steps.first().map(|step| step.id), "steps: {id} names {:?} as its next", process.next);
    let Some(((flow, hindrance), step)) = wanted.zip(steps.first()) else {
        if !flows.is_empty() {
            world.trace.count("successes with no step");
        }
        return;
    };
    let (upload, is_hindered) = (world.records[&id].upload, hindrance.is_some());
    let is_its_heir = (step.flow.as_str(), &step.reference, step.upload, &step.order_key)
        == (flow, &process.reference, upload, &None)
        && step.follows.as_deref() == Some(&Follows { case: first_step(world, id), previous: id, hindrance });
    assert!(is_its_heir, "steps: {} does not carry on the case of {id}", step.id);

    let record = world.records.get_mut(&step.id).unwrap();
    (record.upload, record.is_hindered, record.met_more_than_outages) = (upload, is_hindered, is_hindered);
    if before.shared.queue_room(&world.settings, flow) == 0 {
        world.trace.count("steps into a full queue");
    }
    if is_hindered {
        world.trace.count("hindered steps");
    }
    world.trace.count(cause_of_success(before.news(world, id)));
}

fn first_step(world: &World, id: ProcessId) -> ProcessId {
    world.store.processes[&id].follows.as_ref().map_or(id, |follows| first_step(world, follows.previous))
}

fn cause_of_success(news: &[Entry]) -> &'static str {
    let earlier = news.iter().take_while(|entry| !matches!(entry.1, Happened::Entered { state: State::Succeeded, .. }));
    match earlier.last().map(|Entry(_, happened)| happened) {
        Some(Happened::Heard(heard)) if heard.source == Source::Reply => "steps after a reply",
        Some(Happened::Heard(heard)) if heard.source == Source::Callback => "steps after a callback",
        Some(Happened::Heard(_)) => "steps after a poll",
        Some(Happened::Unconfirmed { .. }) => "steps after a provisional success",
        Some(Happened::Intervened { action: Action::Confirm, .. }) => "steps after a confirmation",
        Some(Happened::Intervened { .. }) => "steps after a resolve",
        other => panic!("steps: a success followed {other:?}"),
    }
}
