//! What replies, callbacks and polls have in common: each is recorded, and any of them can bring success.

use seawall_api::{Outcome, State};

use super::Step;
use crate::Ms;
use crate::answer::{Answer, Source};
use crate::call::CallName;
use crate::effects::LearnedRef;
use crate::entry::{Happened, Heard, Progress, Relevance};
use crate::evidence::Ending;

/// A vendor that keeps giving new ids for one call cannot grow its row without end.
const MAX_REFS_PER_CALL: usize = 8;
const UNUSED_RESULT_BYTES: usize = 2048;

impl Step<'_> {
    /// Records an answer, and returns whether it is left to the caller to act on.
    pub(super) fn record_answer(
        &mut self,
        call: usize,
        source: Source,
        answer: &Answer,
        latency: Option<Ms>,
        progress: Option<Progress>,
    ) -> bool {
        if answer.outcome == Outcome::Pending && !answer.parts.is_empty() {
            self.process.calls[call].parts.ids = answer.parts.clone();
            // The latest ref is the one that people see, and that should be the first part's.
            answer.parts.iter().rev().for_each(|part| self.learn_ref(call, part));
        }
        if let Some(vendor_ref) = &answer.vendor_ref {
            self.learn_ref(call, vendor_ref);
            // The poll may have lacked only this.
            if self.process.state == State::Waiting && self.process.latest == Some(call) {
                self.schedule_first_poll(call);
            }
        }
        let relevance = self.relevance(call, source, answer);
        // A flagged result may be set aside, and the timeline then still shows what the vendor found.
        let is_unused = relevance == Relevance::Late || (relevance == Relevance::Counted && answer.flag.is_some());
        let unused_result = answer.result.as_ref().filter(|_| is_unused);
        let body = answer
            .body
            .clone()
            .or(unused_result.map(|result| result[..result.floor_char_boundary(UNUSED_RESULT_BYTES)].to_owned()));
        self.note(Happened::Heard(Heard {
            source,
            vendor: self.vendor_name(call),
            outcome: answer.outcome,
            relevance,
            asks_for_poll: answer.asks_for_poll,
            asks_for_fetch: answer.to_fetch.is_some(),
            request: answer.request.clone(),
            inconclusive: answer.inconclusive,
            progress,
            status: answer.status,
            latency,
            reason: answer.reason.clone(),
            label: answer.label.clone(),
            body,
            refs: if answer.parts.is_empty() {
                Vec::from_iter(answer.vendor_ref.clone())
            } else {
                answer.parts.clone()
            },
        }));
        if !self.process.is_open() {
            if relevance == Relevance::Late {
                self.process.late_answer = true;
                let (index, call) = (call, &mut self.process.calls[call]);
                match answer.outcome {
                    Outcome::Pending => call.accepted_at = Some(self.now),
                    // A success stands, or its duplicate would be news again after a contradiction.
                    verdict => call.verdict = call.verdict.filter(|old| *old == Outcome::Succeeded).or(Some(verdict)),
                }
                call.contradicted |= call.verdict == Some(Outcome::Succeeded) && answer.outcome != Outcome::Succeeded;
                if call.verdict.is_some() {
                    self.stop_polling(index);
                }
            }
            return false;
        }
        match (answer.outcome, relevance) {
            (Outcome::Succeeded, Relevance::Counted) => self.succeed(call, source, answer),
            (Outcome::Succeeded, Relevance::Superseded) => self.close_call(call, source, Outcome::Succeeded),
            _ => {}
        }
        answer.outcome != Outcome::Succeeded
    }

    fn relevance(&self, index: usize, source: Source, answer: &Answer) -> Relevance {
        let call = &self.process.calls[index];
        let is_verdict = match answer.outcome {
            Outcome::Succeeded => true,
            Outcome::Rejected | Outcome::Retry | Outcome::Throttled | Outcome::Failover | Outcome::Unknown => {
                source != Source::Reply
            }
            Outcome::Pending => false,
        };
        let took_it_after_all = answer.outcome == Outcome::Pending
            && source != Source::Poll
            && !answer.inconclusive
            && call.verdict.is_none()
            && call.accepted_at.is_none();
        let is_failure = |outcome: Outcome| outcome != Outcome::Succeeded;
        let fails_again = is_failure(answer.outcome) && call.verdict.is_some_and(is_failure);
        if is_verdict && (call.verdict == Some(answer.outcome) || call.contradicted) {
            Relevance::Repeated
        } else if !self.process.is_open() {
            if (is_verdict && !fails_again) || took_it_after_all { Relevance::Late } else { Relevance::Superseded }
        } else if self.process.flagged().is_some() {
            Relevance::Superseded
        } else if answer.outcome == Outcome::Succeeded || self.process.is_current(index) {
            Relevance::Counted
        } else {
            Relevance::Superseded
        }
    }

    pub(super) fn learn_ref(&mut self, index: usize, vendor_ref: &str) {
        let call = &mut self.process.calls[index];
        if call.refs.len() < MAX_REFS_PER_CALL + call.parts.ids.len()
            && !call.refs.iter().any(|known| known == vendor_ref)
        {
            call.refs.push(vendor_ref.to_owned());
            let (vendor, vendor_ref) = (call.vendor.clone(), vendor_ref.to_owned());
            self.effects.refs.push(LearnedRef {
                call: CallName { process: self.process.id, call: index },
                vendor,
                vendor_ref,
            });
        }
    }

    pub(super) fn succeed(&mut self, call: usize, source: Source, answer: &Answer) {
        self.close_call(call, source, Outcome::Succeeded);
        self.tally_result(call, answer.label.as_deref());
        // The call that was being waited for must be let go before another becomes the latest.
        self.stop_waiting();
        self.process.latest = Some(call);
        let ending = if self.process.attempts() > 1 { Ending::Retried } else { Ending::Succeeded };
        if let Some(flag) = &answer.flag {
            return self.flag(call, flag, answer, ending);
        }
        self.process.label = answer.label.clone();
        self.effects.results.extend(answer.result.clone().map(|result| (self.process.id, result)));
        self.observe_ending(ending);
        self.finish(State::Succeeded, None);
        self.draw_spot_check();
    }

    /// Takes the vendor's last word on a call.
    pub(super) fn close_call(&mut self, index: usize, source: Source, verdict: Outcome) {
        let call = &mut self.process.calls[index];
        let was_open = call.verdict.replace(verdict).is_none();
        let was_prompted = std::mem::take(&mut call.prompted) > 0;
        let was_awaited = source != Source::Reply;
        // A fetch only collects an answer that has come some other way.
        let source = match call.fetch.take() {
            Some(fetch) if source == Source::Poll => fetch.source,
            _ if source == Source::Poll && was_prompted => Source::Callback,
            _ => source,
        };
        let waited = self.now - call.accepted_at.unwrap_or(call.first_sent_at);
        call.provisional = None;
        if was_open {
            self.breaker_of(index).score_answer();
        }
        if was_open && source != Source::Reply {
            let tally = self.vendor_tally(index);
            *(if source == Source::Poll { &mut tally.by_poll } else { &mut tally.by_callback }) += 1;
            tally.time_to_answer.record(waited);
        }
        if was_open && was_awaited {
            self.observe_answer(index, verdict, source);
        }
        // A failure reported after acceptance, such as a dead phone number, is still an answer.
        self.return_permit(index, crate::breaker::Signal::Answered);
        self.stop_polling(index);
    }
}
