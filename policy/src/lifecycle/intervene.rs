//! A person's action on one process.

use seawall_api::{Action, State};
use serde::{Deserialize, Serialize};

use super::Step;
use super::staleness::has_changed_since;
use crate::call::{Doubt, Eligibility};
use crate::entry::{Happened, Reason};
use crate::process::{Acted, Course, Process, Renewal};
use crate::publication::Delivery;
use crate::settings::FlowSettings;

/// Republishing to a dead receiver must not grow a process without end.
const MAX_OWED_PUBLICATIONS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Intervention {
    pub request: ActionRequest,
    pub actor: String,
    pub reason: String,
    /// The version that the person saw.
    pub version: Option<u32>,
    pub force: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionRequest {
    Cancel,
    Confirm,
    Republish,
    Retry { vendor: Option<String> },
    Resolve { succeeded: bool, result: Option<String>, label: Option<String> },
}

/// Why an action was not carried out. `first` is the colleague who got there first, with what they did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Stale { now: Position, first: Option<(String, Action)>, in_doubt_at: Option<String> },
    WrongState { now: Position, first: Option<(String, Action)> },
    DoesNotPublish { flow: String },
    TooManyPublications,
    Erased,
    NoInput,
    Expired,
    NotItsVendor { flow: String },
    NeedsForce { vendor: Option<String> },
}

/// Where a process stands, as a person would put it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Position {
    State(State),
    Verdict(String),
}

impl Position {
    pub fn of(process: &Process) -> Self {
        process.label.clone().map_or(Self::State(process.state), Self::Verdict)
    }
}

fn first_since(process: &Process, version: u32) -> Option<(String, Action)> {
    process
        .last_action
        .as_ref()
        .filter(|acted| acted.version > version)
        .map(|acted| (acted.actor.clone(), acted.action))
}

impl ActionRequest {
    pub fn action(&self) -> Action {
        match self {
            Self::Cancel => Action::Cancel,
            Self::Confirm => Action::Confirm,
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
        Action::Confirm => process.flagged().is_some(),
        Action::Republish if process.erased.is_some() => return Err(Refusal::Erased),
        Action::Republish if flow.receiver.is_none() => {
            return Err(Refusal::DoesNotPublish { flow: process.flow.clone() });
        }
        Action::Republish if owed() >= MAX_OWED_PUBLICATIONS => return Err(Refusal::TooManyPublications),
        Action::Republish => !process.is_running(),
        Action::Retry if process.is_open() && process.lacks_input() => return Err(Refusal::NoInput),
        Action::Retry if process.is_open() && process.is_expired => return Err(Refusal::Expired),
        Action::Retry => matches!(process.state, State::Review | State::Retrying),
        Action::Resolve => process.state == State::Review,
    };
    let refusal =
        || Refusal::WrongState { now: Position::of(process), first: first_since(process, process.version - 1) };
    if is_allowed { Ok(()) } else { Err(refusal()) }
}

/// `as_succeeded` is the outcome that a `resolve` gives. Saying that work was done can cause no duplicate, and nor can
/// judging the result of work that is known to be done.
pub fn needs_force(process: &Process, flow: &FlowSettings, action: Action, as_succeeded: bool) -> bool {
    match action {
        Action::Confirm | Action::Republish => false,
        Action::Resolve if as_succeeded || process.flagged().is_some() => false,
        Action::Resolve | Action::Cancel | Action::Retry => process.risks_duplicate(flow),
    }
}

impl Step<'_> {
    /// Returns whether it took force.
    pub fn intervene(&mut self, intervention: &Intervention) -> Result<bool, Refusal> {
        let Intervention { request, actor, reason, version, force } = intervention;
        let action = request.action();
        if let Some(seen) = version.filter(|seen| has_changed_since(self.process, *seen)) {
            let in_doubt = self.process.calls.iter().find(|call| self.process.is_open() && call.may_be_done());
            let (now, first) = (Position::of(self.process), first_since(self.process, seen));
            return Err(Refusal::Stale { now, first, in_doubt_at: in_doubt.map(|call| call.vendor.clone()) });
        }
        permits(self.process, self.flow, action)?;
        if matches!(request, ActionRequest::Retry { vendor: Some(vendor) } if !self.flow.vendors.contains(vendor)) {
            return Err(Refusal::NotItsVendor { flow: self.process.flow.clone() });
        }
        let as_succeeded = matches!(request, ActionRequest::Resolve { succeeded: true, .. });
        let forced = needs_force(self.process, self.flow, action, as_succeeded);
        if forced && !force {
            return Err(Refusal::NeedsForce { vendor: self.process.vendor().map(str::to_owned) });
        }

        self.note(Happened::Intervened { action, actor: actor.clone(), reason: reason.clone(), forced });
        match request {
            ActionRequest::Cancel => self.finish(State::Cancelled, Some(Reason::Given(reason.clone()))),
            ActionRequest::Confirm => self.confirm(Reason::Given(reason.clone())),
            ActionRequest::Republish => {
                self.process.version += 1;
                self.publish();
            }
            ActionRequest::Retry { vendor } => self.renew(vendor.clone(), forced),
            ActionRequest::Resolve { succeeded, result, label } => {
                self.effects.results.extend(result.clone().map(|result| (self.process.id, result)));
                self.process.label = label.clone();
                self.finish(
                    if *succeeded { State::Succeeded } else { State::Failed },
                    Some(Reason::Given(reason.clone())),
                );
            }
        }
        if matches!(action, Action::Cancel | Action::Confirm | Action::Resolve) {
            self.process.decided_by = Some(actor.clone());
        }
        self.process.earlier_decision =
            self.process.last_decision().filter(|_| action == Action::Republish).cloned().map(Box::new);
        self.process.last_action =
            Some(Acted { actor: actor.clone(), action, at: self.now, version: self.process.version });
        Ok(forced)
    }

    /// A fresh deadline and attempts, in the old place in line. Doubt stays: the force covered only sending again.
    fn renew(&mut self, vendor: Option<String>, forced: bool) {
        self.enter(State::Queued);
        let process = &mut *self.process;
        for call in &mut process.calls {
            (call.spent, call.refusals, call.not_before) = (0, 0, None);
            (call.eligibility, call.doubt) = (Eligibility::Eligible, call.doubt.min(Doubt::Unknown));
        }
        process.deadline_at = self.now + self.flow.deadline;
        (process.renewal, process.course) = (Some(Renewal { at: self.now, vendor, forced }), Course::MovedOn);
        (process.ended_by, process.reason, process.stuck) = (None, None, None);
    }
}
