//! What goes into a batch from vendors and receivers. `N` is a callback's content, which only the host can read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::call::CallName;
use crate::effects::{PingTicket, Ticket};
use crate::preparation::{Preparation, Readiness};
use crate::{Ms, ProcessId};

pub struct Events<'e, N> {
    pub completions: Vec<&'e Completion>,
    /// Attempts that their sender is still busy with, near the end of their leases.
    pub renewals: Vec<Ticket>,
    pub callbacks: Vec<Callback<N>>,
    /// The vendor of each callback that could not be verified or read.
    pub refused_callbacks: Vec<String>,
    pub pings: Vec<(PingTicket, Answer)>,
    /// Order keys whose holders were changed outside a batch.
    pub changed_keys: BTreeSet<String>,
    /// Those of the submissions that the host will admit. What they need joins the batch's first read.
    pub order_keys: BTreeSet<String>,
    pub idempotency_hashes: Vec<i64>,
}

/// The end of a request that Seawall sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Completion {
    Reply { ticket: Ticket, answer: Answer, latency: Ms },
    Prepared { ticket: Ticket, preparation: Preparation },
    NotSent(Ticket),
    Poll { ticket: Ticket, answer: Answer },
    Delivery { process: ProcessId, number: u32, lease_until: Ms, answer: Answer, latency: Ms },
}

/// One verified request from a vendor, which may tell of many calls.
pub struct Callback<N> {
    pub vendor: String,
    pub items: Vec<Addressed<N>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Addressed<N> {
    pub target: Target,
    pub notice: N,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Call(CallName),
    Ref(String),
}

/// A callback that is kept, because it may have beaten the reply which gives its ref.
#[derive(Clone)]
pub struct Early<N> {
    pub vendor: String,
    pub vendor_ref: String,
    /// When it came.
    pub at: Ms,
    /// Set where it need not be kept for as long as the rest.
    pub expires_at: Option<Ms>,
    pub notice: N,
}

impl<N> Default for Events<'_, N> {
    fn default() -> Self {
        let (completions, renewals, callbacks, refused_callbacks, pings) = Default::default();
        let (changed_keys, order_keys, idempotency_hashes) = Default::default();
        Self {
            completions,
            renewals,
            callbacks,
            refused_callbacks,
            pings,
            changed_keys,
            order_keys,
            idempotency_hashes,
        }
    }
}

impl Completion {
    pub fn process(&self) -> ProcessId {
        match self {
            Self::Reply { ticket, .. }
            | Self::Prepared { ticket, .. }
            | Self::NotSent(ticket)
            | Self::Poll { ticket, .. } => ticket.process,
            Self::Delivery { process, .. } => *process,
        }
    }

    /// None for a delivery, which belongs to no call.
    pub fn call(&self) -> Option<usize> {
        match self {
            Self::Reply { ticket, .. }
            | Self::Prepared { ticket, .. }
            | Self::NotSent(ticket)
            | Self::Poll { ticket, .. } => Some(ticket.call),
            Self::Delivery { .. } => None,
        }
    }

    pub fn answer(&self) -> Option<&Answer> {
        match self {
            Self::Reply { answer, .. } | Self::Poll { answer, .. } | Self::Delivery { answer, .. } => Some(answer),
            Self::Prepared { preparation, .. } => match &preparation.readiness {
                Readiness::Failed { answer, .. } => Some(answer),
                Readiness::Ready { .. } => None,
            },
            Self::NotSent(_) => None,
        }
    }

    /// The size of what it may add to the store, besides its timeline entries.
    pub fn bytes(&self) -> usize {
        let body = match self {
            Self::Prepared {
                preparation: Preparation { readiness: Readiness::Ready { prepared, .. }, .. }, ..
            } => prepared.as_ref(),
            _ => self.answer().and_then(|answer| answer.result.as_ref().or(answer.to_fetch.as_ref())),
        };
        body.map_or(0, String::len)
    }
}
