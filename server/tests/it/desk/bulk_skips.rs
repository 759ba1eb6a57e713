//! What a bulk job leaves to colleagues, and how it says so.

use serde_json::json;

use super::{REASON, doubtful, fields, items};
use crate::engine::{Setup, id_of};

#[tokio::test]
async fn a_republish_does_not_hide_a_retry_that_came_after_the_preview() {
    let world = doubtful(Setup::default()).await;
    let ids = world.in_review(3).await;
    let force = || json!({"force": true});
    world.act(&ids[2], "retry", force()).await.expect(200);
    world.app.await_state(&ids[2], "review").await;
    let retry = world.preview(json!({"action": "retry", "ids": ids})).await;
    let cancel = world.preview(json!({"action": "cancel", "ids": [ids[0]]})).await;

    world.act(&ids[0], "retry", force()).await.expect(200);
    world.app.await_state(&ids[0], "review").await;
    for id in [&ids[0], &ids[0], &ids[1], &ids[2]] {
        world.act(id, "republish", json!({})).await.expect(200);
    }
    assert_eq!(world.run_job(&retry, true).await, json!([2, 1]));
    assert_eq!(world.skip_reason(&retry, &ids[0]).await, "operator acted on it after the preview.");
    assert_eq!(world.run_job(&cancel, true).await, json!([0, 1]));
    assert_eq!(world.app.process(&ids[0]).await["attempts"], 2);
}

#[tokio::test]
async fn claimed_items_are_counted_and_left_alone_and_skips_are_grouped() {
    let world = doubtful(Setup::default()).await;
    let ids = world.in_review(6).await;
    let (kim, lee) = (world.app.user("kim", "operator").await, world.app.user("lee", "operator").await);
    let claim = |place: usize| format!("/processes/{}/claim", ids[place]);
    kim.put(&claim(0), json!({})).await.expect(200);
    world.app.operator.put(&claim(1), json!({})).await.expect(200);
    for id in &ids[4..] {
        lee.post(&format!("/processes/{id}/resolve"), json!({"reason": REASON, "state": "succeeded"}))
            .await
            .expect(200);
    }
    let finished = "It has already succeeded, so it cannot be cancelled. lee resolved it first.";
    let reasons = [(finished, 2), ("kim has taken it for review.", 1), ("lee has taken it for review.", 1)]
        .map(|(reason, count)| json!({"reason": reason, "count": count}));

    let republish = world.preview(json!({"action": "republish", "filter": {}})).await;
    assert_eq!(fields(&republish, "would_skip claimed"), json!([0, 0]));
    let job = world.preview(json!({"action": "cancel", "filter": {}})).await;
    assert_eq!(fields(&job, "count would_skip claimed needs_force"), json!([6, 3, 1, 3]));
    assert_eq!(job["would_skip_reasons"], json!(reasons[..2]));

    lee.put(&claim(2), json!({})).await.expect(200);
    assert_eq!(world.run_job(&job, true).await, json!([2, 4]));
    assert_eq!(world.list("state=review&order=oldest").await, [ids[0].as_str(), &ids[2]]);
    assert_eq!(world.await_job(&job, |_| true).await["skip_reasons"], json!(reasons));
    let path = format!("/bulk/{}/skips?reason=kim+has+taken+it+for+review.", id_of(&job));
    let skips = items(&world.app.operator.get(&path).await.expect(200).body);
    assert_eq!(Vec::from_iter(skips.iter().map(id_of)), [ids[0].as_str()]);
    assert_eq!(world.run_job(&republish, false).await, json!([6, 0]));
}
