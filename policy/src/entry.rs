//! A timeline entry as it is stored. The words that people read are made from it later.

use seawall_api::{Action, Cause, Outcome, State};
use serde::{Deserialize, Serialize};

use crate::answer::Source;
use crate::preparation::Exchange;
use crate::shortage::Shortage;
use crate::{Ms, ProcessId, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry(pub Ms, pub Happened);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happened {
    Blocked {
        by: ProcessId,
    },
    Unblocked,
    Attempt {
        vendor: String,
        number: u32,
        /// A vendor of higher priority that could not be used.
        #[serde(default, skip_serializing_if = "is_default")]
        instead_of: Option<(String, Unusable)>,
    },
    /// An attempt has begun with the requests that go before its submit. It counts only if one of them fails.
    Preparing {
        vendor: String,
        number: u32,
        call: usize,
    },
    Prepared {
        vendor: String,
        exchanges: Vec<Exchange>,
        /// Otherwise a further request failed, which the next entry tells of.
        is_ready: bool,
    },
    PreparationLapsed {
        vendor: String,
    },
    TokenRefused {
        vendor: String,
        status: Option<u16>,
    },
    Heard(Heard),
    /// The lease ran out with no reply recorded.
    Lapsed {
        vendor: String,
    },
    NotSent {
        vendor: String,
        #[serde(default, skip_serializing_if = "is_default")]
        shortage: Option<Shortage>,
    },
    Backoff {
        until: Ms,
    },
    Left {
        vendor: String,
        why: Leaving,
    },
    Silence {
        vendor: String,
    },
    /// Nothing firmer followed a provisional success, so that stands.
    Unconfirmed {
        vendor: String,
    },
    Expired,
    Stuck {
        cause: Cause,
    },
    Entered {
        state: State,
        #[serde(default, skip_serializing_if = "is_default")]
        reason: Option<Reason>,
    },
    Intervened {
        action: Action,
        actor: String,
        reason: String,
        forced: bool,
    },
    /// Its success started this step.
    LedTo {
        step: ProcessId,
        flow: String,
    },
    Erased {
        actor: String,
        reason: String,
    },
    Published {
        state: State,
    },
    PublicationFailed {
        status: Option<u16>,
        reason: Option<String>,
    },
    PublicationGivenUp,
    PublicationDropped,
    /// The timeline is full; from here on it keeps only changes of state and interventions.
    Omitted,
}

impl Happened {
    /// The vendor, if this takes back the latest attempt.
    pub fn undone_at(&self) -> Option<&str> {
        match self {
            Self::NotSent { vendor, .. }
            | Self::Prepared { vendor, is_ready: true, .. }
            | Self::PreparationLapsed { vendor }
            | Self::TokenRefused { vendor, .. } => Some(vendor),
            _ => None,
        }
    }
}

/// Why a process failed, was cancelled or is in review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Reason {
    /// In the words of a person, or of a vendor's rule.
    Given(String),
    Cause {
        cause: Cause,
    },
    /// By a rule that gives no reason.
    Rejected {
        rejected_by: String,
    },
}

impl Reason {
    pub fn cause(&self) -> Option<Cause> {
        if let Self::Cause { cause } = self { Some(*cause) } else { None }
    }
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heard {
    #[serde_with(skip_apply)]
    pub source: Source,
    #[serde_with(skip_apply)]
    pub vendor: String,
    #[serde_with(skip_apply)]
    pub outcome: Outcome,
    #[serde(rename = "bearing")]
    pub relevance: Relevance,
    pub asks_for_poll: bool,
    pub asks_for_fetch: bool,
    /// The name of the request, if it was a token's, a `prepare` or a fetch.
    pub request: Option<String>,
    pub inconclusive: bool,
    /// It told of a success that does not settle the work yet. The outcome is then `pending`.
    pub progress: Option<Progress>,
    pub status: Option<u16>,
    pub latency: Option<Ms>,
    pub reason: Option<String>,
    pub label: Option<String>,
    pub body: Option<String>,
    /// The vendor's ids that this answer gave: its ref, or one for each part.
    pub refs: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Provisional,
    PartDone,
}

/// What an answer meant when it came.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relevance {
    #[default]
    Counted,
    /// The vendor had said so before.
    Repeated,
    /// The process had moved on from the call.
    Superseded,
    /// News after the final state.
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unusable {
    Paused,
    BreakerOpen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Leaving {
    AttemptsUsed,
    /// The vendor gets another turn once the others have had theirs.
    TurnOver,
    VendorAtFault,
    RetryAfterTooLong,
    Silent,
}
