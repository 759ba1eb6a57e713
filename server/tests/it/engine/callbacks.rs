use serde_json::{Value, json};

use super::{Setup, World, call_back, entries_of, hold};
use crate::harness::{Answer, Reply};

pub const CALLS_BACK: &str = r#"
timeout = '5m'
submit = { ref = 'body.id', json = { n = '{{ input.n }}', notify = '{{ callback_url }}' } }
[callback]
verify = { scheme = 'url' }
rules = [
  { when = "body.state == 'done'", then = 'succeeded', result = 'body.found', label = "'clear'" },
  { when = "body.state == 'refused'", then = 'rejected', reason = 'body.why' },
  { when = "body.state == 'lost'", then = 'failover' },
  { when = "body.state == 'again'", then = 'retry' },
  { when = "body.state == 'working'", then = 'pending' },
]"#;

const PER_ACCOUNT: &str = r#"
timeout = '5m'
secrets = { hook = 'the-account-password' }
submit.ref = 'body.id'
[callback]
verify = { scheme = 'header', header = 'X-Password', secret = 'hook' }
each = 'body.events'
ref = 'item.id'
rules = [{ when = 'item.ok', then = 'succeeded', result = "{'n': input.n}" }]"#;

/// The callback address of the `index`-th request to vendor `a`.
pub async fn address(world: &World, index: usize) -> String {
    world.a.await_requests(index + 1).await[index].json()["notify"].as_str().unwrap().to_owned()
}

async fn call_account(world: &World, password: &str, events: Value) -> u16 {
    let request = world.app.anonymous().request(reqwest::Method::POST, &format!("{}/cb/vendor/a", world.app.url()));
    Answer::to(request.header("x-password", password).json(&json!({"events": events}))).await.status
}

#[tokio::test]
async fn a_callback_settles_waiting_work_and_repeats_and_stragglers_change_nothing() {
    let mut world = Setup { a: CALLS_BACK, ..Setup::default() }.start().await;
    let id = world.submit(1).await;
    assert_eq!(world.app.await_state(&id, "waiting").await["waiting"]["vendor"], "a");
    let url = address(&world, 0).await;
    assert_eq!(call_back(&url, json!({"state": "done", "found": 7})).await, 200);
    // Acknowledged means on disk.
    world.app.kill();
    world.app.restart().await;
    let done = world.app.process(&id).await;
    assert_eq!((&done["state"], &done["result"], &done["label"]), (&json!("succeeded"), &json!(7), &json!("clear")));

    for state in ["done", "working", "something new"] {
        assert_eq!(call_back(&url, json!({"state": state, "found": 8})).await, 200);
    }
    let after = world.app.process(&id).await;
    assert_eq!(
        (&after["result"], &after["version"], &after["late_answer"]),
        (&json!(7), &done["version"], &json!(false))
    );
    assert_eq!(entries_of(&after, "callback").len(), 4);
    call_back(&url, json!({"state": "refused"})).await;
    let contradicted = world.app.process(&id).await;
    assert_eq!((&contradicted["state"], &contradicted["late_answer"]), (&json!("succeeded"), &json!(true)));
}

#[tokio::test]
async fn a_callback_that_beats_the_reply_gives_one_outcome() {
    for (state, vendor) in [("done", "a"), ("lost", "b")] {
        let world = Setup { a: CALLS_BACK, ..Setup::default() }.start().await;
        let gate = hold(&world.a, Reply::status(202));
        let id = world.submit(1).await;
        call_back(&address(&world, 0).await, json!({"state": state})).await;
        gate.open();
        world.await_vendor("a", "the reply", |a| a["in_flight"] == 0).await;
        let process = world.app.await_state(&id, "succeeded").await;
        assert_eq!((&process["vendor"], &process["late_answer"]), (&json!(vendor), &json!(false)));
        assert_eq!(world.published(&id).await, ["process.succeeded"]);
    }
}

#[tokio::test]
async fn a_success_after_a_cancel_is_visible_and_changes_nothing() {
    let world = Setup { a: CALLS_BACK, ..Setup::default() }.start().await;
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    world.act(&id, "cancel", json!({})).await.expect(200);
    call_back(&address(&world, 0).await, json!({"state": "done", "found": "it"})).await;
    let process = world.app.process(&id).await;
    assert_eq!((&process["state"], &entries_of(&process, "callback")[0]["late"]), (&json!("cancelled"), &json!(true)));
    assert_eq!(world.published(&id).await, ["process.cancelled"]);
}

#[tokio::test]
async fn a_callback_settles_a_payment_whose_reply_was_lost() {
    let world = Setup { flow: "safe_to_repeat = false", a: CALLS_BACK, ..Setup::default() }.start().await;
    world.a.always(Reply::disconnect());
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    call_back(&address(&world, 0).await, json!({"state": "refused", "why": "no funds"})).await;
    assert_eq!(world.app.await_state(&id, "failed").await["reason"], "no funds");
    assert_eq!((world.a.count(), world.b.count()), (1, 0));
}

