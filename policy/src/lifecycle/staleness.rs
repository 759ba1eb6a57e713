//! Whether a process has changed under a person's decision. Its version grows with every try, and nobody can type a
//! reason between two of them. So going round `queued`, `calling` and `retrying` is no change. All else is: a
//! person's action, any other state on the way, and a new doubt whether the work was done.

use seawall_api::State;

use super::Step;
use crate::call::Call;
use crate::process::Process;

/// What a decision about a process that is being tried rests on.
#[derive(Clone, Copy)]
pub(super) struct Basis {
    is_being_tried: bool,
    is_in_doubt: bool,
}

impl Basis {
    pub(super) fn of(process: &Process) -> Self {
        Self {
            is_being_tried: matches!(process.state, State::Queued | State::Calling | State::Retrying),
            is_in_doubt: process.calls.iter().any(Call::may_be_done),
        }
    }
}

pub(super) fn has_changed_since(process: &Process, seen: u32) -> bool {
    let has_only_been_tried = Basis::of(process).is_being_tried
        && (process.tried_since.max(1)..process.version).contains(&seen)
        && process.last_action.as_ref().is_none_or(|acted| acted.version <= seen);
    seen != process.version && !has_only_been_tried
}

impl Step<'_> {
    pub(super) fn compare_basis(&mut self, before: Basis) {
        let now = Basis::of(self.process);
        if now.is_being_tried && (!before.is_being_tried || (now.is_in_doubt && !before.is_in_doubt)) {
            self.process.tried_since = self.process.version;
        }
    }
}
