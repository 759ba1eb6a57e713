use seawall_api::Outcome;
use serde::{Deserialize, Serialize};

use crate::flag::Flag;
use crate::shortage::Shortage;
use crate::{Ms, is_default};

/// The way by which an answer came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Reply,
    Callback,
    Poll,
}

/// A vendor's reply, callback or poll, reduced by its rules. Secrets are already blanked.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    #[serde_with(skip_apply)]
    pub outcome: Outcome,
    /// The rule said `poll`: there is news, but no verdict. The outcome is then `pending`.
    pub asks_for_poll: bool,
    /// The rule said `fetch`, of this body as JSON text. The outcome is then `pending`.
    pub to_fetch: Option<String>,
    /// The vendor refused the token. The outcome counts only if it has refused a fresh one too.
    pub refuses_token: bool,
    /// The submit could not be made from what was prepared, as after a change of the config. The outcome is `retry`.
    pub is_unprepared: bool,
    /// The name of the request that it answers, if that is a token's, a `prepare` or a fetch.
    pub request: Option<String>,
    /// No usable answer came to a poll, or no rule matched a callback. The outcome is then `pending`.
    pub inconclusive: bool,
    /// A 2xx reply that no rule matched, or that could not be read. The outcome is then `unknown`.
    pub looks_accepted: bool,
    /// The request never left, for want of something on our side.
    pub shortage: Option<Shortage>,
    /// The request could not be made from what is stored, which says nothing about the vendor.
    pub is_unsendable: bool,
    /// The rule's `after`: this success stands only if nothing firmer comes in that time.
    pub settles_after: Option<Ms>,
    /// The vendor's own id for the work.
    pub vendor_ref: Option<String>,
    /// The vendor's ids for the parts into which it split the work.
    pub parts: Vec<String>,
    /// JSON text.
    pub result: Option<String>,
    /// The rule's reason, or a short phrase of ours such as "no connection". Viewers see it.
    pub reason: Option<String>,
    pub label: Option<String>,
    /// Set on a success that the flow's `review_when` wants a person to see.
    pub flag: Option<Box<Flag>>,
    pub status: Option<u16>,
    pub retry_after: Option<Ms>,
    /// The start of the body, for the timeline. Absent where it would only repeat `result`.
    pub body: Option<String>,
}

impl Answer {
    /// The same news, deciding nothing.
    pub fn without_verdict(&self) -> Self {
        let answer = Self { outcome: Outcome::Pending, inconclusive: true, asks_for_poll: false, ..self.clone() };
        Self { result: None, to_fetch: None, label: None, flag: None, ..answer }
    }

    pub fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            asks_for_poll: false,
            to_fetch: None,
            refuses_token: false,
            is_unprepared: false,
            request: None,
            inconclusive: false,
            looks_accepted: false,
            shortage: None,
            is_unsendable: false,
            settles_after: None,
            vendor_ref: None,
            parts: Vec::new(),
            result: None,
            reason: None,
            label: None,
            flag: None,
            status: None,
            retry_after: None,
            body: None,
        }
    }
}
