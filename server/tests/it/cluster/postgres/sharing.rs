//! Whatever is set or seen at one node holds at the other.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;

use super::Pair;
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{Setup, call_back};
use crate::harness::{Gate, Reply, eventually, within_patience};

#[tokio::test]
async fn a_session_and_a_key_begin_and_end_on_every_node() {
    let Pair { world, other, .. } = &Pair::start(Setup::default()).await;
    let kim = world.app.user("kim", "viewer").await;
    let kim_elsewhere = kim.at(&other.url());
    kim_elsewhere.get("/overview").await.expect(200);
    let live = kim.live().await;
    assert!(kim_elsewhere.delete("/session", json!({})).await.status < 300);
    kim.get("/overview").await.expect(401);
    live.await_end().await;

    let key = world.app.key(&["wall", "--role", "viewer"]).await.at(&other.url());
    key.get("/overview").await.expect(200);
    world.app.cli(&["key", "revoke", "wall"]).await.ok();
    key.get("/overview").await.expect(401);
}

#[tokio::test]
async fn one_breaker_counts_the_failures_of_both_and_lets_only_its_probes_through() {
    let a = "timeout = '2m'\nbreaker = { consecutive = 4, open_for = '1s', probes = 2 }";
    let pair = Pair::start(Setup { a, ..Setup::default() }).await;
    let world = &pair.world;
    world.a.always(Reply::status(401));
    for turn in 0..4 {
        let node = pair.node(turn);
        node.await_state(&node.submit("work", json!({})).await, "succeeded").await;
    }
    world.await_vendor("a", "half-open", |a| a["breaker"] == "half_open").await;
    let gate = Gate::default();
    let held = gate.clone();
    world.a.answer(move |_| held.then(Reply::status(200)));
    join_all((0..20).map(|turn| pair.node(turn).submit("work", json!({})))).await;
    world.await_count("succeeded", 4 + 18).await;
    assert_eq!(world.a.await_requests(4 + 2).await.len(), 4 + 2);
    gate.open();
    world.await_vendor("a", "closed", |a| a["breaker"] == "closed").await;
}

#[tokio::test]
async fn a_pool_bounds_the_calls_of_both_together() {
    let pair = Pair::start(Setup { a: "timeout = '2m'\npool = { core = 3, max = 3 }", ..Setup::default() }).await;
    let (world, gate) = (&pair.world, Gate::default());
    let held = gate.clone();
    world.a.answer(move |_| held.then(Reply::status(200)));
    join_all((0..20).map(|turn| pair.node(turn).submit("work", json!({})))).await;
    world.await_count("queued", 17).await;
    assert_eq!(world.a.await_requests(3).await.len(), 3);

    pair.other.operator.put("/vendors/a/pool", json!({"core": 5, "max": 5, "reason": "rush"})).await.expect(200);
    world.a.await_requests(5).await;
    gate.open();
    world.await_count("succeeded", 20).await;
    assert_eq!(world.a.peak(), 5);
}

#[tokio::test]
async fn a_rate_bounds_the_calls_of_both_together() {
    let pair = Pair::start(Setup { a: "rate = '10/s'", ..Setup::default() }).await;
    let began = Instant::now();
    join_all((0..30).map(|turn| pair.node(turn).submit("work", json!({})))).await;
    for request in pair.world.a.await_requests(30).await {
        let earliest = Duration::from_millis(100) * request.index.saturating_sub(1) as u32;
        assert!(request.at - began >= earliest, "request {} came early", request.index);
    }
}

#[tokio::test]
async fn an_override_made_at_one_node_steers_the_other() {
    let Pair { world, other, .. } = &Pair::start(Setup::default()).await;
    let served_by = async || world.app.await_state(&world.submit(0).await, "succeeded").await["vendor"].clone();
    assert_eq!(served_by().await, "a");
    other.operator.put("/flows/work/priority", json!({"vendors": ["b", "a"], "reason": "r"})).await.expect(200);
    assert_eq!(served_by().await, "b");
    other.operator.post("/vendors/b/pause", json!({"reason": "r"})).await.expect(200);
    assert_eq!(served_by().await, "a");
}

#[tokio::test]
async fn order_and_idempotency_keys_hold_whichever_node_is_asked() {
    let pair = Pair::start(Setup { flow: "retry.attempts = 100", ..Setup::default() }).await;
    pair.world.a.answer(|request| Reply::status([500, 200, 200][request.index % 3]).after(Duration::from_millis(5)));
    for n in 0..20 {
        let body = json!({"flow": "work", "input": {"n": n}, "order_key": "seat-7"});
        let [first, second] = [n, n + 1].map(|turn| pair.node(turn).app.with_header("idempotency-key", &n.to_string()));
        let (first, second) = tokio::join!(first.post("/processes", body.clone()), second.post("/processes", body));
        assert_eq!((&first.body["id"], first.status + second.status), (&second.body["id"], 200 + 202));
    }
    pair.world.await_count("succeeded", 20).await;
    let mut seen: Vec<u64> =
        pair.world.a.requests().iter().map(|request| request.json()["n"].as_u64().unwrap()).collect();
    seen.dedup();
    assert_eq!((seen, pair.world.a.peak()), ((0..20).collect(), 1));
}

#[tokio::test]
async fn the_live_view_of_one_node_shows_the_work_of_the_other() {
    let Pair { world, other, .. } = &Pair::start(Setup::default()).await;
    let mut live = other.viewer.live().await;
    assert_eq!(live.next().await.unwrap()["flows"][0]["counts"]["succeeded"], 0);
    world.submit(1).await;
    within_patience("the count", async { while live.next().await.unwrap()["flows"][0]["counts"]["succeeded"] != 1 {} })
        .await;
}

#[tokio::test]
async fn a_callback_lands_on_a_node_that_never_saw_its_call() {
    let a = "submit.headers.Back = '{{ callback_url }}'\n\
             callback = { verify = { scheme = 'url' }, rules = [{ when = 'body.done', then = 'succeeded' }] }";
    let mut pair = Pair::start(Setup { a, ..Setup::default() }).await;
    pair.other.kill();
    let id = pair.world.submit(1).await;
    pair.world.app.await_state(&id, "waiting").await;
    pair.other.restart().await;
    pair.world.app.kill();

    let address = pair.world.a.requests()[0].header("back").replace(&pair.world.app.url(), &pair.other.url());
    pair.other.anonymous().post(&address, json!({"done": true})).await.expect(200);
    pair.other.await_state(&id, "succeeded").await;
    eventually("its publication", async || pair.world.receiver.requests().pop()).await;
}

#[tokio::test]
async fn a_caller_that_waits_on_one_node_gets_the_result_that_the_other_committed() {
    let Pair { world, other, .. } = &Pair::start(Setup { a: CALLS_BACK, ..Setup::default() }).await;
    world.a.always(Reply::json(202, json!({"id": "j"})));
    let patient = world.app.app.with_header("prefer", "wait=60");
    let answer_elsewhere = async {
        let url = address(world, 0).await;
        world.await_count("waiting", 1).await;
        let url = format!("{}{}", other.url(), &url[url.find("/cb/").unwrap()..]);
        assert_eq!(call_back(&url, json!({"state": "done", "found": 7})).await, 200);
    };
    let submit = patient.post("/processes", json!({"flow": "work", "input": {"n": 1}}));
    let answer = tokio::join!(submit, answer_elsewhere).0.expect(202);
    assert_eq!((&answer.body["state"], &answer.body["result"]), (&json!("succeeded"), &json!(7)));
}
