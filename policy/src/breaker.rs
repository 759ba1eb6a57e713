//! A breaker stops requests to a vendor or receiver that is failing, and finds out when it works again.
//!
//! While it is closed, requests go out and their failures are counted. Too many open it, and nothing goes out for
//! `open_for`. It is then half-open: a few requests, the probes, go out. One failure opens it again, and enough
//! successes close it.
//!
//! Each request takes a permit, which is reported back exactly once. A permit belongs to the state in which it was
//! given, so a report from before the latest transition changes nothing.

use serde::{Deserialize, Serialize};

use crate::settings::BreakerSettings;
use crate::tally::span_start;
use crate::{Ms, backoff, is_default};

/// The window moves on in this many steps.
const WINDOW_SLICES: Ms = 10;

/// The breaker's generation when a request was let through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Permit(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Closed,
    Open {
        until: Ms,
    },
    HalfOpen {
        out: u32,
        passed: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The submit was good, and brought the answer with it.
    Done,
    /// The submit was good. One of the last four below follows on the same permit.
    Accepted,
    Failed,
    /// The submit says nothing about the vendor's health.
    Uncounted,
    Answered,
    Silent,
    /// The work is unanswered, but the vendor has answered most other work since it took this.
    Slow,
    /// Nobody waits for the answer any more.
    Abandoned,
}

/// How many calls a vendor has ever given a final answer to, and how many it has left unanswered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score(u64, u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Breaker {
    pub phase: Phase,
    pub since: Option<Ms>,
    pub by_silence: bool,
    generation: Permit,
    submits: Window,
    answers: Window,
    #[serde(default, skip_serializing_if = "is_default")]
    pub score: Score,
    /// Probes of this test that gave up their places before they were answered.
    #[serde(default, skip_serializing_if = "is_default")]
    released: u32,
}

impl Breaker {
    /// How many more requests may go out.
    pub fn room(&self, settings: &BreakerSettings) -> u32 {
        match self.phase {
            Phase::Closed => u32::MAX,
            Phase::Open { .. } => 0,
            // A probe may then take long over its answer, and must not keep quicker ones from deciding.
            Phase::HalfOpen { out, .. } if self.by_silence => settings.probes.saturating_sub(out),
            Phase::HalfOpen { out, passed } => settings.probes.saturating_sub(out + passed),
        }
    }

    pub fn permit(&mut self) -> Permit {
        if let Phase::HalfOpen { out, .. } = &mut self.phase {
            *out += 1;
        }
        self.generation
    }

    /// Whether the call under this permit is a probe that passes only once it is answered.
    fn awaits_answer(&self, permit: Permit) -> bool {
        permit == self.generation && self.by_silence && matches!(self.phase, Phase::HalfOpen { .. })
    }

    /// How long such a probe keeps its place. It doubles with each round, so a dead vendor is sent little work.
    pub(crate) fn probe_hold(&self, permit: Permit, settings: &BreakerSettings) -> Option<Ms> {
        let round = self.released / settings.probes + 1;
        self.awaits_answer(permit).then(|| backoff::delay(settings.open_for, Ms::MAX, round, 0.0))
    }

    pub(crate) fn release_probe(&mut self, permit: Permit) {
        if let (true, Phase::HalfOpen { out, .. }) = (self.awaits_answer(permit), &mut self.phase) {
            *out = out.saturating_sub(1);
            self.released += 1;
        }
    }

    /// Gives a released probe a place again, so that it can be reported like any other.
    pub(crate) fn recall_probe(&mut self, permit: Permit) {
        if self.awaits_answer(permit) {
            self.permit();
        }
    }

    pub(crate) fn score_answer(&mut self) {
        self.score.0 += 1;
        self.answers.consecutive = 0;
    }

    /// Weighs a silence against all that the vendor has done since it accepted that call, at the score `then`.
    pub(crate) fn score_silence(&mut self, then: Score, settings: &BreakerSettings) -> Signal {
        self.score.1 += 1;
        let (answered, unanswered) = (self.score.0.saturating_sub(then.0), self.score.1.saturating_sub(then.1));
        let is_mostly_silent = unanswered * 100 >= (answered + unanswered) * u64::from(settings.failure_percent);
        if is_mostly_silent { Signal::Silent } else { Signal::Slow }
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        if let Phase::Open { until } = &mut self.phase {
            *until += step;
        }
        let slices = self.submits.slices.iter_mut().chain(&mut self.answers.slices);
        slices.map(|(from, ..)| from).chain(&mut self.since).for_each(|at| *at += step);
    }

    pub fn failures_in_a_row(&self) -> u32 {
        self.submits.consecutive
    }

    pub(crate) fn generation(&self) -> Permit {
        self.generation
    }

    pub fn next_test_at(&self) -> Option<Ms> {
        match self.phase {
            Phase::Open { until } => Some(until),
            Phase::Closed | Phase::HalfOpen { .. } => None,
        }
    }

    pub fn status(&self) -> seawall_api::Breaker {
        match self.phase {
            Phase::Closed => seawall_api::Breaker::Closed,
            Phase::Open { .. } => seawall_api::Breaker::Open,
            Phase::HalfOpen { .. } => seawall_api::Breaker::HalfOpen,
        }
    }

