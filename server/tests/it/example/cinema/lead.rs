use std::convert::identity;

use serde_json::{Value, json};

use super::{Cinema, NOTICES, TEXT, id, mended_rules};
use crate::example::sent;
use crate::harness::{Folder, eventually};
use crate::presets::NHN;

async fn overview(cinema: &Cinema, list: &str, name: &str) -> Value {
    let overview = cinema.app.viewer.get("/overview").await.expect(200).body;
    overview[list].as_array().unwrap().iter().find(|item| item["name"] == name).unwrap().clone()
}

#[tokio::test]
async fn a_lead_raises_a_share_enlarges_a_pool_and_puts_sms_first() {
    let cinema = Cinema::start(identity).await;
    let share = async || overview(&cinema, "flows", "promotion").await["split"].take();
    assert_eq!(share().await, json!({"sens": 10}));
    cinema.follow("promotion/priority", &[]).await;
    eventually("the new share", async || (share().await == json!({"sens": 50})).then_some(())).await;

    cinema.follow("/pool", &[]).await;
    let pool = async || overview(&cinema, "vendors", "nhn").await["pool"].take();
    eventually("the new pool", async || (pool().await["max"] == 1024).then_some(())).await;
    cinema.app.await_state(&cinema.order("1042").await[1], "succeeded").await;
    assert_eq!(sent(&cinema.solapi, TEXT), NOTICES);
    assert_eq!(sent(&cinema.nhn, "").len(), 0);
}

#[tokio::test]
async fn a_replay_sends_what_a_rule_misjudged_unless_it_is_stale() {
    let mut cinema = Cinema::start(Folder::with_own_clock).await;
    NHN.play(&cinema.nhn, "0", "3999");
    cinema.app.await_state(&cinema.order("stale").await[1], "failed").await;
    cinema.app.set_clock_ahead(16 * 60);
    cinema.app.await_state(&cinema.order("fresh").await[1], "failed").await;

    let mended = cinema.config.replace("[vendors.nhn]\n", &format!("[vendors.nhn]\n{}", mended_rules()));
    cinema.app.restart_with(&mended).await;
    let preview = cinema.follow("send-again", &[]).await.remove(0);
    assert_eq!([&preview["count"], &preview["would_skip"]], [4, 2], "{preview}");

    cinema.follow("/confirm", &[("JOB", id(&preview))]).await;
    eventually("two texts", async || (sent(&cinema.solapi, TEXT).len() >= 2).then_some(())).await;
    assert_eq!(sent(&cinema.solapi, TEXT), NOTICES);
    assert_eq!(sent(&cinema.nhn, "/recipientList/0/templateParameter/order")[4..], ["fresh"; 2]);
}
