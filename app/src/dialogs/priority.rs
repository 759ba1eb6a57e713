use leptos::prelude::*;
use seawall_api::reports::Comparison;
use seawall_api::{Flow, Override, Priority, RestorePriority, SetPriority};

use super::expiry::Expiry;
use crate::components::button::Button;
use crate::components::dialog::{Confirmed, ReasonDialog};
use crate::components::flow::{VendorBadge, order};
use crate::components::icon::Icon;
use crate::components::text::Text;
use crate::components::vendor::{measured_rate, wrong_rate};
use crate::data::client::{ApiCall, Method};
use crate::data::links;
use crate::data::polled::polled_every;
use crate::format;
use crate::reactive::{Live, memo, when_some};

/// A week's record hardly moves while a dialog is open.
const RECORD_REFRESH_MS: i64 = 60_000;

#[component]
pub fn PriorityButton(flow: Live<Flow>) -> AnyView {
    view! {
        <Show when={move || flow.read().vendors.len() > 1}>
            <Button label="Switch priority" icon=Icon::SWAP press=move || open(flow, switch) acts=true />
        </Show>
    }
    .into_any()
}

/// Who changed the order, why and until when, with the button that undoes it.
#[component]
pub fn PriorityOverride(flow: Live<Flow>) -> AnyView {
    when_some(flow.pick(|flow| flow.priority_override.clone()), move |change| {
        let text = memo(move || describe_override(&flow.read(), &change.read()));
        view! {
            <div class="override">
                <Text class="consequence" text=text />
                <Button label="Restore order" press=move || open(flow, restore) acts=true />
            </div>
        }
        .into_any()
    })
}

fn open(flow: Live<Flow>, view: fn(Live<Flow>) -> AnyView) {
    super::open_for_flow(flow.read_untracked().name.clone(), view);
}

fn now(flow: &Flow) -> String {
    format!("The order now is {}.", order(&flow.vendors))
}

fn describe_override(flow: &Flow, Override { by, at, until, reason }: &Override) -> String {
    let at = format::moment(*at);
    let current = match until.map(format::moment) {
        Some(until) => format!("Order set by {by} at {at}, until {until}: {reason}"),
        None => format!("Order set by {by} at {at}, until someone undoes it: {reason}"),
    };
    let Some(Priority { vendors, overridden: next, .. }) = flow.covered_priorities.first() else { return current };
    format!("{current}\nThen: {}, set by {}. {}", order(vendors), next.by, when_and_why(next))
}

/// Follows a sentence that names a person's order.
fn when_and_why(Override { at, until, reason, .. }: &Override) -> String {
    let at = format::moment(*at);
    match until.map(format::moment) {
        Some(until) => format!("It was chosen at {at}, to last until {until}: {reason}"),
        None => format!("It was chosen at {at}, with no end time: {reason}"),
    }
}

/// What becomes of the orders that people have set, if a new one lasts as long as `expiry` says.
fn effect_on_earlier(flow: &Flow, expiry: Expiry) -> String {
    let covered = flow.covered_priorities.iter().map(|covered| (&covered.vendors, &covered.overridden));
    let mut lines = Vec::new();
    for (vendors, earlier) in flow.priority_override.iter().map(|change| (&flow.vendors, change)).chain(covered) {
        let (order, by, details) = (order(vendors), &earlier.by, when_and_why(earlier));
        if expiry.ends_before(earlier) {
            lines.push(format!("When the time is up, the order returns to {order}, set by {by}. {details}"));
            return lines.join("\n");
        }
        lines.push(format!("This replaces {order}, set by {by}. {details}"));
    }
    let configured = order(&flow.configured_vendors);
    lines.extend(
        expiry.until().map(|_| format!("When the time is up, the order returns to {configured}, as configured.")),
    );
    lines.join("\n")
}

