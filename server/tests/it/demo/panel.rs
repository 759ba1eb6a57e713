use serde_json::json;

use super::Demo;
use crate::harness::{TestApp, eventually};

#[tokio::test]
async fn only_the_demo_has_the_panel() {
    let app = TestApp::start("").await;
    app.operator.get("/demo").await.expect(404);
    app.operator.put("/demo/rush", json!({"rush": true})).await.expect(404);
}

#[tokio::test]
async fn only_an_operators_valid_change_ends_the_script() {
    let demo = Demo::start().await;
    let add_viewer = ["key", "add", "onlooker", "--role", "viewer", "--config", &demo.printed("Config")];
    let viewer = demo.anonymous().with_key(demo.folder.cli(&add_viewer).await.ok().trim());
    let app = demo.anonymous().with_key(&demo.printed("API key"));
    let down = json!({"mode": "down"});
    for (client, status) in [(&demo.anonymous(), 401), (&viewer, 403), (&app, 403)] {
        client.put("/demo/vendors/lantern-sms", down.clone()).await.expect(status);
        client.put("/demo/rush", json!({"rush": true})).await.expect(status);
    }
    demo.anonymous().get("/demo").await.expect(401);
    demo.admin.put("/demo/vendors/nobody", down).await.assert_problem(404, "lantern-sms");
    demo.admin.put("/demo/vendors/lantern-sms", json!({"mode": "silent"})).await.assert_problem(422, "flaky");
    assert_eq!(viewer.get("/demo").await.expect(200).body["scripted"], true);

    let panel = demo.set_mode("lantern-sms", "down").await;
    assert_eq!(panel["scripted"], false);
    assert_eq!((&panel["vendors"][1]["name"], &panel["vendors"][1]["mode"]), (&json!("lantern-sms"), &json!("down")));
}

#[tokio::test]
async fn a_checker_can_lose_callbacks() {
    let demo = Demo::start().await;
    demo.set_mode("inkproof-id", "loses_callbacks").await;
    eventually("an answer found by polling", async || {
        (demo.overview("vendors", "inkproof-id").await["answers"]["by_poll"].as_u64() > Some(0)).then_some(())
    })
    .await;
}
