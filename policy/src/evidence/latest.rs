//! The latest events of one kind. A fixed span of time would be empty on a quiet night, and a fixed number would cover
//! a few milliseconds of a rush, so both are kept and the larger is used.

use serde::{Deserialize, Serialize};

use crate::Ms;
use crate::tally::{STEP, span_start};

/// How many events are remembered however old they are.
const LAST_EVENTS: u64 = 20;
/// Every event of this long is counted.
const BUSY_WINDOW: Ms = 15_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Latest<K> {
    /// Runs of one kind, oldest first: the kind, how many, and the time of the last.
    runs: Vec<(K, u64, Ms)>,
    /// The kind, how many, and the start of the span that they fell in.
    spans: Vec<(K, u64, Ms)>,
}

impl<K> Default for Latest<K> {
    fn default() -> Self {
        Self { runs: Vec::new(), spans: Vec::new() }
    }
}

/// The events to judge by.
#[derive(Clone, Debug)]
pub struct Sample<K> {
    counts: Vec<(K, u64, Ms)>,
    /// How many of the newest are of one kind, if the sample is the remembered few.
    quiet_run: Option<(K, u64)>,
}

impl<K: Copy + PartialEq> Latest<K> {
    pub(crate) fn record(&mut self, kind: K, now: Ms) {
        match self.runs.last_mut() {
            // A run is forgotten by the time of its last event, so a long gap starts a new one.
            Some((last, count, at)) if *last == kind && now - *at < BUSY_WINDOW => (*count, *at) = (*count + 1, now),
            Some(_) | None => self.runs.push((kind, 1, now)),
        }
        if self.runs.iter().map(|run| run.1).sum::<u64>() > LAST_EVENTS {
            self.runs[0].1 -= 1;
            self.runs.retain(|run| run.1 > 0);
        }
        let start = span_start(now, STEP);
        self.spans.retain(|span| span.2 > now - BUSY_WINDOW);
        match self.spans.iter_mut().find(|span| (span.0, span.2) == (kind, start)) {
            Some(span) => span.1 += 1,
            None => self.spans.push((kind, 1, start)),
        }
    }

    /// Forgets all but the newest unbroken run of this kind.
    pub(crate) fn keep_last_run(&mut self, kind: K) {
        let start = self.runs.iter().rposition(|run| run.0 != kind).map_or(0, |other| other + 1);
        self.runs.drain(..start);
        self.spans.clear();
    }

    pub fn last(&self) -> Option<(K, Ms)> {
        self.runs.last().map(|(kind, _, at)| (*kind, *at))
    }

    /// Leaves out what is older than `max_age`.
    pub fn sample(&self, now: Ms, max_age: Ms) -> Sample<K> {
        let within =
            |events: &[(K, u64, Ms)], age: Ms| Vec::from_iter(events.iter().copied().filter(|e| now - e.2 < age));
        let busy = Sample { counts: within(&self.spans, BUSY_WINDOW.min(max_age)), quiet_run: None };
        if busy.total() > LAST_EVENTS {
            return busy;
        }
        let counts = within(&self.runs, max_age);
        let run = |kind: K| counts.iter().rev().take_while(|run| run.0 == kind).map(|run| run.1).sum();
        Sample { quiet_run: counts.last().map(|last| (last.0, run(last.0))), counts }
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        self.runs.iter_mut().chain(&mut self.spans).for_each(|event| event.2 += step);
    }
}

impl<K: Copy + PartialEq> Sample<K> {
    pub fn total(&self) -> u64 {
        self.counts.iter().map(|count| count.1).sum()
    }

    pub fn count(&self, kinds: &[K]) -> u64 {
        self.counts.iter().filter(|count| kinds.contains(&count.0)).map(|count| count.1).sum()
    }

    /// Whether traffic is light, and its newest `length` events were all of this kind.
    pub fn ends_with(&self, kind: K, length: u64) -> bool {
        self.quiet_run.is_some_and(|run| run.0 == kind && run.1 >= length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_the_last_events_or_else_the_busy_window() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let (mut latest, mut all, mut now) = (Latest::default(), Vec::new(), 1_000_000);
            let (gap, bad_percent) = (2_i64.pow(random.u32(1..18)), random.u8(..=100));
            for _ in 0..random.usize(1..120) {
                now += random.i64(0..gap);
                all.push((random.u8(..100) < bad_percent, now));
                latest.record(all[all.len() - 1].0, now);
            }
            now += random.i64(0..2 * BUSY_WINDOW);
            let busy = all.iter().filter(|(_, at)| now - span_start(*at, STEP) < BUSY_WINDOW).count();
            let expected = &all[all.len().saturating_sub(busy.max(LAST_EVENTS as usize))..];
            let sample = latest.sample(now, Ms::MAX);
            let bad = expected.iter().filter(|(is_bad, _)| *is_bad).count();
            assert_eq!((sample.total(), sample.count(&[true])), (expected.len() as u64, bad as u64));
        }
    }
}
