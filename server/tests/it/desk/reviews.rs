use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{doubtful, fields, items};
use crate::engine::{Setup, id_of};
use crate::harness::Client;

async fn take(agent: &Client, body: Value) -> Value {
    agent.post("/reviews/next", body).await.expect(200).body["id"].clone()
}

#[tokio::test]
async fn the_item_whose_sla_runs_out_first_leads_the_queue() {
    let top = "flows.rush = { vendors = ['a'], safe_to_repeat = false, sla = { within = '1m' } }";
    let world = doubtful(Setup { top, ..Setup::default() }).await;
    let slow = world.in_review(3).await;
    let urgent = world.app.submit("rush", json!({})).await;
    world.app.await_state(&urgent, "review").await;

    let (mut queue, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(after) = cursor {
        let page = world.app.viewer.get(&format!("/reviews?limit=1&cursor={after}")).await.expect(200).body;
        queue.extend(items(&page).iter().map(|item| id_of(&item["process"])));
        cursor = page["next"].as_str().map(str::to_owned);
    }
    assert_eq!(queue, [&[urgent.clone()][..], &slow].concat());
    let agent = &world.app.operator;
    assert_eq!(take(agent, json!({})).await, urgent);
    assert_eq!(take(agent, json!({"flow": "work"})).await, slow[0]);
    assert_eq!(take(agent, json!({"skip": [urgent, slow[0]]})).await, slow[1]);
    agent.post("/reviews/next", json!({"flow": "wrok"})).await.assert_problem(422, "rush, work");
}

#[tokio::test]
async fn agents_who_take_at_once_never_get_the_same_item() {
    let world = doubtful(Setup::default()).await;
    let ids = world.in_review(6).await;
    let mut agents = Vec::new();
    for n in 0..8 {
        agents.push(world.app.key(&[&format!("agent{n}"), "--role", "operator"]).await);
    }
    let taken = join_all(agents.iter().map(|agent| take(agent, json!({})))).await;
    assert_eq!(taken.iter().filter(|id| id.is_null()).count(), 2);
    let distinct: BTreeSet<&str> = taken.iter().filter_map(Value::as_str).collect();
    assert_eq!(distinct, ids.iter().map(String::as_str).collect());
    for item in items(&world.app.viewer.get("/reviews").await.body) {
        let holder = taken.iter().position(|id| *id == item["process"]["id"]).unwrap();
        assert_eq!(item["claim"]["by"], format!("agent{holder}"));
    }
}

#[tokio::test]
async fn a_claim_is_renewed_released_taken_over_or_runs_out() {
    let mut world = doubtful(Setup::default()).await;
    let id = world.in_review(1).await.remove(0);
    let (kim, lee) = (world.app.user("kim", "operator").await, world.app.user("lee", "operator").await);
    let path = format!("/processes/{id}/claim");
    assert_eq!(take(&kim, json!({})).await, id);
    let first = world.case(&id).await["claim"].clone();

    world.app.restart().await;
    lee.put(&path, json!({})).await.assert_problem(409, "kim is reviewing it");
    lee.delete(&path, json!({})).await.expect(204);
    assert_eq!(take(&lee, json!({})).await, json!(null));
    assert!(kim.put(&path, json!({})).await.expect(200).body["until"].as_str() > first["until"].as_str());

    assert_eq!(lee.put(&path, json!({"force": true})).await.expect(200).body["by"], "lee");
    lee.delete(&path, json!({})).await.expect(204);
    assert_eq!(take(&kim, json!({})).await, id);

    world.app.alter("UPDATE claims SET ends_at = ends_at - 300000").await;
    assert_eq!(world.case(&id).await["claim"], json!(null));
    assert_eq!(take(&lee, json!({})).await, id);

    world.act(&id, "resolve", json!({"state": "succeeded"})).await.expect(200);
    assert_eq!(world.case(&id).await["claim"], json!(null));
    kim.put(&path, json!({})).await.assert_problem(409, "not in review");
}

#[tokio::test]
async fn a_renewal_revives_a_claim_that_ran_out_and_takes_nothing_else() {
    let world = doubtful(Setup::default()).await;
    let ids = world.in_review(2).await;
    let (kim, lee) = (world.app.user("kim", "operator").await, world.app.user("lee", "operator").await);
    let path = format!("/processes/{}/claim", ids[0]);
    let renew = async || kim.put(&path, json!({"renew": true})).await;
    renew().await.assert_problem(409, "no longer have it");

    assert_eq!(take(&kim, json!({})).await, ids[0]);
    world.app.alter("UPDATE claims SET ends_at = ends_at - 300000").await;
    renew().await.expect(200);
    assert_eq!(world.case(&ids[0]).await["claim"]["by"], "kim");

    assert_eq!(take(&kim, json!({"skip": [ids[0]]})).await, ids[1]);
    renew().await.assert_problem(409, "no longer have it");
    assert_eq!(world.case(&ids[1]).await["claim"]["by"], "kim");

    assert_eq!(take(&kim, json!({})).await, ids[0]);
    world.app.alter("UPDATE claims SET ends_at = ends_at - 300000").await;
    assert_eq!(take(&lee, json!({})).await, ids[0]);
    renew().await.assert_problem(409, "no longer have it");
    kim.put(&path, json!({"renew": true, "force": true})).await.assert_problem(422, "either");
}

#[tokio::test]
async fn a_verdict_settles_an_item_with_its_state_result_and_label() {
    let flow = "verdicts = [{ label = 'Forged', state = 'succeeded', result = { genuine = false, score = 0 } },\
                { label = 'Unreadable', state = 'failed' }]";
    let world = doubtful(Setup { flow, ..Setup::default() }).await;
    let ids = world.in_review(2).await;
    assert_eq!(world.case(&ids[0]).await["verdicts"][1], json!({"label": "Unreadable", "state": "failed"}));
    world.act(&ids[0], "verdict", json!({"verdict": "Fine"})).await.assert_problem(422, "Forged, Unreadable");

    let settled = world.act(&ids[0], "verdict", json!({"verdict": "Forged"})).await.expect(200).body;
    assert_eq!(fields(&settled, "state label result"), json!(["succeeded", "Forged", {"genuine": false, "score": 0}]));
    assert!(world.published(&ids[0]).await.contains(&"process.succeeded".to_owned()));
    assert_eq!(settled["story"]["happened"], "The verdict is “Forged”, given by operator.");
    let second = world.act(&ids[0], "verdict", json!({"verdict": "Forged"})).await;
    second.assert_problem(409, "operator resolved it first");
    second.assert_problem(409, "already has the verdict “Forged”");

    world.act(&ids[1], "verdict", json!({"verdict": "Unreadable"})).await.assert_problem(409, "force");
    let failed = world.act(&ids[1], "verdict", json!({"verdict": "Unreadable", "force": true})).await.expect(200).body;
    assert_eq!(fields(&failed, "state label"), json!(["failed", "Unreadable"]));
    assert_eq!(world.audit_of("action=resolve").await.len(), 2);
}
