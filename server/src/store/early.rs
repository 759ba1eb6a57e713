//! Verified callbacks that may have beaten the reply which gives their ref.

use seawall_policy::Ms;
use seawall_policy::batch::Early;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Rows, Sql, Tx, damage, to_json};

pub async fn save<N: Serialize>(tx: &mut Tx, callbacks: &[Early<N>]) -> sqlx::Result<()> {
    let rows = callbacks
        .iter()
        .map(|early| (early.at, early.expires_at, &early.vendor, &early.vendor_ref, to_json(&early.notice)));
    let insert = "INSERT INTO early_callbacks (at, expires_at, vendor, vendor_ref, notice) SELECT * FROM given";
    tx.write_rows("at BIGINT, expires_at BIGINT, vendor TEXT, vendor_ref TEXT, notice TEXT", rows.collect(), insert)
        .await
}

/// Removes those stored under these vendors and refs, and gives them in the order they came.
pub async fn take<N: DeserializeOwned>(tx: &mut Tx, refs: Rows) -> sqlx::Result<Vec<Early<N>>> {
    let columns = "vendor TEXT, vendor_ref TEXT";
    let delete = tx.deletion("early_callbacks", columns) + " RETURNING id, vendor, vendor_ref, notice, at";
    let mut rows = tx.read_rows(columns, refs, delete).await?;
    rows.sort_by_key(|row| row.get::<i64>(0).ok());
    rows.iter()
        .filter_map(|row| Some((row, damage::readable_or_kept(row, "early_callbacks", &[0], 3)?)))
        .map(|(row, notice)| {
            Ok(Early { vendor: row.get(1)?, vendor_ref: row.get(2)?, at: row.get(4)?, expires_at: None, notice })
        })
        .collect()
}

/// Removes at most `limit` that have expired by `now` or came before `before`, and gives the vendor of each.
pub async fn expire(tx: &mut Tx, now: Ms, before: Ms, limit: i64) -> sqlx::Result<Vec<String>> {
    let expired = "SELECT id FROM early_callbacks WHERE at < $1
                   UNION ALL SELECT id FROM early_callbacks WHERE expires_at < $3 LIMIT $2";
    let delete = format!("DELETE FROM early_callbacks WHERE {} RETURNING vendor", tx.among("id", expired));
    let rows = tx.fetch(Sql::new(delete).bind((before, limit, now))).await?;
    Ok(rows.iter().map(|row| row.lossy_text(0)).collect())
}

/// Keeps each in its place before or after its submit, and its wait to its length, when the clock steps.
pub async fn follow_clock(tx: &mut Tx, step: Ms) -> sqlx::Result<()> {
    let update = "UPDATE early_callbacks SET at = at + $1, expires_at = expires_at + $1";
    tx.execute(Sql::new(update).bind(step)).await.map(drop)
}
