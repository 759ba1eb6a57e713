//! Nothing is sent after a process's expiry. What a vendor has, or may have, is still seen through.

use seawall_api::{Cause, State};

use super::Step;
use crate::entry::Happened;
use crate::evidence::Ending;
use crate::settings::Fallback;
use crate::{Ms, outlook};

impl Step<'_> {
    pub(super) fn expiry_timer(&self) -> Option<Ms> {
        self.process.expiry(self.flow).filter(|_| self.process.is_open() && !self.process.is_expired)
    }

    /// Once noted it stands, whatever the clock or the config does next.
    pub(super) fn note_expiry(&mut self) {
        if self.expiry_timer().is_some_and(|at| at <= self.now) {
            self.process.is_expired = true;
            self.note(Happened::Expired);
        }
    }

    /// Whether nothing is left to wait for or to decide: no vendor has it, and none will get it.
    pub(super) fn has_expired_unsent(&self) -> bool {
        self.process.is_expired && !self.process.may_be_done() && !self.process.was_done()
    }

    pub(super) fn stop_if_expired(&mut self) {
        if !self.process.is_expired || self.process.in_flight.is_some() {
            return;
        }
        match self.process.state {
            State::Queued | State::Retrying => match self.process.resend_until().and(self.process.latest) {
                Some(call) => self.await_or_review(call),
                None => self.give_up_as_expired(),
            },
            State::Review if self.has_expired_unsent() => self.fail_as_expired(),
            State::Review | State::Calling | State::Waiting | State::Succeeded | State::Failed | State::Cancelled => {}
        }
    }

    pub(super) fn give_up_as_expired(&mut self) {
        match outlook::review_cause(self.process, self.flow, Fallback::Fail, Cause::Expired) {
            Some(_) => self.review_for_risk(),
            None => self.fail_as_expired(),
        }
    }

    pub(super) fn fail_as_expired(&mut self) {
        // Going to review has been counted as a failure already.
        if self.process.is_running() {
            self.observe_ending(Ending::Failed);
        }
        self.fail(Cause::Expired);
    }
}
