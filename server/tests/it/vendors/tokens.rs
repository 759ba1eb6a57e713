//! A vendor's token: fetched once, renewed once, hidden, and never a cause of doubt.

use seawall::store::{Sql, token_digests};
use seawall::vendor::{Digest, KEPT_DIGESTS};
use serde_json::json;

use super::script::{Script, UNSAFE, named_requests, ok};
use crate::harness::{Folder, Gate, Mock, Reply, eventually};

const VENDOR: &str = r#"secrets.client = "the-client-secret"
headers = { Authorization = "Bearer {{ token }}", X-Key = "{{ secrets.client }}", Content-Type = "application/json" }
token = { path = "/token", form.secret = "{{ secrets.client }}" }
submit.path = "/work"
"#;

fn token(name: &str) -> Reply {
    ok(json!({"access_token": format!("token-{name}"), "expires_in": "3600"}))
}

async fn start(more: &str) -> Script {
    let script = Script::start(UNSAFE, &format!("{VENDOR}{more}")).await;
    script.on("/token", ["one", "two", "three"].map(token)).on("/work", [ok(json!({}))]);
    script
}

fn tokens_sent(script: &Script, path: &str) -> Vec<String> {
    script.to(path).iter().map(|request| request.header("authorization").replace("Bearer token-", "")).collect()
}

#[tokio::test]
async fn one_fetch_serves_every_call() {
    let script = start("").await;
    let all = futures_util::future::join_all((0..40).map(|_| script.run("f", "succeeded"))).await;
    assert_eq!(tokens_sent(&script, "/work"), ["one"; 40]);
    let [fetch] = &script.to("/token")[..] else { panic!("{:?}", script.paths()) };
    let headers = ["authorization", "x-key", "content-type"].map(|name| fetch.header(name));
    assert_eq!(
        (fetch.method.as_str(), headers),
        ("POST", ["", "the-client-secret", "application/x-www-form-urlencoded"])
    );
    assert!(all.iter().all(|process| process["attempts"] == 1));
    assert!(all.iter().any(|process| named_requests(process) == ["token"]));
}

#[tokio::test]
async fn a_token_endpoint_on_another_host_gets_none_of_the_vendors_headers() {
    let login = Mock::new();
    login.always(token("one"));
    let settings = VENDOR.replace("token = {", &format!("token = {{ base_url = '{}',", login.url()));
    let script = Script::start(UNSAFE, &settings).await;
    script.on("/work", [ok(json!({}))]).run("f", "succeeded").await;
    assert_eq!(login.requests()[0].header("x-key"), "");
}

#[tokio::test]
async fn a_refused_token_is_renewed_once_at_no_cost() {
    let rules = "submit.rules = [{ when = 'body.code == 3002', then = 'renew' }, { when = 'status == 200', then = 'succeeded' }]";
    for refusal in [Reply::status(401), Reply::json(400, json!({"code": 3002})), ok(json!({"code": 3002}))] {
        let script = start(rules).await;
        script.on("/work", [refusal.clone(), ok(json!({})), refusal]);
        let process = script.run("f", "succeeded").await;
        assert_eq!((&process["attempts"], &process["vendor"]), (&json!(1), &json!("v")));
        assert_eq!(script.run("f", "succeeded").await["vendor"], "w");
        assert_eq!(tokens_sent(&script, "/work"), ["one", "two", "two", "three"]);
    }
}

#[tokio::test]
async fn an_endpoint_that_is_down_slow_or_talks_nonsense_is_an_outage_and_loses_nothing() {
    let failures = [
        (Reply::status(503), "got HTTP 503"),
        (Reply::json(400, json!({"error": "invalid_client"})), "invalid_client"),
        (Reply::disconnect(), "the connection broke"),
        (Reply::bytes(200, "<html>Sign in</html>"), "`body.access_token` is no token"),
        (ok(json!({"token": "token-misplaced"})), "is no token"),
        (ok(json!({"access_token": {"a": 1}})), "is no token"),
        (ok(json!({"access_token": "line\nbreak"})), "is no token"),
        (ok(json!({"access_token": "token-old", "expires_in": -5})), "already expired"),
    ];
    let script = start("timeout = '1s'").await;
    script.on("/token", failures.iter().map(|(reply, _)| reply.clone()).chain([token("one")])).hang_once("/token");
    let process = script.run("alone", "succeeded").await.to_string();
    for cause in failures.iter().map(|(_, cause)| *cause).chain(["the token request failed: timed out"]) {
        assert!(process.contains(cause), "{cause} in {process}");
    }
    assert!(!process.contains("\"unknown\"") && !process.contains("token-misplaced"), "{process}");
    assert_eq!(tokens_sent(&script, "/work"), ["one"]);
}

