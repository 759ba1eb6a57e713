//! What each button will do, and why one was refused.

use seawall_api::{Action, AllowedAction, State};
use seawall_policy::lifecycle::{Position, Refusal, needs_force, permits};
use seawall_policy::process::{KeyHold, Process};
use seawall_policy::settings::{FlowSettings, Settings};
use strum::IntoEnumIterator;

pub(super) fn allowed(settings: &Settings, process: &Process) -> Vec<AllowedAction> {
    let flow = settings.flow(&process.flow);
    let allowed = Action::iter().filter(|action| permits(process, flow, *action).is_ok());
    allowed
        .map(|action| AllowedAction {
            action,
            consequence: consequence(process, flow, action),
            needs_force: needs_force(process, flow, action, false),
            forced_outcomes: [State::Succeeded, State::Failed]
                .into_iter()
                .filter(|outcome| {
                    action == Action::Resolve && needs_force(process, flow, action, *outcome == State::Succeeded)
                })
                .collect(),
        })
        .collect()
}

fn consequence(process: &Process, flow: &FlowSettings, action: Action) -> String {
    let (vendor, may_be_done) = (process.vendor().unwrap_or("The vendor"), process.may_be_done());
    let mut text = String::from(match action {
        Action::Cancel => "Seawall stops working on it for good.",
        Action::Republish => "Tells your application the outcome again. It does not contact a vendor or the customer.",
        Action::Retry => "Sends it to a vendor again now, with a fresh deadline and fresh attempts.",
        Action::Resolve => "Records your decision as its final outcome. Nothing is sent to a vendor.",
    });
    match action {
        Action::Cancel if may_be_done => {
            text.extend([" ", vendor, " may have done it already, and cancelling does not undo that."])
        }
        Action::Retry if may_be_done => {
            text.extend([" ", vendor, " may have done it already, so it could be done twice."])
        }
        Action::Resolve if may_be_done => {
            text.extend([" ", vendor, " may have done it, so ask them before you call it failed."])
        }
        Action::Cancel | Action::Retry | Action::Resolve | Action::Republish => {}
    }
    if matches!(action, Action::Cancel | Action::Resolve) {
        if flow.receiver.is_some() {
            text += " Your application is told.";
        }
        if process.key_hold == KeyHold::First {
            text += " The next process on its order key may then go.";
        }
    }
    text
}

pub(super) fn past_tense(action: Action) -> &'static str {
    match action {
        Action::Cancel => "cancelled",
        Action::Republish => "republished",
        Action::Retry => "retried",
        Action::Resolve => "resolved",
    }
}

fn state_phrase(state: State) -> &'static str {
    match state {
        State::Queued => "is queued",
        State::Calling => "is being sent to a vendor",
        State::Retrying => "is waiting to be retried",
        State::Waiting => "is waiting for a vendor's answer",
        State::Review => "is in review",
        State::Succeeded => "has already succeeded",
        State::Failed => "has already failed",
        State::Cancelled => "is already cancelled",
    }
}

pub fn refusal(action: Action, refusal: &Refusal) -> String {
    let phrase = |now: &Position| match now {
        Position::Verdict(verdict) => format!("already has the verdict “{verdict}”"),
        Position::State(state) => state_phrase(*state).to_owned(),
    };
    let who_was_first = |(actor, action): &(String, Action)| format!("{actor} {} it first.", past_tense(*action));
    match refusal {
        Refusal::Stale { now, first, in_doubt_at } => {
            let first = first.as_ref().map_or("Seawall has moved it on since you looked.".to_owned(), who_was_first);
            let doubt =
                in_doubt_at.as_ref().map_or_else(String::new, |vendor| format!(", and {vendor} may have done it"));
            format!("{first} It {}{doubt}.", phrase(now))
        }
        Refusal::WrongState { now, first } => {
            let first = first.as_ref().map_or_else(String::new, |first| format!(" {}", who_was_first(first)));
            format!("It {}, so it cannot be {}.{first}", phrase(now), past_tense(action))
        }
        Refusal::DoesNotPublish { flow } => format!("The flow {flow} has no address to publish to."),
        Refusal::TooManyPublications => {
            "Many publications of it are still waiting for the application to take them.".to_owned()
        }
        Refusal::NotItsVendor { flow } => format!("That is not one of the vendors of {flow}."),
        Refusal::NeedsForce { vendor } => format!(
            "{} may have done this already, and the flow is not safe to repeat. Check with them, then force it.",
            vendor.as_deref().unwrap_or("A vendor")
        ),
    }
}
