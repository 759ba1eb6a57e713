//! A second look at results, after the fact.

use serde_json::{Value, json};

use super::steps::ECHOES;
use super::{fields, items};
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{Setup, World, call_back, id_of};
use crate::harness::Reply;

/// Every result of `work` is drawn, but for a suspect one, which goes to review.
async fn checked(top: &str) -> World {
    let flow = "spot_check = 100\nreview_when = \"label == 'suspect'\"";
    let world = Setup { flow, a: ECHOES, top, ..Setup::default() }.start().await;
    world.a.answer(|request| async move { Reply::json(200, request.json()) });
    world
}

impl World {
    async fn finished_in(&self, flow: &str) -> String {
        let id = self.app.submit(flow, json!({"says": "clear"})).await;
        id_of(&self.app.await_state(&id, "succeeded").await)
    }

    async fn queue(&self) -> Vec<String> {
        let (mut queue, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = self.app.viewer.get(&format!("/reviews?limit=2&cursor={after}")).await.expect(200).body;
            queue.extend(items(&page).iter().map(|item| id_of(&item["process"])));
            cursor = page["next"].as_str().map(str::to_owned);
        }
        queue
    }

    async fn measured(&self) -> Value {
        self.app.viewer.get("/flows/work/vendors").await.expect(200).body["vendors"][0].clone()
    }
}

#[tokio::test]
async fn they_stand_below_live_reviews_newest_first_and_are_taken_like_them() {
    let top = "flows.other = { vendors = ['a'], safe_to_repeat = true, spot_check = 100 }
               flows.unchecked = { vendors = ['a'], safe_to_repeat = true, spot_check = 0 }";
    let world = checked(top).await;
    let mut drawn = Vec::new();
    for flow in ["work", "other", "work", "work"] {
        drawn.insert(0, world.finished_in(flow).await);
    }
    world.finished_in("unchecked").await;
    let live = world.app.submit("work", json!({"says": "suspect"})).await;
    world.app.await_state(&live, "review").await;
    assert_eq!(world.queue().await, [&[live.clone()][..], &drawn].concat());
    let first_page = items(&world.app.viewer.get("/reviews").await.body);
    assert!(first_page[0]["due_at"].is_string() && first_page[1]["due_at"].is_null());

    world.act(&live, "confirm", json!({})).await.expect(200);
    assert_eq!(world.queue().await, drawn, "a person has seen that result already");
    let (kim, next) = (world.app.key(&["kim", "--role", "operator"]).await, "/reviews/next");
    assert_eq!(kim.post(next, json!({})).await.body["id"], drawn[0]);
    assert_eq!(world.app.operator.post(next, json!({})).await.body["id"], drawn[1]);
    assert_eq!(world.case(&drawn[0]).await["claim"]["by"], "kim");
    let claim = format!("/processes/{}/claim", drawn[0]);
    world.app.operator.put(&claim, json!({})).await.assert_problem(409, "kim is reviewing it");
    kim.post(&format!("/processes/{}/spot-check", drawn[0]), json!({"agrees": true})).await.expect(200);
    assert_eq!(kim.post(next, json!({})).await.body["id"], drawn[2]);
    assert_eq!(world.queue().await, drawn[1..]);
    assert!(world.app.cli(&["recount"]).await.ok().contains("Nothing needed correcting"));
}

#[tokio::test]
async fn an_answer_measures_the_vendor_and_the_application_sees_nothing_of_it() {
    let world = checked("").await;
    let (right, wrong) = (world.finished_in("work").await, world.finished_in("work").await);
    world.published(&right).await;
    world.published(&wrong).await;
    let before = world.app.process(&wrong).await;
    assert_eq!((&before["spot_check"], &world.measured().await["spot_checks"]), (&Value::Null, &Value::Null));
    assert_eq!(world.overview().await["flows"][0]["spot_checks"], 2);

    let path = format!("/processes/{wrong}/spot-check");
    world.app.operator.post(&path, json!({"agrees": false})).await.assert_problem(422, "reason");
    world.app.viewer.post(&path, json!({"agrees": true})).await.expect(403);
    world.act(&right, "spot-check", json!({"agrees": true})).await.expect(200);
    let answered = world.act(&wrong, "spot-check", json!({"agrees": false})).await.expect(200).body;
    assert_eq!(fields(&answered["spot_check"], "agrees by"), json!([false, "operator"]));
    world.act(&wrong, "spot-check", json!({"agrees": true})).await.assert_problem(409, "operator has answered");

    let measured = world.measured().await;
    assert_eq!(
        (fields(&measured["spot_checks"], "checked wrong percent"), &measured["wrong"]),
        (json!([2, 1, 50.0]), &json!(1))
    );
    // Wilson's interval for 1 of 2.
    assert_eq!(
        ["low_percent", "high_percent"].map(|edge| measured["spot_checks"][edge].as_f64().unwrap().round()),
        [9.0, 91.0]
    );
    let audited = Vec::from_iter(world.audit_of("action=spot_check").await.iter().map(|entry| entry["after"].clone()));
    assert_eq!(audited, ["wrong result of a", "right result of a"]);
    assert_eq!((world.app.process(&wrong).await, world.receiver.count()), (before, 2));
}

#[tokio::test]
async fn a_check_and_the_wrong_mark_never_disagree() {
    let world = checked("flows.unchecked = { vendors = ['a'], safe_to_repeat = true }").await;
    let id = world.finished_in("work").await;
    let sample = async || fields(&world.measured().await["spot_checks"], "checked wrong");
    world.act(&id, "wrong", json!({})).await.expect(200);
    assert_eq!((world.queue().await, sample().await), (vec![id.clone()], json!([null, null])));
    world.act(&id, "spot-check", json!({"agrees": true})).await.assert_problem(409, "operator has marked");
    world.act(&id, "spot-check", json!({"agrees": false})).await.expect(200);
    assert_eq!((sample().await, &world.measured().await["wrong"]), (json!([1, 1]), &json!(1)));

    world.app.operator.delete(&format!("/processes/{id}/wrong"), json!({"reason": "it was right"})).await.expect(200);
    assert_eq!(sample().await, json!([1, 0]));
    assert_eq!(world.app.viewer.get(&format!("/processes/{id}")).await.body["spot_check"]["agrees"], true);
    let undrawn = world.finished_in("unchecked").await;
    world.act(&undrawn, "spot-check", json!({"agrees": true})).await.assert_problem(409, "no open spot check");
}

#[tokio::test]
async fn a_rejection_is_a_result_too_and_a_check_outlasts_later_news() {
    let world = Setup { flow: "spot_check = 100", a: CALLS_BACK, ..Setup::default() }.start().await;
    for (index, states) in [["refused", "done"], ["done", "refused"]].into_iter().enumerate() {
        let id = world.submit(1).await;
        for state in states {
            call_back(&address(&world, index).await, json!({"state": state})).await;
        }
        world.act(&id, "spot-check", json!({"agrees": false})).await.expect(200);
    }
    assert_eq!(fields(&world.measured().await["spot_checks"], "checked wrong"), json!([2, 2]));
}
