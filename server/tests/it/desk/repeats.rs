//! A change whose answer was lost is sent again under the same `Idempotency-Key`.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::{REASON, doubtful};
use crate::engine::{Setup, World, id_of};
use crate::harness::{Answer, Reply};

impl World {
    /// Sends it three times at once and once more, and expects one audit entry and only successes.
    async fn repeat(&self, method: Method, path: &str, mut body: Value) {
        body["reason"] = json!(REASON);
        let before = self.audit_of("actor=operator").await.len();
        let caller = self.app.operator.with_header("idempotency-key", &format!("change-{before}"));
        let send = || Answer::to(caller.request(method.clone(), path).json(&body));
        let mut answers = join_all([send(), send(), send()]).await;
        answers.push(send().await);
        for answer in answers {
            assert!(answer.status < 300, "{method} {path}: {}", answer.text);
        }
        assert_eq!(self.audit_of("actor=operator").await.len(), before + 1, "{method} {path}");
    }
}

#[tokio::test]
async fn a_repeated_action_on_a_process_succeeds_and_is_done_once() {
    let world =
        doubtful(Setup { flow: "verdicts = [{ label = 'Genuine', state = 'succeeded' }]", ..Setup::default() }).await;
    let ids = world.in_review(4).await;
    let path = |place: usize, verb: &str| format!("/processes/{}/{verb}", ids[place]);
    let version = world.app.process(&ids[0]).await["version"].clone();
    world.repeat(Method::POST, &path(0, "cancel"), json!({"force": true, "version": version})).await;
    world.repeat(Method::POST, &path(0, "republish"), json!({})).await;
    world.repeat(Method::POST, &path(1, "resolve"), json!({"state": "succeeded"})).await;
    world.repeat(Method::POST, &path(2, "verdict"), json!({"verdict": "Genuine"})).await;

    world.a.always(Reply::status(200));
    world.repeat(Method::POST, &path(3, "retry"), json!({"force": true})).await;
    world.app.await_state(&ids[3], "succeeded").await;
    world.repeat(Method::POST, &path(3, "wrong"), json!({})).await;
    world.repeat(Method::DELETE, &path(3, "wrong"), json!({})).await;
}

#[tokio::test]
async fn a_repeated_override_or_stop_succeeds_and_is_done_once() {
    let world = Setup::default().start().await;
    world.repeat(Method::PUT, "/flows/work/priority", json!({"vendors": ["b", "a"], "version": 0})).await;
    world.repeat(Method::DELETE, "/flows/work/priority", json!({})).await;
    world.repeat(Method::POST, "/vendors/a/pause", json!({})).await;
    world.repeat(Method::POST, "/vendors/a/resume", json!({})).await;
    world.repeat(Method::PUT, "/vendors/a/pool", json!({"core": 1, "max": 200})).await;
    world.repeat(Method::DELETE, "/vendors/a/pool", json!({})).await;

    // A republish goes no faster than its receiver, so this holds the job after its first step.
    world.submit_crowd(450, None).await;
    world.receiver.await_requests(450).await;
    let _held = crate::engine::hold(&world.receiver, Reply::status(204));
    let job = world.preview(json!({"action": "republish", "filter": {}})).await;
    let kim = world.app.user("kim", "operator").await;
    kim.post(&format!("/bulk/{}/confirm", id_of(&job)), json!({"reason": REASON})).await.expect(200);
    world.repeat(Method::POST, &format!("/bulk/{}/stop", id_of(&job)), json!({})).await;
}

#[tokio::test]
async fn a_note_and_a_copy_are_made_once_across_a_restart() {
    let mut world = Setup::default().start().await;
    let id = world.submit(1).await;
    let version = world.app.await_state(&id, "succeeded").await["version"].clone();
    let (notes, again) = (format!("/processes/{id}/notes"), format!("/processes/{id}/send-again"));
    let (note, resend) = (json!({"text": "Rang back"}), json!({"reason": REASON, "version": version}));
    let [noter, sender] = ["note-1", "again-1"].map(|key| world.app.operator.with_header("idempotency-key", key));
    let first_note = noter.post(&notes, note.clone()).await.expect(201).body;
    let copy = id_of(&sender.post(&again, resend.clone()).await.expect(202).body);
    world.act(&id, "republish", json!({})).await.expect(200);
    world.app.alter("UPDATE resends SET at = at - 3600000").await;
    world.app.restart().await;

    assert_eq!(noter.post(&notes, note.clone()).await.expect(201).body, first_note);
    assert_eq!(sender.post(&again, resend).await.expect(200).body["id"], copy);
    assert_eq!(world.case(&id).await["notes"], json!([first_note]));

    noter.post(&notes, json!({"text": "Other words"})).await.assert_problem(422, "different request");
    noter.post(&format!("/processes/{copy}/notes"), note.clone()).await.assert_problem(422, "different request");
    let kim = world.app.user("kim", "operator").await.with_header("idempotency-key", "note-1");
    kim.post(&notes, note).await.expect(201);
    assert_eq!(world.case(&id).await["notes"].as_array().unwrap().len(), 2, "a key is its sender's own");

    world.app.alter("UPDATE receipts SET at = at - 86400001").await;
    world.app.restart().await;
    world.app.await_rows("receipts", 0).await;
}

#[tokio::test]
async fn a_refusal_does_not_spend_the_key() {
    let world = Setup::default().start().await;
    let caller = world.app.operator.with_header("idempotency-key", "resume-1");
    caller.post("/vendors/a/resume", json!({"reason": REASON})).await.expect(409);
    world.app.operator.post("/vendors/a/pause", json!({"reason": REASON})).await.expect(200);
    caller.post("/vendors/a/resume", json!({"reason": REASON})).await.expect(200);
    assert_eq!(world.vendor("a").await["paused"], false);

    world.app.operator.post("/vendors/a/pause", json!({"reason": "again"})).await.expect(200);
    caller.post("/vendors/a/resume", json!({"reason": REASON})).await.expect(200);
    assert_eq!(world.vendor("a").await["paused"], true, "a late repeat must not undo the newer pause");
}
