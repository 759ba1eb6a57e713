use leptos::prelude::*;
use seawall_api::reports::{Covered, FlowSla, SlaFigures, SlaReport, Standing};

use super::parts::{self, Count, Figure};
use super::range::{self, Export, REFRESH_MS, RangeFilter};
use crate::components::button::Button;
use crate::components::chart::{Chart, Plot, Series, Shape, Unit};
use crate::components::filters::FlowFilter;
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel};
use crate::components::status::{Badge, Notice, Status, Tone};
use crate::components::text::Text;
use crate::data::links;
use crate::data::polled::{Polled, polled_every};
use crate::data::query::Query;
use crate::format;
use crate::reactive::{Live, each, memo, when_some};

const DEFINITIONS: &str = "A process counts where it was accepted. It meets the SLA if a vendor or a person answers it in \
    time. It misses the moment that time runs out, or if it fails by deadline or because every vendor failed. One that \
    is cancelled in time is left out. A rejection is an answer, so a process can be on time and still fail. Failed is the \
    share of the finished processes that did.\n\
    The error budget is the misses that the target allows; at a burn rate of 1× it just lasts. At risk: open, with over \
    half of its time gone. Times to finish are of finished processes, and within 4% of exact. Links list only the \
    processes that retention has not deleted.";

pub fn page() -> AnyView {
    let query = Query::of_page("/sla");
    let (range, flow) = (range::parameters(query), query.value("flow"));
    let path =
        move |file: &'static str| memo(move || format!("{file}{}&flow={}", range.read(), links::escape(&flow.read())));
    let Polled { data, problem } = polled_every::<SlaReport>(path("/sla"), REFRESH_MS);
    view! {
        <PageHead title="SLA" about=data.pick(|report| report.as_ref().map_or("\u{a0}".into(), |report| report.range.text.clone()))>
            <Export label="Export CSV" path=path("/sla.csv") />
            <Button label="Print" press=|| drop(window().print()) />
        </PageHead>
        <div class="filters">
            <FlowFilter query=query any="All" />
            <RangeFilter query=query />
        </div>
        {parts::loading(data.pick(Option::is_some), problem)}
        {when_some(data, report)}
    }
    .into_any()
}

fn report(report: Live<SlaReport>) -> AnyView {
    let range = report.pick(|report| report.range.clone());
    let status = report.pick(|report| status(report.standing));
    view! {
        <Notice look="headline" status=status>
            <Text class="sentence" text=report.pick(|report| report.sentence.clone()) />
        </Notice>
        {each(report.pick(|report| report.flows.clone()), |_, flow| flow.name.clone(), move |flow| panel(flow, range))}
        <Text class="footnote" text=DEFINITIONS />
    }
    .into_any()
}

fn status(standing: Standing) -> Status {
    match standing {
        Standing::NothingToJudge => Status::new(Tone::Calm, Icon::INFO, "Nothing to judge"),
        Standing::OnTarget => Status::new(Tone::Calm, Icon::CHECK, "On target"),
        Standing::WithFailures => Status::new(Tone::Warn, Icon::WARNING, "On time, with failures"),
        Standing::BelowTarget => Status::new(Tone::Bad, Icon::WARNING, "Below target"),
        Standing::Failing => Status::new(Tone::Bad, Icon::CROSS, "Failing"),
    }
}

fn panel(flow: Live<FlowSla>, range: Live<Covered>) -> AnyView {
    let badge = view! { <Badge status=flow.pick(|flow| status(flow.standing)) /> }.into_any();
    let chart = move |class: &'static str, measure: Option<&'static str>, unit: Unit, lines: &'static [Line]| {
        view! { <Chart class=class plot=memo(move || plot(&flow.read(), &range.read(), measure, unit, lines)) /> }
            .into_any()
    };
    view! {
        <Panel class="panel sla" title=flow.pick(|flow| flow.name.clone()) about=flow.pick(|flow| flow.sentence.clone()) aside=badge>
            {parts::figures(memo(move || figures(&flow.read(), &range.read())))}
            <div class="halves">
                {chart("chart", None, Unit::Number, &VERDICTS)}
                {chart("chart", Some("Time to finish"), Unit::Milliseconds, &TIMES)}
            </div>
            <h3>"Misses by cause"</h3>
            {parts::counts(memo(move || misses(&flow.read(), &range.read())), "No process missed it.")}
        </Panel>
    }
    .into_any()
}

