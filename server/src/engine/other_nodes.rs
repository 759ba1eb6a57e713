//! An idle node looks for what other nodes have left to do, without taking the write lock.

use std::time::Duration;

use super::Engine;
use crate::store::shared;

const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Engine {
    pub async fn watch_other_nodes(self) {
        while self.context.db.has_other_nodes() {
            tokio::time::sleep(LOOK_EVERY).await;
            // If this fails, a batch finds out what is wrong.
            if shared::revision(&self.context.db).await.ok().flatten() != Some(self.revision()) {
                self.context.others_have_written.notify_one();
            }
        }
    }
}
