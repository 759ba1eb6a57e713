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
use seawall_policy::settings::{FlowSettings, Settings};
use seawall_policy::shared::Shared;

use super::process::{next_step, publication, waiting};
use super::{case, counted, listed};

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
    let (happened, (next, next_at)) = match process.state {
        State::Queued if process.is_scheduled => (
            "It is scheduled, and its time has not come yet.".to_owned(),
            (
                "It goes out by itself at that time, unless it is cancelled first.".to_owned(),
                process.not_before.map(Time),
            ),
        ),
        State::Queued if process.is_blocked() => (
            "It has not been sent yet, because an earlier request in the same line must finish first.".to_owned(),
            ("It goes out by itself as soon as those ahead of it are done.".to_owned(), None),
        ),
        State::Queued => queued(settings, shared, process, wait),
        State::Calling if process.in_flight.is_some_and(|attempt| attempt.is_preparing) => (
            format!("Seawall is getting ready to send it to {vendor}."),
            ("It goes out by itself once that is done.".to_owned(), None),
        ),
        State::Calling => {
            let happened = match process.attempts() {
                1 => format!("It is being sent to {vendor} right now."),
                _ if process.had_flagged_result() => {
                    format!("Its first result was set aside, and it is being sent to {vendor} right now.")
                }
                _ => format!("It did not go through at first, and is being sent to {vendor} right now."),
            };
            (happened, ("The reply is due in a moment.".to_owned(), None))
        }
        State::Retrying => retrying(settings, process, vendor),
        State::Waiting => awaited(settings, process, vendor),
        State::Review => in_review(process, vendor),
        State::Succeeded | State::Failed | State::Cancelled => (outcome(process, vendor), aftermath(process)),
    };
    Story { happened, next, next_at, next_is_estimate: wait.is_some() && next_at.is_some() }
}

type Next = (String, Option<Time>);

fn tries(process: &Process) -> String {
    counted(process.attempts().into(), "try", "tries")
}

fn retrying(settings: &Settings, process: &Process, vendor: &str) -> (String, Next) {
    let expiry = process.expiry(settings.flow(&process.flow)).filter(|at| Some(*at) <= process.retry_at);
    let or_expires = |next: String| match expiry {
        Some(at) => ("It expires before the next try, so it will not be sent again.".to_owned(), Some(Time(at))),
        None => (next, process.retry_at.map(Time)),
    };
    if process.resend_until().is_some() {
        let next = format!("Seawall sends it again, in a way that {vendor} will not carry out twice.");
        return (format!("It was sent to {vendor}, but no clear reply came back."), or_expires(next));
    }
    let tried = Vec::from_iter(BTreeSet::from_iter(process.calls.iter().map(|call| call.vendor.as_str())));
    let tries = tries(process);
    let happened = match tried[..] {
        [only] => format!("It has not gone through yet after {tries}, because {only} is having trouble."),
        _ => format!("It has not gone through yet after {tries}, because {} are having trouble.", listed(&tried)),
    };
    (happened, or_expires("Seawall tries again by itself.".to_owned()))
}

fn in_review(process: &Process, vendor: &str) -> (String, Next) {
    if let Some(hindrance) = process.hindrance() {
        let happened =
            format!("This step has not started, and is waiting for a person. {}", case::hindrance(hindrance));
        return (happened, (case::remedy(hindrance).to_owned(), None));
    }
    let cause = process.ended_by.unwrap_or(Cause::Deadline);
    let next_poll = process.calls.iter().find_map(|call| match call.poll {
        Poll::None => None,
        Poll::At(at) => Some((&call.vendor, Some(Time(at)))),
        Poll::Due(_) | Poll::Out { .. } => Some((&call.vendor, None)),
    });
    let step = next_step(process, cause);
    let next = match next_poll {
        Some((polled, at)) => (format!("{step} Meanwhile Seawall keeps asking {polled}."), at),
        None => (step.to_owned(), None),
    };
    (ending(process, cause, vendor) + " It is waiting for a person to decide.", next)
}

