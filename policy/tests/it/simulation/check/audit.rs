//! Promise 5, as far as the policy goes: a person's action and its record come together, and the choice stands.

use std::collections::BTreeMap;

use seawall_api::{Split, State};
use seawall_policy::entry::{Entry, Happened};
use seawall_policy::overrides::Change;
use seawall_policy::settings::PoolSettings;
use seawall_policy::{Ms, ProcessId};

use crate::simulation::world::World;
use crate::support::node::Done;

type Priority = (Vec<String>, Split, Option<Ms>);

/// What people have ordered, each with the time at which it ends.
#[derive(Default)]
pub struct Overrides {
    pub pauses: BTreeMap<String, Option<Ms>>,
    /// Each flow's, in the order in which they were set. The last is in force.
    pub priorities: BTreeMap<String, Vec<Priority>>,
    pub pools: BTreeMap<String, PoolSettings>,
}

impl World {
    /// A vendor that the config has gained since comes last.
    pub fn ordered_priority(&self, flow: &str) -> Vec<&String> {
        let latest = self.overrides.priorities.get(flow).and_then(|all| all.last());
        let ordered = latest.map_or(&[][..], |(vendors, ..)| vendors);
        let others = self.settings.flow(flow).vendors.iter().filter(|vendor| !ordered.contains(vendor));
        ordered.iter().chain(others).collect()
    }

    pub fn ordered_split(&self, flow: &str) -> &Split {
        let latest = self.overrides.priorities.get(flow).and_then(|all| all.last());
        latest.map_or(&self.settings.flow(flow).split, |(_, split, _)| split)
    }

    pub fn ordered_pool(&self, vendor: &str) -> PoolSettings {
        self.overrides.pools.get(vendor).copied().unwrap_or(self.settings.vendor(vendor).gate.pool)
    }
}

pub fn of(world: &World, id: ProcessId) {
    let (record, timeline) = (&world.records[&id], &world.store.timelines[&id]);
    let recorded = timeline.iter().filter_map(|Entry(_, happened)| match happened {
        Happened::Intervened { reason, .. } => Some(reason),
        _ => None,
    });
    assert!(recorded.eq(&record.granted), "promise 5: the timeline of {id} differs from the actions granted");
    let state = world.store.processes[&id].state;
    let is_decided = record.decided_with_force.is_some();
    assert!(state != State::Cancelled || is_decided, "promise 5: {id} is cancelled, and nobody is on record for it");
    assert!(state.is_final() || !is_decided, "promise 5: a decision on {id} is on record, and it is {state:?}");
}

pub fn overrides(world: &mut World, done: &Done) {
    let (now, Overrides { pauses, priorities, pools }) = (world.wall(), &mut world.overrides);
    let has_ended = |until: &Option<Ms>| until.is_some_and(|until| until <= now);
    let ended = pauses.extract_if(.., |_, until| has_ended(until)).count()
        + priorities.values().filter(|all| all.last().is_some_and(|(.., until)| has_ended(until))).count();
    priorities.values_mut().for_each(|all| all.retain(|(.., until)| !has_ended(until)));
    assert!(ended == done.expired.len(), "promise 5: {ended} overrides ended, and {:?} was recorded", done.expired);
    for (command, _) in done.commands.iter().filter(|(_, outcome)| outcome.is_ok()) {
        match command.change.clone() {
            Change::Pause { vendor } => drop(pauses.insert(vendor, command.until)),
            Change::Resume { vendor } => drop(pauses.remove(&vendor)),
            Change::Priority { flow, vendors: Some(vendors), split } => {
                let all = priorities.entry(flow).or_default();
                all.retain(|(.., until)| until.unwrap_or(Ms::MAX) > command.until.unwrap_or(Ms::MAX));
                all.push((vendors, split, command.until));
            }
            Change::EndPriority { flow } => drop(priorities.entry(flow).or_default().pop()),
            Change::Priority { flow, vendors: None, .. } => drop(priorities.remove(&flow)),
            Change::Pool { vendor, pool: Some(pool) } => drop(pools.insert(vendor, pool)),
            Change::Pool { vendor, pool: None } => drop(pools.remove(&vendor)),
        }
    }
    let (shared, settings) = (world.store.shared(), &world.settings);
    for vendor in settings.vendors.keys() {
        let stands = shared.vendor(vendor).pause.is_some() == world.overrides.pauses.contains_key(vendor)
            && shared.limits(settings, vendor).pool == world.ordered_pool(vendor);
        assert!(stands, "promise 5: the pause or pool of {vendor} is not as people ordered");
    }
    for flow in settings.flows.keys() {
        let stands = shared.priority(settings, flow) == world.ordered_priority(flow)
            && shared.split(settings, flow) == world.ordered_split(flow);
        assert!(stands, "promise 5: the priority or split of {flow} is not as people ordered");
    }
}
