//! Timeline entries in plain words.

use std::collections::BTreeSet;

use seawall_api::{Action, EntryKind, Outcome, State, Time, TimelineEntry, spoken_duration};
use seawall_policy::Ms;
use seawall_policy::answer::Source;
use seawall_policy::entry::{Entry, Happened, Heard, Leaving, Progress, Relevance, Unusable};
use seawall_policy::lifecycle::MAX_ROUTINE_ENTRIES;
use seawall_policy::preparation::Exchange;
use seawall_policy::process::Process;

use super::plural;
use crate::ids::process_id;
use crate::vendor::{TOKEN, shortage};

pub(super) fn read(process: &Process, entries: Vec<Entry>, with_bodies: bool) -> Vec<TimelineEntry> {
    let origin = match &process.follows {
        Some(follows) => format!("Follows the success of the step before ({})", process_id(follows.previous)),
        None if process.begins_at() > process.created_at => {
            let wait = spoken_duration(process.begins_at() - process.created_at);
            format!("Received from your application, and scheduled for {wait} later")
        }
        None => "Received from your application and stored".to_owned(),
    };
    let accepted = plain(process.created_at, EntryKind::Accepted, origin);
    let lost = u64::from(process.entries).saturating_sub(entries.len() as u64);
    let gap = (lost > 0).then(|| {
        let text =
            plural!(lost, "1 entry of this timeline cannot be read", "{} entries of this timeline cannot be read");
        plain(entries.last().map_or(process.created_at, |last| last.0), EntryKind::Omitted, text)
    });
    let (mut is_told, mut unsent) = (false, BTreeSet::new());
    let entries = entries.into_iter().flat_map(|mut entry| {
        match &mut entry.1 {
            // Attempts that failed in their preparation sent nothing, so the first submit is not sent "again".
            Happened::Preparing { vendor, number: 1, .. } => drop(unsent.insert(vendor.clone())),
            Happened::Attempt { vendor, number, .. } if unsent.contains(vendor) => {
                unsent.remove(vendor);
                *number = 1;
            }
            Happened::Published { state } => is_told |= state.is_final(),
            Happened::Intervened { action: Action::Republish, .. } => is_told = false,
            _ => {}
        }
        let mut said = in_words(entry);
        for entry in &mut said {
            if is_told && entry.kind == EntryKind::PublicationFailed {
                entry.text = "An earlier update did not reach your application, which has the outcome".to_owned();
            }
            entry.body.take_if(|_| !with_bodies);
        }
        said
    });
    std::iter::once(accepted).chain(entries).chain(gap).collect()
}

fn plain(at: Ms, kind: EntryKind, text: String) -> TimelineEntry {
    TimelineEntry {
        at: Time(at),
        kind,
        text,
        vendor: None,
        outcome: None,
        request: None,
        status: None,
        latency_ms: None,
        actor: None,
        reason: None,
        late: false,
        body: None,
    }
}

