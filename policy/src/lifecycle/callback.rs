//! A callback or a poll's answer. Both take this path, so a lost callback costs time and nothing else.

use seawall_api::{Cause, Outcome, State};

use super::Step;
use crate::answer::{Answer, Source};
use crate::entry::Reason;
use crate::evidence::Ending;
use crate::process::Course;

impl Step<'_> {
    /// A callback for a call that the process does not have changes nothing.
    pub fn callback(&mut self, call: usize, answer: &Answer) {
        if call >= self.process.calls.len() {
            return;
        }
        let has_result = answer.outcome == Outcome::Succeeded || answer.to_fetch.is_some();
        if self.process.is_only_prepared(call) && !has_result {
            // News of a session that has been opened is no news of work that has yet to be asked for.
            self.record_answer(call, Source::Callback, &answer.without_verdict(), None, None);
        } else {
            self.take_later_answer(call, Source::Callback, answer);
        }
    }

    pub(super) fn take_later_answer(&mut self, call: usize, source: Source, answer: &Answer) {
        if self.would_redo_fetched_work(call, answer.outcome) {
            return self.take_later_answer(call, source, &answer.without_verdict());
        }
        if answer.outcome != Outcome::Pending && self.process.calls[call].verdict.is_none() {
            self.observe_news(call);
        }
        if answer.outcome == Outcome::Rejected && self.can_still_be_stopped_by(call) {
            (self.process.latest, self.process.course) = (Some(call), Course::Staying);
        }
        if let Some(progress) = self.progress_in(call, answer) {
            return self.take_progress(call, source, answer, progress);
        }
        let is_open = self.record_answer(call, source, answer, None, None);
        if answer.asks_for_poll && source == Source::Callback {
            self.prompt_poll(call);
        }
        if answer.to_fetch.is_some() {
            return self.begin_fetch(call, source, answer);
        }
        if !is_open || answer.inconclusive {
            return;
        }
        if !self.process.is_current(call) {
            // It settles nothing, but a call that has failed is no longer in doubt.
            if !matches!(answer.outcome, Outcome::Pending | Outcome::Unknown)
                && self.process.calls[call].verdict.is_none()
            {
                self.close_call(call, source, answer.outcome);
            }
            return;
        }
        match answer.outcome {
            // A poll that matched `pending` may only mean that the vendor has no such call, so doubt stays doubt.
            Outcome::Succeeded | Outcome::Pending if source == Source::Poll => {}
            Outcome::Succeeded | Outcome::Pending => self.accepted(call),
            Outcome::Rejected => self.rejected(call, source, answer),
            Outcome::Unknown if !self.flow.safe_to_repeat => self.vendor_cannot_tell(call),
            Outcome::Retry | Outcome::Throttled | Outcome::Failover | Outcome::Unknown => {
                self.close_call(call, source, answer.outcome);
                self.end_resending();
                self.retry_or_move_on(call, source, answer);
            }
        }
    }

    /// A vendor that was left for its silence may yet say that the customer has opted out. That counts for as long as no
    /// other vendor has the work, and no person has asked for it.
    fn can_still_be_stopped_by(&self, index: usize) -> bool {
        let (process, call) = (&*self.process, &self.process.calls[index]);
        let is_unsent = matches!(process.state, State::Queued | State::Retrying) && process.in_flight.is_none();
        let is_elsewhere = process.calls.iter().enumerate().any(|(other, call)| other != index && call.may_be_done());
        call.silent && call.verdict.is_none() && is_unsent && !is_elsewhere && process.renewal.is_none()
    }

    /// The vendor has the work.
    pub(super) fn accepted(&mut self, index: usize) {
        let can_wait = self.process.is_running() && self.process.in_flight.is_none();
        let score = self.breaker_of(index).score;
        let call = &mut self.process.calls[index];
        if call.accepted_at.is_none() {
            call.score = score;
        }
        call.accepted_at.get_or_insert(self.now);
        if can_wait {
            self.time_answer(index);
            self.time_probe(index);
            self.wait_for(index);
        }
        self.resume_prompted_poll(index);
    }

    /// When accepted work counts as unanswered, or its provisional success stands.
    pub(super) fn time_answer(&mut self, index: usize) {
        let (answer_within, call) = (self.vendor_of(index).answer_within, &mut self.process.calls[index]);
        if let Some(accepted_at) = call.accepted_at.filter(|_| call.last_poll.is_none()) {
            let silent_at =
                answer_within.filter(|_| !call.silent && call.fetch.is_none()).map(|within| accepted_at + within);
            call.answer_by = silent_at.into_iter().chain(call.provisional.as_ref().map(|word| word.until)).min();
        }
    }

    pub(super) fn wait_for(&mut self, call: usize) {
        self.end_resending();
        self.enter(State::Waiting);
        self.schedule_first_poll(call);
    }

    pub(super) fn rejected(&mut self, call: usize, source: Source, answer: &Answer) {
        self.close_call(call, source, Outcome::Rejected);
        if self.process.risks_duplicate(self.flow) {
            return self.review_for_risk();
        }
        self.tally_result(call, answer.label.as_deref());
        self.process.label = answer.label.clone();
        let reason = answer
            .reason
            .clone()
            .map_or_else(|| Reason::Rejected { rejected_by: self.vendor_name(call) }, Reason::Given);
        if self.process.is_running() {
            self.observe_ending(Ending::Rejected);
        }
        self.finish(State::Failed, Some(reason));
        self.draw_spot_check();
    }

    fn vendor_cannot_tell(&mut self, call: usize) {
        self.process.calls[call].add_doubt();
        if self.process.state != State::Waiting {
            // It has the work, whatever its reply said or will say.
            self.accepted(call);
        } else if self.vendor_of(call).callback.is_none() {
            self.review(Cause::UnknownOutcome);
        }
    }
}
