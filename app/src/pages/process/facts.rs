use leptos::prelude::*;
use seawall_api::{Call, Process, PublicationState, State};

use crate::components::layout::{Fact, Panel};
use crate::components::text::{Link, Text, VendorLink};
use crate::components::verdict;
use crate::data::links;
use crate::format;
use crate::reactive::{Live, by_position, each, when_some};

pub fn panel(process: Live<Process>) -> AnyView {
    let fact = move |label: &'static str, part: fn(&Process) -> Option<String>| {
        when_some(process.pick(part), move |value| view! { <Fact label=label><Text text=value /></Fact> }.into_any())
    };
    let linked = move |label: &'static str, part: fn(&Process) -> Option<String>, to: fn(&String) -> String| {
        when_some(process.pick(part), move |value| {
            view! { <Fact label=label><Link to=value.pick(to) text=value /></Fact> }.into_any()
        })
    };
    let facts = vec![
        fact("Scheduled", |process| process.not_before.filter(|at| *at > process.created_at).map(format::full_time)),
        fact("Expires", |process| {
            process.expires_at.filter(|_| !process.expired && !process.state.is_final()).map(format::full_time)
        }),
        fact("Expired", |process| {
            process.expires_at.filter(|_| process.expired || verdict::failed_as_expired(process)).map(format::full_time)
        }),
        fact("Waiting for", |process| {
            let waiting = process.waiting.as_ref()?;
            let (until, left) = (format::moment(waiting.until), format::countdown(waiting.until));
            Some(format!("{}, until {until} ({left})", waiting.vendor))
        }),
        fact("Next poll", |process| process.waiting.as_ref()?.next_poll_at.map(format::countdown)),
        fact("Next retry", |process| process.next_retry_at.map(format::countdown)),
        fact("Deadline", |process| {
            process.deadline_at.map(|at| format!("{} ({})", format::moment(at), format::countdown(at)))
        }),
        fact("Verdict", |process| process.verdict().cloned()),
        // The verdict stands in for the state everywhere else, but filters and the application go by the state.
        fact("State", |process| match process.state {
            State::Succeeded if process.label.is_some() => Some("Counts as succeeded, since the work was done".into()),
            State::Failed if process.label.is_some() || verdict::failed_as_expired(process) => {
                Some("Counts as failed, since the work could not be done".into())
            }
            _ => None,
        }),
        fact("Spot check", |process| {
            let check = process.spot_check.as_ref()?;
            let (by, at) = (check.by.as_ref()?, format::moment(check.at?));
            Some(if check.agrees? { format!("{by} agreed at {at}") } else { format!("{by} disagreed at {at}") })
        }),
        fact("Reason", |process| process.reason.clone()),
        fact("Application", told),
        linked("Flow", |process| Some(process.flow.clone()), |flow| links::flow(flow)),
        linked("Order key", |process| process.order_key.clone(), |key| links::line(key)),
        fact("Accepted", |process| Some(format::full_time(process.created_at))),
        fact("Finished", |process| process.finished_at.map(format::full_time)),
        fact("Id", |process| Some(process.id.clone())),
        each(process.pick(|process| process.calls.clone().unwrap_or_default()), by_position, call),
    ];
    view! { <Panel title="Details"><dl class="facts">{facts}</dl></Panel> }.into_any()
}

fn told(process: &Process) -> Option<String> {
    let publication = process.publication.as_ref()?;
    let next = || format::countdown_or_soon(publication.next_at);
    Some(match publication.state {
        PublicationState::Delivered => "Has been told".into(),
        _ if publication.told => "Has been told. Only an earlier update has not reached it.".into(),
        PublicationState::Pending => match publication.failures.into() {
            0 => "Is being told".into(),
            1 => format!("Not told yet: 1 failed delivery, next try {}", next()),
            failures => format!("Not told yet: {} failed deliveries, next try {}", format::count(failures), next()),
        },
        PublicationState::GivenUp => "Never told: Seawall gave up. Republish to try again.".into(),
    })
}

fn call(call: Live<Call>) -> AnyView {
    let attempts =
        call.pick(|call| format!(", {}", format::plural(call.attempts.into(), "{n} attempt", "{n} attempts")));
    let their_id = call.pick(|call| call.vendor_ref.as_ref().map(|id| format!("Their id: {id}")).unwrap_or_default());
    view! {
        <Fact label="Vendor">
            <VendorLink name=call.pick(|call| call.vendor.clone()) />
            <Text text=attempts />
            <Text class="small" text=their_id />
            <Text class="small" text=call.pick(|call| format!("Our call id: {}", call.call_id)) />
        </Fact>
    }
    .into_any()
}
