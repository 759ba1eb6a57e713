//! The database's tables. Whatever is written goes through JSON, so a field that is not stored is lost here too.

use std::collections::{BTreeMap, BTreeSet};

use seawall_api::State;
use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::batch::Loaded;
use seawall_policy::call::Call;
use seawall_policy::dispatch::{End, Opening};
use seawall_policy::entry::Entry;
use seawall_policy::health::{self, BURN_WINDOWS, Facts, Health};
use seawall_policy::process::{Process, ProcessId};
use seawall_policy::routing::Lane;
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;
use seawall_policy::tally::{Tallies, Tally};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Default)]
pub struct Store {
    pub processes: BTreeMap<ProcessId, Process>,
    pub timelines: BTreeMap<ProcessId, Vec<Entry>>,
    pub results: BTreeMap<ProcessId, String>,
    pub lanes: BTreeSet<(Lane, ProcessId)>,
    pub rollups: Tallies,
    pub tables: Tables,
}

/// The part that a batch copies and changes as it goes.
#[derive(Clone, Default)]
pub struct Tables {
    pub shared: Shared,
    pub holders: BTreeSet<(String, ProcessId)>,
    pub early: Vec<Early>,
}

/// A callback that may have beaten the reply which gives its ref.
#[derive(Clone)]
pub struct Early {
    pub vendor: String,
    pub vendor_ref: String,
    pub at: Ms,
    pub answer: Answer,
}

/// What a batch wrote. Dropping it is a rollback.
pub struct Transaction {
    pub changed: Vec<Loaded>,
    pub results: Vec<(ProcessId, String)>,
    pub tables: Tables,
}

fn through_json<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

impl Store {
    pub fn shared(&self) -> &Shared {
        &self.tables.shared
    }

    pub fn commit(&mut self, Transaction { changed, results, mut tables }: Transaction) {
        for Loaded { process, stored, footprint, entries, .. } in changed {
            let id = process.id;
            for lane in stored.into_iter().flat_map(|stored| stored.lanes) {
                self.lanes.remove(&(lane, id));
            }
            self.lanes.extend(footprint.lanes.into_iter().map(|lane| (lane, id)));
            self.timelines.entry(id).or_default().extend(through_json(&entries));
            self.processes.insert(id, Process { id, ..through_json(&process) });
        }
        self.results.extend(results);
        let (shared, before) = (&mut tables.shared, &self.tables.shared);
        shared.ledger = through_json(&shared.ledger);
        for (_, vendor) in shared.vendors.iter_mut().filter(|(name, vendor)| before.vendor(name) != *vendor) {
            *vendor = through_json(vendor);
        }
        for (_, flow) in shared.flows.iter_mut().filter(|(name, flow)| before.flow(name) != *flow) {
            *flow = through_json(flow);
        }
        self.roll_up(std::mem::take(&mut shared.ledger.tallies));
        self.tables = tables;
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
        for process in self.processes.values().filter(|process| process.state == State::Queued) {
            facts.oldest_queued.entry(process.flow.clone()).or_insert(process.created_at);
        }
        for (flow, series) in
            self.rollups.flows.iter().filter(|(flow, _)| self.shared().flow(flow).evidence.missed_at.is_some())
        {
            let sum = |window: Ms| Tally::sum(series.range(now - window..=now).map(|(_, tally)| tally));
            facts.verdicts.insert(flow.clone(), BURN_WINDOWS.map(sum));
        }
        health::judge(settings, self.shared(), &facts)
    }

    pub fn due(&self, now: Ms, limit: usize) -> Vec<ProcessId> {
        let mut timers: Vec<_> = self.timers().filter(|(at, _)| *at <= now).collect();
        timers.sort_unstable();
        let live = timers.iter().rev().take(if timers.len() >= limit { limit.div_ceil(4) } else { 0 });
        timers.iter().take(limit).chain(live).map(|(_, id)| *id).collect()
    }

    /// In steady time.
    pub fn timers(&self) -> impl Iterator<Item = (Ms, ProcessId)> {
        self.processes.values().filter_map(|process| Some((process.steady(process.wake_at?), process.id)))
    }

    pub fn front_of_lane(&self, Opening { lane, from, .. }: &Opening, limit: u64) -> Vec<ProcessId> {
        let after = if let End::After(after) = from { *after } else { 0 };
        let members = self.lanes.range((lane.clone(), after + 1)..=(lane.clone(), ProcessId::MAX)).map(|(_, id)| *id);
        match from {
            End::After(_) => members.take(limit as usize).collect(),
            End::Newest => members.rev().take(limit as usize).collect(),
        }
    }

    pub fn with_ref(&self, vendor: &str, vendor_ref: &str) -> Vec<ProcessId> {
        let has_it = |call: &Call| call.vendor == vendor && call.refs.iter().any(|known| known == vendor_ref);
        self.processes.values().filter(|process| process.calls.iter().any(has_it)).map(|process| process.id).collect()
    }
}
