//! The dashboard shows a refusal's `detail` as it is, so what a form can provoke is in people's words.

use serde_json::json;

use super::{REASON, doubtful};
use crate::engine::Setup;

#[tokio::test]
async fn a_refusal_that_a_form_can_provoke_names_no_field_of_the_api_and_counts_no_bytes() {
    let flow = "verdicts = [{ label = 'Unreadable', state = 'failed' }]";
    let top = "flows.bare = { vendors = ['a'], safe_to_repeat = false }";
    let world = doubtful(Setup { flow, top, ..Setup::default() }).await;
    let ids = world.in_review(2).await;
    world.act(&ids[1], "resolve", json!({"state": "succeeded"})).await.expect(200);
    let bare = world.app.submit("bare", json!({})).await;
    world.app.await_state(&bare, "review").await;
    let [open, ended, bare] = [&ids[0], &ids[1], &bare].map(|id| format!("/processes/{id}"));
    let kim = world.app.user("kim", "operator").await;
    let long = "가".repeat(1400);

    let posts = [
        (format!("{open}/notes"), json!({"text": "x".repeat(4200)}), "It has 4200 characters, and the limit is 4000."),
        (format!("{open}/notes"), json!({"text": long}), "1400 characters, and the limit is 1333 for text like this"),
        (format!("{open}/notes"), json!({"text": "a\0"}), "The note holds an invisible"),
        (format!("{open}/notes"), json!({"text": " "}), "The note is empty"),
        (format!("{open}/cancel"), json!({"reason": long}), "The reason is too long"),
        (format!("{open}/cancel"), json!({"reason": " "}), "Give a reason"),
        (format!("{open}/cancel"), json!({"reason": REASON}), "then force it"),
        (format!("{open}/retry"), json!({"reason": REASON, "vendor": "gone"}), "not one of the vendors"),
        (format!("{open}/verdict"), json!({"reason": REASON, "verdict": "Gone"}), "Choose from: Unreadable"),
        (format!("{bare}/verdict"), json!({"reason": REASON, "verdict": "Gone"}), "has no verdicts"),
        (format!("{bare}/republish"), json!({"reason": REASON}), "no address to publish to"),
        (format!("{ended}/send-again"), json!({"reason": REASON}), "then force it"),
        ("/vendors/a/pause".into(), json!({"reason": REASON, "until": "2001-01-01T00:00:00Z"}), "has passed"),
        ("/bulk".into(), json!({"action": "cancel", "filter": {"q": long}}), "The filter is too long"),
    ];
    let puts = [
        ("/flows/work/priority", json!({"reason": REASON, "vendors": ["a"]}), "each of these vendors once"),
        ("/session/password", json!({"current": long, "password": "long enough"}), "current password is too long"),
    ];
    let mut refusals = Vec::new();
    for (path, body, words) in posts {
        refusals.push((kim.post(&path, body).await.body, words));
    }
    for (path, body, words) in puts {
        refusals.push((kim.put(path, body).await.body, words));
    }
    for (problem, words) in refusals {
        let detail = problem["detail"].as_str().unwrap_or_default();
        assert!(detail.contains(words) && !detail.contains('`') && !detail.contains("byte"), "{words}: {problem}");
    }
}
