//! What a batch must know before it accepts submissions, in one round trip unless one of them is a repeat.

use std::collections::BTreeMap;

use seawall_policy::process::Rank;

use super::lines::Fronts;
use super::payloads::{self, Earlier};
use super::{Given, Tx, from_json};

/// The processes that came with these idempotency hashes, and the fronts of the order keys.
pub async fn look_up(
    tx: &mut Tx,
    hashes: Vec<i64>,
    fronts: Fronts<'_>,
) -> sqlx::Result<(Vec<Earlier>, BTreeMap<String, Vec<Rank>>)> {
    let select = format!(
        "SELECT '[' || coalesce(string_agg(CAST(i.hash AS TEXT), ','), '') || ']' FROM given {}",
        tx.join("idempotency", "i", "i.hash = given.hash")
    );
    let known = Given::new("hash BIGINT", hashes.into_iter().collect(), select);
    let [known, holders] = tx.read_texts([known, fronts.question()]).await?;
    let mut known = known.iter().map(|text| from_json(text)).collect::<sqlx::Result<Vec<Vec<i64>>>>()?.concat();
    known.sort_unstable();
    known.dedup();
    Ok((payloads::earlier(tx, known).await?, fronts.read(holders)?))
}
