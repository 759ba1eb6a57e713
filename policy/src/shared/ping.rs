//! A ping is a harmless request to a vendor that has no real traffic. It shows a dead standby before it is needed, and
//! closes the breaker of one that has recovered.
//!
//! Real calls outweigh it, since a ping can be wrong both ways:
//!
//! - Failing pings never open a closed breaker, and a failure that a real call has contradicted does not count.
//! - A good ping closes no breaker that silence opened, nor one that real calls opened again after a ping closed it.

use serde::{Deserialize, Serialize};

use super::VendorState;
use crate::effects::Effects;
use crate::settings::Settings;
use crate::{Ms, is_default};

/// One failure is the ordinary noise of a network.
pub(crate) const FAILURES_FOR_OUTAGE: u32 = 2;

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pings {
    /// When the latest was sent, or else when the vendor was first seen with a `ping`.
    pub(crate) sent_at: Option<Ms>,
    pub(crate) sent: u64,
    pub(crate) is_out: bool,
    pub answered_at: Option<Ms>,
    /// Set while the latest has failed.
    pub failure: Option<PingFailure>,
    /// A real call was answered while pings failed with this status, and no ping has passed since.
    pub(crate) outweighed_status: Option<u16>,
    /// A ping closed the breaker, and no real call has been answered well since.
    pub(crate) is_unconfirmed: bool,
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
