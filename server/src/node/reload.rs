//! SIGHUP. The file is read and checked whole before anything changes.

use std::sync::Arc;

use super::{Node, Reread, change};
use crate::config::{Config, changes};
use crate::store::configs::{self, Origin};
use crate::store::nodes;
use crate::store::nodes::Report;

impl Node {
    /// A refusal goes to the log and to the dashboard.
    pub async fn reload(&self) {
        match self.take_file().await {
            Ok(()) => tracing::info!(config = self.config().number, "reloaded the config"),
            Err(error) => self.refuse(&error),
        }
    }

    pub(super) fn refuse(&self, error: &anyhow::Error) {
        let why = self.config().blank(&format!("{error:#}"));
        tracing::error!("the config file was refused, and nothing has changed: {why}");
        self.tell(|report| report.refusal = Some(why));
    }

    async fn take_file(&self) -> anyhow::Result<()> {
        let earlier = self.own_config();
        let path = earlier.path.clone();
        let mut own = tokio::task::spawn_blocking(move || Config::load(&path)).await??;
        let fixed = [("listen", own.listen != earlier.listen), ("database", own.database != earlier.database)];
        let needs_restart =
            Vec::from_iter(fixed.into_iter().filter(|(_, differs)| *differs).map(|(key, _)| key.to_owned()));
        (own.listen, own.database) = (earlier.listen, earlier.database.clone());

        let (new_secrets, mut tx) = (changes::of_secrets(&self.config(), &own), self.db.write().await?);
        let is_new = configs::in_force(&mut tx).await?.is_none_or(|in_force| in_force.text != own.stored_text);
        if is_new || !new_secrets.is_empty() {
            change::put_in_force(&mut tx, &own, Origin::Reload { node: self.name.clone() }, new_secrets).await?;
        }
        // A node that starts right after this must not count this one as started with its old file.
        let (own_digest, now) = (configs::digest(&own.stored_text), tx.now().await?);
        let report = Report { own_digest: own_digest.clone(), ..self.report().clone() };
        nodes::report(&mut tx, &self.name, &report, now).await?;
        own.warnings.iter().for_each(|warning| tracing::warn!("{}", warning.text));
        needs_restart.iter().for_each(|key| tracing::warn!("`{key}` has changed, and only a restart reads it"));
        // Before the commit, since a batch may adopt the new config at once, and needs this file's secrets for that.
        self.own.store(Arc::new(own));
        tx.commit().await.inspect_err(|_| self.own.store(earlier))?;
        self.tell(|report| {
            (report.own_digest, report.needs_restart, report.refusal) = (own_digest, needs_restart, None)
        });
        self.adopt(Reread::Always).await
    }
}
