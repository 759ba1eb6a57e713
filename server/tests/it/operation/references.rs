//! Strings from outside the file, and what the database gets of a config.

use serde_json::json;

use crate::engine::{HOOK_SECRET, Setup};
use crate::harness::{Folder, Mock};

#[tokio::test]
async fn any_string_may_be_a_reference_but_in_a_body_a_query_or_a_verdict() {
    let vendor = Mock::new();
    let config = r#"
        retention = { env = "KEEP" }
        [flows.work]
        vendors = [{ env = "FIRST" }]
        safe_to_repeat = true
        urgency = { file = "urgency" }
        link = { env = "LINK" }
        review_when = "true"
        verdicts = [{ label = { env = "LABEL" }, state = "succeeded", result = { env = "KEEP" } }]
        [vendors.a]
        base_url.env = "URL"
        rate = { env = "RATE" }
        vars = { env = "prod", sender = { env = "SENDER" } }
        headers = { X-Key = { file = "key" } }
        [vendors.a.submit]
        path = { env = "PATH_OF_A" }
        query = { file = "f" }
        json = { z = { env = "KEEP" }, from = "{{ vars.sender }} {{ vars.env }}", a = [1.5, 0x10, "é\"\n"] }"#;
    let variables =
        [("KEEP", "9d"), ("FIRST", "a"), ("LINK", "https://x.example/{{ id }}"), ("LABEL", "Fine"), ("RATE", "5/s")];
    let folder = variables.into_iter().fold(Folder::new(config), |folder, (name, value)| folder.env(name, value));
    let folder = folder.env("URL", &vendor.url()).env("SENDER", "Shop").env("PATH_OF_A", "/to/{{ input.n }}");
    let app = folder.file("urgency", "\u{feff}high\r\n").file("key", "a-{{key}}-from-a-file\n").serve().await;

    let id = app.submit("work", json!({"n": 7})).await;
    app.await_state(&id, "review").await;
    let sent = &vendor.requests()[0];
    assert_eq!([&sent.path, &sent.query, sent.header("x-key")], ["/to/7", "file=f", "a-{{key}}-from-a-file"]);
    assert_eq!(sent.body, r#"{"z":{"env":"KEEP"},"from":"Shop prod","a":[1.5,16,"é\"\n"]}"#);
    app.operator
        .post(&format!("/processes/{id}/verdict"), json!({"verdict": "Fine", "reason": "seen"}))
        .await
        .expect(200);
    assert_eq!(app.process(&id).await["result"], json!({"env": "KEEP"}));
    assert_eq!(app.viewer.get("/overview").await.body["flows"][0]["urgency"], "high");
}

#[tokio::test]
async fn a_missing_one_is_named_unless_the_check_needs_no_secrets() {
    let folder = Folder::new(
        "vendors.a = { base_url = { env = 'NO_URL' }, timeout.file = 'none', vars.v.env = 'NO_VAR', submit = {} }",
    );
    folder.cli(&["check"]).await.assert_refused("vendors.a.timeout: cannot read none");
    folder.cli(&["check", "--no-secrets"]).await.ok();
}

#[tokio::test]
async fn the_database_gets_no_secret_however_the_file_gives_it() {
    let a = "secrets = { one = 'hidden-1', two = ['hidden-2', { env = 'SECRET' }] }\n\
             headers = { Authorization = 'Bearer hidden-4', X-Api-Key = 'hidden-5', Other = { env = 'SECRET' } }";
    let top = "alerts = [{ url = 'http://127.0.0.1:1/hidden-6' }, { format = 'pagerduty', url = 'http://127.0.0.1:1', key = 'hidden-7' }]\n\
               heartbeat.url = 'http://127.0.0.1:1/hidden-8'\n\
               oidc = { issuer = 'http://127.0.0.1:1', client_id = 'c', client_secret = 'hidden-9', roles.admin = ['x'] }";
    let flow = "publish.url = 'http://127.0.0.1:1/hooks?key=hidden-10'";
    let folder = |config: &str| Folder::new(&format!("# Once it was hidden-11.\n{config}")).env("SECRET", "hidden-3");
    let world = Setup { a, top, flow, ..Setup::default() }.start_in(folder).await;
    world.app.await_state(&world.submit(0).await, "succeeded").await;
    let sent = &world.a.requests()[0];
    assert_eq!(
        ["authorization", "x-api-key", "other"].map(|name| sent.header(name)),
        ["Bearer hidden-4", "hidden-5", "hidden-3"]
    );
    assert_eq!(world.app.columns_with("x-api-key").await, ["configs.text"]);
    for secret in ["hidden-", &HOOK_SECRET[6..].to_lowercase()] {
        assert_eq!(world.app.columns_with(secret).await, [""; 0]);
    }
}
