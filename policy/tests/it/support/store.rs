//! The database's tables. Whatever is written goes through JSON, so a field that is not stored is lost here too.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included};

use seawall_api::State;
use seawall_policy::answer::Answer;
use seawall_policy::batch::{Early, End, Loaded, Opening};
use seawall_policy::call::CallName;
use seawall_policy::effects::BodyKind;
use seawall_policy::entry::Entry;
use seawall_policy::health::{self, BURN_WINDOWS, Facts, Health};
use seawall_policy::lane::Lane;
use seawall_policy::process::{Process, Rank};
use seawall_policy::settings::Settings;
use seawall_policy::shared::{Shared, Tracked};
use seawall_policy::tally::{Tallies, Tally};
use seawall_policy::{Ms, ProcessId};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type Body = (CallName, BodyKind, String);

#[derive(Default)]
pub struct Store {
    pub processes: BTreeMap<ProcessId, Process>,
    pub timelines: BTreeMap<ProcessId, Vec<Entry>>,
    pub results: BTreeMap<ProcessId, String>,
    /// Oldest first.
    pub bodies: Vec<Body>,
    pub lanes: BTreeSet<(Lane, Rank)>,
    pub rollups: Tallies,
    pub indexes: Indexes,
    /// Their damage shows only when a callback is judged.
    pub bad_inputs: BTreeSet<ProcessId>,
    shared: Shared,
}

/// The tables that a batch copies and changes.
#[derive(Clone, Default)]
pub struct Indexes {
    pub holders: BTreeSet<(String, Rank)>,
    pub refs: BTreeSet<(String, String, ProcessId)>,
    pub early: Vec<Early<Answer>>,
}

/// What a batch wrote. Dropping it is a rollback.
pub struct Transaction {
    pub changed: Vec<Loaded>,
    pub results: Vec<(ProcessId, String)>,
    pub bodies: Vec<Body>,
    pub confirmed: Vec<CallName>,
    pub erased: Vec<ProcessId>,
    pub shared: Shared,
    pub indexes: Indexes,
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

pub fn flagged_result(bodies: &[Body], call: CallName) -> Option<&str> {
    bodies.iter().rfind(|(name, kind, _)| (*name, *kind) == (call, BodyKind::Flagged)).map(|(.., body)| body.as_str())
}

pub fn is_about(early: &Early<Answer>, process: &Process) -> bool {
    process.calls.iter().any(|call| call.vendor == early.vendor && call.refs.contains(&early.vendor_ref))
}

impl Store {
    pub fn shared(&self) -> &Shared {
        &self.shared
    }

    pub fn follow_settings(&mut self, old: &Settings, new: &Settings) {
        self.shared.follow_settings(old, new);
        self.shared.mark_stored();
    }

    pub fn commit(&mut self, transaction: Transaction) {
        let Transaction { changed, results, bodies, confirmed, erased, mut shared, indexes } = transaction;
        for Loaded { process, stored, index_entry, entries, .. } in changed {
            let id = process.id;
            for lane in stored.into_iter().flat_map(|stored| stored.lanes) {
                self.lanes.remove(&(lane.clone(), lane.rank_of(&process)));
            }
            self.lanes.extend(index_entry.lanes.into_iter().map(|lane| (lane.clone(), lane.rank_of(&process))));
            self.timelines.entry(id).or_default().extend(through_json(&entries));
            self.processes.insert(id, Process { id, ..through_json(&process) });
        }
        self.results.extend(results);
        self.bodies.extend(bodies);
        for call in confirmed {
            self.results.extend(flagged_result(&self.bodies, call).map(|result| (call.process, result.to_owned())));
        }
        shared.global = through_json(&shared.global);
        store_changed(&mut shared.vendors, &self.shared.vendors);
        store_changed(&mut shared.flows, &self.shared.flows);
        self.roll_up(std::mem::take(&mut shared.global.tallies));
        (self.shared, self.indexes) = (shared, indexes);
        erased.into_iter().for_each(|id| self.erase(id));
        self.shared.mark_stored();
    }

    fn erase(&mut self, id: ProcessId) {
        let process = &self.processes[&id];
        self.timelines.get_mut(&id).unwrap().iter_mut().for_each(|entry| process.erase_from(entry));
        self.results.remove(&id);
        self.bodies.retain(|(call, ..)| call.process != id);
        for early in self.indexes.early.extract_if(.., |early| is_about(early, process)) {
            self.shared.vendor_mut(&early.vendor).forget_early_callback();
        }
    }

    fn roll_up(&mut self, tallies: Tallies) {
        for (name, series) in &tallies.flows {
            series.iter().for_each(|(at, tally)| self.rollups.flow(name, *at).merge(tally));
        }
        for (name, series) in &tallies.vendors {
            series.iter().for_each(|(at, tally)| self.rollups.vendor(name, *at).merge(tally));
        }
    }

    /// The judgement at `now`, from what the server would read.
    pub fn health(&self, settings: &Settings, now: Ms) -> Health {
        let mut facts = Facts { now, ..Facts::default() };
        for process in self.processes.values().filter(|process| process.state == State::Queued && !process.is_scheduled)
        {
            let oldest = facts.oldest_queued.entry(process.flow.clone()).or_insert(Ms::MAX);
            *oldest = process.begins_at().min(*oldest);
        }
        for (flow, series) in
            self.rollups.flows.iter().filter(|(flow, _)| self.shared().flow(flow).evidence.missed_at.is_some())
        {
            let sum = |window: Ms| Tally::sum(series.range(now - window..=now).map(|(_, tally)| tally));
            facts.verdicts.insert(flow.clone(), BURN_WINDOWS.map(sum));
        }
        health::judge(settings, self.shared(), &facts)
    }

    /// Earliest first. `until` is in steady time.
    pub fn due(&self, until: Ms) -> impl DoubleEndedIterator<Item = ProcessId> {
        let timers = self.processes.values().filter_map(|process| Some((process.steady(process.wake_at?), process.id)));
        BTreeSet::from_iter(timers.filter(|(at, _)| *at <= until)).into_iter().map(|(_, id)| id)
    }

    /// Earliest first.
    pub fn wall_timers(&self, until: Ms) -> impl Iterator<Item = &Process> {
        let times = self.processes.values().filter_map(|process| Some((process.wall_timer()?, process.id)));
        BTreeSet::from_iter(times.filter(|(at, _)| *at <= until)).into_iter().map(|(_, id)| &self.processes[&id])
    }

    pub fn front_of_lane(&self, Opening { lane, from, .. }: &Opening, limit: u64) -> Vec<ProcessId> {
        let after = if let End::After(after) = from { *after } else { Rank::default() };
        let range = (Excluded((lane.clone(), after)), Included((lane.clone(), Rank::by_id(ProcessId::MAX))));
        let members = self.lanes.range(range).map(|(_, rank)| rank.process);
        match from {
            End::After(_) => members.take(limit as usize).collect(),
            End::Newest => members.rev().take(limit as usize).collect(),
        }
    }
}

/// A change that is not reported would never reach the database.
fn store_changed<T>(states: &mut Tracked<T>, before: &Tracked<T>)
where
    T: Clone + Default + PartialEq + Serialize + DeserializeOwned,
{
    let changed = BTreeMap::from_iter(states.changed().map(|(name, state)| (name.clone(), through_json(state))));
    assert!(states.iter().all(|(name, state)| changed.contains_key(name) || before.get(name) == Some(state)));
    changed.into_iter().for_each(|(name, state)| states.insert_stored(name, state));
}
