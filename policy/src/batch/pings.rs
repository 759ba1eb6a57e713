//! When a vendor is pinged, and what the answer does to its breaker and its outage.

use seawall_api::Outcome;

use super::Batch;
use crate::Ms;
use crate::answer::Answer;
use crate::breaker::Phase;
use crate::effects::PingTicket;
use crate::routing::lanes_to;
use crate::shared::VendorState;
use crate::shared::ping::{FAILURES_FOR_OUTAGE, PingFailure, Pings};

/// A first failure is checked this soon, if `every` is longer.
const CONFIRM_AFTER: Ms = 10_000;
/// Pings take at most one in this many of the requests that a `rate` allows, so that work seldom waits behind one.
const RATE_SHARE: Ms = 10;
/// How long after a breaker turns half-open a ping waits for a real call to test it.
const LET_WORK_TEST: Ms = 1_000;

impl Batch<'_> {
    pub(super) fn start_pings(&mut self) {
        for (name, vendor) in self.shared.vendors.touched_among(&self.settings.vendors) {
            let state = self.shared.vendor_mut(name);
            if vendor.ping_every.is_none() {
                state.pings = Pings::default();
                continue;
            }
            state.pings.sent_at.get_or_insert(self.now);
            let is_idle = || self.settings.lists(name) && lanes_to(self.shared, self.settings, name).next().is_none();
            if self.ping_due_at(name).is_some_and(|at| at <= self.now) && is_idle() {
                let state = self.shared.vendor_mut(name);
                state.gate.spend_rate(&vendor.gate, self.now);
                (state.pings.sent_at, state.pings.sent, state.pings.is_out) =
                    (Some(self.now), state.pings.sent + 1, true);
                self.effects.pings.push(PingTicket { vendor: name.clone(), serial: state.pings.sent });
            }
        }
    }

    pub(super) fn ping_due_at(&self, name: &str) -> Option<Ms> {
        let vendor = self.settings.vendor(name);
        let (every, VendorState { gate, pings, pause, .. }) = (vendor.ping_every?, self.shared.vendor(name));
        let (is_busy, sent_at) = (gate.in_flight > 0 || gate.waiting_since.is_some(), pings.sent_at?);
        let quiet_since = match gate.breaker.phase {
            _ if is_busy || pause.is_some() => return None,
            Phase::Open { .. } => return None,
            Phase::Closed => gate.last_sent_at,
            Phase::HalfOpen { .. } => gate.last_sent_at.max(gate.breaker.since.unwrap_or(0) + LET_WORK_TEST - every),
        };
        let is_to_confirm = pings.failure.as_ref().is_some_and(|failure| failure.count < FAILURES_FOR_OUTAGE);
        let gap = match (pings.is_out, is_to_confirm) {
            (true, _) => every.max(vendor.lease_for(1)),
            (false, true) => every.min(CONFIRM_AFTER),
            (false, false) => every,
        };
        let gap = gap.max(vendor.gate.rate.map_or(0, |rate| RATE_SHARE * rate.per / Ms::from(rate.calls)));
        Some((sent_at + gap).max(quiet_since + every).max(gate.rate_free_at(&vendor.gate, self.now).unwrap_or(0)))
    }

    pub(super) fn pinged(&mut self, PingTicket { vendor: name, serial }: &PingTicket, answer: &Answer) {
        let (now, settings, state) = (self.now, self.settings, self.shared.vendor_mut(name));
        if state.pings.sent != *serial || !std::mem::take(&mut state.pings.is_out) {
            return;
        }
        let is_overtaken = state.pings.sent_at.is_none_or(|at| state.gate.last_sent_at >= at);
        // Being asked to slow down shows neither that the vendor works nor that it does not.
        if is_overtaken || answer.shortage.is_some() || answer.outcome == Outcome::Throttled {
            return;
        }
        let has_passed = matches!(answer.outcome, Outcome::Succeeded | Outcome::Pending);
        let was_outweighed = state.pings.are_outweighed();
        let earlier = state.pings.failure.take().filter(|earlier| !was_outweighed || earlier.status == answer.status);
        state.pings.outweighed_status.take_if(|_| has_passed);
        state.pings.answered_at = Some(now);
        state.pings.failure = (!has_passed).then(|| PingFailure {
            since: earlier.as_ref().map_or(now, |earlier| earlier.since),
            count: earlier.as_ref().map_or(1, |earlier| earlier.count.saturating_add(1)),
            status: answer.status,
            reason: answer.reason.clone().unwrap_or_else(|| answer.outcome.as_str().to_owned()),
        });
        if state.pings_can_tell()
            && state.gate.breaker.report_ping(has_passed, &settings.vendor(name).gate.breaker, now)
        {
            // A ping that fails while the vendor is down has shown that it can be believed.
            state.pings.is_unconfirmed = has_passed;
            state.gate.pool.reset();
            state.breaker_moved(name, &mut self.effects, settings, now);
        }
        match state.pings.failure.as_ref().map(|failure| failure.since) {
            Some(since) if state.pings.are_failing() => state.note_outage(name, &mut self.effects, since, now),
            Some(_) => {}
            None => state.note_recovery(name, &mut self.effects, settings, now),
        }
    }
}
