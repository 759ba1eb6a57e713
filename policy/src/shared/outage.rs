//! An outage begins when a vendor's breaker opens or its pings fail, and lasts to the last evidence of it.
//!
//! A vendor that is not first in any flow gets no calls once it is stopped, so its breaker never closes. Its outage
//! ends where the evidence does, and the vendor is then untested.

use serde::{Deserialize, Serialize};

use super::VendorState;
use crate::breaker::Phase;
use crate::effects::{Effects, Marked, OutageEdge};
use crate::evidence::Response;
use crate::settings::{Settings, VendorSettings};
use crate::{Ms, is_default};

const LEAST_PATIENCE: Ms = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outage {
    /// Counts the vendor's outages, so that a watcher misses none, however short.
    pub number: u32,
    pub evidence_at: Ms,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_over: bool,
}

/// How long an outage is taken to go on without new evidence.
pub fn patience(vendor: &VendorSettings) -> Ms {
    LEAST_PATIENCE.max(2 * vendor.gate.breaker.open_for)
}

impl VendorState {
    pub fn is_in_outage(&self) -> bool {
        self.outage.is_some_and(|outage| !outage.is_over)
    }

    /// Whether its latest news is an outage, however long ago that was.
    pub fn is_out(&self) -> bool {
        let breaker = &self.gate.breaker;
        // A rejection does not pass the breaker's test, but it does show that the vendor is there.
        let has_answered = matches!(breaker.phase, Phase::HalfOpen { .. })
            && self
                .evidence
                .replies
                .last()
                .is_some_and(|(last, at)| last == Response::Rejected && Some(at) >= breaker.since);
        (breaker.has_no_good_news() && !has_answered) || self.pings.are_failing()
    }

    pub(crate) fn breaker_moved(&mut self, name: &str, effects: &mut Effects, settings: &Settings, now: Ms) {
        effects.marks.push((name.to_owned(), Marked::of(&self.gate.breaker)));
        match self.gate.breaker.phase {
            Phase::Open { .. } => self.note_outage(name, effects, now, now),
            Phase::HalfOpen { .. } => {}
            Phase::Closed => {
                self.evidence.recover();
                self.note_recovery(name, effects, settings, now);
            }
        }
    }

    pub(crate) fn note_outage(&mut self, name: &str, effects: &mut Effects, since: Ms, now: Ms) {
        let begins = !self.is_in_outage();
        effects.outages.extend(begins.then(|| (name.to_owned(), OutageEdge::Began(since))));
        let number = self.outage.map_or(0, |outage| outage.number) + u32::from(begins);
        self.outage = Some(Outage { number, evidence_at: now, is_over: false });
    }

    pub(crate) fn prolong_outage(&mut self, now: Ms) {
        self.outage.iter_mut().filter(|outage| !outage.is_over).for_each(|outage| outage.evidence_at = now);
    }

    /// Good news that comes long after the bad does not show that the vendor was down until then.
    pub(crate) fn note_recovery(&mut self, name: &str, effects: &mut Effects, settings: &Settings, now: Ms) {
        if let Some(Outage { evidence_at, .. }) = self.outage.filter(|_| self.gate.breaker.phase == Phase::Closed) {
            let is_soon = now - evidence_at <= patience(settings.vendor(name));
            self.end_outage(name, effects, if is_soon { now } else { evidence_at });
        }
    }

    pub(crate) fn end_outage(&mut self, name: &str, effects: &mut Effects, at: Ms) {
        if let Some(outage) = self.outage.as_mut().filter(|outage| !outage.is_over) {
            outage.is_over = true;
            effects.outages.push((name.to_owned(), OutageEdge::Ended(at)));
        }
    }
}
