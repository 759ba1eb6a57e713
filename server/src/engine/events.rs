//! What goes into the batch loop, and what comes back.

use seawall_policy::Ms;
use seawall_policy::answer::Answer;
use seawall_policy::effects::{PingTicket, Ticket};
use seawall_policy::lifecycle::{Intervention, Refusal, Submission};
use seawall_policy::overrides::{Command, Conflict};
use seawall_policy::process::{Process, ProcessId};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::errand::Errand;
use crate::ids::CallName;
use crate::store::damage::Damage;
use crate::store::receipts::Receipt;
use crate::store::terms::Term;
use crate::vendor::{Input, Notice};

pub(super) type Ack<T> = oneshot::Sender<T>;

/// Somebody waits for these, and hears of it when the database fails.
pub(super) enum Request {
    Submit(Box<NewWork>, Ack<Submitted>),
    Callback { vendor: String, notices: Vec<Addressed>, ack: Ack<CallbackOutcome> },
    RefusedCallback { vendor: String },
    // Nobody waits for it. One that is lost is made up for by the next ping.
    Pinged(PingTicket, Box<Answer>),
    Intervene(ProcessId, Intervention, Receipt, Ack<Intervened>),
    Command(Command, Receipt, Ack<Result<(), Conflict>>),
    Errand(Errand),
}

/// The end of a request that we sent. These are kept until they are committed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answered {
    Reply {
        ticket: Ticket,
        answer: Answer,
        latency: Ms,
    },
    NotSent(Ticket),
    Poll {
        ticket: Ticket,
        answer: Answer,
    },
    Delivery {
        process: ProcessId,
        number: u32,
        lease_until: Ms,
        answer: Answer,
        latency: Ms,
    },
    /// Nothing was sent, since what is stored cannot be read. `attempt` is None for a poll.
    #[serde(skip)]
    BadInput {
        process: ProcessId,
        attempt: Option<Ticket>,
    },
    #[serde(skip)]
    BadResult {
        process: ProcessId,
    },
}

/// A submission that was checked at the door, so that it cannot fail its batch.
pub struct NewWork {
    pub submission: Submission,
    pub input: Input,
    /// The key and its hash.
    pub idempotency: Option<(String, i64)>,
    pub search_values: Vec<String>,
    /// How many more `search` values it has than the index takes.
    pub values_left_out: usize,
    pub terms: Vec<Term>,
    pub traceparent: Option<String>,
    pub tracestate: Option<String>,
}

pub enum Submitted {
    Stored {
        process: Box<Process>,
        blocked_by: Option<ProcessId>,
        is_new: bool,
    },
    /// The idempotency key was used for another request.
    KeyReused,
    /// The idempotency key belongs to a process that is set aside.
    Damaged(Damage),
    QueueFull,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Addressed {
    pub target: Target,
    pub notice: Notice,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Call(CallName),
    Ref(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallbackOutcome {
    Stored,
    TooManyUnmatched,
}

pub enum Intervened {
    Done,
    Refused(Box<Process>, Refusal),
    Damaged(Damage),
    NoSuchProcess,
}

impl Request {
    /// Roughly what it adds to a batch's transaction.
    pub fn bytes(&self) -> usize {
        /// A notice's size is not known without writing it out.
        const NOTICE_BYTES: usize = 4096;
        const TERM_BYTES: usize = 64;
        match self {
            Self::Submit(work, _) => work.input.json().len() + work.terms.len() * TERM_BYTES,
            Self::Callback { notices, .. } => notices.len() * NOTICE_BYTES,
            Self::RefusedCallback { .. }
            | Self::Pinged(..)
            | Self::Intervene(..)
            | Self::Command(..)
            | Self::Errand(_) => 0,
        }
    }
}

impl Answered {
    pub fn process(&self) -> ProcessId {
        match self {
            Self::Reply { ticket, .. } | Self::NotSent(ticket) | Self::Poll { ticket, .. } => ticket.process,
            Self::Delivery { process, .. } | Self::BadInput { process, .. } | Self::BadResult { process } => *process,
        }
    }

    pub fn call(&self) -> Option<usize> {
        match self {
            Self::Reply { ticket, .. } | Self::NotSent(ticket) | Self::Poll { ticket, .. } => Some(ticket.call),
            Self::Delivery { .. } | Self::BadInput { .. } | Self::BadResult { .. } => None,
        }
    }

    pub fn met_shortage(&self) -> bool {
        match self {
            Self::Reply { answer, .. } | Self::Poll { answer, .. } | Self::Delivery { answer, .. } => {
                answer.shortage.is_some()
            }
            Self::NotSent(_) | Self::BadInput { .. } | Self::BadResult { .. } => false,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Reply { answer, .. } | Self::Poll { answer, .. } => answer.result.as_ref().map_or(0, String::len),
            Self::NotSent(_) | Self::Delivery { .. } | Self::BadInput { .. } | Self::BadResult { .. } => 0,
        }
    }
}
