//! The demo's controls. They take a column of their own, so that a visitor sees the effect beside the cause.

use leptos::prelude::*;
use leptos::task::spawn_local;
use seawall_api::{Demo, DemoVendor, SetDemoMode, SetDemoRush};

use crate::components::button::{Button, ViewOnlyHint};
use crate::components::fields::{Options, Select};
use crate::components::icon::{Glyph, Icon};
use crate::components::states::{Failure, detail};
use crate::components::text::Text;
use crate::components::toast::toast;
use crate::data::client::{ApiCall, Method};
use crate::data::polled::{Polled, polled};
use crate::data::{links, preference, session};
use crate::reactive::{Live, each, memo, when_some};

#[component]
pub fn DemoButton(open: RwSignal<bool>) -> AnyView {
    let toggle = move |_| {
        open.update(|open| *open = !*open);
        preference::set("demo", if open.get_untracked() { "open" } else { "closed" });
    };
    view! {
        <button class="button demo-button" aria-expanded=memo(move || open.get().to_string()) on:click=toggle>
            <Glyph icon=Icon::FLASK />
            <span>"Demo controls"</span>
        </button>
    }
    .into_any()
}

#[component]
pub fn DemoPanel() -> AnyView {
    let Polled { data, problem } = polled::<Demo>("/demo".into());
    view! {
        <aside class="demo" aria-label="Demo controls">
            <h2>"Break something"</h2>
            <ViewOnlyHint />
            <Failure word="The controls could not be read" detail=problem.pick(detail) />
            {when_some(data, controls)}
        </aside>
    }
    .into_any()
}

fn controls(demo: Live<Demo>) -> AnyView {
    let script = demo.pick(|demo| match demo.scripted {
        true => "These vendors are simulated. They break and mend by themselves until you change one.".to_owned(),
        false => "These vendors are simulated. You are in charge: each stays as you leave it.".to_owned(),
    });
    let rush = demo.pick(|demo| demo.rush);
    let toggle_rush =
        move || send(ApiCall::json(Method::PUT, "/demo/rush".into(), &SetDemoRush { rush: !rush.get_untracked() }));
    view! {
        <Text class="small" text=script />
        <Text
            class="small"
            text="A colleague is simulated too. It settles flagged documents and spot checks, and leaves you a few in Reviews."
        />
        <fieldset disabled=memo(|| !session::may_act())>
            <div class="demo-item">
                <Button
                    label=rush.pick(|rush| if *rush { "End rush hour" } else { "Start rush hour" }.to_owned())
                    press=toggle_rush
                />
                <Text
                    class="small"
                    text="Orders and a promotion pour in faster than the pool can send them. Sign-in codes still go first. The overview suggests the cure."
                />
            </div>
            {each(demo.pick(|demo| demo.vendors.clone()), |_, vendor| vendor.name.clone(), vendor)}
        </fieldset>
    }
    .into_any()
}

fn vendor(vendor: Live<DemoVendor>) -> AnyView {
    let change = move |mode: String| {
        let path = format!("/demo{}", links::vendor(&vendor.read_untracked().name));
        send(ApiCall::json(Method::PUT, path, &SetDemoMode { mode }));
    };
    let modes: Live<Options> =
        vendor.pick(|vendor| vendor.modes.iter().map(|mode| (mode.id.clone(), mode.label.clone())).collect());
    let effect = vendor.pick(|vendor| {
        vendor.modes.iter().find(|mode| mode.id == vendor.mode).map(|mode| mode.effect.clone()).unwrap_or_default()
    });
    let class = vendor.pick(|vendor| {
        let is_healthy = vendor.modes.first().is_some_and(|healthy| healthy.id == vendor.mode);
        if is_healthy { "demo-item" } else { "demo-item broken" }.to_owned()
    });
    view! {
        <div class=class>
            <Select
                label=vendor.pick(|vendor| format!("{} · {}", vendor.name, vendor.description))
                options=modes
                value=vendor.pick(|vendor| vendor.mode.clone())
                change=change
            />
            <Text class="small" text=effect />
        </div>
    }
    .into_any()
}

/// The demo's traffic changes the revision many times a second, so the panel reads the new state by itself.
fn send(request: ApiCall) {
    spawn_local(async {
        if let Err(problem) = request.send().await {
            toast(format!("Not changed. {}", problem.detail));
        }
    });
}
