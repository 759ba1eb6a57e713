//! A change of the config leaves the past as it was.

use serde_json::{Value, json};

use super::{items, read, sheet};
use crate::engine::{Setup, World};
use crate::harness::Reply;

const BREAKER: &str = "breaker = { consecutive = 1, window = '10m', open_for = '100ms', probes = 1 }";
const OTHER_FLOW: &str = "[flows.other]\nvendors = ['b']\nsafe_to_repeat = true";

/// Today's config, less these keys.
fn without(config: &str, tables: &[(&str, &str)]) -> String {
    let mut config: toml::Table = config.parse().unwrap();
    tables.iter().for_each(|(table, key)| drop(config[*table].as_table_mut().unwrap().remove(*key)));
    config.to_string()
}

async fn history(world: &World) -> Value {
    let viewer = &world.app.viewer;
    let report = read(viewer, "/vendors/a/report").await;
    let compared = read(viewer, "/flows/work/vendors").await;
    let outage = &report["outages"][0];
    let sla = read(viewer, "/sla").await;
    json!({
        "total": report["total"],
        "outage": [outage["from"], outage["accepted"], outage["failures"], outage["length_ms"]],
        "compared": items(&compared["vendors"]).iter().find(|vendor| vendor["name"] == "a"),
        "attempts": sheet(viewer, "/vendors/a/attempts.csv").await,
        "sla": [sla["met"], read(viewer, "/sla?flow=work").await["flows"][0]["target_percent"]],
    })
}

#[tokio::test]
async fn history_stands_when_a_vendor_leaves_its_flow_and_then_the_config_and_the_flow_does_too() {
    let setup = Setup { flow: "sla = { percent = 99.5 }", a: BREAKER, top: OTHER_FLOW, ..Setup::default() };
    let mut world = setup.start().await;
    world.app.await_state(&world.app.submit("other", json!({})).await, "succeeded").await;
    world.a.answer(|request| async move { Reply::status(if request.index == 0 { 503 } else { 200 }) });
    world.published(&world.submit(0).await).await;
    world.await_vendor("a", "a test", |vendor| vendor["breaker"] != "open").await;
    world.published(&world.submit(1).await).await;
    let before = history(&world).await;
    assert_eq!((&before["outage"][1], &before["sla"]), (&json!(2), &json!([3, 99.5])));

    let config = |setup: Setup| setup.config(&world.a, &world.b, &world.receiver);
    let moved = "[flows.other]\nvendors = ['b', 'a']\nsafe_to_repeat = true";
    let retired = Setup { flow: "sla = { percent = 99.5 }\nvendors = ['b']", ..setup };
    let stages = [
        ("a has left its flow", config(retired)),
        ("a serves another flow", config(Setup { top: moved, ..retired })),
        ("a has left the config", without(&config(retired), &[("vendors", "a")])),
        ("the flow has too", without(&config(retired), &[("vendors", "a"), ("flows", "work")])),
    ];
    for (stage, config) in stages {
        world.app.restart_with(&config).await;
        assert_eq!(history(&world).await, before, "{stage}");
        assert!(
            items(&read(&world.app.viewer, "/flows/work/vendors").await["former"]).contains(&json!("a")),
            "{stage}"
        );
    }
    world.app.viewer.get("/vendors/never/report").await.assert_problem(404, "never");
}
