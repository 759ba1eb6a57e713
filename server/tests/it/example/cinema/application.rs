use std::convert::identity;

use serde_json::json;

use super::{Cinema, GUIDE, NOTICES, TEXT, id};
use crate::example::sent;
use crate::presets::NHN;

#[tokio::test]
async fn an_orders_notices_keep_their_order_across_vendors_and_respect_an_opt_out() {
    let cinema = Cinema::start(identity).await;
    NHN.play(&cinema.nhn, "0", "COMPLETED");
    let [received, ready] = cinema.order("1042").await;
    cinema.app.await_state(&received, "waiting").await;
    assert_eq!(cinema.app.process(&ready).await["blocked_by"], received);

    NHN.play(&cinema.nhn, "0", "3019");
    cinema.app.await_state(&ready, "succeeded").await;
    assert_eq!(sent(&cinema.nhn, "/templateCode"), ["ORDER_RECEIVED", "ORDER_READY"]);

    NHN.play(&cinema.nhn, "0", "3020");
    cinema.app.await_state(&cinema.order("1043").await[1], "failed").await;
    assert_eq!(sent(&cinema.solapi, TEXT), NOTICES);
}

#[tokio::test]
async fn a_code_goes_ahead_of_a_notice_and_that_ahead_of_a_promotion() {
    let Cinema { app, nhn, solapi, .. } = &Cinema::start(identity).await;
    let reason = json!({"reason": "To make a queue"});
    app.operator.put("/vendors/solapi/pool", json!({"core": 1, "max": 1, "reason": "One by one"})).await.expect(200);
    for vendor in ["nhn", "solapi", "sens"] {
        app.operator.post(&format!("/vendors/{vendor}/pause"), reason.clone()).await.expect(200);
    }
    let promotion = app.submit("promotion", json!({"to": "+821012345678", "text": "Offer"})).await;
    app.submit("order-notice", json!({"to": "+821012345678", "template": "READY", "text": "Ready"})).await;
    GUIDE.follow(app, "sign-in-code", &[]).await;

    app.operator.post("/vendors/solapi/resume", reason).await.expect(200);
    app.await_state(&promotion, "succeeded").await;
    assert_eq!(sent(solapi, TEXT), ["Your code is 493817", "Ready", "Offer"]);
    assert_eq!(sent(nhn, "").len(), 0);
}

#[tokio::test]
async fn a_promotion_is_scheduled_and_can_be_called_off() {
    let cinema = Cinema::start(identity).await;
    let promotion = cinema.follow("not_before", &[]).await.remove(0);
    assert_eq!(promotion["scheduled"], true, "{promotion}");
    assert!(promotion["expires_at"].as_str().unwrap().starts_with(&format!("{}T11:00:00", cinema.day)));

    let printed = cinema.follow("/cancel", &[("ID", id(&promotion))]).await;
    assert_eq!(printed[0]["items"][0]["id"], promotion["id"]);
    assert_eq!(printed[1]["state"], "cancelled");
}

#[tokio::test]
async fn the_checkout_gets_its_payments_result_and_a_reload_pays_nothing() {
    let cinema = Cinema::start(identity).await;
    let pay = async || cinema.follow("Prefer: wait", &[("PAYMENT_KEY", "payment-1")]).await.remove(0);
    let (paid, reloaded) = (pay().await, pay().await);
    assert_eq!([&paid["state"], &paid["result"]["amount"]], [&json!("succeeded"), &json!(15000)]);
    assert_eq!(reloaded["id"], paid["id"]);
    assert_eq!(sent(&cinema.toss, "/paymentKey"), ["payment-1"]);
    assert_eq!(cinema.receiver.await_requests(1).await[0].json()["data"]["id"], paid["id"]);
}
