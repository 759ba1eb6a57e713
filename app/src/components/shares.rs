//! Where a flow's new work goes: as it is planned, as it is routed now, and as it was really sent.

use leptos::prelude::*;
use seawall_api::{Flow, Share, Split, first_without_share};

use crate::format;
use crate::reactive::{Live, by_position, each};

/// A narrower part of the bar shows only its figure.
const ROOM_FOR_NAME_PERCENT: u32 = 30;

/// The vendors that get new work first, each with its percentage, the largest first.
pub type Spread = Vec<(String, u32)>;

/// The server's rule, for a priority or a pause that it has not been told of yet.
pub fn spread(order: &[String], split: &Split, is_usable: &dyn Fn(&str) -> bool) -> Spread {
    let names = || order.iter().map(String::as_str);
    let rest = first_without_share(names(), split).map(|first| (first, 100_u32.saturating_sub(split.values().sum())));
    let mut spread = Spread::new();
    for (first, percent) in split.iter().map(|(vendor, percent)| (vendor.as_str(), *percent)).chain(rest) {
        if let Some(vendor) = [first].into_iter().chain(names()).find(|vendor| is_usable(vendor)) {
            add(&mut spread, vendor, percent);
        }
    }
    spread
}

fn add(spread: &mut Spread, vendor: &str, more: u32) {
    let percent = more + spread.iter().position(|(name, _)| name == vendor).map_or(0, |at| spread.remove(at).1);
    if percent > 0 {
        spread.insert(spread.partition_point(|(_, other)| *other >= percent), (vendor.to_owned(), percent));
    }
}

pub fn planned(order: &[String], split: &Split) -> Spread {
    spread(order, split, &|_| true)
}

/// Empty while no vendor can take work.
pub fn routed(flow: &Flow) -> Spread {
    let mut spread = Spread::new();
    match &flow.serving {
        Some(only) if flow.shares.is_empty() => add(&mut spread, only, 100),
        _ => flow.shares.iter().for_each(|share| add(&mut spread, &share.vendor, share.routed_percent)),
    }
    spread
}

/// "90% to alpha, 10% to beta".
pub fn words(spread: &Spread) -> String {
    Vec::from_iter(spread.iter().map(|(vendor, percent)| format!("{percent}% to {vendor}"))).join(", ")
}

/// "alpha → beta", with where the work goes if there are shares.
pub fn priority(order: &[String], split: &Split) -> String {
    match split.is_empty() {
        true => order.join(" → "),
        false => format!("{} ({})", order.join(" → "), words(&planned(order, split))),
    }
}

fn share<'f>(flow: &'f Flow, vendor: &str) -> Option<&'f Share> {
    flow.shares.iter().find(|share| share.vendor == vendor)
}

/// What the vendor does for the flow now.
pub fn role(flow: &Flow, vendor: &str) -> String {
    let only = (100, if flow.serving.is_some() { 100 } else { 0 });
    match share(flow, vendor).map_or(only, |share| (share.planned_percent, share.routed_percent)) {
        (0, 0) => "Standby".into(),
        (100, 100) => "Takes all new work".into(),
        (planned, 0) => format!("Passed over for now (planned: {planned}%)"),
        (planned, routed) if planned == routed => format!("Takes {routed}% of new work"),
        (planned, routed) => format!("Takes {routed}% of new work for now (planned: {planned}%)"),
    }
}

/// A share means little without its sample.
pub fn sent(flow: &Flow, vendor: &str) -> String {
    let own = share(flow, vendor).map_or(0, |share| share.sent);
    match flow.shares.iter().map(|share| share.sent).sum() {
        0 => "Really sent: no recent work to count".into(),
        all => {
            let percent = format::percent(Some(own as f64 * 100.0 / all as f64));
            format!("Really sent: {percent} ({} of the latest {})", format::count(own), format::count(all))
        }
    }
}

/// All new work as one bar. It repeats a sentence that stands beside it.
#[component]
pub fn SpreadBar(spread: Live<Spread>) -> AnyView {
    let part = |part: Live<(String, u32)>| {
        let width = part.pick(|(_, percent)| format!("{percent}%"));
        let label = part.pick(|(vendor, percent)| match percent {
            ..ROOM_FOR_NAME_PERCENT => format!("{percent}%"),
            _ => format!("{percent}% {vendor}"),
        });
        view! { <span style:width=width>{label}</span> }.into_any()
    };
    view! { <div class="spread" aria-hidden="true">{each(spread, by_position, part)}</div> }.into_any()
}
