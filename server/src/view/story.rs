//! A process in two sentences that a support agent can read out: what happened, and what happens next.

use std::collections::BTreeSet;

use seawall_api::{Action, Cause, PublicationState, State, Story, Time, spoken_duration};
use seawall_policy::Ms;
use seawall_policy::call::Poll;
use seawall_policy::entry::Unusable;
use seawall_policy::lane::SubmitLane;
use seawall_policy::outlook::{AfterSilence, after_silence};
use seawall_policy::process::{Process, Sla};
use seawall_policy::routing::{allowed, lanes_to, route, unusable};
use seawall_policy::settings::Settings;
use seawall_policy::shared::Shared;

use super::process::{publication, waiting};
use super::{counted, listed};

/// An estimate from a process's place in its vendor's queue.
#[derive(Clone, Copy)]
pub struct QueueWait {
    pub wait: Ms,
    pub sent_at: Ms,
    /// Otherwise the wait is that of the whole queue.
    pub is_exact: bool,
}

pub(super) fn tell(settings: &Settings, shared: &Shared, process: &Process, wait: Option<QueueWait>) -> Story {
    let vendor = process.vendor().unwrap_or("The vendor");
    let tries = counted(process.attempts().into(), "try", "tries");
    let (happened, (next, next_at)) = match process.state {
        State::Queued if process.is_blocked() => (
            "It has not been sent yet, because an earlier request in the same line must finish first.".to_owned(),
            ("It goes out by itself as soon as those ahead of it are done.".to_owned(), None),
        ),
        State::Queued => queued(settings, shared, process, &tries, wait),
        State::Calling if process.attempts() == 1 => {
            (format!("It is being sent to {vendor} right now."), ("The reply is due in a moment.".to_owned(), None))
        }
        State::Calling => (
            format!("It did not go through at first, and is being sent to {vendor} right now."),
            ("The reply is due in a moment.".to_owned(), None),
        ),
        State::Retrying if process.resend_until().is_some() => (
            format!("It was sent to {vendor}, but no clear reply came back."),
            (
                format!("Seawall sends it again, in a way that {vendor} will not carry out twice."),
                process.retry_at.map(Time),
            ),
        ),
        State::Retrying => (
            format!("It has not gone through yet after {tries}, because {} having trouble.", tried(process)),
            ("Seawall tries again by itself.".to_owned(), process.retry_at.map(Time)),
        ),
        State::Waiting => awaited(settings, process, vendor),
        State::Review => {
            let cause = process.ended_by.unwrap_or(Cause::Deadline);
            (
                format!("{} It is waiting for a person to decide.", ending(process, cause, vendor, &tries)),
                in_review(process, cause),
            )
        }
        State::Succeeded | State::Failed | State::Cancelled => (outcome(process, vendor, &tries), aftermath(process)),
    };
    Story { happened, next, next_at, next_is_estimate: wait.is_some() && next_at.is_some() }
}

type Next = (String, Option<Time>);

/// "a is", or "a and b are".
fn tried(process: &Process) -> String {
    let tried = BTreeSet::from_iter(process.calls.iter().map(|call| call.vendor.as_str()));
    format!("{} {}", listed(&Vec::from_iter(tried.iter().copied())), if tried.len() == 1 { "is" } else { "are" })
}

fn in_review(process: &Process, cause: Cause) -> Next {
    let next_poll = process.calls.iter().find_map(|call| match call.poll {
        Poll::None => None,
        Poll::At(at) => Some((&call.vendor, Some(Time(at)))),
        Poll::Due(_) | Poll::Out { .. } => Some((&call.vendor, None)),
    });
    match next_poll {
        Some((vendor, at)) => (format!("{} Meanwhile Seawall keeps asking {vendor}.", cause.next_step()), at),
        None => (cause.next_step().to_owned(), None),
    }
}

fn queued(
    settings: &Settings,
    shared: &Shared,
    process: &Process,
    tries: &str,
    wait: Option<QueueWait>,
) -> (String, Next) {
    let so_far = if process.attempts() == 0 {
        "It has not been sent yet".to_owned()
    } else {
        format!("It has not gone through after {tries}")
    };
    let lane = SubmitLane::of(process);
    if let Some(vendor) = route(shared, settings, &lane).vendor() {
        let happened = match lanes_to(shared, settings, vendor).map(|(_, length)| length).sum() {
            0 | 1 => format!("{so_far}, and is waiting its turn at {vendor}."),
            all => format!(
                "{so_far}, because it is one of {} in a queue for {vendor}.",
                counted(all, "request", "requests")
            ),
        };
        return (happened, its_turn(process, wait));
    }
    let left = allowed(shared, settings, &lane);
    let is_paused = |vendor: &str| unusable(shared, settings, vendor) == Some(Unusable::Paused);
    let why: Vec<String> = left
        .iter()
        .map(|vendor| format!("{vendor} is {}", if is_paused(vendor) { "paused" } else { "not working" }))
        .collect();
    let next_test = left
        .iter()
        .filter(|vendor| !is_paused(vendor))
        .filter_map(|vendor| shared.vendor(vendor).gate.breaker.next_test_at())
        .min();
    let next = match left.iter().all(|vendor| is_paused(vendor)) {
        true => "It goes out as soon as somebody resumes a vendor.",
        false => "Seawall tests the vendor again, and sends it as soon as that works.",
    };
    (format!("{so_far}. It is on hold because {}.", why.join(" and ")), (next.to_owned(), next_test.map(Time)))
}

