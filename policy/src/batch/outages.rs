//! Ends the outages of vendors that nothing tests any more.

use seawall_api::State;

use super::Batch;
use crate::Ms;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::shared::outage::{Outage, patience};

impl Batch<'_> {
    /// Ends the vendor's outage if nothing is going to test it. Returns when it could end so, if that is later.
    pub(super) fn end_outage_if_untested(&mut self, name: &str) -> Option<Ms> {
        if !self.shared.vendor(name).is_in_outage() || is_being_tested(self.shared, self.settings, name) {
            return None;
        }
        let state = self.shared.vendor_mut(name);
        let Outage { evidence_at, .. } = state.outage?;
        let at = evidence_at.max(state.gate.last_sent_at) + patience(self.settings.vendor(name));
        if at <= self.now {
            state.end_outage(name, &mut self.effects, evidence_at);
        }
        (at > self.now).then_some(at)
    }
}

/// Whether a call or a ping that will tell is under way or to come.
fn is_being_tested(shared: &Shared, settings: &Settings, name: &str) -> bool {
    let state = shared.vendor(name);
    let gets_requests = state.pause.is_none() && settings.lists(name);
    let is_pinged = settings.vendor(name).ping_every.is_some() && state.pings_can_tell();
    state.gate.in_flight > 0
        || state.gate.waiting_since.is_some()
        || (state.gate.breaker.by_silence && shared.count_at(State::Waiting, name) > 0)
        || (gets_requests && (is_pinged || shared.count_at(State::Retrying, name) > 0))
}
