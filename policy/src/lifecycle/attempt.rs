//! An attempt is recorded before it is sent, and holds a lease until its reply is recorded.

use seawall_api::{Cause, Outcome, State};

use super::Step;
use crate::breaker::Signal;
use crate::call::{Call, Doubt, Prepared};
use crate::effects::{Request, Send, Ticket};
use crate::entry::Happened;
use crate::lane::SubmitLane;
use crate::process::{Attempt, Course};
use crate::routing::{self, Route};
use crate::settings::LEASE_MARGIN;
use crate::shortage::Shortage;
use crate::tally::{LAPSED, add_named};
use crate::upload::time_to_load;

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
        self.expire_old_preparation(vendor);
        let (is_forced, calls) = (self.process.is_forced(), &mut self.process.calls);
        let index =
            calls.iter().position(|call| call.vendor == vendor && call.can_be_sent_again()).unwrap_or_else(|| {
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
        let request = self.first_request(index);
        let call = &mut self.process.calls[index];
        call.prepared = match (request, call.prepared) {
            (Request::Prepare, _) => Prepared::Begun,
            (Request::Submit, Prepared::Begun) => Prepared::No,
            (_, unchanged) => unchanged,
        };
        call.doubled |= is_forced && request == Request::Submit && call.may_be_done();
        if !call.may_be_done() {
            call.sent_at = Some(self.now);
        }
        call.attempts += 1;
        call.spent += 1;
        let is_in_doubt = call.accepted_at.take().is_some() || call.doubt != Doubt::None;
        call.doubt = if is_in_doubt { Doubt::Unknown } else { Doubt::None };
        (call.silent, call.not_before, call.provisional, call.fetch) = (false, None, None, None);
        let number = call.attempts;

        let is_preparing = request != Request::Submit;
        self.observe_attempt(vendor, is_preparing);
        let (settings, limits) = (self.settings.vendor(vendor), self.shared.limits(self.settings, vendor));
        let gate = &mut self.shared.vendor_mut(vendor).gate;
        let prepares = if request == Request::Prepare { settings.prepares } else { 0 };
        let mut lease = match is_preparing {
            true => gate.admit_several(&limits, prepares, settings.lease_for(prepares), self.now),
            false => gate.admit(&limits, self.now),
        };
        lease.until += time_to_load(self.process.file_bytes_for(settings));
        self.enter(State::Calling);
        self.process.latest = Some(index);
        if self.process.course == Course::MovedOn {
            self.process.course = Course::Staying;
        }
        self.process.in_flight = Some(Attempt { call: index, lease, is_preparing });
        self.process.attempts_begun += 1;
        let instead_of = instead_of.map(|(name, why)| (name.to_owned(), why));
        let vendor = vendor.to_owned();
        self.note(match is_preparing {
            true => Happened::Preparing { vendor, number, call: index },
            false => Happened::Attempt { vendor, number, instead_of },
        });
        let ticket = Ticket { process: self.process.id, call: index, serial: self.process.attempts_begun.into() };
        self.effects.sends.push(Send::Vendor(request, ticket));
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
        if earlier.is_none() && self.flow.vendors.len() > 1 {
            add_named(&mut tallies.flow(&self.process.flow, self.now).first_sent, vendor, 1);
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

    /// Whether `ticket` names the attempt in flight, whose lease has not lapsed.
    pub(super) fn holds_lease(&self, ticket: Ticket) -> bool {
        self.process.in_flight.is_some() && ticket.serial == i64::from(self.process.attempts_begun)
    }

    pub fn renew_lease(&mut self, ticket: Ticket) {
        let holds_lease = self.holds_lease(ticket);
        if let Some(Attempt { lease, .. }) = self.process.in_flight.as_mut().filter(|_| holds_lease) {
            lease.until = lease.until.max(self.now + LEASE_MARGIN);
        }
    }

    pub(super) fn take_attempt(&mut self, ticket: Ticket) -> Option<Attempt> {
        let holds_lease = self.holds_lease(ticket);
        self.process.in_flight.take_if(|_| holds_lease)
    }

    /// The sender sent nothing: it met a shortage, or found too little of the lease left.
    pub fn not_sent(&mut self, ticket: Ticket, shortage: Option<Shortage>) {
        if let Some(attempt) = self.take_attempt(ticket) {
            self.undo(attempt, Happened::NotSent { vendor: self.vendor_name(attempt.call), shortage });
        }
    }

    /// The attempt did not ask for the work, so it does not count. The process goes back to its place in the queue.
    pub(super) fn undo(&mut self, attempt: Attempt, why: Happened) {
        self.abandon(attempt);
        let call = &mut self.process.calls[attempt.call];
        call.attempts -= 1;
        call.spent = call.spent.saturating_sub(1);
        // Meanwhile the vendor may have said that it has the work from an earlier attempt.
        let is_accepted = call.accepted_at.is_some() && self.process.is_current(attempt.call);
        self.note(why);
        match self.process.state {
            State::Calling if is_accepted => self.accepted(attempt.call),
            State::Calling => self.enter(State::Queued),
            _ => {}
        }
    }

    /// Its sender died or froze. That is our fault, so the breaker does not count it.
    pub(super) fn lapse(&mut self, attempt: Attempt) {
        if attempt.is_preparing {
            return self.undo(attempt, Happened::PreparationLapsed { vendor: self.vendor_name(attempt.call) });
        }
        self.abandon(attempt);
        self.tally_attempt(attempt.call, Outcome::Unknown, Some(LAPSED));
        self.note(Happened::Lapsed { vendor: self.vendor_name(attempt.call) });
        self.follow_reply(attempt.call, &crate::answer::Answer::new(Outcome::Unknown));
    }

    pub(super) fn abandon(&mut self, attempt: Attempt) {
        self.shared.vendor_mut(&self.process.calls[attempt.call].vendor).gate.release();
        if !attempt.is_preparing {
            self.evidence_of(attempt.call).reply_wait.forget();
        }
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
