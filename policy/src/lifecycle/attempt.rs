//! An attempt is recorded before it is sent, and holds a lease until its reply is recorded.

use seawall_api::{Cause, Outcome, State};

use super::Step;
use crate::breaker::Signal;
use crate::call::Call;
use crate::effects::{Send, Ticket};
use crate::entry::Happened;
use crate::process::Flight;
use crate::routing::{self, Lane, Route};
use crate::shortage::Shortage;
use crate::tally::add_named;

impl Step<'_> {
    pub(super) fn start_attempt(&mut self, lane: &Lane) {
        let (vendor, instead_of) = match routing::route(self.shared, self.settings, &self.process.flow, lane) {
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
        let calls = &mut self.process.calls;
        let index =
            calls.iter().position(|call| call.vendor == vendor && call.verdict.is_none()).unwrap_or_else(|| {
                let blame = calls.iter().rfind(|call| call.vendor == vendor).map(|call| call.blame).unwrap_or_default();
                calls.push(Call { vendor: vendor.to_owned(), first_sent_at: self.now, blame, ..Call::default() });
                calls.len() - 1
            });
        let call = &mut calls[index];
        call.doubled |= self.process.forced && self.process.resend_until.is_none() && call.may_be_done();
        if !call.may_be_done() {
            call.sent_at = Some(self.now);
        }
        call.attempts += 1;
        call.spent += 1;
        call.doubt |= call.accepted_at.take().is_some();
        (call.silent, call.looks_accepted, call.not_before, call.provisional) = (false, false, None, None);
        let number = call.attempts;

        self.witness_attempt(vendor);
        let limits = self.shared.limits(self.settings, vendor);
        let pass = self.shared.vendor_mut(vendor).gate.admit(&limits, self.now);
        self.enter(State::Calling);
        (self.process.latest, self.process.moved_on) = (Some(index), false);
        self.process.flight = Some(Flight { call: index, pass });
        self.process.flights += 1;
        let instead_of = instead_of.map(|(name, why)| (name.to_owned(), why));
        self.note(Happened::Attempt { vendor: vendor.to_owned(), number, instead_of });
        self.effects.sends.push(Send::Attempt(Ticket {
            process: self.process.id,
            call: index,
            serial: self.process.flights.into(),
        }));
    }

    /// A process counts once for each vendor that it is sent to, and as moved from the vendor before, if any.
    fn tally_routing(&mut self, vendor: &str, instead_of: Option<&str>) {
        if self.process.calls.iter().any(|call| call.vendor == vendor) {
            return;
        }
        let (tallies, earlier) = (&mut self.shared.ledger.tallies, self.process.vendor());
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

    /// The flight that `ticket` names, unless its lease has lapsed.
    pub(super) fn take_flight(&mut self, ticket: Ticket) -> Option<Flight> {
        let is_current = ticket.serial == i64::from(self.process.flights);
        self.process.flight.take_if(|_| is_current)
    }

    /// The sender sent nothing: it met a shortage, or found too little of the lease left.
    pub fn not_sent(&mut self, ticket: Ticket, shortage: Option<Shortage>) {
        let Some(flight) = self.take_flight(ticket) else { return };
        self.abandon(flight);
        let call = &mut self.process.calls[flight.call];
        call.attempts -= 1;
        call.spent = call.spent.saturating_sub(1);
        self.note(Happened::NotSent { vendor: self.vendor_name(flight.call), shortage });
        if self.process.state == State::Calling {
            self.enter(State::Queued);
        }
    }

    /// Its sender died or froze. That is our fault, so the breaker does not count it.
    pub(super) fn lapse(&mut self, flight: Flight) {
        self.abandon(flight);
        self.tally_attempt(flight.call, Outcome::Unknown, Some("Seawall stopped during the call"));
        self.note(Happened::Lapsed { vendor: self.vendor_name(flight.call) });
        self.follow_reply(flight.call, &crate::answer::Answer::new(Outcome::Unknown));
    }

    fn abandon(&mut self, flight: Flight) {
        self.shared.vendor_mut(&self.process.calls[flight.call].vendor).gate.release();
        self.evidence_of(flight.call).reply_wait.forget();
        self.tell_breaker(flight.call, flight.pass.permit, Signal::Uncounted);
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
