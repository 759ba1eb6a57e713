//! What goes, what stays, and when it is refused.

use super::*;
use crate::engine::hold;
use crate::harness::{Form, eventually};

const A: &str = "breaker.consecutive = 1
prepare = [{ name = 'session', path = '/open' }]
submit.rules = [
  { when = 'status == 200', then = 'succeeded', result = 'body.found', label = \"'clear'\", reason = 'body.why' },
  { when = 'true', then = 'failover', reason = 'body.why' },
]";
const B: &str = "submit.ref = 'body.id'
submit.rules = [{ when = 'true', then = 'rejected', reason = 'body.why' }]";

#[tokio::test]
async fn no_table_holds_anything_of_any_step_or_copy_afterwards() {
    let flow = "vendors = ['a']\nreview_when = 'true'\nsearch = ['input.name', 'input.phone']\nshow = ['input.name']
        link = 'https://shop.example/{{ input.name }}'
        next = [{ when = 'true', flow = 'second', input = { who = '{{ result.name }}' } }]";
    let top = "flows.second = { vendors = ['b'], safe_to_repeat = true, search = ['input.who'], spot_check = 100 }";
    let world = Setup { flow, a: A, b: B, top }.start().await;
    world.a.always(Reply::json(200, json!({"found": {"name": "private result"}, "why": "private reason"})));
    world.b.always(Reply::json(200, json!({"id": "job-7", "why": "private refusal"})));
    world.receiver.always(Reply::json(500, json!({"error": "cannot store private result"})));
    let input = json!({"name": "Private Input", "phone": "+821055500100"});
    let submit = json!({"flow": "work", "reference": "order-1", "order_key": "seat-7", "input": input});
    let form = Form::default().process(submit).part("name=\"front\"; filename=\"private.jpg\"", "private photo");
    let mut ids = vec![id_of(&world.app.app.upload(form).await.expect(202).body)];
    for is_copy in [false, true] {
        if is_copy {
            ids.push(id_of(&world.act(&ids[0], "send-again", json!({})).await.expect(202).body));
        }
        let id = ids[ids.len() - 1].clone();
        world.app.await_state(&id, "review").await;
        world.app.operator.post(&format!("/processes/{id}/notes"), json!({"text": "private note"})).await.expect(201);
        world.act(&id, "confirm", json!({})).await.expect(200);
        ids.push(id_of(&world.step_after(&id, "failed").await));
    }
    world.preview(json!({"action": "republish", "filter": {"q": "Private Input"}})).await;
    assert_eq!(world.list("q=Private Input").await.len(), 2);
    assert_eq!(
        world.app.columns_with("private").await.join(" "),
        "bulk_jobs.data call_bodies.body file_pieces.bytes inputs.input inputs.search_values notes.text \
         processes.data results.result terms.term timeline.entries uploads.files"
    );
    let counts = world.overview().await["flows"][1]["counts"].clone();

    assert!(world.case(&ids[3]).await["erase"]["consequence"].as_str().unwrap().contains("3 other steps and copies"));
    world.erase(&ids[3]).await;
    world.assert_nothing_private_is_stored().await;
    assert_eq!(world.app.columns_with("55500100").await, [""; 0]);
    world.app.await_no_files().await;
    for id in &ids {
        let (process, case) = (world.app.operator.get(&format!("/processes/{id}")).await.body, world.case(id).await);
        assert_eq!(
            fields(&process, "reference input result files spot_check"),
            json!(["order-1", null, null, null, null])
        );
        assert_eq!(process["erased"]["by"], "operator");
        assert_eq!(fields(&case, "shown link notes erase send_again"), json!([[], null, [], null, null]));
    }
    assert_eq!(
        fields(&world.app.process(&ids[0]).await, "state label order_key"),
        json!(["succeeded", "clear", "seat-7"])
    );
    for (text, found) in [("order-1", 2), ("seat-7", 2), ("job-7", 2), ("Private Input", 0), ("0100", 0)] {
        assert_eq!(world.list(&format!("q={text}")).await.len(), found, "{text}");
    }
    assert!(!world.app.viewer.get("/processes").await.text.to_lowercase().contains("private"));
    assert_eq!(world.overview().await["flows"][1]["counts"], counts);
    world.erase(&ids[0]).await;
    let audited = world.audit_of("action=erase").await;
    assert!(audited.len() == 4 && audited.iter().all(|entry| entry["reason"] == REASON));
}

#[tokio::test]
async fn a_reason_that_tripped_a_breaker_goes_too() {
    let world = Setup { flow: "vendors = ['a']", a: A, ..Setup::default() }.start().await;
    world.a.answer(|request| async move {
        Reply::json(if request.path == "/open" { 200 } else { 503 }, json!({"why": "private reason"}))
    });
    let id = world.submit(1).await;
    world.app.await_state(&id, "review").await;
    world.await_vendor("a", "stopped", |a| a["breaker"] == "open").await;
    world.act(&id, "cancel", json!({})).await.expect(200);
    world.erase(&id).await;
    world.assert_nothing_private_is_stored().await;
}

#[tokio::test]
async fn it_is_refused_while_any_step_or_copy_is_open_and_touches_no_other_case() {
    let world = two_steps("spot_check = 100").await;
    let gate = hold(&world.b, Reply::status(200));
    let body = json!({"flow": "work", "reference": "r1", "input": {"name": "Kim"}});
    let (id, other) = (world.submit_body(body.clone()).await, world.submit_body(body).await);
    let step = id_of(&world.step_after(&id, "calling").await);
    world.act(&step, "erase", json!({})).await.assert_problem(409, "It has not finished");
    world.act(&id, "erase", json!({})).await.assert_problem(409, "Another step of its case");
    assert_eq!(world.case(&id).await["erase"], Value::Null);
    gate.open();
    world.await_count("succeeded", 4).await;

    let _never = hold(&world.a, Reply::status(200));
    let copy = id_of(&world.act(&id, "send-again", json!({})).await.expect(202).body);
    world.act(&step, "erase", json!({})).await.assert_problem(409, "a copy that was sent again");
    world.act(&copy, "cancel", json!({})).await.expect(200);
    world.act(&id, "erase", json!({"version": 0})).await.assert_problem(409, "changed");
    world.erase(&id).await;
    assert!(world.is_erased(&step).await && world.is_erased(&copy).await && !world.is_erased(&other).await);
    assert_eq!(world.list("q=Kim").await.len(), 1);
    let queue = items(&world.app.viewer.get("/reviews").await.body);
    assert_eq!(Vec::from_iter(queue.iter().map(|item| id_of(&item["process"]))), [other]);
}

#[tokio::test]
async fn a_case_is_erased_when_retention_has_taken_its_start_and_its_flows_have_left_the_config() {
    let top = "flows.second = { vendors = ['b'], safe_to_repeat = true, retention = '1ms', next = [{ when = 'true', flow = 'third' }] }
        flows.third = { vendors = ['b'], safe_to_repeat = true }";
    let flow = "retention = '1ms'\nnext = [{ when = 'true', flow = 'second' }]";
    let mut world = Setup { flow, top, ..Setup::default() }.start().await;
    let first = world.upload("work", b"private").await;
    eventually("only the last step", async || world.list("flow=third&state=succeeded").await.pop()).await;
    world.app.await_rows("processes", 1).await;
    let last = world.list("").await.remove(0);
    let copy = id_of(&world.act(&last, "send-again", json!({})).await.expect(202).body);
    world.app.await_state(&copy, "succeeded").await;
    world.app.restart_with(&Setup::default().config(&world.a, &world.b, &world.receiver)).await;

    assert_eq!(world.app.process(&last).await["case"], first);
    assert_eq!(items(&world.case(&last).await["steps"]).len(), 1);
    world.erase(&copy).await;
    assert!(world.is_erased(&last).await);
    world.assert_nothing_private_is_stored().await;
}
