//! A flow's counts, its vendors in priority, and its pace.

use leptos::prelude::*;
use seawall_api::{Flow, FlowHealth, State, StuckCount};
use strum::IntoEnumIterator;

use super::layout::{Stat, StatValue};
use super::shares::SpreadBar;
use super::status::{Badge, Status, Tone};
use super::text::{Link, Text, VendorLink};
use super::{shares, vendor, verdict};
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, by_position, each, memo, when_some};

/// Scheduled work is left out, though the API calls it queued.
pub fn count(flow: &Flow, state: State) -> u64 {
    match state {
        State::Queued => flow.backlog.queued,
        _ => flow.counts.get(&state).copied().unwrap_or_default(),
    }
}

/// Routine review is left out.
pub fn stuck(causes: &[StuckCount]) -> u64 {
    causes.iter().filter(|stuck| verdict::is_fault(stuck.cause)).map(|stuck| stuck.count).sum()
}

pub fn status(flow: &Flow) -> Status {
    Status::of_flow(flow.health)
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
                to=memo(move || {
                    let flow = flow.read();
                    let filters = [("flow", flow.name.as_str()), ("state", state.as_str()), ("scheduled", "false")];
                    links::processes(&filters[..if state == State::Queued { 3 } else { 2 }])
                })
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
    let text = flow.pick(|flow| match stuck(&flow.stuck_causes) {
        0 => String::new(),
        stuck => format!("{} stuck", format::count(stuck)),
    });
    let to = flow.pick(|flow| links::stuck(&flow.name));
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
        let sent = memo(move || match flow.read().split.is_empty() {
            true => String::new(),
            false => shares::sent(&flow.read(), &name.read()),
        });
        view! {
            <li>
                <VendorLink name=name />
                <Text class="serving" text=memo(move || shares::role(&flow.read(), &name.read())) />
                <Text class="small sent" text=sent />
                <VendorBadge name=name />
            </li>
        }
        .into_any()
    };
    let vendors = flow.pick(|flow| flow.vendors.clone());
    view! {
        <Show when=move || !flow.read().split.is_empty()><SpreadBar spread=flow.pick(shares::routed) /></Show>
        <ol class="priority" aria-label="Vendors in priority order">{each(vendors, by_position, row)}</ol>
    }
    .into_any()
}
