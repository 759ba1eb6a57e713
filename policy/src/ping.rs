//! A ping is a harmless request to a vendor that has no real traffic. It shows a dead standby before it is needed, and
//! closes the breaker of one that has recovered.
//!
//! Real calls outweigh it, since a ping can be wrong both ways:
//!
//! - Failing pings never open a closed breaker, and a failure that a real call has contradicted does not count.
//! - A good ping closes no breaker that silence opened, nor one that real calls opened again after a ping closed it.

use seawall_api::Outcome;
use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::batch::Batch;
use crate::breaker::Phase;
use crate::effects::{Effects, PingTicket};
use crate::gate::LEASE_MARGIN;
use crate::routing::lanes_to;
use crate::settings::Settings;
use crate::shared::VendorState;
use crate::{Ms, is_default};

/// One failure is the ordinary noise of a network.
const FAILURES_FOR_OUTAGE: u32 = 2;
/// A first failure is checked this soon, if `every` is longer.
const CONFIRM_AFTER: Ms = 10_000;
/// Pings take at most one in this many of the requests that a `rate` allows, so that work seldom waits behind one.
const RATE_SHARE: Ms = 10;
/// How long after a breaker turns half-open a ping waits for a real call to test it.
const LET_WORK_TEST: Ms = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pings {
    /// When the latest was sent, or else when the vendor was first seen with a `ping`.
    #[serde(default, skip_serializing_if = "is_default")]
    sent_at: Option<Ms>,
    #[serde(default, skip_serializing_if = "is_default")]
    sent: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    is_out: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub answered_at: Option<Ms>,
    /// Set while the latest has failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<PingFailure>,
    /// A real call was answered while pings failed with this status, and no ping has passed since.
    #[serde(default, skip_serializing_if = "is_default")]
    outweighed_status: Option<u16>,
    /// A ping closed the breaker, and no real call has been answered well since.
    #[serde(default, skip_serializing_if = "is_default")]
    is_unconfirmed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PingFailure {
    /// When the first of this run was seen.
    pub since: Ms,
    pub count: u32,
    pub status: Option<u16>,
    pub reason: String,
}

impl Pings {
    pub fn are_failing(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.count >= FAILURES_FOR_OUTAGE) && !self.are_outweighed()
    }

    pub fn are_outweighed(&self) -> bool {
        self.failure
            .as_ref()
            .is_some_and(|failure| failure.status.is_some() && failure.status == self.outweighed_status)
    }

    pub fn passed_at(&self) -> Option<Ms> {
        self.answered_at.filter(|_| self.failure.is_none())
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        let since = self.failure.iter_mut().map(|failure| &mut failure.since);
        since.chain(&mut self.sent_at).chain(&mut self.answered_at).for_each(|at| *at += step);
    }
}

impl VendorState {
    /// Whether a ping like the latest would move the breaker or prolong an outage.
    pub(crate) fn pings_can_tell(&self) -> bool {
        match &self.pings.failure {
            Some(_) => !self.pings.are_outweighed(),
            None => !self.gate.breaker.by_silence && !self.pings.is_unconfirmed,
        }
    }

    pub(crate) fn real_call_answered(&mut self, name: &str, effects: &mut Effects, settings: &Settings, now: Ms) {
        let were_failing = self.pings.are_failing();
        self.pings.is_unconfirmed = false;
        // A ping that got no reply at all was not wrong. The vendor has come back since.
        if self.pings.failure.take_if(|failure| failure.status.is_none()).is_some() {
            self.pings.answered_at = None;
        }
        self.pings.outweighed_status =
            self.pings.failure.as_ref().map_or(self.pings.outweighed_status, |failure| failure.status);
        if were_failing {
            self.note_recovery(name, effects, settings, now);
        }
    }
}

impl Batch<'_> {
    pub fn start_pings(&mut self) {
        for (name, vendor) in &self.settings.vendors {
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

    /// One that is overdue is left out: its vendor is retired, or this node is stopping.
    pub(crate) fn next_ping_at(&self) -> Option<Ms> {
        self.settings.vendors.keys().filter_map(|name| self.ping_due_at(name)).filter(|at| *at > self.now).min()
    }

    fn ping_due_at(&self, name: &str) -> Option<Ms> {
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
            (true, _) => every.max(vendor.gate.timeout + LEASE_MARGIN),
            (false, true) => every.min(CONFIRM_AFTER),
            (false, false) => every,
        };
        let gap = gap.max(vendor.gate.rate.map_or(0, |rate| RATE_SHARE * rate.per / Ms::from(rate.calls)));
        Some((sent_at + gap).max(quiet_since + every).max(gate.rate_free_at(&vendor.gate, self.now).unwrap_or(0)))
    }

    pub fn pinged(&mut self, PingTicket { vendor: name, serial }: &PingTicket, answer: &Answer) {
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