fn queued(settings: &Settings, shared: &Shared, process: &Process, wait: Option<QueueWait>) -> (String, Next) {
    let so_far = match process.attempts() {
        0 => "It has not been sent yet.".to_owned(),
        _ if process.had_flagged_result() => "Its first result was set aside, and it has no other yet.".to_owned(),
        _ => format!("It has not gone through after {}.", tries(process)),
    };
    let lane = SubmitLane::of(process);
    if let Some(vendor) = route(shared, settings, &lane).vendor() {
        let own = settings.flow(&process.flow).urgency;
        let lanes = || lanes_to(shared, settings, vendor).map(|(lane, length)| (lane.urgency(settings), length));
        let place = match lanes().filter(|(urgency, _)| *urgency <= own).map(|(_, length)| length).sum() {
            0 | 1 => format!("It is waiting its turn at {vendor}."),
            all => format!("It is one of {} in a queue for {vendor}.", counted(all, "request", "requests")),
        };
        let rank = if lanes().any(|(urgency, _)| urgency < own) { " More urgent work goes ahead of it." } else { "" };
        return (format!("{so_far} {place}{rank}"), its_turn(process, settings.flow(&process.flow), wait));
    }
    let left = allowed(shared, settings, &lane);
    let is_paused = |vendor: &str| unusable(shared, settings, vendor) == Some(Unusable::Paused);
    let why = Vec::from_iter(left.iter().map(|vendor| match is_paused(vendor) {
        true => format!("{vendor} is paused"),
        false => format!("{vendor} is not working"),
    }));
    let stopped = Vec::from_iter(left.iter().filter(|vendor| !is_paused(vendor)));
    let next_test = stopped.iter().filter_map(|vendor| shared.vendor(vendor).gate.breaker.next_test_at()).min();
    let next = match stopped.is_empty() {
        true => "It goes out as soon as somebody resumes a vendor.",
        false => "Seawall tests the vendor again, and sends it as soon as that works.",
    };
    (format!("{so_far} It is on hold: {}.", why.join(" and ")), (next.to_owned(), next_test.map(Time)))
}

fn its_turn(process: &Process, flow: &FlowSettings, wait: Option<QueueWait>) -> Next {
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
    let is_in_time = sent_at <= process.send_by(flow);
    let next = match (is_exact, is_in_time) {
        (true, true) => format!("At the present pace it goes out by itself in about {about}."),
        (true, false) if process.send_by(flow) < process.deadline_at => {
            format!("At the present pace its turn comes in about {about}, which is after it expires.")
        }
        (true, false) => format!("At the present pace its turn comes in about {about}, which is after its deadline."),
        (false, _) => format!("It goes out by itself. At the present pace the whole queue takes about {about}."),
    };
    (next, (is_exact && is_in_time).then_some(Time(sent_at)))
}

fn awaited(settings: &Settings, process: &Process, vendor: &str) -> (String, Next) {
    let (flow, call) = (settings.flow(&process.flow), process.latest_call());
    let happened = match call {
        Some(call) if call.accepted_at.is_none() => format!(
            "It was sent to {vendor}, but no clear reply came back, so we are waiting to hear whether they have it."
        ),
        Some(call) if call.fetch.is_some() => format!("{vendor} has finished, and Seawall is fetching the result."),
        Some(call) if call.silent => format!("{vendor} has it, but is taking longer than usual to answer."),
        Some(_) | None => format!("{vendor} has it and is working on it."),
    };
    let until = waiting(process).map(|waiting| waiting.until);
    if call.is_some_and(|call| call.provisional.is_some()) {
        let next = format!("Unless {vendor} reports a failure first, it counts as done.");
        return (format!("{vendor} has done its part, but has not confirmed the result."), (next, until));
    }
    let otherwise = match after_silence(process, flow, vendor, until.map_or(process.deadline_at, |until| until.0)) {
        AfterSilence::NextVendor => "With no answer in time, it goes to the next vendor.",
        AfterSilence::KeepWaiting => "With no answer in time, it counts as late, and Seawall keeps waiting.",
        AfterSilence::Fail => "With no answer in time, it fails.",
        AfterSilence::Review => "With no answer in time, a person takes over.",
    };
    (happened, (format!("It finishes as soon as {vendor} answers. {otherwise}"), until))
}

