use leptos::prelude::*;
use seawall_api::{Answers, Attention, AttentionKind, Bottleneck, CHART_STEP_MS, Mark, Override, RemedyAction, Vendor};

use super::named;
use super::reports::range::default_period;
use super::reports::{former_vendor, history, spot_checks};
use crate::components::button::{Button, ViewOnlyHint};
use crate::components::chart::{RecentChart, Unit};
use crate::components::icon::Icon;
use crate::components::layout::{PageHead, Panel, Stat, StatValue};
use crate::components::states::Empty;
use crate::components::status::{Notice, Status, Tone};
use crate::components::table::{Column, badge, table, text, time};
use crate::components::text::{Link, Text};
use crate::components::vendor::{self, CALLS, LATENCY, Line, RETRY_RATE, VendorStats};
use crate::data::base;
use crate::data::query::Query;
use crate::data::{links, snapshot};
use crate::dialogs::pause::PauseButton;
use crate::dialogs::{open_for_vendor, pool};
use crate::format;
use crate::pages::shared::attention::{OtherTroubles, Remedies};
use crate::pages::vendor_shares;
use crate::reactive::{Live, memo, when_some};

pub fn page() -> AnyView {
    let vendor = snapshot::vendor(named());
    view! {
        {when_some(vendor, found)}
        <Show when=move || vendor.read().is_none()>{former_vendor::page(named(), events_panel)}</Show>
    }
    .into_any()
}

fn found(vendor: Live<Vendor>) -> AnyView {
    let about = vendor.pick(|vendor| match vendor.flows.as_slice() {
        [] => "No flow lists this vendor. It only finishes the work that it has.".to_owned(),
        flows => format!("Vendor for {}", flows.join(", ")),
    });
    let name = vendor.pick(|vendor| vendor.name.clone());
    let query = Query::of_detail(name.pick(|name| links::vendor(name)));
    let shows_history = query.value("period").pick(|period| !period.is_empty());
    let tab = move |label: &'static str, period: &'static str| {
        let is_current = memo(move || (shows_history.get() != period.is_empty()).to_string());
        view! { <a href=memo(move || base::href(&query.with("period", period))) aria-current=is_current>{label}</a> }
            .into_any()
    };
    let troubles = troubles(name);
    // The headline tells of the worst trouble only.
    let untold = troubles.pick(|items| {
        let is_untold =
            |place, item: &Attention| is_of_callbacks(item) || (place > 0 && item.kind == AttentionKind::WrongResults);
        items.iter().enumerate().filter(|(place, item)| is_untold(*place, item)).map(|(_, item)| item.clone()).collect()
    });
    // The page has its own buttons for the pause and the pool.
    let switches = troubles.pick(|items| {
        let remedies = items.iter().flat_map(|item| &item.remedies);
        remedies.filter(|remedy| remedy.action == RemedyAction::SwitchPriority).take(1).cloned().collect()
    });
    view! {
        <PageHead title=name about=about>
            <Link
                class="button"
                to=vendor.pick(|vendor| links::processes(&[("vendor", &vendor.name)]))
                text="Processes"
            />
            <Link class="button" to=vendor.pick(|vendor| links::audit(&vendor.name)) text="Audit log" />
            <PauseButton vendor=vendor />
        </PageHead>
        <ViewOnlyHint />
        <Notice look="headline" status=vendor.pick(vendor::status)>
            <Text class="sentence" text=vendor.pick(|vendor| vendor.reason.clone()) />
            <Text class="muted" text=vendor.pick(breaker_and_ping) />
            <div class="actions"><Remedies remedies=switches /></div>
        </Notice>
        <OtherTroubles items=untold />
        {vendor_shares::panel(name)}
        <div class="tabs">{tab("Now", "")}{tab("History", default_period())}</div>
        <Show when=move || shows_history.get()>{history::view(query, name, events_panel)}</Show>
        <Show when=move || !shows_history.get()>{spot_checks::latest(query, name)}{now(vendor)}</Show>
    }
    .into_any()
}

fn troubles(vendor: Live<String>) -> Live<Vec<Attention>> {
    let overview = snapshot::overview();
    memo(move || overview.read().attention.iter().filter(|item| item.vendor == Some(vendor.get())).cloned().collect())
}

fn is_of_callbacks(item: &Attention) -> bool {
    matches!(item.kind, AttentionKind::CallbacksLost | AttentionKind::CallbacksRefused)
}