#[tokio::test]
async fn work_that_gets_no_token_goes_to_the_next_vendor_even_if_it_is_unsafe_to_repeat() {
    let script = start("").await;
    script.on("/token", [Reply::status(500)]);
    assert_eq!(script.run("f", "succeeded").await["vendor"], "w");
    assert_eq!((script.to("/work").len(), script.standby.count()), (0, 1));
}

#[tokio::test]
async fn work_that_waits_for_a_token_is_cancelled_without_force_and_never_sent() {
    let script = start("timeout = '2s'").await;
    script.hang_once("/token");
    let id = script.app.submit("alone", json!({})).await;
    script.vendor.await_requests(1).await;
    script.app.operator.post(&format!("/processes/{id}/cancel"), json!({"reason": "asked"})).await.expect(200);
    script.run("alone", "succeeded").await;
    assert_eq!(script.to("/work").len(), 1);
}

#[tokio::test]
async fn a_poll_renews_it_too_and_a_second_refusal_is_no_verdict() {
    let rules = "[{ when = 'body.bad', then = 'renew' }, { when = 'body.done', then = 'succeeded' }, { when = 'true', then = 'pending' }]";
    let script = start(&format!("poll = {{ every = '20ms', path = '/state', rules = {rules} }}")).await;
    let bad = || ok(json!({"bad": true}));
    script.on("/state", [bad(), bad(), Reply::status(401), ok(json!({"done": true}))]);
    assert_eq!(script.run("f", "succeeded").await["vendor"], "v");
    assert_eq!((script.to("/work").len(), script.to("/token").len()), (1, 4));
}

#[tokio::test]
async fn a_ping_shows_a_dead_token_endpoint_and_its_recovery() {
    let script = Script::start(UNSAFE, &format!("{VENDOR}ping = {{ every = '100ms', path = '/ping' }}")).await;
    let await_health = async |health: &str| {
        eventually(health, async || {
            let overview = script.app.viewer.get("/overview").await.body;
            let mut vendors = overview["vendors"].as_array()?.iter();
            vendors.any(|vendor| vendor["name"] == "v" && vendor["health"] == health).then_some(())
        })
        .await
    };
    await_health("failing").await;
    script.on("/ping", [Reply::status(401), ok(json!({}))]).on("/token", ["one", "two"].map(token));
    await_health("healthy").await;
    assert_eq!(tokens_sent(&script, "/ping")[..2], ["one", "two"]);
}

#[tokio::test]
async fn one_failed_fetch_fails_one_attempt_however_many_wait_for_it() {
    let (login, gate) = (Mock::new(), Gate::default());
    let held = gate.clone();
    login.answer(move |request| held.then(if request.index == 0 { Reply::status(503) } else { token("one") }));
    let settings = VENDOR.replace("token = {", &format!("token = {{ base_url = '{}',", login.url()));
    let script = Script::start(UNSAFE, &format!("timeout = '5m'\n{settings}")).await;
    script.on("/work", [ok(json!({}))]);
    let mut ids = Vec::new();
    for _ in 0..20 {
        ids.push(script.app.submit("f", json!({})).await);
    }
    login.await_requests(1).await;
    gate.open();
    let mut attempts = 0;
    for id in ids {
        attempts += script.app.await_state(&id, "succeeded").await["attempts"].as_u64().unwrap();
    }
    assert_eq!((attempts, login.count(), script.standby.count()), (21, 2, 0));
}

#[tokio::test]
async fn an_echo_of_the_token_is_kept_nowhere() {
    let mut script = start(
        r#"submit.json.to = "{{ callback_url }}"
        submit.rules = [{ when = "status == 200", then = "pending", reason = "body.echo" }]
        callback = { verify.scheme = "url", rules = [{ when = "true", then = "succeeded" }] }"#,
    )
    .await;
    script.on("/work", [Reply::json(401, json!("token-one")), ok(json!({"echo": "Bearer token-two, not token-one"}))]);
    let id = script.run("f", "waiting").await["id"].as_str().unwrap().to_owned();
    let address = script.to("/work")[0].json()["to"].as_str().unwrap().to_owned();
    script.call_back(&address, json!({"used": "token-two"})).await.expect(200);
    let process = script.app.await_state(&id, "succeeded").await;
    assert_eq!(process["result"], json!({"used": "[secret]"}));
    let written = process.to_string() + &script.everything_written();
    assert!(
        written.contains("Bearer [secret], not [secret]")
            && !written.contains("token-one")
            && !written.contains("token-two")
    );
}

