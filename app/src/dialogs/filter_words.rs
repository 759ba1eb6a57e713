//! A filter of the process list, in the words of that page and in the reader's own time.

use seawall_api::{Cause, State, Time};
use strum::IntoEnumIterator;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::UrlSearchParams;

use crate::components::status::Status;
use crate::format;

/// "Flow: notice · State: In review". Empty if nothing in `query` narrows the list.
pub fn describe(query: &str) -> String {
    let parameters = UrlSearchParams::new_with_str(query).unwrap_throw();
    let names = query.split('&').filter_map(|pair| pair.split('=').next()).filter(|name| *name != "order");
    let parts = names.filter_map(|name| Some(label(name, &parameters.get(name).filter(|value| !value.is_empty())?)));
    parts.collect::<Vec<_>>().join(" · ")
}

pub fn label(name: &str, value: &str) -> String {
    let either = |yes: &str, no: &str| if value == "true" { yes } else { no }.to_owned();
    let cause = Cause::iter().find(|cause| cause.as_str() == value);
    let state = State::iter().find(|state| state.as_str() == value);
    let time = || value.parse::<Time>().map_or(value.to_owned(), format::full_time);
    match name {
        "q" => format!("Search: “{value}”"),
        "state" => format!("State: {}", state.map_or(value, |state| Status::of_state(state).word)),
        "cause" if cause == Some(Cause::Expired) => Status::EXPIRED.word.to_owned(),
        "cause" => format!("Held up because: {}", cause.map_or(value, |cause| cause.title())),
        "missed" => format!("Missed the SLA: {}", cause.map_or(value, |cause| cause.as_miss())),
        "loose" => either("With loose matches", "Exact matches only"),
        "open" => either("Still open", "Finished"),
        "stuck" => either("Stuck or in review", "Not stuck"),
        "scheduled" => either("Scheduled for later", "Without scheduled work"),
        "label" => format!("Verdict: {value}"),
        "reason" => format!("Reason: “{value}”"),
        "late" => either("With a late answer", "No late answer"),
        "from" => format!("Accepted from {}", time()),
        "to" => format!("Accepted before {}", time()),
        _ => format!("{}: {value}", format::capitalised(name)),
    }
}
