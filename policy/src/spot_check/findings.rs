//! Whether a vendor's results have got worse.
//!
//! A bad stretch begins where the latest checks are clearly worse than all before them. It is then remembered, so that it
//! needs no fresh proof at each check and never becomes the record that the vendor is held against. It ends when the
//! latest checks are clearly like that record again, or when the stretch as a whole turns out to be no worse.

use serde::{Deserialize, Serialize};

use super::sample::{Sample, Worsening};
use crate::{Ms, ProcessId, is_default};

/// How many of a vendor's checks are kept one by one. A change is looked for among these.
const LATEST_CHECKS: usize = 100;
/// Past this many the earlier checks count half, so that last year's record fades.
const EARLIER_CHECKS: u64 = 2_000;
/// A change is clear if chance would bring it about less often than this. Each check tries every point of change, so
/// the usual 1 in 20 would raise false alarms all day.
const CHANCE: f64 = 0.0005;
const LEAST_WRONG: u64 = 3;
/// A stretch was a false alarm once chance would bring it about more often than this.
const FALSE_ALARM_CHANCE: f64 = 0.05;
/// A recovery takes this many checks, which must be so many times likelier at the usual rate than at the bad one.
const RECOVERY_CHECKS: u64 = 10;
const RECOVERY_ODDS: f64 = 400.0;

/// A process, and whether its result was wrong.
type Check = (ProcessId, bool);

/// What spot checks have found of one vendor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    earlier: Sample,
    /// In the order of their processes, since people check in any order.
    latest: Vec<Check>,
    #[serde(default, skip_serializing_if = "is_default")]
    bad_stretch: Option<BadStretch>,
    pub answered_at: Option<Ms>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct BadStretch {
    since: ProcessId,
    /// Those of its checks that are no longer among the latest.
    earlier: Sample,
}

impl Findings {
    pub fn record(&mut self, process: ProcessId, is_wrong: bool, now: Ms) {
        self.answered_at = Some(now);
        self.latest.insert(self.place_of(process), (process, is_wrong));
        if self.latest.len() > LATEST_CHECKS {
            let oldest = self.latest.remove(0);
            let stretch = self.bad_stretch.as_mut().filter(|stretch| oldest.0 >= stretch.since);
            add_fading(stretch.map_or(&mut self.earlier, |stretch| &mut stretch.earlier), sample(&[oldest]));
        }
        self.judge();
    }

    /// A person has changed the answer to a check.
    pub fn correct(&mut self, process: ProcessId, is_wrong: bool) {
        self.latest.iter_mut().filter(|(other, _)| *other == process).for_each(|check| check.1 = is_wrong);
        self.judge();
    }

    pub fn worsening(&self) -> Option<Worsening> {
        let stretch = self.bad_stretch?;
        let (before, lately) = self.latest.split_at(self.place_of(stretch.since));
        Some(Worsening { before: self.earlier.plus(sample(before)), lately: stretch.earlier.plus(sample(lately)) })
    }

    fn place_of(&self, process: ProcessId) -> usize {
        self.latest.partition_point(|(other, _)| *other < process)
    }

    fn judge(&mut self) {
        // While all of a stretch is among the latest, further checks can show that it began elsewhere.
        if self.bad_stretch.is_none_or(|stretch| stretch.earlier.checked == 0) {
            let found = self.change().map(|since| BadStretch { since, earlier: Sample::default() });
            self.bad_stretch = found.or(self.bad_stretch);
        }
        let Some((stretch, worsening)) = self.bad_stretch.zip(self.worsening()) else { return };
        let start = self.place_of(stretch.since);
        if worsening.chance() > FALSE_ALARM_CHANCE {
            add_fading(&mut self.earlier, stretch.earlier);
            self.bad_stretch = None;
        } else if let Some(end) = self.recovery(start, worsening) {
            self.latest.drain(start..end);
            self.bad_stretch = None;
        }
    }

    /// The process at which the results most clearly got worse, if they clearly did.
    fn change(&self) -> Option<ProcessId> {
        let all = self.earlier.plus(sample(&self.latest));
        let starts = self.tails(0).filter(|(at, lately)| self.latest[*at].1 && lately.wrong >= LEAST_WRONG);
        let chances = starts.map(|(at, lately)| (at, Worsening { before: all.minus(lately), lately }.chance()));
        let (at, _) = chances.filter(|(_, chance)| *chance < CHANCE).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(self.latest[at].0)
    }

    /// The place in `latest` from which the results are as good as before, if they clearly are.
    fn recovery(&self, start: usize, Worsening { before, lately }: Worsening) -> Option<usize> {
        // The half keeps a spotless record from making one wrong result impossible.
        let usual = (before.wrong as f64 + 0.5) / (before.checked as f64 + 1.0);
        let is_like_before = |(at, tail): &(usize, Sample)| {
            if *at == start {
                // A stretch that is only a little worse would take more checks to rule out than are kept.
                return tail.checked == LATEST_CHECKS as u64 && tail.rate() <= usual;
            }
            // A stretch is noticed when it looks its worst, so it is taken to be as mild as its margin allows.
            let (bad, _) = lately.minus(*tail).margin();
            !self.latest[*at].1 && bad > usual && tail.odds(usual, bad) > RECOVERY_ODDS
        };
        self.tails(start).filter(|(_, tail)| tail.checked >= RECOVERY_CHECKS).find(is_like_before).map(|(at, _)| at)
    }

    /// Each place in `latest` from the last back to `first`, with the checks from there on.
    fn tails(&self, first: usize) -> impl Iterator<Item = (usize, Sample)> {
        (first..self.latest.len()).rev().scan(Sample::default(), |tail, at| {
            *tail = tail.plus(Sample { checked: 1, wrong: self.latest[at].1.into() });
            Some((at, *tail))
        })
    }
}

fn sample(checks: &[Check]) -> Sample {
    Sample { checked: checks.len() as u64, wrong: checks.iter().filter(|(_, is_wrong)| *is_wrong).count() as u64 }
}

fn add_fading(sum: &mut Sample, more: Sample) {
    *sum = sum.plus(more);
    if sum.checked >= EARLIER_CHECKS {
        *sum = Sample { checked: sum.checked / 2, wrong: sum.wrong.div_ceil(2).min(sum.checked / 2) };
    }
}
