//! The config in force, and those that were before it.

use seawall_policy::Ms;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Row, Sql, Tx, damage, to_json};
use crate::config::changes::Change;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Start {
        node: String,
    },
    Reload {
        node: String,
    },
    /// It had been superseded, and every live node has been started with it.
    Return,
}

pub struct InForce {
    pub number: i64,
    pub at: Ms,
    pub text: String,
}

pub struct Version {
    pub number: i64,
    pub at: Ms,
    pub origin: Origin,
    pub changes: Vec<Change>,
}

pub fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub async fn in_force(tx: &mut Tx) -> sqlx::Result<Option<InForce>> {
    let row = tx.fetch_optional(Sql::new("SELECT number, at, text FROM configs ORDER BY number DESC LIMIT 1")).await?;
    row.map(|row| Ok(InForce { number: row.get(0)?, at: row.get(1)?, text: row.lossy_text(2) })).transpose()
}

pub async fn number_in_force(tx: &mut Tx) -> sqlx::Result<Option<i64>> {
    tx.fetch_one(Sql::new("SELECT max(number) FROM configs")).await?.get(0)
}

pub async fn has_been_in_force(tx: &mut Tx, text: &str) -> sqlx::Result<bool> {
    let select = Sql::new("SELECT 1 FROM configs WHERE digest = $1 LIMIT 1").bind(digest(text));
    Ok(tx.fetch_optional(select).await?.is_some())
}

pub async fn add(tx: &mut Tx, Version { number, at, origin, changes }: &Version, text: &str) -> sqlx::Result<()> {
    tx.execute(Sql::new("UPDATE configs SET text = '' WHERE number = $1").bind(number - 1)).await?;
    let insert = "INSERT INTO configs (number, at, digest, text, origin, changes) VALUES ($1, $2, $3, $4, $5, $6)";
    tx.execute(Sql::new(insert).bind((number, at, digest(text), text, to_json(origin), to_json(changes))))
        .await
        .map(drop)
}

/// Newest first.
pub async fn latest(tx: &mut Tx, limit: i64) -> sqlx::Result<Vec<Version>> {
    let select = Sql::new("SELECT number, at, origin, changes FROM configs ORDER BY number DESC LIMIT $1").bind(limit);
    let version =
        |row: &Row| Ok(Version { number: row.get(0)?, at: row.get(1)?, origin: row.json(2)?, changes: row.json(3)? });
    Ok(tx.fetch(select).await?.iter().filter_map(|row| damage::readable(row, "configs", &[0], version)).collect())
}
