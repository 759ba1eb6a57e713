//! Counts and lanes change in one way only: a process's old index entry is taken out and its new one is put in, in the
//! transaction that changes the process. So they cannot drift from the rows.

use std::collections::BTreeMap;

use seawall_api::{Cause, State};

use crate::counts::SCHEDULED;
use crate::lane::{Lane, lanes};
use crate::named;
use crate::process::Process;
use crate::shared::Shared;

/// All that a process adds to counts, lanes and order keys.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexEntry {
    pub state: State,
    pub vendor: String,
    pub stuck: Option<Cause>,
    pub blocked: bool,
    pub undelivered: bool,
    pub spot_check: bool,
    pub holds_key: bool,
    pub lanes: Vec<Lane>,
}

/// The vendor's name in counts and lists.
pub fn listed_under(process: &Process) -> &str {
    if process.is_scheduled { SCHEDULED } else { process.vendor().unwrap_or_default() }
}

impl IndexEntry {
    pub fn of(process: &Process) -> Self {
        Self {
            state: process.state,
            vendor: listed_under(process).to_owned(),
            stuck: process.stuck.map(|(cause, _)| cause),
            blocked: process.is_blocked() && process.state == State::Queued,
            undelivered: !process.publications.is_empty(),
            spot_check: process.awaits_spot_check(),
            holds_key: process.holds_key(),
            lanes: lanes(process),
        }
    }

    pub fn is_scheduled(&self) -> bool {
        self.vendor == SCHEDULED
    }

    pub fn add_to(&self, shared: &mut Shared, flow: &str) {
        self.count(shared, flow, 1);
    }

    pub fn take_from(&self, shared: &mut Shared, flow: &str) {
        self.count(shared, flow, -1);
    }

    fn count(&self, shared: &mut Shared, flow: &str, by: i64) {
        let counts = &mut shared.flow_mut(flow).counts;
        let vendors = counts.processes.entry(self.state).or_default();
        if shift(named(vendors, &self.vendor), by) == 0 {
            vendors.remove(&self.vendor);
            counts.processes.retain(|_, vendors| !vendors.is_empty());
        }
        if let Some(cause) = self.stuck {
            shift_entry(&mut counts.stuck, &cause, by);
        }
        shift(&mut counts.blocked, by * i64::from(self.blocked));
        shift(&mut counts.undelivered, by * i64::from(self.undelivered));
        shift(&mut counts.spot_checks, by * i64::from(self.spot_check));
        for lane in &self.lanes {
            shift_entry(&mut shared.global.lanes, lane, by);
        }
    }
}

fn shift(count: &mut u64, by: i64) -> u64 {
    *count = count.saturating_add_signed(by);
    *count
}

fn shift_entry<K: Ord + Clone>(counts: &mut BTreeMap<K, u64>, key: &K, by: i64) {
    if shift(counts.entry(key.clone()).or_default(), by) == 0 {
        counts.remove(key);
    }
}
