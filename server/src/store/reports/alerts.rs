//! Alerts, open and past, and the watches that decide them.

use std::collections::BTreeMap;

use seawall_api::Time;
use seawall_api::reports::Alert;
use seawall_policy::Ms;
use seawall_policy::alert::{Watch, Watched};

use crate::store::{Row, Sql, Tx, damage, to_json};

const COLUMNS: &str = "id, subject, text, path, began_at, ended_at, ending, kind";

pub async fn watches(tx: &mut Tx) -> sqlx::Result<BTreeMap<Watched, Watch>> {
    let rows = tx.fetch(Sql::new("SELECT kind, subject, watch FROM alert_watches")).await?;
    let watch = |row: &Row| Ok(((row.json(0)?, row.get(1)?), row.json(2)?));
    let mut watches = BTreeMap::new();
    for row in &rows {
        if let Some((watched, watch)) = damage::readable(row, "alert_watches", &[0, 1], watch) {
            watches.insert(watched, watch);
        } else if let (Ok(kind), Ok(subject)) = (row.json(0), row.get(1)) {
            // Whether its alert is open is all that must not be forgotten.
            let is_open = open(tx).await?.iter().any(|alert| alert.kind == kind && alert.subject == subject);
            watches.insert((kind, subject), Watch::afresh(is_open));
        }
    }
    Ok(watches)
}

pub async fn save_watch(tx: &mut Tx, (kind, subject): &Watched, watch: &Watch) -> sqlx::Result<()> {
    let upsert = "INSERT INTO alert_watches (kind, subject, watch) VALUES ($1, $2, $3)
                  ON CONFLICT (kind, subject) DO UPDATE SET watch = excluded.watch";
    tx.execute(Sql::new(upsert).bind((to_json(kind), subject, to_json(watch)))).await.map(drop)
}

/// `channels` are those that are told of it.
pub async fn begin(
    tx: &mut Tx,
    (kind, subject): &Watched,
    text: &str,
    path: &str,
    channels: &[String],
    now: Ms,
) -> sqlx::Result<Alert> {
    let insert = format!(
        "INSERT INTO alerts (kind, subject, text, path, began_at, channels) VALUES ($1, $2, $3, $4, $5, $6) RETURNING {COLUMNS}"
    );
    let insert = Sql::new(insert).bind((to_json(kind), subject, text, path, now, to_json(&channels)));
    from_row(&tx.fetch_one(insert).await?)
}

/// Also returns the channels that were told of its beginning.
pub async fn end(
    tx: &mut Tx,
    (kind, subject): &Watched,
    at: Ms,
    ending: &str,
) -> sqlx::Result<Option<(Alert, Vec<String>)>> {
    let update = format!(
        "UPDATE alerts SET ended_at = CASE WHEN began_at > $3 THEN began_at ELSE $3 END, ending = $4
         WHERE ended_at IS NULL AND kind = $1 AND subject = $2 RETURNING {COLUMNS}, channels"
    );
    let row = tx.fetch(Sql::new(update).bind((to_json(kind), subject, at, ending))).await?.pop();
    Ok(row.and_then(|row| damage::readable(&row, "alerts", &[0], |row| Ok((from_row(row)?, row.json(8)?)))))
}

/// Newest first.
pub async fn open(tx: &mut Tx) -> sqlx::Result<Vec<Alert>> {
    fetch(tx, Sql::new(format!("SELECT {COLUMNS} FROM alerts WHERE ended_at IS NULL ORDER BY id DESC"))).await
}

/// The last to end first.
pub async fn ended(tx: &mut Tx, limit: i64) -> sqlx::Result<Vec<Alert>> {
    let select = format!("SELECT {COLUMNS} FROM alerts WHERE ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT $1");
    fetch(tx, Sql::new(select).bind(limit)).await
}

async fn fetch(tx: &mut Tx, sql: Sql) -> sqlx::Result<Vec<Alert>> {
    Ok(tx.fetch(sql).await?.iter().filter_map(|row| damage::readable(row, "alerts", &[0], from_row)).collect())
}

fn from_row(row: &Row) -> sqlx::Result<Alert> {
    let (id, subject, text, path, began_at, ended_at, ending): (i64, _, _, _, _, Option<Ms>, _) = row.columns()?;
    let (began_at, ended_at) = (Time(began_at), ended_at.map(Time));
    Ok(Alert { id: id.to_string(), kind: row.json(7)?, subject, text, path, began_at, ended_at, ending })
}
