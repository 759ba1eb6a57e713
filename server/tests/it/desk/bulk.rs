//! Which processes a bulk job touches.

use serde_json::{Value, json};

use super::{REASON, doubtful, fields, items};
use crate::engine::{Setup, World, id_of};
use crate::harness::{Answer, eventually};

impl World {
    pub async fn preview(&self, body: Value) -> Value {
        self.app.operator.post("/bulk", body).await.expect(200).body
    }

    pub async fn tell_job(&self, job: &Value, verb: &str, mut body: Value) -> Answer {
        body["reason"] = json!(REASON);
        self.app.operator.post(&format!("/bulk/{}/{verb}", id_of(job)), body).await
    }

    pub async fn await_job(&self, job: &Value, reached: impl Fn(&Value) -> bool) -> Value {
        let path = format!("/bulk/{}", id_of(job));
        eventually("the job", async || Some(self.app.operator.get(&path).await.expect(200).body).filter(&reached)).await
    }

    /// Returns how many were done and skipped.
    pub async fn run_job(&self, job: &Value, force: bool) -> Value {
        self.tell_job(job, "confirm", json!({"force": force})).await.expect(200);
        fields(&self.await_job(job, |job| job["finished"] == true).await, "done skipped")
    }

    pub async fn skip_reason(&self, job: &Value, id: &str) -> String {
        let skips = items(&self.app.operator.get(&format!("/bulk/{}/skips", id_of(job))).await.expect(200).body);
        skips.iter().find(|skip| skip["id"] == id).unwrap()["reason"].as_str().unwrap().to_owned()
    }

    async fn switch_vendors(&self, verb: &str) {
        for vendor in ["a", "b"] {
            self.app.operator.post(&format!("/vendors/{vendor}/{verb}"), json!({"reason": REASON})).await.expect(200);
        }
    }
}

#[tokio::test]
async fn a_job_touches_only_the_set_that_was_previewed() {
    let world = doubtful(Setup::default()).await;
    let previewed = world.in_review(3).await;
    let job = world.preview(json!({"action": "cancel", "filter": {"state": "review"}})).await;
    assert_eq!(fields(&job, "count would_skip needs_force finished"), json!([3, 0, 3, false]));
    let newcomers = world.in_review(2).await;
    world.act(&previewed[1], "resolve", json!({"state": "succeeded"})).await.expect(200);

    assert_eq!(world.run_job(&job, true).await, json!([2, 1]));
    assert!(world.skip_reason(&job, &previewed[1]).await.contains("has already succeeded"));
    assert_eq!(world.list("state=cancelled&order=oldest").await, [previewed[0].as_str(), &previewed[2]]);
    assert_eq!(world.list("state=review&order=oldest").await, newcomers);
    let cancels: Vec<_> =
        world.audit_of("action=cancel").await.iter().map(|e| fields(e, "actor reason forced")).collect();
    assert_eq!(cancels, vec![json!(["operator", REASON, true]); 2]);
    assert_eq!(world.audit_of("action=confirm_bulk").await[0]["after"], "cancel 3 processes");
}

#[tokio::test]
async fn force_covers_only_what_the_preview_said_would_need_it() {
    let world = doubtful(Setup::default()).await;
    let ids = world.in_review(2).await;
    let unforced = world.preview(json!({"action": "retry", "ids": ids})).await;
    assert_eq!(world.run_job(&unforced, false).await, json!([0, 2]));
    assert!(world.skip_reason(&unforced, &ids[0]).await.contains("needs force"));
    assert_eq!(world.a.count(), 2);

    world.switch_vendors("pause").await;
    let unsent = world.submit(9).await;
    let job = world.preview(json!({"action": "cancel", "filter": {"open": "true"}})).await;
    assert_eq!(fields(&job, "count needs_force"), json!([3, 2]));
    world.switch_vendors("resume").await;
    world.app.await_state(&unsent, "review").await;
    world.act(&ids[1], "retry", json!({"force": true})).await.expect(200);

    assert_eq!(world.run_job(&job, true).await, json!([1, 2]));
    assert!(world.skip_reason(&job, &unsent).await.contains("not so at the preview"));
    assert!(world.skip_reason(&job, &ids[1]).await.contains("operator acted on it after the preview"));
}

