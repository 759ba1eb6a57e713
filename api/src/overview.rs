use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::reports::Alert;
use crate::{
    Attention, Breaker, Cause, FlowHealth, Level, Override, Priority, Share, Split, State, Time, Urgency, Vendor,
};

/// The answer of `GET /overview`, and the data of each event of `GET /live`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Overview {
    /// The server's clock, for countdowns.
    pub at: Time,
    /// Changes whenever anything stored does, so that a page knows when to read again.
    pub revision: i64,
    pub level: Level,
    /// One sentence of status.
    pub sentence: String,
    /// Most urgent first.
    pub attention: Vec<Attention>,
    /// Causes with at least one stuck process.
    pub stuck: Vec<StuckCount>,
    /// Those that are open, newest first.
    pub alerts: Vec<Alert>,
    pub flows: Vec<Flow>,
    pub vendors: Vec<Vendor>,
    pub public_url: String,
    pub demo: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StuckCount {
    pub cause: Cause,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Flow {
    pub name: String,
    pub health: FlowHealth,
    /// Why its health is what it is, in one sentence.
    pub reason: String,
    /// In today's priority.
    pub vendors: Vec<String>,
    pub configured_vendors: Vec<String>,
    /// The one in force.
    #[schema(value_type = BTreeMap<String, u32>)]
    pub split: Split,
    #[schema(value_type = BTreeMap<String, u32>)]
    pub configured_split: Split,
    /// In the order of `vendors`. Empty for a flow with one vendor.
    pub shares: Vec<Share>,
    pub urgency: Urgency,
    pub priority_override: Option<Override>,
    /// Earlier orders that outlast the one in force. The first returns when that ends.
    pub covered_priorities: Vec<Priority>,
    /// Grows with each change of priority.
    pub version: u32,
    /// The vendor that new work goes to now, or most of it.
    pub serving: Option<String>,
    /// Stored processes by state, zeros included.
    pub counts: BTreeMap<State, u64>,
    pub stuck: u64,
    /// The same processes by cause, those that need a person first.
    pub stuck_causes: Vec<StuckCount>,
    /// Results that wait for a spot check.
    pub spot_checks: u64,
    pub safe_to_repeat: bool,
    /// Null if the flow does not publish.
    pub receiver: Option<Receiver>,
    pub backlog: Backlog,
    pub latest: LatestResults,
    /// The last 15 minutes, oldest first.
    pub chart: Vec<FlowPoint>,
}

/// A flow's last 20 results, however old, or those of the last 15 seconds if they are more. Shares are null with none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LatestResults {
    pub count: u64,
    pub last_at: Option<Time>,
    pub success_percent: Option<f64>,
    /// Those that failed or went to review.
    pub error_percent: Option<f64>,
    /// Those that succeeded after more than one attempt.
    pub retry_percent: Option<f64>,
}

/// The application's webhook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Receiver {
    pub breaker: Breaker,
    pub next_test_at: Option<Time>,
    /// Its latest deliveries failed, whether or not that has opened the breaker yet.
    pub failing: bool,
    /// Processes with a publication that is not delivered yet.
    pub undelivered: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Backlog {
    /// Over the last 15 seconds, like `finishes_per_second`.
    pub arrivals_per_second: f64,
    pub finishes_per_second: f64,
    /// Processes in `queued`, less those that are scheduled.
    pub queued: u64,
    /// Those of them that wait for an earlier process on their order key.
    pub blocked: u64,
    /// Processes whose `not_before` has not come.
    pub scheduled: u64,
    /// The flow's `queue`: the most open processes, those in review aside.
    pub limit: u64,
    pub oldest_wait_ms: Option<i64>,
    /// Null when nothing is queued, or the backlog is not shrinking.
    pub drain_ms: Option<i64>,
}

/// The time that one point of an overview chart covers.
pub const CHART_STEP_MS: i64 = 15_000;
pub const CHART_RANGE_MS: i64 = 15 * 60_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowPoint {
    /// The start of the step. The last step is still filling.
    pub at: Time,
    pub arrived: u64,
    pub finished: u64,
    /// Results that Seawall reached by itself.
    pub succeeded: u64,
    /// Reviews included.
    pub failed: u64,
}
