use leptos::prelude::*;
use seawall_api::{Overview, Pause, Restore, Vendor, VendorHealth};

use super::expiry::Expiry;
use crate::components::button::Button;
use crate::components::dialog::{Confirmed, ReasonDialog};
use crate::components::shares;
use crate::components::text::Text;
use crate::components::vendor::{condition, status};
use crate::data::client::{ApiCall, Method};
use crate::data::{links, snapshot};
use crate::reactive::{Live, memo};

/// "Pause" or "Resume", whichever applies.
#[component]
pub fn PauseButton(vendor: Live<Vendor>) -> AnyView {
    let press = move || {
        let vendor = vendor.read_untracked();
        super::open_for_vendor(vendor.name.clone(), if vendor.paused { resume } else { pause });
    };
    let label = vendor.pick(|vendor| if vendor.paused { "Resume" } else { "Pause" }.to_owned());
    view! { <Button label=label press=press acts=true /> }.into_any()
}

fn now(vendor: &Vendor) -> String {
    format!("Now: {}.", condition(vendor).trim_end_matches('.'))
}

pub fn pause(vendor: Live<Vendor>) -> AnyView {
    let overview = snapshot::overview();
    let expiry = Expiry::default();
    let prepare = move |Confirmed { reason, version }| {
        let name = &vendor.read().name;
        let body = Pause { reason, version, until: expiry.until() };
        Ok((ApiCall::json(Method::POST, links::vendor(name) + "/pause", &body), format!("{name} is paused.")))
    };
    let would_lengthen = memo(move || {
        vendor.read().pause.as_ref().is_none_or(|pause| pause.until.is_some() && !expiry.ends_before(pause))
    });
    view! {
        <ReasonDialog
            title=vendor.pick(|vendor| format!("Pause {}?", vendor.name))
            confirm=vendor.pick(|vendor| format!("Pause {}", vendor.name))
            version=vendor.pick(|vendor| vendor.version)
            now=vendor.pick(now)
            possible=would_lengthen
            prepare=prepare
        >
            <Text class="consequence" text=memo(move || pause_consequence(&vendor.read(), &overview.read())) />
            {expiry.view()}
        </ReasonDialog>
    }
    .into_any()
}

fn pause_consequence(vendor: &Vendor, overview: &Overview) -> String {
    let mut text = format!("Nothing new is sent to {}. Work that it already has can still finish.", vendor.name);
    let usable = |name: &str| {
        let other = overview.vendors.iter().find(|other| other.name == *name && other.name != vendor.name)?;
        (!matches!(other.health, VendorHealth::Paused | VendorHealth::Stopped)).then_some(other)
    };
    for flow in overview.flows.iter().filter(|flow| flow.vendors.contains(&vendor.name)) {
        let spread = shares::spread(&flow.vendors, &flow.split, &|name| usable(name).is_some());
        text += &match spread.first().and_then(|(name, _)| usable(name)) {
            Some(_) if spread.len() > 1 => format!("\nNew work in {} goes {}.", flow.name, shares::words(&spread)),
            Some(other) if other.health == VendorHealth::Healthy => {
                format!("\nNew work in {} goes to {}.", flow.name, other.name)
            }
            Some(other) => {
                format!("\nNew work in {} goes to {}. Its health: {}.", flow.name, other.name, status(other).word)
            }
            None => {
                format!("\n{} has no other usable vendor: its work will queue, and may miss its deadline.", flow.name)
            }
        };
    }
    text
}

pub fn resume(vendor: Live<Vendor>) -> AnyView {
    let prepare = move |Confirmed { reason, version }| {
        let name = &vendor.read().name;
        let request = ApiCall::json(Method::POST, links::vendor(name) + "/resume", &Restore { reason, version });
        Ok((request, format!("{name} is resumed.")))
    };
    let consequence = vendor.pick(|vendor| {
        format!("{} takes work again as soon as its breaker allows, including any that queued meanwhile.", vendor.name)
    });
    view! {
        <ReasonDialog
            title=vendor.pick(|vendor| format!("Resume {}?", vendor.name))
            confirm=vendor.pick(|vendor| format!("Resume {}", vendor.name))
            version=vendor.pick(|vendor| vendor.version)
            now=vendor.pick(now)
            possible=vendor.pick(|vendor| vendor.paused)
            prepare=prepare
        >
            <Text class="consequence" text=consequence />
            <Text class="muted" text=vendor.pick(condition) />
        </ReasonDialog>
    }
    .into_any()
}
