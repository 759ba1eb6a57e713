//! Whether the page is live. A stale page says so, with the time of what it shows.

use leptos::prelude::*;

use crate::components::icon::Icon;
use crate::components::status::{Badge, Status, Tone};
use crate::components::text::Text;
use crate::data::snapshot;
use crate::format;
use crate::reactive::memo;

#[component]
pub fn Freshness() -> AnyView {
    let status = memo(|| match snapshot::stale_since() {
        None => Status::new(Tone::Calm, Icon::CHECK, "Live"),
        Some(_) => Status::new(Tone::Bad, Icon::WARNING, "Stale"),
    });
    view! { <span class="freshness"><Badge status=status /></span> }.into_any()
}

#[component]
pub fn StaleBanner() -> AnyView {
    let text = memo(|| {
        let since = snapshot::stale_since().map(format::moment);
        since
            .map(|at| format!("Not connected. This page shows how things stood at {at}. Reconnecting…"))
            .unwrap_or_default()
    });
    view! { <div class="stale-banner" role="status"><Text text=text /></div> }.into_any()
}
