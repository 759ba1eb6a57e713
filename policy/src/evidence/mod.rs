//! What has lately happened to each vendor and flow. Batches record it, and `health` judges it.

mod latest;
mod wait;

pub use latest::{Latest, Sample};
use serde::{Deserialize, Serialize};
pub use wait::Wait;

use crate::{Ms, is_default};

/// How a vendor dealt with one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Good,
    Rejected,
    Throttled,
    Error,
    Unanswered,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VendorEvidence {
    /// Replies to submits.
    pub replies: Latest<Response>,
    pub reply_wait: Wait,
    /// What became of work that it accepted.
    pub answers: Latest<Response>,
    pub answer_wait: Wait,
    /// For each answer that a callback should have brought, whether only a poll found it.
    pub lost_callbacks: Latest<bool>,
    /// How many callbacks have been refused in the present run, and when the last was.
    pub refused_callbacks: Option<(u64, Ms)>,
}

/// Nothing older than this says how a vendor is now.
pub const VENDOR_MEMORY: Ms = 15 * 60_000;

impl VendorEvidence {
    pub fn refused_callbacks(&self, now: Ms) -> u64 {
        self.refused_callbacks.filter(|(_, at)| now - at < VENDOR_MEMORY).map_or(0, |(count, _)| count)
    }

    /// Its breaker's tests have passed, so what opened the breaker is no longer held against it.
    pub(crate) fn recover(&mut self) {
        self.replies.keep_last_run(Response::Good);
        self.answers.keep_last_run(Response::Good);
        self.answer_wait.forget();
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        [&mut self.replies, &mut self.answers].into_iter().for_each(|latest| latest.follow_clock(step));
        [&mut self.reply_wait, &mut self.answer_wait].into_iter().for_each(|wait| wait.follow_clock(step));
        self.lost_callbacks.follow_clock(step);
        self.refused_callbacks.iter_mut().for_each(|(_, at)| *at += step);
    }
}

/// How a process ended, or left Seawall's hands, without a person's help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Succeeded,
    /// It succeeded, after more than one attempt.
    Retried,
    Rejected,
    Failed,
    Review,
}

impl Ending {
    pub const GOOD: [Self; 2] = [Self::Succeeded, Self::Retried];
    pub const BAD: [Self; 3] = [Self::Rejected, Self::Failed, Self::Review];
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlowEvidence {
    pub results: Latest<Ending>,
    /// Since when, without a break, work that could run has been queued, for whichever vendor.
    pub queued_since: Option<Ms>,
    /// For each verdict of the SLA, whether it was a miss.
    pub misses: Latest<bool>,
    pub missed_at: Option<Ms>,
    pub delivered_at: Option<Ms>,
    /// Failures since then, of publications that are newer than that delivery.
    pub failed_deliveries: u32,
}

impl FlowEvidence {
    pub(crate) fn missed(&mut self, now: Ms) {
        self.misses.record(true, now);
        self.missed_at = Some(now);
    }

    /// A publication that still fails after a later one got through says nothing about the receiver.
    pub(crate) fn delivery(&mut self, has_succeeded: bool, published_at: Ms, now: Ms) {
        if has_succeeded {
            (self.delivered_at, self.failed_deliveries) = (Some(now), 0);
        } else if self.delivered_at.is_none_or(|at| at <= published_at) {
            self.failed_deliveries = self.failed_deliveries.saturating_add(1);
        }
    }

    pub(crate) fn follow_clock(&mut self, step: Ms) {
        self.results.follow_clock(step);
        self.misses.follow_clock(step);
        [&mut self.queued_since, &mut self.missed_at, &mut self.delivered_at]
            .into_iter()
            .flatten()
            .for_each(|at| *at += step);
    }
}
