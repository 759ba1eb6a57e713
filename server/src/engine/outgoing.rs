//! A request that a batch has decided on, and what comes back of it.

use std::sync::Arc;
use std::time::Duration;

use seawall_policy::batch::Completion;
use seawall_policy::effects::{Request, Ticket};
use seawall_policy::process::Process;
use seawall_policy::publication::Publication;
use seawall_policy::{Ms, ProcessId};
use serde::de::IgnoredAny;

use crate::store::uploads::{StoredFile, UploadId};
use crate::vendor::Input;
use crate::vendor::review::ReviewRule;

#[allow(clippy::large_enum_variant, reason = "the large one is the usual one, so a box would only add work")]
pub(super) enum Outgoing {
    Vendor(ToVendor),
    Publication { process: Box<Process>, publication: Box<Publication>, result: Option<String>, lease_until: Ms },
}

pub(super) struct ToVendor {
    pub request: Request,
    pub ticket: Ticket,
    pub vendor: String,
    pub vendor_ref: Option<String>,
    pub traceparent: Option<String>,
    pub tracestate: Option<String>,
    pub input: InputSource,
    pub upload: Option<(UploadId, Vec<StoredFile>)>,
    /// Of the files that it carries. With none, their content is not read.
    pub file_bytes: u64,
    /// From the time of its batch.
    pub expires_in: Option<Duration>,
    pub prepared: Option<String>,
    pub answer: Option<String>,
    pub review_when: Option<Arc<ReviewRule>>,
}

/// Stored inputs are parsed by the sender, off the loop.
pub(super) enum InputSource {
    Fresh(Input),
    Stored(String),
}

impl Outgoing {
    /// The vendor and the bytes, if it carries files.
    pub fn files(&self) -> Option<(&str, u64)> {
        match self {
            Self::Vendor(to) => (to.file_bytes > 0).then_some((&to.vendor, to.file_bytes)),
            Self::Publication { .. } => None,
        }
    }

    /// Returns what to tell the loop in place of sending, if what is stored is damaged.
    pub fn parse_stored(&mut self) -> Option<Returned> {
        let (attempt, request) = match self {
            Self::Vendor(to) => (to.request.is_attempt().then_some(to.ticket), to),
            Self::Publication { process, result, .. } => {
                let is_damaged = result.as_ref().is_some_and(|json| serde_json::from_str::<IgnoredAny>(json).is_err());
                return is_damaged.then_some(Returned::BadResult { process: process.id });
            }
        };
        if let InputSource::Stored(json) = &request.input {
            let Ok(input) = Input::parse(json) else {
                return Some(Returned::BadInput { process: request.ticket.process, attempt });
            };
            request.input = InputSource::Fresh(input);
        }
        None
    }
}

/// These are kept until they are committed.
#[allow(clippy::large_enum_variant, reason = "the large variant is nearly the only one")]
pub(super) enum Returned {
    Completed(Completion),
    /// Nothing was sent, since what is stored cannot be read. `attempt` is None for a poll.
    BadInput {
        process: ProcessId,
        attempt: Option<Ticket>,
    },
    BadResult {
        process: ProcessId,
    },
}

impl Returned {
    pub fn completion(&self) -> Option<&Completion> {
        if let Self::Completed(completion) = self { Some(completion) } else { None }
    }

    pub fn bytes(&self) -> usize {
        self.completion().map_or(0, Completion::bytes)
    }
}
