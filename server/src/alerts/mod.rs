//! Alerts. Every node watches and sends. What has been said, and what is still owed, is in the database and changes
//! only under its write lock, so each message is written once however many nodes there are and however they restart.

mod deliver;
mod formats;
mod message;
mod own_health;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

pub use deliver::Courier;
pub use own_health::watch_self;

use crate::node::Node;
use crate::store::Db;

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The task ends after `shutdown`, once the messages under way are recorded, so that a restart does not send them again.
pub async fn start(db: Db, node: Arc<Node>, shutdown: CancellationToken) -> anyhow::Result<JoinHandle<()>> {
    let courier = Courier::new(&db).await?;
    Ok(tokio::spawn(async move {
        let (mut sending, mut was_failing) = (BTreeMap::new(), false);
        while shutdown.run_until_cancelled(tokio::time::sleep(LOOK_EVERY)).await.is_some() {
            let config = node.config();
            let looked = watch::look(&db, &config, &courier).await;
            let failure = looked.and(courier.send_owed(&db, &config, &mut sending, &shutdown).await).err();
            if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
                tracing::warn!(%error, "alerts wait until the database is back");
            }
            was_failing = failure.is_some();
        }
        futures_util::future::join_all(sending.into_values()).await;
    }))
}
