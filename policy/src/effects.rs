//! What a batch leaves to be written and, after the commit, sent.

use seawall_api::MarkKind;
use serde::{Deserialize, Serialize};

use crate::Ms;
use crate::overrides::Change;
use crate::process::ProcessId;
use crate::publication::Publication;

#[derive(Debug, Default)]
pub struct Effects {
    pub sends: Vec<Send>,
    pub results: Vec<(ProcessId, String)>,
    /// Vendors' ids that a process has just learned.
    pub refs: Vec<LearnedRef>,
    pub marks: Vec<Mark>,
    pub pings: Vec<PingTicket>,
    /// By vendor, in the order in which they happened.
    pub outages: Vec<(String, OutageEdge)>,
    /// Overrides that ran out.
    pub expired: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Send {
    Attempt(Ticket),
    Poll(Ticket),
    Publication { process: ProcessId, publication: Publication, lease_until: Ms },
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
    pub process: ProcessId,
    pub call: usize,
    pub vendor: String,
    pub vendor_ref: String,
}

/// A breaker transition or an intervention, for a vendor's charts.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub vendor: String,
    pub kind: MarkKind,
    pub text: String,
}

impl Effects {
    pub(crate) fn mark_breaker(&mut self, vendor: &str, breaker: &crate::breaker::Breaker) {
        let (kind, text) = match breaker.status() {
            seawall_api::Breaker::Open if breaker.by_silence => {
                (MarkKind::Opened, "Breaker opened: work went unanswered")
            }
            seawall_api::Breaker::Open => (MarkKind::Opened, "Breaker opened: calls were failing"),
            seawall_api::Breaker::HalfOpen => (MarkKind::HalfOpened, "Breaker half-open: testing"),
            seawall_api::Breaker::Closed => (MarkKind::Closed, "Breaker closed: the tests passed"),
        };
        self.marks.push(Mark { vendor: vendor.to_owned(), kind, text: text.to_owned() });
    }
}
