use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{RawJson, Split, State, Time};

/// In the order in which the buttons stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::EnumIter, strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Confirm,
    Retry,
    Resolve,
    Republish,
    Cancel,
}

impl Action {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AllowedAction {
    pub action: Action,
    /// What it will do, to whom, and what it risks.
    pub consequence: String,
    /// For `resolve`, whether any outcome does.
    pub needs_force: bool,
    /// For `resolve`, the outcomes that need force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forced_outcomes: Vec<State>,
}

/// The body of `cancel`, `confirm` and `republish`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Intervene {
    pub reason: String,
    /// The version that the person saw.
    pub version: Option<u32>,
    #[serde(default)]
    pub force: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    pub reason: String,
    pub version: Option<u32>,
    #[serde(default)]
    pub force: bool,
    /// Send it to this vendor and no other.
    pub vendor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    pub reason: String,
    pub version: Option<u32>,
    #[serde(default)]
    pub force: bool,
    /// `succeeded` or `failed`.
    #[schema(value_type = String, pattern = "^(succeeded|failed)$")]
    pub state: State,
    pub result: Option<RawJson>,
}

/// The body of `PUT /flows/{flow}/priority`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SetPriority {
    pub reason: String,
    /// All of the flow's vendors, reordered.
    pub vendors: Vec<String>,
    /// Percentages of new work that try these vendors first. Without it no share is sent, whatever the config says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::BTreeMap<String, u32>>)]
    pub split: Option<Split>,
    pub until: Option<Time>,
    /// The flow's `version` as the person saw it.
    pub version: Option<u32>,
}

/// The body of `DELETE /flows/{flow}/priority`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RestorePriority {
    pub reason: String,
    pub version: Option<u32>,
    /// Ends only the order in force, as its `until` would, so that the first of `covered_priorities` returns.
    #[serde(default)]
    pub only_latest: bool,
}

/// The body of `POST /vendors/{vendor}/pause`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Pause {
    pub reason: String,
    pub until: Option<Time>,
    /// The vendor's `version` as the person saw it.
    pub version: Option<u32>,
}

/// The body of `PUT /vendors/{vendor}/pool`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SetPool {
    pub reason: String,
    #[schema(minimum = 1, maximum = 10_000)]
    pub core: u32,
    /// No less than `core`.
    #[schema(minimum = 1, maximum = 10_000)]
    pub max: u32,
    pub version: Option<u32>,
}

/// The body of `resume`, and of the `DELETE` that restores the config's pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    pub reason: String,
    pub version: Option<u32>,
}

/// Who overrode the config, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Override {
    pub by: String,
    pub at: Time,
    pub reason: String,
    pub until: Option<Time>,
}

/// An order of vendors that a person set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Priority {
    pub vendors: Vec<String>,
    #[schema(value_type = std::collections::BTreeMap<String, u32>)]
    pub split: Split,
    #[serde(rename = "override")]
    pub overridden: Override,
}
