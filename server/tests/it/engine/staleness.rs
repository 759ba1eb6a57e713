//! Which changes to a process refuse a decision that was made before them.

use serde_json::{Value, json};

use super::{Setup, World};
use crate::harness::Reply;

const NO_BREAKER: &str = "breaker = { consecutive = 9999, min_calls = 9999 }";
const RETRYING: Setup = Setup {
    flow: "vendors = ['a']\nretry = { attempts = 100, first = '200ms', max = '200ms' }",
    a: NO_BREAKER,
    b: "",
    top: "",
};

impl World {
    /// The version that a person sees between two tries.
    async fn version_while_retrying(&self, id: &str) -> Value {
        self.app.await_state(id, "retrying").await["version"].clone()
    }

    async fn await_two_more_tries(&self) {
        self.a.await_requests(self.a.count() + 2).await;
    }
}

#[tokio::test]
async fn further_tries_do_not_refuse_a_cancel() {
    let world = RETRYING.start().await;
    for status in [503, 500] {
        world.a.always(Reply::status(status));
        let id = world.submit(1).await;
        let seen = world.version_while_retrying(&id).await;
        world.await_two_more_tries().await;
        world.act(&id, "cancel", json!({"version": 9999})).await.expect(409);
        assert_eq!(world.act(&id, "cancel", json!({"version": seen})).await.expect(200).body["state"], "cancelled");
    }
}

#[tokio::test]
async fn a_new_doubt_refuses_it() {
    let world = RETRYING.start().await;
    world.a.always(Reply::status(425));
    let id = world.submit(1).await;
    let seen = world.version_while_retrying(&id).await;
    world.a.always(Reply::status(500));
    world.await_two_more_tries().await;
    world.act(&id, "cancel", json!({"version": seen})).await.assert_problem(409, "a may have done it");

    let seen = world.version_while_retrying(&id).await;
    world.await_two_more_tries().await;
    world.act(&id, "cancel", json!({"version": seen})).await.expect(200);
}

#[tokio::test]
async fn a_colleagues_retry_or_a_review_refuses_it() {
    let world = Setup { flow: "vendors = ['a']\nretry = { first = '10m', max = '10m' }", ..RETRYING }.start().await;
    world.a.always(Reply::status(425));
    let id = world.submit(1).await;
    let seen = world.version_while_retrying(&id).await;
    let kim = world.app.user("kim", "operator").await;
    kim.post(&format!("/processes/{id}/retry"), json!({"reason": "still wanted"})).await.expect(200);
    world.act(&id, "cancel", json!({"version": seen})).await.assert_problem(409, "kim retried it first");

    let seen = world.version_while_retrying(&id).await;
    world.a.always(Reply::status(401));
    world.act(&id, "retry", json!({"version": seen})).await.expect(200);
    let in_review = world.app.await_state(&id, "review").await["version"].as_u64().unwrap();
    world.act(&id, "cancel", json!({"version": in_review - 1})).await.assert_problem(409, "It is in review");
}
