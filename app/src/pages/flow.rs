use leptos::prelude::*;
use seawall_api::{Attention, AttentionKind, Breaker, CHART_STEP_MS, Flow, FlowPoint, Overview, Receiver, Urgency};

use super::reports::comparison::SideBySide;
use super::{named, not_found};
use crate::components::button::ViewOnlyHint;
use crate::components::chart::{Plot, PlotMark, RecentChart, Series, Shape, Unit};
use crate::components::flow::{self, FlowCounts, FlowPace, Priority, StuckFlag};
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel};
use crate::components::status::{Notice, Status, Tone};
use crate::components::text::{Link, Text};
use crate::components::{shares, vendor};
use crate::data::{links, snapshot};
use crate::dialogs::priority::{PriorityButton, PriorityOverride};
use crate::format;
use crate::pages::shared::attention::{OtherTroubles, Remedies};
use crate::reactive::{Live, memo, when_some};

/// A step that has just begun holds too few processes for a rate.
const MIN_RATE_MS: i64 = 3000;

pub fn page() -> AnyView {
    let flow = snapshot::flow(named());
    view! {
        {when_some(flow, found)}
        <Show when=move || flow.read().is_none()>
            {not_found::missing("No flow has this name", "It may have been removed from the config.".into())}
        </Show>
    }
    .into_any()
}

fn found(flow: Live<Flow>) -> AnyView {
    let overview = snapshot::overview();
    let receiver = flow.pick(|flow| flow.receiver.clone());
    let troubles: Live<Vec<Attention>> = memo(move || {
        overview.read().attention.iter().filter(|item| item.flows.contains(&flow.read().name)).cloned().collect()
    });
    let remedies = troubles.pick(|items| items.first().map(|worst| worst.remedies.clone()).unwrap_or_default());
    view! {
        <PageHead title=flow.pick(|flow| flow.name.clone()) about=flow.pick(about)>
            <Link class="button" to=flow.pick(|flow| links::processes(&[("flow", &flow.name)])) text="Processes" />
            <Link class="button" to=flow.pick(|flow| links::with_query("/sla", &[("flow", &flow.name)])) text="SLA" />
            <Link class="button" to=flow.pick(|flow| links::audit(&flow.name)) text="Audit log" />
        </PageHead>
        <ViewOnlyHint />
        <Notice look="headline" status=flow.pick(flow::status)>
            <Text class="sentence" text=flow.pick(|flow| flow.reason.clone()) />
            <Text class="muted" text=flow.pick(route) />
            <div class="actions"><Remedies remedies=remedies /></div>
        </Notice>
        <OtherTroubles items=troubles.pick(|items| besides_worst(items)) />
        <Panel title="Processes" aside=view! { <StuckFlag flow=flow /> }.into_any()>
            <FlowCounts flow=flow />
            <Link
                class="aside-link"
                to=flow.pick(|flow| links::processes(&[("flow", &flow.name), ("scheduled", "true")]))
                text=flow.pick(scheduled)
            />
            <Link class="aside-link" to=flow.pick(|flow| links::reviews(&flow.name)) text=flow.pick(spot_checks) />
        </Panel>
        <Panel title="Vendors in priority" aside=view! { <PriorityButton flow=flow /> }.into_any()>
            <Priority flow=flow />
            <PriorityOverride flow=flow />
            <SideBySide flow=flow.pick(|flow| flow.name.clone()) />
        </Panel>
        <Panel title="Arrivals and finishes" about=flow.pick(backlog)>
            <FlowPace flow=flow />
            <RecentChart plot=memo(move || plot(&flow.read(), &overview.read())) />
        </Panel>
        <Panel title="Telling your application">
            <Notice status=receiver.pick(receiver_status)><Text text=receiver.pick(receiver_text) /></Notice>
        </Panel>
    }
    .into_any()
}

fn about(flow: &Flow) -> String {
    let doubt = match flow.safe_to_repeat {
        true => "Safe to repeat: work in doubt is sent again.",
        false => "Not safe to repeat: work in doubt waits for an answer or for a person.",
    };
    match flow.urgency {
        Urgency::High => format!("High urgency: it goes ahead of other flows at a busy vendor. {doubt}"),
        Urgency::Normal => doubt.to_owned(),
        Urgency::Low => format!("Low urgency: other flows go ahead of it at a busy vendor. {doubt}"),
    }
}

