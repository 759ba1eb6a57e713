//! Alerts. Every node watches and sends. What has been said, and what is still owed, is in the database and changes
//! only under its write lock, so each message is written once however many nodes there are and however they restart.

mod deliver;
mod message;
mod watch;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

pub use deliver::post;
pub use message::test_message;

use crate::config::Config;
use crate::store::Db;
use crate::vendor::Client;

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The task ends after `shutdown`, once a message under way is recorded, so that a restart does not send it again.
pub fn start(db: Db, config: Arc<Config>, shutdown: CancellationToken) -> anyhow::Result<JoinHandle<()>> {
    let webhook = config.alerts.as_ref().map(|alerts| Client::new().map(|client| (client, alerts.url.to_string())));
    let webhook = webhook.transpose()?;
    Ok(tokio::spawn(async move {
        let watching = repeat(&shutdown, || watch::look(&db, &config));
        match &webhook {
            Some((client, url)) => {
                tokio::join!(watching, repeat(&shutdown, || deliver::send_owed(&db, client, url, &shutdown)));
            }
            None => watching.await,
        }
    }))
}

async fn repeat<F: Future<Output = sqlx::Result<()>>>(shutdown: &CancellationToken, chore: impl Fn() -> F) {
    let mut was_failing = false;
    while shutdown.run_until_cancelled(tokio::time::sleep(LOOK_EVERY)).await.is_some() {
        let failure = chore().await.err();
        if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
            tracing::warn!(%error, "alerts wait until the database is back");
        }
        was_failing = failure.is_some();
    }
}
