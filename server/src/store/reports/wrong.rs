//! Results that a person has marked as wrong. A mark and its count in the rollups change together.

use std::ops::Range;

use seawall_api::Time;
use seawall_api::reports::WrongResult;
use seawall_policy::tally::Tallies;
use seawall_policy::{Ms, ProcessId};

use crate::ids::process_id;
use crate::store::audit::By;
use crate::store::{Row, Sql, Tx, rollups};

/// The answer with which a vendor finished a process.
pub struct VendorResult<'a> {
    pub process: ProcessId,
    pub vendor: &'a str,
    pub label: Option<&'a str>,
    pub at: Ms,
}

/// Returns false, and changes nothing, if it is marked already.
pub async fn mark_once(tx: &mut Tx, result: &VendorResult<'_>, by: &By, now: Ms) -> sqlx::Result<bool> {
    let insert = "INSERT INTO wrong_results (process, vendor, finished_at, at, actor, reason)
                  VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
    let insert = Sql::new(insert).bind((result.process, result.vendor, result.at));
    change(tx, insert.bind((now, &by.actor, &by.reason)), result, 1, now).await
}

/// Returns false, and changes nothing, if it is not marked.
pub async fn unmark_once(tx: &mut Tx, result: &VendorResult<'_>, now: Ms) -> sqlx::Result<bool> {
    change(tx, Sql::new("DELETE FROM wrong_results WHERE process = $1").bind(result.process), result, -1, now).await
}

/// It counts at the time of the answer, so that in any range the wrong results are some of that range's results.
async fn change(tx: &mut Tx, statement: Sql, result: &VendorResult<'_>, by: i64, now: Ms) -> sqlx::Result<bool> {
    let is_changed = tx.execute(statement).await? > 0;
    if is_changed {
        let mut tallies = Tallies::default();
        tallies.vendor(result.vendor, result.at).wrong.insert(result.label.unwrap_or_default().to_owned(), by);
        rollups::add(tx, &tallies, now).await?;
    }
    Ok(is_changed)
}

pub async fn get(tx: &mut Tx, process: ProcessId) -> sqlx::Result<Option<WrongResult>> {
    let select = Sql::new("SELECT process, actor, at, reason FROM wrong_results WHERE process = $1").bind(process);
    tx.fetch_optional(select).await?.as_ref().map(from_row).transpose()
}

/// Among the vendor's results in `range`, newest first.
pub async fn latest(tx: &mut Tx, vendor: &str, range: Range<Ms>, limit: i64) -> sqlx::Result<Vec<WrongResult>> {
    let select = "SELECT process, actor, at, reason FROM wrong_results
                  WHERE vendor = $1 AND finished_at >= $2 AND finished_at < $3 ORDER BY finished_at DESC LIMIT $4";
    tx.fetch_as(Sql::new(select).bind((vendor, range.start, range.end, limit)), from_row).await
}

fn from_row(row: &Row) -> sqlx::Result<WrongResult> {
    Ok(WrongResult {
        process: process_id(row.get(0)?),
        by: row.lossy_text(1),
        at: Time(row.get(2)?),
        reason: row.lossy_text(3),
    })
}
