use serde_json::Value;

use super::Demo;
use crate::harness::eventually;

fn total(chart: &Value, field: &str) -> u64 {
    chart.as_array().unwrap().iter().map(|point| point[field].as_u64().unwrap()).sum()
}

/// Waits for lasting traces, not passing states, so that a busy machine misses none.
#[tokio::test]
async fn left_alone_it_shows_retries_review_a_breaker_failover_and_recovery() {
    let demo = Demo::start().await;
    let shows = async |what: &str, list: &str, name: &str, seen: fn(&Value) -> bool| {
        eventually(what, async || seen(&demo.overview(list, name).await).then_some(())).await;
    };
    fn marked(vendor: &Value, kind: &str) -> bool {
        vendor["marks"].as_array().unwrap().iter().any(|mark| mark["kind"] == kind)
    }

    shows("retries", "vendors", "quickwing-sms", |vendor| total(&vendor["chart"], "retries") > 0).await;
    let in_doubt = async || demo.get("/reviews").await.to_string().contains("unknown_outcome").then_some(());
    eventually("an unknown outcome in review", in_doubt).await;
    shows("a callback", "vendors", "inkproof-id", |vendor| vendor["answers"]["by_callback"] != 0).await;
    shows("an open breaker", "vendors", "quickwing-sms", |vendor| marked(vendor, "opened")).await;
    shows("failover", "vendors", "lantern-sms", |vendor| total(&vendor["chart"], "good") > 0).await;
    shows("recovery", "vendors", "quickwing-sms", |vendor| marked(vendor, "closed")).await;

    let order = demo.get("/processes?q=010-0000-1001").await["items"].take();
    let seen = |notice: &Value| ["reference", "state"].map(|field| notice[field].as_str().unwrap().to_owned());
    let notices: Vec<_> = order.as_array().unwrap().iter().map(seen).collect();
    assert_eq!(notices, [["order-1001-ready", "succeeded"], ["order-1001-received", "succeeded"]]);
    assert_eq!(order[0]["publication"]["state"], "delivered");
    assert_eq!(demo.get("/demo").await["scripted"], true);
}
