//! The input, the result and vendors' bodies as they are, for an operator who asks.

use leptos::html::Div;
use leptos::prelude::*;
use seawall_api::Process;

use super::look::Look;
use crate::components::button::Button;
use crate::components::icon::Icon;
use crate::components::layout::Panel;
use crate::components::states::Failure;
use crate::format;
use crate::reactive::{Live, by_position, each, memo};

/// A heading and its text.
type Block = (String, String);

pub fn panel(process: Live<Process>, look: Look) -> AnyView {
    let is_wanted = RwSignal::new(false);
    let revealed = memo(move || look.revealed.get().filter(|_| is_wanted.get()));
    let is_hidden = move || revealed.read().is_none();

    // The key works from the top of the page, and this panel is at its foot. Hiding goes back to where the reader was.
    let (area, came_from) = (NodeRef::<Div>::new(), StoredValue::new(0.0));
    let bring_into_view = Callback::new(move |()| {
        is_wanted.set(true);
        came_from.try_set_value(window().scroll_y().unwrap_or_default());
        request_animation_frame(move || _ = area.try_get_untracked().flatten().map(|area| area.scroll_into_view()));
    });

    let press = move || {
        if untrack(is_hidden) {
            return look.open(Some(bring_into_view));
        }
        window().scroll_to_with_x_and_y(0.0, came_from.get_value());
        is_wanted.set(false);
    };
    let about = memo(move || {
        if is_hidden() {
            "These may hold personal data. An operator can reveal them, and the audit log records it."
        } else if revealed.read().as_ref().as_ref().is_some_and(|then| then.version < process.read().version) {
            "The process has moved on since you revealed this. Hide and reveal it again to see what is new."
        } else {
            "Revealed to you until you leave this page."
        }
        .to_owned()
    });
    let label = memo(move || if is_hidden() { "Reveal" } else { "Hide" }.to_owned());
    let block = |block: Live<Block>| {
        let (heading, text) = (block.pick(|block| block.0.clone()), block.pick(|block| block.1.clone()));
        view! { <div class="field"><h3>{heading}</h3><pre>{text}</pre></div> }.into_any()
    };
    view! {
        <div class="payload" node_ref=area>
            <Panel
                title="Input and result"
                about=about
                aside=view! { <Button label=label icon=Icon::LOCK key="V" press=press acts=true /> }.into_any()
            >
                <Failure word="Not revealed" detail=look.failure.into() />
                {each(revealed.pick(|process| process.as_ref().map(blocks).unwrap_or_default()), by_position, block)}
            </Panel>
        </div>
    }
    .into_any()
}

fn blocks(process: &Process) -> Vec<Block> {
    let json = |heading: &str, value: &Option<seawall_api::RawJson>| {
        (heading.to_owned(), value.as_ref().map_or("None".into(), |value| format::indented_json(value.as_str())))
    };
    let bodies = process.timeline.iter().flatten().filter_map(|entry| {
        let (body, at) = (entry.body.clone().filter(|body| !body.is_empty())?, format::moment(entry.at));
        let heading = entry.vendor.as_ref().map(|vendor| format!("From {vendor} at {at}"));
        Some((heading.unwrap_or_else(|| format!("From the vendor at {at}")), body))
    });
    [json("Input", &process.input), json("Result", &process.result)].into_iter().chain(bodies).collect()
}
