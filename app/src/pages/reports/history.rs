//! A vendor's record over a chosen range.

use leptos::prelude::*;
use seawall_api::reports::{Occurrences, VendorReport};
use seawall_api::{Mark, Time};

use super::history_rows::{OUTAGE_COLUMNS, WRONG_COLUMNS, out_of, outage_row, wrong_row};
use super::parts::{self, Count, Figure};
use super::range::{self, Export, REFRESH_MS, RangeFilter};
use super::spot_checks;
use crate::components::button::Button;
use crate::components::chart::{Chart, Unit};
use crate::components::icon::Icon;
use crate::components::layout::Panel;
use crate::components::status::{Notice, Status, Tone};
use crate::components::text::Text;
use crate::components::vendor::{self, CALLS, LATENCY, Line, RETRY_RATE};
use crate::data::links;
use crate::data::polled::{Polled, polled_every};
use crate::data::query::Query;
use crate::format;
use crate::reactive::{Live, memo, when_some};

/// `events` shows the marks as a list.
pub fn view(query: Query, name: Live<String>, events: fn(Live<Vec<Mark>>) -> AnyView) -> AnyView {
    let range = range::parameters(query);
    let path = move |file: &'static str| memo(move || format!("{}{file}{}", links::vendor(&name.read()), range.read()));
    let Polled { data, problem } = polled_every::<VendorReport>(path("/report"), REFRESH_MS);
    view! {
        <div class="filters ranged history">
            <RangeFilter query=query />
            <Export label="Export attempts" path=path("/attempts.csv") />
            <Button label="Print" press=|| drop(window().print()) />
        </div>
        {when_some(data.pick(|report| report.as_ref()?.attempts_kept_from), partial_export)}
        {parts::loading(data.pick(Option::is_some), problem)}
        {when_some(data, move |report| (record(report), events(report.pick(|report| report.marks.clone()))).into_any())}
    }
    .into_any()
}

fn partial_export(kept_from: Live<Time>) -> AnyView {
    let text = kept_from.pick(|at| {
        let at = format::full_time(*at);
        format!("It lacks attempts from before {at}, where retention has deleted their processes. The figures below count them all.")
    });
    let status = Status::new(Tone::Warn, Icon::INFO, "The export of this range is incomplete");
    view! { <div class="off-paper"><Notice status=status><Text text=text /></Notice></div> }.into_any()
}

/// What heads the page on paper, in place of how the vendor is doing now.
fn summary(VendorReport { total, points, .. }: &VendorReport) -> String {
    let (down, errors) = (vendor::time_down(total), format::percent(total.error_percent));
    let outages = match total.outages {
        0 => "No outage.".to_owned(),
        1 => format!("Down for {down} in 1 outage."),
        all => format!("Down for {down} in {} outages.", format::count(all)),
    };
    let calls = match total.attempts {
        0 => "No calls.".to_owned(),
        1 => format!("1 call, of which {errors} ended in an error."),
        all => format!("{} calls, of which {errors} ended in an error.", format::count(all)),
    };
    match points.iter().map(|point| point.rejected).sum() {
        0 => [outages, calls].join(" "),
        all => [outages, calls, format::plural(all, "It rejected {n} call.", "It rejected {n} calls.")].join(" "),
    }
}

