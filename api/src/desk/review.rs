use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Process, State, Time};

/// A claim tells colleagues to leave an item alone. It bars nobody from acting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Claim {
    pub by: String,
    pub until: Time,
}

/// An item of the review queue: a process in review, or a finished one whose `spot_check` is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Review {
    pub process: Process,
    /// When its SLA runs out, or ran out. The queue is in this order. Null for spot checks, which come last.
    pub due_at: Option<Time>,
    pub claim: Option<Claim>,
}

/// The query of `GET /reviews`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ReviewQuery {
    pub flow: Option<String>,
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}

/// Each skipped item is read past on every take.
pub const MAX_SKIPPED_REVIEWS: usize = 500;

/// The body of `POST /reviews/next`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeNext {
    pub flow: Option<String>,
    /// Ids to pass over.
    #[serde(default)]
    pub skip: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Taken {
    /// The process now claimed, or null if none is free.
    pub id: Option<String>,
}

/// The body of `PUT /processes/{id}/claim`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TakeClaim {
    /// Take it from the colleague who has it.
    #[serde(default)]
    pub force: bool,
    /// Only prolong your own claim, also one that has run out. Refused once you have given it up or somebody took it.
    #[serde(default)]
    pub renew: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verdict {
    pub label: String,
    /// `succeeded` or `failed`.
    pub state: State,
}

/// The body of `POST /processes/{id}/verdict`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GiveVerdict {
    pub reason: String,
    pub version: Option<u32>,
    #[serde(default)]
    pub force: bool,
    /// The label of one of the flow's `verdicts`.
    pub verdict: String,
}

/// A second look at a vendor's result, after the fact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SpotCheck {
    /// Null while it is open, like `by` and `at`.
    pub agrees: Option<bool>,
    pub by: Option<String>,
    pub at: Option<Time>,
}

/// The body of `POST /processes/{id}/spot-check`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerSpotCheck {
    /// Disagreeing marks the result as wrong.
    pub agrees: bool,
    /// Needed in order to disagree.
    pub reason: Option<String>,
}
