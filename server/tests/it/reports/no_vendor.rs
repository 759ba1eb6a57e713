//! What a miss is put down to when vendors are down.

use serde_json::{Value, json};

use super::{items, read};
use crate::engine::{Setup, World};
use crate::harness::{Reply, eventually};

const FLOW: &str = "sla = { within = '3s' }\nretry = { first = '50ms', max = '200ms' }";

async fn both_down(vendor: &str) -> World {
    let world = Setup { flow: FLOW, a: vendor, b: vendor, ..Setup::default() }.start().await;
    world.a.always(Reply::status(503));
    world.b.always(Reply::status(503));
    world
}

async fn assert_no_vendor(world: &World, count: usize) {
    let report = eventually("the misses", async || {
        Some(read(&world.app.viewer, "/sla").await).filter(|report| report["missed"] == count)
    });
    let expected: Value = json!([{"cause": "no_vendor", "text": "No vendor was available", "count": count}]);
    assert_eq!(report.await["flows"][0]["misses"], expected);
    assert_eq!(world.list("missed=no_vendor").await.len(), count);
}

#[tokio::test]
async fn work_that_meets_two_stopped_vendors_had_no_vendor() {
    let world = both_down("breaker = { consecutive = 2, open_for = '500ms', probes = 1 }").await;
    let ids = world.submit_many(20).await;
    assert_no_vendor(&world, 20).await;
    world.a.always(Reply::status(200));
    let story = world.app.await_state(&ids[19], "succeeded").await["story"].to_string();
    assert!(story.contains("late because no vendor was available"), "{story}");
}

#[tokio::test]
async fn so_had_work_whose_vendors_were_all_paused() {
    let world = Setup { flow: FLOW, ..Setup::default() }.start().await;
    for vendor in ["a", "b"] {
        world.app.operator.post(&format!("/vendors/{vendor}/pause"), json!({"reason": "a dispute"})).await.expect(200);
    }
    world.submit_many(3).await;
    assert_no_vendor(&world, 3).await;
}

#[tokio::test]
async fn so_had_work_that_goes_round_two_failing_vendors_and_the_line_behind_it() {
    let world = both_down("").await;
    let head = world.submit_on("account", 0).await;
    for n in 1..4 {
        world.submit_on("account", n).await;
    }
    assert_no_vendor(&world, 4).await;
    assert!(items(&world.overview().await["vendors"]).iter().all(|vendor| vendor["breaker"] == "closed"));
    let story = world.app.await_state(&head, "retrying").await["story"].to_string();
    assert!(story.contains("because a and b are having trouble"), "{story}");
}
