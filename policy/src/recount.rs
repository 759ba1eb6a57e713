//! Counts the stored processes afresh, and corrects `Shared` by the difference.
//!
//! A batch changes a count and the rows behind it together, so the error in a count stays the same from one batch to
//! the next. It can therefore be measured on a snapshot, however long that takes, and taken off later.

use std::collections::BTreeMap;

use seawall_api::{Cause, State};

use crate::breaker::{Permit, Phase};
use crate::call::{Poll, Probe};
use crate::counts::Counts;
use crate::gate::Gate;
use crate::index::IndexEntry;
use crate::lane::Lane;
use crate::named;
use crate::process::Process;
use crate::publication::Delivery;
use crate::shared::Shared;

/// One of the numbers in `Shared` that follow from the rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Processes {
        flow: String,
        state: State,
        vendor: String,
    },
    Stuck {
        flow: String,
        cause: Cause,
    },
    Blocked {
        flow: String,
    },
    Undelivered {
        flow: String,
    },
    SpotChecks {
        flow: String,
    },
    Lane(Lane),
    InFlight(Peer),
    /// Of one test of the breaker.
    Probes(Peer, Permit),
    Polls {
        vendor: String,
    },
    EarlyCallbacks {
        vendor: String,
    },
}

/// Who is behind a gate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    Vendor(String),
    ReceiverOf(String),
}

/// What to add to each count that is wrong.
pub type Corrections = BTreeMap<Count, i64>;

pub struct Recount {
    stored: BTreeMap<Count, u64>,
    found: Shared,
}

impl Recount {
    /// `stored` must be of the same moment as the rows that follow.
    pub fn begin(stored: &Shared) -> Self {
        let (mut found, stored) = (stored.clone(), counts(stored));
        stored.keys().for_each(|count| count.change(&mut found, |_| 0));
        Self { stored, found }
    }

    pub fn add(&mut self, process: &Process) {
        IndexEntry::of(process).add_to(&mut self.found, &process.flow);
        if let Some(attempt) = process.in_flight {
            add_request(&mut self.found.vendor_mut(&process.calls[attempt.call].vendor).gate, attempt.lease.permit);
        }
        for call in &process.calls {
            let vendor = self.found.vendor_mut(&call.vendor);
            vendor.polls_out += u32::from(matches!(call.poll, Poll::Out { .. }));
            // A test after silence lasts until the answer, and any other ends with the reply.
            let holds_probe = vendor.gate.breaker.by_silence && call.probe() != Some(Probe::Released);
            if let Some(permit) = call.permit.filter(|_| holds_probe) {
                add_probe(&mut vendor.gate, permit.id);
            }
        }
        for publication in &process.publications {
            if let Delivery::Out(lease) = publication.delivery {
                add_request(&mut self.found.flow_mut(&process.flow).receiver, lease.permit);
            }
        }
    }

    pub fn add_early_callbacks(&mut self, vendor: &str, count: u64) {
        self.found.vendor_mut(vendor).early_callbacks += count;
    }

    pub fn corrections(self) -> Corrections {
        let mut corrections: Corrections =
            counts(&self.found).into_iter().map(|(count, n)| (count, n as i64)).collect();
        for (count, stored) in self.stored {
            *corrections.entry(count).or_default() -= stored as i64;
        }
        corrections.retain(|_, by| *by != 0);
        corrections
    }
}

fn add_request(gate: &mut Gate, permit: Permit) {
    gate.in_flight += 1;
    add_probe(gate, permit);
}

fn add_probe(gate: &mut Gate, permit: Permit) {
    if let Some(out) = probes_out(gate, permit) {
        *out += 1;
    }
}

/// None unless the test to which `permit` belongs is under way.
fn probes_out(gate: &mut Gate, permit: Permit) -> Option<&mut u32> {
    let is_current = gate.breaker.generation() == permit;
    match &mut gate.breaker.phase {
        Phase::HalfOpen { out, .. } => Some(out).filter(|_| is_current),
        Phase::Closed | Phase::Open { .. } => None,
    }
}

