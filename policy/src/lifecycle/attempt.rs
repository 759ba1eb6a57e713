//! An attempt is recorded before it is sent, and holds a lease until its reply is recorded.

use seawall_api::{Cause, Outcome, State};

use super::Step;
use crate::breaker::Signal;
use crate::call::{Call, Doubt};
use crate::effects::{Send, Ticket};
use crate::entry::Happened;
use crate::lane::SubmitLane;
use crate::process::{Attempt, Course};
use crate::routing::{self, Route};
use crate::shortage::Shortage;
use crate::tally::{LAPSED, add_named};

impl Step<'_> {
    pub(super) fn start_attempt(&mut self, lane: &SubmitLane) {
        let (vendor, instead_of) = match routing::route(self.shared, self.settings, lane) {
            Route::To { vendor, instead_of } => (vendor, instead_of),
            Route::Wait => return,
            // The config has lost the vendors that this process had left.
            Route::NoVendorLeft => return self.give_up(Cause::Exhausted),
        };
        // Work that has been round the other vendors may be back before this one's `Retry-After` is over.
        let asked_to_wait = self.process.calls.iter().filter(|call| call.vendor == vendor && call.verdict.is_none());
        if let Some(until) = asked_to_wait.filter_map(|call| call.not_before).find(|until| *until > self.now) {
            return self.back_off(until);
        }
        self.tally_routing(vendor, instead_of.map(|(name, _)| name));
        let (is_forced, calls) = (self.process.is_forced(), &mut self.process.calls);
        let index =
            calls.iter().position(|call| call.vendor == vendor && call.verdict.is_none()).unwrap_or_else(|| {
                let last_failure =
                    calls.iter().rfind(|call| call.vendor == vendor).map(|call| call.last_failure).unwrap_or_default();
                calls.push(Call {
                    vendor: vendor.to_owned(),
                    first_sent_at: self.now,
                    last_failure,
                    ..Call::default()
                });
                calls.len() - 1
            });
        let call = &mut calls[index];
        call.doubled |= is_forced && call.may_be_done();
        if !call.may_be_done() {
            call.sent_at = Some(self.now);
        }
        call.attempts += 1;
        call.spent += 1;
        let is_in_doubt = call.accepted_at.take().is_some() || call.doubt != Doubt::None;
        call.doubt = if is_in_doubt { Doubt::Unknown } else { Doubt::None };
        (call.silent, call.not_before, call.provisional) = (false, None, None);
        let number = call.attempts;

        self.observe_attempt(vendor);
        let limits = self.shared.limits(self.settings, vendor);
        let lease = self.shared.vendor_mut(vendor).gate.admit(&limits, self.now);
        self.enter(State::Calling);
        self.process.latest = Some(index);
        if self.process.course == Course::MovedOn {
            self.process.course = Course::Staying;
        }
        self.process.in_flight = Some(Attempt { call: index, lease });
        self.process.attempts_begun += 1;
        let instead_of = instead_of.map(|(name, why)| (name.to_owned(), why));
        self.note(Happened::Attempt { vendor: vendor.to_owned(), number, instead_of });
        self.effects.sends.push(Send::Attempt(Ticket {
            process: self.process.id,
            call: index,
            serial: self.process.attempts_begun.into(),
        }));
    }

    /// A process counts once for each vendor that it is sent to, and as moved from the vendor before, if any.
    fn tally_routing(&mut self, vendor: &str, instead_of: Option<&str>) {
        if self.process.calls.iter().any(|call| call.vendor == vendor) {
            return;
        }
        let (tallies, earlier) = (&mut self.shared.global.tallies, self.process.vendor());
        match (earlier, instead_of) {
            (Some(tried), _) => tallies.vendor(tried, self.now).left += 1,
            (None, Some(unusable)) => tallies.vendor(unusable, self.now).passed_over += 1,
            (None, None) => {}
        }
        let tally = tallies.vendor(vendor, self.now);
        tally.taken += 1;
        tally.taken_over += u64::from(earlier.or(instead_of).is_some());
    }

    /// Counts the answer that finishes the process.
    pub(super) fn tally_result(&mut self, call: usize, label: Option<&str>) {
        let tally = self.vendor_tally(call);
        tally.results += 1;
        if let Some(label) = label {
            add_named(&mut tally.labels, label, 1);
        }
    }

    /// The attempt that `ticket` names, unless its lease has lapsed.
    pub(super) fn take_attempt(&mut self, ticket: Ticket) -> Option<Attempt> {
        let is_current = ticket.serial == i64::from(self.process.attempts_begun);
        self.process.in_flight.take_if(|_| is_current)
    }

    /// The sender sent nothing: it met a shortage, or found too little of the lease left.
    pub fn not_sent(&mut self, ticket: Ticket, shortage: Option<Shortage>) {
        let Some(attempt) = self.take_attempt(ticket) else { return };
        self.abandon(attempt);
        let call = &mut self.process.calls[attempt.call];
        call.attempts -= 1;
        call.spent = call.spent.saturating_sub(1);
        self.note(Happened::NotSent { vendor: self.vendor_name(attempt.call), shortage });
        if self.process.state == State::Calling {
            self.enter(State::Queued);
        }
    }

    /// Its sender died or froze. That is our fault, so the breaker does not count it.
    pub(super) fn lapse(&mut self, attempt: Attempt) {
        self.abandon(attempt);
        self.tally_attempt(attempt.call, Outcome::Unknown, Some(LAPSED));
        self.note(Happened::Lapsed { vendor: self.vendor_name(attempt.call) });
        self.follow_reply(attempt.call, &crate::answer::Answer::new(Outcome::Unknown));
    }

    fn abandon(&mut self, attempt: Attempt) {
        self.shared.vendor_mut(&self.process.calls[attempt.call].vendor).gate.release();
        self.evidence_of(attempt.call).reply_wait.forget();
        self.tell_breaker(attempt.call, attempt.lease.permit, Signal::Uncounted);
    }

    pub(super) fn tally_attempt(&mut self, call: usize, outcome: Outcome, error: Option<&str>) {
        let is_retry = self.process.calls[call].attempts > 1;
        let tally = self.vendor_tally(call);
        *tally.outcomes.entry(outcome).or_default() += 1;
        tally.retries += u64::from(is_retry);
        if let Some(error) = error {
            add_named(&mut tally.errors, error, 1);
        }
    }
}
