//! The figures counted afresh from processes and their timelines, with none of the service's tallies or verdicts.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::script::{B_DOWN, MIDNIGHT, QUARTER};
use crate::reports::{at, items, ms};

/// The error that the docs state for a percentile: 4%, and half a millisecond of rounding.
#[track_caller]
pub fn assert_percentile(reported: &Value, percent: usize, mut samples: Vec<i64>) {
    samples.sort_unstable();
    let Some(rank) = (samples.len() * percent).div_ceil(100).checked_sub(1) else { return assert!(reported.is_null()) };
    let (reported, exact) = (reported.as_f64().unwrap(), samples[rank] as f64);
    assert!((reported - exact).abs() <= exact * 0.04 + 0.5, "p{percent} is {exact}, and {reported} was reported");
}

#[track_caller]
pub fn assert_holds(reported: &Value, expected: Value) {
    for (name, expected) in expected.as_object().unwrap() {
        match expected.as_f64().zip(reported[name].as_f64()) {
            Some((expected, found)) => assert!((expected - found).abs() < 1e-6, "{name} is {expected}: {reported:#}"),
            None => assert_eq!(&reported[name], expected, "{name} in {reported:#}"),
        }
    }
}

pub fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 * 100.0 / whole as f64)
}

pub fn occurrences<T: Ord>(things: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    things.into_iter().for_each(|thing| *counts.entry(thing).or_default() += 1);
    counts
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Met,
    Missed(&'static str),
    LeftOut,
    Undecided,
}

/// The verdict, and when it fell.
pub fn verdict(process: &Value, now: i64) -> (Verdict, i64) {
    let due = ms(&process["created_at"]) + if process["flow"] == "notices" { 30_000 } else { 600_000 };
    let finished = process["finished_at"].as_str().map(at);
    match finished.filter(|at| *at < due) {
        Some(at) if process["state"] == "cancelled" => (Verdict::LeftOut, at),
        Some(at) if process["reason"] == "Every vendor was tried and failed" => (Verdict::Missed("exhausted"), at),
        Some(at) => (Verdict::Met, at),
        None if now < due => (Verdict::Undecided, due),
        None => (Verdict::Missed(holdup_at(process, due)), due),
    }
}

fn holdup_at(process: &Value, due: i64) -> &'static str {
    let (mut holdup, mut attempts) = ("queued", 0);
    for entry in items(&process["timeline"]).iter().filter(|entry| ms(&entry["at"]) < due) {
        attempts += usize::from(entry["kind"] == "attempt");
        holdup = match (entry["kind"].as_str().unwrap(), entry["outcome"].as_str()) {
            ("attempt", _) if attempts == 1 => "calling",
            ("attempt" | "backoff", _) => "retrying",
            ("reply", Some("pending" | "unknown")) => "silent",
            ("failover", _) => "queued",
            _ => holdup,
        };
    }
    let first_sent = items(&process["timeline"]).iter().find(|entry| entry["kind"] == "attempt");
    let was_sent_late = first_sent.is_some_and(|entry| 2 * ms(&entry["at"]) > ms(&process["created_at"]) + due);
    let had_no_vendor = process["flow"] == "notices" && B_DOWN.contains(&((due - at(MIDNIGHT)) / QUARTER));
    match holdup {
        "queued" | "retrying" if had_no_vendor => "no_vendor",
        "calling" | "silent" if was_sent_late => "queued",
        _ => holdup,
    }
}

pub fn accepted<'p>(processes: &'p [Value], flow: &Value, range: &Range<i64>) -> Vec<&'p Value> {
    processes.iter().filter(|process| process["flow"] == *flow && range.contains(&ms(&process["created_at"]))).collect()
}

pub fn assert_sla_figures(reported: &Value, cohort: &[&Value], now: i64) {
    let count = |is: fn(Verdict) -> bool| cohort.iter().filter(|process| is(verdict(process, now).0)).count();
    let (met, missed) = (count(|v| v == Verdict::Met), count(|v| matches!(v, Verdict::Missed(_))));
    let done = cohort.iter().filter(|process| process["state"] == "succeeded" || process["state"] == "failed");
    let times: Vec<i64> = done.map(|process| ms(&process["finished_at"]) - ms(&process["created_at"])).collect();
    let failed = Vec::from_iter(cohort.iter().filter(|process| process["state"] == "failed"));
    let expected = json!({
        "accepted": cohort.len(), "met": met, "missed": missed, "percent": share(met, met + missed),
        "left_out": count(|v| v == Verdict::LeftOut), "undecided": count(|v| v == Verdict::Undecided), "finished": times.len(),
        "failed": failed.len(), "failed_percent": share(failed.len(), times.len()),
        "failed_in_time": failed.iter().filter(|process| verdict(process, now).0 == Verdict::Met).count(),
    });
    assert_holds(reported, expected);
    for percent in [50, 95, 99] {
        assert_percentile(&reported[format!("p{percent}_ms")], percent, times.clone());
    }
}

/// One submit and its reply.
pub struct Reply<'p> {
    pub entry: &'p Value,
    pub is_retry: bool,
}

pub fn entries<'p>(process: &'p Value, kind: &'static str, vendor: &str) -> Vec<&'p Value> {
    items(&process["timeline"]).iter().filter(|entry| entry["kind"] == kind && entry["vendor"] == vendor).collect()
}

pub fn replies<'p>(processes: &'p [Value], vendor: &str, range: &Range<i64>) -> Vec<Reply<'p>> {
    let all = processes.iter().flat_map(|process| entries(process, "reply", vendor).into_iter().enumerate());
    all.filter(|(_, entry)| range.contains(&ms(&entry["at"])))
        .map(|(place, entry)| Reply { entry, is_retry: place > 0 })
        .collect()
}

pub fn ended_in(replies: &[Reply], outcomes: &[&str]) -> usize {
    replies.iter().filter(|reply| outcomes.iter().any(|outcome| reply.entry["outcome"] == *outcome)).count()
}

pub const GOOD: &[&str] = &["succeeded", "pending"];
pub const ERRORS: &[&str] = &["retry", "throttled", "failover", "unknown"];

pub fn latencies(replies: &[Reply]) -> Vec<i64> {
    replies.iter().map(|reply| reply.entry["latency_ms"].as_i64().unwrap()).collect()
}

/// A process's first attempt at a vendor.
pub struct Arrival {
    pub at: i64,
    pub to: String,
    pub from: Option<String>,
    pub was_tried_first: bool,
}

pub fn arrivals(processes: &[Value]) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    for process in processes {
        let mut tried: Vec<String> = Vec::new();
        for entry in items(&process["timeline"]).iter().filter(|entry| entry["kind"] == "attempt") {
            let to = entry["vendor"].as_str().unwrap().to_owned();
            if !tried.contains(&to) {
                // The priority never changes, so a process that begins at `b` has passed `a` over.
                let from = tried.last().cloned().or((to == "b").then(|| "a".to_owned()));
                arrivals.push(Arrival {
                    at: ms(&entry["at"]),
                    to: to.clone(),
                    from,
                    was_tried_first: !tried.is_empty(),
                });
            }
            tried.push(to);
        }
    }
    arrivals
}
