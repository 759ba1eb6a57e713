use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    NoVendor,
    ReceiverDown,
    SlaBurning,
    BacklogGrowing,
    BreakerOpen,
    Stuck,
    Failing,
    Retrying,
    VendorFailing,
    VendorDegraded,
    WrongResults,
    CallbacksLost,
    Shortage,
    Damaged,
    SecretMissing,
    ConfigRefused,
    DatabaseDown,
    /// Sent by an admin.
    Test,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Alert {
    pub id: String,
    pub kind: AlertKind,
    /// The flow or the vendor, or "Seawall" for trouble of its own.
    pub subject: String,
    /// How things stood when it began.
    pub text: String,
    /// The dashboard's page for it.
    pub path: String,
    pub began_at: Time,
    pub ended_at: Option<Time>,
    /// How it ended.
    pub ending: Option<String>,
}

/// The answer of `GET /alerts`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Alerts {
    /// Newest first, like `ended`.
    pub open: Vec<Alert>,
    /// The latest 50.
    pub ended: Vec<Alert>,
    pub has_webhook: bool,
    /// Messages that a webhook has not taken yet.
    pub undelivered: u64,
    /// Why the oldest that has been tried failed.
    pub delivery_error: Option<String>,
}

/// What a webhook of the format `slack` is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct AlertMessage {
    /// In Slack's markup, with the link at its end.
    pub text: String,
    pub kind: AlertKind,
    pub resolved: bool,
    /// The same in the message that begins an alert and the one that ends it. Null for a test, like `subject`.
    pub id: Option<String>,
    pub subject: Option<String>,
    pub link: String,
    pub at: Time,
}
