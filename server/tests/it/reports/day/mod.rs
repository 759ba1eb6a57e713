//! A scripted day through the real engine, on a clock that the test moves. Every figure of every report must equal
//! a count from the raw processes.

mod count;
mod script;

use std::ops::Range;

use seawall_api::Time;
use serde_json::{Value, json};

use self::count::*;
use self::script::{A_DOWN, Day, MIDNIGHT, QUARTER};
use super::stage::now;
use super::{DAY, HOUR, MINUTE, at, items, ms, read, sheet};
use crate::harness::eventually;

const THE_DAY: &str = "from=2026-12-23T18:15:00Z&to=2026-12-24T18:15:00Z&tz=Asia/Kathmandu";

#[tokio::test]
async fn every_figure_of_a_scripted_day_equals_a_count_of_the_raw_processes() {
    let mut day = Day::play().await;
    // The day ends with one check at risk and one that is not yet.
    for wait in [6 * MINUTE, 0] {
        day.ids.push(day.stage.submit("checks", json!({"n": 0})).await);
        day.stage.settle().await;
        day.stage.pass(wait).await;
    }
    let mut processes = Vec::new();
    for id in &day.ids {
        processes.push(read(&day.stage.app, &format!("/processes/{id}")).await);
    }
    let verdicts = occurrences(processes.iter().map(|process| format!("{:?}", verdict(process, now()).0)));
    for wanted in ["Met", "LeftOut", "Undecided", "no_vendor", "calling", "silent", "exhausted"] {
        assert!(verdicts.keys().any(|seen| seen.contains(wanted)), "the script brought no {wanted}: {verdicts:?}");
    }

    let odd_ends = format!("from={}&to={}", Time(at(MIDNIGHT) + 127 * MINUTE + 77), Time(now() - 13 * MINUTE));
    for query in [THE_DAY, "", "period=1h", "period=7d&tz=America/New_York", "period=13mo&tz=Asia/Seoul", &odd_ends] {
        check_sla(&day, &processes, query).await;
        for (vendor, flow, place) in [("a", "notices", 0), ("b", "notices", 1), ("c", "checks", 0)] {
            let report = read(&day.stage.operator, &format!("/vendors/{vendor}/report?{query}")).await;
            check_vendor(&day, &processes, vendor, &report);
            let compared = read(&day.stage.operator, &format!("/flows/{flow}/vendors?{query}")).await;
            assert_eq!(compared["vendors"][place], report["total"]);
        }
    }
    check_outage(&day, &processes).await;
    for (vendor, mock) in ["a", "b", "c"].into_iter().zip(&day.vendors) {
        let rows = sheet(&day.stage.operator, &format!("/vendors/{vendor}/attempts.csv?period=7d")).await;
        assert_eq!(rows.len(), mock.count());
        let replied = replies(&processes, vendor, &(0..i64::MAX));
        let outcomes = occurrences(replied.iter().map(|reply| reply.entry["outcome"].as_str().unwrap()));
        assert_eq!(occurrences(rows.iter().map(|row| row["outcome"].as_str())), outcomes);
    }
    check_that_reports_outlive_retention(&day).await;
}

fn covered(report: &Value) -> Range<i64> {
    ms(&report["range"]["from"])..ms(&report["range"]["to"])
}

/// Each point with the range that it covers.
fn steps<'r>(points: &'r Value, range: &Range<i64>) -> Vec<(&'r Value, Range<i64>)> {
    let ends = items(points).iter().skip(1).map(|point| ms(&point["at"])).chain([range.end]);
    items(points).iter().zip(ends).map(|(point, end)| (point, ms(&point["at"])..end)).collect()
}

