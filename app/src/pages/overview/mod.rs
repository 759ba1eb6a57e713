//! The answer first: one sentence, then everything that is wrong, then a row for each flow and vendor.

mod first_process;
mod triage;

use leptos::html::Div;
use leptos::prelude::*;

use self::first_process::FirstProcess;
use self::triage::{AttentionPanel, Headline};
use crate::components::layout::set_title;
use crate::data::snapshot;
use crate::pages::shared::health_table::{FlowTable, VendorTable};
use crate::reactive::{Live, memo};

pub fn count() -> Live<u64> {
    snapshot::overview().pick(|overview| triage::troubles(overview).len() as u64)
}

pub fn page() -> AnyView {
    set_title("Overview".into());
    let overview = snapshot::overview();
    let is_new =
        overview.pick(|overview| overview.flows.iter().all(|flow| flow.counts.values().all(|count| *count == 0)));
    // The top keeps its height while a mouse is in the tables, or a new trouble would move the row that it is on.
    let (top, held_height) = (NodeRef::<Div>::new(), RwSignal::new(None::<f64>));
    let hold = move |event: leptos::ev::PointerEvent| {
        let top = top.get_untracked().filter(|_| event.pointer_type() == "mouse");
        held_height.set(top.map(|top| top.get_bounding_client_rect().height()));
    };
    let height =
        memo(move || held_height.get().map_or("auto".to_owned(), |height| format!("{}px", height.round() as u32)));
    view! {
        <h1 class="unseen">"Overview"</h1>
        <div class="stack triage" node_ref=top style:height=height>
            <Headline />
            <Show when=move || is_new.get()><FirstProcess /></Show>
            <Show when=move || !is_new.get() || !overview.read().attention.is_empty()><AttentionPanel /></Show>
        </div>
        <div class="stack" on:pointerenter=hold on:pointerleave=move |_| held_height.set(None)>
            <FlowTable />
            <VendorTable title="Vendors" />
        </div>
    }
    .into_any()
}
