//! All SQL. It is written once, in the subset that SQLite and PostgreSQL share.
//!
//! A caller begins a `Tx` on the `Db`, and passes it to the functions of the table that it needs. A statement takes its
//! arguments as `Sql`, or a whole batch of them as `Rows`. Only one write transaction runs at a time, on any node.

pub mod access;
pub mod arrivals;
pub mod audit;
pub mod backup;
pub mod call_bodies;
mod cells;
mod checkpoints;
pub mod clock;
pub mod configs;
pub mod copy;
pub mod damage;
mod db;
pub mod desk;
pub mod early;
pub mod erasure;
pub mod format;
mod given;
pub mod health;
pub mod lineage;
pub mod lines;
pub mod list;
mod lookups;
pub mod marks;
pub mod nodes;
pub mod payloads;
mod postgres;
pub mod processes;
pub mod receipts;
pub mod recount;
pub mod refs;
pub mod reports;
pub mod retention;
pub mod rollups;
mod rows;
mod schema;
mod scrub;
pub mod search;
pub mod secret;
pub mod shared;
mod sql;
mod sqlite;
mod sqlite_file;
mod sqlite_row;
mod sqlite_writer;
pub mod terms;
pub mod token_digests;
mod tx;
pub mod uploads;
pub mod waiting;

pub use db::{Database, Db};
use given::Given;
pub use rows::Rows;
pub use sql::{Row, Sql};
pub use sqlite_file::ServeLock;
pub use tx::Tx;

fn to_json(value: &impl serde::Serialize) -> String {
    // Room for a usual process, which would otherwise outgrow its buffer twice.
    let mut json = Vec::with_capacity(512);
    serde_json::to_writer(&mut json, value).expect("stored types are JSON");
    String::from_utf8(json).expect("JSON is UTF-8")
}

fn has_code(error: &sqlx::Error, code: &str) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|found| found == code)
}

/// The form in which names are compared, whatever their case, outer spaces and Unicode spelling.
pub fn fold(name: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(name.trim().to_lowercase().chars()).collect()
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> sqlx::Result<T> {
    serde_json::from_str(text).map_err(|error| sqlx::Error::Decode(error.into()))
}
