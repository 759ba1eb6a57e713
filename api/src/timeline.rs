use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

/// What a vendor's reply, callback or poll comes down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::EnumIter, strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Pending,
    Rejected,
    Retry,
    Throttled,
    Failover,
    Unknown,
}

impl Outcome {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it counts towards a vendor's error rate.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Retry | Self::Throttled | Self::Failover | Self::Unknown)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Accepted,
    Blocked,
    Unblocked,
    /// A request that goes before the submit.
    Prepare,
    Attempt,
    Reply,
    Callback,
    Poll,
    Backoff,
    Failover,
    Silence,
    Stuck,
    Expired,
    Review,
    Succeeded,
    Failed,
    Cancelled,
    Intervention,
    /// Its success started the next step.
    NextStep,
    Published,
    PublicationFailed,
    Omitted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TimelineEntry {
    pub at: Time,
    pub kind: EntryKind,
    /// What happened, in plain words.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vendor: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// `token`, `fetch` or the name of a `prepare`, if the entry is about such a request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The HTTP status of a reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// The reason that a person or a vendor gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// News that came after the final state and changed nothing.
    pub late: bool,
    /// The start of the vendor's body. Absent where the process's `input` is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}
