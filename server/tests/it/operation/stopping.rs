use rustix::process::Signal;
use serde_json::json;

use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{Setup, call_back, hold};
use crate::harness::{Reply, TestApp, eventually};

async fn stop(app: &TestApp) {
    app.signal(Signal::TERM);
    let ready = format!("{}/readyz", app.url());
    eventually("it to be unready", async || (app.anonymous().get(&ready).await.status == 503).then_some(())).await;
}

#[tokio::test]
async fn sigterm_finishes_the_calls_in_flight_and_starts_no_others() {
    let a = "timeout = '5m'\npool = { core = 2, max = 2 }";
    let mut world = Setup { flow: "safe_to_repeat = false", a, ..Setup::default() }.start().await;
    let gate = hold(&world.a, Reply::status(200));
    for n in 0..5 {
        world.submit(n).await;
    }
    world.a.await_requests(2).await;
    stop(&world.app).await;
    gate.open();
    assert!(world.app.exit_status().await.success());
    assert_eq!(world.a.count(), 2);

    world.app.restart().await;
    world.await_count("succeeded", 5).await;
    assert_eq!(world.a.count(), 5, "nothing was in doubt, and nothing was sent twice");
}

#[tokio::test]
async fn until_then_it_takes_submits_and_callbacks_and_keeps_no_caller_waiting() {
    let mut world = Setup { flow: "vendors = ['a']", a: CALLS_BACK, ..Setup::default() }.start().await;
    let waiting = world.submit(0).await;
    world.app.await_state(&waiting, "waiting").await;
    let gate = hold(&world.a, Reply::status(202));
    let patient = world.app.app.with_header("prefer", "wait=60");
    let caller =
        tokio::spawn(async move { patient.post("/processes", json!({"flow": "work", "input": {"n": 1}})).await });
    world.a.await_requests(2).await;

    stop(&world.app).await;
    assert_eq!(caller.await.unwrap().expect(202).body["state"], "calling");
    let late = world.submit(2).await;
    assert_eq!(call_back(&address(&world, 0).await, json!({"state": "done"})).await, 200);
    assert_eq!(world.app.process(&waiting).await["state"], "succeeded");
    gate.open();
    assert!(world.app.exit_status().await.success());
    assert_eq!((world.a.count(), world.receiver.count()), (2, 0));

    world.app.restart().await;
    world.app.await_state(&late, "waiting").await;
}

#[tokio::test]
async fn an_open_connection_gets_an_answer_that_closes_it() {
    let mut app = TestApp::start("").await;
    let ready = format!("{}/healthz", app.url());
    app.viewer.get(&ready).await.expect(200);
    app.signal(Signal::TERM);
    // One connection serves all of these, so none is refused before it is told.
    while app.viewer.get(&ready).await.expect(200).header("connection") != "close" {}
    assert!(app.exit_status().await.success());
}
