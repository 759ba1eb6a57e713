//! New work on its way in, and what its submitter is told.

use seawall_policy::ProcessId;
use seawall_policy::lifecycle::Submission;
use seawall_policy::process::Process;
use seawall_policy::schedule::Untimely;
use tokio::sync::oneshot;
use tokio::time::Instant;

use crate::config::Config;
use crate::store::damage::Damage;
use crate::store::terms::{self, Term};
use crate::store::uploads::StoredFile;
use crate::vendor::Input;

/// A submission that was checked at the door, so that it cannot fail its batch.
pub struct NewWork {
    pub submission: Submission,
    pub input: Input,
    /// Those that it has just brought. A step or a copy has none, and shares the `upload` of another.
    pub files: Vec<StoredFile>,
    /// The key and its hash.
    pub idempotency: Option<(String, i64)>,
    pub search_values: Vec<String>,
    /// How many more `search` values it has than the index takes.
    pub values_left_out: usize,
    pub terms: Vec<Term>,
}

impl NewWork {
    /// `found_by` are the search values of the step before, so that what finds a case's start finds where it is now.
    pub fn new(config: &Config, submission: Submission, input: Input, found_by: &[String]) -> Self {
        let own = config.flows.get(&submission.flow).map(|flow| flow.search_values(&input)).unwrap_or_default();
        let inherited = Vec::from_iter(found_by.iter().filter(|value| !own.contains(value)).cloned());
        let mut search_values = [own, inherited].concat();
        let values_left_out = search_values.len().saturating_sub(terms::MAX_SEARCH_VALUES);
        search_values.truncate(terms::MAX_SEARCH_VALUES);
        let names = submission.reference.iter().chain(&submission.order_key).map(String::as_str);
        let terms = terms::of_values(names, &search_values);
        let submission = Submission { input_bytes: input.json().len(), ..submission };
        Self { submission, input, files: Vec::new(), idempotency: None, search_values, values_left_out, terms }
    }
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
    /// Its flow left the config while it was on its way.
    FlowGone,
    Untimely(Untimely),
    /// Its files waited so long that they are being deleted.
    UploadExpired,
}

pub(super) struct Submitter {
    pub work: Box<NewWork>,
    pub ack: oneshot::Sender<Submitted>,
    /// Set once it has had to wait for room.
    pub held_until: Option<Instant>,
}
