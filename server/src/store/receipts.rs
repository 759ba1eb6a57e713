//! Proof that a person's change was made. A receipt is written in its change's transaction, so a request whose answer
//! was lost can be sent again, to any node, and is done once.

use seawall_policy::Ms;

use super::rollups::DAY;
use super::{Sql, Tx};

/// Long enough for a page that was left open overnight.
const KEEP_RECEIPTS: Ms = DAY;

/// Names one request. One that came without an `Idempotency-Key` leaves no receipt, and is never a repeat.
pub struct Receipt(pub Option<KeyedRequest>);

pub struct KeyedRequest {
    pub actor: String,
    pub key: String,
    pub digest: String,
}

impl KeyedRequest {
    fn sql(&self, text: &'static str) -> Sql {
        Sql::new(text).bind((&self.actor, &self.key, &self.digest))
    }

    /// Whether its key has been spent on a different request.
    pub async fn reuses_key(&self, tx: &mut Tx) -> sqlx::Result<bool> {
        let select = "SELECT request FROM receipts WHERE actor = $1 AND idempotency_key = $2 ORDER BY request <> $3";
        Ok(tx.fetch_optional(self.sql(select)).await?.is_some_and(|row| row.lossy_text(0) != self.digest))
    }
}

impl Receipt {
    /// When this very request was done, if it was.
    pub async fn done_at(&self, tx: &mut Tx) -> sqlx::Result<Option<Ms>> {
        let Some(request) = &self.0 else { return Ok(None) };
        let select = "SELECT at FROM receipts WHERE actor = $1 AND idempotency_key = $2 AND request = $3";
        tx.fetch_optional(request.sql(select)).await?.map(|row| row.get(0)).transpose()
    }

    pub async fn record(&self, tx: &mut Tx, now: Ms) -> sqlx::Result<()> {
        let Some(request) = &self.0 else { return Ok(()) };
        let insert = "INSERT INTO receipts (actor, idempotency_key, request, at) VALUES ($1, $2, $3, $4)
                      ON CONFLICT DO NOTHING";
        tx.execute(request.sql(insert).bind(now)).await.map(drop)
    }
}

pub async fn expire(tx: &mut Tx, now: Ms) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM receipts WHERE at < $1").bind(now - KEEP_RECEIPTS)).await.map(drop)
}
