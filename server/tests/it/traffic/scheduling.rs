use serde_json::json;

use super::{CLEAN, HOUR, ahead, assert_says, with_own_clock, work};
use crate::desk::fields;
use crate::engine::{Setup, numbers};
use crate::harness::Mock;
use crate::reports::{ms, read};

const ONE_VENDOR: Setup = Setup { flow: "vendors = ['a']", a: "", b: "", top: "" };

#[tokio::test]
async fn it_waits_through_a_restart_and_takes_its_place_on_its_key_at_its_time() {
    let mut world = with_own_clock(ONE_VENDOR).await;
    let not_before = ahead(HOUR);
    let id = world.submit_body(work(2, json!({"order_key": "kim", "not_before": not_before}))).await;
    world.app.await_state(&world.submit_on("kim", 0).await, "succeeded").await;
    world.switch("a", "pause").await;
    let meanwhile = world.submit_on("kim", 1).await;
    world.app.restart().await;
    let waiting = world.app.process(&id).await;
    assert_eq!(fields(&waiting, "state scheduled not_before blocked_by"), json!(["queued", true, not_before, null]));
    assert_eq!(ms(&waiting["deadline_at"]) - ms(&waiting["not_before"]), 30 * 60_000);
    assert_says(&waiting["story"], "It is scheduled");
    assert_eq!(world.list("scheduled=true").await, [id.as_str()]);
    assert_eq!(world.list("scheduled=false&state=queued").await, [meanwhile.as_str()]);
    assert_eq!(world.recount().await, CLEAN);

    world.app.set_clock_ahead(HOUR + 1);
    let begun = world.app.await_process(&id, "its time", |process| process["scheduled"] == false).await;
    assert_eq!(begun["blocked_by"], meanwhile);
    let later = world.submit_on("kim", 3).await;
    assert_eq!(world.recount().await, CLEAN);
    world.switch("a", "resume").await;
    world.app.await_state(&later, "succeeded").await;
    assert_eq!(numbers(&world.a), [0, 1, 2, 3]);
    assert_says(&world.app.process(&id).await["story"], "after the time for which it was scheduled");
    assert!(world.list("scheduled=true").await.is_empty());
}

#[tokio::test]
async fn it_is_no_backlog_is_in_no_report_and_can_be_cancelled() {
    let chat = Mock::new();
    let flow = "stuck_after = '1ms'\nsla.within = '1ms'\ndeadline = '1ms'\nqueue = 20";
    let world = Setup { flow, top: &format!("alerts.url = '{}'", chat.url()), ..Setup::default() }.start().await;
    let mut ids = Vec::new();
    for n in 0..10 {
        ids.push(world.submit_body(work(n, json!({"order_key": "kim", "not_before": ahead(HOUR)}))).await);
    }
    assert_says(&world.app.process(&ids[0]).await["actions"], "taken off the schedule");
    let cancelled = world.act(&ids[0], "cancel", json!({})).await.expect(200).body;
    assert_eq!(fields(&cancelled, "state scheduled"), json!(["cancelled", false]));
    world.await_count("cancelled", 1).await;
    world.app.await_process(&ids[0], "its publication", |process| process["publication"]["told"] == true).await;

    let overview = world.overview().await;
    let flow = &overview["flows"][0];
    assert_eq!(fields(&flow["backlog"], "queued blocked scheduled oldest_wait_ms"), json!([0, 0, 9, null]));
    assert_eq!(json!([flow["counts"]["queued"], flow["stuck"], overview["attention"]]), json!([9, 0, []]));
    let metrics = world.app.viewer.get(&format!("{}/metrics", world.app.url())).await.text;
    for sample in ["scheduled_processes{flow=\"work\"} 9", "oldest_queued_seconds{flow=\"work\"} 0"] {
        assert!(metrics.contains(sample), "{metrics}");
    }
    let report = read(&world.app.viewer, "/sla").await;
    assert_eq!(fields(&report["flows"][0]["total"], "accepted missed left_out undecided"), json!([0, 0, 0, 0]));
    assert_eq!((chat.count(), world.a.count()), (0, 0));
    assert_eq!(world.recount().await, CLEAN);
}

#[tokio::test]
async fn a_recount_gives_it_back_its_time_and_its_key() {
    let mut world = with_own_clock(ONE_VENDOR).await;
    world.switch("a", "pause").await;
    let first = world.submit_body(work(1, json!({"order_key": "kim", "not_before": ahead(HOUR)}))).await;
    world.submit_on("kim", 0).await;
    let last = world.submit_body(work(2, json!({"order_key": "kim", "not_before": ahead(3 * HOUR)}))).await;
    world.app.set_clock_ahead(HOUR + 1);
    world.app.await_process(&first, "its time", |process| process["scheduled"] == false).await;
    world.app.kill();
    world.app.alter("DELETE FROM key_holders").await;
    world.app.alter("UPDATE processes SET wall_wake_at = NULL, place = NULL").await;

    let told = world.recount().await;
    assert!(
        told.contains(&format!("{first}: place")) && told.contains(&format!("{last}: wall_wake_at, place")),
        "{told}"
    );
    assert_eq!(world.recount().await, CLEAN);
    world.app.restart().await;
    world.switch("a", "resume").await;
    world.app.await_state(&first, "succeeded").await;
    world.app.set_clock_ahead(3 * HOUR + 1);
    world.app.await_state(&last, "succeeded").await;
    assert_eq!(numbers(&world.a), [0, 1, 2]);
}