#[tokio::test]
async fn selected_rows_are_retried_once_however_often_the_job_is_confirmed() {
    let world = doubtful(Setup::default()).await;
    let ids = world.in_review(3).await;
    let job = world.preview(json!({"action": "retry", "ids": [ids[0], ids[2], ids[0], "p_00000000000"]})).await;
    assert_eq!(fields(&job, "count would_skip"), json!([3, 1]));
    world.app.operator.post(&format!("/bulk/{}/confirm", id_of(&job)), json!({"reason": ""})).await.expect(422);
    for _ in 0..2 {
        assert_eq!(world.run_job(&job, true).await, json!([2, 1]));
        world.await_count("review", 3).await;
    }
    assert_eq!(world.a.count(), 5);
    let kim = world.app.user("kim", "operator").await;
    let second = kim.post(&format!("/bulk/{}/confirm", id_of(&job)), json!({"reason": REASON})).await;
    second.assert_problem(409, "operator has confirmed it already");
    assert_eq!(items(&kim.get("/bulk").await.expect(200).body).len(), 1);
}

#[tokio::test]
async fn cancelling_a_whole_line_lets_none_of_it_out() {
    let world = doubtful(Setup::default()).await;
    let head = world.submit_on("line", 0).await;
    world.app.await_state(&head, "review").await;
    world.submit_crowd(1_100, Some("line")).await;
    let job = world.preview(json!({"action": "cancel", "filter": {"order_key": "line"}})).await;
    assert_eq!(world.run_job(&job, true).await, json!([1_101, 0]));
    world.await_count("cancelled", 1_101).await;
    assert_eq!(world.a.count(), 1);
}

#[tokio::test]
async fn a_request_that_could_hit_the_wrong_set_is_refused() {
    let world = Setup::default().start().await;
    for (mut body, cause) in [
        (json!({}), "either `filter` or `ids`"),
        (json!({"filter": {}, "ids": []}), "either `filter` or `ids`"),
        (json!({"filter": {"staet": "review"}}), "staet"),
        (json!({"filter": {"staet": null}}), "staet"),
        (json!({"filter": {"state": "reviewed"}}), "state"),
        (json!({"filter": {"q": " "}}), "`filter.q` is empty"),
        (json!({"filter": {"flow": ["work"]}}), "single value"),
        (json!({"filter": {"limit": 5}}), "every match"),
        (json!({"filter": "state=review"}), "must be an object"),
        (json!({"ids": ["order-1"]}), "order-1"),
        (json!({"ids": vec!["p_00000000000"; 10_001]}), "limit is 10000"),
    ] {
        body["action"] = json!("cancel");
        world.app.operator.post("/bulk", body).await.assert_problem(422, cause);
    }
    world.app.operator.post("/bulk", json!({"action": "resolve", "filter": {}})).await.assert_problem(422, "action");
    let nothing = world.preview(json!({"action": "cancel", "filter": {"stuck": true, "flow": null}})).await;
    assert_eq!(world.run_job(&nothing, false).await, json!([0, 0]));
}

#[tokio::test]
async fn an_old_preview_cannot_be_confirmed_and_is_deleted() {
    let world = doubtful(Setup::default()).await;
    world.in_review(1).await;
    let everything = json!({"action": "cancel", "filter": {}});
    let oldest = world.preview(everything.clone()).await;
    let mut newest = Value::Null;
    for _ in 0..50 {
        newest = world.preview(everything.clone()).await;
    }
    world.tell_job(&oldest, "confirm", json!({})).await.assert_problem(404, "preview is kept");
    world.tell_job(&newest, "stop", json!({})).await.assert_problem(409, "never confirmed");

    world.app.alter("UPDATE bulk_jobs SET expires_at = expires_at - 1800000").await;
    world.tell_job(&newest, "confirm", json!({"force": true})).await.assert_problem(404, "30 min");
    world.app.await_rows("bulk_jobs", 0).await;
    world.app.await_rows("bulk_items", 0).await;
    assert_eq!(world.list("state=review").await.len(), 1);
}
