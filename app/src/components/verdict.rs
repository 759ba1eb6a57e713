//! How a process's standing is shown. A verdict leads, since "Succeeded" would sound, of a forgery, as if it had passed.

use leptos::prelude::*;
use seawall_api::{Cause, Process, State};

use super::icon::{Glyph, Icon};
use super::status::{Status, Tone};
use crate::reactive::Live;

pub fn status(process: &Process) -> Status {
    match process.state {
        State::Queued if process.scheduled => Status::SCHEDULED,
        _ if failed_as_expired(process) => Status::EXPIRED,
        state => status_of(state, process.label.is_some()),
    }
}

/// Work that a vendor had at its expiry can still end in any other way.
pub fn failed_as_expired(process: &Process) -> bool {
    process.state == State::Failed && process.cause == Some(Cause::Expired)
}

/// The API counts all of review as stuck. A flagged result is there because its flow wants it so, which is no fault.
pub fn is_fault(cause: Cause) -> bool {
    cause != Cause::Flagged
}

/// A verdict's label does not say whether it is good news, so it is never green.
pub fn status_of(state: State, has_label: bool) -> Status {
    let status = Status::of_state(state);
    match state {
        State::Succeeded if has_label => Status { tone: Tone::Calm, icon: Icon::TAG, ..status },
        _ => status,
    }
}

/// "Verdict: Forged", or "In review".
pub fn word(process: &Process) -> String {
    process.verdict().map_or_else(|| status(process).word.to_owned(), |label| format!("Verdict: {label}"))
}

pub fn badge(process: Live<Process>) -> AnyView {
    let label = process.pick(|process| process.verdict().cloned().unwrap_or_else(|| status(process).word.to_owned()));
    view! {
        <span class=process.pick(|process| status(process).tone.class("badge standing")) title=process.pick(word)>
            <Glyph icon=process.pick(|process| status(process).icon) />
            <span>{label}</span>
        </span>
    }
    .into_any()
}
