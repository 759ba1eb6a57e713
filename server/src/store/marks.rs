//! Breaker transitions and interventions, as vendors' charts show them.

use std::collections::BTreeSet;
use std::ops::Range;

use seawall_api::{Mark, Time};
use seawall_policy::Ms;
use seawall_policy::effects::Marked;

use super::{Row, Sql, Tx, damage, to_json};

/// A mark has either its facts, or from format 1 its `text`.
pub type Stored = (Mark, Option<Marked>);

pub async fn save(tx: &mut Tx, at: Ms, marks: &[(String, Marked)]) -> sqlx::Result<()> {
    let rows = marks.iter().map(|(vendor, marked)| (at, vendor, to_json(&marked.kind()), to_json(marked))).collect();
    let insert = "INSERT INTO marks (at, vendor, kind, facts, text) SELECT given.*, '' FROM given";
    tx.write_rows("at BIGINT, vendor TEXT, kind TEXT, facts TEXT", rows, insert).await
}

pub async fn vendors_since(tx: &mut Tx, from: Ms) -> sqlx::Result<BTreeSet<String>> {
    // The empty text keeps the planner from reading every vendor's marks in order.
    let select = Sql::new("SELECT DISTINCT vendor || '' FROM marks WHERE at >= $1").bind(from);
    Ok(tx.fetch(select).await?.iter().map(|row| row.lossy_text(0)).collect())
}

/// The latest `limit` marks of a vendor in `range`, oldest first.
pub async fn read(tx: &mut Tx, vendor: &str, range: Range<Ms>, limit: i64) -> sqlx::Result<Vec<Stored>> {
    latest(tx, "", vendor, range, limit).await
}

/// The same, less the breaker's. The filter is spelled as its index spells it.
pub async fn by_people(tx: &mut Tx, vendor: &str, range: Range<Ms>, limit: i64) -> sqlx::Result<Vec<Stored>> {
    latest(tx, r#"AND kind NOT IN ('"opened"', '"half_opened"', '"closed"')"#, vendor, range, limit).await
}

/// The breaker's own since `from`, after the last one before it, oldest first.
pub async fn transitions(tx: &mut Tx, vendor: &str, from: Ms) -> sqlx::Result<Vec<Stored>> {
    /// More than a strip has pixels for.
    const MAX_TRANSITIONS: i64 = 400;
    let filter = r#"AND kind IN ('"opened"', '"half_opened"', '"closed"')"#;
    let within = latest(tx, filter, vendor, from..Ms::MAX, MAX_TRANSITIONS).await?;
    let start = within.first().map_or(from, |first| first.0.at.0);
    Ok([latest(tx, filter, vendor, 0..start, 1).await?, within].concat())
}

async fn latest(tx: &mut Tx, filter: &str, vendor: &str, range: Range<Ms>, limit: i64) -> sqlx::Result<Vec<Stored>> {
    let select = format!(
        "SELECT at, kind, text, id, facts FROM marks WHERE vendor = $1 AND at >= $2 AND at < $3 {filter}
         ORDER BY at DESC, id DESC LIMIT $4"
    );
    let rows = tx.fetch(Sql::new(select).bind((vendor, range.start, range.end, limit))).await?;
    let mark = |row: &Row| {
        let facts = (!row.is_null(4)).then(|| row.json(4)).transpose()?;
        Ok((Mark { at: Time(row.get(0)?), kind: row.json(1)?, text: row.lossy_text(2) }, facts))
    };
    Ok(rows.iter().rev().filter_map(|row| damage::readable(row, "marks", &[3], mark)).collect())
}

pub async fn expire(tx: &mut Tx, before: Ms) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM marks WHERE at < $1").bind(before)).await.map(drop)
}
