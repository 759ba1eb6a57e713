//! A single key presses the button that names it in `aria-keyshortcuts`, and `/` goes to the search box. In a dialog the
//! only shortcut is Ctrl+Enter.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::fields::focus_first_input;
use crate::data::clock;

/// A dialog counts from the moment that it exists, which is a frame before it opens.
const TYPING: &str = "input:focus:not([type=checkbox]), textarea:focus, select:focus, dialog";
const CONFIRM: &str = "dialog[open] button[aria-keyshortcuts='Control+Enter']";
/// Longer than the gap between two letters of a word, and shorter than a look at the page.
const PAUSE_MS: i64 = 600;

static SUSPENDED_AT_MS: AtomicI64 = AtomicI64::new(0);

/// No key presses a button until the keyboard has been still for a moment.
pub fn suspend() {
    SUSPENDED_AT_MS.store(clock::browser_ms(), Relaxed);
}

fn is_suspended() -> bool {
    (0..PAUSE_MS).contains(&(clock::browser_ms() - SUSPENDED_AT_MS.load(Relaxed)))
}

fn find(selector: &str) -> Option<web_sys::Element> {
    document().query_selector(selector).ok().flatten()
}

/// Whether the key is neither typed into something nor part of one of the browser's own shortcuts.
pub fn is_command(event: &KeyboardEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.alt_key()) && find(TYPING).is_none()
}

pub fn listen() {
    let listener = window_event_listener(ev::keydown, move |event: KeyboardEvent| {
        let key = key_of(&event);
        let press = |button: web_sys::Element| {
            event.prevent_default();
            button.unchecked_into::<web_sys::HtmlElement>().click();
        };
        if let Some(button) = confirms(&event).then(|| find(CONFIRM)).flatten() {
            return press(button);
        }
        if event.repeat() || key.chars().count() != 1 || !is_command(&event) {
            return;
        }
        // ARIA has a name for the plus, which many keyboards put on one key with the equals sign.
        let key = if key == "+" || key == "=" { "Plus" } else { &key };
        if key == "/" {
            event.prevent_default();
            find("[role=search]").inspect(focus_first_input);
        } else if is_suspended() {
            suspend();
        } else if let Some(button) = find(&format!("button[aria-keyshortcuts='{key}' i]")) {
            press(button);
        } else if key != " " {
            // This is text meant for somewhere else, and its other letters are no commands.
            suspend();
        }
    });
    on_cleanup(|| listener.remove());
}

/// AltGr, which types letters, is Ctrl+Alt on Windows.
fn confirms(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.alt_key() && !event.repeat()
}

/// A keyboard that is set to Korean or Russian gives other letters, so there the key's place counts.
fn key_of(event: &KeyboardEvent) -> String {
    match (event.key(), event.code().strip_prefix("Key")) {
        (key, Some(letter)) if key.len() > 1 => letter.to_owned(),
        (key, _) => key,
    }
}
