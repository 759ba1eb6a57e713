use leptos::prelude::*;
use seawall_api::{MAX_POOL_CALLS, Override, Pool, Restore, SetPool, Vendor};

use crate::components::dialog::{Confirmed, ReasonDialog};
use crate::components::fields::Input;
use crate::components::text::Text;
use crate::data::client::{ApiCall, Method};
use crate::data::links;
use crate::format;
use crate::reactive::Live;

pub fn resize(vendor: Live<Vendor>) -> AnyView {
    let Pool { core, max, .. } = vendor.read_untracked().pool;
    form(vendor, core, max, String::new(), "")
}

/// The same form, filled in with the size that the server suggests.
pub fn apply_suggestion(vendor: Live<Vendor>) -> AnyView {
    let suggestion = vendor.read_untracked().pool.suggestion.clone();
    match suggestion {
        Some(size) => form(vendor, size.core, size.max, size.basis, "The pool is the bottleneck"),
        None => resize(vendor),
    }
}

fn now(vendor: &Vendor) -> String {
    format!("Now the pool starts at {} and grows to {}.", vendor.pool.core, vendor.pool.max)
}

/// A person's size is not kept beneath a new one, so the dialog says whose it ends.
fn replaced(vendor: Live<Vendor>) -> AnyView {
    let text = vendor.pick(|vendor| {
        let Some(Override { by, at, reason, .. }) = &vendor.pool.overridden else { return String::new() };
        format!("This ends the size set by {by} at {}, until someone undoes it: {reason}", format::moment(*at))
    });
    view! { <Text class="strong" text=text /> }.into_any()
}

fn form(vendor: Live<Vendor>, core: u32, max: u32, basis: String, reason: &str) -> AnyView {
    let (core, max) = (RwSignal::new(core.to_string()), RwSignal::new(max.to_string()));
    let prepare = move |Confirmed { reason, version }| {
        let (Ok(core @ 1..), Ok(max @ ..=MAX_POOL_CALLS)) =
            (core.read().trim().parse::<u32>(), max.read().trim().parse::<u32>())
        else {
            return Err(format!("Both sizes must be whole numbers from 1 to {MAX_POOL_CALLS}."));
        };
        if core > max {
            return Err("The pool cannot start larger than it may grow.".to_owned());
        }
        let name = &vendor.read().name;
        let request =
            ApiCall::json(Method::PUT, links::vendor(name) + "/pool", &SetPool { reason, core, max, version });
        Ok((request, format!("The pool of {name} now starts at {core} and grows to {max}.")))
    };
    let consequence = vendor.pick(|vendor| {
        format!(
            "The pool is how many calls Seawall makes to {} at once. A larger one clears a backlog sooner, and puts \
             more load on the vendor. Order per key still holds.\n{}",
            vendor.name,
            now(vendor)
        )
    });
    view! {
        <ReasonDialog
            title=vendor.pick(|vendor| format!("Resize the pool of {}?", vendor.name))
            confirm="Resize pool"
            version=vendor.pick(|vendor| vendor.version)
            now=vendor.pick(now)
            prepare=prepare
            suggested_reason=reason.to_owned()
        >
            <Text class="consequence" text=consequence />
            {replaced(vendor)}
            <Text class="muted" text=basis />
            <div class="field-pair">
                <Input label="Starts at (core)" kind="number" value=core />
                <Input label="Grows to (max)" kind="number" value=max />
            </div>
        </ReasonDialog>
    }
    .into_any()
}

pub fn restore(vendor: Live<Vendor>) -> AnyView {
    let prepare = move |Confirmed { reason, version }| {
        let name = &vendor.read().name;
        let request = ApiCall::json(Method::DELETE, links::vendor(name) + "/pool", &Restore { reason, version });
        Ok((request, format!("The pool of {name} follows the config again.")))
    };
    let consequence = vendor.pick(|vendor| {
        let Pool { configured_core: core, configured_max: max, .. } = vendor.pool;
        format!("It will start at {core} and grow to {max}, as the config says. Work queues if that is too small.")
    });
    view! {
        <ReasonDialog
            title=vendor.pick(|vendor| format!("Restore the pool of {}?", vendor.name))
            confirm="Restore pool"
            version=vendor.pick(|vendor| vendor.version)
            now=vendor.pick(now)
            possible=vendor.pick(|vendor| vendor.pool.overridden.is_some())
            prepare=prepare
        >
            <Text class="consequence" text=consequence />
            {replaced(vendor)}
        </ReasonDialog>
    }
    .into_any()
}
