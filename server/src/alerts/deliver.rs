//! Sends the outbox to the webhooks. Each has a task of its own, so one that is dead holds up no other. A node leases a
//! message before it sends it.

use std::collections::BTreeMap;

use seawall_api::Outcome;
use seawall_api::reports::Alert;
use seawall_policy::{Ms, backoff};
use serde_json::Value;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::formats;
use super::message::Message;
use crate::config::Config;
use crate::config::alerts::{Channel, Format};
use crate::store::Db;
use crate::store::access::sessions;
use crate::store::reports::outbox::{self, Owed};
use crate::store::rollups::{DAY, MINUTE};
use crate::vendor::Client;

/// Twice the request's timeout.
const LEASE: Ms = 20_000;
const FIRST_BACKOFF: Ms = 1_000;
const LONGEST_BACKOFF: Ms = MINUTE;
/// Older news helps nobody, and this bounds the outbox while a webhook is dead.
pub(super) const GIVE_UP_AFTER: Ms = DAY;

#[derive(Clone)]
pub struct Courier {
    pub(super) client: Client,
    /// Keeps two installations' incidents apart at one pager.
    installation: String,
}

pub struct Refused {
    /// It never holds the webhook's address, which is a secret.
    pub why: String,
    retry_after: Option<Ms>,
}

impl Refused {
    pub(super) fn delay(&self, failures: u32) -> Ms {
        let delay = backoff::delay(FIRST_BACKOFF, LONGEST_BACKOFF, failures, fastrand::f64());
        delay.max(self.retry_after.unwrap_or(0).min(LONGEST_BACKOFF))
    }
}

impl Courier {
    pub async fn new(db: &Db) -> anyhow::Result<Self> {
        Ok(Self { client: Client::new()?, installation: sessions::installation_id(db).await? })
    }

    pub(super) fn body(&self, channel: &Channel, alert: &Alert, public_url: &str) -> Value {
        formats::body(channel.format, &Message::of(alert, public_url), &self.installation)
    }

    /// A pager's incident is resolved again at once.
    pub async fn send_test(&self, channel: &Channel, sender: &str, public_url: &str, now: Ms) -> Result<(), Refused> {
        let test = Message::test(sender, public_url, now);
        self.post(channel, formats::body(channel.format, &test, &self.installation)).await?;
        match channel.format {
            Format::Pagerduty => {
                self.post(
                    channel,
                    formats::body(channel.format, &Message { is_over: true, ..test }, &self.installation),
                )
                .await
            }
            Format::Slack | Format::Discord | Format::Teams | Format::GoogleChat => Ok(()),
        }
    }

    /// The key is added only here, since the outbox is in the database.
    pub(super) async fn post(&self, channel: &Channel, mut body: Value) -> Result<(), Refused> {
        let lacking = || Refused { why: "this node cannot read its address or its key".to_owned(), retry_after: None };
        if let Some((fields, key)) = body.as_object_mut().zip(channel.key.as_deref()) {
            fields.insert("routing_key".to_owned(), key.into());
        }
        let answer =
            self.client.post_json(channel.url.as_ref().ok_or_else(lacking)?, body.to_string().into_bytes()).await;
        match answer.outcome {
            Outcome::Succeeded => Ok(()),
            _ => Err(Refused { why: answer.reason.unwrap_or_default(), retry_after: answer.retry_after }),
        }
    }

    /// Starts a task for each channel that has a message due, unless `sending` has one under its name.
    pub(super) async fn send_owed(
        &self,
        db: &Db,
        config: &Config,
        sending: &mut BTreeMap<String, JoinHandle<sqlx::Result<()>>>,
        shutdown: &CancellationToken,
    ) -> sqlx::Result<()> {
        if config.alerts.is_empty() {
            return Ok(());
        }
        let mut tx = db.read().await?;
        let now = tx.now().await?;
        let due = outbox::due(&mut tx, now).await?;
        sending.retain(|_, task| !task.is_finished());
        for channel in config.alerts.iter().filter(|channel| channel.url.is_some() && due.contains(&channel.name)) {
            let send = || tokio::spawn(self.clone().send_in_order(db.clone(), channel.clone(), shutdown.clone()));
            sending.entry(channel.name.clone()).or_insert_with(send);
        }
        Ok(())
    }

    async fn send_in_order(self, db: Db, channel: Channel, shutdown: CancellationToken) -> sqlx::Result<()> {
        while !shutdown.is_cancelled() {
            let mut tx = db.write().await?;
            let (oldest, now) = (outbox::oldest(&mut tx, &channel.name).await?, tx.now().await?);
            let Some(owed) = oldest.filter(|owed| owed.next_at <= now) else { break };
            if now - owed.at > GIVE_UP_AFTER {
                tracing::warn!(
                    channel = channel.name,
                    error = owed.error,
                    "gave up on an alert that the webhook did not take for a day"
                );
                outbox::remove(&mut tx, owed.id).await?;
                tx.commit().await?;
                continue;
            }
            let owed = Owed { next_at: now + LEASE, ..owed };
            outbox::update(&mut tx, &owed).await?;
            tx.commit().await?;

            let outcome = self.post(&channel, serde_json::from_str(&owed.body).unwrap_or_default()).await;
            let mut tx = db.write().await?;
            if let Err(refused) = outcome {
                if owed.failures == 0 {
                    tracing::warn!(
                        channel = channel.name,
                        error = refused.why,
                        "the alerts' webhook did not take a message; trying again"
                    );
                }
                let (failures, now) = (owed.failures + 1, tx.now().await?);
                let owed = Owed { next_at: now + refused.delay(failures), failures, error: Some(refused.why), ..owed };
                outbox::update(&mut tx, &owed).await?;
            } else {
                outbox::remove(&mut tx, owed.id).await?;
            }
            tx.commit().await?;
        }
        Ok(())
    }
}
