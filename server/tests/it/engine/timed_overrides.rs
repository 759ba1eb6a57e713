//! An override that is set for a time, over one that a colleague set before.

use serde_json::{Value, json};

use super::{Setup, World};
use crate::harness::eventually;

const PRIORITY: &str = "/flows/work/priority";

fn in_seconds(seconds: i64) -> String {
    (jiff::Timestamp::now() + jiff::SignedDuration::from_secs(seconds)).to_string()
}

impl World {
    /// The order in force, who set it, and who set each order that it covers.
    async fn priorities(&self) -> Value {
        let flow = self.overview().await["flows"][0].clone();
        let covered = flow["covered_priorities"].as_array().into_iter().flatten();
        let covered: Value = covered.map(|priority| priority["override"]["by"].clone()).collect();
        json!([flow["vendors"], flow["priority_override"]["by"], covered])
    }

    async fn await_expiries(&self, count: usize) {
        eventually("overrides to run out", async || {
            let ended = self.app.viewer.get("/audit?actor=Seawall").await.body;
            (ended["items"].as_array().unwrap().len() == count).then_some(())
        })
        .await;
    }
}

#[tokio::test]
async fn a_standing_priority_returns_when_a_timed_one_runs_out() {
    let mut world = Setup::default().start().await;
    let lee = world.app.user("lee", "operator").await;
    lee.put(PRIORITY, json!({"vendors": ["b", "a"], "reason": "a passes forgeries"})).await.expect(200);
    let timed = json!({"vendors": ["a", "b"], "reason": "b is slow", "until": in_seconds(3)});
    world.app.operator.put(PRIORITY, timed).await.expect(200);
    world.app.restart().await;

    world.await_expiries(1).await;
    assert_eq!(world.priorities().await, json!([["b", "a"], "lee", []]));
    assert_eq!(world.overview().await["flows"][0]["priority_override"]["reason"], "a passes forgeries");
    assert_eq!(world.app.await_state(&world.submit(1).await, "succeeded").await["vendor"], "b");
}

#[tokio::test]
async fn a_priority_covers_only_those_that_outlast_it() {
    let world = Setup::default().start().await;
    let (lee, kim) = (world.app.user("lee", "operator").await, world.app.user("kim", "operator").await);
    let operator = &world.app.operator;
    let order = |first: &str, second: &str, seconds: Option<i64>| json!({"vendors": [first, second], "reason": "r", "until": seconds.map(in_seconds)});
    lee.put(PRIORITY, order("b", "a", None)).await.expect(200);
    kim.put(PRIORITY, order("a", "b", Some(3600))).await.expect(200);
    operator.put(PRIORITY, order("b", "a", Some(900))).await.expect(200);
    assert_eq!(world.priorities().await, json!([["b", "a"], "operator", ["kim", "lee"]]));
    operator.put(PRIORITY, order("a", "b", Some(7200))).await.expect(200);
    assert_eq!(world.priorities().await, json!([["a", "b"], "operator", ["lee"]]));

    operator.delete(PRIORITY, json!({"reason": "early", "only_latest": true})).await.expect(200);
    assert_eq!(world.priorities().await, json!([["b", "a"], "lee", []]));
    kim.put(PRIORITY, order("a", "b", Some(3600))).await.expect(200);
    operator.delete(PRIORITY, json!({"reason": "as the config says"})).await.expect(200);
    assert_eq!(world.priorities().await, json!([["a", "b"], null, []]));

    lee.put(PRIORITY, order("b", "a", None)).await.expect(200);
    kim.put(PRIORITY, order("a", "b", None)).await.expect(200);
    assert_eq!(world.priorities().await, json!([["a", "b"], "kim", []]));
}

#[tokio::test]
async fn of_two_pauses_the_longer_stands() {
    let world = Setup::default().start().await;
    let (lee, operator) = (world.app.user("lee", "operator").await, &world.app.operator);
    let timed = |seconds| json!({"reason": "maintenance", "until": in_seconds(seconds)});
    operator.post("/vendors/a/pause", timed(3)).await.expect(200);
    lee.post("/vendors/a/pause", json!({"reason": "contract dispute"})).await.expect(200);
    operator.post("/vendors/a/pause", timed(3)).await.assert_problem(409, "lee paused a");

    operator.post("/vendors/b/pause", timed(3)).await.expect(200);
    world.await_expiries(1).await;
    let pause = world.vendor("a").await["pause"].clone();
    assert_eq!((&pause["by"], &pause["until"]), (&json!("lee"), &json!(null)));

    let pool = json!({"core": 1, "max": 2, "reason": "r", "until": in_seconds(60)});
    operator.put("/vendors/a/pool", pool).await.assert_problem(422, "until");
}
