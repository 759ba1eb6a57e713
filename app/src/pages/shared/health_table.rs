//! Every flow and every vendor as one row, worst first. Both tables have the same columns, so they line up.

use leptos::prelude::*;
use seawall_api::{Breaker, Flow, Overview, Remedy, RemedyAction, Time, Urgency, Vendor, VendorHealth};

use super::attention;
use crate::components::button::Button;
use crate::components::chart::{Sparkline, recent_start, sparkline};
use crate::components::layout::Panel;
use crate::components::shares;
use crate::components::status::{Badge, Status, Tone};
use crate::components::table::{Column, table};
use crate::components::text::{Link, Text};
use crate::components::vendor::{self, rate_tone};
use crate::data::{links, snapshot};
use crate::format;
use crate::reactive::{Live, memo, when_some};

/// Drawing more at each snapshot would slow the page, and the rest are the ones that are well.
const ROWS_AT_FIRST: usize = 40;
/// Rates whose latest result is older than this are dimmed.
const FRESH_MS: i64 = 60_000;

#[derive(Clone, PartialEq)]
struct Row {
    name: String,
    urgency: Urgency,
    path: String,
    status: Status,
    reason: String,
    route: String,
    strip: Sparkline,
    /// Success, errors and retries.
    rates: [Option<f64>; 3],
    /// When the rates are of, if that is not now.
    as_of: Option<Time>,
    bars: Sparkline,
    action: Option<Remedy>,
}

#[component]
pub fn FlowTable() -> AnyView {
    const COLUMNS: &[Column<Row>] = &columns("Flow", "Vendor", "Results");
    let rows = |overview: &Overview, limit: usize| {
        let (mut flows, start) = (Vec::from_iter(&overview.flows), recent_start(overview));
        flows.sort_by_key(|flow| flow.health);
        flows.into_iter().take(limit).map(|flow| flow_row(overview, flow, start)).collect()
    };
    let count = snapshot::overview().pick(|overview| overview.flows.len());
    panel("Flows", "Rates are of the latest results. The strip is the main vendor's breaker.", count, rows, COLUMNS)
}

#[component]
pub fn VendorTable(title: &'static str) -> AnyView {
    const COLUMNS: &[Column<Row>] = &columns("Vendor", "Breaker", "Calls");
    let rows = |overview: &Overview, limit: usize| {
        let (mut vendors, start) = (Vec::from_iter(&overview.vendors), recent_start(overview));
        // A quiet vendor goes from healthy to untested and back, which is no reason to move it.
        vendors.sort_by_key(|vendor| {
            if vendor.health == VendorHealth::Untested { VendorHealth::Healthy } else { vendor.health }
        });
        vendors.into_iter().take(limit).map(|vendor| vendor_row(overview, vendor, start)).collect()
    };
    let count = snapshot::overview().pick(|overview| overview.vendors.len());
    panel(title, "Rates are of the last minute's calls. The strip is the breaker.", count, rows, COLUMNS)
}

fn panel(
    title: &'static str,
    about: &'static str,
    count: Live<usize>,
    rows: fn(&Overview, usize) -> Vec<Row>,
    columns: &'static [Column<Row>],
) -> AnyView {
    let (overview, limit) = (snapshot::overview(), RwSignal::new(ROWS_AT_FIRST));
    let show_all = count.pick(|count| format!("Show all {}", format::count(*count as u64)));
    view! {
        <Panel title=title about=about class="panel flush health">
            {table(memo(move || rows(&overview.read(), limit.get())), |_, row| row.name.clone(), columns)}
            <Show when={move || count.get() > limit.get()}>
                <div class="pager"><Button label=show_all press=move || limit.set(usize::MAX) /></div>
            </Show>
        </Panel>
    }
    .into_any()
}

fn flow_row(overview: &Overview, flow: &Flow, start: Time) -> Row {
    let (planned, routed) = (shares::planned(&flow.vendors, &flow.split), shares::routed(flow));
    let first = overview.vendors.iter().find(|vendor| planned.first().is_some_and(|(main, _)| *main == vendor.name));
    let passed_over = planned.iter().find(|(vendor, _)| routed.iter().all(|(other, _)| other != vendor));
    let taking = match &routed[..] {
        [(only, _)] => only.clone(),
        all => Vec::from_iter(all.iter().map(|(vendor, percent)| format!("{percent}%\u{a0}{vendor}"))).join(", "),
    };
    let route = match (passed_over, first) {
        (Some((out, _)), _) if !routed.is_empty() => format!("{taking}, for {out}"),
        _ if routed.len() > 1 => taking,
        (_, Some(first)) if first.paused => format!("{} · paused", first.name),
        (_, Some(Vendor { name, next_test_at: Some(at), .. })) => format!("{name} · test {}", format::countdown(*at)),
        (_, Some(first)) if first.breaker == Breaker::HalfOpen => format!("{} · half-open", first.name),
        (_, first) => first.map(|first| first.name.clone()).unwrap_or_default(),
    };
    let route =
        flow.priority_override.iter().fold(route, |route, change| format!("{route} · order set by {}", change.by));
    let points = flow.chart.iter().filter(|point| point.at >= start);
    let steps = Vec::from_iter(points.map(|point| [point.succeeded, 0, point.failed]));
    let [succeeded, _, failed] = totals(&steps);
    Row {
        name: flow.name.clone(),
        urgency: flow.urgency,
        path: links::flow(&flow.name),
        status: Status::of_flow(flow.health),
        reason: flow.reason.clone(),
        route,
        strip: first.map(|first| Sparkline::strip(&first.breaker_history, overview.at)).unwrap_or_default(),
        rates: [flow.latest.success_percent, flow.latest.error_percent, flow.latest.retry_percent],
        as_of: flow.latest.last_at.filter(|at| overview.at.0 - at.0 > FRESH_MS),
        bars: Sparkline::bars(
            &steps,
            format!("In the last 15 minutes {succeeded} succeeded, and {failed} failed or went to review"),
        ),
        action: (flow.vendors.len() > 1)
            .then(|| Remedy { action: RemedyAction::SwitchPriority, target: flow.name.clone() }),
    }
}

