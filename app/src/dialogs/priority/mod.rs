//! Switching a flow's order of vendors and their shares, and going back.

mod draft;
mod editor;

use leptos::prelude::*;
use seawall_api::{Flow, Override, Priority, RestorePriority, SetPriority};

use self::draft::Draft;
use super::expiry::Expiry;
use crate::components::button::Button;
use crate::components::dialog::{Confirmed, ReasonDialog};
use crate::components::icon::Icon;
use crate::components::shares::{self, priority};
use crate::components::text::Text;
use crate::data::client::{ApiCall, Method};
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, memo, when_some};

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
    format!("The order now is {}.", priority(&flow.vendors, &flow.split))
}

fn configured(flow: &Flow) -> String {
    priority(&flow.configured_vendors, &flow.configured_split)
}

fn describe_override(flow: &Flow, Override { by, at, until, reason }: &Override) -> String {
    let at = format::moment(*at);
    let current = match until.map(format::moment) {
        Some(until) => format!("Order set by {by} at {at}, until {until}: {reason}"),
        None => format!("Order set by {by} at {at}, until someone undoes it: {reason}"),
    };
    match flow.covered_priorities.first() {
        Some(Priority { vendors, split, overridden: next }) => {
            format!("{current}\nThen: {}, set by {}. {}", priority(vendors, split), next.by, when_and_why(next))
        }
        None if flow.split != flow.configured_split => format!("{current}\nThen: {}, as configured.", configured(flow)),
        None => current,
    }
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
    let covered = flow.covered_priorities.iter().map(|covered| (&covered.vendors, &covered.split, &covered.overridden));
    let mut lines = Vec::new();
    let in_force = flow.priority_override.iter().map(|change| (&flow.vendors, &flow.split, change));
    for (vendors, split, earlier) in in_force.chain(covered) {
        let (order, by, details) = (priority(vendors, split), &earlier.by, when_and_why(earlier));
        if expiry.ends_before(earlier) {
            lines.push(format!("When the time is up, the order returns to {order}, set by {by}. {details}"));
            return lines.join("\n");
        }
        lines.push(format!("This replaces {order}, set by {by}. {details}"));
    }
    let configured = configured(flow);
    lines.extend(
        expiry.until().map(|_| format!("When the time is up, the order returns to {configured}, as configured.")),
    );
    lines.join("\n")
}

pub fn switch(flow: Live<Flow>) -> AnyView {
    let draft = RwSignal::new(Draft::proposed(&flow.read_untracked(), &snapshot::overview().read_untracked()));
    let (chosen, expiry) = (Live::<Draft>::from(draft), Expiry::default());
    let prepare = move |Confirmed { reason, version }| {
        let (name, vendors, split) = (&flow.read().name, chosen.read().order(), chosen.read().split()?);
        let done = match split.is_empty() {
            true => format!("{name} now tries {} first.", chosen.read().main()),
            false => format!("{name} now sends {}.", shares::words(&shares::planned(&vendors, &split))),
        };
        let body = SetPriority { reason, version, vendors, split: Some(split), until: expiry.until() };
        Ok((ApiCall::json(Method::PUT, links::flow(name) + "/priority", &body), done))
    };
    let confirm = chosen.pick(|draft| match draft.split() {
        Ok(split) if split.is_empty() => format!("Put {} first", draft.main()),
        _ => "Set these shares".to_owned(),
    });
    view! {
        <ReasonDialog
            title=flow.pick(|flow| format!("Switch the vendor priority of {}?", flow.name))
            confirm=confirm
            version=flow.pick(|flow| flow.version)
            now=flow.pick(now)
            prepare=prepare
        >
            {editor::choices(flow, draft)}
            {editor::rows(flow, draft)}
            {editor::outcome(flow, chosen)}
            {expiry.view()}
            <Text class="consequence" text=memo(move || effect_on_earlier(&flow.read(), expiry)) />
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
            Some(Priority { vendors, split, overridden: next }) => {
                format!("The order returns to {}, set by {}. {}", priority(vendors, split), next.by, when_and_why(next))
            }
            None => format!("The order returns to {}, as the config says.", configured(flow)),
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
