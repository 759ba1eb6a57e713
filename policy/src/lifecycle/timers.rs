//! Everything that happens to a process because time passes. Each timer that fires is cleared or moved on.

use seawall_api::{Cause, State};

use super::Step;
use super::poll::Asked;
use crate::Ms;
use crate::call::{Call, Poll};
use crate::entry::Happened;
use crate::process::Sla;
use crate::publication::Publication;

impl Step<'_> {
    pub(super) fn fire_timers(&mut self) {
        let now = self.now;
        let is_due = |timer: Option<Ms>| timer.is_some_and(|at| at <= now);
        if let Some(attempt) = self.process.in_flight.take_if(|attempt| attempt.lease.until <= now) {
            self.lapse(attempt);
        }
        for call in 0..self.process.calls.len() {
            match self.process.calls[call].poll {
                Poll::At(at) if at <= now => self.poll_at(call, at),
                Poll::Out { lease_until, .. } if lease_until <= now => self.end_poll(call, Asked::PutOff),
                Poll::None | Poll::At(_) | Poll::Due(_) | Poll::Out { .. } => {}
            }
            self.release_probe_if_due(call);
            if let Some(due) = self.process.calls[call].answer_by.filter(|at| *at <= now) {
                self.overdue(call, due);
            }
        }
        if let Some(call) = self.process.latest.filter(|_| is_due(self.resend_timer())) {
            self.await_or_review(call);
        }
        if is_due(self.process.retry_at) {
            self.enter(State::Queued);
        }
        self.stop_if_expired();
        if is_due(self.deadline_timer()) {
            self.deadline();
        }
        self.fire_publication_timers();
    }

    fn deadline(&mut self) {
        match self.process.latest.filter(|_| self.process.state == State::Waiting) {
            Some(call) => self.overdue(call, self.process.deadline_at),
            None if self.is_going_round() => {
                let was_tried = |vendor: &String| self.process.calls.iter().any(|call| call.vendor == *vendor);
                let cause = if self.flow.vendors.iter().all(was_tried) { Cause::Exhausted } else { Cause::Deadline };
                self.give_up_by(self.flow.on_exhausted, cause)
            }
            None => self.give_up(Cause::Deadline),
        }
    }

    /// While a last poll is owed, its end is what brings the deadline on.
    fn deadline_timer(&self) -> Option<Ms> {
        let awaits_last_poll = self.process.latest_call().is_some_and(|call| call.last_poll.is_some());
        (self.process.is_running() && !awaits_last_poll).then_some(self.process.deadline_at)
    }

    fn resend_timer(&self) -> Option<Ms> {
        self.process.resend_until().filter(|_| self.process.in_flight.is_none())
    }

    /// When it has been open too long, and when the application has gone untold too long.
    fn stuck_timers(&self) -> [Option<Ms>; 2] {
        let process = &self.process;
        let opened_at = process.is_running().then(|| process.opened_at());
        let owed_since = process.untold().first().map(|publication| publication.at);
        [opened_at, owed_since].map(|since| since.map(|at| at + self.flow.stuck_after))
    }

    pub(super) fn mark_if_stuck(&mut self) {
        if self.process.state == State::Review {
            return;
        }
        let [open_too_long, undelivered] = self.stuck_timers().map(|timer| timer.filter(|at| *at <= self.now));
        let stuck = self.process.holdup().zip(open_too_long).or(undelivered.map(|since| (Cause::Undelivered, since)));
        if let (None, Some((cause, _))) = (self.process.stuck, stuck) {
            self.note(Happened::Stuck { cause });
        }
        self.process.stuck = stuck;
    }

    pub(super) fn next_timer(&self) -> Option<Ms> {
        let process = &self.process;
        if process.is_scheduled {
            return None;
        }
        let lease = process.in_flight.map(|attempt| attempt.lease.until);
        let sla = (process.sla == Sla::Open).then(|| process.started_at() + self.flow.sla.within);
        ([lease, sla, process.retry_at, self.resend_timer(), self.deadline_timer()].into_iter().flatten())
            .chain(self.expiry_timer())
            .chain(self.stuck_timers().into_iter().flatten().filter(|at| *at > self.now))
            .chain(process.calls.iter().filter_map(Call::wake_at))
            .chain(process.publications.iter().filter_map(Publication::wake_at))
            .min()
    }
}
