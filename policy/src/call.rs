//! One process's dealings with one vendor.

use seawall_api::Outcome;
use serde::{Deserialize, Serialize};

use crate::answer::Source;
use crate::breaker::{LastFailure, Permit, Score};
use crate::flag::{Flag, Flagged};
use crate::settings::VendorSettings;
use crate::{Ms, ProcessId, is_default};

/// Names one call: a process, and an index into its `calls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CallName {
    pub process: ProcessId,
    pub call: usize,
}

#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    #[serde_with(skip_apply)]
    pub vendor: String,
    #[serde_with(skip_apply)]
    pub first_sent_at: Ms,
    /// When the first attempt left that the vendor may have taken. No earlier callback is about this call.
    pub sent_at: Option<Ms>,
    #[serde_with(skip_apply)]
    pub attempts: u32,
    /// Attempts that count against the flow's `retry.attempts`. A person's retry clears it.
    pub spent: u32,
    /// Those of them that met an outage, which default retries do not hold against the process.
    pub refusals: u32,
    pub eligibility: Eligibility,
    /// The vendor asked, by `Retry-After`, to hear nothing of this call before then.
    pub not_before: Option<Ms>,
    pub prepared: Prepared,
    /// Its latest attempt was undone because the vendor refused the token.
    pub has_renewed_token: bool,
    pub doubt: Doubt,
    /// A person forced it to be sent again, so the vendor may hold it twice, and one failure does not clear the doubt.
    pub doubled: bool,
    pub accepted_at: Option<Ms>,
    /// The vendor's last word. A call that has one is never sent again: a repeated callback about the old
    /// attempt could not be told from one about the new.
    pub verdict: Option<Outcome>,
    pub flagged: Option<Box<Flagged>>,
    /// The vendor has reported a failure after its success.
    pub contradicted: bool,
    /// The vendor's own ids, latest last. A vendor that does not deduplicate gives one per attempt.
    pub refs: Vec<String>,
    pub parts: Parts,
    pub provisional: Option<Box<Provisional>>,
    #[serde(rename = "blame")]
    pub last_failure: LastFailure,
    pub permit: Option<HeldPermit>,
    /// The vendor's score when it accepted the call.
    pub score: Score,
    pub answer_by: Option<Ms>,
    pub silent: bool,
    pub poll: Poll,
    pub last_poll: Option<LastPoll>,
    /// Polls planned since the process entered review.
    pub review_polls: u32,
    /// Polls still owed to a callback that had news but no verdict.
    pub prompted: u32,
    pub fetch: Option<Fetch>,
}

/// How far the vendor's `prepare` requests have come. Their replies are stored apart from the process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prepared {
    #[default]
    No,
    Begun,
    At(Ms),
    /// They are too old, or no longer fit the config. The call is not sent again, and a new one takes its place.
    Expired,
}

/// The vendor has said that the result is ready, so the call's polls are now fetches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fetch {
    /// How that news came.
    pub source: Source,
    pub tries: u32,
}

/// Whether a call's vendor may get the process again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Eligibility {
    #[default]
    Eligible,
    /// It has had its turn in this round, so the others come first.
    Resting,
    /// It gets no more of this process, whatever attempts are left.
    RuledOut,
}

/// Whether an attempt may have been carried out without our knowing. Only word of that very attempt clears it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    #[default]
    None,
    Unknown,
    /// The reply was a 2xx that could not be understood, so only a person sends the work again or fails it.
    LooksAccepted,
}

/// The parts into which a vendor has split the work. All of them must succeed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    /// Empty until the reply has given them.
    pub ids: Vec<String>,
    pub done: Vec<String>,
    /// Where in `ids` the next poll starts looking.
    pub next: usize,
}

/// Held while the breaker waits to hear whether the answer comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldPermit {
    pub id: Permit,
    pub probe: Option<Probe>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Poll {
    #[default]
    None,
    At(Ms),
    Due(PollKind),
    Out {
        lease_until: Ms,
        /// Something has happened since it left, so its answer may be out of date and another must follow.
        #[serde(default, skip_serializing_if = "is_default")]
        again: bool,
    },
}

