use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Override, Time, VendorHealth};

/// Each call in flight holds a socket and its input, so a pool cannot be of any size.
pub const MAX_POOL_CALLS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Breaker {
    Closed,
    Open,
    HalfOpen,
}

/// A vendor's health. Rates and latencies cover the last minute, and are null with no attempts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Vendor {
    pub name: String,
    pub health: VendorHealth,
    /// Why its health is what it is, in one sentence.
    pub reason: String,
    pub breaker: Breaker,
    pub breaker_since: Option<Time>,
    /// When an open breaker turns half-open.
    pub next_test_at: Option<Time>,
    /// The probes that a half-open breaker has seen pass, out of `probes`.
    pub probes_passed: u32,
    pub probes: u32,
    /// The breaker opened because accepted work went unanswered, not because submits failed.
    pub opened_by_silence: bool,
    pub paused: bool,
    pub pause: Option<Override>,
    /// Grows with each pause, resume and change of pool.
    pub version: u32,
    /// The flows that list it. With none it is retired, and only takes callbacks and polls.
    pub flows: Vec<String>,
    pub attempts: u64,
    /// Attempts that ended in `succeeded` or `pending`.
    pub success_percent: Option<f64>,
    /// Attempts that ended in `retry`, `throttled`, `failover` or `unknown`.
    pub error_percent: Option<f64>,
    /// Attempts that were not their call's first.
    pub retry_percent: Option<f64>,
    pub p50_ms: Option<i64>,
    pub p95_ms: Option<i64>,
    pub in_flight: u32,
    pub pool: Pool,
    /// Null for a vendor that answers in its reply.
    pub answers: Option<Answers>,
    /// Null for a vendor that has no `ping`.
    pub ping: Option<Ping>,
    /// The last 15 minutes, oldest first.
    pub chart: Vec<VendorPoint>,
    /// The breaker's states over the chart's range, oldest first. Each lasts until the next begins.
    pub breaker_history: Vec<BreakerSpan>,
    /// Breaker transitions and interventions in the chart's range, oldest first.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BreakerSpan {
    pub from: Time,
    pub breaker: Breaker,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Ping {
    pub every_ms: i64,
    /// When the latest one was answered or given up on.
    pub last_at: Option<Time>,
    /// Why that one failed.
    pub error: Option<String>,
    /// It fails in a way that a real call has contradicted, so it does not count.
    pub outweighed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pool {
    /// How many calls may be in flight now: between 1 and `max`.
    pub size: u32,
    pub core: u32,
    pub max: u32,
    pub configured_core: u32,
    pub configured_max: u32,
    #[serde(rename = "override")]
    pub overridden: Option<Override>,
    /// Processes that could run now and wait for this vendor.
    pub waiting: u64,
    /// The configured `rate`.
    pub rate_per_second: Option<f64>,
    /// Why work waits, once it has waited for some seconds.
    pub bottleneck: Option<Bottleneck>,
    /// Set when the bottleneck is the pool.
    pub suggestion: Option<PoolSuggestion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bottleneck {
    Pool,
    Rate,
    Throttled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PoolSuggestion {
    pub core: u32,
    pub max: u32,
    /// The arithmetic behind the size, in plain words.
    pub basis: String,
}

/// How accepted work was answered in the last 15 minutes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Answers {
    pub has_callback: bool,
    pub has_poll: bool,
    /// Processes in `waiting` on this vendor now.
    pub waiting: u64,
    pub by_callback: u64,
    pub by_poll: u64,
    /// The share of answers that only polling found. Null without a callback, or with no answers.
    pub poll_recovered_percent: Option<f64>,
    /// Calls left unanswered past `answer_within` or the deadline.
    pub silent: u64,
    /// Callbacks with a wrong signature or token, or a body that cannot be read.
    pub refused_callbacks: u64,
    /// From the submit to the answer.
    pub p50_ms: Option<i64>,
    pub p95_ms: Option<i64>,
}

/// Attempts that ended within one step of the chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VendorPoint {
    pub at: Time,
    /// `succeeded` or `pending`.
    pub good: u64,
    pub rejected: u64,
    pub errors: u64,
    /// Counted among the three above as well.
    pub retries: u64,
    pub p50_ms: Option<i64>,
    pub p95_ms: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    Opened,
    HalfOpened,
    Closed,
    Paused,
    Resumed,
    Priority,
    Pool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Mark {
    pub at: Time,
    pub kind: MarkKind,
    pub text: String,
}