fn figures(flow: &FlowSla, range: &Covered) -> Vec<Figure> {
    let total = &flow.total;
    let burn = |label, rate: Option<f64>| {
        let value = rate.map_or(format::NONE.into(), |rate| format!("{}×", format::decimal(rate)));
        Figure::new(label, value).toned(Tone::Warn, rate > Some(1.0))
    };
    let budget_left = match flow.on_target {
        true => format::percent(flow.budget_left_percent),
        false => format!("{} over", format::count(total.missed.saturating_sub(flow.budget as u64))),
    };
    let (from, to) = (flow.at_risk_from.to_string(), flow.at_risk_to.to_string());
    let at_risk =
        links::processes(&[("flow", &flow.name), ("open", "true"), ("from", &from), ("to", &to), ("order", "oldest")]);
    let (from, to) = (range.from.to_string(), range.to.to_string());
    let failed = links::processes(&[("flow", &flow.name), ("state", "failed"), ("from", &from), ("to", &to)]);
    let has_failures = flow.standing >= Standing::WithFailures && total.failed > 0;
    vec![
        Figure::new("On time", format::exact_percent(total.percent)).toned(Tone::Bad, !flow.on_target),
        Figure::new("Failed", format::exact_percent(total.failed_percent))
            .toned(status(flow.standing).tone, has_failures)
            .linked(failed),
        Figure::new("Target", format::exact_percent(Some(flow.target_percent))),
        Figure::new("Error budget left", budget_left).toned(Tone::Bad, !flow.on_target),
        burn("Burn rate", flow.burn_rate),
        burn("Last hour's burn", flow.burn_rate_last_hour),
        Figure::count("At risk now", flow.at_risk).toned(Tone::Warn, flow.at_risk > 0).linked(at_risk),
        Figure::count("Met", total.met),
        match total.failed_percent {
            Some(_) => Figure::count("Of those, failed", total.failed_in_time),
            None => Figure::new("Of those, failed", format::NONE.into()),
        },
        Figure::count("Missed", total.missed),
        Figure::count("Cancelled in time", total.left_out),
        Figure::new("Typical, p50", format::latency(total.p50_ms)),
        Figure::new("Slow, p95", format::latency(total.p95_ms)),
        Figure::new("Slowest, p99", format::latency(total.p99_ms)),
    ]
}

fn misses(flow: &FlowSla, range: &Covered) -> Vec<Count> {
    let (from, to) = (range.from.to_string(), range.to.to_string());
    let lines = flow.misses.iter().map(|misses| Count {
        name: misses.text.clone(),
        count: misses.count,
        to: links::processes(&[("flow", &flow.name), ("missed", misses.cause.as_str()), ("from", &from), ("to", &to)]),
        ..Count::default()
    });
    lines.collect()
}

type Line = (&'static str, Tone, Shape, fn(&SlaFigures) -> Option<i64>);

/// Misses lie on the axis, where a few among thousands can still be seen.
const VERDICTS: [Line; 4] = [
    ("Missed", Tone::Bad, Shape::Bars, |point| Some(point.missed as i64)),
    ("Met, but failed", Tone::Warn, Shape::Bars, |point| Some(point.failed_in_time as i64)),
    ("Met", Tone::Calm, Shape::Bars, |point| Some(point.met as i64 - point.failed_in_time as i64)),
    ("Open", Tone::Progress, Shape::Bars, |point| Some(point.undecided as i64)),
];
const TIMES: [Line; 3] = [
    ("p50", Tone::Calm, Shape::Line, |point| point.p50_ms),
    ("p95", Tone::Progress, Shape::Line, |point| point.p95_ms),
    ("p99", Tone::Person, Shape::Dashes, |point| point.p99_ms),
];

fn plot(flow: &FlowSla, range: &Covered, measure: Option<&'static str>, unit: Unit, lines: &[Line]) -> Plot {
    let (step_ms, accepted, _) = range::describe_step(range.step);
    let series = |&(label, tone, shape, value): &Line| {
        let values = flow.points.iter().map(|point| value(point).map(|value| value as f64)).collect();
        Series { label, tone, shape, values }
    };
    Plot {
        measure: measure.unwrap_or(accepted),
        unit,
        times: flow.points.iter().map(|point| point.at).collect(),
        step_ms,
        series: lines.iter().map(series).collect(),
        marks: Vec::new(),
    }
}
