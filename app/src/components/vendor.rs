//! A vendor's health in words, figures and charts.

use leptos::prelude::*;
use seawall_api::reports::{MeasuredRate, VendorFigures};
use seawall_api::{Breaker, Mark, MarkKind, Override, Vendor, VendorPoint};

use super::chart::{Plot, PlotMark, Series, Shape, Unit};
use super::icon::Icon;
use super::layout::{Stat, StatValue};
use super::status::{Status, Tone};
use crate::format;
use crate::reactive::Live;

pub fn status(vendor: &Vendor) -> Status {
    Status::of_vendor(vendor.health)
}

/// "Open · next test in 20 s".
pub fn breaker(vendor: &Vendor) -> String {
    match vendor.breaker {
        Breaker::Closed => "Closed".into(),
        Breaker::Open => format!("Open · next test {}", format::countdown_or_soon(vendor.next_test_at)),
        Breaker::HalfOpen => format!("Half-open · {} of {} tests passed", vendor.probes_passed, vendor.probes),
    }
}

/// "Breaker open · next test in 20 s", or who paused it.
pub fn condition(vendor: &Vendor) -> String {
    if let Some(Override { by, at, until, reason }) = &vendor.pause {
        let at = format::moment(*at);
        return match until.map(format::moment) {
            Some(until) => format!("Paused by {by} at {at}, until {until}: {reason}"),
            None => format!("Paused by {by} at {at}, until someone undoes it: {reason}"),
        };
    }
    match vendor.breaker {
        Breaker::Closed => "Breaker closed".into(),
        Breaker::Open => format!("Breaker open · next test {}", format::countdown_or_soon(vendor.next_test_at)),
        Breaker::HalfOpen => format!("Breaker half-open · {} of {} tests passed", vendor.probes_passed, vendor.probes),
    }
}

/// The colour of a rate of errors or retries: that of the health which it explains.
pub fn rate_tone(status: Status, percent: Option<f64>) -> Tone {
    status.tone.only_if(percent.is_some_and(|percent| percent > 0.0))
}

#[component]
pub fn VendorStats(vendor: Live<Vendor>) -> AnyView {
    view! {
        <dl class="stats six">
            <Stat label="Success" value=vendor.pick(|vendor| StatValue::Text(format::percent(vendor.success_percent))) />
            <Stat
                label="Errors"
                value=vendor.pick(|vendor| StatValue::Text(format::percent(vendor.error_percent)))
                tone=vendor.pick(|vendor| rate_tone(status(vendor), vendor.error_percent))
            />
            <Stat
                label="Retries"
                value=vendor.pick(|vendor| StatValue::Text(format::percent(vendor.retry_percent)))
                tone=vendor.pick(|vendor| rate_tone(status(vendor), vendor.retry_percent))
            />
            <Stat label="Typical, p50" value=vendor.pick(|vendor| StatValue::Text(format::latency(vendor.p50_ms))) />
            <Stat label="Slow, p95" value=vendor.pick(|vendor| StatValue::Text(format::latency(vendor.p95_ms))) />
            <Stat
                label="In flight"
                value=vendor.pick(|vendor| StatValue::Text(format!("{} of {}", vendor.in_flight, vendor.pool.size)))
                tone=vendor.pick(|vendor| Tone::Warn.only_if(vendor.pool.bottleneck.is_some()))
            />
        </dl>
    }
    .into_any()
}

pub fn mark_status(kind: MarkKind) -> Status {
    match kind {
        MarkKind::Opened => Status::new(Tone::Bad, Icon::STOP, "Stopped"),
        MarkKind::HalfOpened => Status::new(Tone::Warn, Icon::FLASK, "Testing"),
        MarkKind::Closed => Status::new(Tone::Good, Icon::CHECK, "Recovered"),
        MarkKind::Paused => Status::new(Tone::Person, Icon::PAUSE, "Paused"),
        MarkKind::Resumed => Status::new(Tone::Person, Icon::PERSON, "Resumed"),
        MarkKind::Priority => Status::new(Tone::Person, Icon::SWAP, "Priority"),
        MarkKind::Pool => Status::new(Tone::Person, Icon::PERSON, "Pool"),
    }
}

pub fn marks(marks: &[Mark]) -> Vec<PlotMark> {
    marks
        .iter()
        .map(|mark| PlotMark { at: mark.at, tone: mark_status(mark.kind).tone, text: mark.text.clone() })
        .collect()
}

pub type Line = (&'static str, Tone, Shape, fn(&VendorPoint) -> Option<f64>);

pub const CALLS: [Line; 3] = [
    ("Good", Tone::Calm, Shape::Bars, |point| Some(point.good as f64)),
    ("Rejected", Tone::Warn, Shape::Bars, |point| Some(point.rejected as f64)),
    ("Errors", Tone::Bad, Shape::Bars, |point| Some(point.errors as f64)),
];
pub const LATENCY: [Line; 2] = [
    ("Typical, p50", Tone::Calm, Shape::Line, |point| point.p50_ms.map(|ms| ms as f64)),
    ("Slow, p95", Tone::Progress, Shape::Line, |point| point.p95_ms.map(|ms| ms as f64)),
];
pub const RETRY_RATE: [Line; 1] = [("Retries", Tone::Warn, Shape::Bars, |point| {
    let calls = point.good + point.rejected + point.errors;
    (calls > 0).then(|| point.retries as f64 * 100.0 / calls as f64)
})];

pub fn plot(
    points: &[VendorPoint],
    events: &[Mark],
    step_ms: i64,
    measure: &'static str,
    unit: Unit,
    lines: &[Line],
) -> Plot {
    let series =
        |&(label, tone, shape, value): &Line| Series { label, tone, shape, values: points.iter().map(value).collect() };
    Plot {
        measure,
        unit,
        times: points.iter().map(|point| point.at).collect(),
        step_ms,
        series: lines.iter().map(series).collect(),
        marks: marks(events),
    }
}

/// "2.14% (3 of 140)": a rate means little without its sample.
pub fn wrong_rate(vendor: &VendorFigures) -> String {
    let [wrong, results] = [vendor.wrong, vendor.results].map(format::count);
    vendor
        .wrong_percent
        .map_or("No results".into(), |share| format!("{} ({wrong} of {results})", format::exact_percent(Some(share))))
}

/// What spot checks found, with the sample and the margin.
pub fn measured_rate(rate: &MeasuredRate) -> String {
    let [share, low, high] = [rate.percent, rate.low_percent, rate.high_percent].map(|it| format::percent(Some(it)));
    format!("{share} ({} of {}),\nlikely {low} to {high}", format::count(rate.wrong), format::count(rate.checked))
}

pub fn time_down(vendor: &VendorFigures) -> String {
    if vendor.outages == 0 { "None".into() } else { format::duration(vendor.outage_ms) }
}
