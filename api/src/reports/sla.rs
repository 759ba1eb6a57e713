use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Covered, Period, RangeQuery};
use crate::{Cause, Time};

/// The query of `GET /sla`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct SlaQuery {
    /// All flows if absent.
    pub flow: Option<String>,
    /// Accepted at or after this time. 24 hours before `to` if absent.
    pub from: Option<Time>,
    /// Accepted before this time. Now if absent.
    pub to: Option<Time>,
    /// In place of `from` and `to`.
    pub period: Option<Period>,
    /// An IANA time zone, such as `Asia/Seoul`. UTC if absent.
    pub tz: Option<String>,
}

impl SlaQuery {
    pub fn range(&self) -> RangeQuery {
        RangeQuery { from: self.from, to: self.to, period: self.period, tz: self.tz.clone() }
    }
}

/// A flow's result over a range, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    NothingToJudge,
    OnTarget,
    /// On target, but a tenth or more of what finished failed, or half did in one step with 10 or more.
    WithFailures,
    BelowTarget,
    /// 10 or more finished, and half or more of them failed, however quickly.
    Failing,
}

impl Standing {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How the processes accepted in a range fared. The counts are the sums over `flows`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SlaReport {
    pub met: u64,
    pub missed: u64,
    /// `met` out of `met` and `missed`. Null when both are 0.
    pub percent: Option<f64>,
    /// Ended as `failed`. A rejection that came in time is in `met` too.
    pub failed: u64,
    /// The worst of the flows'.
    pub standing: Standing,
    /// Cancelled inside `within`.
    pub left_out: u64,
    /// Open, and still inside `within`.
    pub undecided: u64,
    pub sentence: String,
    pub range: Covered,
    pub flows: Vec<FlowSla>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowSla {
    pub name: String,
    pub within_ms: i64,
    pub target_percent: f64,
    /// By time alone. `standing` also weighs failures.
    pub on_target: bool,
    pub standing: Standing,
    pub sentence: String,
    pub total: SlaFigures,
    /// The misses that the target allows, out of the processes decided.
    pub budget: f64,
    /// Below 0 when it is overspent. Null when the budget is 0.
    pub budget_left_percent: Option<f64>,
    /// The share of misses over the share allowed: at 1 the budget just lasts. Null when the budget is 0.
    pub burn_rate: Option<f64>,
    /// The same over the verdicts of the last hour, whatever the range.
    pub burn_rate_last_hour: Option<f64>,
    /// Open processes that have used over half of `within` and have not missed yet, whatever the range.
    pub at_risk: u64,
    /// When those were accepted.
    pub at_risk_from: Time,
    pub at_risk_to: Time,
    /// The commonest cause first.
    pub misses: Vec<Misses>,
    /// One for each step of the range, oldest first. The first and the last may be part of a step.
    pub points: Vec<SlaFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SlaFigures {
    pub at: Time,
    pub accepted: u64,
    pub met: u64,
    pub missed: u64,
    pub percent: Option<f64>,
    /// Ended as `failed`, early or late.
    pub failed: u64,
    /// Out of `finished`, less any that finished before Seawall counted failures. Null when that leaves none.
    pub failed_percent: Option<f64>,
    /// Those of `met` whose answer was a failure, such as a rejection.
    pub failed_in_time: u64,
    pub left_out: u64,
    pub undecided: u64,
    /// Those that have succeeded or failed, early or late. The percentiles are of their times to finish.
    pub finished: u64,
    pub p50_ms: Option<i64>,
    pub p95_ms: Option<i64>,
    pub p99_ms: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Misses {
    /// What held them up as `within` passed, or what failed them sooner.
    pub cause: Cause,
    pub text: String,
    pub count: u64,
}
