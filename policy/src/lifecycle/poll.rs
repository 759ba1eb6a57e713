//! Asking a vendor about work that it may have: while the process waits, when a callback says so, and in review.

use seawall_api::{Outcome, State};

use super::Step;
use crate::answer::{Answer, Source};
use crate::call::{Poll, PollKind};
use crate::effects::{Request, Send, Ticket};
use crate::{Ms, backoff};

/// How often a callback with no verdict is followed up, in case the poll fails or the vendor's records lag.
const PROMPTED_POLLS: u32 = 3;
/// A 429 holds back all of the vendor's polls for its `Retry-After`, within these bounds.
const THROTTLED_FOR: (Ms, Ms) = (1_000, 60_000);
const LONGEST_REVIEW_INTERVAL: Ms = 3_600_000;
/// Longer than a bank debit takes.
pub const POLL_IN_REVIEW_FOR: Ms = 30 * 86_400_000;

/// How a poll ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asked {
    /// The vendor replied about the work, with a verdict or without.
    Replied,
    Failed,
    /// It was throttled, or was lost on our side, which says nothing against the vendor.
    PutOff,
}

impl Step<'_> {
    pub(super) fn schedule_first_poll(&mut self, index: usize) {
        let vendor = self.vendor_of(index);
        let call = &self.process.calls[index];
        if let Some(poll) = vendor.poll.filter(|_| call.poll == Poll::None && call.can_be_polled(vendor)) {
            self.poll_at(index, self.now + poll.after);
        }
    }

    pub(super) fn prompt_poll(&mut self, index: usize) {
        if self.process.calls[index].verdict.is_none() {
            self.process.calls[index].prompted = PROMPTED_POLLS;
            self.poll_now(index);
        }
    }

    /// A callback that beat the reply could not be followed up before the reply gave the vendor's ref.
    pub(super) fn resume_prompted_poll(&mut self, index: usize) {
        let call = &self.process.calls[index];
        if call.prompted == PROMPTED_POLLS && matches!(call.poll, Poll::None | Poll::At(_)) {
            self.poll_now(index);
        }
    }

    pub(super) fn poll_now(&mut self, index: usize) {
        let vendor = self.vendor_of(index);
        let call = &mut self.process.calls[index];
        match call.poll {
            Poll::Out { .. } => call.poll_again(),
            Poll::None | Poll::At(_) | Poll::Due(_) if call.can_be_polled(vendor) => self.poll_at(index, self.now),
            Poll::None | Poll::At(_) | Poll::Due(_) => {}
        }
    }

    /// Plans the call's next poll, no sooner than the vendor has asked.
    pub(super) fn poll_at(&mut self, index: usize, at: Ms) {
        // A poll is made from the input.
        if self.process.erased.is_some() {
            return;
        }
        let is_in_review = self.process.state == State::Review;
        let call = &mut self.process.calls[index];
        let at = at.max(call.not_before.unwrap_or(at));
        let kind = match (call.last_poll, call.prompted, is_in_review) {
            (Some(_), ..) => PollKind::Last,
            (_, 1.., _) => PollKind::Prompted,
            (.., true) => PollKind::Review,
            (None, 0, false) => PollKind::Routine,
        };
        call.poll = if at > self.now { Poll::At(at) } else { Poll::Due(kind) };
    }

    /// On a 2xx, `Retry-After` says when it is worth asking, so it puts off only a poll that nothing waits for.
    pub(super) fn take_poll_hint(&mut self, index: usize, answer: &Answer) {
        let call = &mut self.process.calls[index];
        if let (Poll::At(at), Some(wait), None) = (&mut call.poll, answer.retry_after, call.last_poll) {
            *at = (*at).max(self.now + wait);
        }
    }

    /// A vendor may still finish work that is in review. The wait between polls doubles.
    pub(super) fn poll_in_review(&mut self) {
        let awaits_vendor = self.process.state == State::Review && self.process.flagged().is_none();
        let Some((_, since)) = self.process.stuck.filter(|_| awaits_vendor) else { return };
        for index in 0..self.process.calls.len() {
            let vendor = self.vendor_of(index);
            let call = &mut self.process.calls[index];
            let is_worth_asking = call.verdict.is_none() && call.may_be_done() && call.can_be_polled(vendor);
            if !is_worth_asking || call.poll != Poll::None {
                continue;
            }
            let every = vendor.poll.map_or(self.flow.retry.max, |poll| poll.every);
            let at = self.now + backoff::delay(every, LONGEST_REVIEW_INTERVAL.max(every), call.review_polls + 1, 0.0);
            if at <= since + POLL_IN_REVIEW_FOR {
                call.review_polls += 1;
                self.poll_at(index, at);
            }
        }
    }

    pub(super) fn stop_polling_in_review(&mut self) {
        for index in 0..self.process.calls.len() {
            self.process.calls[index].review_polls = 0;
            if self.process.calls[index].prompted == 0 {
                self.stop_polling(index);
            }
        }
    }

    pub(super) fn start_poll(&mut self, vendor: &str, kind: PollKind) {
        let mut calls = self.process.calls.iter();
        let Some(index) = calls.position(|call| call.vendor == vendor && call.poll == Poll::Due(kind)) else {
            return;
        };
        let settings = self.settings.vendor(vendor);
        let request = self.take_turn(index);
        if request == Request::Poll && settings.poll.is_none() {
            return self.after_poll(index, Asked::Replied);
        }
        let lease_until = self.now + settings.lease_for(1);
        let state = self.shared.vendor_mut(vendor);
        state.gate.spend_rate(&settings.gate, self.now);
        state.polls_out += 1;
        self.process.calls[index].poll = Poll::Out { lease_until, again: false };
        let serial = self.process.steady(lease_until);
        self.effects.sends.push(Send::Vendor(request, Ticket { process: self.process.id, call: index, serial }));
    }

    pub fn polled(&mut self, Ticket { call: index, serial, .. }: Ticket, answer: &Answer) {
        let is_awaited = matches!(self.process.calls[index].poll, Poll::Out { lease_until, .. } if self.process.steady(lease_until) == serial);
        // Whatever a rule says, a poll that was turned away tells nothing about the work.
        let was_turned_away = matches!(answer.status, Some(408 | 429 | 500..))
            && (answer.inconclusive
                || matches!(answer.outcome, Outcome::Retry | Outcome::Throttled | Outcome::Unknown));
        let asked = match answer.status {
            _ if answer.shortage.is_some() => Asked::PutOff,
            Some(429) if was_turned_away => Asked::PutOff,
            None if answer.inconclusive => Asked::Failed,
            _ if was_turned_away => Asked::Failed,
            Some(_) | None => Asked::Replied,
        };
        self.note_shortage(answer);
        if was_turned_away {
            self.heed_refusal(index, answer);
        }
        // A month of polls that bring nothing would bury the timeline of a review.
        let is_news = !was_turned_away && (answer.outcome != Outcome::Pending || answer.to_fetch.is_some());
        if self.process.state != State::Review || is_news {
            let nothing = was_turned_away.then(|| answer.without_verdict());
            self.take_later_answer(index, Source::Poll, nothing.as_ref().unwrap_or(answer));
        }
        if is_awaited {
            self.end_poll(index, asked);
            self.poll_in_review();
            self.take_poll_hint(index, answer);
        }
    }

    fn heed_refusal(&mut self, index: usize, answer: &Answer) {
        let call = &mut self.process.calls[index];
        call.not_before = call.not_before.max(answer.retry_after.map(|wait| self.now + wait));
        if answer.status == Some(429) {
            let until = self.now + answer.retry_after.unwrap_or(0).clamp(THROTTLED_FOR.0, THROTTLED_FOR.1);
            let held = &mut self.shared.vendor_mut(&call.vendor).polls_held_until;
            *held = Some(until).max(*held);
        }
    }

    pub(super) fn end_poll(&mut self, index: usize, asked: Asked) {
        let state = self.shared.vendor_mut(&self.process.calls[index].vendor);
        state.polls_out = state.polls_out.saturating_sub(1);
        self.after_poll(index, asked);
    }

    fn after_poll(&mut self, index: usize, asked: Asked) {
        let is_waited_for = self.process.state == State::Waiting && self.process.is_current(index);
        let every = self.wait_between_polls(index);
        let call = &mut self.process.calls[index];
        let is_wanted_again =
            matches!(std::mem::take(&mut call.poll), Poll::Out { again: true, .. }) && every.is_some();
        // A last poll that was turned away has its own limit, which asking again at once would get round.
        if is_wanted_again && (call.last_poll.is_none() || asked == Asked::Replied) {
            return self.poll_at(index, self.now);
        }
        call.prompted = call.prompted.saturating_sub(1);
        if let Some(every) = every.filter(|_| is_waited_for || call.prompted > 0) {
            self.poll_at(index, self.now + every);
        }
        if self.process.calls[index].last_poll.is_some() {
            self.after_last_poll(index, asked);
        }
    }

    /// A poll that is out keeps its lease, so that its answer still frees its place.
    pub(super) fn stop_polling(&mut self, index: usize) {
        let call = &mut self.process.calls[index];
        (call.answer_by, call.last_poll, call.prompted) = (None, None, 0);
        call.poll = match call.poll {
            Poll::Out { lease_until, .. } => Poll::Out { lease_until, again: false },
            Poll::None | Poll::At(_) | Poll::Due(_) => Poll::None,
        };
    }
}
