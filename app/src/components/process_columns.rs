//! The columns from which lists of processes are put together.

use leptos::prelude::*;
use seawall_api::desk::Shown;
use seawall_api::{Match, Process, PublicationState, State, Time};

use super::table::{Column, text, time};
use super::text::{Link, Moment, Text};
use super::verdict;
use crate::data::{clock, links};
use crate::format;
use crate::reactive::{Live, by_position, each};

pub fn by_id(_: usize, process: &Process) -> String {
    process.id.clone()
}

/// What people call a process.
pub fn name(process: &Process) -> String {
    process.reference.clone().filter(|reference| !reference.trim().is_empty()).unwrap_or_else(|| process.id.clone())
}

/// Time that it spent scheduled is no wait.
pub fn began_at(process: &Process) -> Time {
    process.not_before.map_or(process.created_at, |at| at.max(process.created_at))
}

/// Whose it is: the whole reference, and under the row its marks and the flow's `show` fields.
pub const REFERENCE: Column<Process> = Column {
    title: "Reference",
    width: "lead w-l",
    cell: |process| {
        let loose = |process: &Process| if process.matched == Some(Match::Loose) { "Loose match" } else { "" }.into();
        let copy = |process: &Process| if process.sent_again_from.is_some() { "Sent-again copy" } else { "" }.into();
        let step = |process: &Process| if process.previous.is_some() { "Later step" } else { "" }.into();
        let erased = |process: &Process| if process.erased.is_some() { "Erased" } else { "" }.into();
        view! {
            <div class="reference">
                <Link to=process.pick(|process| links::process(&process.id)) text=process.pick(name) />
                <div class="row-fields">
                    {text(process, "flag", loose)}
                    {text(process, "flag copy", copy)}
                    {text(process, "flag quiet", step)}
                    {text(process, "flag quiet", erased)}
                    {each(process.pick(|process| process.shown.clone()), by_position, field)}
                </div>
            </div>
        }
        .into_any()
    },
};

fn field(field: Live<Shown>) -> AnyView {
    let value = field.pick(|field| field.value.clone());
    view! { <span title=value><Text class="muted" text=field.pick(|field| format!("{} ", field.label)) />{value}</span> }
        .into_any()
}

pub const STATE: Column<Process> = Column { title: "State", width: "w-m", cell: verdict::badge };

pub const FLOW: Column<Process> =
    Column { title: "Flow", width: "w-m", cell: |process| text(process, "", |process| process.flow.clone()) };

pub const VENDOR: Column<Process> = Column {
    title: "Vendor",
    width: "w-m",
    cell: |process| text(process, "", |process| process.vendor.clone().unwrap_or(format::NONE.into())),
};

pub const ATTEMPTS: Column<Process> = Column {
    title: "Attempts",
    width: "w-s",
    cell: |process| text(process, "", |process| process.attempts.to_string()),
};

pub const ACCEPTED: Column<Process> =
    Column { title: "Accepted", width: "w-m", cell: |process| time(process, |process| process.created_at) };

pub const AGE: Column<Process> = Column {
    title: "Age",
    width: "w-m",
    cell: |process| view! { <Moment at=process.pick(began_at) show=format::age /> }.into_any(),
};

pub const DEADLINE: Column<Process> = Column {
    title: "Deadline",
    width: "w-m",
    cell: |process| {
        text(process, "", |process| match process.deadline_at {
            Some(at) if at <= clock::now() => "passed".into(),
            Some(at) => format::countdown(at),
            None => format::NONE.into(),
        })
    },
};

pub const PROGRESS: Column<Process> = Column {
    title: "What now",
    width: "rest",
    cell: |process| {
        let blocker = process.pick(|process| process.blocked_by.as_deref().map(links::process).unwrap_or_default());
        let blocked = blocker.pick(|to| if to.is_empty() { "" } else { "Behind an earlier process" }.to_owned());
        view! {
            {text(process, "flag", |process| if is_stuck(process) { "Stuck" } else { "" }.into())}
            {text(process, "flag", |process| if process.expired && !process.state.is_final() { "Expired" } else { "" }.into())}
            {text(process, "flag", |process| if process.late_answer { "Late answer" } else { "" }.into())}
            <Link to=blocker text=blocked />
            {text(process, "muted", progress)}
        }
        .into_any()
    },
};

fn is_stuck(process: &Process) -> bool {
    process.stuck.as_ref().is_some_and(|stuck| verdict::is_fault(stuck.cause))
}

fn progress(process: &Process) -> String {
    let untold = process
        .publication
        .as_ref()
        .is_some_and(|told| !told.told && (told.state == PublicationState::GivenUp || told.failures > 0));
    match process.state {
        State::Queued if process.scheduled => {
            format!("Goes out at {}", format::moment(began_at(process)))
        }
        State::Queued if process.blocked_by.is_some() => String::new(),
        State::Queued if let Some(at) = process.expires_at => {
            format!("Waits, and expires {}", format::countdown(at))
        }
        State::Queued => "Waits for a vendor".into(),
        State::Calling => "Call under way".into(),
        State::Retrying => format!("Next retry {}", format::countdown_or_soon(process.next_retry_at)),
        State::Waiting => process.waiting.as_ref().map_or(String::new(), |waiting| {
            format!("Waits for {} until {}", waiting.vendor, format::moment(waiting.until))
        }),
        State::Succeeded | State::Failed | State::Cancelled if untold => "Your application has not been told".into(),
        State::Succeeded => {
            let took = format::latency(process.finished_at.map(|at| at.0 - began_at(process).0));
            process.label.as_ref().map_or(format!("Took {took}"), |label| format!("Took {took} · {label}"))
        }
        State::Failed if let Some(at) = process.expires_at.filter(|_| verdict::failed_as_expired(process)) => {
            match process.attempts {
                0 => format!("Expired at {}, never sent", format::moment(at)),
                _ => format!("Expired at {}, not sent again", format::moment(at)),
            }
        }
        State::Review if let Some(label) = &process.label => format!("Flagged: the vendor says “{label}”"),
        State::Review | State::Failed | State::Cancelled => process.reason.clone().unwrap_or_default(),
    }
}
