//! Nothing brings erased data back.

use super::*;
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{call_back, hold};

const BY_REF: &str = "timeout = '5m'\nsecrets.hook = 'a-secret-that-is-long'\nsubmit.ref = 'body.id'
submit.headers.Idempotency-Key = '{{ call_id }}'\nresend_within = '1h'
[callback]
verify = { scheme = 'header', header = 'Proof', secret = 'hook' }\nref = 'body.id'
rules = [{ when = 'body.found', then = 'succeeded' }, { when = 'true', then = 'rejected', reason = 'body.why' }]";

impl World {
    async fn cancel_and_erase(&self, id: &str) {
        self.act(id, "cancel", json!({})).await.expect(200);
        self.erase(id).await;
    }

    async fn call_back_by_ref(&self, news: Value) {
        let vendor = self.app.anonymous().with_header("proof", "a-secret-that-is-long");
        vendor.post(&format!("{}/cb/vendor/a", self.app.url()), news).await.expect(200);
    }
}

#[tokio::test]
async fn a_late_callback_to_its_own_address_stores_no_body() {
    let world = Setup { flow: "review_when = 'true'", a: CALLS_BACK, ..Setup::default() }.start().await;
    let all_news = [json!({"state": "done", "found": "private"}), json!({"state": "refused", "why": "private"})];
    for (index, news) in all_news.into_iter().enumerate() {
        let id = world.submit(1).await;
        world.app.await_state(&id, "waiting").await;
        world.cancel_and_erase(&id).await;
        assert_eq!(call_back(&address(&world, index).await, news).await, 200);
        assert_eq!(fields(&world.app.process(&id).await, "state late_answer"), json!(["cancelled", true]));
    }
    world.assert_nothing_private_is_stored().await;
}

#[tokio::test]
async fn a_callback_by_ref_is_kept_neither_from_before_nor_afterwards() {
    let world = Setup { a: BY_REF, ..Setup::default() }.start().await;
    world.a.always(Reply::json(202, json!({"id": "j"})));
    let id = world.submit(1).await;
    world.app.await_state(&id, "waiting").await;
    for _ in 0..2 {
        world.call_back_by_ref(json!({"id": "j", "found": "private"})).await;
    }
    assert_eq!(world.app.count_rows("early_callbacks").await, 1);
    world.erase(&id).await;
    world.call_back_by_ref(json!({"id": "j", "why": "private"})).await;
    world.assert_nothing_private_is_stored().await;
}

#[tokio::test]
async fn a_reply_that_was_on_its_way_stores_no_body() {
    let (a, top) = (BY_REF, "flows.prepared = { vendors = ['b'], safe_to_repeat = true }");
    let world = Setup { a, b: "prepare = [{ name = 'session', path = '/open' }]", top, flow: "" }.start().await;
    let gates = [&world.a, &world.b].map(|mock| hold(mock, Reply::json(200, json!({"id": "j", "echo": "private"}))));
    let ids = [world.submit(1).await, world.app.submit("prepared", json!({})).await];
    tokio::join!(world.a.await_requests(1), world.b.await_requests(1));
    world.call_back_by_ref(json!({"id": "j", "found": "private"})).await;
    for (id, (gate, vendor)) in ids.iter().zip(gates.iter().zip(["a", "b"])) {
        world.cancel_and_erase(id).await;
        gate.open();
        world.await_vendor(vendor, "its reply", |vendor| vendor["in_flight"] == 0).await;
    }
    world.assert_nothing_private_is_stored().await;
}

#[tokio::test]
async fn it_is_not_published_sent_again_or_started_by_a_repeat() {
    let world = Setup::default().start().await;
    let gate = hold(&world.receiver, Reply::json(500, json!({"error": "private"})));
    let app = world.app.app.with_header("idempotency-key", "k");
    let body = json!({"flow": "work", "input": "private"});
    let id = id_of(&app.post("/processes", body.clone()).await.expect(202).body);
    world.receiver.await_requests(1).await;
    assert!(world.case(&id).await["erase"]["consequence"].as_str().unwrap().contains("never will be"));
    assert_eq!(world.erase(&id).await["actions"], json!([]));
    gate.open();

    world.act(&id, "republish", json!({})).await.assert_problem(409, "erased");
    world.act(&id, "send-again", json!({"force": true})).await.assert_problem(409, "erased");
    world.app.operator.post(&format!("/processes/{id}/notes"), json!({"text": "private"})).await.expect(409);
    world.app.operator.get(&format!("/processes/{id}/files/front")).await.assert_problem(404, "erased");
    assert_eq!(fields(&app.post("/processes", body).await.expect(200).body, "id input"), json!([id, null]));
    world.receiver.always(Reply::status(204));
    world.published(&world.submit(2).await).await;
    assert_eq!((world.a.count(), world.receiver.count()), (2, 2));
    assert!(world.app.viewer.get("/vendors/a/attempts.csv").await.expect(200).text.contains(&id));
    world.assert_nothing_private_is_stored().await;
}
