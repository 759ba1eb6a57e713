//! The digests by which every node knows a vendor's tokens. A token itself is never stored.

use seawall_policy::Ms;

use super::{Row, Sql, Tx};
use crate::vendor::{Digest, KEPT_DIGESTS};

/// Also deletes the oldest.
pub async fn add(tx: &mut Tx, vendor: &str, digests: &[Digest]) -> sqlx::Result<()> {
    let select = Sql::new("SELECT max(at) FROM token_digests WHERE vendor = $1").bind(vendor);
    let newest = tx.fetch_optional(select).await?.and_then(|row| row.get::<Ms>(0).ok()).unwrap_or(0);
    // A node reads on from the newest that it has. A count would go back with a restore, and the clock alone may step back.
    let at = tx.now().await?.max(newest + 1);
    let rows = digests.iter().map(|each| (vendor, at, each.length as i64, i64::from(each.hint), &each.sha256));
    let insert = "INSERT INTO token_digests (vendor, at, length, hint, sha256) SELECT * FROM given";
    tx.write_rows("vendor TEXT, at BIGINT, length BIGINT, hint BIGINT, sha256 TEXT", rows.collect(), insert).await?;
    let delete = "DELETE FROM token_digests WHERE vendor = $1
                  AND at < (SELECT at FROM token_digests WHERE vendor = $1 ORDER BY at DESC LIMIT 1 OFFSET $2)";
    tx.execute(Sql::new(delete).bind((vendor, KEPT_DIGESTS as i64))).await.map(drop)
}

/// Oldest first. A damaged row could match nothing, so it is passed over.
pub async fn after(tx: &mut Tx, vendor: &str, at: Ms) -> sqlx::Result<Vec<(Ms, Digest)>> {
    let select = "SELECT at, length, hint, sha256 FROM token_digests WHERE vendor = $1 AND at > $2 ORDER BY at";
    let read = |row: &Row| {
        let (at, length, hint, sha256) = row.columns::<(Ms, i64, i64, String)>().ok()?;
        Some((at, Digest { hint: hint.try_into().ok()?, length: length.try_into().ok()?, sha256 }))
    };
    Ok(tx.fetch(Sql::new(select).bind((vendor, at))).await?.iter().filter_map(read).collect())
}