fn record(report: Live<VendorReport>) -> AnyView {
    let downtime = report.pick(|report| report.downtime.clone());
    let chart = move |class: &'static str, measure: Option<&'static str>, unit: Unit, lines: &'static [Line]| {
        let plot = memo(move || {
            let report = report.read();
            let (step_ms, _, calls) = range::describe_step(report.range.step);
            vendor::plot(&report.points, &report.marks, step_ms, measure.unwrap_or(calls), unit, lines)
        });
        view! { <Chart class=class plot=plot downtime=downtime /> }.into_any()
    };
    let counts = move |title: &'static str, lines: fn(&VendorReport) -> Vec<Count>, none: &'static str| {
        view! { <Panel title=title>{parts::counts(report.pick(lines), none)}</Panel> }.into_any()
    };
    let outages = report.pick(|report| report.outages.iter().map(outage_row).collect());
    let wrong = report.pick(|report| report.wrong_results.iter().map(wrong_row).collect());
    let about_outages = report.pick(|report| {
        let about =
            "From when the breaker opened or pings failed until the last sign of trouble, with the work in that time.";
        about_latest(about, report.outages.len(), report.total.outages)
    });
    let about_wrong = report.pick(|report| {
        about_latest("Operators mark these on a process's page.", report.wrong_results.len(), report.total.wrong)
    });
    view! {
        <div class="on-paper">
            <h2>{report.pick(|report| format!("History, {}", report.range.text))}</h2>
            <Text text=report.pick(summary) />
        </div>
        <Panel title="Calls" about=report.pick(|report| report.range.text.clone())>
            {parts::figures(report.pick(figures))}
            {chart("chart", None, Unit::Number, &CALLS)}
            <div class="halves">
                {chart("chart low", Some("Time to reply"), Unit::Milliseconds, &LATENCY)}
                {chart("chart low", Some("Retry rate"), Unit::Percent, &RETRY_RATE)}
            </div>
        </Panel>
        {parts::listing("Outages", about_outages, "No outage in this range.", outages, OUTAGE_COLUMNS)}
        <div class="thirds">
            {counts("Outcomes", outcomes, "No calls in this range.")}
            {counts("Commonest errors", |report| named(&report.errors, |error| error), "No errors in this range.")}
            {counts("Verdicts", verdicts, "No result in this range has a label. A rule's label gives it one.")}
        </div>
        {spot_checks::panel(report)}
        {parts::listing("Wrong results", about_wrong, "None is marked as wrong.", wrong, WRONG_COLUMNS)}
    }
    .into_any()
}

fn about_latest(about: &str, listed: usize, total: u64) -> String {
    match listed as u64 >= total {
        true => about.to_owned(),
        false => format!("{about} These are the latest {listed} of {}.", format::count(total)),
    }
}

fn figures(report: &VendorReport) -> Vec<Figure> {
    let total = &report.total;
    /// Below this share, errors and retries are the ordinary noise of a network and stay grey.
    const NOTABLE_PERCENT: Option<f64> = Some(10.0);
    let share = |label, tone, share| Figure::new(label, format::percent(share)).toned(tone, share >= NOTABLE_PERCENT);
    vec![
        Figure::count("Calls", total.attempts),
        Figure::new("Success", format::percent(total.success_percent)),
        share("Errors", Tone::Bad, total.error_percent),
        share("Retries", Tone::Warn, total.retry_percent),
        Figure::new("Typical, p50", format::latency(total.p50_ms)),
        Figure::new("Slow, p95", format::latency(total.p95_ms)),
        Figure::new("Time down", vendor::time_down(total)).toned(Tone::Bad, total.outages > 0),
        share("Moved away by failover", Tone::Warn, total.moved_percent),
        Figure::count("Taken over from others", total.taken_over),
        Figure::new("Marked wrong", out_of(total.wrong, total.results)).toned(Tone::Bad, total.wrong > 0),
        Figure::count("Never answered", total.silent).toned(Tone::Warn, total.silent > 0),
        Figure::new("Slow answer, p95", format::latency(total.answer_p95_ms)),
    ]
}

fn outcomes(report: &VendorReport) -> Vec<Count> {
    named(&report.outcomes, |outcome| match outcome {
        "succeeded" => "Done",
        "pending" => "Accepted, answer later",
        "rejected" => "Rejected the input",
        "retry" => "Not done",
        "throttled" => "Too busy",
        "failover" => "Could not do it",
        "unknown" => "Unclear whether done",
        other => other,
    })
}

fn named(all: &[Occurrences], name: fn(&str) -> &str) -> Vec<Count> {
    all.iter().map(|each| Count { name: name(&each.name).to_owned(), count: each.count, ..Count::default() }).collect()
}

fn verdicts(report: &VendorReport) -> Vec<Count> {
    let lines = report.total.verdicts.iter().map(|verdict| Count {
        name: verdict.label.clone(),
        count: verdict.count,
        flag: if verdict.wrong > 0 { format!("{} wrong", format::count(verdict.wrong)) } else { String::new() },
        ..Count::default()
    });
    lines.collect()
}