fn vendor_row(overview: &Overview, vendor: &Vendor, start: Time) -> Row {
    let points = vendor.chart.iter().filter(|point| point.at >= start);
    let steps = Vec::from_iter(points.map(|point| [point.good, point.rejected, point.errors]));
    let [good, rejected, errors] = totals(&steps);
    let action = if vendor.paused { RemedyAction::Resume } else { RemedyAction::Pause };
    Row {
        name: vendor.name.clone(),
        urgency: Urgency::Normal,
        path: links::vendor(&vendor.name),
        status: vendor::status(vendor),
        reason: vendor.reason.clone(),
        route: match (&vendor.pause, vendor.ping.as_ref().filter(|ping| ping.error.is_some() && !ping.outweighed)) {
            (Some(pause), _) => format!("Paused by {}: {}", pause.by, pause.reason),
            (None, Some(_)) if vendor.breaker == Breaker::Closed => "Closed · last ping failed".into(),
            (None, _) => vendor::breaker(vendor),
        },
        strip: Sparkline::strip(&vendor.breaker_history, overview.at),
        rates: [vendor.success_percent, vendor.error_percent, vendor.retry_percent],
        as_of: None,
        bars: Sparkline::bars(
            &steps,
            format!("Calls in the last 15 minutes: {good} good, {rejected} rejected, {errors} in error"),
        ),
        action: Some(Remedy { action, target: vendor.name.clone() }),
    }
}

fn totals(steps: &[[u64; 3]]) -> [String; 3] {
    [0, 1, 2].map(|kind| format::count(steps.iter().map(|counts| counts[kind]).sum()))
}

const fn columns(name: &'static str, route: &'static str, chart: &'static str) -> [Column<Row>; 9] {
    [
        Column { title: name, width: "lead c-name", cell: name_cell },
        Column { title: "Health", width: "c-health", cell: health_cell },
        Column { title: route, width: "c-route", cell: route_cell },
        Column {
            title: "Last 15 min",
            width: "c-strip",
            cell: |row| sparkline("strip", row.pick(|row| row.strip.clone())),
        },
        Column { title: "Success", width: "c-rate", cell: |row| rate_cell(row, 0) },
        Column { title: "Errors", width: "c-rate", cell: |row| rate_cell(row, 1) },
        Column { title: "Retries", width: "c-rate", cell: |row| rate_cell(row, 2) },
        Column { title: chart, width: "c-chart", cell: |row| sparkline("spark", row.pick(|row| row.bars.clone())) },
        Column { title: "Action", width: "c-action", cell: action_cell },
    ]
}

fn name_cell(row: Live<Row>) -> AnyView {
    let name = row.pick(|row| row.name.clone());
    let urgency = row.pick(|row| match row.urgency {
        Urgency::High => "urgent".to_owned(),
        Urgency::Normal => String::new(),
        Urgency::Low => "can wait".to_owned(),
    });
    view! {
        <span title=name>
            <Link to=row.pick(|row| row.path.clone()) text=name />
            <Text class="urgency" text=urgency />
        </span>
    }
    .into_any()
}

fn health_cell(row: Live<Row>) -> AnyView {
    view! { <span title=row.pick(|row| row.reason.clone())><Badge status=row.pick(|row| row.status) /></span> }
        .into_any()
}

fn route_cell(row: Live<Row>) -> AnyView {
    let route = row.pick(|row| row.route.clone());
    view! { <span title=route><Text text=route /></span> }.into_any()
}

fn rate_cell(row: Live<Row>, which: usize) -> AnyView {
    let class = memo(move || {
        let (status, rate) = (row.read().status, row.read().rates[which]);
        let shortfall = if which == 0 { rate.map(|success| 100.0 - success) } else { rate };
        match rate_tone(status, shortfall) {
            Tone::Calm if row.read().as_of.is_some() => "rate muted".to_owned(),
            Tone::Calm => "rate".to_owned(),
            tone => tone.class("rate marked"),
        }
    });
    let age = row
        .pick(|row| row.as_of.map_or(String::new(), |at| format!("The latest result was at {}", format::moment(at))));
    view! { <span class=class title=age>{memo(move || format::percent(row.read().rates[which]))}</span> }.into_any()
}

fn action_cell(row: Live<Row>) -> AnyView {
    when_some(row.pick(|row| row.action.clone()), |remedy| {
        let label = remedy.pick(|remedy| attention::label(remedy.action).to_owned());
        let press = move || attention::open(remedy.get_untracked());
        view! { <Button label=label press=press acts=true /> }.into_any()
    })
}
