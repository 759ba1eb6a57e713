//! Work that is answered in time, and fails.

use serde_json::json;

use super::stage::Stage;
use super::{HOUR, at, read, sheet};
use crate::engine::Setup;
use crate::harness::{Mock, Reply};

#[tokio::test]
async fn a_flow_whose_vendor_rejects_everything_is_failing_however_punctual() {
    let world = Setup::default().start().await;
    world.a.always(Reply::status(400));
    world.submit_many(60).await;
    world.await_count("failed", 60).await;

    let report = read(&world.app.viewer, "/sla").await;
    assert_eq!(report["sentence"], "In work, 60 processes failed, out of 60 that finished.");
    assert_eq!([&report["standing"], &report["flows"][0]["standing"]], ["failing"; 2]);
    assert_eq!([&report["met"], &report["failed"], &report["flows"][0]["total"]["failed_in_time"]], [60; 3]);
    let total = &sheet(&world.app.viewer, "/sla.csv").await[0];
    let cells = ["percent", "failed", "failed_percent", "standing"].map(|name| &total[name]);
    assert_eq!(cells, ["100", "60", "100", "failing"]);
}

#[tokio::test]
async fn one_rejection_is_named_but_makes_no_flow_failing_and_several_failing_flows_share_a_sentence() {
    let other = "[flows.other]\nvendors = ['a']\nsafe_to_repeat = true";
    let world = Setup { top: other, ..Setup::default() }.start().await;
    world.a.always(Reply::status(400));
    world.app.await_state(&world.submit(0).await, "failed").await;
    assert_eq!(read(&world.app.viewer, "/sla").await["standing"], "with_failures");

    for flow in ["work", "other"].repeat(10) {
        world.app.await_state(&world.app.submit(flow, json!({})).await, "failed").await;
    }
    let report = read(&world.app.viewer, "/sla").await;
    assert_eq!(report["sentence"], "In other and work, half or more of the processes failed.");
}

#[tokio::test]
async fn a_few_rejections_are_ordinary_and_a_bad_hour_in_a_good_day_is_not() {
    let (vendor, receiver) = (Mock::new(), Mock::new());
    vendor.answer(|request| async move { Reply::status(if request.json()["bad"] == true { 400 } else { 200 }) });
    let stage = Stage::start(&Setup::default().config(&vendor, &vendor, &receiver), at("2026-12-24T00:00:00Z")).await;
    let standing_after = async |good: usize, bad: usize| {
        for n in 0..good + bad {
            stage.submit("work", json!({"bad": n < bad})).await;
        }
        stage.settle().await;
        stage.pass(HOUR).await;
        read(&stage.operator, "/sla").await
    };
    let report = standing_after(120, 2).await;
    assert_eq!((&report["standing"], &report["failed"]), (&json!("on_target"), &json!(2)));
    let report = standing_after(0, 10).await;
    assert_eq!(report["standing"], "with_failures");
    assert_eq!(report["sentence"], "work was on time, but 12 processes failed, out of 132 that finished.");
}
