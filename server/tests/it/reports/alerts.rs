//! Alerts from the real binary, in real time.

use serde_json::json;

use super::{items, messages, read, resolutions};
use crate::engine::{Setup, World};
use crate::harness::{Mock, Reply, eventually};

async fn with_chat(chat: &Mock) -> World {
    let top = format!("alerts = {{ url = '{}/T0/secret-path' }}", chat.url());
    Setup { top: &top, a: "breaker = { consecutive = 1, open_for = '200ms', probes = 1 }", ..Setup::default() }
        .start()
        .await
}

#[tokio::test]
async fn an_open_breaker_is_told_once_and_its_end_once_through_restarts_and_a_dead_webhook() {
    let chat = Mock::new();
    chat.stop().await;
    let mut world = with_chat(&chat).await;
    world.a.always(Reply::status(503));
    world.submit(1).await;
    let failing = eventually("a failed delivery", async || {
        Some(read(&world.app.viewer, "/alerts").await).filter(|alerts| alerts["delivery_error"].is_string())
    });
    let failing = failing.await;
    assert_eq!((&failing["undelivered"], &failing["open"][0]["subject"]), (&json!(1), &json!("a")));

    assert!(world.app.terminate().await.success());
    chat.start();
    world.app.restart().await;
    chat.await_requests(1).await;
    assert!(world.app.terminate().await.success());
    world.app.restart().await;
    world.a.always(Reply::status(200));
    world.submit(2).await;
    chat.await_requests(2).await;

    assert_eq!((resolutions(&chat, "breaker_open"), chat.count()), (vec![false, true], 2));
    let (told, link) = (messages(&chat, "breaker_open"), format!("{}/vendors/a", world.app.url()));
    assert_eq!((&told[0]["id"], &told[0]["link"]), (&told[1]["id"], &json!(link)));
    assert!(told.iter().all(|message| message["text"].as_str().unwrap().ends_with(&link)));
    let alerts = read(&world.app.viewer, "/alerts").await;
    assert_eq!((items(&alerts["open"]).len(), items(&alerts["ended"]).len()), (0, 1));
    assert!(!world.app.logs().contains("secret-path") && !failing.to_string().contains("secret-path"));
}

#[tokio::test]
async fn an_admin_sends_a_test_and_learns_whether_it_arrived() {
    let chat = Mock::new();
    let world = with_chat(&chat).await;
    let admin = world.app.user("a@channel", "admin").await;
    admin.post("/alerts/test", json!({})).await.expect(204);
    let text = messages(&chat, "test")[0]["text"].to_string();
    assert!(text.contains("channel") && !text.contains("@channel"), "{text}");

    chat.always(Reply::status(404));
    admin.post("/alerts/test", json!({})).await.assert_problem(424, "404");
    let audit = read(&admin, "/audit?action=test_alert").await;
    let [failed, taken] = items(&audit["items"]) else { panic!("{audit}") };
    assert_eq!([&failed["after"], &taken["after"]], ["failed", "delivered"]);
    assert!(
        failed["reason"].as_str().unwrap().contains("404") && !audit.to_string().contains("secret-path"),
        "{audit}"
    );
}

#[tokio::test]
async fn alerts_show_in_the_overview_without_a_webhook() {
    let world = Setup { flow: "vendors = ['a']", ..Setup::default() }.start().await;
    world.app.operator.post("/vendors/a/pause", json!({"reason": "<!channel>"})).await.expect(200);
    let alert = eventually("an alert", async || items(&world.overview().await["alerts"]).first().cloned()).await;
    assert_eq!((&alert["kind"], &alert["path"]), (&json!("no_vendor"), &json!("/flows/work")));
    let alerts = read(&world.app.viewer, "/alerts").await;
    assert_eq!((&alerts["has_webhook"], &alerts["undelivered"]), (&json!(false), &json!(0)));
    world.app.user("ada", "admin").await.post("/alerts/test", json!({})).await.assert_problem(409, "No webhook");
}
