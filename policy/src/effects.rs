//! What a batch leaves to be written and, after the commit, sent.

use seawall_api::MarkKind;
use serde::{Deserialize, Serialize};

use crate::breaker::{Breaker, Phase};
use crate::call::CallName;
use crate::overrides::{Changed, Setting};
use crate::publication::Publication;
use crate::{Ms, ProcessId};

#[derive(Debug, Default)]
pub struct Effects {
    pub sends: Vec<Send>,
    pub results: Vec<(ProcessId, String)>,
    /// JSON that is kept with a call. Each replaces any earlier one of its call and kind.
    pub bodies: Vec<(CallName, BodyKind, String)>,
    /// The calls whose flagged result a person has confirmed. It becomes their process's result.
    pub confirmed: Vec<CallName>,
    /// Processes that have succeeded in a flow with `next`, until their next step has been looked for.
    pub succeeded: Vec<ProcessId>,
    /// Processes whose personal data must go once all else is written.
    pub erased: Vec<ProcessId>,
    /// Vendors' ids that a process has just learned.
    pub refs: Vec<LearnedRef>,
    /// By vendor.
    pub marks: Vec<(String, Marked)>,
    pub pings: Vec<PingTicket>,
    /// By vendor, in the order in which they happened.
    pub outages: Vec<(String, OutageEdge)>,
    /// Overrides that ran out.
    pub expired: Vec<Changed>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Send {
    Vendor(Request, Ticket),
    Publication { process: ProcessId, publication: Publication, lease_until: Ms },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Only gets this node a token for the submit.
    Token,
    /// All of the vendor's `prepare` requests, after a token if they need one.
    Prepare,
    Submit,
    Poll,
    Fetch,
}

impl Request {
    /// Whether it holds its process's attempt, and not its call's poll.
    pub fn is_attempt(self) -> bool {
        matches!(self, Self::Token | Self::Prepare | Self::Submit)
    }

    /// Whether its templates see `files`.
    pub fn sees_files(self) -> bool {
        matches!(self, Self::Prepare | Self::Submit)
    }
}

/// It is stored by its name. Templates see the first two as variables of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum BodyKind {
    Prepared,
    Answer,
    /// A result that waits, or has waited, for a person.
    Flagged,
}

/// Names one request to a vendor, and comes back with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    pub process: ProcessId,
    pub call: usize,
    /// Tells this request from the others of its call: an attempt's number in its process, or a poll's lease.
    pub serial: i64,
}

/// Names one ping, and comes back with its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct PingTicket {
    pub vendor: String,
    pub serial: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutageEdge {
    Began(Ms),
    Ended(Ms),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LearnedRef {
    pub call: CallName,
    pub vendor: String,
    pub vendor_ref: String,
}

/// A breaker transition or an intervention, for a vendor's charts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Marked {
    Opened { by_silence: bool },
    HalfOpened,
    Closed,
    Changed(Changed),
}

impl Marked {
    pub(crate) fn of(breaker: &Breaker) -> Self {
        match breaker.phase {
            Phase::Open { .. } => Self::Opened { by_silence: breaker.by_silence },
            Phase::HalfOpen { .. } => Self::HalfOpened,
            Phase::Closed => Self::Closed,
        }
    }

    pub fn kind(&self) -> MarkKind {
        match self {
            Self::Opened { .. } => MarkKind::Opened,
            Self::HalfOpened => MarkKind::HalfOpened,
            Self::Closed => MarkKind::Closed,
            Self::Changed(Changed { after: Setting::Paused { .. }, .. }) => MarkKind::Paused,
            Self::Changed(Changed { after: Setting::Running, .. }) => MarkKind::Resumed,
            Self::Changed(Changed { after: Setting::Pool(_), .. }) => MarkKind::Pool,
            Self::Changed(Changed { after: Setting::Priority { .. }, .. }) => MarkKind::Priority,
        }
    }
}
