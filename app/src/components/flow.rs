//! A flow's counts, its vendors in priority, and its pace.

use leptos::prelude::*;
use seawall_api::{Flow, FlowHealth, State};
use strum::IntoEnumIterator;

use super::layout::{Stat, StatValue};
use super::status::{Badge, Status, Tone};
use super::text::{Link, Text, VendorLink};
use super::vendor;
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, by_position, each, memo, when_some};

pub fn count(flow: &Flow, state: State) -> u64 {
    flow.counts.get(&state).copied().unwrap_or_default()
}

pub fn status(flow: &Flow) -> Status {
    Status::of_flow(flow.health)
}

/// "alpha → beta".
pub fn order(vendors: &[String]) -> String {
    vendors.join(" → ")
}

#[component]
pub fn FlowCounts(flow: Live<Flow>) -> AnyView {
    let stat = move |state: State| {
        let status = Status::of_state(state);
        let notable = matches!(state, State::Retrying | State::Review);
        view! {
            <Stat
                label=status.word
                value=memo(move || StatValue::Count(count(&flow.read(), state)))
                tone=memo(move || status.tone.only_if(notable && count(&flow.read(), state) > 0))
                to=memo(move || links::processes(&[("flow", &flow.read().name), ("state", state.as_str())]))
            />
        }
        .into_any()
    };
    view! { <dl class="stats four">{Vec::from_iter(State::iter().map(stat))}</dl> }.into_any()
}

#[component]
pub fn FlowPace(flow: Live<Flow>) -> AnyView {
    let backlog = flow.pick(|flow| flow.backlog.clone());
    let oldest_wait =
        backlog.pick(|backlog| StatValue::Text(backlog.oldest_wait_ms.map_or(format::NONE.into(), format::duration)));
    let drain_tone = flow.pick(|flow| Tone::Warn.only_if(flow.health == FlowHealth::BackedUp));
    view! {
        <dl class="stats four">
            <Stat label="Arriving" value=backlog.pick(|backlog| per_second(backlog.arrivals_per_second)) />
            <Stat label="Finishing" value=backlog.pick(|backlog| per_second(backlog.finishes_per_second)) />
            <Stat label="Oldest wait" value=oldest_wait />
            <Stat label="Time to drain" value=flow.pick(time_to_drain) tone=drain_tone />
        </dl>
    }
    .into_any()
}

fn time_to_drain(flow: &Flow) -> StatValue {
    StatValue::Text(match flow.backlog.drain_ms {
        Some(ms) => format::duration(ms),
        None if flow.backlog.queued > 0 && flow.health != FlowHealth::Ok => "Not draining".into(),
        None => format::NONE.into(),
    })
}

/// "3 stuck", which links to them. Nothing while there are none.
#[component]
pub fn StuckFlag(flow: Live<Flow>) -> AnyView {
    let text = flow.pick(|flow| match flow.stuck {
        0 => String::new(),
        stuck => format!("{} stuck", format::count(stuck)),
    });
    let to = flow.pick(|flow| links::processes(&[("flow", &flow.name), ("stuck", "true"), ("order", "oldest")]));
    view! { <Link class="flag" to=to text=text /> }.into_any()
}

fn per_second(rate: f64) -> StatValue {
    StatValue::Text(format!("{}/s", format::decimal(rate)))
}

/// The status of the vendor with this name.
#[component]
pub fn VendorBadge(name: Live<String>) -> AnyView {
    when_some(snapshot::vendor(name), |vendor| view! { <Badge status=vendor.pick(vendor::status) /> }.into_any())
}

#[component]
pub fn Priority(flow: Live<Flow>) -> AnyView {
    let row = move |name: Live<String>| {
        let serving = move || flow.read().serving.as_ref() == Some(&*name.read());
        view! {
            <li>
                <VendorLink name=name />
                <Text class="serving" text=memo(move || if serving() { "takes new work" } else { "" }.to_owned()) />
                <VendorBadge name=name />
            </li>
        }
        .into_any()
    };
    let vendors = flow.pick(|flow| flow.vendors.clone());
    view! { <ol class="priority" aria-label="Vendors in priority order">{each(vendors, by_position, row)}</ol> }
        .into_any()
}
