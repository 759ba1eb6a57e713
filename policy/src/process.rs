//! A process as it is stored. Its input, result and timeline live apart.

use seawall_api::{Action, Cause, Outcome, State};
use serde::{Deserialize, Serialize};

use crate::call::{Call, Eligibility, Poll, Prepared};
use crate::entry::Reason;
use crate::flag::Flagged;
use crate::gate::Lease;
use crate::memory::{Sizes, receiver_of};
use crate::publication::Publication;
use crate::settings::{FlowSettings, VendorSettings};
use crate::spot_check::SpotCheck;
use crate::step::{Follows, Hindrance, InputFault};
use crate::upload::Upload;
use crate::{Ms, ProcessId, is_default};

/// Room for more processes in a millisecond than one batch holds.
const ID_SEQUENCE_BITS: u32 = 12;

pub fn first_id_at(at: Ms) -> ProcessId {
    at.saturating_mul(1 << ID_SEQUENCE_BITS)
}

pub fn accepted_at(id: ProcessId) -> Ms {
    id >> ID_SEQUENCE_BITS
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Process {
    #[serde(skip)]
    #[serde_with(skip_apply)]
    pub id: ProcessId,
    #[serde_with(skip_apply)]
    pub flow: String,
    #[serde_with(skip_apply)]
    pub state: State,
    #[serde_with(skip_apply)]
    pub version: u32,
    pub reference: Option<String>,
    pub order_key: Option<String>,
    pub upload: Option<Upload>,
    pub sizes: Sizes,
    pub follows: Option<Box<Follows>>,
    /// The step that its success started.
    pub next: Option<ProcessId>,
    /// The submitter's W3C trace context, for vendors and the receiver.
    pub traceparent: Option<String>,
    pub tracestate: Option<String>,
    #[serde_with(skip_apply)]
    pub created_at: Ms,
    /// As it was submitted.
    pub not_before: Option<Ms>,
    /// It waits for `not_before`, in no lane and with no timer.
    pub is_scheduled: bool,
    /// As it was submitted. The flow's `expires_after` may come sooner.
    pub expires_at: Option<Ms>,
    /// Its expiry passed while it was open.
    pub is_expired: bool,
    /// The vendor in whose share of the flow's split it fell.
    pub share: Option<String>,
    #[serde_with(skip_apply)]
    pub deadline_at: Ms,
    pub finished_at: Option<Ms>,
    pub renewal: Option<Renewal>,
    pub retry_at: Option<Ms>,
    /// The earliest of all its timers.
    pub wake_at: Option<Ms>,
    /// Its expiry, while that is still to come. `wake_at` covers it too, but a step of the clock moves that.
    pub expiry_timer: Option<Ms>,
    /// The global state's `clock_steps` to which its timers are set.
    pub clock_steps: Ms,
    /// The part of those steps that fell while it was open.
    pub steps_while_open: Ms,

    pub calls: Vec<Call>,
    /// The call that was sent last, or that succeeded.
    pub latest: Option<usize>,
    pub course: Course,
    /// At most one attempt is in flight, whatever the state.
    #[serde(rename = "flight")]
    pub in_flight: Option<Attempt>,
    /// Numbers its attempts, so that a reply finds its own.
    #[serde(rename = "flights")]
    pub attempts_begun: u32,
    pub key_hold: KeyHold,

    /// Why it is in review, or failed without a vendor's verdict.
    pub ended_by: Option<Cause>,
    pub reason: Option<Reason>,
    pub label: Option<String>,
    pub stuck: Option<(Cause, Ms)>,
    pub late_answer: bool,
    pub sla: Sla,
    /// Its flow's downtime when it began.
    pub downtime_before: Ms,
    pub last_action: Option<Acted>,
    /// The latest other action, once a republish has taken its place in `last_action`.
    pub earlier_decision: Option<Box<Acted>>,
    /// While it is being tried: the version since which nothing has happened but tries and the waits between them.
    pub tried_since: u32,
    /// The person who cancelled, resolved or confirmed it.
    pub decided_by: Option<String>,
    pub spot_check: Option<SpotCheck>,
    pub erased: Option<Box<Erased>>,

    /// Those not yet delivered.
    pub publications: Vec<Publication>,
    pub published: u32,
    /// Publishing stopped before the application had the latest news, so `published` proves nothing.
    pub unpublished: bool,
    /// Counts timeline entries.
    pub entries: u32,
}

/// A person's latest retry, which granted a fresh deadline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Renewal {
    pub at: Ms,
    /// The one vendor that the person chose.
    pub vendor: Option<String>,
    /// The person accepted that it may be done twice.
    pub forced: bool,
}