#[tokio::test]
async fn a_token_stays_hidden_after_a_restart_and_after_a_reload_that_changes_its_vendor() {
    let mut script = start(
        r#"submit.json.to = "{{ callback_url }}"
        callback = { verify.scheme = "url", rules = [{ when = "true", then = "succeeded" }] }"#,
    )
    .await;
    let mut ids = Vec::new();
    for _ in 0..2 {
        ids.push(script.run("f", "waiting").await["id"].as_str().unwrap().to_owned());
        script.app.restart().await;
    }
    assert_eq!(tokens_sent(&script, "/work"), ["one", "two"]);
    for (id, request) in ids.iter().zip(script.to("/work")) {
        // The second is `user:token-two` in base64.
        let echo = json!({"used": ["Bearer token-one", "dXNlcjp0b2tlbi10d28="], "unused": "token-six"});
        script.call_back(request.json()["to"].as_str().unwrap(), echo).await.expect(200);
        let result = json!({"used": ["Bearer [secret]", "dXNlcjp0[secret]d28="], "unused": "token-six"});
        assert_eq!(script.app.await_state(id, "succeeded").await["result"], result);
        script.app.edit_config("/work", "/work/moved");
        assert!(script.app.reload().await);
    }
    for token in ["token-one", "token-two"] {
        assert_eq!(script.app.columns_with(token).await, [""; 0]);
    }
}

#[tokio::test]
async fn a_poll_after_a_restart_hides_the_token_from_before() {
    let mut script = start(
        r#"submit.ref = "body.id"
        poll = { path = "/status", every = "50ms", rules = [{ when = "body.used", then = "succeeded" }] }"#,
    )
    .await;
    script.on("/work", [ok(json!({"id": "a"}))]).on("/status", [ok(json!({}))]);
    let id = script.run("f", "waiting").await["id"].as_str().unwrap().to_owned();
    script.app.terminate().await;
    script.on("/status", [ok(json!({"used": "token-one"}))]);
    script.app.restart().await;
    assert_eq!(script.app.await_state(&id, "succeeded").await["result"], json!({"used": "[secret]"}));
    assert_eq!(script.app.columns_with("token-one").await, [""; 0]);
}

#[tokio::test]
async fn a_ping_after_a_restart_hides_the_token_from_before() {
    let ping = "ping = { path = '/ping', every = '100ms', rules = [{ when = 'body.why', then = 'retry', reason = 'body.why' }] }";
    let mut script = start("").await;
    script.run("f", "succeeded").await;
    script.app.edit_config("submit.path", &format!("{ping}\nsubmit.path"));
    script.on("/ping", [ok(json!({"why": "token-one was revoked"}))]);
    script.app.restart().await;
    let overview = async || script.app.viewer.get("/overview").await.body.to_string();
    let told = eventually("its reason", async || Some(overview().await).filter(|text| text.contains("revoked"))).await;
    assert!(told.contains("[secret] was revoked") && !told.contains("token-one"), "{told}");
}

#[tokio::test]
async fn only_the_newest_digests_of_each_vendor_are_kept() {
    let folder = Folder::new("");
    let mut tx = folder.db().await.write().await.unwrap();
    for (vendor, hint) in [("quiet", 0), ("busy", 1), ("busy", 2), ("busy", 3), ("busy", 4)] {
        let digests = vec![Digest { hint, length: 9, sha256: String::new() }; KEPT_DIGESTS / 2];
        token_digests::add(&mut tx, vendor, &digests).await.unwrap();
    }
    for (vendor, expected) in [("quiet", &[0][..]), ("busy", &[2, 3, 4])] {
        let kept = token_digests::after(&mut tx, vendor, 0).await.unwrap();
        let mut hints = Vec::from_iter(kept.iter().map(|(_, digest)| digest.hint));
        hints.dedup();
        assert_eq!(hints, expected);
        assert_eq!(token_digests::after(&mut tx, vendor, kept.last().unwrap().0).await.unwrap(), []);
    }
}

#[tokio::test]
async fn a_token_is_not_used_until_its_digests_are_stored() {
    let script = start("").await;
    let rename = async |statement| {
        let mut tx = script.app.db().await.write().await.unwrap();
        tx.execute(Sql::new(statement)).await.unwrap();
        tx.commit().await.unwrap();
    };
    let (login, gate) = (Mock::new(), Gate::default());
    let held = gate.clone();
    login.answer(move |_| held.then(token("one")));
    script.app.edit_config("token = {", &format!("token = {{ base_url = '{}',", login.url()));
    assert!(script.app.reload().await);
    let id = script.app.submit("f", json!({})).await;
    login.await_requests(1).await;
    rename("ALTER TABLE token_digests RENAME TO away").await;
    gate.open();
    eventually("the failure", async || script.app.logs().contains("cannot store a token's digests").then_some(()))
        .await;
    assert_eq!(script.vendor.count(), 0);
    rename("ALTER TABLE away RENAME TO token_digests").await;
    assert_eq!(script.app.await_state(&id, "succeeded").await["attempts"], 1);
    assert_eq!((login.count(), tokens_sent(&script, "/work")), (1, vec!["one".to_owned()]));
}
