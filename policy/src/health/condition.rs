//! One thing that is wrong, with its facts.

use seawall_api::{AttentionKind, FlowHealth, Level};
use serde::{Deserialize, Serialize};

use crate::Ms;
use crate::settings::PoolSettings;
use crate::shortage::Shortage;
use crate::sla::Budget;
use crate::spot_check::Worsening;

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub subject: Subject,
    pub trouble: Trouble,
    /// The flows whose work it hurts now.
    pub flows: Vec<String>,
    /// What would have to be mended. Conditions that share this are one incident.
    pub causes: Vec<Source>,
    /// The place in the list of an earlier condition that has the same causes, and stands for this one.
    pub follows: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Seawall,
    Flow(String),
    Vendor(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Database,
    Shortage,
    Damage,
    Secrets,
    Config,
    Vendor(String),
    /// A vendor's pool or rate.
    Limit(String),
    Callbacks(String),
    /// What a vendor answers, however well its calls go.
    Results(String),
    /// By its origin.
    Receiver(String),
    /// Nothing outside the flow is known to be wrong.
    Flow(String),
}

/// So many of the latest so many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub count: u64,
    pub of: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    DatabaseDown,
    Shortage(Shortage),
    Damaged,
    SecretMissing {
        nodes: Vec<String>,
        is_none_sending: bool,
    },
    ConfigRefused {
        nodes: Vec<String>,
    },

    NoVendor {
        queued: u64,
    },
    ReceiverDown {
        undelivered: u64,
    },
    Failing {
        results: Share,
        in_review: u64,
    },
    BackedUp {
        waiting: u64,
        oldest: Ms,
        holdup: Holdup,
    },
    /// `lately` is the verdicts of the last five minutes, or the latest ones if those had none.
    Late {
        lately: Budget,
        is_burning: bool,
    },
    /// Its work succeeds, but not at the first attempt.
    Retrying(Share),
    Stuck {
        count: u64,
    },
    Review {
        count: u64,
    },

    /// The breaker is open, or half-open within an outage.
    Stopped {
        by_silence: bool,
        is_testing: bool,
    },
    /// Its outage has ended for want of evidence, and a flow would use it first.
    Untested,
    PingsFailing {
        reason: String,
    },
    /// No submit has had a reply for this long.
    Hanging {
        silent_for: Ms,
    },
    /// No accepted work has had its answer for this long.
    NoAnswers {
        silent_for: Ms,
        usual: Ms,
        waiting: u64,
    },
    Rejecting(Share),
    /// It leaves most work unanswered until a timeout or `answer_within`.
    Unanswering(Share),
    Erring(Share),
    WrongResults(Worsening),
    CallbacksLost(Share),
    CallbacksRefused {
        count: u64,
    },
    Paused,
}

/// What queued work waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Holdup {
    Pool {
        vendor: String,
        suggestion: Option<Suggestion>,
    },
    Rate {
        vendor: String,
    },
    Throttling {
        vendor: String,
    },
    /// The memory for the files that are being sent to it.
    Files {
        vendor: String,
    },
    /// Every vendor that the work has left is paused or stopped.
    Unusable {
        vendors: Vec<String>,
    },
    /// Earlier work on the same order keys.
    Order,
    Connections,
}

/// A larger pool, and the figures that it was worked out from.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub pool: PoolSettings,
    pub arrivals_per_second: f64,
    pub latency_ms: f64,
    pub backlog: u64,
}

impl Subject {
    pub fn name(&self) -> &str {
        match self {
            Self::Seawall => "Seawall",
            Self::Flow(name) | Self::Vendor(name) => name,
        }
    }
}

impl Holdup {
    pub fn vendor(&self) -> Option<&str> {
        match self {
            Self::Pool { vendor, .. }
            | Self::Rate { vendor }
            | Self::Throttling { vendor }
            | Self::Files { vendor } => Some(vendor),
            Self::Unusable { vendors } => vendors.first().map(String::as_str),
            Self::Order | Self::Connections => None,
        }
    }
}

impl Condition {
    pub fn kind(&self) -> AttentionKind {
        match &self.trouble {
            Trouble::DatabaseDown => AttentionKind::DatabaseDown,
            Trouble::Shortage(_) => AttentionKind::Shortage,
            Trouble::Damaged => AttentionKind::Damaged,
            Trouble::SecretMissing { .. } => AttentionKind::SecretMissing,
            Trouble::ConfigRefused { .. } => AttentionKind::ConfigRefused,
            Trouble::NoVendor { .. } => AttentionKind::NoVendor,
            Trouble::ReceiverDown { .. } => AttentionKind::ReceiverDown,
            Trouble::Failing { .. } => AttentionKind::Failing,
            Trouble::BackedUp { holdup: Holdup::Pool { suggestion: Some(_), .. }, .. } => AttentionKind::PoolFull,
            Trouble::BackedUp { .. } => AttentionKind::BacklogGrowing,
            Trouble::Late { .. } => AttentionKind::SlaBurning,
            Trouble::Retrying(_) => AttentionKind::Retrying,
            Trouble::Stuck { .. } => AttentionKind::Stuck,
            Trouble::Review { .. } => AttentionKind::Review,
            Trouble::Stopped { .. } => AttentionKind::BreakerOpen,
            Trouble::Untested => AttentionKind::VendorUntested,
            Trouble::PingsFailing { .. }
            | Trouble::Hanging { .. }
            | Trouble::NoAnswers { .. }
            | Trouble::Rejecting(_)
            | Trouble::Unanswering(_) => AttentionKind::VendorFailing,
            Trouble::Erring(_) => AttentionKind::VendorDegraded,
            Trouble::WrongResults(_) => AttentionKind::WrongResults,
            Trouble::CallbacksLost(_) => AttentionKind::CallbacksLost,
            Trouble::CallbacksRefused { .. } => AttentionKind::CallbacksRefused,
            Trouble::Paused => AttentionKind::Paused,
        }
    }

    pub fn level(&self) -> Level {
        use AttentionKind::*;
        match self.kind() {
            DatabaseDown | NoVendor | ReceiverDown | Failing => Level::Down,
            SecretMissing if !self.flows.is_empty() => Level::Down,
            SecretMissing | ConfigRefused | Shortage | WrongResults | PoolFull | Damaged | Review => Level::NeedsPerson,
            BreakerOpen | VendorFailing | VendorDegraded | VendorUntested | BacklogGrowing | SlaBurning | Retrying
            | Stuck | CallbacksLost | Paused | CallbacksRefused => Level::Degraded,
        }
    }

    /// What it makes of the flows that it hurts.
    pub fn flow_health(&self) -> FlowHealth {
        match self.trouble {
            Trouble::DatabaseDown
            | Trouble::SecretMissing { .. }
            | Trouble::NoVendor { .. }
            | Trouble::ReceiverDown { .. } => FlowHealth::Down,
            Trouble::Failing { .. } => FlowHealth::Failing,
            Trouble::BackedUp { .. } => FlowHealth::BackedUp,
            _ => FlowHealth::Degraded,
        }
    }

    /// Lowest first. What hurts customers now comes first, then a vendor that they may need next, then chores.
    pub(super) fn rank(&self) -> (bool, AttentionKind) {
        (self.flows.is_empty() && self.kind() > AttentionKind::Shortage, self.kind())
    }
}
