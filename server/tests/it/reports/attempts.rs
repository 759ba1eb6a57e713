//! The export of attempts as evidence: each row is its own attempt's, and what is missing is said.

use reqwest::Method;
use serde_json::json;

use super::{ms, read, sheet};
use crate::engine::{Setup, call_back};
use crate::harness::{Reply, eventually};

const EXPORT: &str = "/vendors/a/attempts.csv";

#[tokio::test]
async fn each_attempt_has_the_ref_that_the_vendor_gave_it() {
    let world = Setup { a: "submit.ref = 'body.id'", ..Setup::default() }.start().await;
    world.a.answer(|request| async move {
        match request.index {
            0 => Reply::status(503),
            1 => Reply::json(503, json!({"id": "refused"})),
            _ => Reply::json(200, json!({"id": "taken"})),
        }
    });
    world.app.await_state(&world.submit(0).await, "succeeded").await;
    let rows = sheet(&world.app.viewer, EXPORT).await;
    let cells = Vec::from_iter(rows.iter().map(|row| [&row["http_status"], &row["vendor_ref"]]));
    assert_eq!(cells, [["503", ""], ["503", "refused"], ["200", "taken"]]);
}

#[tokio::test]
async fn a_ref_that_only_a_callback_gives_goes_to_the_attempt_that_was_taken() {
    let a = "submit.json = { notify = '{{ callback_url }}' }\n\
             callback = { verify = { scheme = 'url' }, ref = 'body.id', rules = [{ when = 'true', then = 'succeeded' }] }";
    let world = Setup { a, ..Setup::default() }.start().await;
    world.a.answer(|request| async move { Reply::status(if request.index == 0 { 429 } else { 202 }) });
    let id = world.submit(0).await;
    world.app.await_state(&id, "waiting").await;
    call_back(world.a.requests()[1].json()["notify"].as_str().unwrap(), json!({"id": "later"})).await;
    world.app.await_state(&id, "succeeded").await;
    let rows = sheet(&world.app.viewer, EXPORT).await;
    let cells = Vec::from_iter(rows.iter().map(|row| [&row["later_answer"], &row["vendor_ref"]]));
    assert_eq!(cells, [["", ""], ["succeeded", "later"]]);
}

#[tokio::test]
async fn what_retention_has_deleted_is_said_even_after_retention_is_raised() {
    let mut world = Setup { top: "retention = '1s'", ..Setup::default() }.start().await;
    world.submit_many(3).await;
    eventually("retention", async || world.list("").await.is_empty().then_some(())).await;
    world.app.restart_with(&Setup::default().config(&world.a, &world.b, &world.receiver)).await;
    let kept = world.submit(3).await;
    let sent = world.app.await_state(&kept, "succeeded").await;

    let rows = sheet(&world.app.viewer, EXPORT).await;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["process"].as_str())), ["", &kept]);
    assert!(rows[0]["sent_at"].starts_with("INCOMPLETE: attempts sent before 2"), "{rows:?}");
    let file = world.app.viewer.request(Method::GET, EXPORT).send().await.unwrap();
    assert!(file.headers()["content-disposition"].to_str().unwrap().contains("-incomplete.csv"));
    assert!(ms(&read(&world.app.viewer, "/vendors/a/report").await["attempts_kept_from"]) < ms(&sent["created_at"]));

    assert!(read(&world.app.viewer, "/vendors/b/report").await["attempts_kept_from"].is_null(), "b has lost nothing");
    assert!(sheet(&world.app.viewer, "/vendors/b/attempts.csv").await.is_empty());
}

#[tokio::test]
async fn attempts_that_a_full_timeline_has_no_room_for_are_counted() {
    const SENT: usize = 200;
    let setup = Setup { flow: "vendors = ['a']\nretry = { first = '1ms', max = '1ms' }", ..Setup::default() };
    let world = setup.start().await;
    world.a.answer(|request| async move { Reply::status(if request.index + 1 < SENT { 503 } else { 200 }) });
    let id = world.submit(0).await;
    world.app.await_state(&id, "succeeded").await;
    let mut rows = sheet(&world.app.viewer, EXPORT).await;
    let gap = rows.pop().unwrap().remove("sent_at").unwrap();
    assert!(gap.starts_with(&format!("INCOMPLETE: {id} had {} more attempts", SENT - rows.len())), "{gap}");
    assert!(rows.iter().all(|row| row["outcome"] != "succeeded"), "the success was of an attempt that is not listed");
}
