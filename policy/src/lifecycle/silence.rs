//! A vendor has held work until `answer_within` or the deadline. Nothing is decided before it has been asked once more,
//! however long that poll waits for its turn.

use seawall_api::{Cause, State};

use super::Step;
use super::poll::Asked;
use crate::breaker::Signal;
use crate::call::{HeldPermit, LastPoll, Probe};
use crate::entry::{Happened, Leaving};
use crate::outlook::{self, AfterSilence};
use crate::settings::LEASE_MARGIN;
use crate::{Ms, backoff};

/// How often the last poll is tried while it fails, and while it is put off.
const LAST_POLL_TRIES: (u32, u32) = (3, 10);
const LAST_POLL_BACKOFF: (Ms, Ms) = (1_000, 30_000);
/// A deadline does not wait out a longer `Retry-After`.
const LONGEST_WAIT_TO_ASK: Ms = 5 * 60_000;

impl Step<'_> {
    /// `due` is when the answer should have come.
    pub(super) fn overdue(&mut self, index: usize, due: Ms) {
        let vendor = self.vendor_of(index);
        let call = &mut self.process.calls[index];
        call.answer_by = None;
        if !call.can_be_polled(vendor) {
            // If Seawall itself was away at that time, the callback may have come and found nobody.
            self.silence(index, self.now - due <= LEASE_MARGIN);
        } else if self.must_wait_too_long(index) {
            self.silence(index, false);
        } else {
            self.process.calls[index].last_poll = Some(LastPoll::default());
            self.poll_now(index);
        }
    }

    pub(super) fn after_last_poll(&mut self, index: usize, asked: Asked) {
        let tries = match asked {
            Asked::Replied => 1,
            Asked::Failed => LAST_POLL_TRIES.0,
            Asked::PutOff => LAST_POLL_TRIES.1,
        };
        let failures = self.process.calls[index].last_poll.unwrap_or_default().failures + 1;
        if failures >= tries || self.must_wait_too_long(index) {
            return self.silence(index, asked != Asked::PutOff);
        }
        self.process.calls[index].last_poll = Some(LastPoll { failures });
        let delay = backoff::delay(LAST_POLL_BACKOFF.0, LAST_POLL_BACKOFF.1, failures, self.random.f64());
        self.poll_at(index, self.now + delay);
    }

    fn must_wait_too_long(&self, index: usize) -> bool {
        self.process.calls[index].not_before.is_some_and(|at| at > self.now + LONGEST_WAIT_TO_ASK)
    }

    fn silence(&mut self, index: usize, is_vendors_fault: bool) {
        self.process.calls[index].last_poll = None;
        if self.settle_provisionally(index) {
            return;
        }
        let vendor = self.vendor_name(index);
        let is_news = !std::mem::replace(&mut self.process.calls[index].silent, true);
        if is_news {
            self.count_silence(index, is_vendors_fault);
            self.note(Happened::Silence { vendor: vendor.clone() });
        }
        match outlook::after_silence(self.process, self.flow, &vendor, self.now) {
            AfterSilence::Fail | AfterSilence::Review => self.give_up(Cause::Deadline),
            AfterSilence::NextVendor if is_news => self.leave(index, Leaving::Silent),
            AfterSilence::NextVendor | AfterSilence::KeepWaiting => {}
        }
    }

    fn count_silence(&mut self, index: usize, is_vendors_fault: bool) {
        let (call, settings) = (&self.process.calls[index], &self.vendor_of(index).gate.breaker);
        let signal = match (call.permit, call.score) {
            (Some(_), then) if is_vendors_fault => self.breaker_of(index).score_silence(then, settings),
            _ => Signal::Abandoned,
        };
        if is_vendors_fault {
            self.vendor_tally(index).silent += 1;
            self.observe_silence(index);
        }
        self.return_permit(index, signal);
    }

    /// Work that is merely slow must not keep its vendor under test, so a probe holds its place for a while only.
    pub(super) fn time_probe(&mut self, index: usize) {
        let (call, settings) = (&self.process.calls[index], &self.vendor_of(index).gate.breaker);
        let Some(HeldPermit { id, probe: None }) = call.permit else { return };
        let longest = (call.answer_by.unwrap_or(Ms::MAX).min(self.process.deadline_at) - self.now) / 2;
        let hold = self.breaker_of(index).probe_hold(id, settings);
        let probe = hold.map(|hold| Probe::HeldUntil(self.now + hold.min(longest)));
        self.process.calls[index].permit = Some(HeldPermit { id, probe });
    }

    pub(super) fn release_probe_if_due(&mut self, index: usize) {
        let call = &mut self.process.calls[index];
        if let Some(HeldPermit { id, probe: Some(Probe::HeldUntil(until)) }) = call.permit
            && until <= self.now
        {
            call.permit = Some(HeldPermit { id, probe: Some(Probe::Released) });
            self.breaker_of(index).release_probe(id);
        }
    }

    pub(super) fn stop_waiting(&mut self) {
        let Some(index) = self.process.latest.filter(|_| self.process.state == State::Waiting) else { return };
        self.return_permit(index, Signal::Abandoned);
        if self.process.calls[index].prompted == 0 {
            self.stop_polling(index);
        }
        let call = &mut self.process.calls[index];
        (call.answer_by, call.last_poll) = (None, None);
    }
}
