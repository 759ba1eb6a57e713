//! Bulk jobs: the list of them, and one job's progress and skips.

use leptos::prelude::*;
use seawall_api::desk::{Bulk, BulkState};

use super::skips;
use crate::components::button::Button;
use crate::components::icon::Icon;
use crate::components::layout::PageHead;
use crate::components::list::List;
use crate::components::states::{Empty, Failure, detail};
use crate::components::status::{Notice, Status, Tone};
use crate::components::table::{Column, badge, link, text, time};
use crate::data::links;
use crate::data::polled::{Polled, polled};
use crate::data::query::Query;
use crate::dialogs::bulk::{chosen, stop, title};
use crate::format::count;
use crate::reactive::{Live, when_some};

const JOBS: &[Column<Bulk>] = &[
    Column { title: "Job", width: "lead w-xl", cell: |job| link(job, |job| links::bulk(&job.id), title) },
    Column { title: "State", width: "w-m", cell: |job| badge(job, status) },
    Column { title: "Why", width: "rest", cell: |job| text(job, "", why) },
    Column { title: "Progress", width: "w-xl", cell: |job| text(job, "", tally) },
    Column { title: "Previewed", width: "w-m", cell: |job| time(job, |job| job.created_at) },
];

fn status(job: &Bulk) -> Status {
    match job.state {
        BulkState::Preview => Status::new(Tone::Calm, Icon::CLOCK, "Not confirmed"),
        BulkState::Running => Status::new(Tone::Progress, Icon::OUT, "Running"),
        BulkState::Completed => Status::new(Tone::Good.only_if(job.skipped == 0), Icon::CHECK, "Completed"),
        BulkState::Stopped => Status::new(Tone::Warn, Icon::STOP, "Stopped"),
    }
}

fn tally(job: &Bulk) -> String {
    let [done, skipped] = [job.done, job.skipped].map(count);
    match job.count - job.done - job.skipped {
        0 => format!("{done} done, {skipped} skipped"),
        rest if job.finished => format!("{done} done, {skipped} skipped, {} untouched", count(rest)),
        rest => format!("{done} done, {skipped} skipped, {} to go", count(rest)),
    }
}

fn why(job: &Bulk) -> String {
    let Some((by, reason)) = job.confirmed_by.as_ref().zip(job.reason.as_ref()) else { return String::new() };
    if job.forced { format!("{by}, with force: “{reason}”") } else { format!("{by}: “{reason}”") }
}

pub fn page() -> AnyView {
    let query = Query::of_page("/bulk");
    let id = query.value("job");
    view! {
        <Show when=move || id.read().is_empty()>{all(query)}</Show>
        {when_some(id.pick(|id| Some(links::escape(id)).filter(|id| !id.is_empty())), move |id| one(id, query))}
    }
    .into_any()
}

fn all(query: Query) -> AnyView {
    let advice = "To start one, select rows on the Processes page.";
    let empty = move || view! { <Empty icon=Icon::STACK title="No bulk jobs" text=advice /> };
    let list = List {
        path: query.value("cursor").pick(|cursor| format!("/bulk?cursor={}", links::escape(cursor))),
        key: |_, job: &Bulk| job.id.clone(),
        columns: JOBS,
        empty: empty.into(),
        paged_by: Some(query),
    };
    view! {
        <PageHead title="Bulk jobs" about="Actions on many processes at once, from the last 7 days." />
        <div class="panel flush">{list.view()}</div>
    }
    .into_any()
}

fn one(id: Live<String>, query: Query) -> AnyView {
    let Polled { data, problem } = polled::<Bulk>(id.pick(|id| format!("/bulk/{id}")));
    view! {
        <Failure word="This job could not be read" detail=problem.pick(detail) />
        {when_some(data, move |job| found(job, query))}
    }
    .into_any()
}

fn found(job: Live<Bulk>, query: Query) -> AnyView {
    let id = job.pick(|job| job.id.clone());
    view! {
        <PageHead title=job.pick(title) about=job.pick(chosen)>
            <Show when=move || job.read().state == BulkState::Running>
                <Button label="Stop" icon=Icon::STOP press=move || stop(id.get_untracked()) />
            </Show>
        </PageHead>
        <Notice look="headline job" status=job.pick(status)>
            {text(job, "sentence", tally)}
            <progress
                aria-label="Progress"
                max=job.pick(|job| job.count.max(1).to_string())
                value=job.pick(|job| (job.done + job.skipped).to_string())
            />
            {text(job, "", why)}
            {text(job, "", |job| job.stopped_by.as_ref().map(|by| format!("Stopped by {by}.")).unwrap_or_default())}
            {text(job, "muted", |job| if job.finished { "" } else { "It carries on if you leave this page." }.into())}
        </Notice>
        {skips::panels(job, query)}
    }
    .into_any()
}
