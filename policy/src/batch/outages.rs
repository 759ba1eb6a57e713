//! Ends the outages of vendors that nothing tests any more.

use seawall_api::State;

use super::Batch;
use crate::Ms;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::shared::outage::{Outage, patience};

impl Batch<'_> {
    /// Ends each outage that nothing is going to test. Returns when the next one could end so.
    pub(super) fn end_untested_outages(&mut self) -> Option<Ms> {
        let mut timers = Vec::new();
        let open = self.shared.vendors.iter().filter(|(_, state)| state.is_in_outage());
        for name in Vec::from_iter(open.map(|(name, _)| name.clone())) {
            if is_being_tested(self.shared, self.settings, &name) {
                continue;
            }
            let state = self.shared.vendor_mut(&name);
            let Some(Outage { evidence_at, .. }) = state.outage else { continue };
            match evidence_at.max(state.gate.last_sent_at) + patience(self.settings.vendor(&name)) {
                at if at <= self.now => state.end_outage(&name, &mut self.effects, evidence_at),
                at => timers.push(at),
            }
        }
        timers.into_iter().min()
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
