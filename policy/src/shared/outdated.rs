//! Most settings are read when they are needed, and so apply at once. Timers were set earlier, so after a change of the
//! config batches go through the open work that it concerns, a little at a time.

use std::collections::BTreeMap;

use seawall_api::State;
use serde::{Deserialize, Serialize};

use super::Shared;
use crate::settings::{FlowSettings, Settings, VendorSettings};
use crate::{ProcessId, is_default};

/// One flow's open work whose timers may still follow an earlier config.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outdated {
    pub after: ProcessId,
    pub until: ProcessId,
    /// Only vendors have changed, which does not concern queued work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_only_at_vendors: bool,
}

impl Outdated {
    pub fn covers(&self, id: ProcessId) -> bool {
        self.after < id && id <= self.until
    }

    pub fn concerns(&self, state: State) -> bool {
        !state.is_final() && (!self.is_only_at_vendors || matches!(state, State::Waiting | State::Review))
    }
}

impl Shared {
    /// Comes in the transaction that puts `new` in force.
    pub fn follow_settings(&mut self, old: &Settings, new: &Settings) {
        self.round_at = 0;
        let of_flow = |flow: &FlowSettings| {
            (flow.deadline, flow.expires_after, flow.stuck_after, flow.sla.within, flow.order_until)
        };
        let of_vendor = |vendor: &VendorSettings| (vendor.poll, vendor.fetch, vendor.answer_within);
        let has_changed = |vendor: &String| of_vendor(old.vendor(vendor)) != of_vendor(new.vendor(vendor));
        let has_any_changed = new.vendors.keys().any(has_changed);
        for (name, flow) in self.flows.iter() {
            let is_only_at_vendors = old.flows.contains_key(name)
                && of_flow(old.flow(name)) == of_flow(new.flow(name))
                && self.global.outdated.get(name).is_none_or(|earlier| earlier.is_only_at_vendors);
            let outdated = Outdated { after: 0, until: self.global.last_id, is_only_at_vendors };
            // Work in review may be polled at any vendor that it has been to.
            let is_concerned = |(state, vendors): (&State, &BTreeMap<String, u64>)| match state {
                _ if !is_only_at_vendors => outdated.concerns(*state),
                State::Waiting => vendors.keys().any(has_changed),
                state => *state == State::Review && has_any_changed,
            };
            if flow.counts.processes.iter().any(is_concerned) {
                self.global.outdated.insert(name.clone(), outdated);
            }
        }
    }
}
