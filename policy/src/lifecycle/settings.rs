//! Sets a process's timers as they would be, had today's config always been in force.

use seawall_api::State;

use super::Step;
use crate::Ms;
use crate::call::Poll;

impl Step<'_> {
    /// It may be repeated. The other timers are worked out anew in every step.
    pub(super) fn follow_settings(&mut self) {
        let outdated = self.shared.global.outdated.get(&self.process.flow);
        if !outdated.is_some_and(|outdated| outdated.covers(self.process.id)) || !self.process.is_running() {
            return;
        }
        self.process.deadline_at = self.process.opened_at() + self.flow.deadline;
        let Some(index) = self.process.latest.filter(|_| self.process.state == State::Waiting) else { return };
        let last_poll = self.process.calls[index].last_poll.take();
        self.time_answer(index);
        let (vendor, call) = (self.vendor_of(index), &mut self.process.calls[index]);
        // A last poll counts as such only if it leaves once the new limit is over.
        let leaves_at = match call.poll {
            Poll::Out { lease_until, .. } => lease_until - vendor.lease_for(1),
            Poll::None | Poll::At(_) | Poll::Due(_) => self.now,
        };
        if last_poll.is_some() && leaves_at >= call.answer_by.unwrap_or(Ms::MAX).min(self.process.deadline_at) {
            (call.last_poll, call.answer_by) = (last_poll, None);
            return;
        }
        let Some(poll) = vendor.poll.filter(|_| call.fits_poll(vendor)) else { return };
        let first_at = call.accepted_at.unwrap_or(call.first_sent_at) + poll.after;
        match call.poll {
            Poll::None => self.poll_at(index, first_at),
            Poll::At(at) => self.poll_at(index, at.min(first_at.max(self.now + poll.every))),
            Poll::Due(_) | Poll::Out { .. } => {}
        }
    }
}
