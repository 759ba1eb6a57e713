//! Spot checks change nothing that the application sees, and their tallies equal people's answers.

use seawall_api::{Action, State};
use seawall_policy::ProcessId;
use seawall_policy::entry::Happened;
use seawall_policy::spot_check::SpotCheck;
use seawall_policy::tally::Tally;

use super::Before;
use crate::simulation::world::World;
use crate::support::node::Done;

pub fn after_batch(world: &mut World, before: &Before, done: &Done) {
    for (id, agrees) in &done.spot_checks {
        match world.records.get_mut(id).unwrap().is_agreed.replace(*agrees) {
            None => world.trace.count("spot checks answered"),
            Some(earlier) if earlier != *agrees => world.trace.count("spot checks corrected"),
            Some(_) => {}
        }
    }
    for id in before.entries.keys() {
        is_drawn_from_vendors_results(world, *id);
        leaves_a_final_process_alone(world, before, *id);
    }
    if !done.spot_checks.is_empty() {
        world.settings.vendors.keys().for_each(|vendor| tallies_equal_the_answers(world, vendor));
    }
}

fn is_drawn_from_vendors_results(world: &World, id: ProcessId) {
    let (process, record) = (&world.store.processes[&id], &world.records[&id]);
    let is_vendors = matches!(process.state, State::Succeeded | State::Failed)
        && record.decided_with_force.is_none()
        && process.ended_by.is_none();
    let (percent, check) = (world.settings.flow(&record.flow).spot_check, &process.spot_check);
    let is_right = match check {
        None => record.is_agreed.is_none() && (!is_vendors || percent < 100.0 || record.is_erased),
        Some(SpotCheck::Open) => is_vendors && percent > 0.0 && record.is_agreed.is_none(),
        Some(SpotCheck::Answered { agrees, .. }) => record.is_agreed == Some(*agrees),
    };
    assert!(is_right, "spot checks: {id} is {:?} with {check:?}, at {percent}%", process.state);
}

/// Only a republish and an erasure raise its version, and only a republish tells the application.
fn leaves_a_final_process_alone(world: &World, before: &Before, id: ProcessId) {
    let Some(was) = before.processes.get(&id).filter(|was| !was.is_open()) else { return };
    let count = |wanted: fn(&Happened) -> bool| before.news(world, id).iter().filter(|it| wanted(&it.1)).count() as u32;
    let republished = count(|it| matches!(it, Happened::Intervened { action: Action::Republish, .. }));
    let erased = count(|it| matches!(it, Happened::Erased { .. }));
    let is = &world.store.processes[&id];
    let is_same = (is.state, is.version, is.published, &is.label)
        == (was.state, was.version + republished + erased, was.published + republished, &was.label);
    assert!(is_same, "spot checks: {id} is final, and has a new version or publication");
}

fn tallies_equal_the_answers(world: &World, vendor: &str) {
    let records = world.records.iter().filter(|(id, _)| world.store.processes[*id].vendor() == Some(vendor));
    let answers = Vec::from_iter(records.filter_map(|(_, record)| record.is_agreed));
    let given = (answers.len() as u64, answers.iter().filter(|agrees| !**agrees).count() as i64);
    let tally = Tally::sum(world.store.rollups.vendors.get(vendor).into_iter().flat_map(|series| series.values()));
    let tallied = (tally.checked, tally.checked_wrong);
    assert!(tallied == given, "spot checks: those of {vendor} are tallied {tallied:?}, and are {given:?}");
}
