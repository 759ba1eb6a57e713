//! A vendor's figures, beside its health.

use seawall_api::{
    Answers, Bottleneck, Breaker, BreakerSpan, CHART_RANGE_MS, Flow, Mark, MarkKind, Outcome, Ping, Pool,
    PoolSuggestion, State, Time, Vendor, VendorPoint, spoken_duration,
};
use seawall_policy::Ms;
use seawall_policy::breaker::Phase;
use seawall_policy::health::{Holdup, Suggestion};
use seawall_policy::routing::lanes_to;
use seawall_policy::tally::{STEP, Tally, span_start};

use super::counted;
use super::health::Judged;
use super::overview::{VendorPast, chart, overridden};

const RATES_RANGE: Ms = 60_000;

pub fn percent(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 * 100.0 / whole as f64)
}

pub(super) fn is_good(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Succeeded | Outcome::Pending)
}

pub(super) fn read(judged: Judged, flows: &[Flow], name: &str, past: &VendorPast) -> Vendor {
    let (now, series) = (judged.now, &past.series);
    let (state, vendor) = (judged.shared.vendor(name), judged.settings.vendor(name));
    let minute = Tally::sum(series.range(span_start(now - RATES_RANGE, STEP)..).map(|(_, tally)| tally));
    let (attempts, breaker) = (minute.attempts(), &state.gate.breaker);
    let answers_later = vendor.callback.is_some() || vendor.poll.is_some();
    Vendor {
        name: name.to_owned(),
        health: judged.health.vendors[name],
        reason: judged.vendor_reason(name),
        breaker: breaker.status(),
        breaker_since: breaker.since.map(Time),
        next_test_at: breaker.next_test_at().map(Time),
        probes_passed: if let Phase::HalfOpen { passed, .. } = breaker.phase { passed } else { 0 },
        probes: vendor.gate.breaker.probes,
        opened_by_silence: breaker.by_silence,
        paused: state.pause.is_some(),
        pause: state.pause.as_ref().map(overridden),
        version: state.revision.version,
        flows: flows
            .iter()
            .filter(|flow| flow.vendors.iter().any(|listed| listed == name))
            .map(|flow| flow.name.clone())
            .collect(),
        attempts,
        success_percent: percent(minute.attempts_that(is_good), attempts),
        error_percent: percent(minute.attempts_that(Outcome::is_error), attempts),
        retry_percent: percent(minute.retries, attempts),
        p50_ms: minute.latency.percentile(50),
        p95_ms: minute.latency.percentile(95),
        in_flight: state.gate.in_flight,
        pool: pool(judged, name),
        answers: answers_later.then(|| answers(judged, name, &Tally::sum(series.values()))),
        ping: vendor.ping_every.map(|every_ms| Ping {
            every_ms,
            last_at: state.pings.answered_at.map(Time),
            error: state.pings.failure.as_ref().map(|failure| failure.reason.clone()),
            outweighed: state.pings.are_outweighed(),
        }),
        chart: chart(series, now, |at, tally| point(at, &tally)),
        breaker_history: breaker_history(&past.transitions, breaker.status(), now - CHART_RANGE_MS),
        marks: past.marks.clone(),
    }
}

fn breaker_history(transitions: &[Mark], present: Breaker, start: Ms) -> Vec<BreakerSpan> {
    let span = |mark: &Mark| BreakerSpan {
        from: mark.at.max(Time(start)),
        breaker: match mark.kind {
            MarkKind::Opened => Breaker::Open,
            MarkKind::HalfOpened => Breaker::HalfOpen,
            _ => Breaker::Closed,
        },
    };
    let before = match transitions.first() {
        None => Some(present),
        Some(first) => (first.at.0 > start && first.kind == MarkKind::Opened).then_some(Breaker::Closed),
    };
    before
        .map(|breaker| BreakerSpan { from: Time(start), breaker })
        .into_iter()
        .chain(transitions.iter().map(span))
        .collect()
}

pub(super) fn point(at: Time, tally: &Tally) -> VendorPoint {
    VendorPoint {
        at,
        good: tally.attempts_that(is_good),
        rejected: tally.attempts_that(|outcome| outcome == Outcome::Rejected),
        errors: tally.attempts_that(Outcome::is_error),
        retries: tally.retries,
        p50_ms: tally.latency.percentile(50),
        p95_ms: tally.latency.percentile(95),
    }
}

fn answers(judged: Judged, name: &str, tally: &Tally) -> Answers {
    let vendor = judged.settings.vendor(name);
    Answers {
        has_callback: vendor.callback.is_some(),
        has_poll: vendor.poll.is_some(),
        waiting: judged.shared.count_at(State::Waiting, name),
        by_callback: tally.by_callback,
        by_poll: tally.by_poll,
        poll_recovered_percent: vendor.callback.and(percent(tally.by_poll, tally.by_poll + tally.by_callback)),
        silent: tally.silent,
        refused_callbacks: tally.refused_callbacks,
        p50_ms: tally.time_to_answer.percentile(50),
        p95_ms: tally.time_to_answer.percentile(95),
    }
}

fn pool(Judged { settings, shared, health, .. }: Judged, name: &str) -> Pool {
    let (state, limits, configured) =
        (shared.vendor(name), shared.limits(settings, name), settings.vendor(name).gate.pool);
    let bottleneck = health.holdups_at(name).find_map(|(_, holdup)| match holdup {
        Holdup::Pool { suggestion: Some(size), .. } => Some((Bottleneck::Pool, Some(suggestion(size)))),
        Holdup::Rate { .. } => Some((Bottleneck::Rate, None)),
        Holdup::Throttling { .. } => Some((Bottleneck::Throttled, None)),
        _ => None,
    });
    let (bottleneck, suggestion) = bottleneck.unzip();
    Pool {
        size: state.gate.pool.size(limits.pool),
        core: limits.pool.core,
        max: limits.pool.max,
        configured_core: configured.core,
        configured_max: configured.max,
        overridden: state.pool.as_ref().map(|(_, by)| overridden(by)),
        waiting: lanes_to(shared, settings, name).map(|(_, length)| length).sum(),
        rate_per_second: limits.rate.map(|rate| rate.per_second()),
        bottleneck,
        suggestion: suggestion.flatten(),
    }
}

fn suggestion(&Suggestion { pool, arrivals_per_second: arrivals, latency_ms, backlog }: &Suggestion) -> PoolSuggestion {
    let basis = format!(
        "Up to {arrivals:.1} arrive each second and a call takes {}, which keeps {} in flight. \
         The rest is room for peaks, and for clearing the whole backlog of {} within half a minute.",
        spoken_duration(latency_ms.round() as Ms),
        counted((arrivals * latency_ms / 1000.0).ceil() as u64, "call", "calls"),
        counted(backlog, "process", "processes"),
    );
    PoolSuggestion { core: pool.core, max: pool.max, basis }
}
