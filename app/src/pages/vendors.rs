use leptos::prelude::*;

use crate::components::button::ViewOnlyHint;
use crate::components::layout::PageHead;
use crate::data::snapshot;
use crate::pages::shared::attention::OtherTroubles;
use crate::pages::shared::health_table::VendorTable;

pub fn page() -> AnyView {
    let troubles = snapshot::overview().pick(|overview| {
        overview.attention.iter().filter(|item| item.vendor.is_some() && item.flow.is_none()).cloned().collect()
    });
    view! {
        <PageHead title="Vendors" about="Worst first. A name opens its charts, its pool and its history.">
            <ViewOnlyHint />
        </PageHead>
        <VendorTable title="All vendors" />
        <OtherTroubles items=troubles />
    }
    .into_any()
}
