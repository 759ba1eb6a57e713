use serde_json::json;

use super::{CLEAN, HOUR, ahead, assert_says, with_own_clock, work};
use crate::desk::fields;
use crate::engine::polling::{answer_polls, polled};
use crate::engine::{Setup, World, entries_of, id_of, numbers};
use crate::harness::Reply;
use crate::reports::{ms, read};

/// The columns of `sla.csv` that users' spreadsheets count on.
const RELEASED_COLUMNS: &str = "row,flow,from,to,target_percent,within_ms,accepted,met,missed,left_out,undecided,\
    percent,finished,p50_ms,p95_ms,p99_ms,budget_used_percent,missed_unknown_outcome,missed_exhausted,\
    missed_deadline,missed_undelivered,missed_retrying,missed_silent,missed_calling,missed_queued,missed_blocked,";

/// A jump of the clock counts as time that has passed only while no node runs.
async fn let_pass(world: &mut World, seconds: i64) {
    world.app.kill();
    world.app.set_clock_ahead(seconds);
    world.app.restart().await;
}

#[tokio::test]
async fn unsent_work_fails_frees_its_key_and_is_told_listed_and_reported() {
    let mut world =
        with_own_clock(Setup { flow: "vendors = ['a']\ndeadline = '5h'\nsla.within = '4h'", ..Setup::default() }).await;
    world.switch("a", "pause").await;
    let expires_at = ahead(HOUR);
    let id = world.submit_body(work(0, json!({"order_key": "kim", "expires_at": expires_at}))).await;
    let behind = world.submit_on("kim", 1).await;
    let_pass(&mut world, 2 * HOUR).await;

    let failed = world.app.await_state(&id, "failed").await;
    assert_says(&failed["story"], "It expired before it could be sent");
    assert_eq!(entries_of(&failed, "expired").len(), 1);
    assert_eq!(world.published(&id).await, ["process.failed"]);
    for seen in [&failed, &world.receiver.requests()[0].json()["data"]] {
        let expected = json!(["expired", true, expires_at, null, false, "It expired, so nothing more was sent"]);
        assert_eq!(fields(seen, "cause expired expires_at not_before scheduled reason"), expected);
    }
    assert_eq!(world.app.process(&behind).await["blocked_by"], json!(null));
    for filter in ["cause=expired", "missed=expired", "reason=expired&flow=work"] {
        assert_eq!(world.list(filter).await, [id.as_str()], "{filter}");
    }
    let misses = read(&world.app.viewer, "/sla").await["flows"][0]["misses"].clone();
    assert_eq!(misses, json!([{"cause": "expired", "text": "It expired", "count": 1}]));
    let sheet = world.app.viewer.get("/sla.csv").await.expect(200).text;
    let lines = Vec::from_iter(sheet.trim_start_matches('\u{feff}').lines());
    assert!(lines[0].starts_with(RELEASED_COLUMNS), "{}", lines[0]);
    assert!(lines[0].split(',').zip(lines[1].split(',')).any(|cell| cell == ("missed_expired", "1")), "{sheet}");

    assert_eq!(world.case(&id).await["send_again"], json!(null));
    world.act(&id, "send-again", json!({"force": true})).await.assert_problem(409, "expired");
    let job = world.preview(json!({"action": "send-again", "ids": [id]})).await;
    assert_eq!(world.run_job(&job, true).await, json!([0, 1]));
    assert!(world.skip_reason(&job, &id).await.contains("expired"));
    world.switch("a", "resume").await;
    world.app.await_state(&behind, "succeeded").await;
    assert_eq!(numbers(&world.a), [1]);
    assert_eq!(world.recount().await, CLEAN);
}

#[tokio::test]
async fn work_in_doubt_stays_for_a_person_who_cannot_send_it_again_even_by_force() {
    let flow = "vendors = ['a']\nsafe_to_repeat = false\nexpires_after = '1h'\nretry.attempts = 1";
    let mut world = with_own_clock(Setup { flow, ..Setup::default() }).await;
    world.a.answer(|request| async move { Reply::status(if request.json()["n"] == 0 { 500 } else { 401 }) });
    let (in_doubt, refused) = (world.submit(0).await, world.submit(1).await);
    world.app.await_state(&in_doubt, "review").await;
    world.app.await_state(&refused, "review").await;
    let_pass(&mut world, 2 * HOUR).await;

    assert_says(&world.app.await_state(&refused, "failed").await["story"], "It had not gone through when it expired");
    let open = world.app.await_process(&in_doubt, "expired", |process| process["expired"] == true).await;
    assert_eq!(fields(&open, "state cause"), json!(["review", "unknown_outcome"]));
    assert_says(&open["story"], "It has expired, so it cannot be retried");
    assert!(open["actions"].as_array().unwrap().iter().all(|offer| offer["action"] != "retry"), "{open}");
    world.act(&in_doubt, "retry", json!({"force": true})).await.assert_problem(409, "expired");
    let job = world.preview(json!({"action": "retry", "ids": [in_doubt]})).await;
    assert_eq!(world.run_job(&job, true).await, json!([0, 1]));
    assert!(world.skip_reason(&job, &in_doubt).await.contains("expired"));
    world.act(&in_doubt, "resolve", json!({"state": "succeeded"})).await.expect(200);
    assert_eq!(world.a.count(), 2);
}

#[tokio::test]
async fn what_a_vendor_has_is_polled_past_its_expiry_and_a_copy_expires_with_its_original() {
    let setup = Setup { flow: "expires_after = '1h'", a: &polled("", "50ms"), ..Setup::default() };
    let world = with_own_clock(setup).await;
    answer_polls(&world, "done");
    let original = world.app.await_state(&world.submit(0).await, "succeeded").await;
    assert_eq!(ms(&original["expires_at"]) - ms(&original["created_at"]), HOUR * 1000);
    answer_polls(&world, "working");
    let copy = world.act(&id_of(&original), "send-again", json!({})).await.expect(202).body;
    assert_eq!(copy["expires_at"], original["expires_at"]);

    world.app.await_state(&id_of(&copy), "waiting").await;
    world.app.set_clock_ahead(2 * HOUR);
    world.app.await_process(&id_of(&copy), "expired", |process| process["expired"] == true).await;
    answer_polls(&world, "done");
    assert_eq!(world.app.await_state(&id_of(&copy), "succeeded").await["cause"], json!(null));
}

#[tokio::test]
async fn a_story_promises_no_try_that_would_come_after_the_expiry() {
    let flow = "vendors = ['a']\ndeadline = '400d'\nretry = { first = '300d', max = '300d' }";
    let mut world = with_own_clock(Setup { flow, ..Setup::default() }).await;
    world.a.always(Reply::status(503));
    let id = world.submit_body(work(0, json!({"expires_at": ahead(100)}))).await;
    let retrying = world.app.await_state(&id, "retrying").await;
    assert_says(&retrying["story"], "It expires before the next try");
    let_pass(&mut world, 110).await;
    assert_says(&world.app.await_state(&id, "failed").await["story"], "no clear word that any went through");
    assert_eq!(world.a.count(), 1);
}

#[tokio::test]
async fn work_that_a_jump_of_the_clock_has_expired_is_not_sent() {
    let world = with_own_clock(Setup { flow: "vendors = ['a']\nexpires_after = '1h'", ..Setup::default() }).await;
    world.switch("a", "pause").await;
    let id = world.submit(0).await;
    world.app.set_clock_ahead(2 * HOUR);
    world.switch("a", "resume").await;
    assert_eq!(world.app.await_state(&id, "failed").await["cause"], "expired");
    assert_eq!(world.a.count(), 0);
}
