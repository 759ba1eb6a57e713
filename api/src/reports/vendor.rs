use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Covered;
use crate::{Mark, Time, VendorPoint};

/// The answer of `GET /vendors/{vendor}/report`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VendorReport {
    pub range: Covered,
    pub total: VendorFigures,
    /// One for each step of the range, oldest first.
    pub points: Vec<VendorPoint>,
    /// Oldest first. Where the breaker moved too often to draw, only the starts and ends of outages stand for it.
    pub marks: Vec<Mark>,
    /// The latest that touch the range, newest first.
    pub outages: Vec<Outage>,
    /// The starts and ends of up to 500 of them, for a chart.
    pub downtime: Vec<Spell>,
    /// Attempts by outcome, the commonest first, like `errors`.
    pub outcomes: Vec<Occurrences>,
    pub errors: Vec<Occurrences>,
    /// The latest of the range's results that were marked, newest first.
    pub wrong_results: Vec<WrongResult>,
    /// Set if the range has attempts that retention may have deleted. Its export is whole only from this time on.
    pub attempts_kept_from: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Spell {
    pub from: Time,
    pub to: Time,
}

/// The answer of `GET /flows/{flow}/vendors`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Comparison {
    pub range: Covered,
    /// In today's priority, and then the `former`. A vendor's figures cover every flow that it serves.
    pub vendors: Vec<VendorFigures>,
    /// Those that the flow listed during the range, and lists no longer.
    pub former: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VendorFigures {
    pub name: String,
    /// Those that ended in the range.
    pub attempts: u64,
    pub success_percent: Option<f64>,
    pub error_percent: Option<f64>,
    pub retry_percent: Option<f64>,
    /// From a submit to its reply.
    pub p50_ms: Option<i64>,
    pub p95_ms: Option<i64>,
    pub p99_ms: Option<i64>,
    /// From a submit to its callback or poll.
    pub answer_p50_ms: Option<i64>,
    pub answer_p95_ms: Option<i64>,
    /// Calls left unanswered past `answer_within` or the deadline.
    pub silent: u64,
    /// Processes that were sent to it.
    pub processes: u64,
    /// Those of them that failover brought from another vendor.
    pub taken_over: u64,
    /// Processes that failover took to another vendor, after trying this one or passing it over.
    pub moved_away: u64,
    /// Out of the processes that were sent to it or passed it over.
    pub moved_percent: Option<f64>,
    /// Processes that its answer finished, as a success or a rejection.
    pub results: u64,
    /// Those of them that a person marked as wrong.
    pub wrong: u64,
    pub wrong_percent: Option<f64>,
    /// What spot checks found among these results. Null if none of them has been checked.
    pub spot_checks: Option<MeasuredRate>,
    /// The results by their rule's `label`, the commonest first.
    pub verdicts: Vec<Verdict>,
    pub outages: u64,
    /// The part of the range that they took up.
    pub outage_ms: i64,
}

/// The share of wrong results in a random sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MeasuredRate {
    pub checked: u64,
    pub wrong: u64,
    pub percent: f64,
    /// The margin: with 95% confidence, the rate among all results lies between these two.
    pub low_percent: f64,
    pub high_percent: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verdict {
    pub label: String,
    pub count: u64,
    pub wrong: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Occurrences {
    pub name: String,
    pub count: u64,
}

/// From when the breaker opened until it closed and stayed closed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Outage {
    pub began_at: Time,
    /// Null while it lasts.
    pub ended_at: Option<Time>,
    pub length_ms: i64,
    /// How often the breaker opened from closed.
    pub trips: u64,
    /// The counts below cover `from` to `to`: the outage, and the breaker's window before it.
    pub from: Time,
    pub to: Time,
    /// Attempts that ended in an error, and calls left unanswered.
    pub failures: u64,
    pub moved_away: u64,
    /// Processes accepted in the vendor's flows, and those of them that missed their SLA.
    pub accepted: u64,
    pub missed: u64,
}

/// Whether a process's result is marked as wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ResultCheck {
    /// The vendor whose answer finished the process. Null if none did; then there is nothing to mark.
    pub vendor: Option<String>,
    pub wrong: Option<WrongResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WrongResult {
    pub process: String,
    pub by: String,
    pub at: Time,
    pub reason: String,
}

/// The body that marks a result as wrong, or takes the mark back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkResult {
    pub reason: String,
}
