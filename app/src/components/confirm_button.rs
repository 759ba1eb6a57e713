//! A dialog is confirmed by a click on its button or by Ctrl+Enter, and by nothing else.
//!
//! Typing in the wrong place, a barcode scanner and a held key can produce any run of letters, Tab, Space and Enter, so
//! no such run may confirm. The button therefore submits no form, and ignores the keys that press other buttons. A
//! screen reader presses it without a key event, which counts as a click.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;

use crate::reactive::Live;

pub const HINT: &str = "That key does not confirm. Click the button, or press Ctrl+Enter (⌘+Enter on a Mac).";

#[component]
pub fn ConfirmButton(
    label: Live<String>,
    danger: bool,
    is_busy: Live<bool>,
    press: Callback<()>,
    /// Set by a key that would have confirmed an ordinary form.
    needs_hint: RwSignal<bool>,
) -> AnyView {
    // A browser clicks a button at Enter's `keypress`, and at the `keyup` of Space.
    let refuse = move |event: KeyboardEvent| {
        event.prevent_default();
        if event.type_() == "keypress" {
            needs_hint.set(true);
        }
    };
    // The second half of a double click was aimed at the button that opened the dialog.
    let click = move |event: MouseEvent| {
        if event.detail() < 2 {
            needs_hint.set(false);
            press.run(());
        }
    };
    view! {
        <button
            type="button"
            class=if danger { "button confirm danger" } else { "button confirm primary" }
            aria-keyshortcuts="Control+Enter"
            aria-busy=is_busy.pick(bool::to_string)
            on:keypress=refuse
            on:keyup=refuse
            on:click=click
        >
            {label}
        </button>
    }
    .into_any()
}
