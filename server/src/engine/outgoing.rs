//! A request that a batch has decided on, and what comes back of it.

use std::sync::Arc;
use std::time::Duration;

use seawall_policy::batch::Completion;
use seawall_policy::effects::{Request, Ticket};
use seawall_policy::process::Process;
use seawall_policy::publication::Publication;
use seawall_policy::{Ms, ProcessId};
use serde::de::IgnoredAny;
use tokio::sync::OwnedSemaphorePermit;

use crate::large::Share;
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
    /// Its vendor, and the bytes that it holds besides those, if they are many.
    pub load: Option<(String, u64)>,
    /// These two are from the time of its batch. Only an attempt has a lease that can be renewed.
    pub lapses_in: Option<Duration>,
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

    /// Whom it goes to, and the bytes that it holds besides files, if they are many.
    pub fn load(&self) -> Option<(String, u64)> {
        match self {
            Self::Vendor(to) => to.load.clone(),
            Self::Publication { process, .. } => process.load_for_receiver(),
        }
    }

    pub fn parse_stored(&mut self) -> Result<(), Unreadable> {
        let (attempt, request) = match self {
            Self::Vendor(to) => (to.request.is_attempt().then_some(to.ticket), to),
            Self::Publication { process, result, .. } => {
                let is_damaged = result.as_ref().is_some_and(|json| serde_json::from_str::<IgnoredAny>(json).is_err());
                return if is_damaged { Err(Unreadable::Result { process: process.id }) } else { Ok(()) };
            }
        };
        if let InputSource::Stored(json) = &request.input {
            let unreadable = Unreadable::Input { process: request.ticket.process, attempt };
            request.input = InputSource::Fresh(Input::parse(json).map_err(|_| unreadable)?);
        }
        Ok(())
    }
}

/// These are kept until they are committed.
pub(super) struct Returned {
    pub outcome: Result<Completion, Unreadable>,
    /// Roughly what its batch has to read and write for it.
    pub bytes: usize,
    pub _share: Option<Share>,
    pub _room: Option<OwnedSemaphorePermit>,
}

/// Nothing was sent, since what is stored cannot be read.
pub(super) enum Unreadable {
    /// `attempt` is None for a poll.
    Input {
        process: ProcessId,
        attempt: Option<Ticket>,
    },
    Result {
        process: ProcessId,
    },
}

impl Returned {
    pub fn completion(&self) -> Option<&Completion> {
        self.outcome.as_ref().ok()
    }
}
