use serde_json::{Value, json};

use super::Demo;
use crate::harness::eventually;

#[tokio::test]
async fn in_the_rush_hour_codes_go_first_promotions_move_and_the_suggested_pool_mends_it() {
    let demo = Demo::start().await;
    demo.admin.put("/demo/rush", json!({"rush": true})).await.expect(200);
    demo.set_mode("quickwing-sms", "healthy").await;
    let queued = async |flow| demo.overview("flows", flow).await["backlog"]["queued"].as_u64().unwrap();
    eventually("a backlog", async || (queued("order-notice").await >= 50).then_some(())).await;

    let newest = async |filter| demo.get(&format!("/processes?{filter}&limit=1")).await["items"][0]["id"].clone();
    let order = newest("flow=order-notice").await;
    let promoted = newest("flow=promotion&state=succeeded").await;
    eventually("a code that overtakes", async || {
        (newest("flow=sign-in-code&state=succeeded").await.as_str() > order.as_str()).then_some(())
    })
    .await;
    assert_eq!(demo.get(&format!("/processes/{}", order.as_str().unwrap())).await["state"], "queued");
    eventually("promotions that wait and move", async || {
        (queued("promotion").await > 0 && newest("flow=promotion&state=succeeded").await != promoted).then_some(())
    })
    .await;
    assert!(newest("flow=promotion&scheduled=true").await.is_string());

    let pool = eventually("a suggested pool", async || {
        Some(demo.overview("vendors", "quickwing-sms").await["pool"]["suggestion"].take()).filter(Value::is_object)
    })
    .await;
    let change = json!({"core": pool["core"], "max": pool["max"], "reason": "rush hour"});
    demo.admin.put("/vendors/quickwing-sms/pool", change).await.expect(200);
    eventually("the backlog to drain", async || (queued("order-notice").await < 10).then_some(())).await;
    assert_eq!(demo.get("/demo").await["rush"], true);
}

#[tokio::test]
async fn with_both_sms_vendors_down_codes_expire_and_orders_wait() {
    let demo = Demo::start().await;
    demo.set_mode("quickwing-sms", "down").await;
    demo.set_mode("lantern-sms", "down").await;
    let failed = async |filter| demo.get(&format!("/processes?state=failed&{filter}")).await["items"].get(0).cloned();
    eventually("an expired code", async || failed("flow=sign-in-code&cause=expired").await).await;
    assert_eq!(failed("flow=order-notice").await, None);
}
