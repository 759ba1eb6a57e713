use leptos::prelude::*;
use seawall_api::{Cause, Process, State};

use super::desk::selection::{self, REFERENCE};
use crate::components::fields::{Options, named_options};
use crate::components::filters::{ChoiceFilter, ClearFilters, FilterChip, TimeFilter};
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::list::List;
use crate::components::process_columns::{ACCEPTED, ATTEMPTS, FLOW, PROGRESS, STATE, VENDOR, by_id};
use crate::components::states::Empty;
use crate::components::status::Status;
use crate::components::table::Column;
use crate::data::live;
use crate::data::query::Query;
use crate::reactive::memo;

const COLUMNS: &[Column<Process>] = &[REFERENCE, STATE, PROGRESS, FLOW, VENDOR, ATTEMPTS, ACCEPTED];

pub fn page() -> AnyView {
    let query = Query::of_page("/processes");
    let overview = live::overview();
    let flows = overview.pick(|all| named_options("Any", all.flows.iter().map(|flow| flow.name.clone()).collect()));
    let vendors = overview.pick(|all| named_options("Any", all.vendors.iter().map(|one| one.name.clone()).collect()));
    let states = options(&State::ALL.map(|state| (state.as_str(), Status::of_state(state).word)));
    let causes = Cause::ALL.into_iter().filter(|cause| *cause != Cause::NoVendor);
    let causes = options(&Vec::from_iter(causes.map(|cause| (cause.as_str(), cause.title()))));
    let orders: Options = vec![(String::new(), "Newest first".into()), ("oldest".into(), "Oldest first".into())];
    let list = List {
        path: memo(move || query.address()),
        key: by_id,
        columns: COLUMNS,
        empty: (move || empty(query)).into(),
        paged_by: Some(query),
    };
    view! {
        <PageHead title="Processes" about="Each piece of work that your application handed over.">
            <FilterChip query=query name="q" describe=|text| format!("Search: {text}") />
            <FilterChip query=query name="order_key" describe=|key| format!("Order key: {key}") />
            <FilterChip query=query name="open" describe=|is| either(is, "Still open", "Finished") />
            <FilterChip query=query name="stuck" describe=|is| either(is, "Stuck", "Not stuck") />
            <FilterChip query=query name="late" describe=|is| either(is, "With a late answer", "No late answer") />
            <FilterChip query=query name="missed" describe=missed />
            <ClearFilters query=query />
        </PageHead>
        <div class="filters many">
            <ChoiceFilter query=query name="flow" label="Flow" options=flows />
            <ChoiceFilter query=query name="state" label="State" options=states />
            <ChoiceFilter query=query name="vendor" label="Vendor" options=vendors />
            <ChoiceFilter query=query name="cause" label="Stuck because" options=causes />
            <TimeFilter query=query name="from" label="Accepted from" />
            <TimeFilter query=query name="to" label="Accepted before" />
            <ChoiceFilter query=query name="order" label="Order" options=orders />
        </div>
        <div class="panel flush">{selection::bar(query)}{list.view()}</div>
    }
    .into_any()
}

fn options(choices: &[(&str, &str)]) -> Options {
    [("", "Any")].iter().chain(choices).map(|(value, label)| ((*value).to_owned(), (*label).to_owned())).collect()
}

fn missed(code: &str) -> String {
    let cause = Cause::ALL.into_iter().find(|cause| cause.as_str() == code);
    format!("Missed the SLA: {}", cause.map_or(code, |cause| cause.as_miss()))
}

fn either(value: &str, yes: &str, no: &str) -> String {
    if value == "true" { yes } else { no }.to_owned()
}

fn empty(query: Query) -> AnyView {
    let searched = query.value("q");
    let title = memo(move || if query.is_filtered() { "No process matches" } else { "No processes yet" }.to_owned());
    let advice = memo(move || {
        if !searched.read().is_empty() {
            "Search finds a whole order number, name, phone number or id, not a part of one."
        } else if query.is_filtered() {
            "Try fewer filters. Finished processes are deleted after the retention period."
        } else {
            "The overview shows how to submit the first."
        }
        .to_owned()
    });
    view! { <Empty icon=Icon::SEARCH title=title text=advice /> }.into_any()
}