fn counts(shared: &Shared) -> BTreeMap<Count, u64> {
    let mut counts = BTreeMap::from_iter(shared.global.lanes.iter().map(|(lane, n)| (Count::Lane(lane.clone()), *n)));
    let of_gate = |peer: Peer, gate: &Gate| {
        let probes = if let Phase::HalfOpen { out, .. } = gate.breaker.phase { out } else { 0 };
        let test = gate.breaker.generation();
        [(Count::InFlight(peer.clone()), gate.in_flight.into()), (Count::Probes(peer, test), probes.into())]
    };
    for (name, state) in shared.flows.iter() {
        let (Counts { processes, stuck, blocked, undelivered, spot_checks }, flow) = (&state.counts, || name.clone());
        for (state, vendors) in processes {
            let count = |vendor: &String| Count::Processes { flow: flow(), state: *state, vendor: vendor.clone() };
            counts.extend(vendors.iter().map(|(vendor, n)| (count(vendor), *n)));
        }
        counts.extend(stuck.iter().map(|(cause, n)| (Count::Stuck { flow: flow(), cause: *cause }, *n)));
        counts.insert(Count::Blocked { flow: flow() }, *blocked);
        counts.insert(Count::Undelivered { flow: flow() }, *undelivered);
        counts.insert(Count::SpotChecks { flow: flow() }, *spot_checks);
        counts.extend(of_gate(Peer::ReceiverOf(flow()), &state.receiver));
    }
    for (name, state) in shared.vendors.iter() {
        counts.insert(Count::Polls { vendor: name.clone() }, state.polls_out.into());
        counts.insert(Count::EarlyCallbacks { vendor: name.clone() }, state.early_callbacks);
        counts.extend(of_gate(Peer::Vendor(name.clone()), &state.gate));
    }
    counts
}

impl Count {
    pub fn correct(&self, shared: &mut Shared, by: i64) {
        self.change(shared, |count| count.saturating_add_signed(by));
    }

    fn change(&self, shared: &mut Shared, to: impl Fn(u64) -> u64) {
        let (set, set_small) = (|n: &mut u64| *n = to(*n), |n: &mut u32| *n = to((*n).into()) as u32);
        match self {
            Self::Processes { flow, state, vendor } => {
                let processes = &mut shared.flow_mut(flow).counts.processes;
                let vendors = processes.entry(*state).or_default();
                set(named(vendors, vendor));
                vendors.retain(|_, n| *n > 0);
                processes.retain(|_, vendors| !vendors.is_empty());
            }
            Self::Stuck { flow, cause } => {
                let stuck = &mut shared.flow_mut(flow).counts.stuck;
                set(stuck.entry(*cause).or_default());
                stuck.retain(|_, n| *n > 0);
            }
            Self::Blocked { flow } => set(&mut shared.flow_mut(flow).counts.blocked),
            Self::Undelivered { flow } => set(&mut shared.flow_mut(flow).counts.undelivered),
            Self::SpotChecks { flow } => set(&mut shared.flow_mut(flow).counts.spot_checks),
            Self::Lane(lane) => {
                set(shared.global.lanes.entry(lane.clone()).or_default());
                shared.global.lanes.retain(|_, n| *n > 0);
            }
            Self::InFlight(peer) => set_small(&mut peer.gate(shared).in_flight),
            Self::Probes(peer, test) => probes_out(peer.gate(shared), *test).into_iter().for_each(set_small),
            Self::Polls { vendor } => set_small(&mut shared.vendor_mut(vendor).polls_out),
            Self::EarlyCallbacks { vendor } => set(&mut shared.vendor_mut(vendor).early_callbacks),
        }
    }
}

impl Peer {
    fn gate<'s>(&self, shared: &'s mut Shared) -> &'s mut Gate {
        match self {
            Self::Vendor(name) => &mut shared.vendor_mut(name).gate,
            Self::ReceiverOf(flow) => &mut shared.flow_mut(flow).receiver,
        }
    }
}
