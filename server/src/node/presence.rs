//! Keeps this node's row up to date, and does what only the passing of time calls for.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::{Node, Reread, change};
use crate::store::configs::{self, Origin};
use crate::store::{Tx, nodes, shared};

const REPORT_EVERY: Duration = Duration::from_secs(2);

impl Node {
    pub async fn stay_present(self: Arc<Self>) {
        let mut is_owed = false;
        loop {
            is_owed |= timeout(REPORT_EVERY, self.has_news.notified()).await.is_ok();
            // A secret's file may appear a little after the config that names it.
            if !self.config().lacks.is_empty() {
                _ = self.adopt(Reread::Always).await;
            }
            // The batch loop tells of a database that fails.
            if is_owed || self.db.has_other_nodes() {
                is_owed = self.send_report().await.is_err();
            }
        }
    }

    pub(super) async fn send_report(&self) -> sqlx::Result<()> {
        let mut tx = self.db.write().await?;
        let (now, report) = (tx.now().await?, self.report().clone());
        let is_news =
            !nodes::all(&mut tx, now).await?.iter().any(|seen| seen.name == self.name && seen.report == report);
        nodes::report(&mut tx, &self.name, &report, now).await?;
        if is_news {
            shared::advance_revision(&mut tx).await?;
        }
        if report.refusal.is_none() && self.is_wanted_back(&mut tx).await? {
            match change::put_in_force(&mut tx, &self.own_config(), Origin::Return, Vec::new())
                .await
                .map_err(anyhow::Error::downcast)
            {
                Ok(()) => {}
                Err(Ok(of_database)) => return Err(of_database),
                Err(Err(refusal)) => self.refuse(&refusal),
            }
        }
        tx.commit().await
    }

    /// Whether a roll back to this node's file is complete, now that the last node with another has gone. Nodes that have
    /// been running since before the config in force say nothing against it, so a node's death alone brings nothing back.
    async fn is_wanted_back(&self, tx: &mut Tx) -> sqlx::Result<bool> {
        let own = self.own_config();
        if own.stored_text == self.config().stored_text || self.report().is_stopping {
            return Ok(false);
        }
        let (in_force, now) = (configs::in_force(tx).await?, tx.now().await?);
        let Some(in_force) = in_force.filter(|in_force| in_force.text != own.stored_text) else { return Ok(false) };
        let (digest, mut serving) =
            (configs::digest(&own.stored_text), nodes::all(tx, now).await?.into_iter().filter(nodes::Seen::is_serving));
        Ok(serving.all(|node| node.report.own_digest == digest && node.report.started_at > in_force.at))
    }

    pub async fn leave(&self) -> sqlx::Result<()> {
        let mut tx = self.db.write().await?;
        nodes::remove(&mut tx, &self.name).await?;
        tx.commit().await
    }
}