    /// Returns whether there was a transition.
    pub fn tick(&mut self, settings: &BreakerSettings, now: Ms) -> bool {
        match self.phase {
            Phase::Open { until } if until <= now => {
                self.enter(Phase::HalfOpen { out: 0, passed: 0 }, self.by_silence, now)
            }
            // Checked here too, because a restart may have lowered `probes`.
            Phase::HalfOpen { passed, .. } if passed >= settings.probes => self.enter(Phase::Closed, false, now),
            Phase::Closed | Phase::Open { .. } | Phase::HalfOpen { .. } => false,
        }
    }

    /// Returns whether there was a transition.
    pub fn report(&mut self, permit: Permit, signal: Signal, settings: &BreakerSettings, now: Ms) -> bool {
        if permit != self.generation {
            return false;
        }
        let open = Phase::Open { until: now + settings.open_for };
        match &mut self.phase {
            Phase::Open { .. } => false,
            Phase::Closed => {
                let (window, bad, by_silence) = match signal {
                    Signal::Done | Signal::Accepted => (&mut self.submits, false, false),
                    Signal::Failed => (&mut self.submits, true, false),
                    Signal::Answered => (&mut self.answers, false, true),
                    Signal::Silent | Signal::Slow => (&mut self.answers, true, true),
                    Signal::Uncounted | Signal::Abandoned => return false,
                };
                let may_trip = !matches!(signal, Signal::Answered | Signal::Slow);
                window.trips_on(bad, settings, now) && may_trip && self.enter(open, by_silence, now)
            }
            Phase::HalfOpen { out, passed } => {
                match (signal, self.by_silence) {
                    (Signal::Failed, _) | (Signal::Silent, true) => return self.enter(open, self.by_silence, now),
                    (Signal::Done, _) | (Signal::Accepted, false) | (Signal::Answered, true) => *passed += 1,
                    (Signal::Uncounted, _) | (Signal::Slow | Signal::Abandoned, true) => {}
                    (Signal::Accepted, true)
                    | (Signal::Answered | Signal::Silent | Signal::Slow | Signal::Abandoned, false) => {
                        return false;
                    }
                }
                *out = out.saturating_sub(1);
                self.tick(settings, now)
            }
        }
    }

    /// A ping stands for the whole test. Returns whether there was a transition.
    pub(crate) fn report_ping(&mut self, has_passed: bool, settings: &BreakerSettings, now: Ms) -> bool {
        match (self.phase, has_passed) {
            (Phase::Closed | Phase::Open { .. }, _) => false,
            (Phase::HalfOpen { .. }, true) => self.enter(Phase::Closed, false, now),
            (Phase::HalfOpen { .. }, false) => {
                self.enter(Phase::Open { until: now + settings.open_for }, self.by_silence, now)
            }
        }
    }

    /// Whether it has opened, and no test has passed since.
    pub fn has_no_good_news(&self) -> bool {
        matches!(self.phase, Phase::Open { .. } | Phase::HalfOpen { passed: 0, .. })
    }

    fn enter(&mut self, phase: Phase, by_silence: bool, now: Ms) -> bool {
        let generation = Permit(self.generation.0 + 1);
        *self = Self { phase, since: Some(now), by_silence, generation, score: self.score, ..Self::default() };
        true
    }
}

/// When a piece of work last counted against a breaker. One bad input must not stop a good vendor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastFailure(Option<(Permit, Ms)>);

impl LastFailure {
    /// `Failed` once in a window, and `Uncounted` for the rest of it.
    pub fn count(&mut self, permit: Permit, settings: &BreakerSettings, now: Ms) -> Signal {
        if self.0.is_some_and(|(counted, at)| counted == permit && now < at + settings.window) {
            return Signal::Uncounted;
        }
        self.0 = Some((permit, now));
        Signal::Failed
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        self.0.iter_mut().for_each(|(_, at)| *at += step);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Window {
    /// Start, calls and failures.
    slices: Vec<(Ms, u64, u64)>,
    consecutive: u32,
}

impl Window {
    fn trips_on(&mut self, bad: bool, settings: &BreakerSettings, now: Ms) -> bool {
        let start = span_start(now, (settings.window / WINDOW_SLICES).max(1));
        self.slices.retain(|(from, ..)| *from > now - settings.window);
        match self.slices.last_mut() {
            Some((from, calls, failures)) if *from >= start => {
                (*calls, *failures) = (*calls + 1, *failures + u64::from(bad))
            }
            Some(_) | None => self.slices.push((start, 1, bad.into())),
        }
        self.consecutive = if bad { self.consecutive + 1 } else { 0 };
        let (calls, failures) = self.slices.iter().fold((0, 0), |sum, slice| (sum.0 + slice.1, sum.1 + slice.2));
        let too_many =
            calls >= settings.min_calls.into() && failures * 100 >= calls * u64::from(settings.failure_percent);
        self.consecutive >= settings.consecutive || too_many
    }
}
