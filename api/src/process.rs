use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::desk::{Shown, SpotCheck};
use crate::{AllowedAction, File, Match, RawJson, Time, TimelineEntry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Default)]
#[derive(strum::EnumIter, strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    #[default]
    Queued,
    Calling,
    Retrying,
    Waiting,
    Review,
    Succeeded,
    Failed,
    Cancelled,
}

impl State {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Cancelled)
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// What holds a process up. The first three, `flagged` and `not_started` mean that it is in review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::EnumIter, strum::IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    UnknownOutcome,
    Exhausted,
    Deadline,
    Undelivered,
    Retrying,
    Silent,
    Calling,
    Queued,
    Blocked,
    /// Only of a missed SLA. Work that is stuck for this reason is `queued`, `retrying` or `blocked`.
    NoVendor,
    /// A vendor has succeeded, and the flow's `review_when` wants a person to see the result.
    Flagged,
    /// It is a step whose `when` could not be judged, or that could not be started.
    NotStarted,
    /// Only of a failure or a missed SLA. No vendor was known to have it when it expired.
    Expired,
}

impl Cause {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// As the reason for a missed SLA.
    pub fn as_miss(self) -> &'static str {
        match self {
            Self::UnknownOutcome => "Nobody knew whether it was done",
            Self::Exhausted => "Every vendor was tried and failed",
            Self::Deadline => "The deadline passed",
            Self::Undelivered => "The application had not been told",
            Self::Retrying => "A vendor kept failing",
            Self::Silent => "A vendor had not answered yet",
            Self::Calling => "A call to a vendor was still under way",
            Self::Queued => "It waited its turn to be sent",
            Self::Blocked => "It waited for an earlier process",
            Self::NoVendor => "No vendor was available",
            Self::Flagged => "Its result waited for a person",
            Self::NotStarted => "It could not start without a person",
            Self::Expired => "It expired",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::UnknownOutcome => "It may or may not have been done",
            Self::Exhausted => "Every vendor was tried and failed",
            Self::Deadline => "The deadline passed",
            Self::Undelivered => "Your application has not been told the outcome",
            Self::Retrying => "The vendor keeps failing",
            Self::Silent => "The vendor has not answered",
            Self::Calling => "A call to the vendor is under way",
            Self::Queued => "No vendor has taken it",
            Self::Blocked => "An earlier process must finish first",
            Self::NoVendor => "No vendor is available",
            Self::Flagged => "A person must check the vendor's result",
            Self::NotStarted => "This step could not start by itself",
            Self::Expired => "It expired, so nothing more was sent",
        }
    }

    pub fn next_step(self) -> &'static str {
        match self {
            Self::UnknownOutcome => {
                "Ask the vendor whether it was done, then resolve it. Sending it again could do it twice."
            }
            Self::Exhausted => "Retry it once a vendor is healthy, or resolve it by hand.",
            Self::Deadline => "Retry it if it is still wanted. Otherwise resolve or cancel it.",
            Self::Undelivered => "Ask an engineer to check the application's webhook, then republish.",
            Self::Retrying => "Seawall keeps trying. Put another vendor first if this one stays unwell.",
            Self::Silent => "Seawall waits until the deadline. Ask the vendor if it is urgent.",
            Self::Calling => "Wait for the reply, which comes or times out shortly.",
            Self::Queued => "Look at the flow's vendors: resume a paused one, or enlarge a full pool.",
            Self::Blocked => "Open the process that blocks it and settle that one.",
            Self::NoVendor => "Look at the flow's vendors, and resume one if it is paused.",
            Self::Flagged => "Check the vendor's result. Confirm it if it is right, or decide otherwise.",
            Self::NotStarted => "Look at the step before it, and decide whether this one is wanted.",
            Self::Expired => "It cannot be sent any more. If it is still wanted, the application must submit it anew.",
        }
    }
}

