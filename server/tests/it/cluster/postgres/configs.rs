//! Nodes whose files differ decide by one config.

use serde_json::{Value, json};

use super::Pair;
use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::polling::{answer_polls, polled};
use crate::engine::{HOOK_SECRET, Setup, call_back};
use crate::harness::{Client, Mock, Reply, TestApp, eventually};
use crate::operation::reload::system;

const TO_A: Setup = Setup { flow: "vendors = ['a']", a: "", b: "", top: "" };
const TO_B: Setup = Setup { flow: "vendors = ['b']", ..TO_A };

async fn vendor_used_by(node: &TestApp) -> Value {
    node.await_state(&node.submit("work", json!({})).await, "succeeded").await["vendor"].clone()
}

async fn await_states(admin: &Client, expected: &[&str]) {
    eventually("the nodes' states", async || {
        let nodes = system(admin).await["nodes"].clone();
        let mut states = Vec::from_iter(nodes.as_array()?.iter().filter_map(|node| node["state"].as_str()));
        states.sort_unstable();
        (states == expected).then_some(())
    })
    .await;
}

#[tokio::test]
async fn the_node_with_the_old_file_publishes_polls_and_fails_over_as_the_new_one_says() {
    let mut pair = Pair::start(Setup::default()).await;
    let Pair { world, other, .. } = &mut pair;
    let old = format!(
        "flows.work = {{ vendors = ['a'], safe_to_repeat = true }}\nvendors.a = {{ base_url = '{}', submit = {{}} }}",
        world.a.url()
    );
    other.reload_with(&old).await;
    let top = "flows.more = { vendors = ['b'], safe_to_repeat = true }";
    let (secret, new) =
        (world.app.path("hook"), world.config(Setup { a: &polled("", "50ms"), top, ..Setup::default() }));
    std::fs::write(&secret, HOOK_SECRET).unwrap();
    world.app.restart_with(&new.replace(&format!("{HOOK_SECRET:?}"), &format!("{{ file = {secret:?} }}"))).await;
    other.app.post("/processes", json!({"flow": "more", "input": {}})).await.expect(202);
    world.app.terminate().await;

    answer_polls(world, "done");
    let polled = other.submit("work", json!({"n": 1})).await;
    other.await_process(&polled, "its publication", |process| process["publication"]["state"] == "delivered").await;
    world.a.always(Reply::status(401));
    assert_eq!(other.await_state(&other.submit("work", json!({"n": 2})).await, "succeeded").await["vendor"], "b");
}

#[tokio::test]
async fn a_superseded_config_returns_only_by_sighup_or_once_every_node_is_started_with_it() {
    let mut pair = Pair::start(TO_A).await;
    let (old, new) = (pair.world.config(TO_A), pair.world.config(TO_B));
    let (one, two) = (&mut pair.world.app, &mut pair.other);
    one.reload_with(&new).await;
    assert_eq!(vendor_used_by(two).await, "b");
    two.restart().await;
    assert_eq!(vendor_used_by(two).await, "b", "a node that comes back with its old file changes nothing");
    one.restart_with(&old).await;
    assert_eq!(vendor_used_by(two).await, "a");

    one.restart_with(&new).await;
    assert_eq!(vendor_used_by(one).await, "a");
    assert!(one.reload().await);
    assert_eq!(vendor_used_by(two).await, "b");

    one.terminate().await;
    let admin = two.user("ada", "admin").await;
    let gone_at = jiff::Timestamp::now().as_millisecond();
    two.await_rows(&format!("nodes WHERE seen_at > {gone_at}"), 1).await;
    assert_eq!(vendor_used_by(two).await, "b", "a node's going brings nothing back");
    assert_eq!(system(&admin).await["configs"][1]["origin"], "Every node was started with this earlier config");
}

#[tokio::test]
async fn a_roll_back_that_starts_new_nodes_first_is_complete_when_the_last_old_one_has_gone() {
    let mut pair = Pair::start(TO_A).await;
    pair.world.app.reload_with(&pair.world.config(TO_B)).await;
    pair.other.restart().await;
    assert_eq!(vendor_used_by(&pair.other).await, "b");
    pair.world.app.kill();
    let admin = pair.other.user("ada", "admin").await;
    await_states(&admin, &["running", "silent"]).await;
    eventually("the old config", async || (vendor_used_by(&pair.other).await == "a").then_some(())).await;
}

