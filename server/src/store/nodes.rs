//! What each node says of itself.

use seawall_policy::Ms;
use serde::{Deserialize, Serialize};

use super::{Row, Sql, Tx, to_json};

/// Several reports in a row have failed to come.
const SILENT_AFTER: Ms = 10_000;
/// Long enough for someone to see that it died.
const FORGET_AFTER: Ms = 3_600_000;

/// Another release may write it, so a field that is unknown is passed over, and one that is missing has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub release: String,
    pub started_at: Ms,
    /// The number of the config that it runs.
    pub config: i64,
    /// Of the file that it last started or reloaded with.
    pub own_digest: String,
    pub is_stopping: bool,
    /// A line for each secret that it cannot read.
    pub lacks: Vec<String>,
    /// Why its file was last refused, unless one has been taken since.
    pub refusal: Option<String>,
    /// The keys that have changed in its file, and that only a start reads.
    pub needs_restart: Vec<String>,
}

pub struct Seen {
    pub name: String,
    pub report: Report,
    pub is_live: bool,
}

impl Seen {
    pub fn is_serving(&self) -> bool {
        self.is_live && !self.report.is_stopping
    }
}

/// By name. A row that cannot be read is written anew by its node, or else forgotten.
pub async fn all(tx: &mut Tx, now: Ms) -> sqlx::Result<Vec<Seen>> {
    // SQLite's only node is the one that asks, and reports only when something changes.
    let is_alone = tx.is_sqlite();
    let seen = |row: &Row| {
        let is_live = is_alone || now - row.get::<Ms>(1).ok()? < SILENT_AFTER;
        Some(Seen { name: row.lossy_text(0), report: row.json(2).ok()?, is_live })
    };
    Ok(tx
        .fetch(Sql::new("SELECT name, seen_at, data FROM nodes ORDER BY name"))
        .await?
        .iter()
        .filter_map(seen)
        .collect())
}

pub async fn report(tx: &mut Tx, name: &str, report: &Report, now: Ms) -> sqlx::Result<()> {
    let live_from = if tx.is_sqlite() { Ms::MAX } else { now - FORGET_AFTER };
    tx.execute(Sql::new("DELETE FROM nodes WHERE name = $1 OR seen_at < $2").bind((name, live_from))).await?;
    let insert = Sql::new("INSERT INTO nodes (name, seen_at, data) VALUES ($1, $2, $3)");
    tx.execute(insert.bind((name, now, to_json(report)))).await.map(drop)
}

pub async fn remove(tx: &mut Tx, name: &str) -> sqlx::Result<()> {
    tx.execute(Sql::new("DELETE FROM nodes WHERE name = $1").bind(name)).await.map(drop)
}
