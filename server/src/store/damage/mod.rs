//! A row that cannot be read fails alone.
//!
//! Whoever meets one passes over it and calls `notice`. The server then puts it in the `register`, from which the log
//! and the overview name it. A process is also set aside: its `state` column says so, it leaves its lanes and its
//! timer, and it keeps its data and its place on its order key. What it added to the counts cannot be read, so a
//! recount follows.

pub mod examine;
pub mod held;
mod noticed;
pub mod register;
pub mod set_aside;
pub mod shared;

use seawall_policy::ProcessId;
use seawall_policy::flaw::Flaw;
use serde::de::DeserializeOwned;

pub use noticed::{Signal, WANT_RECORD, WANT_RECOUNT, notice, take_noticed};

use super::Row;
use crate::ids::process_id;

/// As the error of a read by id it travels in `sqlx::Error::Decode`, and `of` finds it again.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{name}: {why}")]
pub struct Damage {
    /// A process's id, or a table and a key, as in `rollups/flow/sms/60000/1767225600000`.
    pub name: String,
    pub process: Option<ProcessId>,
    /// It never quotes the row, which may hold personal data.
    pub why: String,
    /// What is about to be written over or deleted.
    pub kept: Option<String>,
}

impl Damage {
    pub fn of_process(id: ProcessId, why: impl Into<String>) -> Self {
        Self { name: process_id(id), process: Some(id), why: why.into(), kept: None }
    }

    pub(super) fn of_row(row: &Row, table: &str, key: &[usize], error: &sqlx::Error) -> Self {
        Self { name: name(row, table, key), process: None, why: format!("it {}", fault(error)), kept: None }
    }

    pub(super) fn keeping(self, row: &Row, column: usize) -> Self {
        Self { kept: Some(row.lossy_text(column)), ..self }
    }
}

impl From<Damage> for sqlx::Error {
    fn from(damage: Damage) -> Self {
        Self::Decode(Box::new(damage))
    }
}

/// The damage that failed a read by id.
pub fn of(error: &sqlx::Error) -> Option<&Damage> {
    if let sqlx::Error::Decode(source) = error { source.downcast_ref() } else { None }
}

/// What `read` makes of `row`, or None once it is noticed. `key` lists the columns that name the row in `table`.
pub(super) fn readable<T>(
    row: &Row,
    table: &str,
    key: &[usize],
    read: impl FnOnce(&Row) -> sqlx::Result<T>,
) -> Option<T> {
    read(row).inspect_err(|error| notice(Damage::of_row(row, table, key, error))).ok()
}

/// The JSON in `column`, of a row that is about to be replaced or deleted.
pub(super) fn readable_or_kept<T: DeserializeOwned>(row: &Row, table: &str, key: &[usize], column: usize) -> Option<T> {
    row.json(column).inspect_err(|error| notice(Damage::of_row(row, table, key, error).keeping(row, column))).ok()
}

fn name(row: &Row, table: &str, key: &[usize]) -> String {
    let part = |column: &usize| row.get::<i64>(*column).map_or_else(|_| row.lossy_text(*column), |n| n.to_string());
    let parts = key.iter().map(part).filter(|part| !part.is_empty());
    parts.fold(table.to_owned(), |name, part| format!("{name}/{}", part.trim_matches('"')))
}

pub(super) fn why_flawed(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::MissingCall => "it names a call that it does not have",
        Flaw::FinishedButWaiting => "it has finished, and yet waits to be sent again",
        Flaw::NoTimer => "it is running, and yet has no timer",
        Flaw::NoOrderKey => "it waits in line, and yet has no order key",
        Flaw::NotADate => "one of its times is not a date",
    }
}

/// A parser's own message may quote the text, so only the place is given.
pub(super) fn fault(error: &sqlx::Error) -> String {
    let sqlx::Error::Decode(source) = error else { return "is not UTF-8 text, or has the wrong type".to_owned() };
    match source.downcast_ref::<serde_json::Error>() {
        Some(json) if json.is_eof() => "is cut short".to_owned(),
        Some(json) if json.is_syntax() => format!("is not JSON, near byte {}", json.column()),
        Some(json) => format!("has a missing or wrong field, near byte {}", json.column()),
        None => "has a wrong value".to_owned(),
    }
}
