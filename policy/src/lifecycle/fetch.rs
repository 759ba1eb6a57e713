//! A vendor has said that the result is ready, and a further request must get it.
//!
//! A fetch takes the place of the call's polls, and shares their lease, lanes and limits. The vendor has answered, so
//! `answer_within` no longer counts: however long the fetch fails, the work is not sent again.

use seawall_api::Outcome;

use super::Step;
use crate::answer::{Answer, Source};
use crate::call::{CallName, Fetch};
use crate::effects::{BodyKind, Request};
use crate::{Ms, backoff};

/// One try in this many is a poll, since what the vendor said, such as a signed address, may have expired.
const POLL_IN_EVERY: u32 = 4;

impl Step<'_> {
    pub(super) fn begin_fetch(&mut self, index: usize, source: Source, answer: &Answer) {
        let (is_erased, call) = (self.process.erased.is_some(), &mut self.process.calls[index]);
        let Some(body) = answer.to_fetch.as_ref().filter(|_| call.verdict.is_none() && !is_erased) else { return };
        let first_told_by = if source == Source::Poll && call.prompted > 0 { Source::Callback } else { source };
        call.fetch.get_or_insert(Fetch { source: first_told_by, tries: 0 });
        if self.now < self.process.deadline_at {
            (call.answer_by, call.last_poll) = (None, None);
        }
        self.effects.bodies.push((CallName { process: self.process.id, call: index }, BodyKind::Answer, body.clone()));
        if self.process.is_open() && self.process.is_current(index) {
            self.accepted(index);
        }
        // Without the ref that the fetch needs, asking at once would only bring the same poll round again.
        if source != Source::Poll || self.process.calls[index].fits_fetch(self.vendor_of(index)) {
            self.prompt_poll(index);
        }
    }

    /// Work whose result is ready is done. Only a `failover` sends it on, and only where that is safe.
    pub(super) fn would_redo_fetched_work(&self, index: usize, outcome: Outcome) -> bool {
        let would_send = match outcome {
            Outcome::Retry | Outcome::Throttled | Outcome::Unknown => true,
            Outcome::Failover => !self.flow.safe_to_repeat,
            Outcome::Succeeded | Outcome::Pending | Outcome::Rejected => false,
        };
        would_send && self.process.calls[index].fetch.is_some()
    }

    /// Says whether the call's next question is a poll or a fetch, and counts it.
    pub(super) fn take_turn(&mut self, index: usize) -> Request {
        let vendor = self.vendor_of(index);
        let call = &mut self.process.calls[index];
        let (fits_poll, fits_fetch) = (call.fits_poll(vendor), call.fits_fetch(vendor));
        let Some(fetch) = call.fetch.as_mut().filter(|_| fits_fetch) else { return Request::Poll };
        fetch.tries += 1;
        if fits_poll && fetch.tries % POLL_IN_EVERY == 0 { Request::Poll } else { Request::Fetch }
    }

    /// The wait before the call is asked about again. None if it cannot be.
    pub(super) fn wait_between_polls(&mut self, index: usize) -> Option<Ms> {
        let (call, vendor, retry) = (&self.process.calls[index], self.vendor_of(index), self.flow.retry);
        match call.fetch.filter(|_| call.fits_fetch(vendor)) {
            Some(fetch) => Some(backoff::delay(retry.first, retry.max, fetch.tries.max(1), self.random.f64())),
            None => vendor.poll.map(|poll| poll.every),
        }
    }
}
