//! Promise 6: every count equals a recount of the stored processes.

use std::collections::BTreeMap;

use seawall_api::State;
use seawall_policy::Ms;
use seawall_policy::breaker::{Permit, Phase};
use seawall_policy::call::{Poll, Probe};
use seawall_policy::counts::{Counts, SCHEDULED};
use seawall_policy::entry::Reason;
use seawall_policy::gate::Gate;
use seawall_policy::lane;
use seawall_policy::process::Process;
use seawall_policy::publication::Delivery;
use seawall_policy::recount::Recount;
use seawall_policy::spot_check::SpotCheck;
use seawall_policy::tally::{STEP, span_start};

use crate::simulation::vendor::REJECTION;
use crate::simulation::world::World;

pub fn equal_a_recount(world: &World) {
    let (shared, processes) = (world.store.shared(), || world.store.processes.values());
    for name in world.settings.flows.keys() {
        let of_flow = || processes().filter(|process| process.flow == *name);
        let (flow, recount) = (shared.flow(name), counts(of_flow()));
        assert!(flow.counts == recount, "promise 6: {name} counts {:?}, and has {recount:?}", flow.counts);
        let out = of_flow().flat_map(|process| &process.publications).filter_map(|owed| match owed.delivery {
            Delivery::Out(lease) => Some(lease.permit),
            Delivery::Due | Delivery::At(_) | Delivery::GivenUp => None,
        });
        gate(name, &flow.receiver, out.collect(), Vec::new());
    }
    for name in world.settings.vendors.keys() {
        let calls = || processes().flat_map(|process| &process.calls).filter(|call| call.vendor == *name);
        let attempt =
            |process: &Process| process.in_flight.filter(|attempt| process.calls[attempt.call].vendor == *name);
        let flying = processes().filter_map(attempt).map(|attempt| attempt.lease.permit).collect();
        let unanswered =
            calls().filter(|call| call.probe() != Some(Probe::Released)).filter_map(|call| Some(call.permit?.id));
        let vendor = shared.vendor(name);
        gate(name, &vendor.gate, flying, unanswered.collect());
        let polls = calls().filter(|call| matches!(call.poll, Poll::Out { .. })).count();
        assert!(vendor.polls_out as usize == polls, "promise 6: {name} counts {} polls of {polls}", vendor.polls_out);
    }
    let (mut lengths, mut recount) = (BTreeMap::new(), Recount::begin(shared));
    for process in processes() {
        assert_eq!(process.flaw(), None, "promise 6: {} would be set aside", process.id);
        recount.add(process);
        for lane in lane::lanes(process) {
            let is_listed = world.store.lanes.contains(&(lane.clone(), lane.rank_of(process)));
            assert!(is_listed, "promise 6: {} is missing from {lane:?}", process.id);
            *lengths.entry(lane).or_insert(0) += 1;
        }
    }
    world.store.indexes.early.iter().for_each(|early| recount.add_early_callbacks(&early.vendor, 1));
    assert_eq!(recount.corrections(), BTreeMap::new(), "promise 6: `seawall recount` would change right counts");
    let agree = shared.global.lanes == lengths && lengths.values().sum::<u64>() == world.store.lanes.len() as u64;
    assert!(agree, "promise 6: lanes are counted as {:?}, and hold {lengths:?}", shared.global.lanes);
}

fn counts<'p>(processes: impl Iterator<Item = &'p Process>) -> Counts {
    let mut counts = Counts::default();
    for process in processes {
        let vendor = if process.is_scheduled { SCHEDULED } else { process.vendor().unwrap_or_default() }.to_owned();
        *counts.processes.entry(process.state).or_default().entry(vendor).or_default() += 1;
        if let Some((cause, _)) = process.stuck {
            *counts.stuck.entry(cause).or_default() += 1;
        }
        counts.blocked += u64::from(process.is_blocked() && process.state == State::Queued);
        counts.undelivered += u64::from(!process.publications.is_empty());
        counts.spot_checks += u64::from(process.spot_check == Some(SpotCheck::Open));
    }
    counts
}

fn gate(name: &str, gate: &Gate, flying: Vec<Permit>, unanswered: Vec<Permit>) {
    let (counted, found) = (gate.in_flight as usize, flying.len());
    assert!(counted == found, "promise 6: {name} counts {counted} requests in flight, and has {found}");
    if let Phase::HalfOpen { out, .. } = gate.breaker.phase {
        let current = gate.breaker.clone().permit();
        let held = flying.iter().chain(unanswered.iter().filter(|_| gate.breaker.by_silence));
        let probes = held.filter(|permit| **permit == current).count();
        assert!(out as usize == probes, "promise 6: {name} counts {out} probes out, and has {probes}");
    }
}

/// Arrived, met, missed and left out, for each flow and span in which work began.
pub fn sla_equals_a_recount(world: &World) {
    let mut recount: BTreeMap<(&str, Ms), [u64; 4]> = BTreeMap::new();
    for (id, record) in &world.records {
        let Some(began) = record.began else { continue };
        let due_at = began.at + world.settings.flow(&record.flow).sla.within;
        let [arrived, met, missed, left_out] = recount.entry((&record.flow, span_start(began.wall, STEP))).or_default();
        *arrived += 1;
        let was_answered = || {
            let reason = &world.store.processes[id].reason;
            record.decided_with_force.is_some()
                || *reason == Some(Reason::Given(REJECTION.into()))
                || (record.is_erased && matches!(reason, Some(Reason::Rejected { .. })))
        };
        match record.ended {
            None => *missed += u64::from(world.now >= due_at),
            Some((_, at, _)) if at >= due_at => *missed += 1,
            Some((State::Cancelled, ..)) => *left_out += 1,
            Some((State::Failed, ..)) if !was_answered() => *missed += 1,
            Some(_) => *met += 1,
        }
    }
    for (flow, series) in &world.store.rollups.flows {
        for (at, tally) in series {
            let tallied = [tally.arrived, tally.met, tally.missed.values().sum(), tally.left_out];
            let found = recount.remove(&(flow.as_str(), *at)).unwrap_or_default();
            assert!(tallied == found, "promise 6: the SLA of {flow} at {at} is tallied {tallied:?}, and is {found:?}");
        }
    }
    assert!(recount.is_empty(), "promise 6: the SLA tallies lack {recount:?}");
}
