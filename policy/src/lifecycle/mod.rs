//! A process's life, one file per event. A final state never changes: `enter` is the only way to a new state,
//! and every event looks at the state before it calls that.

mod accept;
mod attempt;
mod conclude;
mod hear;
mod intervene;
mod miss;
mod news;
mod order;
mod poll;
mod provisional;
mod publish;
mod reply;
mod setback;
mod silence;
mod staleness;
mod timers;
mod witness;

pub use accept::{Submission, accept};
pub use intervene::{Intervention, Refusal, Request, needs_force, permits};
pub use provisional::MAX_PARTS;

use seawall_api::{Cause, Outcome, State};

use crate::Ms;
use crate::answer::Answer;
use crate::breaker::{Breaker, Permit, Signal};
use crate::call::Probe;
use crate::effects::Effects;
use crate::entry::{Bearing, Entry, Happened};
use crate::process::Process;
use crate::routing::{self, Lane, Work};
use crate::settings::{FlowSettings, Settings, VendorSettings};
use crate::shared::Shared;

/// A vendor can throttle or call back without end, so past this many entries only the weighty ones are kept.
pub const MAX_ROUTINE_ENTRIES: u32 = 500;

/// One event being applied to one process.
pub struct Step<'a> {
    pub(crate) now: Ms,
    pub(crate) settings: &'a Settings,
    pub(crate) flow: &'a FlowSettings,
    pub(crate) shared: &'a mut Shared,
    pub(crate) effects: &'a mut Effects,
    pub(crate) random: &'a mut fastrand::Rng,
    pub(crate) process: &'a mut Process,
    pub(crate) entries: &'a mut Vec<Entry>,
}

impl<'a> Step<'a> {
    /// The event goes before the timers: an answer that was held up on our side still beats the deadline.
    pub(crate) fn run<R>(&mut self, event: impl FnOnce(&mut Self) -> R) -> R {
        let before = staleness::Standing::of(self.process);
        self.miss_sla_if_late();
        let answer = event(self);
        self.fire_timers();
        self.poll_in_review();
        self.release_key_if_done();
        self.flag_if_stuck();
        self.compare_standing(before);
        self.process.wake_at = self.next_timer();
        answer
    }

    /// Starts the work for which the process stands in `lane`.
    pub(crate) fn start(&mut self, lane: &Lane) {
        // Timers can lag behind a backlog, and nothing may go out past its deadline.
        self.fire_timers();
        if routing::lanes(self.process).contains(lane) {
            match lane.work() {
                // Work can be in doubt from a time when the config called its flow safe to repeat.
                Work::Submit { .. } if self.would_repeat_unasked() => self.review(Cause::UnknownOutcome),
                Work::Submit { .. } => match self.process.latest.filter(|call| self.is_too_late_to_resend(*call)) {
                    Some(call) => self.await_or_review(call),
                    None => self.start_attempt(lane),
                },
                Work::Poll { vendor, kind } => self.start_poll(vendor, kind),
                Work::Publish { .. } => self.start_delivery(),
            }
        }
    }

    fn would_repeat_unasked(&self) -> bool {
        self.process.is_delicate(self.flow) && !self.process.forced && self.process.resend_until.is_none()
    }

    fn enter(&mut self, state: State) {
        assert!(self.process.is_open(), "a final state never changes");
        if self.process.state == State::Waiting && state != State::Waiting {
            self.stop_waiting();
        }
        if self.process.state == State::Review && state != State::Review {
            self.stop_polling_in_review();
        }
        if self.process.state != state {
            self.process.version += 1;
        }
        self.process.state = state;
        self.process.retry_at = None;
    }

    fn note(&mut self, happened: Happened) {
        let is_weighty = match &happened {
            Happened::Entered { .. }
            | Happened::Intervened { .. }
            | Happened::Silence { .. }
            | Happened::Unconfirmed { .. }
            | Happened::Published { .. }
            | Happened::PublicationGivenUp => true,
            Happened::Heard(heard) => {
                heard.bearing == Bearing::Late
                    || (heard.bearing, heard.outcome) == (Bearing::Counted, Outcome::Succeeded)
            }
            _ => false,
        };
        if self.process.entries == MAX_ROUTINE_ENTRIES {
            self.push_entry(Happened::Omitted);
        }
        if is_weighty || self.process.entries < MAX_ROUTINE_ENTRIES {
            self.push_entry(happened);
        }
    }

    fn push_entry(&mut self, happened: Happened) {
        self.process.entries += 1;
        self.entries.push(Entry(self.now, happened));
    }

    fn note_shortage(&mut self, answer: &Answer) {
        answer.shortage.iter().for_each(|shortage| self.shared.ledger.note_shortage(*shortage, self.now));
    }

    fn vendor_of(&self, call: usize) -> &'a VendorSettings {
        self.settings.vendor(&self.process.calls[call].vendor)
    }

    fn vendor_name(&self, call: usize) -> String {
        self.process.calls[call].vendor.clone()
    }

    fn tell_breaker(&mut self, call: usize, permit: Permit, signal: Signal) {
        let vendor = &self.process.calls[call].vendor;
        let state = self.shared.vendor_mut(vendor);
        if state.gate.report(permit, signal, &self.settings.vendor(vendor).gate, self.now) {
            state.breaker_moved(vendor, self.effects, self.settings, self.now);
        }
    }

    /// Reports what became of accepted work, if the breaker still waits to hear.
    fn return_permit(&mut self, call: usize, signal: Signal) {
        let probe = self.process.calls[call].probe.take();
        if let Some(permit) = self.process.calls[call].permit.take() {
            if probe == Some(Probe::Released) {
                self.breaker_of(call).recall_probe(permit);
            }
            self.tell_breaker(call, permit, signal);
        }
    }

    fn breaker_of(&mut self, call: usize) -> &mut Breaker {
        &mut self.shared.vendor_mut(&self.process.calls[call].vendor).gate.breaker
    }

    fn vendor_tally(&mut self, call: usize) -> &mut crate::tally::Tally {
        self.shared.ledger.tallies.vendor(&self.process.calls[call].vendor, self.now)
    }
}
