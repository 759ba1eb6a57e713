//! A stored process can be valid JSON and still be one that no event could have made.

use std::ops::Range;

use seawall_api::State;

use crate::Ms;
use crate::call::Poll;
use crate::process::Process;

/// From 1970 to the year 9000, so that adding any configured wait still gives a date.
const DATES: Range<Ms> = 0..221_845_392_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    MissingCall,
    FinishedButWaiting,
    NoTimer,
    NoOrderKey,
    NotADate,
}

impl Process {
    /// What makes it impossible, if anything. The lifecycle and the views rely on all that is checked here.
    pub fn flaw(&self) -> Option<Flaw> {
        let mut calls = self.latest.into_iter().chain(self.in_flight.map(|attempt| attempt.call));
        let renewed_at = self.renewal.as_ref().map(|renewal| renewal.at);
        let mut dates = [self.created_at, self.deadline_at].into_iter().chain(self.finished_at).chain(renewed_at);
        let waits_for_its_time = self.state == State::Queued && self.scheduled_for().is_some();
        let waits_for_poll = self.calls.iter().any(|call| matches!(call.poll, Poll::Due(_)));
        if calls.any(|call| call >= self.calls.len()) {
            Some(Flaw::MissingCall)
        } else if !self.is_open() && (self.is_scheduled || self.retry_at.or(self.resend_until()).is_some()) {
            Some(Flaw::FinishedButWaiting)
        } else if self.is_running() && self.wake_at.is_none() && !waits_for_poll && !waits_for_its_time {
            Some(Flaw::NoTimer)
        } else if self.order_key.is_none() && self.holds_key() {
            Some(Flaw::NoOrderKey)
        } else {
            (dates.any(|at| !DATES.contains(&at)) || self.begins_at() >= DATES.end).then_some(Flaw::NotADate)
        }
    }
}
