//! The top of the overview: the headline, three totals, and everything that is wrong. While little is wrong, the room
//! that its rows would take shows the whole installation's results, so that the tables below stay where they are.

use leptos::prelude::*;
use seawall_api::{Attention, AttentionKind, CHART_STEP_MS, FlowHealth, FlowPoint, Overview, State};
use strum::IntoEnumIterator;

use crate::components::button::ViewOnlyHint;
use crate::components::chart::{Plot, RecentChart, Series, Shape, Unit};
use crate::components::flow;
use crate::components::layout::{Panel, Stat, StatValue};
use crate::components::status::{Notice, Status, Tone};
use crate::components::text::Text;
use crate::data::snapshot;
use crate::pages::shared::attention::AttentionList;
use crate::pages::stuck;
use crate::reactive::Live;

/// One for each cause.
pub fn troubles(overview: &Overview) -> Vec<Attention> {
    overview.attention.iter().filter(|item| !item.follows).cloned().collect()
}

#[component]
pub fn Headline() -> AnyView {
    let (overview, stuck) = (snapshot::overview(), stuck::count());
    let in_review = overview.pick(|overview| total(overview, |state| state == State::Review));
    let under_way = overview.pick(|overview| total(overview, |state| !state.is_final()));
    let figure = |count: Live<u64>| count.pick(|count| StatValue::Count(*count));
    view! {
        <div class="masthead">
            <Notice look="headline" status=overview.pick(status)>
                <Text class="sentence" text=overview.pick(|overview| overview.sentence.clone()) />
            </Notice>
            <dl class="panel stats totals">
                <Stat
                    label="In review"
                    value=figure(in_review)
                    tone=in_review.pick(|count| Tone::Person.only_if(*count > 0))
                    to="/reviews"
                />
                <Stat label="Stuck" value=figure(stuck) tone=stuck.pick(|count| Tone::Warn.only_if(*count > 0)) to="/stuck" />
                <Stat label="Open now" value=figure(under_way) to="/processes?open=true&scheduled=false" />
            </dl>
        </div>
    }
    .into_any()
}

/// A flow that takes work and fails it is as grave as one that is down, but "Down" would send people the wrong way.
fn status(overview: &Overview) -> Status {
    match overview.attention.first().map(|worst| worst.kind) {
        Some(AttentionKind::Failing) => Status::of_flow(FlowHealth::Failing),
        _ => Status::of_level(overview.level),
    }
}

fn total(overview: &Overview, counts: fn(State) -> bool) -> u64 {
    let states = State::iter().filter(|state| counts(*state));
    states.map(|state| overview.flows.iter().map(|flow| flow::count(flow, state)).sum::<u64>()).sum()
}

#[component]
pub fn AttentionPanel() -> AnyView {
    let overview = snapshot::overview();
    let items = overview.pick(troubles);
    let title = items.pick(|items| match items.len() {
        0 => "Nothing needs attention".to_owned(),
        count => format!("Needs attention ({count})"),
    });
    view! {
        <Panel title=title class="panel flush attention" aside=view! { <ViewOnlyHint /> }.into_any()>
            <AttentionList items=items />
            <RecentChart class="chart filling" plot=overview.pick(results) />
        </Panel>
    }
    .into_any()
}

fn results(overview: &Overview) -> Plot {
    let times = Vec::from_iter(overview.flows.first().into_iter().flat_map(|flow| &flow.chart).map(|point| point.at));
    let series = |label, tone, count: fn(&FlowPoint) -> u64| {
        let sum = |step: usize| overview.flows.iter().filter_map(|flow| flow.chart.get(step)).map(count).sum::<u64>();
        let values = (0..times.len()).map(|step| Some(sum(step) as f64)).collect();
        Series { label, tone, shape: Shape::Bars, values }
    };
    let series = vec![
        series("Succeeded", Tone::Calm, |point| point.succeeded),
        series("Failed or sent to review", Tone::Bad, |point| point.failed),
    ];
    Plot {
        measure: "Results of all flows, per 15 s",
        unit: Unit::Number,
        times,
        step_ms: CHART_STEP_MS,
        series,
        marks: Vec::new(),
    }
}
