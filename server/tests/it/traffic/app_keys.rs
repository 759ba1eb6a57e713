//! What an application may cancel and list.

use serde_json::{Value, json};

use super::{AS_TOLD, work};
use crate::desk::{fields, items};
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{Setup, call_back, id_of};
use crate::harness::{Answer, Client, Reply};

const OTHER_FLOW: &str = "flows.other = { vendors = ['b'], safe_to_repeat = true }";
const FLAGS: &str = "review_when = \"label == 'suspect'\"\nshow = { Seat = 'input.n' }";

async fn cancel(client: &Client, id: &str, mut body: Value) -> Answer {
    body["reason"] = json!("the order was withdrawn");
    client.post(&format!("/processes/{id}/cancel"), body).await
}

#[tokio::test]
async fn it_cancels_in_its_own_flows_but_nothing_that_needs_a_person() {
    let flow = "vendors = ['a']\nsafe_to_repeat = false";
    let world = Setup { flow, a: "timeout = '5m'", top: OTHER_FLOW, ..Setup::default() }.start().await;
    let shop = world.app.key(&["shop", "--role", "app", "--flow", "work"]).await;
    world.a.answer(|request| async move { if request.index == 0 { Reply::status(500) } else { Reply::hang().await } });
    let in_review = id_of(&world.app.await_state(&world.submit(0).await, "review").await);
    let in_flight = id_of(&world.app.await_state(&world.submit_on("kim", 1).await, "calling").await);
    let queued = world.submit_on("kim", 2).await;
    world.switch("b", "pause").await;
    let foreign = world.app.submit("other", json!({})).await;

    for (id, force, status, code) in [
        (&in_review, false, 409, "not_allowed"),
        (&in_flight, false, 409, "needs_force"),
        (&in_flight, true, 403, "forbidden"),
        (&queued, true, 403, "forbidden"),
        (&foreign, false, 404, "not_found"),
        (&foreign, true, 404, "not_found"),
    ] {
        assert_eq!(cancel(&shop, id, json!({"force": force})).await.expect(status).body["code"], code);
    }
    let keyed = shop.with_header("idempotency-key", "withdrawn");
    for _ in 0..2 {
        assert_eq!(cancel(&keyed, &queued, json!({})).await.expect(200).body["state"], "cancelled");
    }
    let audited = Vec::from_iter(world.audit_of("action=cancel").await.iter().map(|each| fields(each, "actor target")));
    assert_eq!(audited, [json!(["shop", queued])]);
}

#[tokio::test]
async fn it_lists_its_own_flows_by_reference_and_sees_nothing_that_is_for_staff() {
    let world = Setup { flow: FLAGS, a: AS_TOLD, top: OTHER_FLOW, ..Setup::default() }.start().await;
    world.a.always(Reply::json(200, json!({"end": "suspect"})));
    let shop = world.app.key(&["shop", "--role", "app", "--flow", "work"]).await;
    let own = world.submit_body(work(0, json!({"reference": "7731"}))).await;
    world.submit_body(json!({"flow": "other", "input": {}, "reference": "7731"})).await;
    world.app.await_state(&own, "review").await;

    let page = shop.get("/processes?reference=7731").await.expect(200);
    assert_eq!(Vec::from_iter(items(&page.body).iter().map(id_of)), [own]);
    let for_staff = world.app.viewer.get("/processes?reference=7731").await.text;
    for word in ["suspect", "Seat"] {
        assert!(for_staff.contains(word) && !page.text.contains(word), "{word}: {}", page.text);
    }
    for probe in ["flow=other", "label=suspect"] {
        assert_eq!(shop.get(&format!("/processes?reference=7731&{probe}")).await.expect(200).body["items"], json!([]));
    }
    assert_eq!(items(&world.app.app.get("/processes?reference=7731").await.body).len(), 2);
    for query in ["", "reference=", "order_key=7731", "q=7731", "reference=7731&q=7731"] {
        shop.get(&format!("/processes?{query}")).await.assert_problem(403, "only by `reference`");
    }
}

#[tokio::test]
async fn cancelling_shows_it_no_result_that_a_person_has_not_passed() {
    let rule = "{ when = \"body.state == 'read'\", then = 'succeeded', after = '1h', label = 'body.says' },";
    let a = CALLS_BACK.replacen("rules = [", &format!("rules = [{rule}"), 1);
    let world = Setup { flow: FLAGS, a: &a, ..Setup::default() }.start().await;
    world.a.always(Reply::json(202, json!({"id": "j"})));
    let id = world.submit_body(work(0, json!({"reference": "7731"}))).await;
    world.app.await_state(&id, "waiting").await;
    assert_eq!(call_back(&address(&world, 0).await, json!({"state": "read", "says": "suspect"})).await, 200);

    let listed = world.app.app.get("/processes?reference=7731").await.expect(200);
    for answer in [listed, cancel(&world.app.app, &id, json!({})).await.expect(200)] {
        assert!(!answer.text.contains("suspect"), "{}", answer.text);
    }
    assert!(world.app.operator.get(&format!("/processes/{id}")).await.text.contains("suspect"));
}
