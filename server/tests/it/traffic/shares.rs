use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{HOUR, ahead};
use crate::desk::fields;
use crate::engine::{Setup, World};
use crate::harness::{Answer, Folder, Mock, Reply, eventually};

const PRIORITY: &str = "/flows/work/priority";

impl World {
    async fn set_priority(&self, mut body: Value) -> Answer {
        (body["vendors"], body["reason"]) = (json!(["a", "b"]), json!("a trial"));
        self.app.operator.put(PRIORITY, body).await
    }

    /// One field of each vendor's share.
    async fn shares(&self, field: &str) -> Value {
        let overview = self.overview().await;
        overview["flows"][0]["shares"].as_array().unwrap().iter().map(|share| share[field].clone()).collect()
    }

    async fn await_shares(&self, field: &str, expected: Value) {
        let what = format!("{field} to be {expected}");
        eventually(&what, async || (self.shares(field).await == expected).then_some(())).await;
    }
}

#[tokio::test]
async fn a_share_takes_whole_order_keys_is_shown_as_sent_and_fails_over() {
    let world = Setup { flow: "split = { b = 30 }", b: "breaker.consecutive = 1", ..Setup::default() }.start().await;
    let keys = Vec::from_iter((0..50).map(|key| format!("key-{key}")));
    let round = async |n: usize| {
        join_all(keys.iter().map(|key| world.submit_on(key, n))).await;
        world.await_count("succeeded", keys.len() * n).await;
    };
    round(1).await;
    round(2).await;
    let mut by_key = BTreeMap::<String, usize>::new();
    world.b.requests().iter().for_each(|sent| *by_key.entry(sent.json()["key"].to_string()).or_default() += 1);
    assert!((8..=22).contains(&by_key.len()) && by_key.values().all(|count| *count == 2), "{by_key:?}");
    assert_eq!(world.shares("planned_percent").await, json!([70, 30]));
    world.await_shares("sent", json!([world.a.count(), world.b.count()])).await;

    world.b.always(Reply::status(401));
    round(3).await;
    assert_eq!(world.a.count(), 3 * keys.len() - 2 * by_key.len());
    world.await_shares("routed_percent", json!([100, 0])).await;
    assert_eq!(world.shares("planned_percent").await, json!([70, 30]));
}

#[tokio::test]
async fn a_priority_replaces_the_split_for_as_long_as_it_lasts() {
    let world = Setup { flow: "split = { b = 100 }", ..Setup::default() }.start().await;
    let vendor = async || world.app.await_state(&world.submit(0).await, "succeeded").await["vendor"].clone();
    assert_eq!(vendor().await, "b");
    world.set_priority(json!({})).await.expect(200);
    assert_eq!(vendor().await, "a");
    world.set_priority(json!({"split": {"b": 10}})).await.expect(200);
    let until = ahead(3);
    let flow =
        world.set_priority(json!({"split": {"b": 60}, "until": until})).await.expect(200).body["flows"][0].take();
    assert_eq!(fields(&flow, "split configured_split serving"), json!([{"b": 60}, {"b": 100}, "b"]));
    assert_eq!(flow["covered_priorities"][0]["split"], json!({"b": 10}));
    assert_eq!(fields(&flow["shares"][0], "vendor planned_percent sent"), json!(["a", 40, 0]));
    world.await_shares("planned_percent", json!([90, 10])).await;
    world.app.operator.delete(PRIORITY, json!({"reason": "it is over"})).await.expect(200);
    assert_eq!(vendor().await, "b");

    let audited = world.audit_of("target=work").await;
    let words = Vec::from_iter(audited.iter().rev().map(|entry| entry["after"].as_str().unwrap()));
    let timed = format!("a, b (60% first), until {until}");
    assert_eq!(words, ["a, b", "a, b (10% first)", &timed, "a, b (10% first)", "a, b (100% first)"]);
}

#[tokio::test]
async fn shares_that_do_not_fit_are_refused_in_the_api_and_in_the_config() {
    let world = Setup::default().start().await;
    for (split, naming) in [
        (json!({"a": 60, "b": 41}), "add up to 101%"),
        (json!({"a": u32::MAX, "b": 2}), "100 is the most"),
        (json!({"c": 1}), "the flow's vendors are: a, b"),
        (json!({"b": -1}), "split"),
        (json!({"b": 2.5}), "split"),
    ] {
        world.set_priority(json!({"split": split, "until": ahead(HOUR)})).await.assert_problem(422, naming);
    }
    assert!(world.audit_of("target=work").await.is_empty());
    let mock = Mock::new();
    let config = Setup { flow: "split = { a = 60, b = 41 }", ..Setup::default() }.config(&mock, &mock, &mock);
    Folder::new(&config).cli(&["check"]).await.assert_refused("the shares add up to 101%");
}
