//! A process's life, with one file for each kind of event.
//!
//! A `Step` applies one event to one process. The event may change the process, count something in the shared state,
//! add timeline entries and ask for requests to be sent. The step then fires the process's timers that are due, and
//! works out its next one. A process that is accepted is `queued`; an attempt makes it `calling`; the reply makes it
//! `waiting`, `retrying` or final; and what Seawall cannot settle goes to `review`.
//!
//! A final state never changes: `enter` is the only way to a new state, and it refuses a process that is final.

mod accept;
mod answer;
mod attempt;
mod callback;
mod conclude;
mod erase;
mod evidence;
mod expiry;
mod fetch;
mod flag;
mod intervene;
mod miss;
mod order;
mod poll;
mod prepare;
mod provisional;
mod publish;
mod reply;
mod retry;
mod settings;
mod silence;
mod spot_check;
mod staleness;
mod timers;

pub use accept::Submission;
pub(crate) use accept::accept;
pub use intervene::{ActionRequest, Intervention, Position, Refusal, needs_force, permits};
pub use provisional::MAX_PARTS;

use seawall_api::{Outcome, State};

use crate::Ms;
use crate::answer::Answer;
use crate::breaker::{Breaker, Permit, Signal};
use crate::call::{HeldPermit, Probe};
use crate::effects::Effects;
use crate::entry::{Entry, Happened, Relevance};
use crate::lane::{Lane, lanes};
use crate::process::Process;
use crate::settings::{FlowSettings, Settings, VendorSettings};
use crate::shared::Shared;

/// A vendor can throttle or call back without end, so past this many entries only the weighty ones are kept.
pub const MAX_ROUTINE_ENTRIES: u32 = 500;

/// One event being applied to one process.
pub struct Step<'a> {
    pub(crate) now: Ms,
    pub(crate) settings: &'a Settings,
    pub(crate) flow: &'a FlowSettings,
    pub(crate) lacks_token: &'a (dyn Fn(&str) -> bool + Sync),
    pub(crate) shared: &'a mut Shared,
    pub(crate) effects: &'a mut Effects,
    pub(crate) random: &'a mut fastrand::Rng,
    pub(crate) process: &'a mut Process,
    pub(crate) entries: &'a mut Vec<Entry>,
}

impl<'a> Step<'a> {
    /// The event goes before the timers: an answer that was held up on our side still beats the deadline.
    pub(crate) fn run<R>(&mut self, event: impl FnOnce(&mut Self) -> R) -> R {
        let before = staleness::Basis::of(self.process);
        self.follow_settings();
        self.begin_if_due();
        self.miss_sla_if_late();
        self.note_expiry();
        let answer = event(self);
        self.fire_timers();
        self.poll_in_review();
        self.release_key_if_done();
        self.mark_if_stuck();
        self.compare_basis(before);
        self.process.wake_at = self.next_timer();
        self.process.expiry_timer = self.expiry_timer().filter(|_| !self.process.is_scheduled);
        answer
    }

    /// Starts the work for which the process stands in `lane`.
    pub(crate) fn start(&mut self, lane: &Lane) {
        // Timers can lag behind a backlog, and nothing may go out past its deadline or its expiry.
        self.fire_timers();
        match lane {
            _ if !lanes(self.process).contains(lane) => {}
            // Work can be in doubt from a time when the config called its flow safe to repeat.
            Lane::Submit(_) if self.would_repeat_unasked() => self.review_for_risk(),
            Lane::Submit(lane) => match self.process.latest.filter(|call| self.is_too_late_to_resend(*call)) {
                Some(call) => self.await_or_review(call),
                None => self.start_attempt(lane),
            },
            Lane::Poll { vendor, kind } => self.start_poll(vendor, *kind),
            Lane::Publish { .. } => self.start_delivery(),
        }
    }

    fn would_repeat_unasked(&self) -> bool {
        self.process.risks_duplicate(self.flow) && !self.process.is_forced() && self.process.resend_until().is_none()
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
            | Happened::LedTo { .. }
            | Happened::Erased { .. }
            | Happened::Expired
            | Happened::Silence { .. }
            | Happened::Unconfirmed { .. }
            | Happened::Published { .. }
            | Happened::PublicationGivenUp => true,
            Happened::Heard(heard) => {
                heard.relevance == Relevance::Late
                    || (heard.relevance, heard.outcome) == (Relevance::Counted, Outcome::Succeeded)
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
        let mut entry = Entry(self.now, happened);
        if self.process.erased.is_some() {
            self.process.erase_from(&mut entry);
        }
        self.process.entries += 1;
        self.entries.push(entry);
    }

    fn note_shortage(&mut self, answer: &Answer) {
        answer.shortage.iter().for_each(|shortage| self.shared.global.note_shortage(*shortage, self.now));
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
        if let Some(HeldPermit { id, probe }) = self.process.calls[call].permit.take() {
            if probe == Some(Probe::Released) {
                self.breaker_of(call).recall_probe(id);
            }
            self.tell_breaker(call, id, signal);
        }
    }

    fn breaker_of(&mut self, call: usize) -> &mut Breaker {
        &mut self.shared.vendor_mut(&self.process.calls[call].vendor).gate.breaker
    }

    fn vendor_tally(&mut self, call: usize) -> &mut crate::tally::Tally {
        self.shared.global.tallies.vendor(&self.process.calls[call].vendor, self.now)
    }
}