fn in_words(Entry(at, happened): Entry) -> Vec<TimelineEntry> {
    let say = |kind: EntryKind, text: &str| plain(at, kind, text.to_owned());
    let about = |vendor: &str, kind, text| TimelineEntry { vendor: Some(vendor.to_owned()), ..plain(at, kind, text) };
    let entry = match happened {
        Happened::Blocked { by } => {
            say(EntryKind::Blocked, &format!("Waits behind an earlier process on its order key ({})", process_id(by)))
        }
        Happened::Unblocked => say(EntryKind::Unblocked, "Now first in line on its order key"),
        Happened::Attempt { vendor, number, instead_of } => {
            let text = match (number, instead_of) {
                (1, None) => format!("Sent to {vendor}"),
                (1, Some((other, Unusable::Paused))) => format!("Sent to {vendor}, because {other} is paused"),
                (1, Some((other, Unusable::BreakerOpen))) => format!("Sent to {vendor}, because {other} is stopped"),
                (_, None) => format!("Sent to {vendor} again (attempt {number})"),
                (_, Some((other, Unusable::Paused))) => {
                    format!("Sent to {vendor} again (attempt {number}), because {other} is paused")
                }
                (_, Some((other, Unusable::BreakerOpen))) => {
                    format!("Sent to {vendor} again (attempt {number}), because {other} is stopped")
                }
            };
            about(&vendor, EntryKind::Attempt, text)
        }
        Happened::Preparing { vendor, .. } => {
            about(&vendor, EntryKind::Prepare, format!("Getting ready to send it to {vendor}"))
        }
        Happened::Prepared { vendor, exchanges, .. } => {
            return exchanges.into_iter().map(|exchange| exchange_in_words(at, &vendor, exchange)).collect();
        }
        Happened::PreparationLapsed { vendor } => {
            let text = "Seawall stopped while getting ready, before it sent the work; back in the queue";
            about(&vendor, EntryKind::Backoff, text.to_owned())
        }
        Happened::TokenRefused { vendor, status } => {
            let text = format!("{vendor} refused Seawall's token and did nothing; it goes again with a new one");
            TimelineEntry { status, request: Some(TOKEN.to_owned()), ..about(&vendor, EntryKind::Backoff, text) }
        }
        Happened::Heard(heard) => heard_in_words(at, heard),
        Happened::Lapsed { vendor } => {
            let text = format!("Seawall stopped during the call, so whether {vendor} did it is unknown");
            TimelineEntry { outcome: Some(Outcome::Unknown), ..about(&vendor, EntryKind::Reply, text) }
        }
        Happened::NotSent { vendor, shortage } => {
            let text = match shortage.map(shortage::name) {
                Some(resource) => format!("Seawall was short of {resource} and sent nothing; back in the queue"),
                None => "Seawall was held up and sent nothing; back in the queue".to_owned(),
            };
            about(&vendor, EntryKind::Backoff, text)
        }
        Happened::Backoff { until } => {
            say(EntryKind::Backoff, &format!("Waits {} before the next try", spoken_duration(until - at)))
        }
        Happened::Left { vendor, why } => {
            let why = match why {
                Leaving::AttemptsUsed => format!("every attempt at {vendor} is used"),
                Leaving::TurnOver => format!("{vendor} keeps failing"),
                Leaving::VendorAtFault => format!("{vendor} cannot do it"),
                Leaving::RetryAfterTooLong => format!("{vendor} asked for a wait beyond the deadline"),
                Leaving::Silent => format!("{vendor} did not answer"),
            };
            about(&vendor, EntryKind::Failover, format!("Moves to the next vendor: {why}"))
        }
        Happened::Silence { vendor } => {
            about(&vendor, EntryKind::Silence, format!("{vendor} has not answered in time"))
        }
        Happened::Unconfirmed { vendor } => {
            about(&vendor, EntryKind::Silence, format!("{vendor} has sent nothing firmer, so its last word stands"))
        }
        Happened::Expired => say(EntryKind::Expired, "Expired: nothing is sent to a vendor from now on"),
        Happened::Stuck { cause } => {
            TimelineEntry { reason: Some(cause.title().to_owned()), ..say(EntryKind::Stuck, "Marked as stuck") }
        }
        Happened::Entered { state, reason } => {
            let entry = match state {
                State::Succeeded => say(EntryKind::Succeeded, "Succeeded"),
                State::Failed => say(EntryKind::Failed, "Failed"),
                State::Cancelled => say(EntryKind::Cancelled, "Cancelled"),
                _ => say(EntryKind::Review, "Needs a person"),
            };
            TimelineEntry { reason: reason.as_ref().map(super::process::reason), ..entry }
        }
        Happened::Intervened { action, actor, reason, forced } => {
            let text = match action {
                Action::Cancel => format!("{actor} cancelled it"),
                Action::Confirm => format!("{actor} confirmed the vendor's result"),
                Action::Republish => format!("{actor} republished it"),
                Action::Retry => format!("{actor} retried it"),
                Action::Resolve => format!("{actor} resolved it"),
            };
            let text = if forced { format!("With force: {text}") } else { text };
            TimelineEntry { actor: Some(actor), reason: Some(reason), ..plain(at, EntryKind::Intervention, text) }
        }
        Happened::LedTo { step, flow } => {
            say(EntryKind::NextStep, &format!("The case went on to {flow} ({})", process_id(step)))
        }
        Happened::Erased { actor, reason } => {
            let entry = say(EntryKind::Intervention, &format!("{actor} erased its personal data"));
            TimelineEntry { actor: Some(actor), reason: Some(reason), ..entry }
        }
        Happened::Published { state: State::Review } => {
            say(EntryKind::Published, "Your application was told that it needs a person")
        }
        Happened::Published { .. } => say(EntryKind::Published, "Your application was told the outcome"),
        Happened::PublicationFailed { status, reason } => {
            TimelineEntry { status, reason, ..say(EntryKind::PublicationFailed, "Your application could not be told") }
        }
        Happened::PublicationGivenUp => {
            say(EntryKind::PublicationFailed, "Gave up telling your application after 72 hours")
        }
        Happened::PublicationDropped => {
            say(EntryKind::PublicationFailed, "Your application was not told, because the flow no longer publishes")
        }
        Happened::Omitted => say(
            EntryKind::Omitted,
            &format!("After {MAX_ROUTINE_ENTRIES} entries, only outcomes and people's actions are kept"),
        ),
    };
    vec![entry]
}

