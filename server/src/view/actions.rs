//! What each button will do, and why one was refused.

use seawall_api::{Action, AllowedAction, State};
use seawall_policy::lifecycle::{Refusal, needs_force, permits};
use seawall_policy::process::Process;
use seawall_policy::settings::{FlowSettings, Settings};

pub(super) fn allowed(settings: &Settings, process: &Process) -> Vec<AllowedAction> {
    let flow = settings.flow(&process.flow);
    let allowed = Action::ALL.into_iter().filter(|action| permits(process, flow, *action).is_ok());
    allowed
        .map(|action| AllowedAction {
            action,
            consequence: consequence(process, flow, action),
            needs_force: needs_force(process, flow, action),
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
        if process.holds_key && !process.blocked {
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

/// The problem's code and detail.
pub fn refusal(process: &Process, action: Action, refusal: Refusal) -> (&'static str, String) {
    let now = match &process.label {
        Some(verdict) => format!("already has the verdict “{verdict}”"),
        None => state_phrase(process.state).to_owned(),
    };
    let who_was_first = |since: u32| {
        let acted = process.last_action.as_ref().filter(|acted| acted.version > since)?;
        Some(format!("{} {} it first.", acted.actor, past_tense(acted.action)))
    };
    match refusal {
        Refusal::Stale { seen } => {
            let first = who_was_first(seen).unwrap_or_else(|| "Seawall has moved it on since you looked.".to_owned());
            let doubt = process.calls.iter().find(|call| process.is_open() && call.may_be_done());
            let doubt = doubt.map_or_else(String::new, |call| format!(", and {} may have done it", call.vendor));
            ("stale_version", format!("{first} It {now}{doubt}."))
        }
        Refusal::WrongState => {
            let first = who_was_first(process.version - 1).map_or_else(String::new, |first| format!(" {first}"));
            ("not_allowed", format!("It {now}, so it cannot be {}.{first}", past_tense(action)))
        }
        Refusal::DoesNotPublish => ("not_allowed", format!("The flow {} has no address to publish to.", process.flow)),
        Refusal::TooManyPublications => {
            ("not_allowed", "Many publications of it are still waiting for the application to take them.".to_owned())
        }
        Refusal::NotItsVendor => ("invalid", format!("That is not one of the vendors of {}.", process.flow)),
        Refusal::NeedsForce => {
            let vendor = process.vendor().unwrap_or("A vendor");
            (
                "needs_force",
                format!(
                    "{vendor} may have done this already, and the flow is not safe to repeat. Check with them, then force it."
                ),
            )
        }
    }
}