fn ending(process: &Process, cause: Cause, vendor: &str) -> String {
    match cause {
        Cause::UnknownOutcome => format!("It was sent to {vendor}, but we could not tell whether they carried it out."),
        Cause::Expired if process.attempts() == 0 => "It expired before it could be sent, so it never was.".to_owned(),
        Cause::Expired if process.may_be_done() => {
            format!(
                "It expired after {}, with no clear word that any went through. Nothing more was sent.",
                tries(process)
            )
        }
        Cause::Expired if !process.was_done() => {
            format!("It had not gone through when it expired, after {}. Nothing more was sent.", tries(process))
        }
        Cause::Flagged => format!("{vendor} has finished it, and the result needs a second look."),
        _ if process.had_flagged_result() && !process.may_be_done() => {
            "Its first result was set aside, and sending it again brought no other.".to_owned()
        }
        Cause::Exhausted => format!("No vendor could complete it, after {}.", tries(process)),
        _ if process.attempts() == 0 => "It could not be sent before its deadline.".to_owned(),
        _ if process.latest_call().is_some_and(|call| call.fetch.is_some()) => {
            format!("{vendor} finished it, but the result could not be fetched before the deadline.")
        }
        _ if process.may_be_done() => format!("{vendor} did not answer before the deadline."),
        _ => format!("It had not gone through by its deadline, after {}.", tries(process)),
    }
}

fn outcome(process: &Process, vendor: &str) -> String {
    let took = spoken_duration(process.finished_at.unwrap_or(process.created_at) - process.started_at());
    let reason = process.reason.as_ref().map(super::process::reason).unwrap_or_default();
    let reason = reason.trim_end_matches('.');
    let verdict = process.label.as_ref().map_or_else(String::new, |label| format!(" The verdict is “{label}”."));
    match (&process.decided_by, process.state, process.ended_by) {
        (Some(person), ..) if process.confirmed().is_some() => {
            format!("{vendor} completed it, and {person} confirmed the result.{verdict}")
        }
        // "Succeeded" would sound, of a forgery, as if it had passed.
        (Some(person), ..) if let Some(label) = &process.label => {
            format!("The verdict is “{label}”, given by {person}.")
        }
        (Some(person), State::Cancelled, _) => format!("{person} cancelled it: {reason}."),
        (Some(person), State::Succeeded, _) => format!("{person} reviewed it and marked it as succeeded: {reason}."),
        (Some(person), _, _) => format!("{person} reviewed it and marked it as failed: {reason}."),
        (None, State::Succeeded, _) => {
            let effort = if process.attempts() > 1 { format!(" It took {}.", tries(process)) } else { String::new() };
            let done = match process.begins_at() > process.created_at {
                true => format!("{vendor} completed it {took} after the time for which it was scheduled."),
                false => format!("{vendor} completed it {took} after we received it."),
            };
            format!("{done}{effort}{}{verdict}", delay(process))
        }
        (None, _, Some(cause)) => ending(process, cause, vendor),
        (None, _, None) if process.erased.is_some() => format!("{vendor} turned it down.{verdict}"),
        (None, _, None) => {
            format!("{vendor} turned it down, and sending it again would not help. The reason: {reason}.")
        }
    }
}

/// What held it up at the moment that it missed its SLA.
fn delay(process: &Process) -> &'static str {
    let Sla::Missed(cause) = process.sla else { return "" };
    match cause {
        Cause::Queued => " It was late because it had to wait in a queue.",
        Cause::Blocked => " It was late because an earlier request in the same line had to finish first.",
        Cause::NoVendor => " It was late because no vendor was available.",
        Cause::Retrying | Cause::Exhausted => " It was late because a vendor was having trouble.",
        Cause::Calling | Cause::Silent => " It was late because a vendor was slow to answer.",
        Cause::UnknownOutcome => " It was late because a vendor's reply was unclear.",
        Cause::Flagged => " It was late because an earlier result had to be checked.",
        Cause::NotStarted => " It was late because a person had to start it.",
        Cause::Deadline | Cause::Undelivered | Cause::Expired => "",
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
        None if process.next.is_some() => "",
        None => "Nothing more will happen.",
        Some(PublicationState::Delivered) if process.next.is_some() => "Your application has been told.",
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
    let step = if process.next.is_some() { "The case has gone on to its next step. " } else { "" };
    let erased = process.erased.as_ref().map(|erased| format!(" {} has erased its personal data.", erased.by));
    let said = [step, told].concat().trim_end().to_owned() + late + &erased.unwrap_or_default();
    (said, untold.and_then(|publication| publication.next_at))
}
