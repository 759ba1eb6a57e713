//! A passing word that an action worked.

use std::sync::LazyLock;

use leptos::prelude::*;

use super::text::Text;
use crate::data::clock;
use crate::reactive::memo;

/// Long enough to read a sentence twice.
const SHOWN_MS: i64 = 6000;

static LATEST: LazyLock<ArcRwSignal<(String, i64)>> = LazyLock::new(ArcRwSignal::default);

pub fn toast(text: String) {
    LATEST.set((text, clock::browser_ms() + SHOWN_MS));
}

/// Carries on from the toast that was shown last, instead of hiding it.
pub fn add_to_toast(more: String) {
    let text = format!("{} {more}", LATEST.read_untracked().0);
    toast(text);
}

#[component]
pub fn Toasts() -> AnyView {
    let text = memo(|| {
        clock::track();
        let (text, until_ms) = LATEST.get();
        if clock::browser_ms() < until_ms { text } else { String::new() }
    });
    view! { <div class="toasts" role="status"><Text class="toast" text=text /></div> }.into_any()
}
