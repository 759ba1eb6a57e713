//! What happened to a vendor or a flow within one span of time. The dashboard reads these and never history.

use std::collections::BTreeMap;

use seawall_api::{Cause, Outcome, State};
use serde::{Deserialize, Serialize};

use crate::histogram::Histogram;
use crate::{Ms, is_default, named};

/// Among `errors`, the attempts whose lease ran out.
pub const LAPSED: &str = "lapsed";
/// The finest span that is tallied.
pub const STEP: Ms = 5_000;
/// Labels and error names come from vendors, so one tally keeps only so many kinds of each.
const MAX_NAMES: usize = 32;
const OTHER_NAMES: &str = "other";

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// A vendor's attempts, by how they ended.
    pub outcomes: BTreeMap<Outcome, u64>,
    /// Attempts that were not their call's first.
    pub retries: u64,
    pub latency: Histogram,
    pub errors: BTreeMap<String, u64>,
    pub labels: BTreeMap<String, u64>,
    pub by_callback: u64,
    /// Answers that a poll found with no callback to prompt it.
    pub by_poll: u64,
    pub silent: u64,
    pub refused_callbacks: u64,
    pub time_to_answer: Histogram,
    /// Processes sent to this vendor for the first time.
    pub taken: u64,
    /// Those of them that failover brought from another vendor.
    pub taken_over: u64,
    /// Processes that went to another vendor without trying this one, because it was paused or stopped.
    pub passed_over: u64,
    /// Processes that went to another vendor after trying this one.
    pub left: u64,
    /// Processes that this vendor's answer finished.
    pub results: u64,
    /// Those of them that a person marked as wrong, by label or under the empty name. Taking a mark back adds -1.
    pub wrong: BTreeMap<String, i64>,
    /// Those of them that got a spot check, and those that it found wrong. A corrected answer can add -1.
    pub checked: u64,
    pub checked_wrong: i64,

    /// A flow's processes that reached a final state in this span.
    pub finished: u64,
    /// Results that Seawall reached by itself in this span. Going to review counts as failing.
    pub just_succeeded: u64,
    pub just_failed: u64,
    /// SLA verdicts that fell in this span, whenever their processes were accepted.
    pub just_met: u64,
    pub just_missed: u64,
    /// By vendor, those that were sent for the first time in this span. Only a flow with several vendors counts them.
    pub first_sent: BTreeMap<String, u64>,
    /// A flow's processes that began in this span. The fields below tell how those fared, whenever that was.
    pub arrived: u64,
    pub met: u64,
    pub missed: BTreeMap<Cause, u64>,
    pub left_out: u64,
    pub time_to_finish: Histogram,
    /// Those that have succeeded or failed, early or late. Format 1 did not count them.
    pub ended: BTreeMap<State, u64>,
    /// Those of `met` whose answer was a failure.
    pub failed_in_time: u64,
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        add_all(&mut self.outcomes, &other.outcomes);
        self.retries += other.retries;
        self.latency.merge(&other.latency);
        other.errors.iter().for_each(|(name, count)| add_named(&mut self.errors, name, *count));
        other.labels.iter().for_each(|(name, count)| add_named(&mut self.labels, name, *count));
        self.by_callback += other.by_callback;
        self.by_poll += other.by_poll;
        self.silent += other.silent;
        self.refused_callbacks += other.refused_callbacks;
        self.time_to_answer.merge(&other.time_to_answer);
        self.taken += other.taken;
        self.taken_over += other.taken_over;
        self.passed_over += other.passed_over;
        self.left += other.left;
        self.results += other.results;
        other.wrong.iter().for_each(|(label, count)| *named(&mut self.wrong, label) += count);
        self.checked += other.checked;
        self.checked_wrong += other.checked_wrong;
        self.finished += other.finished;
        self.just_succeeded += other.just_succeeded;
        self.just_failed += other.just_failed;
        self.just_met += other.just_met;
        self.just_missed += other.just_missed;
        other.first_sent.iter().for_each(|(vendor, count)| add_named(&mut self.first_sent, vendor, *count));
        self.arrived += other.arrived;
        self.met += other.met;
        add_all(&mut self.missed, &other.missed);
        self.left_out += other.left_out;
        self.time_to_finish.merge(&other.time_to_finish);
        add_all(&mut self.ended, &other.ended);
        self.failed_in_time += other.failed_in_time;
    }

    pub fn sum<'a>(tallies: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        tallies.into_iter().for_each(|tally| sum.merge(tally));
        sum
    }

    pub fn all_missed(&self) -> u64 {
        self.missed.values().sum()
    }

    /// Processes that are open and still inside their SLA's `within`.
    pub fn undecided(&self) -> u64 {
        self.arrived.saturating_sub(self.met + self.all_missed() + self.left_out)
    }

    pub fn moved_away(&self) -> u64 {
        self.passed_over + self.left
    }

    pub fn attempts(&self) -> u64 {
        self.attempts_that(|_| true)
    }

    pub fn attempts_that(&self, ended: impl Fn(Outcome) -> bool) -> u64 {
        self.outcomes.iter().filter(|(outcome, _)| ended(**outcome)).map(|(_, count)| count).sum()
    }
}

fn add_all<K: Ord + Copy>(counts: &mut BTreeMap<K, u64>, more: &BTreeMap<K, u64>) {
    for (key, count) in more {
        *counts.entry(*key).or_default() += count;
    }
}

pub(crate) fn add_named(counts: &mut BTreeMap<String, u64>, name: &str, count: u64) {
    let has_room = counts.len() < MAX_NAMES || counts.contains_key(name);
    *named(counts, if has_room { name } else { OTHER_NAMES }) += count;
}

/// Tallies by the start of their span.
pub type Series = BTreeMap<Ms, Tally>;

/// Tallies of every vendor and flow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tallies {
    pub vendors: BTreeMap<String, Series>,
    pub flows: BTreeMap<String, Series>,
}

impl Tallies {
    pub fn vendor(&mut self, name: &str, at: Ms) -> &mut Tally {
        named(&mut self.vendors, name).entry(span_start(at, STEP)).or_default()
    }

    pub fn flow(&mut self, name: &str, at: Ms) -> &mut Tally {
        named(&mut self.flows, name).entry(span_start(at, STEP)).or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.vendors.is_empty() && self.flows.is_empty()
    }
}

pub fn span_start(at: Ms, span: Ms) -> Ms {
    at - at.rem_euclid(span)
}
