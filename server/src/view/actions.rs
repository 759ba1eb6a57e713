//! What each button will do, and why one was refused.

use seawall_api::{Action, AllowedAction, Outcome, State};
use seawall_policy::call::Call;
use seawall_policy::lifecycle::{Position, Refusal, needs_force, permits};
use seawall_policy::process::{KeyHold, Process};
use seawall_policy::settings::{FlowSettings, Settings};
use strum::IntoEnumIterator;

pub(super) fn allowed(settings: &Settings, process: &Process) -> Vec<AllowedAction> {
    let flow = settings.flow(&process.flow);
    let forced_outcomes = |action| {
        let is_forced = |outcome: &State| needs_force(process, flow, action, *outcome == State::Succeeded);
        [State::Succeeded, State::Failed].into_iter().filter(is_forced).collect()
    };
    let offer = |action| AllowedAction {
        action,
        consequence: consequence(process, flow, action),
        needs_force: needs_force(process, flow, action, false),
        forced_outcomes: if action == Action::Resolve { forced_outcomes(action) } else { Vec::new() },
    };
    Action::iter().filter(|action| permits(process, flow, *action).is_ok()).map(offer).collect()
}

fn consequence(process: &Process, flow: &FlowSettings, action: Action) -> String {
    let mut text = String::from(match action {
        Action::Cancel if process.is_scheduled => "It is taken off the schedule for good, and is never sent.",
        Action::Cancel => "Seawall stops working on it for good.",
        Action::Confirm => "Accepts the vendor's result as it is, for good. Nothing is sent to a vendor.",
        Action::Republish => "Tells your application the outcome again. It does not contact a vendor or the customer.",
        Action::Retry if process.hindrance().is_some() => {
            "Starts this step: it is sent to a vendor now, for the first time."
        }
        Action::Retry => "Sends it to a vendor again now, with a fresh deadline and fresh attempts.",
        Action::Resolve => "Records your decision as its final outcome. Nothing is sent to a vendor.",
    });
    let vendor = process.vendor().unwrap_or("The vendor");
    let succeeded = process.calls.iter().rfind(|call| call.verdict == Some(Outcome::Succeeded));
    if let Some(Call { vendor, .. }) = succeeded {
        text += &match action {
            Action::Cancel => format!(" {vendor} has done it already, and cancelling does not undo that."),
            Action::Retry => format!(" {vendor} has done it already, so it will be done twice."),
            Action::Resolve => format!(" The result that {vendor} gave is set aside."),
            Action::Confirm | Action::Republish => String::new(),
        };
    } else if process.may_be_done() {
        text += &match action {
            Action::Cancel => format!(" {vendor} may have done it already, and cancelling does not undo that."),
            Action::Retry => format!(" {vendor} may have done it already, so it could be done twice."),
            Action::Resolve => format!(" {vendor} may have done it, so ask them before you call it failed."),
            Action::Confirm | Action::Republish => String::new(),
        };
    }
    if matches!(action, Action::Cancel | Action::Confirm | Action::Resolve) {
        if flow.receiver.is_some() {
            text += " Your application is told.";
        }
        if action != Action::Cancel && !flow.next.is_empty() {
            text += " A success may start the case's next step.";
        }
        if process.key_hold == KeyHold::First {
            text += " The next process on its order key may then go.";
        }
    }
    text
}

fn position(now: &Position) -> String {
    String::from(match now {
        Position::Verdict(verdict) => return format!("It already has the verdict “{verdict}”."),
        Position::State(State::Queued) => "It is queued.",
        Position::State(State::Calling) => "It is being sent to a vendor.",
        Position::State(State::Retrying) => "It is waiting to be retried.",
        Position::State(State::Waiting) => "It is waiting for a vendor's answer.",
        Position::State(State::Review) => "It is in review.",
        Position::State(State::Succeeded) => "It has already succeeded.",
        Position::State(State::Failed) => "It has already failed.",
        Position::State(State::Cancelled) => "It is already cancelled.",
    })
}

fn wrong_state(action: Action, now: &Position) -> String {
    match (action, now) {
        (Action::Cancel, Position::State(State::Succeeded)) => {
            "It has already succeeded, so it cannot be cancelled.".to_owned()
        }
        (Action::Cancel, _) => position(now) + " Only an open process can be cancelled.",
        (Action::Confirm, _) => position(now) + " It has no flagged result to confirm.",
        (Action::Republish, _) => position(now) + " It has no outcome to republish yet.",
        (Action::Retry, _) => position(now) + " Only a process that is in review or retrying can be retried.",
        (Action::Resolve, _) => position(now) + " Only a process in review can be resolved.",
    }
}

fn who_was_first((actor, action): &(String, Action)) -> String {
    match action {
        Action::Cancel => format!("{actor} cancelled it first."),
        Action::Confirm => format!("{actor} confirmed its result first."),
        Action::Republish => format!("{actor} republished it first."),
        Action::Retry => format!("{actor} retried it first."),
        Action::Resolve => format!("{actor} resolved it first."),
    }
}

pub fn refusal(action: Action, refusal: &Refusal) -> String {
    match refusal {
        Refusal::Stale { now, first, in_doubt_at } => {
            let first = first.as_ref().map_or("Seawall has moved it on since you looked.".to_owned(), who_was_first);
            let doubt = in_doubt_at.as_ref().map(|vendor| format!(" {vendor} may have done it."));
            format!("{first} {}{}", position(now), doubt.unwrap_or_default())
        }
        Refusal::WrongState { now, first: None } => wrong_state(action, now),
        Refusal::WrongState { now, first: Some(first) } => wrong_state(action, now) + " " + &who_was_first(first),
        Refusal::DoesNotPublish { flow } => format!("The flow {flow} has no address to publish to."),
        Refusal::TooManyPublications => {
            "Many publications of it are still waiting for the application to take them.".to_owned()
        }
        Refusal::Erased => "It has been erased, so there is no outcome to republish.".to_owned(),
        Refusal::NoInput => "No input could be made for this step, so it cannot be sent.".to_owned(),
        Refusal::Expired => "It has expired, so nothing more may be sent.".to_owned(),
        Refusal::NotItsVendor { flow } => format!("That is not one of the vendors of {flow}."),
        Refusal::NeedsForce { vendor } => format!(
            "{} may have done this already, and the flow is not safe to repeat. Check with them, then force it.",
            vendor.as_deref().unwrap_or("A vendor")
        ),
    }
}
