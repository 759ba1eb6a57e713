//! Promise 9: a flagged result counts only once a person has confirmed it.

use seawall_api::{Action, Cause, State};
use seawall_policy::ProcessId;
use seawall_policy::entry::{Entry, Happened, Reason};

use super::Before;
use crate::simulation::vendor::SUSPECT;
use crate::simulation::world::World;

pub const FLAGGED: Option<Reason> = Some(Reason::Cause { cause: Cause::Flagged });

pub fn of(world: &mut World, before: &Before, id: ProcessId) {
    let news = before.news(world, id).to_vec();
    let (timeline, record) = (&world.store.timelines[&id], world.records.get_mut(&id).unwrap());
    for Entry(_, happened) in news {
        match happened {
            Happened::Intervened { action: Action::Republish, .. } => {}
            Happened::Intervened { action, .. } if std::mem::take(&mut record.awaits_person) => match action {
                Action::Confirm => world.trace.count("flagged results confirmed"),
                Action::Retry => world.trace.count("flagged results sent again"),
                _ => record.was_overruled = action == Action::Resolve,
            },
            Happened::Entered { .. } | Happened::Attempt { .. } | Happened::Preparing { .. }
                if record.awaits_person =>
            {
                panic!("promise 9: {id} was flagged, and went on without a person")
            }
            Happened::Entered { reason, .. } if reason == FLAGGED => {
                record.awaits_person = true;
                let reviews = timeline.iter().filter(|entry| matches!(entry.1, Happened::Entered { .. })).count();
                let is_second = reviews > 1 && record.granted.is_empty();
                world.trace.count(if is_second { "results flagged in review" } else { "results flagged" });
            }
            _ => {}
        }
    }
    let (process, result) = (&world.store.processes[&id], world.store.results.get(&id));
    assert!(!record.awaits_person || process.state == State::Review, "promise 9: {id} is flagged, and not in review");
    let is_confirmed =
        timeline.iter().any(|entry| matches!(entry.1, Happened::Intervened { action: Action::Confirm, .. }));
    for told in [process.label.as_ref()].into_iter().chain((!record.is_erased).then_some(result)) {
        let is_suspect = told.is_some_and(|told| told.starts_with(SUSPECT));
        assert!(is_suspect == is_confirmed, "promise 9: {id} has {told:?}, and confirmed is {is_confirmed}");
    }
}
