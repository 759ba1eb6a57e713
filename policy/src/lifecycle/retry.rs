//! What follows when a call did not bring success: back off, go to the next vendor, or stop and ask.
//!
//! With `retry.attempts` stated, each vendor gets that many and no more. Without it, an attempt that met an outage
//! is a refusal and is not counted: a vendor has three tries in the first round and one in each later round, until the
//! deadline. Other failures may each leave a duplicate, so three of them still rule a vendor out.

use seawall_api::{Cause, Outcome, State};

use super::Step;
use crate::answer::{Answer, Source};
use crate::call::Eligibility;
use crate::entry::{Happened, Leaving};
use crate::lane::SubmitLane;
use crate::process::Course;
use crate::routing::{self, Route};
use crate::settings::LEASE_MARGIN;
use crate::upload::time_to_load;
use crate::{Ms, backoff};

const DEFAULT_ATTEMPTS: u32 = 3;
/// Each failure that a vendor reports after accepting ends a call, and calls are kept in the process's row.
const MAX_CALLS_PER_VENDOR: usize = 100;

impl Step<'_> {
    pub(super) fn retry_or_move_on(&mut self, index: usize, source: Source, answer: &Answer) {
        if !self.process.is_running() {
            return;
        }
        let (outcome, retry_after, retry) = (answer.outcome, answer.retry_after, self.flow.retry);
        let (is_throttled, is_refusal) = (outcome == Outcome::Throttled, self.is_refusal(source, answer));
        let call = &mut self.process.calls[index];
        call.spent = call.spent.saturating_sub(is_throttled.into());
        call.refusals += u32::from(is_refusal);
        call.not_before = retry_after.map(|wait| self.now + wait);

        let vendor = call.vendor.clone();
        let calls = || self.process.calls.iter().filter(|call| call.vendor == vendor);
        let (attempts, spent) = (calls().map(|call| call.attempts).sum(), self.process.spent_on(&vendor));
        let refusals = if retry.attempts.is_none() { calls().map(|call| call.refusals).sum() } else { 0 };
        let left = retry.attempts.unwrap_or(DEFAULT_ATTEMPTS).saturating_sub(spent.saturating_sub(refusals));
        let leaving = if outcome == Outcome::Failover {
            Some(Leaving::VendorAtFault)
        } else if left == 0 || calls().count() >= MAX_CALLS_PER_VENDOR {
            Some(Leaving::AttemptsUsed)
        } else {
            retry_after
                .filter(|wait| self.now + wait > self.process.send_by(self.flow))
                .map(|_| Leaving::RetryAfterTooLong)
        };
        let must_stay =
            !self.flow.safe_to_repeat && (outcome == Outcome::Unknown || self.process.resend_until().is_some());

        let failures = if is_throttled { attempts } else { spent };
        let delay = backoff::delay(retry.first, retry.max, failures, self.random.f64());
        let mut until = self.now + delay.max(retry_after.unwrap_or(0));
        let is_very_last = left == 1 && (must_stay || !self.process.has_vendor_besides(self.flow, &vendor));
        if retry.attempts.is_none() && is_very_last && !is_throttled && !is_refusal {
            until = until.max(self.time_for_last_try(index, must_stay));
        }
        let is_turn_over = retry.attempts.is_none() && !is_throttled && spent >= DEFAULT_ATTEMPTS;
        match (must_stay, leaving) {
            (false, _) if self.process.is_expired => self.give_up_as_expired(),
            (true, _) if self.process.is_expired => self.await_or_review(index),
            (false, None) if is_turn_over => self.go_round(index, until),
            (false, None) => self.back_off(until),
            (false, Some(why)) => self.leave(index, why),
            (true, None) => self.resend(index, until),
            (true, Some(_)) => self.await_or_review(index),
        }
    }

    /// A 502 or 503 nearly always comes from in front of the vendor, which is enough where a duplicate does no harm.
    fn is_refusal(&self, source: Source, answer: &Answer) -> bool {
        let is_gateway = answer.outcome == Outcome::Unknown && matches!(answer.status, Some(502 | 503));
        let met_outage = answer.outcome == Outcome::Retry || (is_gateway && self.flow.safe_to_repeat);
        self.flow.retry.attempts.is_none() && source == Source::Reply && met_outage
    }

    /// Whether the deadline finds it still going round vendors that refuse it.
    pub(super) fn is_going_round(&self) -> bool {
        self.flow.retry.attempts.is_none() && self.process.calls.iter().any(|call| call.refusals > 0)
    }

    /// The very last try gives the vendor `retry.max` to recover, or as much of that as leaves time for the try.
    fn time_for_last_try(&self, call: usize, is_resend: bool) -> Ms {
        let end = self.resend_by(call).filter(|_| is_resend).unwrap_or(Ms::MAX).min(self.process.send_by(self.flow));
        let needed = (self.vendor_of(call).gate.timeout + LEASE_MARGIN).min((end - self.now) / 2);
        (self.now + self.flow.retry.max).min(end - needed)
    }

    /// Goes at once to a usable vendor that has not had its turn, or else begins a new round at `until`.
    fn go_round(&mut self, call: usize, until: Ms) {
        self.process.calls[call].eligibility = Eligibility::Resting;
        match routing::route(self.shared, self.settings, &SubmitLane::of(self.process)) {
            Route::To { vendor, .. } if !self.process.is_resting(vendor) => self.move_on(call, Leaving::TurnOver),
            Route::To { .. } | Route::Wait | Route::NoVendorLeft => {
                let resting = self.process.calls.iter_mut().filter(|call| call.eligibility == Eligibility::Resting);
                resting.for_each(|call| call.eligibility = Eligibility::Eligible);
                self.back_off(until);
            }
        }
    }

    pub(super) fn back_off(&mut self, until: Ms) {
        self.enter(State::Retrying);
        self.process.retry_at = Some(until);
        self.note(Happened::Backoff { until });
    }

    /// Work in doubt goes only to the same vendor, and only while that vendor is sure to see it as a duplicate.
    fn resend(&mut self, call: usize, at: Ms) {
        match self.resend_by(call) {
            Some(until) if at < until => {
                self.process.course = Course::Resending { until };
                self.back_off(at);
            }
            Some(_) | None => self.await_or_review(call),
        }
    }

    /// A resend has to arrive inside the vendor's `resend_within`, not only leave inside it.
    fn resend_by(&self, call: usize) -> Option<Ms> {
        let (vendor, first_sent_at) = (self.vendor_of(call), self.process.calls[call].first_sent_at);
        let travel = |within: Ms| (vendor.gate.timeout + LEASE_MARGIN).min(within / 2);
        let loading = time_to_load(self.process.file_bytes_for(vendor));
        vendor.resend_within.map(|within| first_sent_at + within - travel(within) - loading)
    }

    /// The clock or the config may have closed the window since the resend was planned.
    pub(super) fn is_too_late_to_resend(&self, call: usize) -> bool {
        self.process.resend_until().is_some() && self.resend_by(call).is_none_or(|until| until <= self.now)
    }

    pub(super) fn end_resending(&mut self) {
        if self.process.resend_until().is_some() {
            self.process.course = Course::Staying;
        }
    }

    pub(super) fn await_or_review(&mut self, call: usize) {
        if self.process.is_running() && self.process.calls[call].can_be_answered(self.vendor_of(call)) {
            self.wait_for(call);
        } else {
            self.review(Cause::UnknownOutcome);
        }
    }

    pub(super) fn leave(&mut self, call: usize, why: Leaving) {
        self.process.calls[call].eligibility = Eligibility::RuledOut;
        if self.process.has_vendor_besides(self.flow, &self.process.calls[call].vendor) {
            self.move_on(call, why);
        } else {
            self.give_up(Cause::Exhausted);
        }
    }

    fn move_on(&mut self, call: usize, why: Leaving) {
        self.note(Happened::Left { vendor: self.vendor_name(call), why });
        self.enter(State::Queued);
        self.process.course = Course::MovedOn;
    }
}