/// How a process stands to its latest call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    /// Any answer to that call counts.
    #[default]
    Staying,
    /// The call is in doubt. It is sent again to its own vendor alone, which deduplicates it until then.
    Resending { until: Ms },
    /// The next attempt starts afresh, and only a success of that call still counts.
    MovedOn,
}

/// A process's place among those with its order key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyHold {
    /// It has no key, or has passed it on.
    #[default]
    None,
    Blocked,
    First,
}

/// Where a process stands in a lane, among the holders of an order key, or in the review queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank {
    /// A time, in the form of an id. Work that is scheduled for one moment shares it.
    pub place: i64,
    pub process: ProcessId,
}

impl Rank {
    pub fn by_id(process: ProcessId) -> Self {
        Self { place: process, process }
    }
}

/// A submit or its preparation, from when it is recorded until its reply is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub call: usize,
    #[serde(rename = "pass")]
    pub lease: Lease,
    /// Only harmless requests are out: the token's, and each `prepare`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_preparing: bool,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Erased {
    pub by: String,
    pub at: Ms,
}

impl Process {
    pub fn is_open(&self) -> bool {
        !self.state.is_final()
    }

    /// Whether Seawall itself is still working on it.
    pub fn is_running(&self) -> bool {
        self.is_open() && self.state != State::Review
    }

    /// The first step of its case.
    pub fn case(&self) -> ProcessId {
        self.follows.as_ref().map_or(self.id, |follows| follows.case)
    }

    /// What keeps this step in review before it has started.
    pub fn hindrance(&self) -> Option<&Hindrance> {
        self.follows.as_ref()?.hindrance.as_ref().filter(|_| self.ended_by == Some(Cause::NotStarted))
    }

    /// Whether it is a step whose input could not be made.
    pub fn lacks_input(&self) -> bool {
        let hindrance = self.follows.as_ref().and_then(|follows| follows.hindrance.as_ref());
        matches!(hindrance, Some(Hindrance { fault: Some(InputFault::NotMade(_)), .. }))
    }

    pub fn awaits_spot_check(&self) -> bool {
        self.spot_check == Some(SpotCheck::Open)
    }

    /// Whether it stands in the review queue.
    pub fn awaits_person(&self) -> bool {
        self.state == State::Review || self.awaits_spot_check()
    }

    /// The bytes of files that a request to this vendor carries, at most.
    pub fn file_bytes_for(&self, vendor: &VendorSettings) -> u64 {
        self.upload.filter(|_| vendor.takes_files).map_or(0, |upload| upload.bytes)
    }

    /// Whom a request of this call goes to, and the bytes that it holds besides files. None if they are few.
    pub fn load_for_vendor(&self, call: usize) -> Option<(String, u64)> {
        let bytes = self.sizes.input + self.sizes.reply;
        (bytes > 0).then(|| (self.calls[call].vendor.clone(), bytes))
    }

    /// The same, for a publication.
    pub fn load_for_receiver(&self) -> Option<(String, u64)> {
        (self.sizes.reply > 0).then(|| (receiver_of(&self.flow), self.sizes.reply))
    }

    /// Whether the vendor of this call may still fetch the process's files.
    pub fn lends_files_to(&self, call: usize, now: Ms) -> bool {
        self.is_open() && self.is_current(call) && now < self.deadline_at
    }

    /// A person's latest action but for republishing, which decides nothing.
    pub fn last_decision(&self) -> Option<&Acted> {
        self.last_action.as_ref().filter(|acted| acted.action != Action::Republish).or(self.earlier_decision.as_deref())
    }

    /// When it was accepted, or the later time for which it was scheduled.
    pub fn begins_at(&self) -> Ms {
        self.not_before.map_or(self.created_at, |at| at.max(self.created_at))
    }

    /// The same as today's clock would put it. Its age counts from here.
    pub fn started_at(&self) -> Ms {
        self.begins_at() + self.steps_while_open
    }

    /// Its deadline counts from here: its beginning, or a person's latest retry.
    pub fn opened_at(&self) -> Ms {
        self.renewal.as_ref().map_or(self.started_at(), |renewal| renewal.at)
    }

    pub fn scheduled_for(&self) -> Option<Ms> {
        self.not_before.filter(|_| self.is_scheduled)
    }

    /// The timer that follows the wall clock, since a person chose its time.
    pub fn wall_timer(&self) -> Option<Ms> {
        self.scheduled_for().or(self.expiry_timer)
    }

    /// Scheduled work stands where work that is accepted at its time would.
    pub fn rank(&self) -> Rank {
        let place = self.not_before.map_or(self.id, |at| self.id.max(first_id_at(at)));
        Rank { place, process: self.id }
    }