#[tokio::test]
async fn a_doubled_failure_about_an_old_send_does_not_repeat_the_new_one() {
    let a = format!("breaker.consecutive = 1\n{CALLS_BACK}");
    let world = Setup { flow: "safe_to_repeat = false", a: &a, ..Setup::default() }.start().await;
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    let old = address(&world, 0).await;
    call_back(&old, json!({"state": "again"})).await;
    let new = address(&world, 1).await;
    world.app.await_state(&id, "waiting").await;
    call_back(&old, json!({"state": "again"})).await;
    assert_eq!(world.app.process(&id).await["state"], "waiting");
    call_back(&new, json!({"state": "done"})).await;
    assert_eq!((&world.app.process(&id).await["state"], world.a.count()), (&json!("succeeded"), 2));
    assert_eq!(world.vendor("a").await["breaker"], "closed", "a failure after acceptance is not the vendor's");
}

#[tokio::test]
async fn an_account_callback_is_stored_until_the_reply_brings_its_ref() {
    let world = Setup { a: PER_ACCOUNT, ..Setup::default() }.start().await;
    world.a.always(Reply::json(202, json!({"id": "known"})));
    let known = world.submit(1).await;
    world.app.await_state(&known, "waiting").await;
    let gate = hold(&world.a, Reply::json(202, json!({"id": "Early"})));
    let early = world.submit(2).await;
    world.a.await_requests(2).await;

    assert_eq!(call_account(&world, "the-account-password", json!([{"id": "KNOWN", "ok": true}])).await, 200);
    assert_eq!(world.app.process(&known).await["state"], "waiting");
    let events = json!([{"id": "known", "ok": true}, {"id": "Early", "ok": true}, {"id": "not ours", "ok": true}, {}]);
    assert_eq!(call_account(&world, "the-account-password", events).await, 200);
    assert_eq!(world.app.process(&known).await["result"], json!({"n": 1}));
    gate.open();
    assert_eq!(world.app.await_state(&early, "succeeded").await["result"], json!({"n": 2}));
}

#[tokio::test]
async fn a_wrong_token_or_signature_changes_nothing_and_is_counted() {
    let world = Setup { a: CALLS_BACK, ..Setup::default() }.start().await;
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    let mut url = address(&world, 0).await;
    let last = url.pop().unwrap();
    for wrong in
        [format!("{url}{}", if last == 'A' { 'B' } else { 'A' }), url, format!("{}/cb/vendor/a", world.app.url())]
    {
        assert_eq!(call_back(&wrong, json!({"state": "done"})).await, 404);
    }
    world.await_vendor("a", "the count", |a| a["answers"]["refused_callbacks"] == 1).await;
    assert_eq!(world.app.process(&id).await["state"], "waiting");

    let world = Setup { a: PER_ACCOUNT, ..Setup::default() }.start().await;
    world.a.always(Reply::json(202, json!({"id": "x"})));
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    assert_eq!(call_account(&world, "a guess", json!([{"id": "x", "ok": true}])).await, 403);
    world.await_vendor("a", "the count", |a| a["answers"]["refused_callbacks"] == 1).await;
    assert_eq!(world.app.process(&id).await["state"], "waiting");
}

#[tokio::test]
async fn a_batch_at_one_calls_address_settles_only_that_call() {
    let a = PER_ACCOUNT
        .replace("submit.ref = 'body.id'", "submit = { ref = 'body.id', json = { notify = '{{ callback_url }}' } }");
    let world = Setup { a: &a, ..Setup::default() }.start().await;
    world.a.always(Reply::json(202, json!({"id": "mine"})));
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    let (url, vendor) =
        (address(&world, 0).await, world.app.anonymous().with_header("x-password", "the-account-password"));
    for (about, state) in [("another", "waiting"), ("mine", "succeeded")] {
        vendor.post(&url, json!({"events": [{"id": about, "ok": true}]})).await.expect(200);
        assert_eq!(world.app.process(&id).await["state"], state);
    }
}

#[tokio::test]
async fn every_item_of_a_long_callback_is_stored_before_it_is_acknowledged() {
    let world = Setup { a: PER_ACCOUNT, ..Setup::default() }.start().await;
    world.a.answer(|request| async move { Reply::json(202, json!({"id": request.json()["n"]})) });
    let ids = world.submit_many(100).await;
    world.await_count("waiting", 100).await;
    let events = Value::from_iter((0..100).map(|n| json!({"id": n, "ok": true})));
    assert_eq!(call_account(&world, "the-account-password", events).await, 200);
    for (n, id) in ids.iter().enumerate().rev() {
        assert_eq!(world.app.process(id).await["result"], json!({"n": n}));
    }
}
