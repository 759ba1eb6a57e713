//! The range of a report, kept in the page's address, and the links that export one.

use leptos::prelude::*;
use seawall_api::reports::Step;

use crate::components::fields::{Options, Select};
use crate::components::filters::TimeFilter;
use crate::components::icon::{Glyph, Icon};
use crate::data::base;
use crate::data::query::Query;
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, memo};

/// The dashboard's own period, for which the API is given `from` and `to`.
const CUSTOM: &str = "custom";

const PERIODS: [(&str, &str); 10] = [
    ("1h", "Last hour"),
    ("24h", "Last 24 hours"),
    ("today", "Today"),
    ("yesterday", "Yesterday"),
    ("7d", "Last 7 days"),
    ("30d", "Last 30 days"),
    ("this_month", "This month"),
    ("last_month", "Last month"),
    ("13mo", "Last 13 months"),
    (CUSTOM, "Choose times…"),
];

/// Reports move slowly and cost more than lists, so they are not read again at every change.
pub const REFRESH_MS: i64 = 3000;

/// The demo is minutes old, so a day of it would be a single bar.
pub fn default_period() -> &'static str {
    if snapshot::overview().get_untracked().demo { "1h" } else { "24h" }
}

fn period(query: Query) -> Live<String> {
    let default = default_period();
    let [period, from, to] = ["period", "from", "to"].map(|name| query.value(name));
    memo(move || match period.get() {
        period if !period.is_empty() => period,
        _ if from.read().is_empty() && to.read().is_empty() => default.into(),
        _ => CUSTOM.into(),
    })
}

/// The range as the API's query.
pub fn parameters(query: Query) -> Live<String> {
    let (period, from, to) = (period(query), query.value("from"), query.value("to"));
    memo(move || match period.read().as_str() {
        CUSTOM => links::with_query("", &[("from", &from.read()), ("to", &to.read()), ("tz", &format::zone_name())]),
        period => links::with_query("", &[("period", period), ("tz", &format::zone_name())]),
    })
}

/// The range as the query of another page.
pub fn in_address(query: Query) -> Live<String> {
    let (period, from, to) = (period(query), query.value("from"), query.value("to"));
    memo(move || links::with_query("", &[("period", &period.read()), ("from", &from.read()), ("to", &to.read())]))
}

/// Controls for a `<div class="filters">`.
#[component]
pub fn RangeFilter(query: Query) -> AnyView {
    let options: Options = PERIODS.iter().map(|(value, label)| ((*value).to_owned(), (*label).to_owned())).collect();
    let period = period(query);
    view! {
        <Select label="Range" options=options value=period change=move |period: String| query.set("period", &period) />
        <Show when=move || *period.read() == CUSTOM>
            <TimeFilter query=query name="from" label="From" />
            <TimeFilter query=query name="to" label="Until" />
        </Show>
    }
    .into_any()
}

/// Downloads a CSV file. `path` is the API's, with a query.
#[component]
pub fn Export(label: &'static str, path: Live<String>) -> AnyView {
    let to = path.pick(|path| base::api(path));
    view! { <a class="button" href=to download=""><Glyph icon=Icon::DOWNLOAD /><span>{label}</span></a> }.into_any()
}

/// Downloads the entries that the audit page's filters match.
#[component]
pub fn AuditExport(query: Query) -> AnyView {
    let path = memo(move || query.with("tz", &format::zone_name()).replacen('?', ".csv?", 1));
    view! { <Export label="Export CSV" path=path /> }.into_any()
}

/// A step's usual length, and what the charts call processes and calls in one.
pub fn describe_step(step: Step) -> (i64, &'static str, &'static str) {
    let (minutes, processes, calls) = match step {
        Step::Minute => (1, "Accepted per minute", "Calls per minute"),
        Step::QuarterHour => (15, "Accepted per 15 minutes", "Calls per 15 minutes"),
        Step::Hour => (60, "Accepted per hour", "Calls per hour"),
        Step::Day => (1440, "Accepted per day", "Calls per day"),
        Step::Week => (7 * 1440, "Accepted per week", "Calls per week"),
        Step::Month => (30 * 1440, "Accepted per month", "Calls per month"),
    };
    (minutes * 60_000, processes, calls)
}
