//! Masses of work, and what must still get its turn among them.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use tokio::net::TcpStream;

use super::clock::HOUR;
use super::polling::{answer_polls, is_poll, polled};
use super::{Setup, entries_of};
use crate::harness::{Folder, Reply, eventually};

#[tokio::test]
async fn after_downtime_every_deadline_waits_for_its_last_poll_at_the_vendors_rate() {
    let (flow, a) = ("vendors = ['a']\non_deadline = 'fail'", polled("", "2h"));
    let mut world = Setup { flow, a: &a, ..Setup::default() }.start_with_own_clock().await;
    answer_polls(&world, "done");
    world.submit_many(160).await;
    world.await_count("waiting", 160).await;
    world.app.terminate().await;
    world.app.set_clock_ahead(HOUR);

    // The polls now take longer than one lease.
    let a = a.replace("timeout = '5m'", "timeout = '1s'\nrate = '20/s'");
    world
        .app
        .restart_with(&Setup { flow, a: &a, ..Setup::default() }.config(&world.a, &world.b, &world.receiver))
        .await;
    world.await_count("waiting", 0).await;
    let counts = world.overview().await["flows"][0]["counts"].clone();
    assert_eq!((&counts["succeeded"], &world.vendor("a").await["breaker"]), (&json!(160), &json!("closed")));
}

#[tokio::test]
async fn new_work_keeps_most_of_a_rate_that_polls_would_use_up() {
    let world = Setup { a: &polled("rate = '50/s'", "100ms"), ..Setup::default() }.start().await;
    answer_polls(&world, "working");
    world.app.operator.post("/vendors/a/pause", json!({"reason": "r"})).await.expect(200);
    world.app.operator.post("/vendors/b/pause", json!({"reason": "r"})).await.expect(200);
    world.submit_many(120).await;
    world.app.operator.post("/vendors/a/resume", json!({"reason": "r"})).await.expect(200);
    world.await_count("waiting", 120).await;
    let requests = world.a.requests();
    let last_submit = requests.iter().rposition(|request| !is_poll(request)).unwrap();
    assert!((130..200).contains(&last_submit), "the 120th submit was request {last_submit}");
}

#[tokio::test]
async fn a_new_process_is_retried_and_published_ahead_of_thousands_that_pass_their_deadline() {
    const OLD: usize = 6_000;
    let setup = Setup { flow: "vendors = ['a']\npublish.pool = { core = 4, max = 4 }", ..Setup::default() };
    let mut world = setup.start_with_own_clock().await;
    let until = Timestamp::now() + Duration::from_secs(600);
    world.app.operator.post("/vendors/a/pause", json!({"reason": "r", "until": until.to_string()})).await.expect(200);
    world.submit_many(OLD).await;
    world.app.terminate().await;
    world.app.set_clock_ahead(HOUR);
    world.a.answer(|request| async move { Reply::status(if request.index == 0 { 503 } else { 200 }) });
    world.app.restart().await;

    let id = world.submit(OLD).await;
    world.app.await_process(&id, "delivered", |process| process["publication"]["state"] == "delivered").await;
    let place = world.receiver.requests().iter().position(|request| request.json()["data"]["id"] == id);
    assert!(place < Some(OLD / 4), "it was publication {place:?}");
    assert_eq!(world.a.count(), 2);
}

async fn await_shortage(world: &super::World) {
    eventually("the cause on the overview", async || {
        let attention = world.overview().await["attention"].to_string();
        attention.contains("short of open files").then_some(())
    })
    .await;
    assert!(world.app.logs().contains("short of open files"));
}

#[tokio::test]
async fn pools_larger_than_the_limit_on_open_files_wait_and_blame_no_vendor() {
    let limits = "pool = { core = 200, max = 200 }\nbreaker.consecutive = 1\ntimeout = '1m'";
    let setup = Setup { a: limits, b: limits, ..Setup::default() };
    let world = setup.start_in(|config| Folder::new(config).open_files(160)).await;
    let gate = super::hold(&world.a, Reply::status(200));
    for n in 0..200 {
        world.submit(n).await;
    }
    await_shortage(&world).await;
    gate.open();
    world.await_count("succeeded", 200).await;
    assert_eq!((world.a.count(), &world.vendor("a").await["breaker_since"]), (200, &json!(null)));
}

#[tokio::test]
async fn a_request_that_finds_no_file_to_open_costs_no_attempt_and_blames_no_vendor() {
    let setup = Setup { flow: "retry.attempts = 1", a: "breaker.consecutive = 1", ..Setup::default() };
    let world = setup.start_in(|config| Folder::new(config).open_files(100)).await;
    // This client's connection stays open, and the others take every file that is left.
    world.app.app.get("/processes/p_00000000000").await.expect(404);
    let mut hogs = Vec::new();
    for _ in 0..100 {
        hogs.push(TcpStream::connect(world.app.address()).await.unwrap());
    }
    tokio::time::sleep(Duration::from_millis(500)).await;
    let id = world.submit(1).await;
    eventually("the shortage", async || {
        (world.app.logs().contains("short of") || world.app.logs().contains("Breaker")).then_some(())
    })
    .await;
    drop(hogs);
    let process = world.app.await_state(&id, "succeeded").await;
    assert_eq!((&process["vendor"], &process["attempts"]), (&json!("a"), &json!(1)));
    assert!(entries_of(&process, "backoff")[0]["text"].as_str().unwrap().contains("short of open files"));
    await_shortage(&world).await;
}
