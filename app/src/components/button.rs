use leptos::prelude::*;

use super::icon::{Glyph, Icon};
use crate::data::session;
use crate::reactive::{Live, memo};

const VIEW_ONLY: &str = "You are signed in as a viewer. Changing things takes the operator role.";

#[component]
pub fn Button(
    #[prop(into)] label: Live<String>,
    #[prop(into)] press: Callback<()>,
    #[prop(optional)] icon: Option<Icon>,
    #[prop(default = "button")] class: &'static str,
    /// It changes something on the server, so a viewer cannot press it.
    #[prop(optional)]
    acts: bool,
    /// Its class hides its label, which so shows on hover.
    #[prop(optional)]
    terse: bool,
    /// The key that presses it.
    #[prop(optional)]
    key: Option<&'static str>,
) -> AnyView {
    let barred = memo(move || acts && !session::may_act());
    view! {
        <button
            type="button"
            class=class
            disabled=barred
            aria-keyshortcuts=key
            title=memo(move || match barred.get() {
                true => VIEW_ONLY.to_owned(),
                false if terse => label.get(),
                false => String::new(),
            })
            on:click=move |_| press.run(())
        >
            {icon.map(|icon| view! { <Glyph icon=icon /> })}
            <span>{label}</span>
        </button>
    }
    .into_any()
}

/// Tells a viewer why the page's buttons are off.
#[component]
pub fn ViewOnlyHint() -> AnyView {
    view! {
        <Show when=|| !session::may_act()>
            <p class="hint"><Glyph icon=Icon::LOCK /> {VIEW_ONLY}</p>
        </Show>
    }
    .into_any()
}