async fn check_sla(day: &Day, processes: &[Value], query: &str) {
    let (report, now) = (read(&day.stage.operator, &format!("/sla?{query}")).await, now());
    let (range, mut all_met, mut all_missed) = (covered(&report), 0, 0);
    for (flow, allowed_share) in items(&report["flows"]).iter().zip([0.5, 0.01]) {
        let cohort = accepted(processes, &flow["name"], &range);
        assert_sla_figures(&flow["total"], &cohort, now);
        for (point, step) in steps(&flow["points"], &range) {
            assert_sla_figures(point, &accepted(processes, &flow["name"], &step), now);
        }
        let tally = |verdicts: &[Verdict]| {
            let causes =
                verdicts.iter().filter_map(|v| if let Verdict::Missed(cause) = v { Some(*cause) } else { None });
            let (causes, met) = (occurrences(causes), verdicts.iter().filter(|v| **v == Verdict::Met).count());
            let missed: usize = causes.values().sum();
            (causes, met, missed, (met + missed) as f64 * allowed_share)
        };
        let (causes, met, missed, budget) = tally(&cohort.iter().map(|p| verdict(p, now).0).collect::<Vec<_>>());
        (all_met, all_missed) = (all_met + met, all_missed + missed);
        let of_flow = || accepted(processes, &flow["name"], &(0..i64::MAX)).into_iter().map(|p| verdict(p, now));
        let lately: Vec<_> = of_flow().filter(|(_, fell)| *fell >= now - HOUR).map(|(verdict, _)| verdict).collect();
        let (_, _, missed_lately, budget_lately) = tally(&lately);
        let expected = json!({
            "budget": budget, "burn_rate": missed as f64 / budget, "budget_left_percent": 100.0 - 100.0 * missed as f64 / budget,
            "on_target": missed as f64 <= budget, "burn_rate_last_hour": missed_lately as f64 / budget_lately,
        });
        assert_holds(flow, expected);
        let half = flow["within_ms"].as_i64().unwrap() / 2;
        let at_risk = of_flow().filter(|(verdict, due)| *verdict == Verdict::Undecided && due - now < half).count();
        assert_eq!((&flow["at_risk"], at_risk > 0), (&json!(at_risk), flow["name"] == "checks"));

        assert_eq!(items(&flow["misses"]).len(), causes.len(), "{} and {causes:?}", flow["misses"]);
        for misses in items(&flow["misses"]) {
            let (name, cause) = (flow["name"].as_str().unwrap(), misses["cause"].as_str().unwrap());
            assert_eq!(misses["count"], causes[cause], "{cause}");
            let link =
                format!("/processes?flow={name}&missed={cause}&from={}&to={}", Time(range.start), Time(range.end));
            assert_eq!(items(&read(&day.stage.operator, &link).await["items"]).len(), causes[cause]);
        }
    }
    assert_holds(
        &report,
        json!({"met": all_met, "missed": all_missed, "percent": share(all_met, all_met + all_missed)}),
    );
}

fn check_vendor(day: &Day, processes: &[Value], vendor: &str, report: &Value) {
    let range = covered(report);
    for (point, step) in steps(&report["points"], &range) {
        let replied = replies(processes, vendor, &step);
        let expected = json!({
            "good": ended_in(&replied, GOOD), "rejected": ended_in(&replied, &["rejected"]), "errors": ended_in(&replied, ERRORS),
            "retries": replied.iter().filter(|reply| reply.is_retry).count(),
        });
        assert_holds(point, expected);
        assert_percentile(&point["p50_ms"], 50, latencies(&replied));
        assert_percentile(&point["p95_ms"], 95, latencies(&replied));
    }

    let (total, replied) = (&report["total"], replies(processes, vendor, &range));
    let in_range = |entry: &&Value| range.contains(&ms(&entry["at"]));
    let arrived: Vec<_> = arrivals(processes).into_iter().filter(|arrival| range.contains(&arrival.at)).collect();
    let count = |is: &dyn Fn(&Arrival) -> bool| arrived.iter().filter(|arrival| is(arrival)).count();
    let is_from = |arrival: &Arrival| arrival.from.as_deref() == Some(vendor);
    let (sent, moved) = (count(&|arrival| arrival.to == vendor), count(&is_from));
    let has_result = |process: &&Value| {
        let heard = [entries(process, "reply", vendor), entries(process, "callback", vendor)].concat();
        heard
            .into_iter()
            .filter(in_range)
            .any(|entry| entry["outcome"] == "succeeded" || entry["outcome"] == "rejected")
    };
    let results: Vec<&Value> = processes.iter().filter(has_result).collect();
    let wrong: Vec<&Value> =
        results.iter().copied().filter(|p| day.marked_wrong.iter().any(|id| p["id"] == *id)).collect();
    let expected = json!({
        "attempts": replied.len(),
        "success_percent": share(ended_in(&replied, GOOD), replied.len()),
        "error_percent": share(ended_in(&replied, ERRORS), replied.len()),
        "retry_percent": share(replied.iter().filter(|reply| reply.is_retry).count(), replied.len()),
        "silent": processes.iter().flat_map(|process| entries(process, "silence", vendor)).filter(in_range).count(),
        "processes": sent,
        "taken_over": count(&|arrival| arrival.to == vendor && arrival.from.is_some()),
        "moved_away": moved,
        "moved_percent": share(moved, sent + count(&|arrival| is_from(arrival) && !arrival.was_tried_first)),
        "results": results.len(), "wrong": wrong.len(), "wrong_percent": share(wrong.len(), results.len()),
    });
    assert_holds(total, expected);
    let listed = |list: &Value| {
        let pair = |each: &Value| (each["name"].as_str().unwrap().to_owned(), each["count"].as_u64().unwrap() as usize);
        items(list).iter().map(pair).collect::<std::collections::BTreeMap<_, _>>()
    };
    let outcomes = replied.iter().map(|reply| reply.entry["outcome"].as_str().unwrap().to_owned());
    assert_eq!(listed(&report["outcomes"]), occurrences(outcomes));
    for percent in [50, 95, 99] {
        assert_percentile(&total[format!("p{percent}_ms")], percent, latencies(&replied));
    }
    let wait = |process: &Value| {
        let answer = entries(process, "callback", vendor).into_iter().find(in_range)?;
        Some(ms(&answer["at"]) - ms(&entries(process, "reply", vendor)[0]["at"]))
    };
    assert_percentile(&total["answer_p50_ms"], 50, processes.iter().filter_map(wait).collect());
    assert_percentile(&total["answer_p95_ms"], 95, processes.iter().filter_map(wait).collect());

    let labelled = |among: &[&Value], label: &Value| among.iter().filter(|process| process["label"] == *label).count();
    assert_eq!(items(&total["verdicts"]).len(), occurrences(results.iter().filter_map(|p| p["label"].as_str())).len());
    for verdict in items(&total["verdicts"]) {
        let label = &verdict["label"];
        assert_holds(verdict, json!({"count": labelled(&results, label), "wrong": labelled(&wrong, label)}));
    }
    assert_eq!(items(&report["wrong_results"]).len(), wrong.len());
    let failed = replied.iter().filter(|reply| ERRORS.iter().any(|outcome| reply.entry["outcome"] == *outcome));
    assert_eq!(listed(&report["errors"]), occurrences(failed.map(|reply| format!("HTTP {}", reply.entry["status"]))));
}

