//! Before any wait in a released store has run out, today's API says of it what the release's said.

use serde_json::{Value, json};

use super::Released;
use crate::harness::{PASSWORD, TestApp};

impl Released {
    pub(super) async fn read(&self, app: &TestApp) {
        let admin = self.admin(app);
        for (path, then) in self.record["facts"].as_object().unwrap() {
            let client = if ["/users", "/keys"].contains(&path.as_str()) { &admin } else { &app.operator };
            let now = client.get(path).await.expect(200).body;
            assert!(holds(&now, then), "{path}\nthe release said {then}\ntoday's says {now}");
            let length = |page: &Value| page["items"].as_array().map(Vec::len);
            assert_eq!(length(&now), length(then), "{path}");
        }

        self.read_reports(app).await;
        let stale = app.operator.post("/vendors/second/resume", json!({"reason": "too late", "version": 0})).await;
        stale.assert_problem(409, "operator paused second");

        let anonymous = app.anonymous();
        anonymous.sign_in("JOE", PASSWORD).await.expect(200);
        anonymous.sign_in("gone", PASSWORD).await.expect(401);
        anonymous.with_key(self.text("keys", "revoked")).get("/overview").await.expect(401);
        let paid = json!({"flow": "payment", "reference": "paid", "input": {"name": "paid", "amount": 100}});
        anonymous.with_key(self.text("keys", "sms")).post("/processes", paid.clone()).await.expect(403);
        let repeat = app.app.with_header("idempotency-key", "paid").post("/processes", paid).await;
        assert_eq!(repeat.expect(200).body["id"], self.id("paid"));
    }

    /// What reports have gained since is found in the old rows, or said to be unknown.
    async fn read_reports(&self, app: &TestApp) {
        let read = async |path: &str| app.viewer.get(path).await.expect(200).body;
        let all = read("/audit?limit=500").await;
        let mut of_processes =
            all["items"].as_array().unwrap().iter().filter(|entry| entry["target_kind"] == "process");
        let entry = of_processes.next().unwrap();
        let [actor, reference] = ["actor", "reference"].map(|name| entry[name].as_str().unwrap().to_uppercase());
        assert_eq!(&read(&format!("/audit?actor={actor}&target={reference}")).await["items"][0], entry);

        let flow = &read("/sla?flow=payment").await["flows"][0];
        assert!(flow["sentence"].as_str().unwrap().contains("before Seawall counted failures"), "{flow}");
    }
}

/// Whether `now` has all that `then` has. An object may have gained fields, and a list items.
pub fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            let mut rest = now.iter();
            then.iter().all(|then| rest.any(|now| holds(now, then)))
        }
        _ => now == then,
    }
}
