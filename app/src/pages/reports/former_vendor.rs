//! The page of a vendor that is not in the config: its history, if it ever was.

use leptos::prelude::*;
use seawall_api::Mark;
use seawall_api::reports::VendorReport;

use super::{history, parts};
use crate::components::layout::PageHead;
use crate::components::text::Link;
use crate::data::links;
use crate::data::polled::{Polled, polled_every};
use crate::data::query::Query;
use crate::pages::not_found;
use crate::reactive::Live;

/// Only a restart with another config changes the answer.
const ASK_EVERY_MS: i64 = 3_600_000;

/// `events` shows the marks as a list.
pub fn page(name: Live<String>, events: fn(Live<Vec<Mark>>) -> AnyView) -> AnyView {
    let path = name.pick(|name| links::vendor(name));
    let Polled { data, problem } =
        polled_every::<VendorReport>(path.pick(|path| format!("{path}/report?period=1h")), ASK_EVERY_MS);
    let is_unknown = problem.pick(|problem| problem.as_ref().is_some_and(|problem| problem.status == 404));
    let is_known = data.pick(Option::is_some);
    view! {
        <Show when=move || is_unknown.get()>{not_found::missing("No vendor has this name", "The link may be mistyped.".into())}</Show>
        <Show when=move || !is_unknown.get() && !is_known.get()>{parts::loading(is_known, problem)}</Show>
        <Show when=move || is_known.get()>
            <PageHead title=name about="This vendor has been removed from the config. Its history stands.">
                <Link class="button" to=name.pick(|name| links::audit(name)) text="Audit log" />
            </PageHead>
            {history::view(Query::of_detail(path), name, events)}
        </Show>
    }
    .into_any()
}
