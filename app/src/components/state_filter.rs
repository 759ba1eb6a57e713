//! The filter by state, in the words of the badges. Scheduled and Expired are no states of the API's, and have
//! parameters of their own.

use leptos::prelude::*;
use seawall_api::State;
use strum::IntoEnumIterator;

use super::fields::{Options, Select};
use super::status::Status;
use crate::data::query::Query;
use crate::reactive::{Live, memo};

/// The value of the option that the address stands for.
pub fn chosen(query: Query) -> Live<String> {
    let [state, scheduled, cause] = ["state", "scheduled", "cause"].map(|name| query.value(name));
    memo(move || match state.read().as_str() {
        "" | "queued" if *scheduled.read() == "true" => "scheduled".to_owned(),
        "" | "failed" if *cause.read() == "expired" => "expired".to_owned(),
        state => state.to_owned(),
    })
}

#[component]
pub fn StateFilter(query: Query) -> AnyView {
    let states = State::iter().map(|state| (state.as_str(), Status::of_state(state).word));
    let all = [("", "Any"), ("scheduled", Status::SCHEDULED.word)].into_iter().chain(states);
    let options: Options = all
        .chain([("expired", Status::EXPIRED.word)])
        .map(|(value, word)| (value.to_owned(), word.to_owned()))
        .collect();
    let cause = query.value("cause");
    let change = move |choice: String| {
        let cause = cause.read_untracked();
        let kept = if *cause == "expired" { "" } else { cause.as_str() };
        let (state, scheduled, cause) = match choice.as_str() {
            "scheduled" => ("", "true", ""),
            "expired" => ("", "", "expired"),
            "queued" => ("queued", "false", kept),
            state => (state, "", kept),
        };
        query.set_all(&[("state", state), ("scheduled", scheduled), ("cause", cause)]);
    };
    view! { <Select label="State" options=options value=chosen(query) change=change /> }.into_any()
}
