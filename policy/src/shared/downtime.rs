//! How long each flow has had no vendor. A process keeps the flow's sum from when it was accepted, so the difference
//! is the part of its life that outages took, however many there were, and waiting work is never rewritten.

use serde::{Deserialize, Serialize};

use super::{Shared, VendorState};
use crate::breaker::Phase;
use crate::settings::Settings;
use crate::{Ms, is_default};

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Downtime {
    /// The sum of the spells that have ended.
    ended: Ms,
    /// When the present one began, less the global state's `clock_steps`.
    since: Option<Ms>,
}

impl VendorState {
    /// Work waits for a pause to end or a breaker to close.
    pub(crate) fn holds_work_back(&self) -> bool {
        self.pause.is_some() || self.gate.breaker.phase != Phase::Closed
    }

    /// A closed breaker is not enough: the head of a line, failing alone, never opens one.
    pub(crate) fn is_down(&self) -> bool {
        let is_failing = match self.gate.breaker.phase {
            Phase::Closed => self.gate.breaker.failures_in_a_row() > 0,
            Phase::Open { .. } => true,
            Phase::HalfOpen { passed, .. } => passed == 0,
        };
        is_failing || self.pause.is_some()
    }
}

impl Shared {
    /// All the time, up to `now`, in which every vendor of the flow was down.
    pub(crate) fn downtime(&self, flow: &str, now: Ms) -> Ms {
        let Downtime { ended, since } = self.flow(flow).downtime;
        ended + since.map_or(0, |since| (now - self.global.clock_steps - since).max(0))
    }

    /// For the end of each batch, since vendors change only in batches.
    pub(crate) fn follow_downtime(&mut self, settings: &Settings, now: Ms) {
        let has_turned =
            self.vendors.touched().any(|(_, was, is)| was.is_some_and(VendorState::is_down) != is.is_down());
        let flows =
            if has_turned { settings.flows.iter().collect() } else { self.flows.touched_among(&settings.flows) };
        for (name, flow) in flows {
            let is_down = flow.vendors.iter().all(|vendor| self.vendor(vendor).is_down());
            if is_down != self.flow(name).downtime.since.is_some() {
                let (ended, since) = (self.downtime(name, now), is_down.then_some(now - self.global.clock_steps));
                self.flow_mut(name).downtime = Downtime { ended, since };
            }
        }
    }
}
