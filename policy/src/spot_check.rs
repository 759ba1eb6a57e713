//! A random share of a flow's results gets a second look after the fact. That measures how often each vendor is wrong.

use serde::{Deserialize, Serialize};

use crate::{Ms, ProcessId};

/// How many of a vendor's checks are kept one by one. A change is looked for among these.
const LATEST_CHECKS: usize = 60;
/// Past this many the earlier checks count half, so that last year's record fades.
const EARLIER_CHECKS: u64 = 2_000;
/// A change is clear if chance would bring it about less often than this. Each check tries every point of change, so
/// the usual 1 in 20 would raise false alarms all day.
const CHANCE: f64 = 0.0005;
const LEAST_WRONG: u64 = 3;
/// A bad stretch is over after so many right results in a row that it would have had this many wrong ones among them.
const RECOVERY: (u64, f64) = (10, 5.0);
/// The normal distribution's bound for 95% confidence.
const Z: f64 = 1.96;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpotCheck {
    Open,
    Answered { agrees: bool, by: String, at: Ms },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub checked: u64,
    pub wrong: u64,
}

/// The vendor's latest results are wrong more often than those before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worsening {
    pub before: Sample,
    pub lately: Sample,
}

/// What spot checks have found of one vendor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    earlier: Sample,
    /// Whether each was wrong. They are in the order of their processes, since people check in any order.
    latest: Vec<(ProcessId, bool)>,
    pub answered_at: Option<Ms>,
}

impl Sample {
    fn of(checks: &[(ProcessId, bool)]) -> Self {
        Self { checked: checks.len() as u64, wrong: checks.iter().filter(|(_, is_wrong)| *is_wrong).count() as u64 }
    }

    fn plus(self, other: Self) -> Self {
        Self { checked: self.checked + other.checked, wrong: self.wrong + other.wrong }
    }

    pub fn rate(self) -> f64 {
        self.wrong as f64 / self.checked as f64
    }

    /// Wilson's interval, which holds for small samples and for rates near zero too. Something must have been checked.
    pub fn margin(self) -> (f64, f64) {
        let (n, rate) = (self.checked as f64, self.rate());
        let (centre, spread) =
            (rate + Z * Z / (2.0 * n), Z * (rate * (1.0 - rate) / n + (Z / (2.0 * n)).powi(2)).sqrt());
        let bound = |edge: f64| (edge / (1.0 + Z * Z / n)).clamp(0.0, 1.0);
        (bound(centre - spread).min(rate), bound(centre + spread).max(rate))
    }
}

impl Worsening {
    /// Fisher's exact test: how often a random split would put at least this many of the wrong ones in `lately`.
    fn chance(self) -> f64 {
        let (Sample { checked, wrong }, drawn) = (self.before.plus(self.lately), self.lately.checked);
        let ways = |of: u64, take: u64| (0..take).map(|i| (of - i) as f64 / (take - i) as f64).product::<f64>();
        let splits = (self.lately.wrong..=wrong.min(drawn)).map(|k| ways(wrong, k) * ways(checked - wrong, drawn - k));
        splits.sum::<f64>() / ways(checked, drawn)
    }
}

impl Findings {
    pub(crate) fn record(&mut self, process: ProcessId, is_wrong: bool, now: Ms) {
        self.answered_at = Some(now);
        self.latest.insert(self.latest.partition_point(|(other, _)| *other < process), (process, is_wrong));
        if self.latest.len() <= LATEST_CHECKS {
            return;
        }
        // A bad stretch must not become the record that the vendor is held against.
        let is_usual = self.change().is_none_or(|(at, _)| at > LATEST_CHECKS / 2);
        let oldest = self.latest.remove(0);
        if is_usual {
            self.earlier = self.earlier.plus(Sample::of(&[oldest]));
        }
        if self.earlier.checked >= EARLIER_CHECKS {
            self.earlier = Sample { checked: self.earlier.checked / 2, wrong: self.earlier.wrong.div_ceil(2) };
        }
    }

    /// A person has changed the answer to a check.
    pub(crate) fn correct(&mut self, process: ProcessId, is_wrong: bool) {
        self.latest.iter_mut().filter(|(other, _)| *other == process).for_each(|check| check.1 = is_wrong);
    }

    pub fn worsening(&self) -> Option<Worsening> {
        let (at, worsening) = self.change()?;
        let last_wrong = self.latest.iter().rposition(|(_, is_wrong)| *is_wrong)?;
        let right_since = (self.latest.len() - last_wrong - 1) as u64;
        let expected = right_since as f64 * Sample::of(&self.latest[at..=last_wrong]).rate();
        (right_since < RECOVERY.0 || expected < RECOVERY.1).then_some(worsening)
    }

    /// The place in `latest` at which the results most clearly got worse, if they clearly did.
    fn change(&self) -> Option<(usize, Worsening)> {
        let split = |at: usize| {
            let (before, lately) = self.latest.split_at(at);
            (at, Worsening { before: self.earlier.plus(Sample::of(before)), lately: Sample::of(lately) })
        };
        let splits = (0..self.latest.len()).filter(|at| self.latest[*at].1).map(split);
        let chances = splits.filter(|(_, split)| split.lately.wrong >= LEAST_WRONG).map(|each| (each.1.chance(), each));
        chances.filter(|(chance, _)| *chance < CHANCE).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, each)| each)
    }
}
