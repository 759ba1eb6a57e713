//! The controls for an order and its shares, and where all new work would go with them.

use leptos::prelude::*;
use seawall_api::reports::Comparison;
use seawall_api::{Flow, Overview};

use super::draft::{Draft, is_in_trouble, is_usable};
use crate::components::button::Button;
use crate::components::flow::VendorBadge;
use crate::components::icon::Icon;
use crate::components::shares::{self, SpreadBar};
use crate::components::text::Text;
use crate::components::vendor::{measured_rate, wrong_rate};
use crate::data::polled::polled_every;
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, by_position, each, memo};

/// A week's record hardly moves while a dialog is open.
const RECORD_REFRESH_MS: i64 = 60_000;

pub fn choices(flow: Live<Flow>, draft: RwSignal<Draft>) -> AnyView {
    let button = move |choice: Live<(String, Draft)>| {
        let is_chosen = memo(move || (choice.read().1 == *draft.read()).to_string());
        let choose = move |_| draft.set(choice.get_untracked().1);
        let label = choice.pick(|(label, _)| label.clone());
        view! { <button type="button" class="button" aria-pressed=is_chosen on:click=choose>{label}</button> }
            .into_any()
    };
    view! { <div class="actions choices">{each(flow.pick(Draft::choices), by_position, button)}</div> }.into_any()
}

pub fn rows(flow: Live<Flow>, draft: RwSignal<Draft>) -> AnyView {
    let path = flow.pick(|flow| links::flow(&flow.name) + "/vendors?period=7d");
    let record = polled_every::<Comparison>(path, RECORD_REFRESH_MS).data;
    let row = move |place: usize| {
        let entry = memo(move || draft.read().0.get(place).cloned().unwrap_or_default());
        let name = entry.pick(|(name, _)| name.clone());
        let facts = memo(move || {
            let (flow, name) = (flow.read(), name.read());
            let wrong = wrong_results(&record.read(), &name);
            format!(
                "Now: {} · {}\n{wrong}",
                shares::role(&flow, &name).to_ascii_lowercase(),
                shares::sent(&flow, &name)
            )
        });
        let raise = move || draft.write().0.swap(place - 1, place);
        let raise = (place > 0).then(|| view! { <Button label="Move up" icon=Icon::UP terse=true press=raise /> });
        view! {
            <li>
                <div class="candidate">
                    <Text text=name />
                    <VendorBadge name=name />
                </div>
                <input
                    inputmode="numeric"
                    aria-label=name.pick(|name| format!("Share of {name}, in percent"))
                    placeholder=memo(move || if draft.read().main() == *name.read() { "the rest" } else { "none" }.to_owned())
                    prop:value=entry.pick(|(_, share)| share.clone())
                    on:input=move |event| draft.write().0[place].1 = event_target_value(&event)
                />
                {raise}
                <Text class="small" text=facts />
            </li>
        }
        .into_any()
    };
    let rows = Vec::from_iter((0..draft.read_untracked().0.len()).map(row));
    view! {
        <div class="field">
            <span class="draft-head"><Text text="New order" /><Text text="Share, %" /></span>
            <ol class="priority draft">{rows}</ol>
        </div>
    }
    .into_any()
}

fn wrong_results(record: &Option<Comparison>, name: &str) -> String {
    let vendor = record.iter().flat_map(|all| &all.vendors).find(|vendor| vendor.name == name);
    match vendor.and_then(|vendor| vendor.spot_checks.as_ref()) {
        Some(rate) => format!("Wrong in 7 days of spot checks: {}", measured_rate(rate).replace('\n', " ")),
        None => format!("Wrong in 7 days: {}", vendor.map_or(format::NONE.into(), wrong_rate)),
    }
}

pub fn outcome(flow: Live<Flow>, draft: Live<Draft>) -> AnyView {
    let overview = snapshot::overview();
    let spread =
        draft.pick(|draft| draft.split().map(|split| shares::planned(&draft.order(), &split)).unwrap_or_default());
    let effect = draft.pick(|draft| match draft.split() {
        Ok(split) if split.is_empty() => format!("All new and queued work goes to {} first.", draft.main()),
        Ok(split) => format!("New work goes {}.", shares::words(&shares::planned(&draft.order(), &split))),
        Err(_) => String::new(),
    });
    view! {
        <div class="outcome" aria-live="polite">
            <SpreadBar spread=spread />
            <Text class="strong" text=effect />
            <Text class="mistake" text=draft.pick(|draft| draft.split().err().unwrap_or_default()) />
            <Text class="caution" text=memo(move || cautions(&flow.read(), &draft.read(), &overview.read())) />
            <Text class="small" text="If a vendor fails, its work tries the others in order. What a vendor has already stays there." />
        </div>
    }
    .into_any()
}

/// What a person in a hurry could overlook.
fn cautions(flow: &Flow, draft: &Draft, overview: &Overview) -> String {
    let Ok(split) = draft.split() else { return String::new() };
    let planned = shares::planned(&draft.order(), &split);
    let mut lines = Vec::new();
    for (vendor, was) in flow.split.iter().filter(|(_, was)| **was > 0) {
        if planned.iter().all(|(other, _)| other != vendor) {
            lines.push(format!("This ends the share of {was}% that {vendor} has now."));
        }
    }
    for (vendor, percent) in &planned {
        if !is_usable(overview, vendor) {
            lines.push(format!("{vendor} takes no work now, so its {percent}% passes it over until it is back."));
        } else if is_in_trouble(overview, vendor) {
            lines.push(format!("{vendor} is in trouble, and would still get {percent}% of new work."));
        }
    }
    lines.join("\n")
}
