//! What the lead's view reads and keeps. All of it outlives retention, but for the attempts.

pub mod alerts;
pub mod attempts;
pub mod history;
pub mod listings;
pub mod outages;
pub mod outbox;
pub mod wrong;

use seawall_policy::Ms;

use super::{Sql, Tx};

pub async fn expire(tx: &mut Tx, before: Ms) -> sqlx::Result<()> {
    for (table, column) in
        [("outages", "ended_at"), ("alerts", "ended_at"), ("wrong_results", "at"), ("listings", "ended_at")]
    {
        tx.execute(Sql::new(format!("DELETE FROM {table} WHERE {column} < $1")).bind(before)).await?;
    }
    Ok(())
}
