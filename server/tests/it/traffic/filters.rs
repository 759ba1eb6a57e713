//! Lists by `reference`, `label` and `reason`.

use serde_json::json;

use super::{AS_TOLD, HOUR, echo, pair, with_own_clock, work};
use crate::engine::Setup;

#[tokio::test]
async fn a_reference_matches_only_itself() {
    let world = Setup::default().start().await;
    let long = "x".repeat(255);
    let references =
        ["Ab-1", "ab-1", "Ab-1 ", "Ab-12", "a\"b\\", "\",\"order_key\":\"Ab-1", "100%_", "주문", "#", &long];
    let mut ids = Vec::new();
    for reference in references {
        ids.push(world.submit_body(work(0, json!({"reference": reference, "order_key": "Ab-1"}))).await);
    }
    for (reference, id) in references.into_iter().zip(&ids) {
        assert_eq!(world.list(&pair("reference", reference)).await, [id.as_str()], "{reference}");
    }
    for absent in ["AB-1", " ", &long[1..]] {
        assert!(world.list(&pair("reference", absent)).await.is_empty(), "{absent}");
    }
    assert!(world.app.viewer.get("/processes?reference=a%00&label=%00&reason=%00").await.status < 500);
}

#[tokio::test]
async fn an_outcome_is_found_by_the_words_that_it_shows_until_it_is_erased_or_deleted() {
    let flow = "vendors = ['a']\non_exhausted = 'fail'\nretention = '1h'";
    let world = with_own_clock(Setup { flow, a: AS_TOLD, ..Setup::default() }).await;
    echo(&world);
    let words = "Unknown code 3058 for \"kim\"";
    let mut ids = Vec::new();
    for (end, state, field, text) in [
        ("refused", "failed", "reason", words),
        ("bare", "failed", "reason", "a rejected it"),
        ("lost", "failed", "reason", "Every vendor was tried and failed"),
        ("clear", "succeeded", "label", "clear"),
    ] {
        let id = world.app.submit("work", json!({"end": end, "why": text})).await;
        assert_eq!(world.app.await_state(&id, state).await[field], text);
        assert_eq!(world.list(&pair(field, text)).await, [id.as_str()], "{text}");
        assert!(world.list(&pair(field, &text.to_uppercase())).await.is_empty());
        assert!(world.list(&format!("{}&state=cancelled", pair(field, text))).await.is_empty());
        world.published(&id).await;
        ids.push(id);
    }
    assert_eq!(world.list("reason=exhausted").await, [ids[2].as_str()]);
    assert!(world.list("reason=exhausted&label=clear").await.is_empty());

    let job = world.preview(json!({"action": "republish", "filter": {"reason": words}})).await;
    assert_eq!(job["count"], 1);
    for id in [&ids[0], &ids[3]] {
        world.act(id, "erase", json!({})).await.expect(200);
    }
    assert!(world.list(&pair("reason", words)).await.is_empty());
    assert_eq!(world.app.columns_with("3058_for").await, [""; 0]);
    let now_shown = world.app.process(&ids[0]).await["reason"].as_str().unwrap().to_owned();
    assert!(world.list(&pair("reason", &now_shown)).await.contains(&ids[0]), "{now_shown}");

    world.app.set_clock_ahead(2 * HOUR);
    world.app.await_rows("processes", 0).await;
    assert_eq!(world.app.count_rows("terms").await, 0);
}