fn breaker_and_ping(vendor: &Vendor) -> String {
    let Some(ping) = &vendor.ping else { return vendor::condition(vendor) };
    let ping = match (ping.last_at.map(format::moment), &ping.error) {
        (None, _) => format!("pinged every {} while it has no calls", format::duration(ping.every_ms)),
        (Some(at), None) => format!("the ping at {at} was good"),
        (Some(at), Some(error)) if ping.outweighed => format!("the ping at {at} failed ({error}), but real calls work"),
        (Some(at), Some(error)) => format!("the ping at {at} failed: {error}"),
    };
    format!("{} · {ping}", vendor::condition(vendor))
}

fn now(vendor: Live<Vendor>) -> AnyView {
    let plot = move |measure: &'static str, unit: Unit, lines: &'static [Line]| {
        memo(move || vendor::plot(&vendor.read().chart, &vendor.read().marks, CHART_STEP_MS, measure, unit, lines))
    };
    view! {
        <Panel title="Calls" about="Figures cover the last minute, and charts the last 15 minutes.">
            <VendorStats vendor=vendor />
            <RecentChart plot=plot("Calls per 15 s", Unit::Number, &CALLS) />
            <div class="halves">
                <RecentChart class="chart low" plot=plot("Time to reply", Unit::Milliseconds, &LATENCY) />
                <RecentChart class="chart low" plot=plot("Retry rate", Unit::Percent, &RETRY_RATE) />
            </div>
        </Panel>
        {pool_panel(vendor)}
        {when_some(vendor.pick(|vendor| vendor.answers.clone()), move |answers| answers_panel(vendor, answers))}
        {events_panel(vendor.pick(|vendor| vendor.marks.clone()))}
    }
    .into_any()
}

fn pool_panel(vendor: Live<Vendor>) -> AnyView {
    let pool = vendor.pick(|vendor| vendor.pool.clone());
    let button = move |label: Live<String>, class: &'static str, dialog: fn(Live<Vendor>) -> AnyView| {
        let press = move || open_for_vendor(vendor.read_untracked().name.clone(), dialog);
        view! { <Button class=class label=label press=press acts=true /> }.into_any()
    };
    let bottleneck = when_some(pool.pick(|pool| pool.bottleneck), move |cause| {
        let suggestion = when_some(pool.pick(|pool| pool.suggestion.clone()), move |size| {
            let label = size.pick(|size| format!("Enlarge pool to {}", size.max));
            view! {
                <Text text=size.pick(|size| size.basis.clone()) />
                {button(label, "button primary", pool::apply_suggestion)}
            }
            .into_any()
        });
        view! {
            <Notice status=Status::new(Tone::Warn, Icon::CLOCK, "Backed up")>
                <Text text=cause.pick(why_work_waits) />
                {suggestion}
            </Notice>
        }
        .into_any()
    });
    let overridden = when_some(pool.pick(|pool| pool.overridden.clone()), move |change| {
        let text = change.pick(|Override { by, at, reason, .. }| {
            format!("Resized by {by} at {}, until someone undoes it: {reason}", format::moment(*at))
        });
        view! {
            <div class="override">
                <Text text=text />
                {button("Restore pool".into(), "button", pool::restore)}
            </div>
        }
        .into_any()
    });
    view! {
        <Panel
            title="Pool"
            about="How many calls Seawall makes to this vendor at once."
            aside=button("Resize pool".into(), "button", pool::resize)
        >
            <dl class="stats six">
                <Stat label="In flight" value=vendor.pick(|vendor| StatValue::Count(vendor.in_flight.into())) />
                <Stat label="Allowed now" value=pool.pick(|pool| StatValue::Count(pool.size.into())) />
                <Stat label="Starts at" value=pool.pick(|pool| StatValue::Count(pool.core.into())) />
                <Stat label="Grows to" value=pool.pick(|pool| StatValue::Count(pool.max.into())) />
                <Stat
                    label="Queued for it"
                    value=pool.pick(|pool| StatValue::Count(pool.waiting))
                    tone=pool.pick(|pool| Tone::Warn.only_if(pool.bottleneck.is_some()))
                />
                <Stat label="Rate limit" value=pool.pick(|pool| rate_limit(pool.rate_per_second)) />
            </dl>
            <progress
                aria-label="Share of the largest pool in use"
                max=pool.pick(|pool| pool.max.to_string())
                value=vendor.pick(|vendor| vendor.in_flight.to_string())
            />
            {bottleneck}
            {overridden}
        </Panel>
    }
    .into_any()
}

