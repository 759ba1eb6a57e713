use futures_util::{StreamExt, stream};
use serde_json::json;

use super::{ahead, assert_says};
use crate::engine::Setup;

const FLOWS: &str = "flows.code = { vendors = ['a'], safe_to_repeat = true, urgency = 'high' }";
const PROMOTIONS: usize = 2000;
const CODES: usize = 20;

#[tokio::test]
async fn codes_pass_thousands_of_promotions_at_a_rate_limited_vendor_and_those_still_move() {
    let flow = "vendors = ['a']\nurgency = 'low'\ndeadline = '12h'";
    let a = "rate = '20/s'\npool = { core = 1, max = 1 }";
    let world = Setup { flow, a, top: FLOWS, ..Setup::default() }.start().await;
    world.switch("a", "pause").await;
    world.submit_many(PROMOTIONS).await;
    let submit_code = |_| world.app.submit("code", json!("code"));
    let codes: Vec<String> = stream::iter(0..CODES).map(submit_code).buffered(CODES).collect().await;
    world.switch("a", "resume").await;

    let sent = world.a.await_requests(CODES + 2).await;
    let order = String::from_iter(sent[..CODES + 2].iter().map(|each| if each.json() == "code" { 'c' } else { 'p' }));
    assert_eq!(order, "cccccccccpcccccccccpcc");
    world.app.await_state(&codes[0], "succeeded").await;
}

#[tokio::test]
async fn a_queued_story_counts_what_goes_ahead_of_it_and_not_what_it_passes() {
    let flow = "vendors = ['a']\nurgency = 'low'\ndeadline = '12h'";
    let world = Setup { flow, a: "rate = '1/m'", top: FLOWS, ..Setup::default() }.start().await;
    world.app.await_state(&world.submit(0).await, "succeeded").await;
    let promotion = world.submit(1).await;
    world.submit_many(4).await;
    let mut codes = Vec::new();
    for _ in 0..3 {
        codes.push(world.submit_body(json!({"flow": "code", "input": {}, "expires_at": ahead(150)})).await);
    }
    let story = async |id: &str| world.app.process(id).await["story"].clone();
    assert_says(&story(&codes[0]).await, "one of 3 requests");
    assert_says(&story(&codes[0]).await, "by itself in about 1 min");
    assert_says(&story(&codes[2]).await, "which is after it expires");
    assert_says(&story(&promotion).await, "More urgent work goes ahead of it");
    assert_says(&story(&promotion).await, "by itself in about 4 min");
}
