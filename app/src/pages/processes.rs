use leptos::prelude::*;
use seawall_api::{Cause, Match, Page, Process, ProcessPage};
use strum::IntoEnumIterator;

use super::desk::selection::{self, REFERENCE};
use crate::components::fields::{Options, named_options};
use crate::components::filters::{ChoiceFilter, ClearFilters, FilterChip, FlowFilter, TimeFilter};
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::list::List;
use crate::components::process_columns::{ACCEPTED, ATTEMPTS, FLOW, PROGRESS, STATE, VENDOR, by_id};
use crate::components::state_filter::{self, StateFilter};
use crate::components::states::Empty;
use crate::components::status::{Notice, Status, Tone};
use crate::components::table::Column;
use crate::components::text::{Link, Text};
use crate::data::polled::{Polled, polled};
use crate::data::query::Query;
use crate::data::snapshot;
use crate::dialogs::filter_words;
use crate::reactive::{Live, memo};

const COLUMNS: &[Column<Process>] = &[REFERENCE, STATE, PROGRESS, FLOW, VENDOR, ATTEMPTS, ACCEPTED];

pub fn page() -> AnyView {
    let query = Query::of_page("/processes");
    let overview = snapshot::overview();
    let vendors = overview.pick(|all| named_options("Any", all.vendors.iter().map(|one| one.name.clone()).collect()));
    let causes = Cause::iter().filter(|cause| !matches!(cause, Cause::NoVendor | Cause::Expired));
    let causes = options(&Vec::from_iter(causes.map(|cause| (cause.as_str(), cause.title()))));
    let is_expired = state_filter::chosen(query).pick(|chosen| chosen == "expired");
    let orders: Options = vec![(String::new(), "Newest".into()), ("oldest".into(), "Oldest".into())];
    let list = List {
        path: memo(move || query.address()),
        key: by_id,
        columns: COLUMNS,
        empty: (move || empty(query)).into(),
        paged_by: Some(query),
    };
    let Polled { data: found, problem } = polled::<ProcessPage>(list.path);
    let data = found.pick(|found| found.clone().map(|ProcessPage { items, next, .. }| Page { items, next }));
    let has_loose_rows =
        found.pick(|found| found.iter().flat_map(|page| &page.items).any(|item| item.matched == Some(Match::Loose)));
    let loose = query.value("loose");
    // Loose matches may be strangers', so a list that can hold some offers no bulk action.
    let panel = memo(move || {
        if has_loose_rows.get() || *loose.read() == "true" { "panel flush unselectable" } else { "panel flush" }
            .to_owned()
    });
    view! {
        <PageHead title="Processes" about="Each piece of work that your application handed over.">
            <FilterChip query=query name="q" describe=|text| format!("Search: {text}") />
            <FilterChip query=query name="loose" describe=|is| filter_words::label("loose", is) />
            <FilterChip query=query name="order_key" describe=|key| format!("Order key: {key}") />
            <FilterChip query=query name="reference" describe=|text| filter_words::label("reference", text) />
            <FilterChip query=query name="label" describe=|text| filter_words::label("label", text) />
            <FilterChip query=query name="reason" describe=|text| filter_words::label("reason", text) />
            <FilterChip query=query name="scheduled" describe=|is| filter_words::label("scheduled", is) />
            <FilterChip query=query name="open" describe=|is| filter_words::label("open", is) />
            <FilterChip query=query name="stuck" describe=|is| filter_words::label("stuck", is) />
            <FilterChip query=query name="late" describe=|is| filter_words::label("late", is) />
            <FilterChip query=query name="missed" describe=|code| filter_words::label("missed", code) />
            <ClearFilters query=query />
        </PageHead>
        <div class="filters many">
            <FlowFilter query=query />
            <StateFilter query=query />
            <ChoiceFilter query=query name="vendor" label="Vendor" options=vendors />
            <ChoiceFilter query=query name="cause" label="Held up because" options=causes yields=is_expired />
            <TimeFilter query=query name="from" label="Accepted from" />
            <TimeFilter query=query name="to" label="Accepted until" />
            <ChoiceFilter query=query name="order" label="Order" options=orders />
        </div>
        {loose_notice(query, found, has_loose_rows)}
        <div class=panel>{selection::bar(query)}{list.view_of(Polled { data, problem })}</div>
    }
    .into_any()
}

/// Says that loose matches are listed, or else that there are some.
fn loose_notice(query: Query, found: Live<Option<ProcessPage>>, are_listed: Live<bool>) -> AnyView {
    let search = found.pick(|found| found.as_ref().and_then(|page| page.search.clone()).unwrap_or_default());
    let (text, loose) = (query.value("q"), query.value("loose"));
    let are_left_out = memo(move || search.read().has_exact && search.read().has_loose && *loose.read() != "true");
    let status = memo(move || match (are_listed.get(), search.read().has_exact) {
        (true, false) => Status::new(Tone::Warn, Icon::WARNING, "No exact match"),
        (true, true) => Status::new(Tone::Warn, Icon::WARNING, "Loose matches are listed too"),
        (false, _) => Status::new(Tone::Progress, Icon::INFO, "The caller's process may not be listed"),
    });
    let advice = memo(move || {
        let text = text.read();
        let is_phone_ending = text.len() == 4 && text.bytes().all(|c| c.is_ascii_digit());
        let check = "Check it with the caller.";
        match (are_listed.get(), is_phone_ending) {
            (true, true) => {
                format!("A loose match has a number that ends in “{text}”, and may be another customer's. {check}")
            }
            (true, false) => {
                format!("A loose match has something like “{text}”, and may be another customer's. {check}")
            }
            (false, true) => {
                format!("Only exact matches are listed. Other processes have a number that ends in “{text}”.")
            }
            (false, false) => format!("Only exact matches are listed. Other processes have something like “{text}”."),
        }
    });
    let show = are_left_out.pick(|are| if *are { "Show loose matches" } else { "" }.to_owned());
    view! {
        <Show when=move || are_listed.get() || are_left_out.get()>
            <Notice status=status>
                <Text text=advice />
                <Link class="button" to=memo(move || query.with("loose", "true")) text=show />
            </Notice>
        </Show>
    }
    .into_any()
}

fn options(choices: &[(&str, &str)]) -> Options {
    [("", "Any")].iter().chain(choices).map(|(value, label)| ((*value).to_owned(), (*label).to_owned())).collect()
}

fn empty(query: Query) -> AnyView {
    let searched = query.value("q");
    let title = memo(move || if query.is_filtered() { "No process matches" } else { "No processes yet" }.to_owned());
    let advice = memo(move || {
        if !searched.read().is_empty() {
            "Type a whole order number, name, phone number or id, not a part of one. Of a phone, the last four digits do too."
        } else if query.is_filtered() {
            "Try fewer filters. Finished processes are deleted after the retention period."
        } else {
            "The overview shows how to submit the first."
        }
        .to_owned()
    });
    view! { <Empty icon=Icon::SEARCH title=title text=advice /> }.into_any()
}