#[tokio::test]
async fn a_node_that_lacks_a_secret_sends_nothing_takes_all_and_says_so() {
    let mut pair = Pair::start(Setup { a: CALLS_BACK, ..TO_A }).await;
    let Pair { world, other, .. } = &mut pair;
    let (admin, waiting) = (other.user("ada", "admin").await, world.submit(0).await);
    world.app.await_state(&waiting, "waiting").await;
    let a = format!(
        "secrets.key = {{ file = 'key' }}\nheaders.Sign = '{{{{ input.n | string | hmac_sha256(secrets.key | from_hex) }}}}'\n{CALLS_BACK}"
    );
    let b = "secrets.hook = { file = 'key' }\nsubmit.ref = 'body.id'\n\
             callback = { ref = 'body.id', verify = { scheme = 'header', header = 'X-Key', secret = 'hook' }, rules = [{ when = 'true', then = 'succeeded' }] }";
    std::fs::write(world.app.path("key"), "00ff00ff00ff").unwrap();
    world.app.reload_with(&world.config(Setup { a: &a, b, ..TO_A })).await;
    await_states(&admin, &["not_sending", "running"]).await;
    eventually("the warning", async || (world.attention().await == ["secret_missing"]).then_some(())).await;
    assert!(other.logs().contains("vendors.a.secrets.key: cannot read"));
    world.app.terminate().await;

    let queued = other.submit("work", json!({"n": 1})).await;
    let callback = address(world, 0).await.replace(&world.app.url(), &other.url());
    assert_eq!(call_back(&callback, json!({"state": "done"})).await, 200);
    let (vendor, account) =
        (other.anonymous().with_header("x-key", "00ff00ff00ff"), format!("{}/cb/vendor/b", other.url()));
    vendor.post(&account, json!({"id": "j"})).await.assert_problem(503, "Send it again");
    let overview = eventually("the alarm", async || {
        Some(other.viewer.get("/overview").await.body).filter(|it| it["level"] == "down")
    })
    .await;
    assert_eq!(overview["sentence"], "Work has stopped: Seawall cannot read a secret.");
    assert_eq!(
        [&other.process(&waiting).await["state"], &other.process(&queued).await["state"]],
        ["succeeded", "queued"]
    );
    assert_eq!((world.a.count(), world.receiver.count()), (1, 0));

    std::fs::write(other.path("key"), "00ff00ff00ff").unwrap();
    other.await_state(&queued, "waiting").await;
    vendor.post(&account, json!({"id": "j"})).await.expect(200);
    await_states(&admin, &["running"]).await;
}

#[tokio::test]
async fn a_secret_that_one_file_spells_out_waits_for_the_other_nodes_reload() {
    let pair = Pair::start(TO_A).await;
    let (admin, config) =
        (pair.other.user("ada", "admin").await, pair.world.config(Setup { a: "secrets.key = 'spelled-out'", ..TO_A }));
    pair.world.app.reload_with(&config).await;
    await_states(&admin, &["not_sending", "running"]).await;
    pair.other.reload_with(&config).await;
    await_states(&admin, &["running", "running"]).await;
    assert_eq!(system(&admin).await["configs"][0]["number"], 2);
}

#[tokio::test]
async fn an_alert_is_sent_once_to_each_channel() {
    let chat = Mock::new();
    let top = format!("alerts = [{{ url = '{0}/1' }}, {{ url = '{0}/2' }}]", chat.url());
    let mut pair =
        Pair::start(Setup { a: "breaker = { consecutive = 1, open_for = '1h' }", top: &top, ..Setup::default() }).await;
    chat.answer(|_| Reply::status(200).after(std::time::Duration::from_secs(1)));
    pair.world.a.always(Reply::status(503));
    pair.world.submit(0).await;
    chat.await_requests(2).await;
    pair.other.await_rows("alert_outbox", 0).await;
    tokio::join!(pair.world.app.terminate(), pair.other.terminate());
    let mut paths = Vec::from_iter(chat.requests().into_iter().map(|request| request.path));
    paths.sort();
    assert_eq!(paths, ["/1", "/2"]);
}
