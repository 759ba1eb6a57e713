//! A flow's `next`.

mod config;
mod hindered;
mod starting;
mod story;

use serde_json::{Value, json};

use super::{fields, items};
use crate::engine::{HOOK_SECRET, Setup, World};
use crate::harness::{Mock, Reply};

/// The vendor's result is the input's `found`, and its label the input's `says`.
pub const ECHOES: &str =
    "submit.rules = [{ when = 'status == 200', then = 'succeeded', result = 'body.found', label = 'body.says' }]";

/// `work` goes to `a`. The flows `second` and `third` go to `b`, and only `second` publishes, to the mock.
async fn chain(setup: Setup<'_>) -> (World, Mock) {
    let (application, flow) = (Mock::new(), format!("vendors = ['a']\n{}", setup.flow));
    let top = format!(
        "flows.second.publish = {{ url = '{}', secret = '{HOOK_SECRET}' }}
         flows.second.vendors = ['b']\nflows.second.safe_to_repeat = true\nflows.third.vendors = ['b']\n{}{}",
        application.url(),
        if setup.top.contains("third.safe_to_repeat") { "" } else { "flows.third.safe_to_repeat = true\n" },
        setup.top
    );
    let world = Setup { flow: &flow, a: ECHOES, top: &top, ..setup }.start().await;
    world.a.answer(|request| async move { Reply::json(200, request.json()) });
    (world, application)
}

impl World {
    /// The step that follows this one's success, once it is in `state`.
    pub(super) async fn step_after(&self, id: &str, state: &str) -> Value {
        let first = self.app.await_state(id, "succeeded").await;
        self.app.await_state(first["next"].as_str().expect("a step follows"), state).await
    }

    async fn next_of(&self, input: Value, state: &str) -> Value {
        self.step_after(&self.app.submit("work", input).await, state).await
    }
}

fn clear() -> Value {
    json!({"says": "clear", "found": {"name": "Kim"}})
}
