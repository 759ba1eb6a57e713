//! The processes that share an order key: those still in line, in the order in which they reach vendors, and then the
//! latest to have finished.

use leptos::prelude::*;
use seawall_api::Process;

use super::not_found;
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel};
use crate::components::list::List;
use crate::components::process_columns::{ACCEPTED, ATTEMPTS, FLOW, PROGRESS, REFERENCE, STATE, VENDOR, by_id};
use crate::components::states::Empty;
use crate::components::table::Column;
use crate::components::text::Link;
use crate::data::links;
use crate::data::query::Query;
use crate::reactive::{Live, memo};

/// Nearly every line fits on one page.
const OPEN_ROWS: &str = "200";
/// Enough to see what went just before.
const FINISHED_ROWS: u32 = 8;

const COLUMNS: &[Column<Process>] = &[REFERENCE, STATE, PROGRESS, FLOW, VENDOR, ATTEMPTS, ACCEPTED];

pub fn page() -> AnyView {
    let query = Query::of_page("/line");
    let key = query.value("key");
    view! {
        <Show when=move || !key.read().is_empty()>{line(query, key)}</Show>
        <Show when=move || key.read().is_empty()>
            {not_found::missing("This address names no order key", "Open a line from one of its processes.".into())}
        </Show>
    }
    .into_any()
}

fn line(query: Query, key: Live<String>) -> AnyView {
    let cursor = query.value("cursor");
    let path = memo(move || {
        let (key, cursor) = (key.read(), cursor.read());
        links::processes(&[
            ("order_key", &key),
            ("open", "true"),
            ("scheduled", "false"),
            ("order", "oldest"),
            ("limit", OPEN_ROWS),
            ("cursor", &cursor),
        ])
    });
    let empty = || view! { <Empty icon=Icon::CHECK title="Nothing is in this line now" text="Keys match exactly." /> };
    let open = List { path, key: by_id, columns: COLUMNS, empty: empty.into(), paged_by: Some(query) };
    let all_open = key.pick(|key| {
        links::processes(&[("order_key", key), ("open", "true"), ("scheduled", "false"), ("order", "oldest")])
    });
    let scheduled = key.pick(|key| links::processes(&[("order_key", key), ("scheduled", "true")]));

    let all_finished = key.pick(|key| links::processes(&[("order_key", key), ("open", "false")]));
    let path = all_finished.pick(|all| format!("{all}&limit={FINISHED_ROWS}"));
    let empty = || view! { <Empty icon=Icon::CLOCK title="None has finished" text="" /> };
    let finished = List { path, key: by_id, columns: COLUMNS, empty: empty.into(), paged_by: None };
    let link = |to: Live<String>, text: &str| view! { <Link class="button" to=to text=text /> }.into_any();
    let (to_open, to_finished) = (link(all_open, "Filter or select"), link(all_finished, "See all finished"));
    view! {
        <PageHead
            title=key.pick(|key| format!("Line for {key}"))
            about="These share an order key, so they reach vendors one at a time. Scheduled work joins when its time comes."
        >
            {link(scheduled, "See scheduled work")}
        </PageHead>
        <Panel class="panel flush" title="Still in line" about="The top one goes first." aside=to_open>
            {open.view()}
        </Panel>
        <Panel class="panel flush" title="Finished" about="The latest few, newest first." aside=to_finished>
            {finished.view()}
        </Panel>
    }
    .into_any()
}
