//! Vendors that take long, or say less than they might.

use std::time::Duration;

use serde_json::json;

use super::callbacks::{CALLS_BACK, address};
use super::polling::{answer_polls, is_poll, polled, polls};
use super::{Setup, call_back, entries_of};
use crate::harness::{Reply, eventually};

#[tokio::test]
async fn polling_goes_on_in_review_and_settles_it_also_after_a_restart() {
    let flow = "safe_to_repeat = false\ndeadline = '1s'";
    let mut world = Setup { flow, a: &polled("", "200ms"), ..Setup::default() }.start().await;
    answer_polls(&world, "working");
    let id = world.submit(1).await;
    let story = world.app.await_state(&id, "review").await["story"]["next"].to_string();
    assert!(story.contains("keeps asking a"), "{story}");
    world.app.terminate().await;
    answer_polls(&world, "done");
    world.app.restart().await;
    world.app.await_state(&id, "succeeded").await;
    assert_eq!(world.a.count() - polls(&world), 1);
}

/// A vendor that finishes inputs from 100 up in its reply, and works on the others for ever.
async fn cards_and_debits(flow: &str, limits: &str) -> super::World {
    let rules = "rules = [{ when = 'status == 200', then = 'succeeded' }, { when = 'true', then = 'pending' }]";
    let a = polled(limits, "1h").replace("ref = 'body.id'", &format!("ref = 'body.id', {rules}"));
    let flow = format!("vendors = ['a']\nsafe_to_repeat = false\n{flow}");
    let world = Setup { flow: &flow, a: &a, ..Setup::default() }.start().await;
    world.a.answer(|request| async move {
        let is_card = !is_poll(&request) && request.json()["n"].as_u64() >= Some(100);
        Reply::json(if is_card { 200 } else { 202 }, json!({"id": format!("j{}", request.index), "state": "working"}))
    });
    world
}

#[tokio::test]
async fn ten_slow_debits_among_good_card_payments_do_not_stop_the_vendor() {
    let world = cards_and_debits("deadline = '8s'", "").await;
    world.submit_many(10).await;
    world.await_count("waiting", 10).await;
    futures_util::future::join_all((100..130).map(|n| world.submit(n))).await;
    world.await_count("review", 10).await;
    assert_eq!(world.vendor("a").await["breaker_since"], json!(null));
}

#[tokio::test]
async fn a_slow_debit_does_not_hold_the_only_probe_until_its_deadline() {
    let limits = "answer_within = '3s'\nbreaker = { consecutive = 1, open_for = '100ms', probes = 1 }";
    let mut world = cards_and_debits("", limits).await;
    world.submit(1).await;
    world.await_vendor("a", "half-open", |a| a["breaker"] == "half_open").await;
    world.app.edit_config("\"3s\"", "\"20m\"");
    world.app.restart().await;

    world.app.await_state(&world.submit(2).await, "waiting").await;
    world.app.await_state(&world.submit(100).await, "succeeded").await;
    assert_eq!(world.vendor("a").await["breaker"], "closed");
}

#[tokio::test]
async fn a_poll_that_is_told_to_wait_waits() {
    for status in [429, 503, 202] {
        let world = Setup { a: &polled("", "50ms"), ..Setup::default() }.start().await;
        world.a.answer(move |request| async move {
            match request.index {
                0 => Reply::json(202, json!({"id": "j"})),
                1 => Reply::status(status).header("retry-after", "1"),
                _ => Reply::json(200, json!({"state": "done"})),
            }
        });
        world.app.await_state(&world.submit(1).await, "succeeded").await;
        let requests = world.a.requests();
        assert!(requests[2].at - requests[1].at >= Duration::from_millis(990), "{status}");
    }
}

#[tokio::test]
async fn a_last_poll_that_meets_a_blip_is_tried_again() {
    let flow = "deadline = '2s'\non_deadline = 'fail'";
    let world = Setup { flow, a: &polled("", "1h"), ..Setup::default() }.start().await;
    world.a.answer(|request| async move {
        Reply::json(
            [202, 503].get(request.index).copied().unwrap_or(200),
            json!({"id": "j", "state": (request.index > 1).then_some("done")}),
        )
    });
    world.app.await_state(&world.submit(1).await, "succeeded").await;
}

#[tokio::test]
async fn a_provisional_success_stands_when_nothing_firmer_comes() {
    let rule = r#"rules = [{ when = "body.state == 'sent'", then = 'succeeded', after = '1s', label = "'sent'" },"#;
    let world = Setup { a: &CALLS_BACK.replace("rules = [", rule), ..Setup::default() }.start().await;
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    call_back(&address(&world, 0).await, json!({"state": "sent"})).await;
    let process = world.app.await_state(&id, "succeeded").await;
    assert_eq!((&process["label"], &process["result"]), (&json!("sent"), &json!({"state": "sent"})));
    assert_eq!(entries_of(&process, "callback")[0]["outcome"], "pending");
    assert_eq!((world.b.count(), &world.vendor("a").await["answers"]["silent"]), (0, &json!(0)));
}

#[tokio::test]
async fn work_in_parts_is_done_once_callbacks_and_polls_have_confirmed_every_part() {
    let a = polled("", "300ms")
        .replace("ref = 'body.id'", "ref = 'body.ids[0]', parts = 'body.ids'")
        .replace("[callback]", "[callback]\nref = 'body.id'");
    let world = Setup { a: &a, ..Setup::default() }.start().await;
    world.a.answer(|request| async move {
        let state = if request.path == "/jobs/x" { "done" } else { "working" };
        Reply::json(200, json!({"ids": ["x", "y", "z"], "state": state}))
    });
    let id = world.submit(1).await;
    let url = address(&world, 0).await;
    call_back(&url, json!({"id": "y", "state": "done"})).await;
    eventually("a poll of the third part", async || world.a.requests().pop().filter(|last| last.path == "/jobs/z"))
        .await;
    assert_eq!(world.app.process(&id).await["state"], "waiting");
    call_back(&url, json!({"id": "z", "state": "done"})).await;
    assert_eq!(world.app.process(&id).await["state"], "succeeded");
}
