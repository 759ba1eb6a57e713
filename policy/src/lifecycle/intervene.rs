//! A person's action on one process.

use seawall_api::{Action, State};

use super::Step;
use super::staleness::has_changed_since;
use crate::entry::Happened;
use crate::process::{Acted, Process};
use crate::publication::Delivery;
use crate::settings::FlowSettings;

/// Republishing to a dead receiver must not grow a process without end.
const MAX_OWED_PUBLICATIONS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Intervention {
    pub request: Request,
    pub actor: String,
    pub reason: String,
    /// The version that the person saw.
    pub version: Option<u32>,
    pub force: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Cancel,
    Republish,
    Retry { vendor: Option<String> },
    Resolve { succeeded: bool, result: Option<String>, label: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Stale { seen: u32 },
    WrongState,
    DoesNotPublish,
    TooManyPublications,
    NotItsVendor,
    NeedsForce,
}

impl Request {
    pub fn action(&self) -> Action {
        match self {
            Self::Cancel => Action::Cancel,
            Self::Republish => Action::Republish,
            Self::Retry { .. } => Action::Retry,
            Self::Resolve { .. } => Action::Resolve,
        }
    }
}

/// Whether the process's state allows the action, with force if need be.
pub fn permits(process: &Process, flow: &FlowSettings, action: Action) -> Result<(), Refusal> {
    let owed = || process.publications.iter().filter(|publication| publication.delivery != Delivery::GivenUp).count();
    let is_allowed = match action {
        Action::Cancel => process.is_open(),
        Action::Republish if flow.receiver.is_none() => return Err(Refusal::DoesNotPublish),
        Action::Republish if owed() >= MAX_OWED_PUBLICATIONS => return Err(Refusal::TooManyPublications),
        Action::Republish => !process.is_running(),
        Action::Retry => matches!(process.state, State::Review | State::Retrying),
        Action::Resolve => process.state == State::Review,
    };
    if is_allowed { Ok(()) } else { Err(Refusal::WrongState) }
}

/// For `resolve`, this is about resolving as failed.
pub fn needs_force(process: &Process, flow: &FlowSettings, action: Action) -> bool {
    action != Action::Republish && process.is_delicate(flow)
}

impl Step<'_> {
    /// Answers whether it took force.
    pub fn intervene(&mut self, intervention: &Intervention) -> Result<bool, Refusal> {
        let Intervention { request, actor, reason, version, force } = intervention;
        let action = request.action();
        if let Some(seen) = version.filter(|seen| has_changed_since(self.process, *seen)) {
            return Err(Refusal::Stale { seen });
        }
        permits(self.process, self.flow, action)?;
        if matches!(request, Request::Retry { vendor: Some(vendor) } if !self.flow.vendors.contains(vendor)) {
            return Err(Refusal::NotItsVendor);
        }
        let forced = needs_force(self.process, self.flow, action)
            && !matches!(request, Request::Resolve { succeeded: true, .. });
        if forced && !force {
            return Err(Refusal::NeedsForce);
        }

        self.note(Happened::Intervened { action, actor: actor.clone(), reason: reason.clone(), forced });
        match request {
            Request::Cancel => self.finish(State::Cancelled, Some(reason.clone())),
            Request::Republish => {
                self.process.version += 1;
                self.publish();
            }
            Request::Retry { vendor } => self.renew(vendor.clone(), forced),
            Request::Resolve { succeeded, result, label } => {
                self.effects.results.extend(result.clone().map(|result| (self.process.id, result)));
                self.process.label = label.clone();
                self.finish(if *succeeded { State::Succeeded } else { State::Failed }, Some(reason.clone()));
            }
        }
        if matches!(action, Action::Cancel | Action::Resolve) {
            self.process.decided_by = Some(actor.clone());
        }
        self.process.earlier_decision =
            self.process.last_decision().filter(|_| action == Action::Republish).cloned().map(Box::new);
        self.process.last_action =
            Some(Acted { actor: actor.clone(), action, at: self.now, version: self.process.version });
        Ok(forced)
    }

    /// A fresh deadline and attempts, in the old place in line. Doubt stays: the force covered only sending again.
    fn renew(&mut self, only: Option<String>, forced: bool) {
        self.enter(State::Queued);
        let process = &mut *self.process;
        for call in &mut process.calls {
            (call.spent, call.refusals, call.not_before) = (0, 0, None);
            (call.ruled_out, call.resting, call.looks_accepted) = (false, false, false);
        }
        process.deadline_at = self.now + self.flow.deadline;
        process.renewed_at = Some(self.now);
        (process.chosen, process.forced) = (only.is_some(), forced);
        (process.only, process.resend_until, process.moved_on) = (only, None, true);
        (process.ended_by, process.reason, process.stuck) = (None, None, None);
    }
}
