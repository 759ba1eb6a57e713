use leptos::prelude::*;

use crate::components::attention::OtherTroubles;
use crate::components::button::ViewOnlyHint;
use crate::components::health_table::VendorTable;
use crate::components::layout::PageHead;
use crate::data::live;

pub fn page() -> AnyView {
    let troubles = live::overview().pick(|overview| {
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
