//! The promises, checked against what vendors, the receiver and people saw. A message names its promise first.

mod audit;
mod clock;
mod counts;
mod erasure;
mod files;
pub mod finality;
mod flagged;
pub mod health;
mod limits;
pub mod order;
mod outages;
mod polls;
mod preparation;
pub mod progress;
pub mod repeats;
mod shares;
mod spot_checks;
mod steps;
mod times;
mod urgency;

use std::collections::{BTreeMap, BTreeSet};

pub use audit::Overrides;
pub use health::Experience;
pub use polls::Turns;
use seawall_api::{Split, State, Urgency};
use seawall_policy::entry::Entry;
use seawall_policy::lifecycle::ActionRequest;
use seawall_policy::process::Process;
use seawall_policy::shared::Shared;
use seawall_policy::upload::Upload;
use seawall_policy::{Ms, ProcessId};

use super::vendor::Job;
use super::world::World;
use crate::support::node::Done;

/// The deadline of work that has not begun. It leaves room to add a wait.
const NEVER: Ms = Ms::MAX / 2;

/// What the world knows of one process.
#[derive(Default)]
pub struct Record {
    pub flow: String,
    pub order_key: Option<String>,
    pub upload: Option<Upload>,
    pub not_before: Option<Ms>,
    pub expires_at: Option<Ms>,
    pub is_scheduled: bool,
    /// None while it is scheduled, and if it was cancelled then.
    pub began: Option<Beginning>,
    /// Work with one order key runs in the order of this time, and then of its ids.
    pub in_line_from: Ms,
    /// A batch has found it open at or after its expiry.
    pub has_expired: bool,
    pub share: Option<String>,
    pub deadline_at: Ms,
    /// It had ended when `stuck_after` changed, so its flag follows only at its next step. This is how it stood.
    pub ended_before_reload: Option<Process>,
    /// A vendor said that it cannot do the work, or cannot tell.
    pub met_more_than_outages: bool,
    pub last_polled_at: Ms,
    /// By call: until when a poll's `Retry-After` runs.
    pub no_poll_before: BTreeMap<usize, Ms>,
    /// The final state as it was first stored: when, and with what result.
    pub ended: Option<(State, Ms, Option<String>)>,
    pub has_arrived: bool,
    /// The calls of which a submit has left the node, or may have.
    pub submitted: BTreeSet<usize>,
    /// By call: what is stored as `prepared`, and as `answer`.
    pub prepared: BTreeMap<usize, String>,
    pub told_ready: BTreeMap<usize, String>,
    /// A vendor has said of the current call that the result is ready, and no person has stepped in since.
    pub must_only_fetch: bool,
    /// When its latest attempt is answered, or else loses its lease.
    pub in_flight_until: Ms,
    /// The true time at which that lease ends.
    pub lease_until: Ms,
    pub jobs: Vec<Job>,
    /// The reasons of the interventions that were granted.
    pub granted: Vec<String>,
    pub forced_retries: usize,
    /// Whether the person who cancelled or resolved it, if one did, used force.
    pub decided_with_force: Option<bool>,
    /// A flagged result has come, and no person has acted on it yet.
    pub awaits_person: bool,
    /// The person who resolved it had a vendor's flagged result before them.
    pub was_overruled: bool,
    /// The one vendor that the latest retry named.
    pub chosen_vendor: Option<String>,
    /// By publication number.
    pub sent: BTreeMap<u32, (State, u32)>,
    pub received: BTreeSet<u32>,
    pub republished: usize,
    /// It is a step that could not start by itself, and no person has retried it.
    pub is_hindered: bool,
    /// The latest answer to its spot check.
    pub is_agreed: Option<bool>,
    pub is_erased: bool,
}

#[derive(Clone, Copy)]
pub struct Beginning {
    pub at: Ms,
    /// The same moment, by the wall clock.
    pub wall: Ms,
}

/// What the world knows of urgency, times and shares, beyond single processes.
#[derive(Default)]
pub struct Traffic {
    /// The latest time, by the wall clock, at which any work was accepted or began.
    latest_beginning: Ms,
    /// The share of each order key under each split.
    draws: BTreeMap<(Split, String), Option<String>>,
    /// By vendor and urgency: the more urgent attempts since its last, and whether it waited through each.
    passes: BTreeMap<(String, Urgency), Vec<(Urgency, bool)>>,
}

