use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{RawJson, Time};

/// What a job does to each process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter, strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BulkAction {
    Retry,
    Republish,
    SendAgain,
    Cancel,
    Erase,
}

/// The body of `POST /bulk`. It has either `filter` or `ids`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewBulk {
    pub action: BulkAction,
    /// The parameters of `GET /processes`, less `limit` and `cursor`.
    #[schema(value_type = Option<crate::ProcessQuery>)]
    pub filter: Option<RawJson>,
    pub ids: Option<Vec<String>>,
}

/// The body of `POST /bulk/{id}/confirm`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfirmBulk {
    pub reason: String,
    /// Covers the items that the preview counted in `needs_force`, and no others. Without it they are skipped.
    #[serde(default)]
    pub force: bool,
}

/// A body that has nothing but the reason for the audit log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Because {
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BulkState {
    Preview,
    Running,
    Completed,
    Stopped,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Bulk {
    pub id: String,
    pub action: BulkAction,
    pub state: BulkState,
    /// The filter as a query string of `GET /processes`. Null for a job over `ids`, and where it names erased data.
    pub query: Option<String>,
    /// The size of the frozen set.
    pub count: u64,
    /// At the preview, how many were in a state that does not allow the action, or `claimed`.
    pub would_skip: u64,
    /// The commonest first. Past 50 reasons, further ones are not listed.
    pub would_skip_reasons: Vec<SkipCount>,
    /// At the preview, how many a colleague was reviewing. A cancel or a retry leaves those to them.
    pub claimed: u64,
    /// At the preview, how many more would be skipped without `force`.
    pub needs_force: u64,
    /// Completed or stopped.
    pub finished: bool,
    pub done: u64,
    pub skipped: u64,
    /// Like `would_skip_reasons`, for those that were skipped.
    pub skip_reasons: Vec<SkipCount>,
    pub created_at: Time,
    /// When the preview, or the record of the finished job, is deleted.
    pub expires_at: Option<Time>,
    pub confirmed_by: Option<String>,
    pub reason: Option<String>,
    pub forced: bool,
    pub stopped_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Skip {
    /// The process's id.
    pub id: String,
    pub reference: Option<String>,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SkipCount {
    pub reason: String,
    pub count: u64,
}

/// The query of `GET /bulk/{id}/skips`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct SkipQuery {
    /// Exactly this one of the job's `skip_reasons`.
    pub reason: Option<String>,
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}

/// The query of a list that has no filters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct PageQuery {
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}
