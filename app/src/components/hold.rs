//! A list holds still while a person points at it, has the keyboard in it, or has selected text or rows in it.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use leptos::context::Provider;
use leptos::html::Div;
use leptos::prelude::*;

use super::text::Text;
use crate::data::clock;
use crate::reactive::{Hold, memo};

/// Long enough for the effect of an action to arrive.
const RELEASE_MS: i64 = 3000;

static RELEASED_UNTIL_MS: AtomicI64 = AtomicI64::new(0);

/// Lets every list move for a moment: a person who has just acted expects to see the effect.
pub fn release() {
    RELEASED_UNTIL_MS.store(clock::browser_ms() + RELEASE_MS, Relaxed);
}

/// Wraps a list, which takes its hold from [`hold`]. Inside another `HoldStill`, each holds for its own area.
#[component]
pub fn HoldStill(children: Children) -> AnyView {
    let area = NodeRef::<Div>::new();
    let held = RwSignal::new(false);
    let in_use = move || area.get_untracked().is_some_and(|area| is_in_use(&area));
    let hold = Callback::new(move |()| {
        clock::track();
        let holds = in_use() && clock::browser_ms() > RELEASED_UNTIL_MS.load(Relaxed);
        held.set(holds);
        holds
    });
    let note = memo(move || {
        clock::track();
        if held.get() && in_use() { "Holding still while you are here. Move away to update." } else { "" }.to_owned()
    });
    view! {
        <div class="steady" node_ref=area>
            <Provider value=Hold(hold)>{children()}</Provider>
            <Text class="held" text=note />
        </div>
    }
    .into_any()
}

pub fn hold() -> Option<Hold> {
    use_context()
}

fn is_in_use(area: &web_sys::Element) -> bool {
    let selection = window().get_selection().ok().flatten().filter(|selection| !selection.is_collapsed());
    let has_selection = selection.is_some_and(|selection| area.contains(selection.anchor_node().as_ref()));
    // A touch screen leaves `:hover` on whatever was tapped last.
    let can_hover = !window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|touch| touch.matches());
    has_selection
        || (can_hover && area.matches(":hover") == Ok(true))
        || area.matches(":has(:focus-visible, input:checked)") == Ok(true)
}