fn why_work_waits(bottleneck: &Bottleneck) -> String {
    match bottleneck {
        Bottleneck::Pool => "Work waits because the pool is full.".into(),
        Bottleneck::Rate => "Work waits because the configured rate is reached.".into(),
        Bottleneck::Throttled => "Work waits because the vendor asks us to slow down.".into(),
    }
}

fn rate_limit(per_second: Option<f64>) -> StatValue {
    StatValue::Text(match per_second {
        None => "None".into(),
        Some(rate @ 1.0..) => format!("{}/s", format::decimal(rate)),
        Some(rate) if rate * 60.0 >= 1.0 => format!("{}/min", format::decimal(rate * 60.0)),
        Some(rate) => format!("{}/h", format::decimal(rate * 3600.0)),
    })
}

fn answers_panel(vendor: Live<Vendor>, answers: Live<Answers>) -> AnyView {
    let troubles = troubles(vendor.pick(|vendor| vendor.name.clone()));
    let are_lost = troubles.pick(|items| items.iter().any(|item| item.kind == AttentionKind::CallbacksLost));
    view! {
        <Panel
            title="Answers"
            about="Over the last 15 minutes. An answer found only by polling is a callback that never came."
        >
            <dl class="stats four">
                <Stat
                    label="Waiting now"
                    value=answers.pick(|answers| StatValue::Count(answers.waiting))
                    to=vendor.pick(|vendor| links::processes(&[("vendor", &vendor.name), ("state", "waiting")]))
                />
                <Stat label="Typical answer, p50" value=answers.pick(|answers| StatValue::Text(format::latency(answers.p50_ms))) />
                <Stat label="Slow answer, p95" value=answers.pick(|answers| StatValue::Text(format::latency(answers.p95_ms))) />
                <Stat
                    label="Never answered"
                    value=answers.pick(|answers| StatValue::Count(answers.silent))
                    tone=answers.pick(|answers| Tone::Warn.only_if(answers.silent > 0))
                />
                <Stat
                    label="By callback"
                    value=answers.pick(|answers| if_used(answers.has_callback, answers.by_callback))
                />
                <Stat label="By polling" value=answers.pick(|answers| if_used(answers.has_poll, answers.by_poll)) />
                <Stat
                    label="Found only by polling"
                    value=answers.pick(|answers| StatValue::Text(format::percent(answers.poll_recovered_percent)))
                    tone=are_lost.pick(|are_lost| Tone::Warn.only_if(*are_lost))
                />
                <Stat
                    label="Refused callbacks"
                    value=answers.pick(|answers| if_used(answers.has_callback, answers.refused_callbacks))
                    tone=answers.pick(|answers| Tone::Bad.only_if(answers.refused_callbacks > 0))
                />
            </dl>
        </Panel>
    }
    .into_any()
}

fn if_used(used: bool, count: u64) -> StatValue {
    if used { StatValue::Count(count) } else { StatValue::Text("Not set up".into()) }
}

const EVENT_COLUMNS: &[Column<Mark>] = &[
    Column { title: "Time", width: "w-m", cell: |mark| time(mark, |mark| mark.at) },
    Column { title: "Event", width: "w-m", cell: |mark| badge(mark, |mark| vendor::mark_status(mark.kind)) },
    Column { title: "What happened", width: "rest wrap", cell: |mark| text(mark, "", |mark| mark.text.clone()) },
];

fn events_panel(marks: Live<Vec<Mark>>) -> AnyView {
    let marks: Live<Vec<Mark>> = marks.pick(|marks| marks.iter().rev().cloned().collect());
    let key = |_, mark: &Mark| format!("{} {}", mark.at.0, mark.text);
    view! {
        <Panel title="Events" about="The marks on the charts, newest first." class="panel flush">
            <Show when=move || marks.read().is_empty()>
                <Empty
                    icon=Icon::CHECK
                    title="All quiet"
                    text="The breaker did not move, and nobody changed anything."
                />
            </Show>
            <Show when=move || !marks.read().is_empty()>{table(marks, key, EVENT_COLUMNS)}</Show>
        </Panel>
    }
    .into_any()
}
