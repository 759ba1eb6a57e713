//! How many stored processes a flow has, in each state. `index` keeps them in step with the rows.

use std::collections::BTreeMap;

use seawall_api::{Cause, State};
use serde::{Deserialize, Serialize};

use crate::is_default;

/// Scheduled work is counted and listed under this in place of a vendor, so that it is in nobody's backlog.
pub const SCHEDULED: &str = "@scheduled";

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// By state, then by latest vendor; the empty name stands for none.
    #[serde_with(skip_apply)]
    pub processes: BTreeMap<State, BTreeMap<String, u64>>,
    pub stuck: BTreeMap<Cause, u64>,
    pub blocked: u64,
    /// Processes with a publication that is not delivered.
    pub undelivered: u64,
    /// Processes whose spot check is open.
    pub spot_checks: u64,
}

impl Counts {
    pub fn count(&self, state: State) -> u64 {
        self.processes.get(&state).map_or(0, |vendors| vendors.values().sum())
    }

    pub fn count_at(&self, state: State, vendor: &str) -> u64 {
        self.processes.get(&state).and_then(|vendors| vendors.get(vendor)).copied().unwrap_or(0)
    }

    pub fn scheduled(&self) -> u64 {
        self.count_at(State::Queued, SCHEDULED)
    }

    /// Queued processes whose time has come.
    pub fn backlog(&self) -> u64 {
        self.count(State::Queued) - self.scheduled()
    }

    /// Open processes, those in review aside.
    pub fn running(&self) -> u64 {
        [State::Queued, State::Calling, State::Retrying, State::Waiting]
            .into_iter()
            .map(|state| self.count(state))
            .sum()
    }
}