fn its_turn(process: &Process, wait: Option<QueueWait>) -> Next {
    let Some(QueueWait { wait, sent_at, is_exact }) = wait else {
        return ("It goes out by itself, in the order it arrived.".to_owned(), None);
    };
    let unit = match wait {
        ..20_000 => 1_000,
        20_000..120_000 => 5_000,
        120_000..3_600_000 => 60_000,
        _ => 600_000,
    };
    let about = spoken_duration(((wait + unit / 2) / unit).max(1) * unit);
    match (is_exact, sent_at > process.deadline_at) {
        (true, true) => {
            (format!("At the present pace its turn comes in about {about}, which is after its deadline."), None)
        }
        (true, false) => (format!("At the present pace it goes out by itself in about {about}."), Some(Time(sent_at))),
        (false, _) => {
            (format!("It goes out by itself. At the present pace the whole queue takes about {about}."), None)
        }
    }
}

fn awaited(settings: &Settings, process: &Process, vendor: &str) -> (String, Next) {
    let (flow, call) = (settings.flow(&process.flow), process.latest_call());
    let happened = match call {
        Some(call) if call.accepted_at.is_none() => format!(
            "It was sent to {vendor}, but no clear reply came back, so we are waiting to hear whether they have it."
        ),
        Some(call) if call.silent => format!("{vendor} has it, but is taking longer than usual to answer."),
        Some(_) | None => format!("{vendor} has it and is working on it."),
    };
    let until = waiting(process).map(|waiting| waiting.until);
    if call.is_some_and(|call| call.provisional.is_some()) {
        let next = format!("Unless {vendor} reports a failure first, it counts as done.");
        return (format!("{vendor} has done its part, but has not confirmed the result."), (next, until));
    }
    let otherwise = match after_silence(process, flow, vendor, until.is_none_or(|until| until.0 >= process.deadline_at))
    {
        AfterSilence::NextVendor => "it goes to the next vendor",
        AfterSilence::KeepWaiting => "it counts as late, and Seawall keeps waiting",
        AfterSilence::Fail => "it fails",
        AfterSilence::Review => "a person takes over",
    };
    (happened, (format!("It finishes as soon as {vendor} answers. With no answer in time, {otherwise}."), until))
}

fn ending(process: &Process, cause: Cause, vendor: &str, tries: &str) -> String {
    match cause {
        Cause::UnknownOutcome => format!("It was sent to {vendor}, but we could not tell whether they carried it out."),
        Cause::Exhausted => format!("No vendor could complete it, after {tries}."),
        _ if process.attempts() == 0 => "It could not be sent before its deadline.".to_owned(),
        _ if process.may_be_done() => format!("{vendor} did not answer before the deadline."),
        _ => format!("It had not gone through by its deadline, after {tries}."),
    }
}

fn outcome(process: &Process, vendor: &str, tries: &str) -> String {
    let took = spoken_duration(process.finished_at.unwrap_or(process.created_at) - process.started_at());
    let reason = process.reason.as_ref().map(super::process::reason).unwrap_or_default();
    let reason = reason.trim_end_matches('.');
    let verdict = process.label.as_ref().map_or_else(String::new, |label| format!(" The verdict is “{label}”."));
    // "Succeeded" would sound, of a forgery, as if it had passed.
    if let (Some(person), Some(label)) = (&process.decided_by, &process.label) {
        return format!("The verdict is “{label}”, given by {person}.");
    }
    match (&process.decided_by, process.state, process.ended_by) {
        (Some(person), State::Cancelled, _) => format!("{person} cancelled it: {reason}."),
        (Some(person), state, _) => format!("{person} reviewed it and marked it as {}: {reason}.", state.as_str()),
        (None, State::Succeeded, _) => {
            let effort = if process.attempts() > 1 { format!(" It took {tries}.") } else { String::new() };
            let delay = delay(process).map_or_else(String::new, |why| format!(" It was late because {why}."));
            format!("{vendor} completed it {took} after we received it.{effort}{delay}{verdict}")
        }
        (None, _, Some(cause)) => ending(process, cause, vendor, tries),
        (None, _, None) => {
            format!("{vendor} turned it down, and sending it again would not help. The reason: {reason}.")
        }
    }
}

/// What held it up at the moment that it missed its SLA.
fn delay(process: &Process) -> Option<&'static str> {
    let Sla::Missed(cause) = process.sla else { return None };
    match cause {
        Cause::Queued => Some("it had to wait in a queue"),
        Cause::Blocked => Some("an earlier request in the same line had to finish first"),
        Cause::NoVendor => Some("no vendor was available"),
        Cause::Retrying | Cause::Exhausted => Some("a vendor was having trouble"),
        Cause::Calling | Cause::Silent => Some("a vendor was slow to answer"),
        Cause::UnknownOutcome => Some("a vendor's reply was unclear"),
        Cause::Deadline | Cause::Undelivered => None,
    }
}

fn aftermath(process: &Process) -> Next {
    let publication = publication(process);
    let untold = publication.as_ref().filter(|publication| !publication.told);
    let is_republished = process
        .last_action
        .as_ref()
        .is_some_and(|acted| acted.action == Action::Republish && acted.version == process.version);
    let told = match publication.as_ref().map(|publication| publication.state) {
        None => "Nothing more will happen.",
        Some(PublicationState::Delivered) => "Your application has been told. Nothing more will happen.",
        Some(_) if untold.is_none() => "Your application has been told.",
        // It may well have had the outcome the first time.
        Some(PublicationState::Pending) if is_republished => {
            "The republished outcome has not reached your application yet. Seawall keeps trying."
        }
        Some(PublicationState::Pending) => "Your application has not been told yet. Seawall keeps trying.",
        Some(PublicationState::GivenUp) => {
            "Your application could not be told for three days. Republish once it works again."
        }
    };
    let late = if process.late_answer { " A vendor sent news after it had finished; see the timeline." } else { "" };
    ([told, late].concat(), untold.and_then(|publication| publication.next_at))
}
