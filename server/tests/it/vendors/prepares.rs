//! Requests that go before the submit.

use serde_json::json;

use super::script::{SAFE, Script, UNSAFE, named_requests, ok};
use crate::harness::Reply;

const VENDOR: &str = r#"timeout = "1s"
poll = { every = "20ms", path = "/sessions/{{ ref }}", rules = [{ when = "body.done", then = "succeeded", result = "prepared.session.price" }] }
[[vendors.v.prepare]]
name = "session"
path = "/sessions"
rules = [{ when = "status == 409", then = "succeeded", result = "{'id': body.existing}" }]
[[vendors.v.prepare]]
name = "back"
when = "input.back is defined"
path = "/back/{{ input.back }}"
[[vendors.v.prepare]]
name = "front"
path = "/sessions/{{ prepared.session.id }}/media"
json.image = "{{ input.text | base64 }}"
[vendors.v.submit]
method = "PATCH"
path = "/submit"
json = { session = "{{ prepared.session.id }}", price = "{{ prepared.session.price | default(none) }}" }
ref = "prepared.session.id"
"#;
const MEDIA: &str = "/sessions/s1/media";

fn session() -> Reply {
    Reply::bytes(201, r#"{"id": "s1", "price": 10.10}"#)
}

async fn start(flow: &str) -> Script {
    let script = Script::start(flow, VENDOR).await;
    script.on("/sessions", [session()]).on(MEDIA, [Reply::bytes(204, "")]).on("/submit", [ok(json!({}))]);
    script.on("/sessions/s1", [ok(json!({"done": true}))]);
    script
}

#[tokio::test]
async fn they_run_in_order_and_the_timeline_names_each() {
    let script = start(UNSAFE).await;
    let process = script.run("f", "succeeded").await;
    assert_eq!(script.paths(), ["/sessions", MEDIA, "/submit", "/sessions/s1"]);
    assert_eq!(script.to("/sessions")[0].header("content-length"), "0");
    assert_eq!(script.to("/submit")[0].body, r#"{"session":"s1","price":10.10}"#);
    assert_eq!(
        (named_requests(&process), &process["attempts"], &process["result"]),
        (vec!["session", "front"], &json!(1), &json!(10.1))
    );
    script
        .app
        .app
        .post("/processes", json!({"flow": "f", "input": {}}))
        .await
        .assert_problem(422, "prepare[2].json.image: input.text is missing");
}

#[tokio::test]
async fn no_failure_of_one_is_doubt_and_the_next_attempt_starts_from_the_first() {
    let script = start(UNSAFE).await;
    let nonsense = [Reply::bytes(200, "<html>Hello</html>"), ok(json!({"error": "later"})), ok(json!({"no": "id"}))];
    script.on(
        "/sessions",
        nonsense.into_iter().chain([session(), session(), session(), Reply::json(409, json!({"existing": "s1"}))]),
    );
    script.on(MEDIA, [Reply::status(500), Reply::disconnect(), ok(json!({}))]).hang_once(MEDIA);
    let process = script.run("alone", "succeeded").await;
    assert_eq!((script.to("/sessions").len(), script.to("/submit").len(), &process["attempts"]), (7, 1, &json!(7)));
    let process = process.to_string();
    assert!(!process.contains("Sent to v again"), "{process}");
    assert!(process.contains("prepared.session.id is missing") && !process.contains("\"unknown\""), "{process}");
}

#[tokio::test]
async fn a_refusal_of_one_is_judged_as_a_submits() {
    let script = start(UNSAFE).await;
    script.on(MEDIA, [Reply::status(422), Reply::status(403)]);
    assert_eq!(named_requests(&script.run("f", "failed").await), ["session", "front"]);
    assert_eq!(script.run("f", "succeeded").await["vendor"], "w");
    assert_eq!(script.to("/submit").len(), 0);
}

#[tokio::test]
async fn a_later_attempt_reuses_prepared() {
    let script = start(SAFE).await;
    script
        .on("/sessions", [session(), Reply::status(500)])
        .on("/submit", [Reply::status(503), Reply::status(500), ok(json!({}))]);
    script.run("f", "succeeded").await;
    let bodies = Vec::from_iter(script.to("/submit").into_iter().map(|request| request.body));
    assert_eq!((script.to("/sessions").len(), bodies), (1, vec![r#"{"session":"s1","price":10.10}"#.into(); 3]));
}

#[tokio::test]
async fn a_crash_during_the_submit_is_settled_by_a_poll_with_what_was_prepared() {
    let mut script = start(UNSAFE).await;
    script.hang_once("/submit");
    let id = script.app.submit("f", json!({"text": "hello"})).await;
    script.vendor.await_requests(3).await;
    script.app.restart().await;
    assert_eq!(script.app.await_state(&id, "succeeded").await["result"], 10.1);
    assert_eq!(script.paths(), ["/sessions", MEDIA, "/submit", "/sessions/s1"]);
}

#[tokio::test]
async fn a_crash_during_a_prepare_starts_it_again_with_no_doubt() {
    let mut script = start(UNSAFE).await;
    script.hang_once(MEDIA);
    let id = script.app.submit("f", json!({"text": "hello"})).await;
    script.vendor.await_requests(2).await;
    script.app.restart().await;
    assert_eq!(script.app.await_state(&id, "succeeded").await["attempts"], 1);
    assert_eq!(script.paths(), ["/sessions", MEDIA, "/sessions", MEDIA, "/submit", "/sessions/s1"]);
}

#[tokio::test]
async fn the_attempts_export_counts_a_failed_preparation_and_not_a_good_one() {
    let script = start(UNSAFE).await;
    script.on("/sessions", [Reply::status(500), session()]);
    script.run("f", "succeeded").await;
    let export = script.app.operator.get("/vendors/v/attempts.csv").await.expect(200).text;
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(export.trim_start_matches('\u{feff}').as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect();
    let listed =
        Vec::from_iter(rows.iter().map(|row| ["attempt", "outcome", "vendor_ref"].map(|name| row[name].as_str())));
    assert_eq!(listed, [["1", "retry", ""], ["2", "pending", "s1"]]);
}

#[tokio::test]
async fn a_credential_from_a_prepare_is_hidden_in_the_reply_that_echoes_it() {
    let settings = r#"prepare = [{ name = "login", path = "/login" }]
        submit = { path = "/work", headers.Authorization = "Bearer {{ prepared.login.key }}" }"#;
    let script = Script::start(SAFE, settings).await;
    script.on("/login", [ok(json!({"key": "session-key"}))]).on("/work", [ok(json!({"as": "session-key"}))]);
    assert!(!script.run("f", "succeeded").await.to_string().contains("session-key"));
}

#[tokio::test]
async fn retention_deletes_prepared_with_its_process() {
    let script = start(UNSAFE).await;
    let mut app = script.app;
    let id = app.submit("f", json!({"text": "hello"})).await;
    app.await_state(&id, "succeeded").await;
    let db = app.db().await;
    let count = async || {
        db.read().await.unwrap().fetch(seawall::store::Sql::new("SELECT 1 FROM call_bodies")).await.unwrap().len()
    };
    assert_eq!(count().await, 1);
    app.restart_with(&format!("retention = '1ms'\n{}", app.read_config())).await;
    crate::harness::eventually("it to be deleted", async || (count().await == 0).then_some(())).await;
}

#[tokio::test]
async fn work_that_was_prepared_under_another_config_is_prepared_again() {
    let mut script = start(UNSAFE).await;
    script.on("/submit", [Reply::status(429)]);
    let id = script.app.submit("alone", json!({"text": "hello"})).await;
    script.vendor.await_requests(3).await;
    script.app.terminate().await;
    script.on("/submit", [ok(json!({}))]);
    script.app.edit_config("prepared.session", "prepared.opened");
    script.app.edit_config("name = \"session\"", "name = \"opened\"");
    script.app.restart().await;
    script.app.await_state(&id, "succeeded").await;
    assert_eq!(script.to("/sessions").len(), 2);
}
