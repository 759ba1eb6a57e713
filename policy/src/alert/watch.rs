//! A `Watch` turns the readings of one condition into one beginning and one end, however the condition flickers.

use serde::{Deserialize, Serialize};

use crate::health::Source;
use crate::{Ms, is_default};

/// A count that touches zero for a moment is no recovery.
pub(super) const SHORTEST_CALM: Ms = 10_000;
/// An alert that begins again this soon after its end is flapping.
const RELAPSE_WITHIN: Ms = 60 * 60_000;
/// Each relapse makes the condition stay well this many times longer before its alert ends, up to the limit.
const RELAPSE_FACTOR: Ms = 4;
const LONGEST_CALM: Ms = 60 * 60_000;
/// An incident leaves misses and bad results behind for up to five minutes. What outlasts that is news of its own.
pub(super) const AFTERMATH: Ms = 6 * 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Bad,
    /// Bad, but an open alert has told of its cause.
    Explained,
    /// Not bad enough to begin an alert, and not well enough to end one.
    Unsure,
    Well,
}

/// How long a reading must last before it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    pub bad: Ms,
    pub well: Ms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    Began,
    Ended {
        well_since: Ms,
        /// How many separate times the trouble came while the alert was open.
        spells: u32,
    },
}

/// The time after another alert has explained this one's trouble.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Aftermath {
    NotBegun,
    Until(Ms),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub is_open: bool,
    /// Since when, without a break, the readings have spoken for the other state.
    turning_since: Option<Ms>,
    ended_at: Option<Ms>,
    relapses: u32,
    /// How often the trouble has come back since the alert began.
    #[serde(default, skip_serializing_if = "is_default")]
    returns: u32,
    /// What the open alert was put down to when it began.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) causes: Vec<Source>,
    #[serde(default, skip_serializing_if = "is_default")]
    aftermath: Option<Aftermath>,
    /// The number of the vendor's latest outage at the last reading.
    #[serde(default, skip_serializing_if = "is_default")]
    outage: Option<u32>,
}

impl Watch {
    /// In place of one that was lost.
    pub fn afresh(is_open: bool) -> Self {
        Self { is_open, ..Self::default() }
    }

    /// How many outages have begun since the last reading. One can begin and end between two.
    pub(super) fn new_outages(&mut self, latest: u32) -> u32 {
        self.outage.replace(latest).map_or(0, |seen| latest.saturating_sub(seen))
    }

    /// `onsets` is how many spells are known to have begun since the last reading.
    pub(super) fn observe(&mut self, reading: Reading, hold: Hold, onsets: u32, now: Ms) -> Option<Transition> {
        let is_back = self.turning_since.is_some() && reading != Reading::Well;
        if self.is_open {
            self.returns = self.returns.saturating_add(onsets.max(is_back.into()));
        }
        self.aftermath = match (reading, self.aftermath) {
            _ if self.is_open => None,
            (Reading::Well, _) => None,
            (Reading::Explained, _) => Some(Aftermath::NotBegun),
            (_, Some(Aftermath::NotBegun)) => Some(Aftermath::Until(now + AFTERMATH)),
            (_, running) => running.filter(|aftermath| matches!(aftermath, Aftermath::Until(end) if now < *end)),
        };
        let (turns_on, needed) = if self.is_open { (Reading::Well, self.calm(hold)) } else { (Reading::Bad, hold.bad) };
        let is_turning = reading == turns_on && self.aftermath.is_none();
        self.turning_since = is_turning.then(|| self.turning_since.unwrap_or(now).min(now));
        let since = self.turning_since.take_if(|since| now - *since >= needed)?;
        self.is_open = !self.is_open;
        if self.is_open {
            let is_relapse = self.ended_at.is_some_and(|at| now - at < RELAPSE_WITHIN);
            self.relapses = if is_relapse { self.relapses.saturating_add(1) } else { 0 };
            self.returns = onsets.saturating_sub(1);
            Some(Transition::Began)
        } else {
            (self.ended_at, self.causes) = (Some(now), Vec::new());
            Some(Transition::Ended { well_since: since, spells: std::mem::take(&mut self.returns).saturating_add(1) })
        }
    }

    fn calm(&self, hold: Hold) -> Ms {
        let first = if self.relapses > 0 { hold.well.max(SHORTEST_CALM) } else { hold.well };
        first.saturating_mul(RELAPSE_FACTOR.saturating_pow(self.relapses)).min(LONGEST_CALM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOLD: Hold = Hold { bad: 0, well: 30_000 };

    fn changes(hold: Hold, seconds: Ms, reading: impl Fn(Ms) -> Reading) -> Vec<(Ms, Transition)> {
        let mut watch = Watch::default();
        (0..seconds)
            .filter_map(|second| Some((second, watch.observe(reading(second), hold, 0, second * 1000)?)))
            .collect()
    }

    #[test]
    fn a_reading_counts_once_it_has_lasted() {
        let reading = |second| match second {
            0..5 | 20..40 => Reading::Bad,
            40..100 => Reading::Unsure,
            _ => Reading::Well,
        };
        let seen = changes(Hold { bad: 10_000, ..HOLD }, 300, reading);
        assert_eq!(seen, [(30, Transition::Began), (130, Transition::Ended { well_since: 100_000, spells: 1 })]);
    }

    #[test]
    fn a_day_of_flapping_at_any_pace_sends_a_handful_of_messages() {
        for period in [2, 10, 45, 120, 600, 1800, 3000] {
            let flapping = |second| if second % period == 0 { Reading::Bad } else { Reading::Well };
            let seen = changes(HOLD, 86_400, flapping);
            assert!((1..=9).contains(&seen.len()), "every {period} s: {seen:?}");
        }
    }

    #[test]
    fn trouble_that_comes_back_before_the_calm_is_over_is_counted() {
        let reading = |second| if [0, 20, 21, 40, 60].contains(&second) { Reading::Bad } else { Reading::Well };
        assert_eq!(changes(HOLD, 200, reading)[1], (91, Transition::Ended { well_since: 61_000, spells: 4 }));
    }

    #[test]
    fn what_another_alert_explained_is_news_only_if_it_outlasts_the_aftermath() {
        let lasting = |until| {
            move |second| match second {
                0..10 => Reading::Explained,
                _ if second < until => Reading::Bad,
                _ => Reading::Well,
            }
        };
        assert_eq!(changes(HOLD, 1_000, lasting(300)), []);
        assert_eq!(changes(HOLD, 1_000, lasting(1_000)), [(370, Transition::Began)]);
    }

    #[test]
    fn a_quiet_hour_forgives_earlier_flapping() {
        let reading = |second| if [0, 100, 10_000].contains(&second) { Reading::Bad } else { Reading::Well };
        let times: Vec<Ms> = changes(HOLD, 11_000, reading).iter().map(|(second, _)| *second).collect();
        assert_eq!(times, [0, 31, 100, 221, 10_000, 10_031]);
    }
}
