//! Erasing a case. Every piece of personal data in these tests has the word `private` in it.

mod afterwards;
mod bulk;
mod whole;

use serde_json::{Value, json};

use super::{REASON, fields, items};
use crate::engine::{Setup, World, id_of};
use crate::harness::Reply;

impl World {
    async fn erase(&self, id: &str) -> Value {
        self.act(id, "erase", json!({})).await.expect(200).body
    }

    async fn is_erased(&self, id: &str) -> bool {
        self.app.process(id).await["erased"].is_object()
    }

    async fn assert_nothing_private_is_stored(&self) {
        assert_eq!(self.app.columns_with("private").await, [""; 0]);
        assert!(self.app.cli(&["recount"]).await.ok().contains("Nothing needed correcting"));
    }
}

/// `work` goes to `a`, and its success starts `second`, which goes to `b`.
async fn two_steps(flow: &str) -> World {
    let flow =
        &format!("vendors = ['a']\nsearch = ['input.name']\nnext = [{{ when = 'true', flow = 'second' }}]\n{flow}");
    let top = "flows.second = { vendors = ['b'], safe_to_repeat = true }";
    Setup { flow, top, ..Setup::default() }.start().await
}
