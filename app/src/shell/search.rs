//! The one search box. A match that leaves no doubt opens directly; otherwise the list shows the matches, or why there
//! are none.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use seawall_api::ProcessPage;

use crate::components::icon::{Glyph, Icon};
use crate::data::client::ApiCall;
use crate::data::links;
use crate::reactive::memo;

#[component]
pub fn Search() -> AnyView {
    let text = RwSignal::new(String::new());
    // The text whose answer is still wanted, or nothing.
    let awaited = RwSignal::new(String::new());
    let (location, navigate) = (use_location(), use_navigate());
    // Whoever has gone elsewhere is not pulled back.
    Effect::new(move || {
        location.pathname.track();
        location.search.track();
        awaited.set(String::new());
    });

    let edit = move |event| {
        let typed = event_target_value(&event);
        // A Korean keyboard reports the same text once more after Enter.
        if typed != *text.read_untracked() {
            awaited.set(String::new());
            text.set(typed);
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let asked = text.read_untracked().trim().to_owned();
        if asked.is_empty() {
            return;
        }
        awaited.set(asked.clone());
        let (list, navigate) = (links::processes(&[("q", &asked)]), navigate.clone());
        spawn_local(async move {
            let found = ApiCall::get(&format!("{list}&limit=1")).read::<ProcessPage>().await;
            if awaited.try_get_untracked() != Some(asked) {
                return;
            }
            awaited.set(String::new());
            // An open dialog is about the page behind it.
            if !matches!(document().query_selector("dialog[open]"), Ok(Some(_))) {
                let only = found.ok().and_then(|page| page.search?.opens);
                navigate(&only.map_or(list, |id| links::process(&id)), NavigateOptions::default());
            }
        });
    };
    let status = memo(move || if awaited.read().is_empty() { "" } else { "Searching…" }.to_owned());
    view! {
        <form class="search" role="search" on:submit=submit>
            <Glyph icon=Icon::SEARCH />
            <input
                type="search"
                aria-label="Find a process"
                placeholder="Find by order number, phone, name or id"
                autocomplete="off"
                spellcheck="false"
                on:input=edit
            />
            <kbd aria-hidden="true">"/"</kbd>
            <span class="searching" aria-live="polite">{status}</span>
        </form>
    }
    .into_any()
}