    pub fn latest_call(&self) -> Option<&Call> {
        self.latest.map(|index| &self.calls[index])
    }

    pub fn vendor(&self) -> Option<&str> {
        self.latest_call().map(|call| call.vendor.as_str())
    }

    pub fn holds_key(&self) -> bool {
        self.key_hold != KeyHold::None
    }

    pub fn is_blocked(&self) -> bool {
        self.key_hold == KeyHold::Blocked && !self.is_scheduled
    }

    pub fn resend_until(&self) -> Option<Ms> {
        if let Course::Resending { until } = self.course { Some(until) } else { None }
    }

    /// Whether a person has forced it to be sent again, and it is no resend that its vendor would deduplicate.
    pub fn is_forced(&self) -> bool {
        self.renewal.as_ref().is_some_and(|renewal| renewal.forced) && self.resend_until().is_none()
    }

    /// The one vendor that may have it: the one that is in doubt, or a person's choice.
    pub fn only_vendor(&self) -> Option<&str> {
        self.resend_until().and(self.vendor()).or_else(|| self.renewal.as_ref()?.vendor.as_deref())
    }

    /// The order key on which it waits for an earlier process.
    pub fn blocked_key(&self) -> Option<&str> {
        self.order_key.as_deref().filter(|_| self.is_blocked())
    }

    pub fn attempts(&self) -> u32 {
        self.calls.iter().map(|call| call.attempts).sum()
    }

    /// Whether any answer to this call counts. Other calls can contribute only `succeeded`.
    pub fn is_current(&self, call: usize) -> bool {
        self.latest == Some(call) && self.course != Course::MovedOn && self.calls[call].verdict.is_none()
    }

    pub fn may_be_done(&self) -> bool {
        self.in_flight.is_some_and(|attempt| !attempt.is_preparing && self.calls[attempt.call].verdict.is_none())
            || self.calls.iter().any(Call::may_be_done)
    }

    /// Whether a vendor has said that it succeeded. A process that is still open then has, or had, a flagged result.
    pub fn was_done(&self) -> bool {
        self.calls.iter().any(|call| call.verdict == Some(Outcome::Succeeded))
    }

    /// The latest call's result, while it waits for a person.
    pub fn flagged(&self) -> Option<&Flagged> {
        self.latest_call().filter(|_| self.ended_by == Some(Cause::Flagged))?.flagged.as_deref()
    }

    pub fn had_flagged_result(&self) -> bool {
        self.calls.iter().any(|call| call.flagged.is_some())
    }

    /// The flagged result with which a person has let it succeed.
    pub fn confirmed(&self) -> Option<&Flagged> {
        self.last_decision().filter(|acted| acted.action == Action::Confirm)?;
        self.latest_call()?.flagged.as_deref()
    }

    /// Whether the vendor knows of this call only by its `prepare` requests, since it has taken no submit.
    pub fn is_only_prepared(&self, index: usize) -> bool {
        let is_being_submitted = self.in_flight.is_some_and(|attempt| attempt.call == index && !attempt.is_preparing);
        let call = &self.calls[index];
        call.prepared != Prepared::No && call.verdict.is_none() && !call.may_be_done() && !is_being_submitted
    }

    /// Whether repeating it, or reporting it as failed or cancelled, takes a person's force.
    pub fn risks_duplicate(&self, flow: &FlowSettings) -> bool {
        !flow.safe_to_repeat && (self.may_be_done() || self.was_done())
    }

    pub fn spent_on(&self, vendor: &str) -> u32 {
        self.calls.iter().filter(|call| call.vendor == vendor).map(|call| call.spent).sum()
    }

    pub fn vendors_with(&self, eligibility: Eligibility) -> impl Iterator<Item = &str> {
        self.calls.iter().filter(move |call| call.eligibility == eligibility).map(|call| call.vendor.as_str())
    }

    pub fn is_resting(&self, vendor: &str) -> bool {
        self.vendors_with(Eligibility::Resting).any(|resting| resting == vendor)
    }

    pub fn has_ruled_out(&self, vendor: &str) -> bool {
        self.vendors_with(Eligibility::RuledOut).any(|ruled_out| ruled_out == vendor)
    }

    pub fn has_vendor_besides(&self, flow: &FlowSettings, vendor: &str) -> bool {
        self.only_vendor().is_none() && flow.vendors.iter().any(|other| other != vendor && !self.has_ruled_out(other))
    }

    /// Why it is not finished.
    pub fn holdup(&self) -> Option<Cause> {
        match self.state {
            State::Queued if self.is_blocked() => Some(Cause::Blocked),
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
        !self.is_open() && is_idle && self.publications.is_empty() && !self.holds_key()
    }
}