fn exchange_in_words(at: Ms, vendor: &str, Exchange { name, status, latency }: Exchange) -> TimelineEntry {
    let text = match name.as_str() {
        TOKEN => format!("{vendor} gave Seawall a token"),
        name => format!("{vendor} took the request “{name}”"),
    };
    TimelineEntry {
        vendor: Some(vendor.to_owned()),
        request: Some(name),
        status: Some(status),
        latency_ms: Some(latency),
        ..plain(at, EntryKind::Prepare, text)
    }
}

fn heard_in_words(at: Ms, heard: Heard) -> TimelineEntry {
    let Heard { source, vendor, outcome, relevance, status, .. } = heard;
    let said = match outcome {
        _ if heard.asks_for_poll && relevance != Relevance::Counted => "there is news",
        _ if heard.asks_for_poll => "there is news, so Seawall asks for it",
        _ if heard.asks_for_fetch => "the result is ready, so Seawall fetches it",
        _ if heard.inconclusive => "no verdict yet",
        _ if heard.progress == Some(Progress::Provisional) => "done as far as it knows",
        _ if heard.progress == Some(Progress::PartDone) => "one part is done",
        Outcome::Succeeded => "done",
        Outcome::Pending if source == Source::Reply => "accepted, with the answer to follow",
        Outcome::Pending => "still working on it",
        Outcome::Rejected => "rejected",
        Outcome::Retry => "not done",
        Outcome::Throttled => "too busy, not done",
        Outcome::Failover => "cannot do it",
        Outcome::Unknown => "unclear whether it was done",
    };
    let is_unsettled = outcome == Outcome::Pending && heard.progress.is_none();
    let (kind, mut text) = match (source, heard.request.as_deref()) {
        (Source::Reply, Some(TOKEN)) => (EntryKind::Reply, format!("{vendor} gave no token, so the work was not sent")),
        (Source::Reply, Some(name)) if status.is_none() => {
            (EntryKind::Reply, format!("No reply from {vendor} to the request “{name}”, so the work was not sent"))
        }
        (Source::Reply, Some(name)) => (EntryKind::Reply, format!("{vendor} replied to the request “{name}”: {said}")),
        (Source::Reply, None) if status.is_none() => (EntryKind::Reply, format!("No reply from {vendor}: {said}")),
        (Source::Reply, None) => (EntryKind::Reply, format!("{vendor} replied: {said}")),
        (Source::Callback, _) => (EntryKind::Callback, format!("{vendor} called back: {said}")),
        (Source::Poll, Some(TOKEN)) => (EntryKind::Poll, format!("{vendor} gave no token, so it could not be asked")),
        (Source::Poll, Some(_)) if is_unsettled => {
            (EntryKind::Poll, format!("Could not fetch the result from {vendor}"))
        }
        (Source::Poll, Some(_)) => (EntryKind::Poll, format!("Asked {vendor} for the result: {said}")),
        (Source::Poll, None) if heard.inconclusive && matches!(status, Some(401 | 403)) => {
            (EntryKind::Poll, format!("Asked {vendor}, which refused Seawall's credentials"))
        }
        (Source::Poll, None) => (EntryKind::Poll, format!("Asked {vendor}: {said}")),
    };
    text.extend(heard.label.map(|label| format!(" (the verdict is “{label}”)")));
    text += match relevance {
        Relevance::Counted => "",
        Relevance::Repeated => " (this was a repeat, which changed nothing)",
        Relevance::Superseded => " (it had moved on, so this changed nothing)",
        Relevance::Late => " (it had finished, so this changed nothing)",
    };
    TimelineEntry {
        vendor: Some(vendor),
        outcome: Some(outcome),
        request: heard.request,
        status,
        latency_ms: heard.latency,
        reason: heard.reason.filter(|reason| reason != said),
        late: relevance == Relevance::Late,
        body: heard.body,
        ..plain(at, kind, text)
    }
}
