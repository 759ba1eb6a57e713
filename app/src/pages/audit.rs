use leptos::prelude::*;
use seawall_api::{AuditAction, AuditEntry, Time};
use strum::IntoEnumIterator;

use super::reports::range::AuditExport;
use crate::components::fields::Options;
use crate::components::filters::{ChoiceFilter, ClearFilters, TextFilter, TimeFilter};
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::list::List;
use crate::components::states::Empty;
use crate::components::table::{Column, text, time};
use crate::components::text::{Link, Text};
use crate::data::links;
use crate::data::query::Query;
use crate::format;
use crate::reactive::{Live, memo};

const COLUMNS: &[Column<AuditEntry>] = &[
    Column { title: "Time", width: "w-m", cell: |entry| time(entry, |entry| entry.at) },
    Column { title: "Who", width: "w-m wrap", cell: |entry| text(entry, "", |entry| entry.actor.clone()) },
    Column {
        title: "Action",
        width: "w-m wrap",
        cell: |entry| {
            let action = text(entry, "strong", |entry| format::capitalised(&entry.action));
            (action, text(entry, "flag after", |entry| if entry.forced { "Forced" } else { "" }.into())).into_any()
        },
    },
    Column { title: "Target", width: "rest wrap", cell: target },
    Column { title: "Reason", width: "rest wrap", cell: |entry| text(entry, "", reason) },
    Column {
        title: "Before",
        width: "w-m wrap",
        cell: |entry| text(entry, "muted", |entry| with_local_time(&entry.before)),
    },
    Column {
        title: "After",
        width: "w-m wrap",
        cell: |entry| text(entry, "", |entry| with_local_time(&entry.after.clone().filter(|_| !is_of_config(entry)))),
    },
];

fn is_of_config(entry: &AuditEntry) -> bool {
    entry.target_kind == "config"
}

/// What a config changed is too long for its own column.
fn reason(entry: &AuditEntry) -> String {
    match entry.after.as_ref().filter(|changes| is_of_config(entry) && !changes.is_empty()) {
        Some(changes) => format!("{}: {changes}", entry.reason),
        None => or_none(&entry.reason),
    }
}

/// The log keeps the end of a timed override in UTC.
fn with_local_time(value: &Option<String>) -> String {
    let text = or_none(value.as_deref().unwrap_or_default());
    // A browser would read a bare number as a date too.
    let time = |word: &str| word.parse::<Time>().ok().filter(|time| time.to_string() == word);
    Vec::from_iter(text.split(' ').map(|word| time(word).map_or(word.to_owned(), format::full_time))).join(" ")
}

fn or_none(value: &str) -> String {
    if value.is_empty() { format::NONE } else { value }.to_owned()
}

fn target(entry: Live<AuditEntry>) -> AnyView {
    let AuditEntry { target_kind, target, reference, .. } = entry.get_untracked();
    let to = match target_kind.as_str() {
        "process" => links::process(&target),
        "bulk" => links::bulk(&target),
        "flow" => links::flow(&target),
        "vendor" => links::vendor(&target),
        _ => links::audit(&target),
    };
    let (name, id) = match reference {
        Some(reference) => (reference, target),
        None => (target, String::new()),
    };
    view! {
        <Text class="muted" text=format!("{target_kind} ") />
        <Link to=to text=name />
        <Text class="small" text=id />
    }
    .into_any()
}

/// The filters in words, for paper, where their controls are hidden.
fn printed_filters(query: Query) -> Live<String> {
    let filters = [("actor", "Who"), ("action", "Action"), ("target", "Target"), ("from", "From"), ("to", "Before")];
    let filters = filters.map(|(name, label)| (name, label, query.value(name)));
    memo(move || {
        let set =
            filters.iter().filter(|(.., value)| !value.read().is_empty()).map(|(name, label, value)| match *name {
                "from" | "to" => format!("{label}: {}", value.read().parse().map_or(value.get(), format::full_time)),
                _ => format!("{label}: {}", value.read()),
            });
        match Vec::from_iter(set).join(" · ") {
            none if none.is_empty() => none,
            set => format!("Only the entries that match {set}"),
        }
    })
}

pub fn page() -> AnyView {
    let query = Query::of_page("/audit");
    let actions = AuditAction::iter().map(<&str>::from).map(|action| (action.to_owned(), format::capitalised(action)));
    let actions: Options = [(String::new(), "Any".to_owned())].into_iter().chain(actions).collect();
    let empty = move || {
        let title = memo(move || if query.is_filtered() { "No entry matches" } else { "No entries yet" }.to_owned());
        view! { <Empty icon=Icon::BOOK title=title text="Each intervention is recorded here, with its reason." /> }
    };
    let list = List {
        path: memo(move || query.address()),
        key: |_, entry: &AuditEntry| entry.id.clone(),
        columns: COLUMNS,
        empty: empty.into(),
        paged_by: Some(query),
    };
    view! {
        <PageHead title="Audit log" about="Who changed what, and why. Newest first.">
            <ClearFilters query=query />
            <AuditExport query=query />
        </PageHead>
        <div class="filters">
            <TextFilter query=query name="actor" label="Who" />
            <ChoiceFilter query=query name="action" label="Action" options=actions />
            <TextFilter query=query name="target" label="Target or reference" />
            <TimeFilter query=query name="from" label="From" />
            <TimeFilter query=query name="to" label="Until" />
        </div>
        <Text class="on-paper" text=printed_filters(query) />
        <div class="panel flush audit">{list.view()}</div>
    }
    .into_any()
}