async fn check_outage(day: &Day, processes: &[Value]) {
    let report = read(&day.stage.operator, &format!("/vendors/a/report?{THE_DAY}")).await;
    let [outage] = items(&report["outages"]) else { panic!("{:#}", report["outages"]) };
    let down_at = at(MIDNIGHT) + A_DOWN.start * QUARTER;
    let since = replies(processes, "a", &(down_at..i64::MAX));
    let first =
        |outcome: &str| since.iter().filter(|r| r.entry["outcome"] == outcome).map(|r| ms(&r.entry["at"])).min();
    let (began, ended) = (first("unknown").unwrap(), first("succeeded").unwrap());
    assert_eq!((ms(&outage["began_at"]), ms(&outage["ended_at"])), (began, ended));
    assert_holds(&report["total"], json!({"outages": 1, "outage_ms": ended - began}));

    let range = ms(&outage["from"])..ms(&outage["to"]);
    let cohort = accepted(processes, &json!("notices"), &range);
    let expected = json!({
        "length_ms": ended - began, "trips": 1,
        "failures": ended_in(&replies(processes, "a", &range), ERRORS),
        "moved_away": arrivals(processes).iter().filter(|a| range.contains(&a.at) && a.from.as_deref() == Some("a")).count(),
        "accepted": cohort.len(),
        "missed": cohort.iter().filter(|process| matches!(verdict(process, now()).0, Verdict::Missed(_))).count(),
    });
    assert_holds(outage, expected);
    let kinds = occurrences(items(&report["marks"]).iter().map(|mark| mark["kind"].as_str().unwrap()));
    assert_eq!((kinds["closed"], kinds["paused"], kinds["resumed"]), (1, 1, 1));
    assert!(kinds["opened"] > 1, "failed probes reopen the breaker within one outage");
}

async fn check_that_reports_outlive_retention(day: &Day) {
    let stage = &day.stage;
    let reports = async || {
        let sla = read(&stage.operator, &format!("/sla?flow=notices&{THE_DAY}")).await;
        let vendor = read(&stage.operator, &format!("/vendors/c/report?{THE_DAY}")).await;
        let flow = &sla["flows"][0];
        [&flow["total"], &flow["points"], &flow["misses"], &vendor["total"]["verdicts"], &vendor["wrong_results"]]
            .map(Value::clone)
    };
    let before = reports().await;
    stage.pass(390 * DAY).await;
    eventually("retention to delete the day", async || {
        stage.pass(MINUTE).await;
        items(&read(&stage.operator, "/processes?open=false").await["items"]).is_empty().then_some(())
    })
    .await;
    assert_eq!(reports().await, before);
}