/// The body of `POST /processes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Submit {
    pub flow: String,
    pub input: RawJson,
    /// The application's own name for the work, such as an order number.
    pub reference: Option<String>,
    /// Processes that share one reach vendors in the order they were accepted.
    pub order_key: Option<String>,
    /// It waits in `queued` until then. Its deadline, SLA and place on its order key count from that time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_before: Option<Time>,
    /// Nothing is sent to a vendor from then on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Process {
    pub id: String,
    pub flow: String,
    pub state: State,
    /// Grows with each change of state and each intervention.
    pub version: u32,
    pub reference: Option<String>,
    pub order_key: Option<String>,
    /// The id of its case's first step, which is its own id unless it has a `previous`.
    pub case: String,
    /// The step whose success started it.
    pub previous: Option<String>,
    /// The step that its success started.
    pub next: Option<String>,
    /// The oldest process that holds the same order key, while this one must wait for it.
    pub blocked_by: Option<String>,
    /// The latest vendor, or the one that succeeded.
    pub vendor: Option<String>,
    pub attempts: u32,
    pub stuck: Option<Stuck>,
    /// What an operator may do now.
    pub actions: Vec<AllowedAction>,
    pub created_at: Time,
    pub not_before: Option<Time>,
    /// It is `queued` only because `not_before` has not come.
    pub scheduled: bool,
    /// The earlier of the submitted time and the one that the flow's `expires_after` gives.
    pub expires_at: Option<Time>,
    /// That time passed while it was open.
    pub expired: bool,
    pub finished_at: Option<Time>,
    /// Null in review and once final.
    pub deadline_at: Option<Time>,
    pub next_retry_at: Option<Time>,
    pub waiting: Option<Waiting>,
    /// Why it is in review, or failed with no verdict of a vendor or a person.
    pub cause: Option<Cause>,
    /// Why it failed, was cancelled or is in review.
    pub reason: Option<String>,
    /// The verdict that the matching rule named, or that a reviewer gave. An `app` key gets none while it is flagged.
    pub label: Option<String>,
    /// Only while it is in review with the cause `flagged`, and never for an `app` key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flag: Option<Flag>,
    /// Only if its result was drawn for a spot check, and never for an `app` key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spot_check: Option<SpotCheck>,
    /// Only once its personal data has been erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub erased: Option<Erased>,
    /// A vendor sent news after the final state. The timeline has it.
    pub late_answer: bool,
    /// Null until there is something to publish.
    pub publication: Option<Publication>,
    /// The flow's `show` fields that have a value. Only in lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Shown>,
    /// The process that this one repeats. Only in lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_again_from: Option<String>,
    /// How it matches `q`. Only in a search.
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "match")]
    pub matched: Option<Match>,
    /// Absent for viewers, in lists, and in a browser session until it is revealed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<RawJson>,
    /// Absent where `input` is, and until there is one. An `app` key gets none while it is flagged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<RawJson>,
    /// Absent in lists, and if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    /// Only when one process is read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story: Option<Story>,
    /// Only when one process is read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<Call>>,
    /// Oldest first. Only when one process is read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Vec<TimelineEntry>>,
}

impl Process {
    /// Its `label`, once that is final. A flagged result's label is only what the vendor says.
    pub fn verdict(&self) -> Option<&String> {
        self.label.as_ref().filter(|_| self.state.is_final())
    }

    pub fn awaits_spot_check(&self) -> bool {
        self.spot_check.as_ref().is_some_and(|check| check.agrees.is_none())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Erased {
    pub by: String,
    pub at: Time,
}

/// Why a vendor's result waits for a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Flag {
    /// The flow's `review_when` as it was then.
    pub rule: String,
    /// False if the rule could not be judged.
    pub matched: bool,
    /// The same in plain words.
    pub explanation: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Stuck {
    pub cause: Cause,
    pub since: Time,
    /// The cause in plain words.
    pub explanation: String,
    pub next_step: String,
}

/// Whom a `waiting` process waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Waiting {
    pub vendor: String,
    pub since: Time,
    /// When Seawall stops waiting: the vendor's `answer_within`, or the deadline.
    pub until: Time,
    pub next_poll_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PublicationState {
    Pending,
    Delivered,
    GivenUp,
}

/// How far the application has been told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Publication {
    /// `delivered` once every publication is.
    pub state: PublicationState,
    /// The latest publication is delivered. An earlier one may still be owed.
    pub told: bool,
    /// Failed deliveries of the oldest publication that is still owed.
    pub failures: u32,
    pub next_at: Option<Time>,
}

/// A process in two sentences that a support agent can read out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Story {
    pub happened: String,
    pub next: String,
    /// When `next` is due, if it has a time.
    pub next_at: Option<Time>,
    /// That time is worked out from a place in a queue.
    pub next_is_estimate: bool,
}

/// A process's dealings with one vendor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Call {
    pub call_id: String,
    pub vendor: String,
    pub attempts: u32,
    /// The vendor's own id for the work.
    #[serde(rename = "ref")]
    pub vendor_ref: Option<String>,
}
