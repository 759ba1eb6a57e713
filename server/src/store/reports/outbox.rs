//! Alert messages that a webhook has not taken yet. Only each one's oldest is ever sent, so an end cannot pass its
//! beginning.

use seawall_policy::Ms;
use serde_json::Value;

use crate::store::{Sql, Tx, to_json};

pub struct Owed {
    pub id: i64,
    pub at: Ms,
    pub body: String,
    /// When it may next be sent: after a backoff, or after the lease of the node that is sending it.
    pub next_at: Ms,
    pub failures: u32,
    pub error: Option<String>,
}

pub async fn push(tx: &mut Tx, channel: &str, body: &Value, now: Ms) -> sqlx::Result<()> {
    let insert = "INSERT INTO alert_outbox (at, body, next_at, failures, channel) VALUES ($1, $2, $1, 0, $3)";
    tx.execute(Sql::new(insert).bind((now, to_json(body), channel))).await.map(drop)
}

/// Drops the messages of every other channel.
pub async fn keep_only(tx: &mut Tx, channels: impl Iterator<Item = &String>) -> sqlx::Result<()> {
    let mut delete = Sql::new("DELETE FROM alert_outbox WHERE NOT coalesce(");
    delete.push_any("channel", "?", channels);
    delete.push_text(", false)");
    tx.execute(delete).await.map(drop)
}

/// The channels whose oldest message may be sent.
pub async fn due(tx: &mut Tx, now: Ms) -> sqlx::Result<Vec<String>> {
    let select = "SELECT channel FROM alert_outbox WHERE id IN (SELECT min(id) FROM alert_outbox GROUP BY channel) AND next_at <= $1";
    tx.fetch_as(Sql::new(select).bind(now), |row| row.get(0)).await
}

/// The channel and the error of the oldest message that has failed.
pub async fn failure(tx: &mut Tx) -> sqlx::Result<Option<(String, String)>> {
    let select = Sql::new("SELECT channel, error FROM alert_outbox WHERE error IS NOT NULL ORDER BY id LIMIT 1");
    Ok(tx.fetch_optional(select).await?.map(|row| (row.lossy_text(0), row.lossy_text(1))))
}

pub async fn oldest(tx: &mut Tx, channel: &str) -> sqlx::Result<Option<Owed>> {
    let select =
        "SELECT id, at, body, next_at, failures, error FROM alert_outbox WHERE channel = $1 ORDER BY id LIMIT 1";
    let Some(row) = tx.fetch_optional(Sql::new(select).bind(channel)).await? else { return Ok(None) };
    let failures = row.get::<i64>(4)? as u32;
    Ok(Some(Owed {
        id: row.get(0)?,
        at: row.get(1)?,
        body: row.lossy_text(2),
        next_at: row.get(3)?,
        failures,
        error: row.lossy_text_or_null(5),
    }))
}

pub async fn count(tx: &mut Tx) -> sqlx::Result<u64> {
    let row = tx.fetch_one(Sql::new("SELECT count(*) FROM alert_outbox")).await?;
    Ok(row.get::<i64>(0)? as u64)
}

pub async fn update(tx: &mut Tx, owed: &Owed) -> sqlx::Result<()> {
    let update = Sql::new("UPDATE alert_outbox SET next_at = $2, failures = $3, error = $4 WHERE id = $1");
    tx.execute(update.bind((owed.id, owed.next_at, owed.failures, &owed.error))).await.map(drop)
}

pub async fn remove(tx: &mut Tx, id: i64) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM alert_outbox WHERE id = $1").bind(id)).await.map(drop)
}

/// Keeps each wait to its length when the clock steps.
pub async fn follow_clock(tx: &mut Tx, step: Ms) -> sqlx::Result<()> {
    tx.execute(Sql::new("UPDATE alert_outbox SET at = at + $1, next_at = next_at + $1").bind(step)).await.map(drop)
}
