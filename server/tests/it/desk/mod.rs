//! The support desk, through the real binary.

mod admin;
mod bulk;
mod bulk_progress;
mod bulk_skips;
mod case;
mod config;
mod erasure;
mod erasure_on_disk;
mod flagged;
mod repeats;
mod reviews;
mod send_again;
mod spot_checks;
mod steps;
mod told;
mod wording;

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::engine::{Setup, World, id_of};
use crate::harness::Reply;

const REASON: &str = "the customer rang";

/// A flow that is not safe to repeat, whose vendor replies unclearly: all that is submitted goes to review.
async fn doubtful(setup: Setup<'_>) -> World {
    let (flow, a) =
        (format!("safe_to_repeat = false\n{}", setup.flow), "breaker = { consecutive = 9999, min_calls = 9999 }");
    let world = Setup { flow: &flow, a, ..setup }.start().await;
    world.a.always(Reply::status(500));
    world
}

impl World {
    async fn in_review(&self, count: usize) -> Vec<String> {
        let mut ids = Vec::new();
        for n in 0..count {
            ids.push(self.submit(n).await);
            self.app.await_state(&ids[n], "review").await;
        }
        ids
    }

    pub async fn submit_body(&self, body: Value) -> String {
        id_of(&self.app.app.post("/processes", body).await.expect(202).body)
    }

    async fn submit_crowd(&self, count: usize, order_key: Option<&str>) {
        let submit = |n| self.submit_body(json!({"flow": "work", "input": {"n": n}, "order_key": order_key}));
        stream::iter(0..count).map(submit).buffer_unordered(32).count().await;
    }

    pub async fn case(&self, id: &str) -> Value {
        self.app.viewer.get(&format!("/processes/{id}/case")).await.expect(200).body
    }

    pub async fn audit_of(&self, query: &str) -> Vec<Value> {
        items(&self.app.viewer.get(&format!("/audit?limit=500&{query}")).await.expect(200).body)
    }
}

pub fn items(page: &Value) -> Vec<Value> {
    page["items"].as_array().unwrap().clone()
}

/// These fields of an object, as a list.
pub fn fields(object: &Value, names: &str) -> Value {
    names.split(' ').map(|name| object[name].clone()).collect()
}
