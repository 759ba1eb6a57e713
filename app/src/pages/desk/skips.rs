//! What a bulk job skipped: how many for each reason, and which.

use leptos::prelude::*;
use seawall_api::desk::{Bulk, Skip, SkipCount};

use crate::components::filters::FilterChip;
use crate::components::icon::Icon;
use crate::components::layout::Panel;
use crate::components::list::List;
use crate::components::states::Empty;
use crate::components::table::{Column, link, table, text};
use crate::data::links;
use crate::data::query::Query;
use crate::format::{count, plural};
use crate::reactive::{Live, memo};

/// With the address that lists them.
type Group = (SkipCount, String);

const GROUPS: &[Column<Group>] = &[
    Column {
        title: "How many",
        width: "lead w-xl",
        cell: |group| {
            link(group, |(_, to)| to.clone(), |(skips, _)| plural(skips.count, "{n} process", "{n} processes"))
        },
    },
    Column { title: "Why", width: "rest wrap", cell: |group| text(group, "", |(skips, _)| skips.reason.clone()) },
];

const SKIPS: &[Column<Skip>] = &[
    Column {
        title: "Reference",
        width: "lead w-xl",
        cell: |skip| {
            link(skip, |skip| links::process(&skip.id), |skip| skip.reference.clone().unwrap_or(skip.id.clone()))
        },
    },
    Column { title: "Why it was skipped", width: "rest wrap", cell: |skip| text(skip, "", |skip| skip.reason.clone()) },
];

pub fn panels(job: Live<Bulk>, query: Query) -> AnyView {
    let groups: Live<Vec<Group>> = memo(move || {
        job.read().skip_reasons.iter().map(|skips| (skips.clone(), query.with("reason", &skips.reason))).collect()
    });
    let unlisted = job.pick(|job| match job.skipped - job.skip_reasons.iter().map(|skips| skips.count).sum::<u64>() {
        0 => String::new(),
        1 => "Not counted here: 1 process with other reasons.".into(),
        rest => format!("Not counted here: {} processes with other reasons.", count(rest)),
    });
    let (reason, cursor) = (query.value("reason"), query.value("cursor"));
    let path = memo(move || {
        let path = format!("/bulk/{}/skips", job.read().id);
        links::with_query(&path, &[("reason", &reason.read()), ("cursor", &cursor.read())])
    });
    let skips = List {
        path,
        key: |_, skip: &Skip| skip.id.clone(),
        columns: SKIPS,
        empty: (|| view! { <Empty icon=Icon::CHECK title="Nothing was skipped" text="" /> }).into(),
        paged_by: Some(query),
    };
    let chip = view! { <FilterChip query=query name="reason" describe=|_| "Only one reason".to_owned() /> }.into_any();
    view! {
        <Show when=move || !groups.read().is_empty()>
            <Panel class="panel flush" title="Skips by reason" about=unlisted>
                {table(groups, |_, (skips, _)| skips.reason.clone(), GROUPS)}
            </Panel>
        </Show>
        <Panel class="panel flush" title="Skipped" aside=chip>{skips.view()}</Panel>
    }
    .into_any()
}