pub fn switch(flow: Live<Flow>) -> AnyView {
    let mut proposed = flow.read_untracked().vendors.clone();
    proposed.swap(0, 1);
    let places = proposed.len();
    let draft = RwSignal::new(proposed);
    let name_at = move |place: usize| draft.read().get(place).cloned().unwrap_or_default();
    let expiry = Expiry::default();

    let prepare = move |Confirmed { reason, version }| {
        let name = &flow.read().name;
        let body = SetPriority { reason, version, vendors: draft.get(), split: None, until: expiry.until() };
        let request = ApiCall::json(Method::PUT, links::flow(name) + "/priority", &body);
        Ok((request, format!("{name} now tries {} first.", name_at(0))))
    };
    let record =
        polled_every::<Comparison>(flow.pick(|flow| links::flow(&flow.name) + "/vendors?period=7d"), RECORD_REFRESH_MS)
            .data;
    let wrong_results = move |name: Live<String>| {
        memo(move || {
            let (record, name) = (record.read(), name.read());
            let vendor = record.iter().flat_map(|all| &all.vendors).find(|vendor| vendor.name == *name);
            match vendor.and_then(|vendor| vendor.spot_checks.as_ref()) {
                Some(rate) => format!("Wrong in 7 days of spot checks: {}", measured_rate(rate)),
                None => format!("Wrong in 7 days: {}", vendor.map_or(format::NONE.into(), wrong_rate)),
            }
        })
    };
    let row = move |place: usize| {
        let name = memo(move || name_at(place));
        let raise = move || draft.write().swap(place - 1, place);
        view! {
            <li>
                <div class="candidate">
                    <Text text=name />
                    <VendorBadge name=name />
                    <Text class="small" text=wrong_results(name) />
                </div>
                {(place > 0).then(|| view! { <Button label="Move up" icon=Icon::UP press=raise /> })}
            </li>
        }
        .into_any()
    };
    let consequence = memo(move || {
        format!(
            "New and queued work goes to {} first, and to the next vendor only if that one fails. Work that a vendor \
             already has stays there.\n{}",
            name_at(0),
            now(&flow.read())
        )
    });
    view! {
        <ReasonDialog
            title=flow.pick(|flow| format!("Switch the vendor priority of {}?", flow.name))
            confirm=memo(move || format!("Put {} first", name_at(0)))
            version=flow.pick(|flow| flow.version)
            now=flow.pick(now)
            prepare=prepare
        >
            <Text class="consequence" text=consequence />
            <div class="field">
                <span>"New order"</span>
                <ol class="priority draft">{(0..places).map(row).collect::<Vec<_>>()}</ol>
            </div>
            {expiry.view()}
            <Text class="consequence strong" text=memo(move || effect_on_earlier(&flow.read(), expiry)) />
        </ReasonDialog>
    }
    .into_any()
}

pub fn restore(flow: Live<Flow>) -> AnyView {
    let prepare = move |Confirmed { reason, version }| {
        let (flow, body) = (flow.read(), RestorePriority { reason, version, only_latest: true });
        let request = ApiCall::json(Method::DELETE, links::flow(&flow.name) + "/priority", &body);
        let done = match flow.covered_priorities.first() {
            Some(next) => format!("{} follows {}’s order again.", flow.name, next.overridden.by),
            None => format!("{} follows the configured order again.", flow.name),
        };
        Ok((request, done))
    };
    let consequence = flow.pick(|flow| {
        let next = match flow.covered_priorities.first() {
            Some(Priority { vendors, overridden: next, .. }) => {
                format!("New and queued work will try {}, set by {}. {}", order(vendors), next.by, when_and_why(next))
            }
            None => format!("New and queued work will try {}, as the config says.", order(&flow.configured_vendors)),
        };
        format!("{next}\n{}", now(flow))
    });
    view! {
        <ReasonDialog
            title=flow.pick(|flow| format!("Restore the vendor priority of {}?", flow.name))
            confirm="Restore order"
            version=flow.pick(|flow| flow.version)
            now=flow.pick(now)
            possible=flow.pick(|flow| flow.priority_override.is_some())
            prepare=prepare
        >
            <Text class="consequence" text=consequence />
        </ReasonDialog>
    }
    .into_any()
}