/// What the store held before a batch.
pub struct Before {
    shared: Shared,
    /// Of the processes that it changed.
    entries: BTreeMap<ProcessId, usize>,
    /// Without those that it accepted.
    processes: BTreeMap<ProcessId, Process>,
}

impl Before {
    pub fn of(world: &World, changed: &[ProcessId]) -> Self {
        let entries = changed.iter().map(|id| (*id, world.store.timelines.get(id).map_or(0, Vec::len)));
        let processes = changed.iter().filter_map(|id| Some((*id, world.store.processes.get(id)?.clone()))).collect();
        Self { shared: world.store.shared().clone(), entries: entries.collect(), processes }
    }

    fn news<'w>(&self, world: &'w World, id: ProcessId) -> &'w [Entry] {
        &world.store.timelines[&id][self.entries[&id]..]
    }
}

pub fn after_batch(world: &mut World, before: &Before, done: &Done, changed: &[ProcessId]) {
    remember(world, done);
    times::after_batch(world, before, done);
    erasure::after_batch(world, before, done);
    steps::after_batch(world, before, done);
    spot_checks::after_batch(world, before, done);
    files::stay_within_their_bound(world, done);
    clock::steps_change_no_lease(world, before, done);
    polls::after_batch(world, before, done);
    preparation::after_batch(world, before, done);
    outages::only_silence_opens_a_breaker(world, before);
    audit::overrides(world, done);
    shares::after_batch(world, before, done);
    urgency::after_batch(world, before, done);
    for id in changed {
        flagged::of(world, before, *id);
        finality::of(world, *id);
        repeats::of(world, *id);
        audit::of(world, *id);
    }
    limits::of_sends(world, done);
    health::remember(world, before, done, changed);
    health::only_a_queue_has_an_age(world);
    counts::equal_a_recount(world);
    if done.wake_at.is_none_or(|at| at > world.now) {
        progress::nothing_is_overdue(world);
        times::none_is_missed(world);
        counts::sla_equals_a_recount(world);
    }
}

fn remember(world: &mut World, done: &Done) {
    let now = world.now;
    for (id, submission) in &done.accepted {
        let (flow, order_key) = (submission.flow.clone(), submission.order_key.clone());
        assert!(world.records.keys().all(|earlier| earlier < id), "promise 1: id {id} is not above all earlier ids");
        world.records.insert(
            *id,
            Record {
                flow,
                order_key,
                upload: submission.upload,
                not_before: submission.not_before,
                expires_at: submission.expires_at,
                deadline_at: NEVER,
                ..Record::default()
            },
        );
        world.trace.count("processes");
    }
    for (id, intervention, outcome) in &done.interventions {
        let Ok(took_force) = outcome else {
            world.trace.count("interventions refused");
            continue;
        };
        let is_forced = *took_force && intervention.force;
        world.trace.count(if is_forced { "interventions forced" } else { "interventions not forced" });
        let record = world.records.get_mut(id).unwrap();
        record.granted.push(intervention.reason.clone());
        match &intervention.request {
            ActionRequest::Retry { vendor } => {
                record.forced_retries += usize::from(is_forced);
                record.deadline_at = now + world.settings.flow(&record.flow).deadline;
                record.chosen_vendor = vendor.clone();
                record.no_poll_before.clear();
                if std::mem::take(&mut record.is_hindered) {
                    world.trace.count("hindered steps sent on");
                }
            }
            ActionRequest::Cancel | ActionRequest::Confirm | ActionRequest::Resolve { .. } => {
                record.decided_with_force = Some(is_forced)
            }
            ActionRequest::Republish => record.republished += 1,
        }
    }
}

pub fn at_rest(world: &mut World) {
    health::no_outage_is_left_open(world);
    for id in world.records.keys().copied().collect::<Vec<_>>() {
        progress::has_come_to_rest(world, id);
        outages::leave_no_work_for_a_person(world, id);
        polls::settle_what_they_can(world, id);
        world.trace.count(format!("ended {}", world.store.processes[&id].state.as_str()));
    }
}
