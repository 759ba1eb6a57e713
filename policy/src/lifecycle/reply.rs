//! The reply to a submit.

use seawall_api::{Outcome, State};

use super::Step;
use crate::Ms;
use crate::answer::{Answer, Source};
use crate::breaker::Signal;
use crate::call::{Doubt, HeldPermit};
use crate::effects::Ticket;
use crate::process::Attempt;

impl Step<'_> {
    /// A lease fences sending and never the recording of an answer, so a reply counts even after its lease.
    pub fn reply(&mut self, ticket: Ticket, answer: &Answer, latency: Ms) {
        if answer.shortage.is_some() {
            self.note_shortage(answer);
            return self.not_sent(ticket, answer.shortage);
        }
        if self.renew_token(ticket, answer) {
            return;
        }
        let (call, attempt) = (ticket.call, self.take_attempt(ticket));
        if let Some(attempt) = attempt {
            if answer.is_unsendable {
                self.abandon(attempt)
            } else {
                self.complete(attempt, answer, latency)
            }
            if answer.is_unprepared {
                self.expire_preparation(call);
            }
        }
        let is_unsettled = self.record_answer(call, Source::Reply, answer, Some(latency), None);
        self.count_parts(call);
        if is_unsettled && self.process.is_open() {
            match attempt {
                Some(_) => self.follow_reply(call, answer),
                None => self.follow_late_reply(call, answer),
            }
            self.take_poll_hint(call, answer);
        }
        self.begin_fetch(call, Source::Reply, answer);
        if attempt.is_some() && !(self.process.state == State::Waiting && self.process.is_current(call)) {
            let was_answered = self.process.calls[call].verdict.is_some();
            self.return_permit(call, if was_answered { Signal::Answered } else { Signal::Abandoned });
        }
    }

    fn complete(&mut self, Attempt { call: index, lease, .. }: Attempt, answer: &Answer, latency: Ms) {
        let call = &mut self.process.calls[index];
        let limits = self.shared.limits(self.settings, &call.vendor);
        let gate = &mut self.shared.vendor_mut(&call.vendor).gate;
        let signal = gate.complete(lease, answer.outcome, latency, &mut call.last_failure, &limits, self.now);
        if signal == Signal::Accepted {
            call.permit = Some(HeldPermit { id: lease.permit, probe: call.probe() });
        }
        self.tell_breaker(index, lease.permit, signal);
        self.observe_reply(index, answer, latency);

        // A vendor's own words may quote the input, and tallies outlive retention.
        let error = answer.outcome.is_error().then(|| match answer.status {
            Some(status) => format!("HTTP {status}"),
            None => answer.reason.clone().unwrap_or_else(|| answer.outcome.as_str().to_owned()),
        });
        self.tally_attempt(index, answer.outcome, error.as_deref());
        self.vendor_tally(index).latency.record(latency);
    }

    /// The lapse has been acted on as `unknown`. A refusal undoes that only if it answers the call's one attempt.
    fn follow_late_reply(&mut self, index: usize, answer: &Answer) {
        let (is_current, is_idle) = (self.process.is_current(index), self.process.in_flight.is_none());
        let call = &mut self.process.calls[index];
        match answer.outcome {
            Outcome::Pending if is_current => self.accepted(index),
            Outcome::Unknown if answer.looks_accepted && is_current && is_idle => {
                call.doubt = Doubt::LooksAccepted;
                self.await_or_review(index);
            }
            Outcome::Succeeded | Outcome::Pending | Outcome::Unknown => {}
            Outcome::Rejected | Outcome::Retry | Outcome::Throttled | Outcome::Failover => {
                let ends_doubt =
                    call.attempts == 1 && call.accepted_at.is_none() && std::mem::take(&mut call.doubt) != Doubt::None;
                if !(ends_doubt && is_current) {
                    return;
                }
                self.end_resending();
                if answer.outcome == Outcome::Rejected {
                    self.rejected(index, Source::Reply, answer);
                } else if self.process.state == State::Waiting {
                    self.retry_or_move_on(index, Source::Reply, answer);
                }
            }
        }
    }

    /// Acts on how the attempt that was in flight ended, short of success.
    pub(super) fn follow_reply(&mut self, index: usize, answer: &Answer) {
        let is_current = self.process.is_open() && self.process.is_current(index);
        let call = &mut self.process.calls[index];
        let took_only_some_parts = answer.outcome != Outcome::Pending && !answer.parts.is_empty();
        // A callback that beat the reply has told us that the vendor has it, whatever the reply says.
        let outcome =
            if call.accepted_at.is_some() && !took_only_some_parts { Outcome::Pending } else { answer.outcome };
        if outcome == Outcome::Unknown || (outcome == Outcome::Pending && !is_current) {
            call.add_doubt();
        }
        let is_in_doubt = call.doubt != Doubt::None && !self.flow.safe_to_repeat;
        if !is_current {
            return;
        }
        if took_only_some_parts && !is_in_doubt {
            // The parts that it took will get receipts, which must count neither for this call nor for the next.
            self.close_call(index, Source::Reply, outcome);
        }
        match outcome {
            Outcome::Succeeded | Outcome::Pending => self.accepted(index),
            // A refusal of a resend says nothing about the first send.
            Outcome::Rejected if is_in_doubt => self.await_or_review(index),
            Outcome::Rejected => self.rejected(index, Source::Reply, answer),
            // Sending it again would most likely do it again, and bring the same reply.
            Outcome::Unknown if answer.looks_accepted => {
                self.process.calls[index].doubt = Doubt::LooksAccepted;
                self.await_or_review(index)
            }
            Outcome::Retry | Outcome::Throttled | Outcome::Failover | Outcome::Unknown => {
                self.retry_or_move_on(index, Source::Reply, answer)
            }
        }
    }
}
