//! A process as it is stored. Its input, result and timeline live apart.

use seawall_api::{Action, Cause, State};
use serde::{Deserialize, Serialize};

use crate::call::{Call, Poll};
use crate::gate::Pass;
use crate::publication::Publication;
use crate::settings::FlowSettings;
use crate::{Ms, is_default};

/// Ids grow in the order of acceptance. Their high bits are the time, so a range of time is a range of ids,
/// and a database restored from a backup never gives out an id again.
pub type ProcessId = i64;

/// Room for more processes in a millisecond than one batch holds.
const ID_SEQUENCE_BITS: u32 = 12;

pub fn first_id_at(at: Ms) -> ProcessId {
    at.saturating_mul(1 << ID_SEQUENCE_BITS)
}

pub fn accepted_at(id: ProcessId) -> Ms {
    id >> ID_SEQUENCE_BITS
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    #[serde(skip)]
    pub id: ProcessId,
    pub flow: String,
    pub state: State,
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub order_key: Option<String>,
    /// The submitter's W3C trace context, for vendors and the receiver.
    #[serde(default, skip_serializing_if = "is_default")]
    pub traceparent: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tracestate: Option<String>,
    pub created_at: Ms,
    pub deadline_at: Ms,
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished_at: Option<Ms>,
    /// When a person last granted a fresh deadline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renewed_at: Option<Ms>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub retry_at: Option<Ms>,
    /// The earliest of all its timers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wake_at: Option<Ms>,
    /// The ledger's `clock_steps` to which its timers are set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock_steps: Ms,
    /// The part of those steps that fell while it was open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps_while_open: Ms,

    #[serde(default, skip_serializing_if = "is_default")]
    pub calls: Vec<Call>,
    /// The call that was sent last, or that succeeded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub latest: Option<usize>,
    /// The process has left its latest call behind.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moved_on: bool,
    /// At most one attempt is in flight, whatever the state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flight: Option<Flight>,
    /// Counts attempts begun, so that a reply finds its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flights: u32,
    /// The one vendor that may have it: a person's choice, or the one that is in doubt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: Option<String>,
    /// `only` is a person's choice, and so outlasts the doubt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chosen: bool,
    /// A person has forced it to be sent again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forced: bool,
    /// Until when the vendor in doubt is sure to deduplicate a resend.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resend_until: Option<Ms>,

    #[serde(default, skip_serializing_if = "is_default")]
    pub holds_key: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocked: bool,

    /// Why it is in review, or failed without a vendor's verdict.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ended_by: Option<Cause>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stuck: Option<(Cause, Ms)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late_answer: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sla: Sla,
    /// Its flow's downtime when it was accepted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub downtime_before: Ms,
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_action: Option<Acted>,
    /// The latest cancel, retry or resolve, once a republish has taken its place in `last_action`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_decision: Option<Box<Acted>>,
    /// While it is being tried: the version since which nothing has happened but tries and the waits between them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tried_since: u32,
    /// The person who cancelled or resolved it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decided_by: Option<String>,

    /// Those not yet delivered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub publications: Vec<Publication>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub published: u32,
    /// Its flow stopped publishing before the application had the latest news, so `published` proves nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unpublished: bool,
    /// Counts timeline entries.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entries: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flight {
    pub call: usize,
    pub pass: Pass,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sla {
    #[default]
    Open,
    Met,
    Missed(Cause),
    LeftOut,
}

/// The latest intervention, so that a conflict can say who acted first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Acted {
    pub actor: String,
    pub action: Action,
    pub at: Ms,
    /// The version that the action made.
    pub version: u32,
}

impl Process {
    pub fn is_open(&self) -> bool {
        !self.state.is_final()
    }

    /// Whether Seawall itself is still working on it.
    pub fn is_running(&self) -> bool {
        self.is_open() && self.state != State::Review
    }

    /// A person's latest action but for republishing, which decides nothing.
    pub fn last_decision(&self) -> Option<&Acted> {
        self.last_action.as_ref().filter(|acted| acted.action != Action::Republish).or(self.earlier_decision.as_deref())
    }

    /// When it was accepted, as today's clock would put it. Its age counts from here.
    pub fn started_at(&self) -> Ms {
        self.created_at + self.steps_while_open
    }

    pub fn latest_call(&self) -> Option<&Call> {
        self.latest.map(|index| &self.calls[index])
    }

    pub fn vendor(&self) -> Option<&str> {
        self.latest_call().map(|call| call.vendor.as_str())
    }

    /// The order key on which it waits for an earlier process.
    pub fn blocked_key(&self) -> Option<&str> {
        self.order_key.as_deref().filter(|_| self.blocked)
    }

    pub fn attempts(&self) -> u32 {
        self.calls.iter().map(|call| call.attempts).sum()
    }

    /// Whether any answer to this call counts. Other calls can contribute only `succeeded`.
    pub fn attends(&self, call: usize) -> bool {
        self.latest == Some(call) && !self.moved_on && self.calls[call].verdict.is_none()
    }

    pub fn may_be_done(&self) -> bool {
        self.flight.is_some_and(|flight| self.calls[flight.call].verdict.is_none())
            || self.calls.iter().any(Call::may_be_done)
    }

    /// Whether repeating it, or reporting it as failed or cancelled, takes a person's force.
    pub fn is_delicate(&self, flow: &FlowSettings) -> bool {
        !flow.safe_to_repeat && self.may_be_done()
    }

    pub fn spent_on(&self, vendor: &str) -> u32 {
        self.calls.iter().filter(|call| call.vendor == vendor).map(|call| call.spent).sum()
    }

    pub fn is_resting(&self, vendor: &str) -> bool {
        self.calls.iter().any(|call| call.resting && call.vendor == vendor)
    }

    pub fn has_ruled_out(&self, vendor: &str) -> bool {
        self.calls.iter().any(|call| call.ruled_out && call.vendor == vendor)
    }

    /// Why it is not finished.
    pub fn holdup(&self) -> Option<Cause> {
        match self.state {
            State::Queued if self.blocked => Some(Cause::Blocked),
            State::Queued => Some(Cause::Queued),
            State::Calling if self.attempts() == 1 => Some(Cause::Calling),
            State::Calling | State::Retrying => Some(Cause::Retrying),
            State::Waiting => Some(Cause::Silent),
            State::Review => self.ended_by,
            State::Succeeded | State::Failed | State::Cancelled => None,
        }
    }

    /// The owed publications that are newer than any delivered one. The others can tell the application nothing new.
    pub fn untold(&self) -> &[Publication] {
        let newest_first = self.publications.iter().rev().zip((1..=self.published).rev());
        let count = newest_first.take_while(|(owed, number)| owed.number == *number).count();
        &self.publications[self.publications.len() - count..]
    }

    /// Whether nothing more will happen to it by itself, so that retention may delete it.
    pub fn is_settled(&self) -> bool {
        let is_idle = self.wake_at.is_none() && self.calls.iter().all(|call| call.poll == Poll::None);
        !self.is_open() && is_idle && self.publications.is_empty() && !self.holds_key
    }
}
