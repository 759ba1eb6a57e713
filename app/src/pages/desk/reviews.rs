//! The review queue. An item is decided on its process's page.

use leptos::prelude::*;
use seawall_api::desk::Review;
use seawall_api::{Flow, Process, State};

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
    Column { title: "Why", width: "rest", cell: why },
    Column {
        title: "SLA",
        width: "w-ml",
        cell: |item| {
            text(item, "", |item| match item.due_at {
                Some(due) if due > clock::now() => format!("Due {}", format::countdown(due)),
                Some(due) => format!("Missed by {}", format::age(due)),
                None => "No hurry".into(),
            })
        },
    },
    Column { title: "Flow", width: "w-ml", cell: |item| of_process(item, &FLOW) },
    Column { title: "Age", width: "w-n", cell: |item| of_process(item, &AGE) },
];

fn of_process(item: Live<Review>, column: &Column<Process>) -> AnyView {
    (column.cell)(item.pick(|item| item.process.clone()))
}

fn why(item: Live<Review>) -> AnyView {
    let mark = text(item, "flag quiet", |item| if item.process.awaits_spot_check() { "Spot check" } else { "" }.into());
    let words = text(item, "", |Review { process, .. }| match (&process.stuck, &process.label) {
        (None, Some(label)) => format!("Judged “{label}”"),
        (Some(_), Some(label)) => format!("Flagged: the vendor says “{label}”"),
        (stuck, None) => stuck.clone().map(|why| why.explanation).unwrap_or_default(),
    });
    vec![mark, words].into_any()
}

fn who_has_it(item: &Review) -> String {
    match Holder::of(&item.claim) {
        Holder::Nobody => String::new(),
        Holder::You => "With you".into(),
        Holder::Colleague(claim) => claim.by,
    }
}

fn in_review(flow: &Flow) -> u64 {
    flow.counts.get(&State::Review).copied().unwrap_or_default()
}

/// Over the flow of this name, or over all if it is empty.
fn total(flow: Live<String>, count: fn(&Flow) -> u64) -> Live<u64> {
    let overview = snapshot::overview();
    memo(move || {
        let (overview, name) = (overview.read(), flow.read());
        let flows = overview.flows.iter().filter(|flow| name.is_empty() || flow.name == *name);
        flows.map(count).sum()
    })
}

/// Spot checks hold nothing up, so they are left out.
pub fn count() -> Live<u64> {
    total(Live::default(), in_review)
}

pub fn page() -> AnyView {
    let query = Query::of_page("/reviews");
    let flow = query.value("flow");
    let take_next = queue::take_next(flow);
    let (listed, all) = (total(flow, in_review), count());
    let about = memo(move || match (listed.get(), flow.read().as_str()) {
        (1, "") => "1 process waits for a person, the most urgent first.".to_owned(),
        (1, flow) => format!("1 process waits for a person in {flow}, the most urgent first."),
        (n, "") => format!("{} processes wait for a person, the most urgent first.", format::count(n)),
        (n, flow) => format!("{} processes wait for a person in {flow}, the most urgent first.", format::count(n)),
    });
    let spot_checks = total(flow, |flow| flow.spot_checks);
    let about = memo(move || match (listed.get(), spot_checks.get()) {
        (_, 0) => about.get(),
        (0, n) => format::plural(
            n,
            "Nothing is urgent. {n} spot check is open.",
            "Nothing is urgent. {n} spot checks are open.",
        ),
        (_, n) => about.get() + &format::plural(n, " Then comes {n} spot check.", " Then come {n} spot checks."),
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
