//! How flows and vendors stand, and what a person should look at.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Ok,
    Degraded,
    NeedsPerson,
    Down,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::EnumIter, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FlowHealth {
    /// No vendor can take work, or the application is not taking results.
    Down,
    /// Half or more of its latest results are failures or reviews.
    Failing,
    /// Work waits.
    BackedUp,
    /// Work gets done, but by failover, with many retries, or late.
    Degraded,
    Ok,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::EnumIter, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum VendorHealth {
    /// Its breaker is open.
    Stopped,
    /// It rejects or leaves unanswered most of what it gets, or fails its pings, though its breaker is closed.
    Failing,
    /// Its breaker is half-open.
    Testing,
    /// Many of its calls end in an error, or spot checks find more wrong results than before.
    Degraded,
    /// Work waits for it.
    BackedUp,
    Paused,
    /// Recent calls or pings were good.
    Healthy,
    /// There is no recent call or ping to judge by.
    Untested,
    /// No flow lists it.
    Retired,
}

/// Something that a person should look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Attention {
    pub level: Level,
    pub kind: AttentionKind,
    /// A word or two, such as "Not answering".
    pub title: String,
    pub text: String,
    pub flow: Option<String>,
    pub vendor: Option<String>,
    /// The flows whose work it hurts now.
    pub flows: Vec<String>,
    /// An earlier item has the same cause, and stands for this one.
    pub follows: bool,
    /// The interventions that help, best first.
    pub remedies: Vec<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttentionKind {
    DatabaseDown,
    SecretMissing,
    NoVendor,
    ReceiverDown,
    Failing,
    Shortage,
    BreakerOpen,
    VendorFailing,
    WrongResults,
    VendorDegraded,
    VendorUntested,
    PoolFull,
    BacklogGrowing,
    SlaBurning,
    Retrying,
    Stuck,
    CallbacksLost,
    Damaged,
    ConfigRefused,
    Review,
    Paused,
    CallbacksRefused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Remedy {
    pub action: RemedyAction,
    /// The flow for `switch_priority`, and otherwise the vendor.
    pub target: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RemedyAction {
    Resume,
    Pause,
    SwitchPriority,
    EnlargePool,
}
