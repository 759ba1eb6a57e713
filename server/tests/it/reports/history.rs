//! Thirteen months of rollups. To time the reports: `cargo test --release -p seawall --test it thirteen_months -- --nocapture`.

use std::time::Instant;

use seawall::store::Rows;
use seawall_api::{Cause, Outcome, Time};
use seawall_policy::tally::Tally;

use super::stage::Stage;
use super::{DAY, HOUR, MINUTE, at, items, ms, read};
use crate::engine::Setup;
use crate::harness::Mock;

const NOW: &str = "2027-03-20T10:07:00Z";
const QUARTER: i64 = 15 * MINUTE;
/// Processes in each quarter of an hour. One more misses its SLA.
const MET: i64 = 99;

/// Durations from 20 ms to a minute, which makes a row as long as a busy installation's.
fn quarter_of_an_hour(is_flow: bool) -> Tally {
    let mut tally = Tally::default();
    let durations = if is_flow { &mut tally.time_to_finish } else { &mut tally.latency };
    (0..MET).for_each(|n| durations.record((20.0 * 1.085_f64.powi(n as i32)) as i64));
    if is_flow {
        (tally.arrived, tally.met, tally.missed) = (MET as u64 + 1, MET as u64, [(Cause::Queued, 1)].into());
    } else {
        tally.outcomes = [(Outcome::Succeeded, MET as u64)].into();
    }
    tally
}

async fn seed(stage: &Stage, end: i64) {
    let mut tx = stage.service.state().db.write().await.unwrap();
    for (kind, name) in [("flow", "work"), ("vendor", "a")] {
        let quarter = quarter_of_an_hour(kind == "flow");
        for span in [QUARTER, HOUR, DAY] {
            let tally = Tally::sum(std::iter::repeat_n(&quarter, (span / QUARTER) as usize));
            let tally = serde_json::to_string(&tally).unwrap();
            let rows: Rows = (1..=398 * DAY / span).map(|back| (kind, name, span, end - back * span, &tally)).collect();
            let insert = "INSERT INTO rollups (kind, name, span, at, tally) SELECT * FROM given";
            tx.write_rows("kind TEXT, name TEXT, span BIGINT, at BIGINT, tally TEXT", rows, insert).await.unwrap();
        }
    }
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn thirteen_months_add_up_in_any_range_and_zone() {
    let mock = Mock::new();
    let stage = Stage::start(&Setup::default().config(&mock, &mock, &mock), at(NOW)).await;
    let end = at("2027-03-20T00:00:00Z");
    seed(&stage, end).await;
    let days_back = |days: i64| format!("from={}&to={}", Time(end - days * DAY + 7 * MINUTE), Time(end - 4 * DAY));
    let ranges = ["period=13mo", "period=last_month", "period=30d", "period=yesterday"].map(str::to_owned);
    for range in ranges.into_iter().chain([days_back(5), days_back(38), days_back(185)]) {
        for tz in ["UTC", "America/New_York", "Asia/Kathmandu"] {
            let timed = async |path: &str| {
                let (path, started) = (format!("{path}?{range}&tz={tz}"), Instant::now());
                let report = read(&stage.operator, &path).await;
                println!("{:4} ms  {path}", started.elapsed().as_millis());
                report
            };
            let (sla, vendor) = (timed("/sla").await, timed("/vendors/a/report").await);
            let quarters = (ms(&sla["range"]["to"]).min(end) - ms(&sla["range"]["from"])) / QUARTER;
            assert_eq!((&sla["met"], &sla["missed"]), (&(quarters * MET).into(), &quarters.into()), "{range} {tz}");
            assert_eq!(vendor["total"]["attempts"], quarters * MET);
        }
    }

    let report = read(&stage.operator, "/sla?period=30d&tz=America/New_York").await;
    let short_day = items(&report["flows"][0]["points"]).iter().find(|day| day["at"] == "2027-03-14T05:00:00.000Z");
    assert_eq!(short_day.unwrap()["missed"], 23 * 4, "the clocks go forward on this day");
    let everything = read(&stage.operator, "/sla?from=1970-01-01T00:00:00Z&to=9000-01-01T00:00:00Z").await;
    assert_eq!(everything["missed"], 398 * 96);
    assert!(
        ms(&everything["range"]["from"]) > at(NOW) - 400 * DAY && ms(&everything["range"]["to"]) < at(NOW) + MINUTE
    );
    for outside in ["to=2001-01-01T00:00:00Z", "from=2040-01-01T00:00:00Z"] {
        let report = read(&stage.operator, &format!("/sla?{outside}")).await;
        assert!(report["met"] == 0 && report["percent"].is_null(), "{report}");
    }
}

#[tokio::test]
async fn a_wrong_question_is_refused_by_name() {
    let world = Setup::default().start().await;
    for (path, status, naming) in [
        ("/sla?tz=Mars/Olympus", 422, "Mars/Olympus"),
        ("/sla?flow=wrok", 404, "wrok"),
        ("/sla?flwo=work", 422, "flwo"),
        ("/sla?from=yesterday", 422, "RFC 3339"),
        ("/sla?from=2026-02-01T00:00:00Z&to=2026-01-01T00:00:00Z", 422, "later than"),
        ("/sla.csv?period=1h&to=2026-01-01T00:00:00Z", 422, "either"),
        ("/vendors/a/report?period=2y", 422, "13mo"),
        ("/vendors/z/attempts.csv", 404, "\"z\""),
        ("/flows/wrok/vendors", 404, "wrok"),
        ("/audit.csv?tz=KST", 422, "KST"),
        ("/audit.csv?limit=5", 422, "limit"),
    ] {
        world.app.viewer.get(path).await.assert_problem(status, naming);
    }
}
