//! The review queue. An item is decided on its process's page.

use leptos::prelude::*;
use seawall_api::desk::Review;
use seawall_api::{Process, State};

use super::queue::{self, Holder, Leaving};
use crate::components::button::{Button, ViewOnlyHint};
use crate::components::filters::FlowFilter;
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::list::List;
use crate::components::process_columns::{AGE, FLOW, REFERENCE};
use crate::components::states::Empty;
use crate::components::table::{Column, text};
use crate::components::text::Link;
use crate::data::query::Query;
use crate::data::{clock, links, snapshot};
use crate::format;
use crate::reactive::{Live, memo};

const COLUMNS: &[Column<Review>] = &[
    Column { title: "Reference", width: "lead w-l", cell: |item| of_process(item, &REFERENCE) },
    Column { title: "Who has it", width: "w-m", cell: |item| text(item, "flag holder", who_has_it) },
    Column {
        title: "Why",
        width: "rest",
        cell: |item| text(item, "", |item| item.process.stuck.clone().map(|why| why.explanation).unwrap_or_default()),
    },
    Column {
        title: "SLA",
        width: "w-l",
        cell: |item| {
            text(item, "", |item| match item.due_at {
                Some(due) if due > clock::now() => format!("Due {}", format::countdown(due)),
                Some(due) => format!("Missed by {}", format::age(due)),
                None => format::NONE.into(),
            })
        },
    },
    Column { title: "Flow", width: "w-m", cell: |item| of_process(item, &FLOW) },
    Column { title: "Age", width: "w-m", cell: |item| of_process(item, &AGE) },
];

fn of_process(item: Live<Review>, column: &Column<Process>) -> AnyView {
    (column.cell)(item.pick(|item| item.process.clone()))
}

fn who_has_it(item: &Review) -> String {
    match Holder::of(&item.claim) {
        Holder::Nobody => String::new(),
        Holder::You => "With you".into(),
        Holder::Colleague(claim) => claim.by,
    }
}

fn in_review(flow: Live<String>) -> Live<u64> {
    let overview = snapshot::overview();
    memo(move || {
        let (overview, name) = (overview.read(), flow.read());
        let flows = overview.flows.iter().filter(|flow| name.is_empty() || flow.name == *name);
        flows.filter_map(|flow| flow.counts.get(&State::Review)).sum()
    })
}

pub fn count() -> Live<u64> {
    in_review(Live::default())
}

pub fn page() -> AnyView {
    let query = Query::of_page("/reviews");
    let flow = query.value("flow");
    let take_next = queue::take_next(flow);
    let (listed, all) = (in_review(flow), count());
    let about = memo(move || match (listed.get(), flow.read().as_str()) {
        (1, "") => "1 process waits for a person, the most urgent first.".to_owned(),
        (1, flow) => format!("1 process waits for a person in {flow}, the most urgent first."),
        (n, "") => format!("{} processes wait for a person, the most urgent first.", format::count(n)),
        (n, flow) => format!("{} processes wait for a person in {flow}, the most urgent first.", format::count(n)),
    });
    let press = move || take_next.run(Leaving::Queue);
    let as_list = flow.pick(|flow| match flow.is_empty() {
        true => links::processes(&[("state", "review")]),
        false => links::processes(&[("state", "review"), ("flow", flow)]),
    });
    let empty = move || {
        let elsewhere = memo(move || all.get().saturating_sub(listed.get()));
        let text = memo(move || match elsewhere.get() {
            0 => "No process waits for a person.".to_owned(),
            count => format::plural(count, "{n} process waits in other flows.", "{n} processes wait in other flows."),
        });
        let title = flow.pick(|flow| match flow.as_str() {
            "" => "Nothing to review".to_owned(),
            flow => format!("Nothing to review in {flow}"),
        });
        let way_out = elsewhere.pick(|count| if *count == 0 { "" } else { "Show every flow" }.to_owned());
        view! {
            <Empty icon=Icon::CHECK title=title text=text>
                <Link class="button" to="/reviews" text=way_out />
            </Empty>
        }
    };
    let list = List {
        path: memo(move || query.address()),
        key: |_, item: &Review| item.process.id.clone(),
        columns: COLUMNS,
        empty: empty.into(),
        paged_by: Some(query),
    };
    view! {
        <PageHead title="Reviews" about=about>
            <Link class="button" to=as_list text="Act on many" />
            <Button class="button primary" label="Take next" key="N" press=press acts=true />
        </PageHead>
        <ViewOnlyHint />
        <div class="filters"><FlowFilter query=query /></div>
        <div class="panel flush">{list.view()}</div>
    }
    .into_any()
}
