use leptos::prelude::*;
use seawall_api::{CHART_STEP_MS, Overview, Time};

use super::{Chart, Plot};
use crate::data::snapshot;
use crate::reactive::{Live, memo};

/// With less, a few steps would be drawn as great blocks.
const MIN_RANGE_MS: i64 = 180_000;

/// A chart of the snapshot's last 15 minutes. All of them leave out the same quiet start, so that a new installation's
/// first minutes are not squeezed into a corner.
#[component]
pub fn RecentChart(plot: Live<Plot>, #[prop(default = "chart")] class: &'static str) -> AnyView {
    let start = snapshot::overview().pick(recent_start);
    view! { <Chart class=class plot=memo(move || plot.get().since(start.get())) /> }.into_any()
}

pub fn recent_start(overview: &Overview) -> Time {
    let flows = overview.flows.iter().flat_map(|flow| &flow.chart).filter(|point| point.arrived + point.finished > 0);
    let vendors = overview.vendors.iter().flat_map(|vendor| &vendor.chart);
    let calls = vendors.filter(|point| point.good + point.rejected + point.errors > 0).map(|point| point.at);
    let marks = overview.vendors.iter().flat_map(|vendor| &vendor.marks).map(|mark| Time(mark.at.0 - CHART_STEP_MS));
    flows.map(|point| point.at).chain(calls).chain(marks).fold(Time(overview.at.0 - MIN_RANGE_MS), Time::min)
}
