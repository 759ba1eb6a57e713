//! A case of several steps as one story, and why a step did not start.

use seawall_api::desk::{Step, Steps};
use seawall_api::{State, Time};
use seawall_policy::Ms;
use seawall_policy::flag::Finding;
use seawall_policy::process::{Process, accepted_at};
use seawall_policy::step::{Hindrance, InputFault};

use crate::ids::process_id;

/// `steps` are in order. None for a case of one step.
pub fn steps(steps: &[&Process], now: Ms) -> Option<Steps> {
    let last = steps.last().filter(|last| last.follows.is_some() || last.next.is_some())?;
    // Retention may have deleted the first step.
    let first = steps.first().filter(|first| first.follows.is_none());
    let (began_at, finished_at) = (first.map_or(accepted_at(last.case()), |first| first.begins_at()), last.finished_at);
    let step = |process: &&Process| Step {
        id: process_id(process.id),
        flow: process.flow.clone(),
        state: process.state,
        vendor: process.vendor().map(str::to_owned),
        label: process.label.clone(),
        decided_by: process.decided_by.clone(),
        created_at: Time(process.created_at),
        finished_at: process.finished_at.map(Time),
    };
    Some(Steps {
        sentence: standing(last),
        began_at: Time(began_at),
        finished_at: finished_at.map(Time),
        total_ms: (finished_at.unwrap_or(now) - began_at).max(0),
        items: steps.iter().map(step).collect(),
    })
}

fn standing(Process { flow, state, label, next, .. }: &Process) -> String {
    match (state, label) {
        _ if next.is_some() => format!("The case went on after {flow}, but its later steps are no longer kept."),
        (State::Queued | State::Calling | State::Retrying, _) => format!("The case is at {flow}, which is being sent."),
        (State::Waiting, _) => format!("The case is at {flow}, which waits for its vendor's answer."),
        (State::Review, _) => format!("The case is at {flow}, which waits for a person."),
        (State::Cancelled, _) => format!("The case ended at {flow}, which was cancelled."),
        (_, Some(label)) => format!("The case ended at {flow}, with the verdict “{label}”."),
        (State::Succeeded, None) => format!("The case ended at {flow}, which succeeded."),
        (State::Failed, None) => format!("The case ended at {flow}, which failed."),
    }
}

pub(super) fn hindrance(Hindrance { unjudged, fault }: &Hindrance) -> String {
    let unjudged = unjudged.as_ref().map(|(when, finding)| match finding {
        Finding::Lacks(name) => {
            format!("The rule that starts this step, `{when}`, cannot be judged, because {name} has no value.")
        }
        Finding::Failed | Finding::Matched => {
            format!("The rule that starts this step, `{when}`, cannot be worked out.")
        }
    });
    let fault = fault.as_ref().map(|fault| match fault {
        InputFault::NotMade(why) => format!("No input could be made for this step: {why}."),
        InputFault::DoesNotFit(why) => format!("A vendor of this step cannot take its input or files: {why}."),
    });
    Vec::from_iter(unjudged.into_iter().chain(fault)).join(" ")
}

pub(super) fn remedy(hindrance: &Hindrance) -> &'static str {
    match hindrance.fault {
        None => "Look at the step before it. Retry this one if it should go ahead, and cancel it if not.",
        Some(InputFault::DoesNotFit(_)) => "Ask an engineer to mend the config, then retry it. Or settle it by hand.",
        Some(InputFault::NotMade(_)) => {
            "It cannot be sent. Resolve it by hand, or cancel it and send the step before it again."
        }
    }
}
