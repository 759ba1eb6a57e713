//! Alert messages that the webhook has not taken yet. Only the oldest is ever sent, so an end cannot pass its beginning.

use seawall_api::reports::AlertMessage;
use seawall_policy::Ms;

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

pub async fn push(tx: &mut Tx, message: &AlertMessage, now: Ms) -> sqlx::Result<()> {
    let insert = "INSERT INTO alert_outbox (at, body, next_at, failures) VALUES ($1, $2, $1, 0)";
    tx.execute(Sql::new(insert).bind((now, to_json(message)))).await.map(drop)
}

pub async fn oldest(tx: &mut Tx) -> sqlx::Result<Option<Owed>> {
    let select = "SELECT id, at, body, next_at, failures, error FROM alert_outbox ORDER BY id LIMIT 1";
    let Some(row) = tx.fetch_optional(Sql::new(select)).await? else { return Ok(None) };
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
