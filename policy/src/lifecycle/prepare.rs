//! What goes before a submit: getting a token, and the vendor's `prepare` requests.
//!
//! These cannot do the work, so they have a lease of their own, under which the process is in no doubt. If they go
//! well the attempt is undone, and the process returns to its place in the queue with what they brought. So its submit
//! passes the deadline, a pause and the rate like any other, and leaves only after `prepared` is committed.
//! If one of them fails, that is the attempt's reply.

use seawall_api::{Outcome, State};

use super::Step;
use crate::Ms;
use crate::answer::Answer;
use crate::call::{CallName, Prepared};
use crate::effects::{BodyKind, Request, Ticket};
use crate::entry::Happened;
use crate::preparation::{Preparation, Readiness};

/// Vendors let their sessions and upload addresses expire, some after little more than this.
const PREPARED_LASTS: Ms = 15 * 60_000;

impl Step<'_> {
    /// What an attempt of this call must begin with.
    pub(super) fn first_request(&self, index: usize) -> Request {
        let call = &self.process.calls[index];
        // A resend must be the same request, even if the config has gained a `prepare` since the first.
        let is_prepared = matches!(call.prepared, Prepared::At(_));
        if self.vendor_of(index).prepares > 0 && !is_prepared && self.process.resend_until().is_none() {
            Request::Prepare
        } else if (self.lacks_token)(&call.vendor) {
            Request::Token
        } else {
            Request::Submit
        }
    }

    /// A preparation is old after a while, and after a person's retry.
    pub(super) fn expire_old_preparation(&mut self, vendor: &str) {
        let settings = self.settings.vendor(vendor);
        // A slow rate must not outlast every preparation.
        let lasts = PREPARED_LASTS + settings.gate.rate.map_or(0, |rate| rate.per * Ms::from(settings.prepares + 1));
        let fresh_from = self.process.renewal.as_ref().map_or(0, |renewal| renewal.at).max(self.now - lasts);
        for index in 0..self.process.calls.len() {
            let call = &self.process.calls[index];
            if call.vendor == vendor && matches!(call.prepared, Prepared::At(at) if at < fresh_from) {
                self.expire_preparation(index);
            }
        }
    }

    /// A resend of work in doubt must stay the same request, so its preparation never expires.
    pub(super) fn expire_preparation(&mut self, index: usize) {
        if self.process.resend_until().is_none() {
            self.process.calls[index].prepared = Prepared::Expired;
        }
    }

    /// One that has lost its lease is dropped: it says nothing of the attempts since.
    pub fn prepared(&mut self, ticket: Ticket, Preparation { exchanges, readiness }: &Preparation) {
        if !self.holds_lease(ticket) {
            return;
        }
        let (index, vendor) = (ticket.call, self.vendor_name(ticket.call));
        let entry = |is_ready| Happened::Prepared { vendor, exchanges: exchanges.clone(), is_ready };
        match readiness {
            Readiness::Failed { answer, latency } => {
                if !exchanges.is_empty() {
                    self.note(entry(false));
                }
                let outcome = match answer.outcome {
                    Outcome::Succeeded | Outcome::Pending | Outcome::Unknown => Outcome::Retry,
                    not_done => not_done,
                };
                let answer = Answer { outcome, refuses_token: false, looks_accepted: false, ..*answer.clone() };
                self.reply(ticket, &answer, *latency);
            }
            Readiness::Ready { prepared, vendor_ref, skipped } => {
                let settings = self.vendor_of(index).gate;
                self.shared.vendor_mut(&self.process.calls[index].vendor).gate.refund_rate(&settings, *skipped);
                if let Some(prepared) = prepared.as_ref().filter(|_| self.process.state == State::Calling) {
                    self.process.calls[index].prepared = Prepared::At(self.now);
                    let name = CallName { process: self.process.id, call: index };
                    self.effects.bodies.push((name, BodyKind::Prepared, prepared.clone()));
                    vendor_ref.iter().for_each(|vendor_ref| self.learn_ref(index, vendor_ref));
                }
                if let Some(attempt) = self.take_attempt(ticket) {
                    self.undo(attempt, entry(true));
                }
            }
        }
    }

    /// Undoes an attempt whose token was refused, unless the one before was undone so too. Returns whether the reply
    /// is dealt with.
    pub(super) fn renew_token(&mut self, ticket: Ticket, answer: &Answer) -> bool {
        if !self.holds_lease(ticket) {
            // Its attempt may have been undone, and it must not then pass for word of another.
            return answer.refuses_token;
        }
        let call = &mut self.process.calls[ticket.call];
        call.has_renewed_token = answer.refuses_token && !call.has_renewed_token;
        let is_renewed = call.has_renewed_token;
        if let Some(attempt) = self.process.in_flight.take_if(|_| is_renewed) {
            self.undo(attempt, Happened::TokenRefused { vendor: self.vendor_name(ticket.call), status: answer.status });
        }
        is_renewed
    }
}
