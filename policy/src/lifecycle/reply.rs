//! The reply to a submit.

use seawall_api::{Outcome, State};

use super::Step;
use crate::Ms;
use crate::answer::Answer;
use crate::breaker::Signal;
use crate::effects::Ticket;
use crate::entry::Source;
use crate::process::Flight;

impl Step<'_> {
    /// A lease fences sending and never the recording of an answer, so a reply counts even after its lease.
    pub fn reply(&mut self, ticket: Ticket, answer: &Answer, latency: Ms) {
        if answer.shortage.is_some() {
            self.note_shortage(answer);
            return self.not_sent(ticket, answer.shortage);
        }
        let (call, flight) = (ticket.call, self.take_flight(ticket));
        if let Some(flight) = flight {
            self.land(flight, answer, latency);
        }
        let is_unsettled = self.hear(call, Source::Reply, answer, Some(latency), None);
        self.count_parts(call);
        if is_unsettled && self.process.is_open() {
            match flight {
                Some(_) => self.follow_reply(call, answer),
                None => self.follow_late_reply(call, answer),
            }
            self.take_poll_hint(call, answer);
        }
        if flight.is_some() && !(self.process.state == State::Waiting && self.process.attends(call)) {
            let was_answered = self.process.calls[call].verdict.is_some();
            self.return_permit(call, if was_answered { Signal::Answered } else { Signal::Abandoned });
        }
    }

    fn land(&mut self, Flight { call: index, pass }: Flight, answer: &Answer, latency: Ms) {
        let call = &mut self.process.calls[index];
        let limits = self.shared.limits(self.settings, &call.vendor);
        let gate = &mut self.shared.vendor_mut(&call.vendor).gate;
        let signal = gate.land(pass, answer.outcome, latency, &mut call.blame, &limits, self.now);
        if signal == Signal::Accepted {
            call.permit = Some(pass.permit);
        }
        self.tell_breaker(index, pass.permit, signal);
        self.witness_reply(index, answer, latency);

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
        let (attends, is_idle) = (self.process.attends(index), self.process.flight.is_none());
        let call = &mut self.process.calls[index];
        match answer.outcome {
            Outcome::Pending if attends => self.accepted(index),
            Outcome::Unknown if answer.looks_accepted && attends && is_idle => {
                call.looks_accepted = true;
                self.await_or_review(index);
            }
            Outcome::Succeeded | Outcome::Pending | Outcome::Unknown => {}
            Outcome::Rejected | Outcome::Retry | Outcome::Throttled | Outcome::Failover => {
                let ends_doubt = call.attempts == 1 && call.accepted_at.is_none() && std::mem::take(&mut call.doubt);
                if !(ends_doubt && attends) {
                    return;
                }
                self.end_resending();
                if answer.outcome == Outcome::Rejected {
                    self.rejected(index, Source::Reply, answer);
                } else if self.process.state == State::Waiting {
                    self.setback(index, Source::Reply, answer);
                }
            }
        }
    }

    /// Acts on how the attempt that was in flight ended, short of success.
    pub(super) fn follow_reply(&mut self, index: usize, answer: &Answer) {
        let attends = self.process.is_open() && self.process.attends(index);
        let call = &mut self.process.calls[index];
        let took_only_some_parts = answer.outcome != Outcome::Pending && !answer.parts.is_empty();
        // A callback that beat the reply has told us that the vendor has it, whatever the reply says.
        let outcome =
            if call.accepted_at.is_some() && !took_only_some_parts { Outcome::Pending } else { answer.outcome };
        call.doubt |= outcome == Outcome::Unknown || (outcome == Outcome::Pending && !attends);
        let is_in_doubt = call.doubt && !self.flow.safe_to_repeat;
        if !attends {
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
                self.process.calls[index].looks_accepted = true;
                self.await_or_review(index)
            }
            Outcome::Retry | Outcome::Throttled | Outcome::Failover | Outcome::Unknown => {
                self.setback(index, Source::Reply, answer)
            }
        }
    }
}
