//! Alerts to several webhooks, each in its service's shape, and what Seawall says of itself.

use serde_json::{Value, json};

use crate::cluster::failing::refuse_writes;
use crate::engine::{Setup, World};
use crate::harness::{Mock, Reply, eventually};

const STOPS: &str = "breaker = { consecutive = 1, open_for = '100ms', probes = 1 }";

fn keys(value: &Value) -> Vec<&str> {
    value.as_object().unwrap().keys().map(String::as_str).collect()
}

async fn stop_a(world: &World) {
    world.a.always(Reply::status(503));
    world.submit(0).await;
}

async fn to(chat: &Mock, path: &str, count: usize) -> Vec<Value> {
    let got =
        || Vec::from_iter(chat.requests().iter().filter(|request| request.path == path).map(|request| request.json()));
    eventually(path, async || Some(got()).filter(|got| got.len() >= count)).await
}

#[tokio::test]
async fn each_service_gets_its_own_shape_and_a_dead_one_holds_up_no_other() {
    let (chat, dead) = (Mock::new(), Mock::new());
    dead.answer(|_| Reply::hang());
    let channel =
        |format: &str, more: &str| format!("{{ url = '{}/{format}', format = '{format}'{more} }}", chat.url());
    let channels = ["slack", "discord", "teams", "google-chat"].map(|format| channel(format, "")).join(", ");
    let top = format!(
        "alerts = [{{ url = '{}' }}, {channels}, {}]",
        dead.url(),
        channel("pagerduty", ", key = 'R0UT1NG-KEY'")
    );
    let mut world = Setup { a: STOPS, top: &top, ..Setup::default() }.start().await;
    stop_a(&world).await;
    let (link, words) = (format!("{}/vendors/a", world.app.url()), "Alert: a is stopped");
    let says = |text: &Value| assert!(text.as_str().unwrap().starts_with(words), "{text}");

    says(&to(&chat, "/slack", 1).await[0]["text"]);
    let discord = &to(&chat, "/discord", 1).await[0];
    says(&discord["content"]);
    assert_eq!(
        (keys(discord), &discord["allowed_mentions"]),
        (vec!["content", "allowed_mentions", "flags"], &json!({"parse": []}))
    );
    let google = &to(&chat, "/google-chat", 1).await[0];
    says(&google["text"]);
    assert_eq!(keys(google), ["text"]);
    let teams = &to(&chat, "/teams", 1).await[0];
    let (attachment, card) = (&teams["attachments"][0], &teams["attachments"][0]["content"]);
    says(&card["body"][0]["inlines"][0]["text"]);
    assert_eq!(
        [&teams["type"], &attachment["contentType"], &card["type"], &card["actions"][0]["url"]],
        ["message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard", &link]
    );
    let page = &to(&chat, "/pagerduty", 1).await[0];
    says(&page["payload"]["summary"]);
    assert_eq!(
        [
            &page["routing_key"],
            &page["event_action"],
            &page["payload"]["severity"],
            &page["payload"]["source"],
            &page["links"][0]["href"]
        ],
        ["R0UT1NG-KEY", "trigger", "error", "Seawall", &link]
    );

    world.a.always(Reply::status(200));
    eventually("the resolve", async || {
        world.submit(1).await;
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
        chat.requests().iter().any(|request| request.json()["event_action"] == "resolve").then_some(())
    })
    .await;
    let resolve = json!({"event_action": "resolve", "dedup_key": page["dedup_key"], "routing_key": "R0UT1NG-KEY"});
    assert_eq!(to(&chat, "/pagerduty", 2).await[1], resolve);
    assert!(dead.requests().iter().all(|request| request.json()["resolved"] == false), "an end passed its beginning");
    let alerts = eventually("its error", async || {
        world.app.viewer.get("/alerts").await.body["delivery_error"].as_str().map(str::to_owned)
    });
    assert!(alerts.await.ends_with("(slack)"));
    assert_eq!(world.app.columns_with("r0ut1ng").await, [""; 0]);
    world.app.kill();
}

#[tokio::test]
async fn a_channel_for_some_flows_hears_only_of_those_and_of_their_vendors() {
    let chat = Mock::new();
    let channel = |flow: &str| format!("{{ url = '{}/{flow}', flows = ['{flow}'] }}", chat.url());
    let top = format!(
        "alerts = [{}, {}]\nflows.other = {{ vendors = ['b'], safe_to_repeat = true }}",
        channel("other"),
        channel("work")
    );
    let world = Setup { a: STOPS, top: &top, ..Setup::default() }.start().await;
    stop_a(&world).await;
    assert_eq!(to(&chat, "/work", 1).await[0]["kind"], "breaker_open");
    world.app.write_config("no TOML");
    world.app.reload().await;
    assert_eq!(to(&chat, "/other", 1).await[0]["kind"], "config_refused");
}

#[tokio::test]
async fn a_failing_database_is_told_from_memory_and_stops_the_heartbeat() {
    let (chat, monitor) = (Mock::new(), Mock::new());
    let top =
        format!("alerts.url = '{}'\nheartbeat = {{ url = '{}/beat', every = '100ms' }}", chat.url(), monitor.url());
    let world = Setup { top: &top, ..Setup::default() }.start().await;
    assert_eq!(monitor.await_requests(2).await[1].method, "GET");

    refuse_writes(&world.app, true).await;
    world.app.app.post("/processes", json!({"flow": "work", "input": {}})).await.expect(503);
    let beats = monitor.count();
    let began = &to(&chat, "/", 1).await[0];
    assert_eq!(json!([began["kind"], began["resolved"]]), json!(["database_down", false]));
    assert!(monitor.count() <= beats + 1, "one may have been on its way");

    refuse_writes(&world.app, false).await;
    let ended = &to(&chat, "/", 2).await[1];
    assert_eq!(json!([ended["id"], ended["resolved"]]), json!([began["id"], true]));
    monitor.await_requests(beats + 3).await;
    eventually("its record", async || {
        (world.app.viewer.get("/alerts").await.body["ended"][0]["kind"] == "database_down").then_some(())
    })
    .await;
}
