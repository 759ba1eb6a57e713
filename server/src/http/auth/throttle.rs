//! Slows repeated failed sign-ins. They are counted by name and source, so that a stranger slows only themselves.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// Room for honest typing mistakes.
const FAILURES_BEFORE_WAITING: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// Two guesses a minute are useless, and a person can sit it out.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const FORGET_AFTER: Duration = Duration::from_secs(15 * 60);
/// Under a megabyte.
const MAX_TALLIES: usize = 10_000;

#[derive(Clone, Copy, Hash)]
pub enum SignInSource {
    /// It has signed in as this user before. Behind a proxy, nothing else tells it from a stranger.
    KnownBrowser,
    Address(IpAddr),
}

impl SignInSource {
    /// One IPv6 subscriber has a whole /64.
    pub fn address(address: IpAddr) -> Self {
        Self::Address(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            v4 => v4,
        })
    }
}

#[derive(Default)]
pub struct Throttle {
    /// Keyed by a hash, so that a long name takes no room.
    tallies: HashMap<u64, Tally>,
    hasher: RandomState,
}

struct Tally {
    failures: u32,
    last: Instant,
}

impl Tally {
    fn failures_at(&self, now: Instant) -> u32 {
        if now < self.last + FORGET_AFTER { self.failures } else { 0 }
    }
}

impl Throttle {
    pub fn wait(&self, name: &str, source: SignInSource, now: Instant) -> Option<Duration> {
        let tally = self.tallies.get(&self.hasher.hash_one((name, source)))?;
        let doublings = tally.failures.checked_sub(FAILURES_BEFORE_WAITING)?;
        let wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(doublings)).min(LONGEST_WAIT);
        (tally.last + wait).checked_duration_since(now).filter(|left| !left.is_zero())
    }

    pub fn record(&mut self, name: &str, source: SignInSource, passed: bool, now: Instant) {
        let key = self.hasher.hash_one((name, source));
        let earlier = self.tallies.remove(&key).map_or(0, |tally| tally.failures_at(now));
        if passed {
            return;
        }
        // The mildest goes, so that a flood of names cannot wash out the one under attack.
        if self.tallies.len() >= MAX_TALLIES
            && let Some((&mildest, _)) = self.tallies.iter().min_by_key(|(_, t)| (t.failures_at(now), t.last))
        {
            self.tallies.remove(&mildest);
        }
        self.tallies.insert(key, Tally { failures: earlier.saturating_add(1), last: now });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(address: &str) -> SignInSource {
        SignInSource::address(address.parse().unwrap())
    }

    fn after_failures(count: u32, source: SignInSource, now: Instant) -> Throttle {
        let mut throttle = Throttle::default();
        (0..count).for_each(|_| throttle.record("kim", source, false, now));
        throttle
    }

    #[test]
    fn the_wait_doubles_up_to_its_cap() {
        let (now, source) = (Instant::now(), from("192.0.2.1"));
        let waits = [4, 5, 6, 9, 10, 1100].map(|count| after_failures(count, source, now).wait("kim", source, now));
        assert_eq!(waits.map(|wait| wait.map_or(0, |wait| wait.as_secs())), [0, 1, 2, 16, 30, 30]);
    }

    #[test]
    fn a_stranger_slows_only_their_own_network() {
        let now = Instant::now();
        let throttle = after_failures(9, from("2001:db8::1"), now);
        assert!(throttle.wait("kim", from("2001:db8::2"), now).is_some());
        assert!(throttle.wait("kim", from("2001:db8:1::1"), now).is_none());
        assert!(throttle.wait("kim", SignInSource::KnownBrowser, now).is_none());
        assert!(throttle.wait("lee", from("2001:db8::1"), now).is_none());
    }

    #[test]
    fn success_and_time_each_clear_the_count() {
        let (now, source) = (Instant::now(), from("192.0.2.1"));
        for (passed, then) in [(true, now), (false, now + FORGET_AFTER)] {
            let mut throttle = after_failures(9, source, now);
            throttle.record("kim", source, passed, then);
            assert!(throttle.wait("kim", source, then).is_none());
        }
    }

    #[test]
    fn a_flood_of_names_is_bounded_and_frees_nobody() {
        let (now, source) = (Instant::now(), from("192.0.2.1"));
        let mut throttle = after_failures(9, source, now);
        (0..MAX_TALLIES + 50).for_each(|n| throttle.record(&n.to_string(), source, false, now));
        assert_eq!(throttle.tallies.len(), MAX_TALLIES);
        assert!(throttle.wait("kim", source, now).is_some());
    }
}
