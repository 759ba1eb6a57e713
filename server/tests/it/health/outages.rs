use super::*;
use crate::harness::Reply;
use crate::reports::{HOUR, MINUTE};

const ONE_TRY: &str = "retry = { attempts = 1 }";

#[tokio::test]
async fn a_flow_whose_vendors_are_all_dead_is_down_until_a_call_passes() {
    let world = Watched::start(ONE_TRY, TRIPS_AT_ONCE, TRIPS_AT_ONCE).await;
    [&world.a, &world.b].into_iter().for_each(|vendor| vendor.always(Reply::status(503)));
    world.run(1).await;
    assert_eq!(kinds(&world.healths(["down", "stopped", "stopped"]).await), ["no_vendor", "review"]);
    world.hear("no_vendor", 1, 0).await;
    world.wait(10).await;
    world.healths(["down", "testing", "testing"]).await;

    world.stage.pass(8 * HOUR).await;
    let overview = world.healths(["down", "untested", "untested"]).await;
    assert_says(text(&overview["sentence"]), &["Work in work has stopped"]);
    assert_says(&world.hear("breaker_open", 4, SECOND).await, &["is untested", "counts as down"]);
    assert_eq!(resolutions(&world.chat, "no_vendor"), [false]);

    world.a.always(Reply::status(200));
    world.run(1).await;
    world.healths(["ok", "healthy", "untested"]).await;
    world.hear("no_vendor", 2, 10 * SECOND).await;
}

#[tokio::test]
async fn the_outage_of_a_standby_ends_at_its_last_evidence_and_leaves_it_untested() {
    let world = Watched::start(ONE_TRY, "", TRIPS_AT_ONCE).await;
    world.a.always(Reply::status(503));
    world.b.always(Reply::status(503));
    for _ in 0..4 {
        world.run(1).await;
        world.hear("breaker_open", 1, 0).await;
        world.wait(15).await;
    }
    world.a.always(Reply::status(200));
    world.run(10).await;
    world.healths(["ok", "healthy", "testing"]).await;

    world.wait(5).await;
    let overview = world.healths(["ok", "healthy", "untested"]).await;
    assert_eq!(named(&overview, "vendors", "b")["breaker"], "half_open");
    let ending = world.hear("breaker_open", 2, 0).await;
    assert_says(&ending, &["Resolved after 45 s: b is untested."]);
    world.stage.pass(9 * MINUTE).await;
    let report = read(&world.stage.operator, "/vendors/b/report").await;
    assert_eq!([&report["total"]["outages"], &report["total"]["outage_ms"]], [1, 45 * SECOND]);
    let alerts = read(&world.stage.operator, "/alerts").await;
    let of_b = items(&alerts["ended"]).iter().find(|alert| alert["subject"] == "b").unwrap();
    assert_says(text(&of_b["ending"]), &["b is untested"]);

    let history = named(&world.see("the present", |_| true).await, "vendors", "b")["breaker_history"].clone();
    let states = Vec::from_iter(items(&history).iter().map(|span| text(&span["breaker"])));
    assert_eq!(states, [&["closed"][..], &["open", "half_open"].repeat(4)].concat());
}

#[tokio::test]
async fn a_flapping_breaker_is_one_alert_that_says_how_often_and_one_outage() {
    let world = Watched::start(&format!("{ONLY_A}\n{ONE_TRY}\non_exhausted = 'fail'"), TRIPS_AT_ONCE, "").await;
    for round in 0..25 {
        for (status, wait) in [(503, 10 * SECOND), (200, 5 * SECOND)] {
            world.a.always(Reply::status(status));
            world.run(1).await;
            if round == 0 {
                assert_says(
                    &world.hear("breaker_open", 1, 0).await,
                    &["a is stopped", "No other vendor can take work"],
                );
            }
            world.stage.pass(wait).await;
        }
    }
    world.run(5).await;
    assert_says(&world.hear("breaker_open", 2, 20 * SECOND).await, &["passed its tests", "on and off, 25 times"]);
    world.assert_told_once("breaker_open", "/vendors/a");
    assert_eq!(world.told(), ["breaker_open"]);

    let report = read(&world.stage.operator, "/vendors/a/report").await;
    let [outage] = items(&report["outages"]) else { panic!("{report:#}") };
    assert_eq!([&outage["trips"], &outage["failures"], &outage["length_ms"]], [25, 25, 24 * 15_000 + 10_000]);
    assert_eq!(items(&report["marks"]).iter().map(|mark| &mark["kind"]).collect::<Vec<_>>(), ["opened", "closed"]);
}

#[tokio::test]
async fn the_time_between_two_outages_is_not_time_down() {
    let world = Watched::start(&format!("{ONLY_A}\n{ONE_TRY}"), TRIPS_AT_ONCE, "").await;
    for (status, wait) in [(503, 10 * SECOND), (200, 2 * MINUTE), (503, 10 * SECOND), (200, SECOND)] {
        world.a.always(Reply::status(status));
        world.run(1).await;
        world.stage.pass(wait).await;
    }
    let report = read(&world.stage.operator, "/vendors/a/report").await;
    assert_eq!([&report["total"]["outages"], &report["total"]["outage_ms"]], [2, 20 * SECOND]);
}

#[tokio::test]
async fn a_stopped_vendor_that_comes_back_rejecting_everything_is_news() {
    let world = Watched::start(ONE_TRY, TRIPS_AT_ONCE, "").await;
    world.a.always(Reply::status(503));
    world.run(1).await;
    world.hear("breaker_open", 1, 0).await;
    world.a.always(Reply::status(400));
    world.wait(10).await;
    for _ in 0..12 {
        world.run(1).await;
    }
    let overview = world.healths(["failing", "failing", "healthy"]).await;
    assert_eq!(remedies(leads(&overview)[0]), ["switch_priority work"]);
    assert_says(&world.hear("failing", 1, 3 * SECOND).await, &["a rejected"]);
    assert_eq!(resolutions(&world.chat, "breaker_open"), [false]);
}