/// The sentence of a failing flow has told of the vendor behind it already.
fn besides_worst(troubles: &[Attention]) -> Vec<Attention> {
    let Some((worst, others)) = troubles.split_first() else { return Vec::new() };
    let is_told =
        |item: &Attention| worst.kind == AttentionKind::Failing && item.flow.is_none() && item.vendor == worst.vendor;
    others.iter().filter(|item| !is_told(item)).cloned().collect()
}

fn scheduled(flow: &Flow) -> String {
    match flow.backlog.scheduled {
        0 => String::new(),
        count => format::plural(count, "{n} more is scheduled for later", "{n} more are scheduled for later"),
    }
}

fn spot_checks(flow: &Flow) -> String {
    match flow.spot_checks {
        0 => String::new(),
        open => format::plural(open, "{n} spot check is open", "{n} spot checks are open"),
    }
}

fn route(flow: &Flow) -> String {
    let routed = shares::routed(flow);
    match &routed[..] {
        [] => "New work queues until a vendor can take it, or until its deadline.".into(),
        [(only, _)] => format!("New work goes to {only}."),
        _ => format!("New work goes {}.", shares::words(&routed)),
    }
}

fn backlog(flow: &Flow) -> String {
    let [queued, blocked, limit] = [flow.backlog.queued, flow.backlog.blocked, flow.backlog.limit].map(format::count);
    let waiting = match (flow.backlog.queued, flow.backlog.blocked) {
        (0, _) => "Nothing is queued.".to_owned(),
        (_, 0) => format!("{queued} queued."),
        _ => format!("{queued} queued, {blocked} of them behind an earlier process."),
    };
    match flow.backlog.scheduled {
        0 => format!("{waiting} Submitters are slowed at {limit} open."),
        _ => format!("{waiting} Submitters are slowed at {limit} open, scheduled work included."),
    }
}

fn plot(flow: &Flow, overview: &Overview) -> Plot {
    let series = |label, tone, shape, count: fn(&FlowPoint) -> u64| {
        let rate = |point: &FlowPoint| {
            let covered_ms = (overview.at.0 - point.at.0).min(CHART_STEP_MS);
            (covered_ms >= MIN_RATE_MS).then(|| count(point) as f64 * 1000.0 / covered_ms as f64)
        };
        Series { label, tone, shape, values: flow.chart.iter().map(rate).collect() }
    };
    let mut marks = Vec::new();
    for vendor in overview.vendors.iter().filter(|vendor| flow.vendors.contains(&vendor.name)) {
        let named = |mark: PlotMark| PlotMark { text: format!("{}: {}", vendor.name, mark.text), ..mark };
        marks.extend(vendor::marks(&vendor.marks).into_iter().map(named));
    }
    Plot {
        measure: "Processes per second",
        unit: Unit::Number,
        times: flow.chart.iter().map(|point| point.at).collect(),
        step_ms: CHART_STEP_MS,
        series: vec![
            series("Arriving", Tone::Progress, Shape::Line, |point| point.arrived),
            series("Finishing", Tone::Good, Shape::Dashes, |point| point.finished),
        ],
        marks,
    }
}

fn receiver_status(receiver: &Option<Receiver>) -> Status {
    match receiver {
        None => Status::new(Tone::Calm, Icon::INFO, "Not set up"),
        Some(Receiver { failing: true, .. }) => Status::new(Tone::Bad, Icon::STOP, "Down"),
        Some(_) => Status::new(Tone::Calm, Icon::CHECK, "Set up"),
    }
}

fn receiver_text(receiver: &Option<Receiver>) -> String {
    let Some(receiver) = receiver else {
        return "This flow publishes nothing. Your application reads outcomes from the API.".into();
    };
    let condition = match receiver.breaker {
        Breaker::Closed if receiver.failing => "The latest deliveries failed, and Seawall keeps trying.".to_owned(),
        Breaker::Closed => "Outcomes go to your application's webhook.".into(),
        Breaker::HalfOpen => "Seawall is trying the webhook again (breaker half-open).".into(),
        Breaker::Open => format!(
            "The webhook keeps failing (breaker open), and the next test is {}.",
            format::countdown_or_soon(receiver.next_test_at)
        ),
    };
    let owed = match receiver.undelivered {
        0 => "None waits for delivery.".to_owned(),
        count => format::plural(count, "{n} outcome waits for delivery.", "{n} outcomes wait for delivery."),
    };
    format!("{condition} {owed}")
}
