//! Promise 2: a final state never changes.

use seawall_api::State;
use seawall_policy::ProcessId;
use seawall_policy::publication::Publication;

use crate::simulation::world::World;

pub fn of(world: &mut World, id: ProcessId) {
    let (state, result) = (world.store.processes[&id].state, world.store.results.get(&id).cloned());
    let record = world.records.get_mut(&id).unwrap();
    if let Some((first, _, first_result)) = &record.ended {
        assert!(
            *first == state && (*first_result == result || record.is_erased),
            "promise 2: {id} was {first:?} with {first_result:?}, and is now {state:?} with {result:?}"
        );
    } else if state.is_final() {
        let is_true = record.decided_with_force.is_some() || record.jobs.iter().any(|job| job.is_carried_out);
        assert!(state != State::Succeeded || is_true, "promise 2: {id} succeeded, and nobody carried it out");
        record.ended = Some((state, world.now, result));
    }
}

pub fn on_publication(world: &World, id: ProcessId, publication: &Publication) {
    let (record, told) = (&world.records[&id], (publication.state, publication.version));
    let earlier = record.sent.get(&publication.number);
    assert!(earlier.is_none_or(|earlier| *earlier == told), "promise 2: {id} told {earlier:?}, then {told:?} as one");
    let is_true = told.0 == State::Review || record.ended.as_ref().is_some_and(|(state, ..)| *state == told.0);
    assert!(
        told.0 != State::Succeeded || !record.awaits_person,
        "promise 9: {id} is flagged, and published as succeeded"
    );
    assert!(is_true, "promise 2: {id} was published as {told:?}, and ended as {:?}", record.ended);
}
