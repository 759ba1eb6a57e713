//! How many calls a vendor may have in flight. It grows while work waits and calls succeed, and halves when throttled.

use serde::{Deserialize, Serialize};

use crate::Ms;
use crate::settings::{MAX_POOL_CALLS, PoolSettings};

/// After a 429 the pool grows by one per round of calls for this long, instead of doubling straight back into it.
const CAUTION: Ms = 10_000;

/// The pool's count of halvings when a request went out. The 429s of one wave halve it once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave(u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    /// None stands for `core`, whatever that is set to.
    size: Option<u32>,
    wave: Wave,
    cautious_until: Ms,
    successes: u32,
}

impl Pool {
    pub fn size(&self, limits: PoolSettings) -> u32 {
        self.size.unwrap_or(limits.core).min(limits.max)
    }

    pub fn wave(&self) -> Wave {
        self.wave
    }

    pub fn is_throttled(&self, now: Ms) -> bool {
        now < self.cautious_until
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        self.cautious_until += step;
    }

    pub fn reset(&mut self) {
        *self = Self { wave: Wave(self.wave.0 + 1), ..Self::default() };
    }

    pub fn succeeded(&mut self, work_waits: bool, limits: PoolSettings, now: Ms) {
        let size = self.size(limits);
        if size >= limits.max || (size >= limits.core && !work_waits) {
            return;
        }
        self.successes += 1;
        if !self.is_throttled(now) || self.successes >= size {
            (self.size, self.successes) = (Some(size + 1), 0);
        }
    }

    /// Returns whether the vendor is at fault: it refused even one call at a time.
    pub fn throttled(&mut self, wave: Wave, limits: PoolSettings, now: Ms) -> bool {
        if wave != self.wave {
            return false;
        }
        let size = self.size(limits);
        (self.cautious_until, self.successes) = (now + CAUTION, 0);
        if size > 1 {
            (self.size, self.wave) = (Some(size / 2), Wave(wave.0 + 1));
        }
        size == 1
    }
}

/// A pool that carries `arrivals` a second at `latency_ms` each (Little's law) with half as much again to spare,
/// and may grow to clear `backlog` within half a minute. None if `max` is that large already.
pub fn suggest(arrivals: f64, latency_ms: f64, backlog: u64, max: u32) -> Option<PoolSettings> {
    let calls = |per_second: f64| ((per_second * latency_ms / 1000.0).ceil() as u32).clamp(1, MAX_POOL_CALLS);
    let (core, needed) = (calls(arrivals * 1.5), calls(arrivals * 1.5 + backlog as f64 / 30.0));
    (needed > max).then(|| PoolSettings { core, max: needed.max(core * 2).min(MAX_POOL_CALLS) })
}
