//! New work on its way in, and what its submitter is told.

use seawall_policy::ProcessId;
use seawall_policy::lifecycle::Submission;
use seawall_policy::process::Process;
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::store::damage::Damage;
use crate::store::terms::Term;
use crate::vendor::Input;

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

pub(super) struct Submitter {
    pub work: Box<NewWork>,
    pub ack: oneshot::Sender<Submitted>,
    /// Set once it has had to wait for room.
    pub held_until: Option<Instant>,
}
