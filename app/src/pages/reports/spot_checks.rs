//! A vendor's measured rate of wrong results. It never stands without its sample and its margin.

use leptos::prelude::*;
use seawall_api::reports::VendorReport;

use super::range::{self, REFRESH_MS};
use crate::components::layout::Panel;
use crate::components::text::{Link, Text};
use crate::data::polled::polled_every;
use crate::data::query::Query;
use crate::data::{links, snapshot};
use crate::format::{count, percent};
use crate::reactive::{Live, by_position, each, memo, when_some};

/// Over the usual range, for the page of how the vendor is doing now.
pub fn latest(query: Query, vendor: Live<String>) -> AnyView {
    let range = range::parameters(query);
    let path = memo(move || format!("{}/report{}", links::vendor(&vendor.read()), range.read()));
    when_some(polled_every::<VendorReport>(path, REFRESH_MS).data, panel)
}

/// Shows nothing unless a result in the report's range has been checked.
pub fn panel(report: Live<VendorReport>) -> AnyView {
    when_some(report.pick(|report| report.total.spot_checks), move |rate| {
        let vendor = snapshot::vendor(report.pick(|report| report.total.name.clone()));
        let flows = vendor.pick(|vendor| vendor.as_ref().map(|vendor| vendor.flows.clone()).unwrap_or_default());
        let compare = |flow: Live<String>| {
            let text = flow.pick(|flow| format!("Compare in {flow}"));
            view! { <Link class="button" to=flow.pick(|flow| links::flow(flow)) text=text /> }.into_any()
        };
        let sample = rate.pick(|rate| {
            let (share, wrong, checked) = (percent(Some(rate.percent)), count(rate.wrong), count(rate.checked));
            format!("{share} wrong: people disagreed with {wrong} of {checked} checked.")
        });
        let margin = rate.pick(|rate| {
            let [low, high] = [rate.low_percent, rate.high_percent].map(|share| percent(Some(share)));
            format!("Among all its results, the rate is likely between {low} and {high} (95% confidence). More checks narrow that.")
        });
        view! {
            <Panel
                title="Spot checks"
                about=report.pick(|report| report.range.text.clone())
                aside=each(flows, by_position, compare)
            >
                <div class="measured"><Text class="sentence" text=sample /><Text class="muted" text=margin /></div>
            </Panel>
        }
        .into_any()
    })
}