/// The next poll is the last before silence counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastPoll {
    /// How often it has failed to get a reply about the work.
    pub failures: u32,
}

/// Each kind has a lane of its own, so that a mass of one kind does not hold up the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PollKind {
    Routine,
    /// A callback said that there is news.
    Prompted,
    /// A deadline or a failover waits for it.
    Last,
    Review,
}

/// A call that tests a vendor after silence. Its answer counts whether or not it still takes up one of the `probes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    HeldUntil(Ms),
    Released,
}

/// A success that stands unless the vendor says something firmer first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provisional {
    pub until: Ms,
    pub source: Source,
    pub result: Option<String>,
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flag: Option<Box<Flag>>,
    /// The flow's `review_when` at the time when it came.
    #[serde(default, skip_serializing_if = "is_default")]
    pub judged_by: Option<String>,
    /// One part has succeeded, and the reply that names the others has not come.
    pub awaits_parts: bool,
}

impl Call {
    pub fn may_be_done(&self) -> bool {
        self.doubled || (self.verdict.is_none() && (self.doubt != Doubt::None || self.accepted_at.is_some()))
    }

    pub fn add_doubt(&mut self) {
        self.doubt = self.doubt.max(Doubt::Unknown);
    }

    pub fn probe(&self) -> Option<Probe> {
        self.permit?.probe
    }

    /// Has another poll follow the one that is out, if any is.
    pub fn poll_again(&mut self) {
        if let Poll::Out { again, .. } = &mut self.poll {
            *again = true;
        }
    }

    pub fn can_be_sent_again(&self) -> bool {
        self.verdict.is_none() && self.prepared != Prepared::Expired
    }

    /// By a poll or by a fetch.
    pub fn can_be_polled(&self, vendor: &VendorSettings) -> bool {
        self.fits_poll(vendor) || self.fits_fetch(vendor)
    }

    pub fn fits_poll(&self, vendor: &VendorSettings) -> bool {
        vendor.poll.is_some_and(|poll| !poll.needs_ref || !self.refs.is_empty())
    }

    pub fn fits_fetch(&self, vendor: &VendorSettings) -> bool {
        self.fetch.and(vendor.fetch).is_some_and(|fetch| !fetch.needs_ref || !self.refs.is_empty())
    }

    /// The id that a poll asks about: the next part that is not done, or else the latest ref.
    pub fn ref_to_poll(&self) -> Option<&String> {
        let Parts { ids, done, next } = &self.parts;
        ids.iter().skip(*next).chain(ids).find(|part| !done.contains(part)).or(self.refs.last())
    }

    /// A part may never get a receipt, so a poll that finds it provisional goes on at once to the parts after it.
    pub fn poll_past(&mut self, part: &str) {
        let mut later = self.parts.ids.iter().enumerate().skip_while(|(_, id)| *id != part).skip(1);
        let next = later.find(|(_, id)| !self.parts.done.contains(id)).map(|(at, _)| at);
        self.parts.next = next.unwrap_or(0);
        if next.is_some() {
            self.poll_again();
        }
    }

    pub fn has_all_parts(&self) -> bool {
        !self.parts.ids.is_empty() && self.parts.ids.iter().all(|part| self.parts.done.contains(part))
    }

    pub fn can_be_answered(&self, vendor: &VendorSettings) -> bool {
        self.can_be_polled(vendor)
            || vendor.callback.is_some_and(|callback| !callback.needs_ref || !self.refs.is_empty())
    }

    pub fn wake_at(&self) -> Option<Ms> {
        let poll = match self.poll {
            Poll::At(at) | Poll::Out { lease_until: at, .. } => Some(at),
            Poll::None | Poll::Due(_) => None,
        };
        let probe = match self.probe() {
            Some(Probe::HeldUntil(at)) => Some(at),
            Some(Probe::Released) | None => None,
        };
        poll.into_iter().chain(self.answer_by).chain(probe).min()
    }
}
