//! `trusted_proxies`, and a `public_url` with a path.

use serde_json::json;

use crate::engine::callbacks::{CALLS_BACK, address};
use crate::engine::{Setup, call_back};
use crate::harness::{PASSWORD, TestApp};

#[tokio::test]
async fn only_a_trusted_proxy_is_believed_about_the_client() {
    let app = TestApp::start("").await;
    app.add_user("kim", "viewer").await;
    let cases = [
        ("[]", "203.0.113.9", "127.0.0.1"),
        ("['10.0.0.0/8']", "203.0.113.9", "127.0.0.1"),
        ("['127.0.0.1']", "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        ("['127.0.0.0/8', '10.0.0.0/8']", "198.51.100.1, 203.0.113.9:4711,10.1.2.3", "203.0.113.9"),
        ("['127.0.0.1']", "203.0.113.9, unknown", "127.0.0.1"),
    ];
    for (trusted, header, client) in cases {
        app.reload_with(&format!("trusted_proxies = {trusted}")).await;
        app.anonymous().with_header("x-forwarded-for", header).sign_in("kim", PASSWORD).await.expect(200);
        let logs = app.logs();
        assert!(
            logs.lines().rfind(|line| line.contains("signed in")).unwrap().contains(&format!(r#""from":"{client}""#)),
            "{header}: {logs}"
        );
    }
    let [guesser, other] =
        ["203.0.113.9", "203.0.113.10"].map(|from| app.anonymous().with_header("x-forwarded-for", from));
    while guesser.sign_in("kim", "a wrong guess").await.status != 429 {}
    other.sign_in("kim", PASSWORD).await.expect(200);
}

#[tokio::test]
async fn every_address_is_served_with_and_without_the_path() {
    let world = Setup::default().start().await;
    let base = format!("{}/tools/seawall", world.app.url());
    world
        .app
        .reload_with(&world.config(Setup {
            a: CALLS_BACK,
            top: &format!("public_url = '{base}/'"),
            ..Setup::default()
        }))
        .await;
    for (index, url) in [base.clone(), world.app.url()].into_iter().enumerate() {
        let submitted = world.app.app.at(&url).post("/processes?", json!({"flow": "work", "input": {"n": 1}})).await;
        let callback = address(&world, index).await.replace(&base, &url);
        assert_eq!(call_back(&callback, json!({"state": "done"})).await, 200);
        world.app.await_state(submitted.expect(202).body["id"].as_str().unwrap(), "succeeded").await;
        world.app.viewer.get(&format!("{url}/readyz")).await.expect(200);
    }
    assert!(address(&world, 0).await.starts_with(&format!("{base}/cb/")));
    world.app.add_user("kim", "viewer").await;
    let signed_in = world.app.anonymous().at(&base).sign_in("kim", PASSWORD).await;
    assert!(signed_in.header("set-cookie").contains("Path=/tools/seawall/;"), "{signed_in:?}");
}
